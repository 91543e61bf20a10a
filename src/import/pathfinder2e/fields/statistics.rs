//! The level, traits, Perception, skills and attributes of a stat block.

use crate::creature::Skill;
use crate::import::number_parser::{LeadingNumber, is_blank, is_dash, parse_leading_number};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::text::{capitalize_words, normalize_line, split_list};
use crate::limits;
use crate::rules::ChallengeRating;

pub(in crate::import) const ATTRIBUTE_KEYS: [&str; 6] = ["str", "dex", "con", "int", "wis", "cha"];
/// The ruleset reads a larger value as an ability score.
const MAX_STORED_MODIFIER: i32 = 7;
const MAX_SKILL_NAME_BYTES: usize = 60;
/// The traits that are creature types. Of several, the one that is listed first is used.
const CREATURE_TYPES: [&str; 22] = [
    "undead",
    "construct",
    "dragon",
    "fiend",
    "celestial",
    "monitor",
    "aberration",
    "elemental",
    "fey",
    "giant",
    "ooze",
    "fungus",
    "plant",
    "beast",
    "animal",
    "humanoid",
    "spirit",
    "astral",
    "ethereal",
    "dream",
    "shadow",
    "time",
];

/// Parses the number that `text` starts with. `label` names the field in an error.
pub(super) fn parse_field_number<'a>(
    label: &str,
    text: &'a str,
) -> Result<LeadingNumber<'a>, RecordError> {
    parse_leading_number(text).map_err(|error| RecordError::from_invalid_number(label, text, error))
}

/// Returns `text` without the punctuation that separated it from its neighbours.
pub(super) fn trim_separators(text: &str) -> &str {
    text.trim_matches([' ', ',', ';', ':', '\n'])
}

/// Sets the level from "5" or "Creature 5".
pub(super) fn set_level(creature: &mut RawCreature, text: &str) -> Result<(), RecordError> {
    let level_text = text.trim_start_matches(char::is_alphabetic).trim();
    if is_blank(level_text) {
        return Ok(());
    }
    let level = parse_field_number("level", level_text)?.value;
    creature.details.challenge_rating = ChallengeRating::from_integer(level);
    creature.set_stat_value("level", level);
    Ok(())
}

pub(super) fn set_traits(creature: &mut RawCreature, text: &str) {
    let lowercase_text = text.to_lowercase();
    let has_trait = |name: &&str| lowercase_text.split([' ', ',']).any(|word| word == *name);
    creature.details.creature_type = CREATURE_TYPES.into_iter().find(has_trait).map(String::from);
    creature.details.subtitle = normalize_line(text);
}

/// Sets the initiative and the skill `name` from "+9 (+11 to find traps); darkvision", and returns
/// the text after the bonus and its note.
pub(super) fn set_initiative_skill<'a>(
    creature: &mut RawCreature,
    name: &str,
    text: &'a str,
) -> Result<&'a str, RecordError> {
    let bonus = parse_field_number(name, text)?;
    let after_bonus = bonus.remainder.trim_start();
    let note_split = after_bonus
        .strip_prefix('(')
        .and_then(|text| text.split_once(')'));
    let (note, remainder) = note_split.unwrap_or(("", after_bonus));
    creature.initiative_totals = vec![bonus.value];
    creature.details.skills.push(Skill {
        name: name.into(),
        bonus: bonus.value,
        note: note.into(),
    });
    Ok(trim_separators(remainder))
}

/// Adds the skills of "Athletics +8, Stealth +7 (+11 in water)", and returns the other items.
pub(super) fn add_skills(creature: &mut RawCreature, text: &str) -> String {
    let mut other_items = Vec::new();
    let skills = &mut creature.details.skills;
    for item in split_list(text, &[',', ';']) {
        match parse_skill(item) {
            Some(skill) if skills.len() + 1 < limits::MAX_ITEMS_PER_COMBATANT => skills.push(skill),
            _ => other_items.push(item),
        }
    }
    other_items.join(", ")
}

fn parse_skill(item: &str) -> Option<Skill> {
    let (name, bonus_text) = split_at_bonus(item)?;
    let name = trim_separators(name);
    if !name.starts_with(char::is_alphabetic) || name.len() > MAX_SKILL_NAME_BYTES {
        return None;
    }
    let bonus = parse_leading_number(bonus_text).ok()?;
    let note = bonus.remainder.trim();
    let inner_note = note
        .strip_prefix('(')
        .and_then(|note| note.strip_suffix(')'));
    Some(Skill {
        name: capitalize_words(name),
        bonus: bonus.value,
        note: inner_note.unwrap_or(note).into(),
    })
}

/// Splits `text` in front of its first signed number that follows a space outside parentheses.
pub(super) fn split_at_bonus(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0_usize;
    for (index, character) in text.char_indices() {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            ' ' if depth == 0 => {
                let (before, after) = text.split_at(index + 1);
                let digits = after.strip_prefix(|sign| sign == '+' || is_dash(sign));
                if digits
                    .is_some_and(|digits| digits.starts_with(|digit: char| digit.is_ascii_digit()))
                {
                    return Some((before.trim(), after));
                }
            }
            _ => {}
        }
    }
    None
}

/// Sets the modifiers of "Str +2, Dex +3", and returns the other text.
pub(super) fn set_attributes(creature: &mut RawCreature, text: &str) -> String {
    let mut other_items = Vec::new();
    for item in split_list(text, &[',', ';']) {
        let (label, value_text) = item.split_once(' ').unwrap_or((item, ""));
        let key = ATTRIBUTE_KEYS
            .iter()
            .find(|key| key.eq_ignore_ascii_case(trim_separators(label)));
        match (key, parse_leading_number(value_text)) {
            (Some(key), Ok(modifier)) => {
                creature.set_stat_value(key, convert_to_stored_value(modifier.value));
                other_items.push(modifier.remainder.trim());
            }
            (Some(_), Err(_)) if value_text.chars().all(is_dash) => {}
            _ => other_items.push(item),
        }
    }
    other_items.retain(|item| !item.is_empty());
    other_items.join(", ")
}

fn convert_to_stored_value(modifier: i32) -> i32 {
    if modifier <= MAX_STORED_MODIFIER {
        modifier
    } else {
        10 + 2 * modifier
    }
}
