//! The closed sets of words in fifth edition: abilities, sizes, creature types and damage types.

use super::tokens::split_words;
use crate::rules::ChallengeRating;

/// The stat keys of the ability scores, in print order.
pub(in crate::import) const ABILITY_KEYS: [&str; 6] = ["str", "dex", "con", "int", "wis", "cha"];
/// The full names, in the order of [`ABILITY_KEYS`].
pub(in crate::import) const ABILITY_NAMES: [&str; 6] = [
    "strength",
    "dexterity",
    "constitution",
    "intelligence",
    "wisdom",
    "charisma",
];

pub(in crate::import) const PHYSICAL_DAMAGE_TYPES: [&str; 3] =
    ["bludgeoning", "piercing", "slashing"];
const OTHER_DAMAGE_TYPES: [&str; 10] = [
    "acid",
    "cold",
    "fire",
    "force",
    "lightning",
    "necrotic",
    "poison",
    "psychic",
    "radiant",
    "thunder",
];

const SIZES: [&str; 6] = ["Tiny", "Small", "Medium", "Large", "Huge", "Gargantuan"];
const MAX_SIZE_ABBREVIATION_BYTES: usize = 3;
const CREATURE_TYPES: [&str; 14] = [
    "aberration",
    "beast",
    "celestial",
    "construct",
    "dragon",
    "elemental",
    "fey",
    "fiend",
    "giant",
    "humanoid",
    "monstrosity",
    "ooze",
    "plant",
    "undead",
];
const MAX_SUBTITLE_BYTES: usize = 150;
const AVERAGE_SCORE: i32 = 10;
const MIN_PROFICIENCY_BONUS: i32 = 2;
const LEVELS_PER_PROFICIENCY_POINT: i32 = 4;

pub(in crate::import) fn calculate_modifier(score: i32) -> i32 {
    score.saturating_sub(AVERAGE_SCORE).div_euclid(2)
}

/// Returns the proficiency bonus of a monster's CR or a character's level.
pub(in crate::import) fn calculate_proficiency_bonus(rating: ChallengeRating) -> i32 {
    let level = rating.to_integer().unwrap_or(1).max(1);
    (level - 1) / LEVELS_PER_PROFICIENCY_POINT + MIN_PROFICIENCY_BONUS
}

/// Returns the index in [`ABILITY_KEYS`] of the ability whose key or full name is `word`.
pub(in crate::import) fn find_ability_index(word: &str) -> Option<usize> {
    let mut abilities = ABILITY_KEYS.iter().zip(ABILITY_NAMES);
    abilities
        .position(|(key, name)| key.eq_ignore_ascii_case(word) || name.eq_ignore_ascii_case(word))
}

/// `word` must be in lower case.
pub(super) fn is_damage_type(word: &str) -> bool {
    PHYSICAL_DAMAGE_TYPES.contains(&word) || OTHER_DAMAGE_TYPES.contains(&word)
}

/// Converts an abbreviation such as `M` or `grg` to the size. Returns other text unchanged.
pub(in crate::import) fn expand_size(text: &str) -> &str {
    let initial = text.chars().next().unwrap_or_default().to_ascii_uppercase();
    let is_abbreviation = text.len() <= MAX_SIZE_ABBREVIATION_BYTES;
    let is_match = |size: &&str| {
        size.eq_ignore_ascii_case(text) || (is_abbreviation && size.starts_with(initial))
    };
    SIZES.into_iter().find(is_match).unwrap_or(text)
}

/// Returns whether `line` is like "Medium fey, neutral".
pub(in crate::import) fn is_subtitle(line: &str) -> bool {
    line.len() <= MAX_SUBTITLE_BYTES
        && line.split(' ').next().is_some_and(is_size)
        && !line.contains(". ")
        && (line.contains(',') || split_words(line).any(|word| find_known_type(word).is_some()))
}

/// Finds the creature type in `subtitle`. That of a swarm is the type of its members.
pub(super) fn find_creature_type(subtitle: &str) -> Option<String> {
    let description = subtitle.split([',', '(']).next()?;
    if let Some(known_type) = split_words(description).find_map(find_known_type) {
        return Some(known_type.into());
    }
    let (size, other_type) = description.trim().split_once(' ')?;
    (is_size(size) && !other_type.contains(' ')).then(|| other_type.to_lowercase())
}

fn is_size(word: &str) -> bool {
    SIZES.iter().any(|size| size.eq_ignore_ascii_case(word))
}

fn find_known_type(word: &str) -> Option<&'static str> {
    let word = word.to_ascii_lowercase().replace("ities", "ity");
    let singular = word.strip_suffix('s').unwrap_or(&word);
    CREATURE_TYPES.into_iter().find(|name| *name == singular)
}
