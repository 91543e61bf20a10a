//! Parses an hp line: `85 (9d10+36); regeneration 5 (cold or fire)`.

use super::damage_types::{
    ALIGNMENT_TYPES, ENERGY_TYPES, MATERIAL_TYPES, PHYSICAL_TYPES, POWER_TYPES, is_other_game,
    is_type_name, remove_punctuation,
};
use super::field::{Field, Section};
use super::lists::{
    BracketedText, find_ignore_case, has_any_word, split_items, split_phrases, trim_separators,
};
use super::tokens::{parse_terms, starts_with_dice};
use crate::creature::{DamageType, Paragraph, Regeneration};
use crate::import::number_parser::{
    NumberParseError, parse_hit_points, parse_leading_number, parse_number,
};
use crate::import::raw_creature::RawCreature;
use crate::rules::Ruleset;
use crate::{limits, strings};

/// The stat that holds the number of Hit Dice.
const LEVEL_KEY: &str = "level";
const FAST_HEALING_LABEL: &str = "fast healing";
const REGENERATION_LABEL: &str = "regeneration";
/// Fast healing with one of these words after it depends on a circumstance, and is not typed.
const CONDITION_WORDS: [&str; 5] = ["only", "in", "when", "while", "if"];
/// These phrases only continue the one before them, as in "evil weapons and spells".
const CONTINUATION_WORDS: [&str; 5] = ["weapons", "spells", "effects", "artifacts", "attacks"];

pub(super) fn apply_hit_points(
    creature: &mut RawCreature,
    text: &str,
    rules: &Ruleset,
) -> Result<(), NumberParseError> {
    creature.stat_block.hit_points.current = Some(parse_hit_points(text)?);
    let is_numeral = |character: char| character.is_ascii_digit() || " /\"".contains(character);
    let remainder = parse_leading_number(text)?.remainder;
    apply_hit_dice(creature, remainder.trim_start_matches(is_numeral), rules);
    Ok(())
}

/// Applies what follows the hit points. The Hit Dice need not be in brackets.
pub(super) fn apply_hit_dice(creature: &mut RawCreature, text: &str, rules: &Ruleset) {
    let mut segment = BracketedText::new(text);
    if starts_with_dice(text) || !split_items(segment.inside).any(starts_with_dice) {
        segment = BracketedText {
            before: "",
            inside: text,
            after: "",
        };
    }
    let mut notes = vec![segment.before];
    let mut die_count = None;
    for item in split_items(segment.inside) {
        let mut rest = item;
        if let Some(count) = item.strip_suffix("HD").and_then(strings::parse_integer) {
            die_count = Some(count);
        } else if creature.details.hit_dice.is_none()
            && starts_with_dice(item)
            && let Ok(terms) = parse_terms(&mut rest)
            && let Ok(amount) = terms.concat().parse()
        {
            creature.details.hit_dice = Some(amount);
            die_count = die_count.or(Some(count_dice(&terms)));
            notes.push(rest.trim().trim_start_matches("HD"));
        } else {
            notes.push(item);
        }
    }
    if let Some(count @ 1..) = die_count
        && !is_other_game(rules)
        && creature.stat_block.get_stat(LEVEL_KEY).is_none()
    {
        creature.set_stat_value(LEVEL_KEY, count);
    }
    notes.push(trim_separators(segment.after));
    notes.retain(|note| note.contains(char::is_alphabetic));
    if !notes.is_empty() {
        let note = notes.join("; ");
        apply_healing(creature, &note);
        let paragraph = Paragraph::new(Field::HitPoints.get_label(), note);
        creature.add_paragraph(Section::Defense.get_heading(), paragraph);
    }
}

fn count_dice(terms: &[String]) -> i32 {
    let counts = terms
        .iter()
        .filter_map(|term| strings::parse_integer(term.split_once('d')?.0));
    counts.fold(0, i32::saturating_add)
}

/// Types the fast healing and the regeneration that `text` lists.
pub(super) fn apply_healing(creature: &mut RawCreature, text: &str) {
    let defences = &mut creature.stat_block.defences;
    for item in split_items(text) {
        let item = BracketedText::new(item);
        if let Some(points) = find_points(item.before, FAST_HEALING_LABEL)
            && !has_any_word(item.before, &CONDITION_WORDS)
            && !has_any_word(item.inside, &CONDITION_WORDS)
        {
            defences.fast_healing = points;
        } else if let Some(points) = find_points(item.before, REGENERATION_LABEL) {
            defences.regeneration = Some(Regeneration {
                points,
                suspended_by: list_suspending_types(item.inside),
                is_mortal: false,
            });
        }
    }
}

fn find_points(text: &str, label: &str) -> Option<i32> {
    let offset = find_ignore_case(text, label)?;
    let points = parse_number(&text[offset + label.len()..]).ok()?;
    (points > 0).then_some(points)
}

/// Lists the types in "good weapons and spells, silver". Other causes are types by their own names.
fn list_suspending_types(text: &str) -> Vec<DamageType> {
    let mut types = Vec::new();
    for phrase in split_phrases(&remove_punctuation(&text.to_lowercase()), &["or", "and"]) {
        // "cold iron" must be found before "cold".
        let mut known_names = MATERIAL_TYPES
            .iter()
            .chain(&ENERGY_TYPES)
            .chain(&PHYSICAL_TYPES)
            .chain(&ALIGNMENT_TYPES)
            .chain(&POWER_TYPES);
        let padded_phrase = format!(" {phrase} ");
        let name = match known_names.find(|name| padded_phrase.contains(&format!(" {name} "))) {
            Some(name) => *name,
            None if CONTINUATION_WORDS.contains(&phrase.as_str()) => continue,
            None if has_any_word(&phrase, &["see"]) => continue,
            None if !is_type_name(&phrase) => continue,
            None => &phrase,
        };
        let damage_type = DamageType::new(name);
        if !types.contains(&damage_type) && types.len() < limits::MAX_DAMAGE_TYPES {
            types.push(damage_type);
        }
    }
    types
}
