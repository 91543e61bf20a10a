//! The types of damage that a stat block names, and those that the rules give to a weapon.

use super::lists::{BracketedText, has_any_word, is_any_of, is_separator, split_words};
use crate::creature::DamageType;
use crate::import::raw_creature::RawCreature;
use crate::limits;
use crate::rules::Ruleset;
use crate::rules::schema::DefenceKind;

const BLUDGEONING: &str = "bludgeoning";
const PIERCING: &str = "piercing";
const SLASHING: &str = "slashing";

pub(super) const PHYSICAL_TYPES: [&str; 3] = [BLUDGEONING, PIERCING, SLASHING];
pub(super) const ENERGY_TYPES: [&str; 8] = [
    "acid",
    "cold",
    "electricity",
    "fire",
    "sonic",
    "force",
    "positive",
    "negative",
];
pub(super) const NONLETHAL: &str = "nonlethal";
pub(super) const ALIGNMENT_TYPES: [&str; 4] = ["good", "evil", "lawful", "chaotic"];
pub(super) const MATERIAL_TYPES: [&str; 4] = ["cold iron", "silver", "mithral", "adamantine"];
/// A creature's natural weapons overcome these kinds of DR if it has that DR itself.
pub(super) const POWER_TYPES: [&str; 2] = ["magic", "epic"];
/// The words that can follow the name of a type.
pub(super) const TYPE_SUFFIXES: [&str; 2] = ["damage", "energy"];

/// No greater enhancement bonus overcomes more kinds of DR.
const MAX_ENHANCEMENT: i32 = 6;

const ALIGNED_QUALITIES: [(&str, &str); 4] = [
    ("holy", "good"),
    ("unholy", "evil"),
    ("axiomatic", "lawful"),
    ("anarchic", "chaotic"),
];

/// The types that the weapons whose names end in one of `endings` deal.
struct WeaponGroup {
    endings: &'static [&'static str],
    types: &'static [&'static str],
}

#[rustfmt::skip]
const NATURAL_WEAPONS: [WeaponGroup; 5] = [
    WeaponGroup { endings: &["bite"], types: &PHYSICAL_TYPES },
    WeaponGroup { endings: &["claw"], types: &[BLUDGEONING, SLASHING] },
    WeaponGroup { endings: &["gore", "sting"], types: &[PIERCING] },
    WeaponGroup { endings: &["talon"], types: &[SLASHING] },
    WeaponGroup {
        endings: &["hoof", "hooves", "pincer", "slam", "tail slap", "tentacle", "wing"],
        types: &[BLUDGEONING],
    },
];

/// The first group that matches is used, so that a short sword is not taken for any other sword.
#[rustfmt::skip]
const MANUFACTURED_WEAPONS: [WeaponGroup; 5] = [
    WeaponGroup {
        endings: &[
            "armor spike", "blowgun", "bow", "dart", "javelin", "lance", "pick", "punching dagger",
            "ranseur", "rapier", "short sword", "shortsword", "shuriken", "siangham", "spear",
            "spiked chain", "spiked gauntlet", "starknife", "trident",
        ],
        types: &[PIERCING],
    },
    WeaponGroup { endings: &["dagger", "halberd", "scythe"], types: &[PIERCING, SLASHING] },
    WeaponGroup { endings: &["morningstar"], types: &[BLUDGEONING, PIERCING] },
    WeaponGroup {
        endings: &[
            "axe", "curve blade", "dogslicer", "falchion", "glaive", "guisarme", "kama", "katana",
            "kukri", "scimitar", "sickle", "sword", "whip",
        ],
        types: &[SLASHING],
    },
    WeaponGroup {
        endings: &[
            "bolas", "club", "flail", "flurry of blows", "gauntlet", "hammer", "mace", "nunchaku",
            "rock", "sap", "sling", "staff", "unarmed strike",
        ],
        types: &[BLUDGEONING],
    },
];

/// Returns whether `rules` has defences against damage that are not Pathfinder's, so that nothing
/// may be inferred from Pathfinder's rules. A table can be for any game.
pub(super) fn is_other_game(rules: &Ruleset) -> bool {
    let defences = &rules.get_combat_rules().damage.defences;
    !defences.is_empty() && !defences.contains(&DefenceKind::Dr)
}

/// Returns the energy or physical type, or "nonlethal", that `word` names.
pub(super) fn find_damage_type(word: &str, rules: &Ruleset) -> Option<DamageType> {
    let is_type = if is_other_game(rules) {
        let mut names = rules.get_combat_rules().damage.types.iter();
        names.any(|name| name.eq_ignore_ascii_case(word))
    } else {
        is_any_of(word, &ENERGY_TYPES)
            || is_any_of(word, &PHYSICAL_TYPES)
            || word.eq_ignore_ascii_case(NONLETHAL)
    };
    is_type.then(|| DamageType::new(word))
}

/// Replaces each character that cannot be in the name of a type with a space, except separators.
pub(super) fn remove_punctuation(text: &str) -> String {
    let is_kept = |character: char| {
        character.is_alphanumeric() || character == '+' || is_separator(character)
    };
    text.replace(|character| !is_kept(character), " ")
}

/// Returns whether `name` is words, or an enhancement bonus such as "+1".
pub(super) fn is_type_name(name: &str) -> bool {
    let is_words = name
        .chars()
        .all(|character| character.is_alphabetic() || character == ' ');
    let is_enhancement = name
        .strip_prefix('+')
        .is_some_and(|bonus| bonus.parse::<u8>().is_ok());
    (is_words && name.len() <= limits::MAX_NAME_CHARS) || is_enhancement
}

/// Lists what a hit by the weapon `weapon_name` of `creature` counts as against DR.
///
/// The physical types are omitted if `stated_types` has one.
pub(super) fn list_weapon_types(
    weapon_name: &str,
    stated_types: &[DamageType],
    creature: &RawCreature,
) -> Vec<DamageType> {
    let words: Vec<&str> = split_words(weapon_name).collect();
    let phrase = format!(" {} ", words.join(" ").to_lowercase());
    let manufactured_types = find_group_types(&MANUFACTURED_WEAPONS, &phrase);
    let natural_types = find_group_types(&NATURAL_WEAPONS, &phrase);
    let mut names = Vec::new();
    let is_physical = |stated: &DamageType| PHYSICAL_TYPES.contains(&stated.as_str());
    if !stated_types.iter().any(is_physical) {
        names.extend(manufactured_types.or(natural_types).unwrap_or_default());
    }
    let has_phrase = |name: &&str| phrase.contains(&format!(" {name} "));
    names.extend(MATERIAL_TYPES.into_iter().filter(has_phrase));
    let subtypes = BracketedText::new(&creature.details.subtitle).inside;
    for (quality, alignment) in ALIGNED_QUALITIES {
        if has_phrase(&quality) || has_any_word(subtypes, &[alignment]) {
            names.push(alignment);
        }
    }
    if manufactured_types.is_none() && natural_types.is_some() {
        names.extend(POWER_TYPES.iter().filter(|name| has_bypass(creature, name)));
    }
    let mut types: Vec<DamageType> = names.into_iter().map(DamageType::new).collect();
    types.extend(find_enhancement(weapon_name));
    types
}

/// `phrase` is in lower case, with a space after each word.
fn find_group_types(groups: &[WeaponGroup], phrase: &str) -> Option<&'static [&'static str]> {
    let has_ending = |ending: &&str| {
        phrase.match_indices(ending).any(|(offset, _)| {
            let rest = &phrase[offset + ending.len()..];
            rest.starts_with(' ') || rest.starts_with("s ")
        })
    };
    let group = groups
        .iter()
        .find(|group| group.endings.iter().any(has_ending))?;
    Some(group.types)
}

fn has_bypass(creature: &RawCreature, type_name: &str) -> bool {
    let reductions = creature.stat_block.defences.reductions.iter();
    let mut types = reductions.flat_map(|reduction| reduction.bypasses.iter().flatten());
    types.any(|damage_type| damage_type.as_str() == type_name)
}

/// Returns the type "+2" for the weapon "+2 longsword".
fn find_enhancement(weapon_name: &str) -> Option<DamageType> {
    let first_word = weapon_name.strip_prefix('+')?.split([' ', '/']).next()?;
    let bonus: i32 = first_word.parse().ok()?;
    (bonus > 0).then(|| DamageType::new(&format!("+{}", bonus.min(MAX_ENHANCEMENT))))
}
