//! Editing and finding a combatant's defences, counters and attacks.

use super::combatant::Combatant;
use crate::creature::{Attack, Counter, CounterReset, DamageAdjustment, DamageType};
use crate::encounter::amounts::validate_amount;
use crate::encounter::amounts::validate_damage_parts;
use crate::encounter::combat_commands::AbilityEdit;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::validation::{
    validate_damage_types, validate_name, validate_non_negative, validate_number,
};
use crate::limits::MAX_ATTACK_COUNT;
use crate::limits::{MAX_ABILITIES_PER_COMBATANT, MAX_DAMAGE_TYPES, MAX_ROLLS_PER_ATTACK};
use crate::strings::{equals_ignore_case, fold_case, format_list, format_suggestions};

/// An item of a list in which no two have the same name.
pub(crate) trait Ability: Clone {
    const NOUN: &str;

    fn get_name(&self) -> &str;

    fn validate(&self) -> Result<(), Refusal>;
}

/// Finds the ability called `name`, or the only one whose name starts with it.
pub(in crate::encounter) fn find_ability<'a, T: Ability>(
    owner_name: &str,
    abilities: &'a [T],
    name: &str,
) -> Result<&'a T, Refusal> {
    let names: Vec<&str> = abilities.iter().map(T::get_name).collect();
    Ok(&abilities[find_by_name(owner_name, T::NOUN, &names, name)?])
}

/// Returns the index of `name` in `names`, or of the only one that starts with it.
///
/// `owner_name` and `noun` are for the error message.
pub(in crate::encounter) fn find_by_name(
    owner_name: &str,
    noun: &str,
    names: &[&str],
    name: &str,
) -> Result<usize, Refusal> {
    let prefix = fold_case(name.trim());
    let mut matching_indices = Vec::new();
    for (index, candidate) in names.iter().enumerate() {
        let folded_name = fold_case(candidate);
        if folded_name == prefix {
            return Ok(index);
        }
        if folded_name.starts_with(&prefix) {
            matching_indices.push(index);
        }
    }
    match matching_indices.as_slice() {
        [index] => Ok(*index),
        [] => {
            let suggestions = format_suggestions(name, names.iter().copied());
            return_error!(
                UnknownName,
                "{owner_name} has no {noun} `{name}`{suggestions}"
            )
        }
        _ => {
            let names = format_list(matching_indices.iter().map(|&index| names[index]), "or");
            return_error!(Ambiguous, "`{name}` could be {names}")
        }
    }
}

impl Combatant {
    pub(super) fn apply_ability_edit(&mut self, edit: &AbilityEdit) -> Result<(), Refusal> {
        let name = &self.name;
        let defences = &mut self.defences;
        match edit {
            AbilityEdit::AddImmunity(immunity) => add_ability(&mut defences.immunities, immunity)?,
            AbilityEdit::AddResistance(resistance) => {
                add_ability(&mut defences.resistances, resistance)?
            }
            AbilityEdit::AddVulnerability(vulnerability) => {
                add_ability(&mut defences.vulnerabilities, vulnerability)?
            }
            AbilityEdit::AddCounter(counter) => add_ability(&mut self.counters, counter)?,
            AbilityEdit::AddAttack(attack) => add_ability(&mut self.attacks, attack)?,
            AbilityEdit::RemoveImmunity(damage_type) => {
                remove_ability(
                    name,
                    &mut defences.immunities,
                    damage_type.as_ref().map(DamageType::as_str),
                )?;
            }
            AbilityEdit::RemoveResistance(damage_type) => {
                remove_ability(
                    name,
                    &mut defences.resistances,
                    damage_type.as_ref().map(DamageType::as_str),
                )?;
            }
            AbilityEdit::RemoveVulnerability(damage_type) => {
                remove_ability(
                    name,
                    &mut defences.vulnerabilities,
                    damage_type.as_ref().map(DamageType::as_str),
                )?;
            }
            AbilityEdit::RemoveCounter(label) => {
                remove_ability(name, &mut self.counters, label.as_deref())?
            }
            AbilityEdit::RemoveAttack(attack_name) => {
                remove_ability(name, &mut self.attacks, attack_name.as_deref())?
            }
            AbilityEdit::Reductions(reductions) => {
                check_ability_count(reductions.len())?;
                for reduction in reductions {
                    validate_non_negative(reduction.points)?;
                    validate_damage_types(&reduction.bypasses.concat())?;
                    if reduction.bypasses.iter().any(Vec::is_empty) {
                        return_error!(
                            BadValue,
                            "each way to bypass DR names 1 to {MAX_DAMAGE_TYPES} types"
                        );
                    }
                }
                defences.reductions.clone_from(reductions);
            }
            AbilityEdit::FastHealing(points) => {
                defences.fast_healing = validate_non_negative(*points)?
            }
            AbilityEdit::Regeneration(regeneration) => {
                if let Some(regeneration) = regeneration {
                    validate_non_negative(regeneration.points)?;
                    validate_damage_types(&regeneration.suspended_by)?;
                }
                defences.regeneration = regeneration
                    .clone()
                    .filter(|regeneration| regeneration.points > 0);
            }
        }
        Ok(())
    }
}

fn add_ability<T: Ability>(abilities: &mut Vec<T>, ability: &T) -> Result<(), Refusal> {
    ability.validate()?;
    let has_same_name = |other: &&mut T| equals_ignore_case(other.get_name(), ability.get_name());
    match abilities.iter_mut().find(has_same_name) {
        Some(other) => *other = ability.clone(),
        None => abilities.push(ability.clone()),
    }
    check_ability_count(abilities.len())
}

/// Removes the ability called `name`, or all if it is `None`.
fn remove_ability<T: Ability>(
    owner_name: &str,
    abilities: &mut Vec<T>,
    name: Option<&str>,
) -> Result<(), Refusal> {
    let Some(name) = name else {
        abilities.clear();
        return Ok(());
    };
    let full_name = find_ability(owner_name, abilities, name)?
        .get_name()
        .to_owned();
    abilities.retain(|ability| ability.get_name() != full_name);
    Ok(())
}

/// Checks that a combatant can have `defences`.
#[cfg(feature = "app")]
pub(crate) fn validate_defences(defences: &crate::creature::Defences) -> Result<(), Refusal> {
    let mut edits = vec![
        AbilityEdit::Reductions(defences.reductions.clone()),
        AbilityEdit::FastHealing(defences.fast_healing),
        AbilityEdit::Regeneration(defences.regeneration.clone()),
    ];
    edits.extend(
        defences
            .immunities
            .iter()
            .cloned()
            .map(AbilityEdit::AddImmunity),
    );
    edits.extend(
        defences
            .resistances
            .iter()
            .cloned()
            .map(AbilityEdit::AddResistance),
    );
    edits.extend(
        defences
            .vulnerabilities
            .iter()
            .cloned()
            .map(AbilityEdit::AddVulnerability),
    );
    let mut combatant = Combatant::default();
    edits
        .iter()
        .try_for_each(|edit| combatant.apply_ability_edit(edit))
}

fn check_ability_count(count: usize) -> Result<(), Refusal> {
    if count > MAX_ABILITIES_PER_COMBATANT {
        return_error!(
            Limit,
            "a combatant has at most {MAX_ABILITIES_PER_COMBATANT} counters, attacks or defences of one kind"
        );
    }
    Ok(())
}

impl Ability for DamageType {
    const NOUN: &str = "immunity to";

    fn get_name(&self) -> &str {
        self.as_str()
    }

    fn validate(&self) -> Result<(), Refusal> {
        validate_damage_types(std::slice::from_ref(self))
    }
}

impl Ability for DamageAdjustment {
    const NOUN: &str = "such defence against";

    fn get_name(&self) -> &str {
        self.damage_type.as_str()
    }

    fn validate(&self) -> Result<(), Refusal> {
        validate_non_negative(self.points.unwrap_or(0))?;
        self.damage_type.validate()
    }
}

impl Ability for Counter {
    const NOUN: &str = "counter";

    fn get_name(&self) -> &str {
        &self.label
    }

    fn validate(&self) -> Result<(), Refusal> {
        validate_name("a counter's label", &self.label)?;
        if validate_number(self.max)? < 1 {
            return_error!(BadValue, "a counter has at least 1 use");
        }
        match &self.reset {
            CounterReset::Recharge(min_face) if !(1..=6).contains(min_face) => {
                return_error!(
                    BadValue,
                    "a counter recharges on a face from 1 to 6, not {min_face}"
                )
            }
            CounterReset::Cooldown(rounds) => validate_amount(rounds, 1),
            _ => Ok(()),
        }
    }
}

impl Ability for Attack {
    const NOUN: &str = "attack";

    fn get_name(&self) -> &str {
        &self.name
    }

    fn validate(&self) -> Result<(), Refusal> {
        validate_name("an attack's name", &self.name)?;
        if !self.rider.is_empty() {
            validate_name("what an attack also does", &self.rider)?;
        }
        if self.name.contains(':') || self.rider.contains(':') {
            return_error!(BadValue, "the texts of an attack cannot contain a colon");
        }
        if !(1..=MAX_ATTACK_COUNT).contains(&self.count) {
            return_error!(Limit, "an attack is made 1 to {MAX_ATTACK_COUNT} times");
        }
        if let Some(damage) = &self.damage {
            validate_amount(damage, 0)?;
        }
        validate_damage_types(&self.damage_types)?;
        validate_damage_parts(&self.extra_damage)?;
        for &bonus in &self.bonuses {
            validate_number(bonus)?;
        }
        let valid_counts = 1..=MAX_ROLLS_PER_ATTACK;
        if !valid_counts.contains(&self.bonuses.len()) {
            return_error!(Limit, "an attack has 1 to {MAX_ROLLS_PER_ATTACK} bonuses");
        }
        let multiplier = usize::try_from(self.critical.multiplier).unwrap_or(0);
        if !valid_counts.contains(&multiplier) || !(2..=20).contains(&self.critical.min_face) {
            return_error!(
                BadValue,
                "a critical range starts at 2 to 20, and multiplies by 1 to {MAX_ROLLS_PER_ATTACK}"
            );
        }
        Ok(())
    }
}
