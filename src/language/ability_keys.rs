//! Parses the keys that change a combatant's defences, counters and attacks.

use super::abilities::{parse_attack, parse_counter};
use super::defences::{
    parse_adjustments, parse_damage_types, parse_reductions, parse_regeneration,
};
use super::values::parse_number;
use crate::encounter::{AbilityEdit, Refusal};
use crate::rules::CombatantKey;

/// Parses `key=value`, which can add several items. Returns no edits if `key` sets no ability.
pub(super) fn parse_ability_assignment(
    key: CombatantKey,
    value: &str,
) -> Result<Vec<AbilityEdit>, Refusal> {
    let subject = format!("`{key}`");
    Ok(match key {
        CombatantKey::Dr => vec![AbilityEdit::Reductions(parse_reductions(value)?)],
        CombatantKey::Resist => to_edits(
            parse_adjustments(&subject, value)?,
            AbilityEdit::AddResistance,
        ),
        CombatantKey::Vulnerable => to_edits(
            parse_adjustments(&subject, value)?,
            AbilityEdit::AddVulnerability,
        ),
        CombatantKey::Immune => to_edits(
            parse_damage_types(&subject, value)?,
            AbilityEdit::AddImmunity,
        ),
        CombatantKey::FastHealing => vec![AbilityEdit::FastHealing(parse_number(&subject, value)?)],
        CombatantKey::Regeneration => {
            vec![AbilityEdit::Regeneration(Some(parse_regeneration(value)?))]
        }
        CombatantKey::Counter => vec![AbilityEdit::AddCounter(parse_counter(value)?)],
        CombatantKey::Attack => vec![AbilityEdit::AddAttack(parse_attack(value)?)],
        _ => Vec::new(),
    })
}

/// Returns the edit that removes everything that `key` sets, or `None` if it sets no ability.
pub(super) fn build_ability_reset(key: CombatantKey) -> Option<AbilityEdit> {
    Some(match key {
        CombatantKey::Dr => AbilityEdit::Reductions(Vec::new()),
        CombatantKey::Resist => AbilityEdit::RemoveResistance(None),
        CombatantKey::Vulnerable => AbilityEdit::RemoveVulnerability(None),
        CombatantKey::Immune => AbilityEdit::RemoveImmunity(None),
        CombatantKey::FastHealing => AbilityEdit::FastHealing(0),
        CombatantKey::Regeneration => AbilityEdit::Regeneration(None),
        CombatantKey::Counter => AbilityEdit::RemoveCounter(None),
        CombatantKey::Attack => AbilityEdit::RemoveAttack(None),
        _ => return None,
    })
}

/// Parses `unset NAME key=value`, where `value` names items or repeats what added them. Returns no
/// edits if `key` does not add items to a list of abilities.
pub(super) fn parse_ability_removal(
    key: CombatantKey,
    value: &str,
) -> Result<Vec<AbilityEdit>, Refusal> {
    let subject = format!("`{key}`");
    Ok(match key {
        CombatantKey::Resist => to_edits(parse_adjustments(&subject, value)?, |resistance| {
            AbilityEdit::RemoveResistance(Some(resistance.damage_type))
        }),
        CombatantKey::Vulnerable => {
            to_edits(parse_adjustments(&subject, value)?, |vulnerability| {
                AbilityEdit::RemoveVulnerability(Some(vulnerability.damage_type))
            })
        }
        CombatantKey::Immune => to_edits(parse_damage_types(&subject, value)?, |damage_type| {
            AbilityEdit::RemoveImmunity(Some(damage_type))
        }),
        CombatantKey::Counter => {
            let label = parse_counter(value).map_or_else(|_| value.into(), |counter| counter.label);
            vec![AbilityEdit::RemoveCounter(Some(label))]
        }
        CombatantKey::Attack => {
            let name = parse_attack(value).map_or_else(|_| value.into(), |attack| attack.name);
            vec![AbilityEdit::RemoveAttack(Some(name))]
        }
        _ => Vec::new(),
    })
}

fn to_edits<T>(items: Vec<T>, build_edit: fn(T) -> AbilityEdit) -> Vec<AbilityEdit> {
    items.into_iter().map(build_edit).collect()
}
