//! What 0 hit points means: being disabled, dying, stable or dead.

use super::health::{Health, Life, OutChange, RegenerationState};
use super::numbers::list_health_variables;
use crate::encounter::combat_commands::Visibility;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::combat::{CombatEvent, DyingProgress};
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::encounter::trigger::Trigger;
use crate::rules::ModifierSet;
use crate::rules::schema::{DyingRule, FallingRules, ZeroHitPointTrait};
use crate::strings::equals_ignore_case;

impl Encounter {
    /// Returns the life that follows from `health`. Death is permanent until a caller clears it.
    pub(super) fn derive_life(&self, combatant_id: CombatantId, health: &Health) -> Life {
        let Some(falling) = &self.rules.combat.falling else {
            return Life::Ok;
        };
        if health.life == Life::Dead {
            return Life::Dead;
        }
        let is_knocked_out = health.nonlethal > health.get_nonlethal_threshold();
        if !health.is_at_or_below_zero() {
            return if is_knocked_out || health.is_stable {
                Life::Unconscious
            } else {
                Life::Ok
            };
        }

        let modifiers = self.build_modifiers(combatant_id, Visibility::Public);
        let is_destroyed = has_trait(&modifiers, ZeroHitPointTrait::Destroyed);
        let is_past_limit = !self.is_regenerating(combatant_id, health)
            && has_reached_death(falling, health, &modifiers);
        if is_destroyed || is_past_limit {
            return Life::Dead;
        }
        let can_act = (falling.disabled_at_zero && health.hp == Some(0))
            || has_trait(&modifiers, ZeroHitPointTrait::FightsOn)
            || has_trait(&modifiers, ZeroHitPointTrait::StaysUp);
        if can_act {
            return if is_knocked_out {
                Life::Unconscious
            } else {
                Life::Disabled
            };
        }
        self.derive_fallen_life(combatant_id, falling, health)
    }

    fn derive_fallen_life(
        &self,
        combatant_id: CombatantId,
        falling: &FallingRules,
        health: &Health,
    ) -> Life {
        if health.is_stable {
            return match falling.dying {
                DyingRule::HitPoints | DyingRule::DeathSaves => Life::Stable,
                DyingRule::Value => Life::Unconscious,
            };
        }
        if falling.below_zero || self.is_party_member(combatant_id) {
            return Life::Dying;
        }
        // An NPC that regenerates dies only when a turn starts without its regeneration.
        if self.has_protective_regeneration(combatant_id)
            && health.regeneration != RegenerationState::Resuming
        {
            Life::Unconscious
        } else {
            Life::Dead
        }
    }

    /// Whether regeneration keeps a combatant from dying.
    pub(super) fn is_regenerating(&self, combatant_id: CombatantId, health: &Health) -> bool {
        health.regeneration == RegenerationState::Active
            && self.has_protective_regeneration(combatant_id)
    }

    fn has_protective_regeneration(&self, combatant_id: CombatantId) -> bool {
        let regeneration = &self.get_combatant(combatant_id).defences.regeneration;
        regeneration
            .as_ref()
            .is_some_and(|regeneration| !regeneration.is_mortal)
    }

    /// Keeps one who regenerates a step short of death.
    pub(super) fn limit_dying_progress(&self, combatant_id: CombatantId, health: &mut Health) {
        if let Some(falling) = &self.rules.combat.falling
            && self.is_regenerating(combatant_id, health)
            && let Some(limit) = compute_dying_limit(
                falling,
                health,
                &self.build_modifiers(combatant_id, Visibility::Public),
            )
        {
            let max_progress = limit.saturating_sub(1).max(1);
            health.dying = health.dying.min(max_progress);
            health.death_failures = health.death_failures.min(max_progress);
        }
    }

    /// Logs how the stored health differs from `old_health`, and applies what follows from that.
    pub(super) fn handle_life_change(
        &mut self,
        combatant_id: CombatantId,
        old_health: &Health,
        out_change: Option<OutChange>,
    ) {
        let health = self.get_health(combatant_id);
        let progress = self.get_dying_progress(&health);
        if health.life != old_health.life || progress != self.get_dying_progress(old_health) {
            let event = CombatEvent::LifeChanged {
                life: health.life,
                progress,
                out_change,
            };
            self.emit_combat_event(combatant_id, event);
        }
        if health.is_staggered() && !old_health.is_staggered() {
            self.emit_combat_event(combatant_id, CombatEvent::Staggered);
        }
        if old_health.dying > 0 && health.dying == 0 && health.life != Life::Dead {
            self.increase_wounded(combatant_id);
        }
        if health.life != old_health.life || self.is_out(combatant_id) {
            self.triggers
                .push_back(Trigger::StateChanged { combatant_id });
        }
    }

    fn get_dying_progress(&self, health: &Health) -> Option<DyingProgress> {
        let falling = self.rules.combat.falling.as_ref()?;
        let has_tally = health.death_successes > 0 || health.death_failures > 0;
        match falling.dying {
            _ if health.life != Life::Dying => None,
            DyingRule::DeathSaves if has_tally => Some(DyingProgress::Tally {
                successes: health.death_successes,
                failures: health.death_failures,
            }),
            DyingRule::Value => Some(DyingProgress::Value(health.dying)),
            DyingRule::DeathSaves | DyingRule::HitPoints => None,
        }
    }

    pub(super) fn get_wounded_value(&self, combatant_id: CombatantId) -> i32 {
        let Some(label) = self.get_wounded_label() else {
            return 0;
        };
        self.build_modifiers(combatant_id, Visibility::Public)
            .list_effects()
            .find(|effect| equals_ignore_case(effect.label, label))
            .map_or(0, |effect| effect.value)
    }

    fn get_wounded_label(&self) -> Option<&str> {
        self.rules.combat.falling.as_ref()?.wounded.as_deref()
    }

    fn increase_wounded(&mut self, combatant_id: CombatantId) {
        if let Some(label) = self.get_wounded_label().map(str::to_owned) {
            let value = self.get_wounded_value(combatant_id).saturating_add(1);
            self.replace_effect(combatant_id, &label, &label, Some(value));
        }
    }

    pub(in crate::encounter) fn stabilize_combatant(
        &mut self,
        combatant_id: CombatantId,
    ) -> Result<(), Refusal> {
        let mut health = self.get_health(combatant_id);
        let is_knocked_out = health.is_stable && !health.is_at_or_below_zero();
        if health.life != Life::Dying && !is_knocked_out {
            return_error!(NotNow, "{} is not dying", self.get_name(combatant_id));
        }
        // First aid also wakes one who was knocked out above 0 hit points.
        health.is_stable = !is_knocked_out;
        health.clear_dying_progress();
        self.commit_health(combatant_id, health);
        Ok(())
    }
}

pub(super) fn has_trait(modifiers: &ModifierSet<'_>, zero_trait: ZeroHitPointTrait) -> bool {
    modifiers
        .list_effects()
        .any(|effect| effect.rules.at_zero == Some(zero_trait))
}

fn has_reached_death(falling: &FallingRules, health: &Health, modifiers: &ModifierSet<'_>) -> bool {
    let dead_at = falling
        .dead_at
        .as_ref()
        .and_then(|formula| modifiers.evaluate(formula, &list_health_variables(health)));
    let progress = health.death_failures.max(health.dying);
    dead_at.is_some_and(|dead_at| health.hp <= Some(dead_at))
        || compute_dying_limit(falling, health, modifiers)
            .is_some_and(|limit| progress >= limit.max(1))
}

/// Returns the failures, or the dying value, at which a combatant dies.
pub(super) fn compute_dying_limit(
    falling: &FallingRules,
    health: &Health,
    modifiers: &ModifierSet<'_>,
) -> Option<i32> {
    let mut limit = modifiers.evaluate(falling.limit.as_ref()?, &list_health_variables(health))?;
    for effect in modifiers.list_effects() {
        if let Some(formula) = &effect.rules.dying_limit {
            let change = modifiers.evaluate(formula, &[("value", effect.value)]);
            limit = limit.saturating_add(change.unwrap_or(0));
        }
    }
    Some(limit)
}
