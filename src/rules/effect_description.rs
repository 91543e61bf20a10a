//! Describing an `[effects]` entry in plain words.

use super::schema::{EffectPart, EffectRules, Evasion, ZeroHitPointTrait};
use crate::strings;

/// Describes what the keys of `rules` do, such as "-2 to attack; cannot act".
pub(super) fn describe_effect_rules(rules: &EffectRules) -> String {
    let mut phrases = Vec::new();
    for part in std::iter::once(&rules.to_first_part()).chain(&rules.also) {
        phrases.extend(describe_part(part));
    }
    phrases.extend(list_flag_phrases(rules).map(String::from));
    let name_lists = [
        ("counts as", &rules.implies),
        ("replaces", &rules.replaces),
        ("dispels", &rules.dispels),
        ("takes half damage from", &rules.resists),
        ("takes no damage from", &rules.immune),
    ];
    phrases.extend(
        name_lists
            .into_iter()
            .filter_map(|(prefix, names)| describe_names(prefix, names)),
    );
    if let Some(damage) = rules.damage.as_deref() {
        phrases.push(match &rules.damage_type {
            Some(damage_type) => format!("{damage} {damage_type} damage each turn"),
            None => format!("{damage} damage each turn"),
        });
    }
    let formulas = [
        ("temporary hit points:", &rules.temp),
        ("kills at a value of", &rules.kills_at),
        ("the dying limit changes by", &rules.dying_limit),
    ];
    for (prefix, formula) in formulas {
        phrases.extend(
            formula
                .as_deref()
                .map(|formula| format!("{prefix} {formula}")),
        );
    }
    if rules.fades > 0 {
        phrases.push(format!("its value drops by {} each turn", rules.fades));
    }
    if phrases.is_empty() {
        return "changes no number".into();
    }
    phrases.join("; ")
}

fn list_flag_phrases(rules: &EffectRules) -> impl Iterator<Item = &'static str> {
    let flags = [
        (rules.no_actions, "cannot act"),
        (rules.no_concentration, "cannot concentrate"),
        (rules.needs_actions, "ends if its bearer cannot act"),
        (
            rules.needs_consciousness,
            "ends if its bearer is unconscious",
        ),
        (rules.fight_only, "ends with the fight"),
        (!rules.turn_table.is_empty(), "rolls on a table each turn"),
    ];
    let evasion = rules.evasion.map(|evasion| match evasion {
        Evasion::Standard => "a successful save for half takes nothing",
        Evasion::Improved => "a successful save for half takes nothing, and a failed one half",
    });
    let at_zero = rules.at_zero.map(|at_zero| match at_zero {
        ZeroHitPointTrait::Destroyed => "destroyed at 0 hit points",
        ZeroHitPointTrait::FightsOn => "fights on below 0 hit points, losing 1 a turn",
        ZeroHitPointTrait::StaysUp => "stays up below 0 hit points",
    });
    flags
        .into_iter()
        .filter_map(|(is_set, phrase)| is_set.then_some(phrase))
        .chain(evasion)
        .chain(at_zero)
}

/// Returns `None` if `part` changes nothing.
fn describe_part(part: &EffectPart) -> Option<String> {
    let type_suffix = part
        .bonus_type
        .as_ref()
        .map_or_else(String::new, |bonus_type| format!(" {bonus_type}"));
    let mut phrases = Vec::new();
    for (name, formula) in &part.adds {
        let amount = formula.to_string();
        let sign = if amount.starts_with(['-', '+']) {
            ""
        } else {
            "+"
        };
        phrases.push(format!("{sign}{amount}{type_suffix} to {name}"));
    }
    let limits = [
        ("counts as", &part.sets),
        ("starts from", &part.base),
        ("is at least", &part.at_least),
    ];
    for (verb, formulas) in limits {
        for (name, formula) in formulas {
            phrases.push(format!("{name} {verb} {}", **formula));
        }
    }
    phrases.extend(describe_names("advantage on", &part.advantage));
    phrases.extend(describe_names("disadvantage on", &part.disadvantage));
    phrases.extend(describe_names("fails", &part.fails));
    if part.flat_footed {
        phrases.push("flat-footed".into());
    }
    phrases.extend(part.notes.values().cloned());
    if phrases.is_empty() {
        return None;
    }
    let mut description = phrases.join(", ");
    if let Some(minimum) = part.from_value {
        description += &format!(" from value {minimum}");
    }
    if let Some(circumstance) = &part.when {
        description += &format!(" {circumstance} (a reminder)");
    }
    Some(description)
}

fn describe_names(prefix: &str, names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| format!("{prefix} {}", strings::format_list(names, "and")))
}
