//! Splits pasted text into stat blocks.

use super::field_labels::find_field;
use crate::import::markup::convert_markdown_to_text;
use crate::import::number_parser::is_dash;
use crate::import::pathfinder2e::fields::{Field, normalize_action_symbols};
use crate::import::text::{normalize_line, normalize_paragraph};

/// The length of the prefix in which [`is_pasted_text`] looks for a stat block.
const DETECTION_PREFIX_BYTES: usize = 64 << 10;
const HEADING_KINDS: [&str; 2] = ["creature", "hazard"];
/// The lines between a heading and its first field: each trait can have its own.
const MAX_TRAIT_LINES: usize = 30;
const SIZES: [&str; 6] = ["tiny", "small", "medium", "large", "huge", "gargantuan"];

/// The lines of one stat block.
pub(super) struct StatBlockText<'a> {
    pub name: &'a str,
    /// Such as "Creature 3"; empty for a companion.
    pub level: &'a str,
    /// From the traits on.
    pub lines: &'a [String],
}

/// The lines of a paste.
pub(super) struct PastedLines {
    lines: Vec<String>,
    /// Whether line breaks had to be inserted, which cannot be done between abilities.
    pub has_restored_breaks: bool,
}

/// Where a stat block starts.
struct Heading<'a> {
    name: &'a str,
    level: &'a str,
    name_index: usize,
    body_index: usize,
}

pub(in crate::import) fn is_pasted_text(text: &str) -> bool {
    let prefix = text.get(..text.floor_char_boundary(DETECTION_PREFIX_BYTES));
    !PastedLines::new(prefix.unwrap_or_default())
        .list_blocks()
        .is_empty()
}

impl PastedLines {
    pub fn new(text: &str) -> Self {
        let plain_text =
            normalize_action_symbols(&convert_markdown_to_text(text)).replace("==", " ");
        let mut lines = Vec::new();
        let mut has_restored_breaks = false;
        for line in plain_text.lines().map(normalize_line) {
            if is_whole_block(&line) {
                has_restored_breaks = true;
                lines.extend(restore_line_breaks(&line).lines().map(String::from));
            } else if !line.is_empty() || lines.last().is_some_and(|last| !last.is_empty()) {
                lines.push(line);
            }
        }
        Self {
            lines,
            has_restored_breaks,
        }
    }

    pub fn list_blocks(&self) -> Vec<StatBlockText<'_>> {
        let mut headings: Vec<Heading> = Vec::new();
        let mut search_start = 0;
        for (index, line) in self.lines.iter().enumerate() {
            let field = find_field(line).map(|start| start.field);
            if matches!(field, Some(Field::Perception | Field::Stealth)) {
                let first_index = search_start.max(index.saturating_sub(MAX_TRAIT_LINES));
                let heading = self
                    .find_heading(first_index, index)
                    .or_else(|| self.find_companion_heading(first_index, index));
                headings.extend(heading);
                search_start = index + 1;
            }
        }
        let end_indexes = headings
            .iter()
            .skip(1)
            .map(|heading| heading.name_index)
            .chain([self.lines.len()]);
        let blocks = headings
            .iter()
            .zip(end_indexes)
            .map(|(heading, end_index)| StatBlockText {
                name: heading.name,
                level: heading.level,
                lines: self
                    .lines
                    .get(heading.body_index..end_index)
                    .unwrap_or_default(),
            });
        blocks.collect()
    }

    /// Lists the lines in `first_index..end_index` that are not blank, last first, with indexes.
    fn list_lines_above(
        &self,
        first_index: usize,
        end_index: usize,
    ) -> impl Iterator<Item = (usize, &str)> {
        let lines = (first_index..end_index)
            .rev()
            .filter_map(|index| Some((index, self.lines.get(index)?.as_str())));
        lines.filter(|(_, line)| !line.is_empty())
    }

    /// Finds "Bog Imp Creature 2" above `end_index`. The name can have a line of its own.
    fn find_heading(&self, first_index: usize, end_index: usize) -> Option<Heading<'_>> {
        let mut lines = self.list_lines_above(first_index, end_index);
        let (index, (name, level)) =
            lines.find_map(|(index, line)| Some((index, split_heading(line)?)))?;
        let name_line = lines.next().filter(|_| name.is_empty());
        let (name_index, name) = name_line.unwrap_or((index, name));
        Some(Heading {
            name,
            level,
            name_index,
            body_index: index + 1,
        })
    }

    /// Finds a name and a line of traits with no level. Only this game signs its Str.
    fn find_companion_heading(&self, first_index: usize, end_index: usize) -> Option<Heading<'_>> {
        let mut lines_below = self.lines.iter().skip(end_index).take(MAX_TRAIT_LINES);
        lines_below
            .find(|line| find_field(line).is_some_and(|start| start.field == Field::Attributes))?;
        let mut lines = self.list_lines_above(first_index, end_index);
        let has_size = |line: &str| {
            line.split([' ', ','])
                .any(|word| SIZES.contains(&word.to_lowercase().as_str()))
        };
        let (body_index, _) = lines.next().filter(|(_, line)| has_size(line))?;
        let (name_index, name) = lines.next().unwrap_or((body_index, ""));
        Some(Heading {
            name,
            level: "",
            name_index,
            body_index,
        })
    }
}

/// Splits "Bog Imp Creature 2" into its name and its level. A web page leaves out the space.
fn split_heading(line: &str) -> Option<(&str, &str)> {
    // A web page's close button is pasted with its heading.
    let line = line.trim_end_matches('×');
    let before_digits = line.trim_end_matches(|digit: char| digit.is_ascii_digit());
    if before_digits.len() == line.len() {
        return None;
    }
    let before_level = before_digits.trim_end_matches(is_dash).trim_end();
    HEADING_KINDS.iter().find_map(|kind| {
        let kind_index = before_level.len().checked_sub(kind.len())?;
        before_level
            .get(kind_index..)
            .filter(|word| word.eq_ignore_ascii_case(kind))?;
        let (name, level) = line.split_at(kind_index);
        Some((name.trim_end_matches([' ', ',', '-', '–', '—', '|']), level))
    })
}

fn is_whole_block(line: &str) -> bool {
    let has_level = line.contains("Creature ") || line.contains("CREATURE ");
    has_level && line.contains(" Perception ") && line.contains(" HP ")
}

/// Starts a line at each capitalized label, and after each heading.
fn restore_line_breaks(line: &str) -> String {
    let mut output = String::with_capacity(line.len());
    let mut offset = 0;
    let mut previous_word = "";
    for word in line.split(' ') {
        let rest = line.get(offset..).unwrap_or_default();
        let field = find_field(rest).map(|start| start.field);
        let is_in_list = previous_word.ends_with([',', ';']) || previous_word == "Skills";
        if word.starts_with(char::is_uppercase)
            && !is_in_list
            && field.is_some_and(|field| field != Field::Stealth)
        {
            output.push('\n');
        }
        let is_level = matches!(previous_word, "Creature" | "CREATURE")
            && word.ends_with(|digit: char| digit.is_ascii_digit());
        output.extend([word, if is_level { "\n" } else { " " }]);
        offset += word.len() + 1;
        previous_word = word;
    }
    normalize_paragraph(&output)
}
