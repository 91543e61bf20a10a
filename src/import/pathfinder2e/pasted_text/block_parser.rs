//! Joins the wrapped lines of a stat block into entries, and applies those to a creature.

use super::ability_names::{is_ability_part, is_ability_start, is_unfinished, split_ability};
use super::block_scanner::{PastedLines, StatBlockText};
use super::field_labels::find_field;
use crate::import::error::Error;
use crate::import::pathfinder2e::fields::{CreatureBuilder, Field, Section};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::result::{ImportResult, RecordLabel};
use crate::import::text::strip_label;
use crate::limits;
use crate::rules::{Ruleset, Side};

const RESTORED_BREAKS_WARNING: &str =
    "it has no line breaks, so its abilities run on from the lines before them";
/// What Archives of Nethys pastes for each action symbol, and the text that the PDFs have.
const SYMBOL_NAMES: [(&str, &str); 4] = [
    ("Single Action", "[one-action]"),
    ("Two Actions", "[two-actions]"),
    ("Three Actions", "[three-actions]"),
    ("Free Action", "[free-action]"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum EntryKind<'a> {
    Field(Field),
    /// Prose has an empty name.
    Ability {
        name: &'a str,
    },
}

/// A field or an ability, with its lines joined.
struct Entry<'a> {
    kind: EntryKind<'a>,
    text: String,
}

pub(in crate::import) fn parse_pasted_text(
    text: &str,
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    if text.lines().filter(|line| !line.is_empty()).count() > limits::MAX_PASTED_LINES {
        return Err(Error::TooManyLines);
    }
    let text = SYMBOL_NAMES
        .iter()
        .fold(text.to_owned(), |text, (name, symbol)| {
            text.replace(name, symbol)
        });
    let lines = PastedLines::new(&text);
    let mut result = ImportResult::default();
    for (block_number, block) in (1..).zip(lines.list_blocks()) {
        let source_location = format_args!("stat block {block_number}");
        let mut parse_result = parse_creature(&block, rules);
        if let Ok(creature) = &mut parse_result
            && lines.has_restored_breaks
        {
            creature.warnings.push(RESTORED_BREAKS_WARNING.into());
        }
        result.add_stat_block(
            RecordLabel::new(&source_location, block.name),
            parse_result,
            rules,
        )?;
    }
    Ok(result)
}

fn parse_creature(block: &StatBlockText, rules: &Ruleset) -> Result<RawCreature, RecordError> {
    let mut builder = CreatureBuilder::new(block.name, Side::Enemy, rules);
    builder.apply_field(Field::Level, block.level)?;
    let trait_line_count = block
        .lines
        .iter()
        .take_while(|line| find_field(line).is_none() && !line.starts_with("Recall Knowledge"))
        .count();
    let (trait_lines, body_lines) = block.lines.split_at(trait_line_count);
    builder.apply_field(Field::Traits, &separate_traits(&trait_lines.join(" ")))?;

    let mut section = Section::General;
    for entry in list_entries(body_lines) {
        match entry.kind {
            EntryKind::Field(field) => {
                section = section.max(field.get_section());
                builder.apply_field(field, &entry.text)?;
            }
            EntryKind::Ability { name } => builder.add_ability(section, name, &entry.text),
        }
    }
    Ok(builder.creature)
}

/// Restores the spaces that a web page leaves out of "RareNEMediumUndead".
fn separate_traits(text: &str) -> String {
    if text.trim().contains(' ') {
        return text.into();
    }
    let mut output = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let starts_word = output.ends_with(char::is_lowercase)
            || characters.peek().is_some_and(|next| next.is_lowercase());
        if character.is_uppercase() && starts_word && !output.ends_with('-') {
            output.push(' ');
        }
        output.push(character);
    }
    output
}

fn list_entries(lines: &[String]) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut previous_line = "";
    let mut section = Section::General;
    for line in lines {
        if !line.is_empty() {
            let current_kind = entries.last().map(|entry| entry.kind);
            match (
                start_entry(line, previous_line, current_kind, section),
                entries.last_mut(),
            ) {
                (Some(entry), _) => {
                    if let EntryKind::Field(field) = entry.kind {
                        section = section.max(field.get_section());
                    }
                    entries.push(entry);
                }
                (None, Some(entry)) => {
                    let separator = if is_ability_part(line) { "\n" } else { " " };
                    entry.text.extend([separator, line]);
                }
                (None, None) => {}
            }
        }
        previous_line = line;
    }
    entries
}

/// Returns the entry that `line` starts, or `None` if it continues the entry of `current_kind`.
fn start_entry<'a>(
    line: &'a str,
    previous_line: &str,
    current_kind: Option<EntryKind>,
    section: Section,
) -> Option<Entry<'a>> {
    if let Some(start) = find_field(line)
        && !is_continuation(line, start.field, previous_line, current_kind, section)
    {
        let kind = EntryKind::Field(start.field);
        return Some(Entry {
            kind,
            text: start.text.into(),
        });
    }
    if current_kind.is_none() {
        let (name, text) = split_ability(line).unwrap_or(("", line));
        return Some(Entry {
            kind: EntryKind::Ability { name },
            text: text.into(),
        });
    }
    if is_ability_part(line) || is_unfinished(previous_line) || strip_label(line, "Fort").is_some()
    {
        return None;
    }
    // A list of skills can wrap anywhere.
    let is_in_skills =
        current_kind == Some(EntryKind::Field(Field::Skills)) && !previous_line.is_empty();
    let is_in_ability = matches!(current_kind, Some(EntryKind::Ability { .. }));
    let is_mid_sentence = is_in_ability && previous_line.ends_with(char::is_alphabetic);
    let (name, text) = match split_ability(line) {
        Some((_, text)) if is_in_skills && text.starts_with('+') => return None,
        Some((_, text)) if is_mid_sentence && !is_ability_start(text) => return None,
        Some(ability) => ability,
        None if previous_line.is_empty() => ("", line),
        None => return None,
    };
    Some(Entry {
        kind: EntryKind::Ability { name },
        text: text.into(),
    })
}

/// Returns whether `line` only happens to start with the label of `field`, having been wrapped.
fn is_continuation(
    line: &str,
    field: Field,
    previous_line: &str,
    current_kind: Option<EntryKind>,
    section: Section,
) -> bool {
    let is_in_ability = matches!(current_kind, Some(EntryKind::Ability { .. }));
    let is_mid_sentence =
        is_in_ability && (is_unfinished(previous_line) || line.starts_with(char::is_lowercase));
    match field {
        Field::Stealth => current_kind.is_some_and(|kind| kind != EntryKind::Field(Field::Source)),
        Field::Defences | Field::Saves => {
            section != Section::Defense
                || (is_in_ability && !previous_line.is_empty())
                || is_unfinished(previous_line)
        }
        // A companion's skills follow its Strikes.
        Field::Skills => is_mid_sentence,
        _ => field.get_section() < section || is_mid_sentence,
    }
}
