//! Time that passes between fights.

use std::sync::Arc;

use super::effect::{Effect, EffectExpiry};
use super::health::Life;
use crate::creature::CounterReset;
use crate::dice::Roller;
use crate::encounter::combat_commands::{TimeSpan, TimeUnit, Visibility};
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;

const DEFAULT_ROUNDS_PER_MINUTE: u32 = 10;
const MINUTES_PER_HOUR: u32 = 60;

impl Encounter {
    pub(crate) fn get_rounds_per_unit(&self, unit: TimeUnit) -> u32 {
        let time_rules = self.rules.combat.time.as_ref();
        let rounds_per_minute = time_rules
            .and_then(|time_rules| time_rules.rounds_per_minute)
            .unwrap_or(DEFAULT_ROUNDS_PER_MINUTE)
            .max(1);
        match unit {
            TimeUnit::Rounds => 1,
            TimeUnit::Minutes => rounds_per_minute,
            TimeUnit::Hours => rounds_per_minute.saturating_mul(MINUTES_PER_HOUR),
        }
    }

    pub(super) fn require_no_fight(&self) -> Result<(), Refusal> {
        if self.get_phase().is_running() {
            return_error!(NotNow, "time passes between fights; `end` this one first");
        }
        Ok(())
    }

    pub(in crate::encounter) fn wait_for_time(
        &mut self,
        span: &TimeSpan,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        self.require_no_fight()?;
        let rolled = self.roll_time_span(span, roller)?;
        self.emit_event(EventData::TimePassed {
            duration: rolled.text,
        });
        self.pass_time(rolled.round_count, roller);
        Ok(())
    }

    pub(super) fn pass_time(&mut self, round_count: u32, roller: &mut dyn Roller) {
        self.shorten_effects(round_count);
        let hour_count = round_count / self.get_rounds_per_unit(TimeUnit::Hours);
        for combatant_id in self.roster.list_ids() {
            self.reset_counters(combatant_id, |counter| {
                matches!(counter.reset, CounterReset::Turn | CounterReset::Round)
            });
            if hour_count > 0 && self.get_life(combatant_id) != Life::Dead {
                self.recover_over_hours(combatant_id, hour_count.cast_signed(), roller);
            }
        }
    }

    /// Applies the end of a fight to the effects and counters of those who remain.
    pub(in crate::encounter) fn apply_fight_end(&mut self) {
        let rules = Arc::clone(&self.rules);
        for combatant_id in self.roster.list_ids() {
            self.reset_fight_counters(combatant_id);
            self.end_effects(combatant_id, |effect| {
                rules
                    .find_effect(&effect.label)
                    .is_some_and(|named_effect| named_effect.rules.fight_only)
            });
        }
        if rules.combat.time.is_some() {
            self.shorten_effects(self.get_rounds_per_unit(TimeUnit::Minutes));
        }
    }

    /// Restores the counters whose uses return without a rest.
    pub(in crate::encounter) fn reset_fight_counters(&mut self, combatant_id: CombatantId) {
        self.reset_counters(combatant_id, |counter| {
            !matches!(
                counter.reset,
                CounterReset::ShortRest | CounterReset::LongRest | CounterReset::Never
            )
        });
    }

    /// Ends the effects that are tied to a turn or have at most `round_count` rounds left. The
    /// others lose that many rounds, and no longer refer to the order.
    fn shorten_effects(&mut self, round_count: u32) {
        let is_timed = |effect: &Effect| effect.expiry != EffectExpiry::Cleared;
        let clock = self.get_round_clock();
        let compute_rounds_left = |expiry: &EffectExpiry| {
            clock
                .count_rounds_left(expiry)
                .unwrap_or(0)
                .saturating_sub(round_count)
        };
        for combatant_id in self.combatant_states.list_ids_with_effect(is_timed) {
            self.end_effects(combatant_id, |effect| {
                is_timed(effect) && compute_rounds_left(&effect.expiry) == 0
            });
        }
        self.combatant_states.replace_expiries(|expiry| {
            (*expiry != EffectExpiry::Cleared)
                .then(|| EffectExpiry::RoundEnd(compute_rounds_left(expiry)))
        });
    }

    fn recover_over_hours(
        &mut self,
        combatant_id: CombatantId,
        hour_count: i32,
        roller: &mut dyn Roller,
    ) {
        let rules = Arc::clone(&self.rules);
        let Some(time_rules) = &rules.combat.time else {
            return;
        };
        let mut health = self.get_health(combatant_id);
        if health.nonlethal > 0 {
            let rate =
                self.evaluate_health_formula(combatant_id, time_rules.nonlethal_per_hour.as_ref());
            let faded_points = rate.unwrap_or(0).max(0).saturating_mul(hour_count);
            health.nonlethal = health.nonlethal.saturating_sub(faded_points).max(0);
        }
        // One who was knocked out above 0 hit points wakes within the hour.
        health.is_stable &= health.is_at_or_below_zero();
        self.commit_health(combatant_id, health);

        if health.is_stable
            && health.hp == Some(0)
            && let Some(formula) = &time_rules.wakes_after_hours
            && let Some(roll) = self
                .build_modifiers(combatant_id, Visibility::Public)
                .build_roll(formula, &[])
            && roll
                .total(&roll.roll_faces(roller))
                .is_ok_and(|hours| hours <= hour_count)
        {
            self.apply_healing(combatant_id, 1, "waking".into());
        }
    }
}
