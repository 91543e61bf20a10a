//! A combatant's current ability checks, skills and DCs.

use super::current_number::CurrentNumber;
use super::modifier_set::{Contribution, ModifierSet};
use super::number_change::Target;
use super::number_terms::{Addend, subtract_addends};
use crate::strings::equals_ignore_case;

/// An ability that a combatant was given, with the modifier of its checks.
pub(crate) struct AbilityCheck<'a> {
    pub key: &'a str,
    pub label: &'a str,
    /// `None` if the ruleset's stat is a modifier.
    pub score: Option<i32>,
    pub modifier: CurrentNumber,
}

impl<'a> ModifierSet<'a> {
    pub fn list_ability_checks(&self) -> Vec<AbilityCheck<'a>> {
        let mut checks = Vec::new();
        for (index, ability) in self.inputs.ruleset.abilities.iter().enumerate() {
            if !self.inputs.has_explicit_stat(&ability.key) {
                continue;
            }
            let current = self.compute_ability(index);
            let is_score = ability.max_direct_modifier.is_none();
            let target = Target::AbilityChecks(index);
            checks.push(AbilityCheck {
                key: &ability.key,
                label: current.label,
                score: current.score.filter(|_| is_score),
                modifier: self.compute_from_printed(target, current.base_modifier),
            });
        }
        checks
    }

    /// Computes the skill called `name`. One that `[skills]` lacks depends on no ability.
    pub fn compute_skill(&self, name: &str, printed_bonus: i32) -> CurrentNumber {
        let ruleset = self.inputs.ruleset;
        // "Knowledge (arcana)" is listed as "Knowledge".
        let base_name = name.split('(').next().unwrap_or(name).trim();
        let mut skills = ruleset.combat.skills.iter();
        let target = skills
            .find(|(skill_name, _)| equals_ignore_case(skill_name, base_name))
            .and_then(|(_, ability_key)| ruleset.find_ability_index(ability_key))
            .map_or(Target::AllChecks, Target::AbilityChecks);
        self.compute_from_printed(target, printed_bonus)
    }

    /// Computes the DC of one of the combatant's own abilities.
    pub fn compute_dc(&self, printed_dc: i32) -> CurrentNumber {
        self.compute_from_printed(Target::Dcs, printed_dc)
    }

    /// `printed` includes the abilities' modifiers, and no source.
    fn compute_from_printed(&self, target: Target, printed: i32) -> CurrentNumber {
        let Contribution { addends, terms } = self.compute_contribution(target);
        let addends = subtract_addends(addends, self.list_base_modifiers(target));
        terms.into_number(Some(Addend::new("", printed)), &addends)
    }
}
