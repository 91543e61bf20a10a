//! The damage types of the game.

use crate::creature::DamageType;

/// The kinds of damage, from before and after the remaster.
const KINDS: [&str; 19] = [
    "bludgeoning",
    "piercing",
    "slashing",
    "bleed",
    "acid",
    "cold",
    "electricity",
    "fire",
    "force",
    "sonic",
    "vitality",
    "void",
    "mental",
    "poison",
    "spirit",
    "good",
    "evil",
    "chaotic",
    "lawful",
];
/// The traits and materials of a Strike that defences react to.
const PROPERTIES: [&str; 6] = [
    "holy",
    "unholy",
    "silver",
    "cold iron",
    "adamantine",
    "nonlethal",
];
/// The groups of damage that a defence can name.
const CATEGORIES: [&str; 5] = ["all", "physical", "precision", "area", "splash"];
/// Abbreviations and former names, each with its kind.
const ALIASES: [(&str, &str); 5] = [
    ("b", "bludgeoning"),
    ("p", "piercing"),
    ("s", "slashing"),
    ("positive", "vitality"),
    ("negative", "void"),
];

/// Parses a kind of damage, such as "Fire" or "fire damage".
pub(super) fn parse_kind(text: &str) -> Option<DamageType> {
    find_type(text, &KINDS)
}

pub(super) fn parse_property(text: &str) -> Option<DamageType> {
    find_type(text, &PROPERTIES)
}

/// Parses what an immunity, a resistance or a weakness is against; `None` if that is not damage.
pub(super) fn parse_defence_type(text: &str) -> Option<DamageType> {
    [&KINDS[..], &PROPERTIES, &CATEGORIES]
        .iter()
        .find_map(|names| find_type(text, names))
}

fn find_type(text: &str, names: &[&str]) -> Option<DamageType> {
    let normalized_type = DamageType::new(text);
    let name = normalized_type
        .as_str()
        .trim_end_matches(" damage")
        .trim_end_matches(" attacks");
    let alias = ALIASES.iter().find(|(alias, _)| *alias == name);
    let name = alias.map_or(name, |(_, kind)| kind);
    names.contains(&name).then(|| DamageType::new(name))
}
