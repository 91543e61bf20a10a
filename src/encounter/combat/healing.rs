//! Healing, and temporary hit points.

use super::health::{HealthChange, Life};
use super::hit_points::HealthReport;
use crate::dice::{Amount, Roller};
use crate::encounter::amounts::roll_amount;
use crate::encounter::combat_commands::Visibility;
use crate::encounter::error::Refusal;
use crate::encounter::events::combat::CombatEvent;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;

impl Encounter {
    pub(in crate::encounter) fn heal_targets(
        &mut self,
        target_ids: &[CombatantId],
        amount: &Amount,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let rolled = roll_amount(amount, 0, roller)?;
        self.check_targets(target_ids)?;
        self.require_hit_points(target_ids)?;
        for &target_id in target_ids {
            self.apply_healing(target_id, rolled.total, rolled.explanation.clone());
            self.emit_healing_reminders(target_id);
        }
        Ok(())
    }

    pub(super) fn apply_healing(
        &mut self,
        target_id: CombatantId,
        amount: i32,
        explanation: String,
    ) {
        let mut health = self.get_health(target_id);
        if health.life == Life::Dead && self.is_party_member(target_id) {
            return self.emit_combat_event(target_id, CombatEvent::HealingIgnored);
        }
        if amount > 0 {
            health.add_hit_points(amount, self.get_min_hp());
            health.nonlethal = health.nonlethal.saturating_sub(amount).max(0);
            health.is_stable = self.rules.combat.falling.is_some() && health.is_at_or_below_zero();
            health.clear_dying_progress();
            if !health.is_at_or_below_zero() {
                health.life = Life::Ok;
            }
        }
        let report = HealthReport {
            change: HealthChange::Heal,
            amount,
            explanation,
        };
        self.commit_health_change(target_id, health, report);
    }

    fn emit_healing_reminders(&mut self, target_id: CombatantId) {
        let mut reminders = Vec::new();
        for effect in self
            .build_modifiers(target_id, Visibility::All)
            .list_effects()
        {
            if let Some(text) = &effect.rules.when_healed {
                reminders.push(CombatEvent::Reminder {
                    topic: effect.label.into(),
                    text: text.clone(),
                });
            }
        }
        for reminder in reminders {
            self.emit_combat_event(target_id, reminder);
        }
    }

    pub(in crate::encounter) fn give_temporary_hit_points(
        &mut self,
        target_ids: &[CombatantId],
        amount: &Amount,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let rolled = roll_amount(amount, 0, roller)?;
        self.check_targets(target_ids)?;
        self.require_hit_points(target_ids)?;
        for &target_id in target_ids {
            self.apply_temporary_hit_points(target_id, rolled.total, rolled.explanation.clone());
        }
        Ok(())
    }

    /// Keeps the larger of the old pool and `amount`.
    pub(super) fn apply_temporary_hit_points(
        &mut self,
        target_id: CombatantId,
        amount: i32,
        mut explanation: String,
    ) {
        let mut health = self.get_health(target_id);
        if amount < health.temp {
            explanation = format!("the new pool of {amount} is smaller");
        }
        health.temp = health.temp.max(amount);
        let report = HealthReport {
            change: HealthChange::Temp,
            amount: health.temp,
            explanation,
        };
        self.commit_health_change(target_id, health, report);
    }
}
