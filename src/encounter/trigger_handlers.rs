//! The one place that runs queued [`Trigger`]s.

use super::events::data::EventData;
use super::ids::CombatantId;
use super::metadata::TurnUsage;
use super::state::Encounter;
use super::trigger::Trigger;
use crate::dice::{Roller, Seeded};
use crate::rules::Side;

impl Encounter {
    /// Runs the queued triggers in order, including any that a handler queues.
    pub(super) fn run_triggers(&mut self, roller: &mut dyn Roller) {
        while let Some(trigger) = self.triggers.pop_front() {
            let combatant_id = trigger.get_combatant_id();
            if combatant_id.is_none_or(|combatant_id| self.roster.contains(combatant_id)) {
                self.run_trigger(trigger, roller);
            }
        }
    }

    /// Runs only what follows from the end of an effect, and discards the rest of the queue.
    ///
    /// The table is shown that end ahead of the real state, so it must see the consequences too.
    pub(super) fn run_expiry_triggers(&mut self) {
        while let Some(trigger) = self.triggers.pop_front() {
            let combatant_id = trigger.get_combatant_id();
            if trigger.can_follow_expiry()
                && combatant_id.is_some_and(|combatant_id| self.roster.contains(combatant_id))
            {
                // None of these rolls a die, so the seed is arbitrary.
                self.run_trigger(trigger, &mut Seeded::new(0));
            }
        }
    }

    fn run_trigger(&mut self, trigger: Trigger, roller: &mut dyn Roller) {
        match trigger {
            Trigger::TurnHeld { combatant_id } => {
                self.record_turn_usage(combatant_id, TurnUsage::Held);
            }
            // A held turn was recorded when it was held.
            Trigger::TurnEnded { was_held: true, .. } => {}
            Trigger::TurnEnded { combatant_id, .. } => {
                self.record_turn_usage(combatant_id, TurnUsage::Taken);
            }
            Trigger::RoundEnded => {
                self.shuffle_between_rounds();
                self.reset_round_counters();
            }
            Trigger::FirstTurnStarted { combatant_id } => {
                self.run_turn_start_rules(combatant_id, roller)
            }
            Trigger::FirstTurnEnded { combatant_id } => {
                self.run_turn_end_rules(combatant_id, roller)
            }
            Trigger::StateChanged { combatant_id } => self.apply_consequences(combatant_id),
            Trigger::ProfileOutdated { combatant_id } => self.refresh_profile(combatant_id),
            Trigger::ConcentrationChanged { combatant_id } => {
                self.drop_obsolete_checks(combatant_id)
            }
            Trigger::CombatantExpired { combatant_id } => {
                self.remove_expired_combatant(combatant_id)
            }
        }
    }

    /// Queues everything that follows from a change to what a combatant is.
    pub(super) fn queue_refresh(&mut self, combatant_id: CombatantId) {
        self.triggers
            .push_back(Trigger::ProfileOutdated { combatant_id });
        self.triggers
            .push_back(Trigger::StateChanged { combatant_id });
    }

    /// Counts a PC's turn, and emits the ruleset's warning once if too many turns are held.
    fn record_turn_usage(&mut self, combatant_id: CombatantId, usage: TurnUsage) {
        let Some(warning) = self.rules.hold.as_ref().and_then(|hold| hold.hint.as_ref()) else {
            return;
        };
        let is_pc = self.get_combatant(combatant_id).side == Side::Pc;
        if !is_pc || self.hold_statistics.has_reached_threshold() {
            return;
        }
        self.hold_statistics.edit().record_turn(usage, warning);
        if self.hold_statistics.has_reached_threshold() {
            let text = warning.text.clone();
            self.emit_event(EventData::RulesetAdvice { text });
        }
    }
}
