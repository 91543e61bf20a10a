//! Parses DR, immunities, resistances, weaknesses and the traits that the engine applies.
//!
//! A defence that is limited or that depends on a circumstance is not typed.

use super::damage_types::{
    PHYSICAL_TYPES, TYPE_SUFFIXES, find_damage_type, is_other_game, is_type_name,
    remove_punctuation,
};
use super::lists::{
    BracketedText, has_any_word, is_any_of, split_items, split_phrases, split_words,
};
use crate::creature::{DamageAdjustment, DamageReduction, DamageType};
use crate::import::raw_creature::RawCreature;
use crate::import::text::normalize_keyword;
use crate::rules::Ruleset;
use crate::{limits, strings};

const CONDITION_WORDS: [&str; 7] = ["only", "vs", "against", "when", "while", "if", "except"];
/// Damage that only effects deal, to which a creature can be immune too.
const ONGOING_TYPES: [&str; 2] = ["bleed", "poison"];
const VULNERABILITY_WORDS: [&str; 3] = ["vulnerable", "vulnerability", "vulnerabilities"];
const BYPASS_ALIASES: [(&str, &str); 2] = [("chaos", "chaotic"), ("law", "lawful")];
/// The abilities and feats that are traits of the same name.
const TRAIT_NAMES: [&str; 4] = ["Evasion", "Improved Evasion", "Ferocity", "Diehard"];

/// Applies a text such as "10/magic and silver, DR 2/—".
pub(super) fn apply_damage_reduction(creature: &mut RawCreature, text: &str) {
    // A list of bypasses can have commas too, so a reduction starts only at a number and a slash.
    let mut reduction_texts: Vec<String> = Vec::new();
    for item in split_items(&text.to_lowercase().replace("dr ", "")) {
        let words = item.split(' ');
        for (index, word) in words.enumerate() {
            let points = word.split_once('/').map(|(points, _)| points);
            match reduction_texts.last_mut() {
                _ if points.and_then(strings::parse_integer).is_some() => {
                    reduction_texts.push(word.into());
                }
                Some(last) => last.extend([if index == 0 { ", " } else { " " }, word]),
                None => {}
            }
        }
    }
    let reductions = reduction_texts
        .iter()
        .filter_map(|text| parse_reduction(text));
    for reduction in reductions {
        push_unique(&mut creature.stat_block.defences.reductions, reduction);
    }
}

fn parse_reduction(text: &str) -> Option<DamageReduction> {
    if has_any_word(text, &CONDITION_WORDS) {
        return None;
    }
    let (points, bypass_text) = BracketedText::new(text).before.split_once('/')?;
    let points = strings::parse_integer(points).filter(|points| *points > 0)?;
    let bypass_text = &remove_punctuation(bypass_text);
    let alternatives = if has_any_word(bypass_text, &["and"]) {
        bypass_text.split(" or ").map(String::from).collect()
    } else {
        split_phrases(bypass_text, &["or"])
    };
    let mut bypasses = Vec::new();
    for alternative in alternatives {
        let names = split_phrases(&alternative, &["and", "or"]);
        let types = names.iter().map(|name| parse_bypass(name));
        let types: Vec<DamageType> = types.collect::<Option<_>>()?;
        if !types.is_empty() {
            bypasses.push(types);
        }
    }
    let is_within_limit = bypasses.iter().flatten().count() <= limits::MAX_DAMAGE_TYPES;
    is_within_limit.then_some(DamageReduction { points, bypasses })
}

fn parse_bypass(name: &str) -> Option<DamageType> {
    if !is_type_name(name) {
        return None;
    }
    let alias = BYPASS_ALIASES.iter().find(|(alias, _)| *alias == name);
    Some(DamageType::new(alias.map_or(name, |(_, name)| name)))
}

pub(super) fn apply_immunities(creature: &mut RawCreature, text: &str, rules: &Ruleset) {
    let immunities = &mut creature.stat_block.defences.immunities;
    for item in split_items(text) {
        // An amount in brackets is that of a spell that absorbs so much and then ends.
        if !BracketedText::new(item).inside.is_empty() {
            continue;
        }
        for phrase in split_phrases(item, &["and"]) {
            let types = if phrase.eq_ignore_ascii_case("weapon damage") {
                PHYSICAL_TYPES.map(DamageType::new).into()
            } else if is_any_of(&phrase, &ONGOING_TYPES) {
                vec![DamageType::new(&phrase)]
            } else {
                parse_type_names(&phrase, rules)
            };
            for damage_type in types {
                push_unique(immunities, damage_type);
            }
        }
    }
}

/// Applies a text such as "acid 10, negative energy 5".
pub(super) fn apply_resistances(creature: &mut RawCreature, text: &str, rules: &Ruleset) {
    let resistances = &mut creature.stat_block.defences.resistances;
    for item in split_items(text).filter(|item| !has_any_word(item, &CONDITION_WORDS)) {
        let words: Vec<&str> = BracketedText::new(item).before.split(' ').collect();
        // A copy from a PDF can lose a comma, so each number ends a resistance.
        for run in words.split_inclusive(|word| strings::parse_integer(word).is_some()) {
            let points = run.last().and_then(|word| strings::parse_integer(word));
            // Without a number, a resistance halves in the games that have such a thing.
            if points.map_or(!is_other_game(rules), |points| points <= 0) {
                continue;
            }
            for damage_type in parse_type_names(&run.join(" "), rules) {
                push_adjustment(resistances, damage_type, points);
            }
        }
    }
}

/// Applies a text such as "light sensitivity, vulnerable to acid, cold, and fire".
pub(super) fn apply_weaknesses(creature: &mut RawCreature, text: &str, rules: &Ruleset) {
    let vulnerabilities = &mut creature.stat_block.defences.vulnerabilities;
    for phrase in split_phrases(text, &["and", "or"]) {
        let is_type_word =
            |word: &&str| !is_any_of(word, &VULNERABILITY_WORDS) && !is_any_of(word, &["to"]);
        let words: Vec<&str> = split_words(&phrase).filter(is_type_word).collect();
        for damage_type in parse_type_names(&words.join(" "), rules) {
            push_adjustment(vulnerabilities, damage_type, None);
        }
    }
}

/// Adds the traits that `text`, a list of abilities or feats, names.
pub(super) fn apply_traits(creature: &mut RawCreature, text: &str, rules: &Ruleset) {
    creature.detect_uncanny_dodge(text);
    for item in split_items(text) {
        let name = BracketedText::new(item).before;
        // A bonus feat is marked with a B.
        let keyword = normalize_keyword(name.trim_end_matches(['B', 'M']));
        let is_named = |trait_name: &&&str| normalize_keyword(trait_name) == keyword;
        if let Some(trait_name) = TRAIT_NAMES.iter().find(is_named) {
            creature.add_trait(trait_name, rules);
        }
    }
}

/// Returns the types that `phrase` names, or none if it has any other word, as "fire absorption".
fn parse_type_names(phrase: &str, rules: &Ruleset) -> Vec<DamageType> {
    let is_name = |word: &&str| !is_any_of(word, &TYPE_SUFFIXES) && !is_any_of(word, &["and"]);
    let names = split_words(phrase).filter(is_name);
    let types: Option<_> = names.map(|name| find_damage_type(name, rules)).collect();
    types.unwrap_or_default()
}

fn push_adjustment(
    adjustments: &mut Vec<DamageAdjustment>,
    damage_type: DamageType,
    points: Option<i32>,
) {
    // Of two resistances to one type, only the greater applies.
    match adjustments
        .iter_mut()
        .find(|other| other.damage_type == damage_type)
    {
        Some(other) => other.points = other.points.max(points),
        None => adjustments.push(DamageAdjustment {
            damage_type,
            points,
        }),
    }
}

fn push_unique<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if items.len() < limits::MAX_ABILITIES_PER_COMBATANT && !items.contains(&item) {
        items.push(item);
    }
}
