//! What happens to a dying combatant as its turn starts.

use std::sync::Arc;

use super::check::CheckCause;
use super::falling::has_trait;
use super::health::{HealthChange, Life};
use super::hit_points::HealthReport;
use crate::dice::Roller;
use crate::encounter::combat_commands::{CheckOutcome, Visibility};
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::rules::schema::{DyingRule, ZeroHitPointTrait};

/// Whether ongoing damage has just been dealt to a combatant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum OngoingLoss {
    None,
    Taken,
}

impl Encounter {
    /// `old_life` is the combatant's life before this turn's damage and healing.
    pub(super) fn start_dying_turn(
        &mut self,
        combatant_id: CombatantId,
        old_life: Life,
        loss: OngoingLoss,
        roller: &mut dyn Roller,
    ) {
        let rules = Arc::clone(&self.rules);
        let health = self.get_health(combatant_id);
        let Some(falling) = &rules.combat.falling else {
            return;
        };
        if health.life != old_life {
            return;
        }
        if health.life == Life::Disabled && health.hp < Some(0) && !health.is_stable {
            let modifiers = self.build_modifiers(combatant_id, Visibility::Public);
            if has_trait(&modifiers, ZeroHitPointTrait::FightsOn) {
                self.lose_hit_point(combatant_id, "fighting on");
            }
        } else if health.life == Life::Dying && self.is_party_member(combatant_id) {
            if falling.dying == DyingRule::HitPoints && loss == OngoingLoss::Taken {
                self.lose_hit_point(combatant_id, "ongoing damage prevents stabilizing");
            } else if falling.check.is_some() {
                self.request_check(combatant_id, CheckCause::Dying, Visibility::Public, roller);
            }
        }
    }

    fn lose_hit_point(&mut self, combatant_id: CombatantId, cause: &str) {
        let mut health = self.get_health(combatant_id);
        health.add_hit_points(-1, self.get_min_hp());
        let report = HealthReport {
            change: HealthChange::Damage,
            amount: 1,
            explanation: cause.into(),
        };
        self.commit_health_change(combatant_id, health, report);
    }

    pub(super) fn apply_dying_outcome(&mut self, combatant_id: CombatantId, outcome: CheckOutcome) {
        let rules = Arc::clone(&self.rules);
        let Some(falling) = &rules.combat.falling else {
            return;
        };
        let mut health = self.get_health(combatant_id);
        let step_count = match outcome {
            CheckOutcome::CriticalFail | CheckOutcome::CriticalPass => 2,
            CheckOutcome::Fail | CheckOutcome::Pass => 1,
        };
        match (falling.dying, outcome) {
            (DyingRule::HitPoints, _) if outcome.is_success() => health.is_stable = true,
            (DyingRule::HitPoints, _) => return self.lose_hit_point(combatant_id, "dying"),
            (DyingRule::DeathSaves, CheckOutcome::CriticalPass) => {
                let points = 1_i32.saturating_sub(health.hp.unwrap_or(0));
                return self.apply_healing(combatant_id, points, String::new());
            }
            (DyingRule::DeathSaves, CheckOutcome::Pass) => {
                health.death_successes = health.death_successes.saturating_add(1);
                let required_count =
                    self.evaluate_health_formula(combatant_id, falling.successes.as_ref());
                health.is_stable =
                    required_count.is_some_and(|count| health.death_successes >= count);
            }
            (DyingRule::DeathSaves, _) => {
                health.death_failures = health.death_failures.saturating_add(step_count);
            }
            (DyingRule::Value, _) if outcome.is_success() => {
                health.dying = health.dying.saturating_sub(step_count);
                health.is_stable = health.dying <= 0;
            }
            (DyingRule::Value, _) => health.dying = health.dying.saturating_add(step_count),
        }
        if health.is_stable {
            health.clear_dying_progress();
        }
        self.commit_health(combatant_id, health);
    }
}
