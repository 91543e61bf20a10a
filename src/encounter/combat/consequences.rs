//! What follows from a change to a combatant's effects, sheet or life.

use std::sync::Arc;

use super::falling::compute_dying_limit;
use super::health::{Health, Life};
use super::numbers::find_incapacitating_effect;
use crate::encounter::combat_commands::Visibility;
use crate::encounter::events::combat::CombatEvent;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::limits::MAX_NUMBER_MAGNITUDE;
use crate::rules::schema::DyingRule;

impl Encounter {
    /// Makes the rest of a combatant's state agree with its effects, its sheet and its life.
    ///
    /// Everything that this changes is visible to the table, so GM-only effects take no part.
    pub(in crate::encounter) fn apply_consequences(&mut self, combatant_id: CombatantId) {
        self.update_health(combatant_id);
        self.end_unsustained_effects(combatant_id);
        self.drop_obsolete_checks(combatant_id);
    }

    fn update_health(&mut self, combatant_id: CombatantId) {
        let old_health = self.get_health(combatant_id);
        let mut health = old_health;
        self.apply_hit_point_effects(combatant_id, &mut health);
        health.life = self.derive_life(combatant_id, &health);
        let dying_rule = self
            .rules
            .combat
            .falling
            .as_ref()
            .map(|falling| falling.dying);
        if health.life == Life::Dying && dying_rule == Some(DyingRule::Value) {
            health.dying = health.dying.max(1);
        }
        if health == old_health {
            return;
        }
        if health.max != old_health.max {
            let event = CombatEvent::MaximumChanged {
                hp: health.hp.unwrap_or(0),
                max_hp: health.max,
            };
            self.emit_combat_event(combatant_id, event);
        }
        self.commit_health(combatant_id, health);
    }

    fn apply_hit_point_effects(&self, combatant_id: CombatantId, health: &mut Health) {
        if health.hp.is_none() {
            return;
        }
        let base_max = health.get_base_max().max(0);
        let change = self
            .build_modifiers(combatant_id, Visibility::Public)
            .compute_hit_points(base_max);
        // The changes are limited to what the maximum can take, so that they revert exactly.
        let limit_change = |value: i32, max: i32| value.min(MAX_NUMBER_MAGNITUDE - max).max(-max);
        let hp_change = limit_change(change.both.value, base_max);
        let max_change = limit_change(change.max_only.value, base_max + hp_change);
        if (hp_change, max_change) == (health.hp_change, health.max_change) {
            return;
        }
        let mut gained_points = hp_change.saturating_sub(health.hp_change);
        if self.rules.combat.damage.drain_lasts {
            gained_points = gained_points.min(hp_change.max(0) - health.hp_change.max(0));
        }
        health.max = base_max + hp_change + max_change;
        health.hp_change = hp_change;
        health.max_change = max_change;
        let was_down = health.is_at_or_below_zero();
        health.add_hit_points(gained_points, self.get_min_hp());
        if was_down && !health.is_at_or_below_zero() {
            health.is_stable = false;
            health.clear_dying_progress();
        }
    }

    fn end_unsustained_effects(&mut self, combatant_id: CombatantId) {
        let is_conscious = self.get_life(combatant_id).is_conscious() && !self.is_out(combatant_id);
        let modifiers = self.build_modifiers(combatant_id, Visibility::Public);
        let can_act = is_conscious && find_incapacitating_effect(&modifiers).is_none();
        let can_concentrate = can_act
            && !modifiers
                .list_effects()
                .any(|effect| effect.rules.no_concentration);
        let unconscious_label = self
            .rules
            .combat
            .falling
            .as_ref()
            .and_then(|falling| falling.effects.unconscious.as_deref());
        let is_conscious = is_conscious
            && !modifiers
                .list_effects()
                .any(|effect| Some(effect.label) == unconscious_label);

        if !can_concentrate {
            self.end_concentration(combatant_id, |_| true);
        }
        if !can_act {
            let rules = Arc::clone(&self.rules);
            self.end_effects(combatant_id, |effect| {
                rules
                    .find_effect(&effect.label)
                    .is_some_and(|named_effect| {
                        named_effect.rules.needs_actions
                            || (named_effect.rules.needs_consciousness && !is_conscious)
                    })
            });
        }
    }

    /// Kills a combatant whose effects have reached a lethal value, such as the last exhaustion level.
    pub(super) fn apply_lethal_effects(&mut self, combatant_id: CombatantId) {
        let modifiers = self.build_modifiers(combatant_id, Visibility::Public);
        let is_lethal = modifiers.list_effects().any(|effect| {
            let formula = effect.rules.kills_at.as_ref();
            let lethal_value = formula.and_then(|formula| modifiers.evaluate(formula, &[]));
            lethal_value.is_some_and(|lethal_value| effect.value >= lethal_value)
        });
        let mut health = self.get_health(combatant_id);
        let falling = self.rules.combat.falling.as_ref();
        let dying_limit =
            falling.and_then(|falling| compute_dying_limit(falling, &health, &modifiers));
        if is_lethal || dying_limit.is_some_and(|limit| limit <= 0) {
            health.life = Life::Dead;
            self.commit_health(combatant_id, health);
        }
    }
}
