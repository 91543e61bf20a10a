//! A combatant's current numbers: its sheet, its effects and the state that its hit points imply.

use super::health::{Health, Life};
use crate::encounter::combat_commands::Visibility;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::rules::schema::RuleFormula;
use crate::rules::{AppliedEffect, CurrentNumber, ModifierSet, PrintedArmorClass};

impl Encounter {
    /// Collects everything that changes a combatant's numbers.
    pub(crate) fn build_modifiers(
        &self,
        combatant_id: CombatantId,
        visibility: Visibility,
    ) -> ModifierSet<'_> {
        let combatant = self.get_combatant(combatant_id);
        let mut effects = self.list_applied_effects(combatant_id, visibility);
        if let Some(label) = self.get_life_effect(combatant_id) {
            effects.push(AppliedEffect { label, value: None });
        }
        ModifierSet::new(&self.rules, combatant.side, &combatant.sheet, &effects)
    }

    /// In a ruleset that defines no effects, every effect is only a label.
    pub(in crate::encounter) fn list_applied_effects(
        &self,
        combatant_id: CombatantId,
        visibility: Visibility,
    ) -> Vec<AppliedEffect<'_>> {
        if !self.has_effect_rules() {
            return Vec::new();
        }
        self.list_effects(combatant_id, visibility)
            .map(|effect| AppliedEffect {
                label: &effect.label,
                value: effect.value,
            })
            .collect()
    }

    pub(in crate::encounter) fn has_effect_rules(&self) -> bool {
        self.rules.list_effects().next().is_some()
    }

    /// Returns the label of the effect that a combatant's hit points count as.
    pub(crate) fn get_life_effect(&self, combatant_id: CombatantId) -> Option<&str> {
        let labels = &self.rules.combat.falling.as_ref()?.effects;
        let health = self.combatant_states.get_health(combatant_id);

        match health.life {
            Life::Ok if health.is_staggered() => labels.staggered.as_deref(),
            Life::Ok | Life::Dead => None,
            Life::Disabled => labels.disabled.as_deref(),
            Life::Dying | Life::Stable | Life::Unconscious => labels.unconscious.as_deref(),
        }
    }

    /// `modifiers` must be those of `combatant_id`.
    pub(crate) fn compute_armor_class(
        &self,
        combatant_id: CombatantId,
        modifiers: &ModifierSet<'_>,
    ) -> Option<CurrentNumber> {
        let combatant = self.get_combatant(combatant_id);
        modifiers.compute_armor_class(PrintedArmorClass {
            normal: combatant.ac,
            flat_footed: combatant.flat_ac,
            parts: &self.get_details(combatant_id).armor_class_parts,
            is_flat_footed: self.get_flat_footed_ac_loss(combatant_id).is_some(),
        })
    }

    /// Evaluates a formula of `[falling]` or `[time]`. Returns `None` if a stat is unknown.
    pub(super) fn evaluate_health_formula(
        &self,
        combatant_id: CombatantId,
        formula: Option<&RuleFormula>,
    ) -> Option<i32> {
        let formula = formula?;
        let variables = list_health_variables(self.combatant_states.get_health(combatant_id));
        self.build_modifiers(combatant_id, Visibility::Public)
            .evaluate(formula, &variables)
    }
}

pub(super) fn list_health_variables(health: &Health) -> [(&'static str, i32); 3] {
    [
        ("hp", health.hp.unwrap_or(0)),
        ("max_hp", health.max),
        ("dying", health.dying),
    ]
}

/// Returns the label of the condition in `modifiers` that prevents all action.
pub(crate) fn find_incapacitating_effect<'a>(modifiers: &ModifierSet<'a>) -> Option<&'a str> {
    modifiers
        .list_effects()
        .find(|effect| effect.rules.no_actions)
        .map(|effect| effect.label)
}
