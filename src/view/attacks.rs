//! Builds the views of a combatant's attacks.

use super::builder::ViewBuilder;
use super::combat_model::AttackView;
use crate::creature::{Attack, DamageType, join_types};
use crate::dice::Amount;
use crate::encounter::{CombatantId, CurrentAttack};
use crate::rules::ModifierSet;
use crate::syntax::{format_critical_range, keywords};

impl ViewBuilder<'_> {
    /// Lists nothing in a ruleset that has no attack rolls.
    pub fn build_attack_views(self, combatant_id: CombatantId) -> Vec<AttackView> {
        let encounter = self.encounter;
        let attacks = &encounter.get_combatant(combatant_id).attacks;
        if attacks.is_empty() || encounter.get_rules().get_combat_rules().attacks.is_none() {
            return Vec::new();
        }
        let modifiers = encounter.build_modifiers(combatant_id, self.audience.get_visibility());
        attacks
            .iter()
            .map(|attack| build_attack_view(attack, &modifiers))
            .collect()
    }
}

fn build_attack_view(attack: &Attack, modifiers: &ModifierSet<'_>) -> AttackView {
    let current = CurrentAttack::new(attack, modifiers);
    let damage = current.build_damage();
    let extra_amounts = attack.extra_damage.iter().map(|part| &part.amount);
    let printed_amounts = attack.damage.iter().chain(extra_amounts);
    AttackView {
        name: attack.name.clone(),
        count: attack.count,
        bonuses: current.list_bonuses().collect(),
        summary: format_summary(attack, damage.as_ref()),
        damage: damage.map(|amount| amount.to_string()).unwrap_or_default(),
        types: attack
            .damage_types
            .iter()
            .map(ToString::to_string)
            .collect(),
        why: current.why,
        printed_formulas: printed_amounts.map(ToString::to_string).collect(),
    }
}

fn format_summary(attack: &Attack, damage: Option<&Amount>) -> String {
    let format_part = |amount: &Amount, types: &[DamageType]| {
        let text = format!("{amount} {}", join_types(types, " "));
        text.trim_end().to_owned()
    };
    let mut damage_parts = Vec::new();
    damage_parts.extend(damage.map(|amount| format_part(amount, &attack.damage_types)));
    for part in &attack.extra_damage {
        damage_parts.push(format_part(&part.amount, &part.types));
    }
    let mut phrases = Vec::new();
    if attack.is_touch {
        phrases.push(keywords::ATTACK_TOUCH.into());
    }
    phrases.push(damage_parts.join(" plus "));
    phrases.extend(format_critical_range(attack.critical));
    phrases.push(attack.rider.clone());
    phrases.retain(|phrase| !phrase.is_empty());
    phrases.join(", ")
}
