//! Parses lists of damage types, and the Regeneration trait.

use super::tokens::{find_number_after, normalize_prose, split_words};
use super::vocabulary::{PHYSICAL_DAMAGE_TYPES, is_damage_type};
use crate::creature::{DamageType, Defences, Regeneration};

/// The words that start a condition which is printed as an item of its own.
const CONDITION_WORDS: [&str; 4] = ["from", "that", "nonmagical", "while"];

/// Lists the damage types in `text` to which no condition applies, without duplicates.
///
/// "cold; bludgeoning and piercing from nonmagical attacks" gives only cold.
pub(super) fn parse_unconditional_types(text: &str) -> Vec<DamageType> {
    let mut types = Vec::new();
    for clause in normalize_prose(text).split(';') {
        for damage_type in parse_clause(clause).into_iter().map(DamageType::new) {
            if !types.contains(&damage_type) {
                types.push(damage_type);
            }
        }
    }
    types
}

fn parse_clause(clause: &str) -> Vec<&str> {
    let is_physical = |word: &str| PHYSICAL_DAMAGE_TYPES.contains(&word);
    let mut names = Vec::new();
    let mut has_physical_condition = false;
    for item in clause.split(',').flat_map(|item| item.split(" and ")) {
        let words: Vec<&str> = split_words(item).filter(|word| *word != "damage").collect();
        match words[..] {
            [] => {}
            [word] if is_damage_type(word) => names.push(word),
            // Sources often print a comma where a semicolon sets off the three weapon types.
            _ if words.iter().copied().any(is_physical) => has_physical_condition = true,
            _ if words.iter().copied().any(is_damage_type) => return Vec::new(),
            [word, ..] => has_physical_condition |= CONDITION_WORDS.contains(&word),
        }
    }
    names.retain(|name| !(has_physical_condition && is_physical(name)));
    names
}

/// Sets the healing that `prose`, the normalized text of a Regeneration trait, describes.
pub(super) fn apply_regeneration(defences: &mut Defences, prose: &str) {
    let Some(points) = find_number_after(prose, "regains") else {
        return;
    };
    // The number is an average if dice follow it.
    if !prose.contains(&format!("{points} hit points at the start of")) {
        return;
    }
    let mut sentences = prose.split('.');
    let suspension = sentences.find(|sentence| sentence.contains("function"));
    let mut type_names: Vec<&str> = split_words(suspension.unwrap_or_default())
        .filter(|word| is_damage_type(word))
        .collect();
    type_names.sort_unstable();
    type_names.dedup();
    defences.regeneration = Some(Regeneration {
        points,
        suspended_by: type_names.into_iter().map(DamageType::new).collect(),
        is_mortal: !prose.contains("starts its turn with 0"),
    });
}
