//! Starting and ending the fight and its rounds.

use super::cursor::Phase;
use super::entry::{CountSource, MoveReason};
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::TurnSlotId;
use crate::encounter::state::Encounter;
use crate::encounter::trigger::Trigger;
use crate::rules::InitiativeMethod;
use crate::rules::schema::RollFrequency;
use crate::strings::format_list;

impl Encounter {
    pub(crate) fn check_start(&self) -> Result<(), Refusal> {
        if self.get_phase().is_running() {
            return_error!(NotNow, "the fight has started already");
        }
        if !self.has_fighters() {
            return_error!(NotNow, "nobody is in the fight; add someone first");
        }
        let mut blockers = Vec::new();
        for (_, combatant) in self.list_combatants() {
            if let InitiativeMethod::Blocked(reason) = &combatant.profile.method {
                blockers.push(format!("{} {reason}", combatant.name));
            }
        }
        if !blockers.is_empty() {
            return_error!(NotNow, "{}", format_list(blockers, "and"));
        }
        Ok(())
    }

    pub(in crate::encounter) fn start_fight(&mut self) -> Result<(), Refusal> {
        self.check_start()?;
        self.reveal_setup();
        let round = self.compute_first_round();
        let cursor = self.turn_order.edit_cursor();
        cursor.phase = Phase::Rolling;
        cursor.round = round;
        self.emit_event(EventData::FightStarted);
        Ok(())
    }

    pub(in crate::encounter) fn end_fight(&mut self) -> Result<(), Refusal> {
        match self.get_phase() {
            Phase::Setup => return_error!(NotNow, "the fight has not started"),
            Phase::Ended => return_error!(NotNow, "the fight is over already"),
            Phase::Rolling | Phase::Turn => {}
        }
        let round = self.get_round();
        self.emit_event(EventData::FightEnded { round });
        self.retain_party();
        self.apply_fight_end();
        self.reset_rounds(Phase::Ended);
        self.turn_order.edit_cursor().round = round;
        Ok(())
    }

    pub(in crate::encounter) fn reset_rounds(&mut self, phase: Phase) {
        self.turn_order.reset_cursor(phase);
        self.turn_order.clear_turn_states();
        self.metadata.edit().reset_flags();
        self.deck_state.return_all();
        self.combatant_states.clear_activities();
    }

    /// After `end`, the first change to the combatants or the ruleset opens the next encounter.
    pub(in crate::encounter) fn open_next_encounter(&mut self) {
        if self.get_phase() == Phase::Ended {
            self.reset_rounds(Phase::Setup);
        }
        self.reveal_setup();
    }

    /// Like [`open_next_encounter`](Self::open_next_encounter), but the table does not see it.
    pub(in crate::encounter) fn open_next_encounter_in_secret(&mut self) {
        if self.get_phase() == Phase::Ended {
            let round = self.get_round();
            self.reset_rounds(Phase::Setup);
            self.metadata.edit().publicly_ended_round = Some(round);
        }
    }

    pub(in crate::encounter) fn reveal_setup(&mut self) {
        if self.metadata.publicly_ended_round.is_some() {
            self.metadata.edit().publicly_ended_round = None;
        }
    }

    /// For the public state only: reverts a setup that the table has not seen.
    pub(in crate::encounter) fn conceal_setup(&mut self) {
        if let Some(round) = self.metadata.publicly_ended_round {
            let cursor = self.turn_order.edit_cursor();
            cursor.phase = Phase::Ended;
            cursor.round = round;
        }
    }

    pub(in crate::encounter) fn begin_round(&mut self) {
        self.begin_concealed_round_if_due();
        let round = self.get_round();
        self.emit_event(EventData::RoundStarted { round });
        self.turn_order.edit_cursor().phase = Phase::Turn;
        if !self.is_order_set() {
            let metadata = self.metadata.edit();
            metadata.is_order_set = true;
            metadata.is_round_unmodified = true;
        }
        self.apply_surprise_round();
        self.release_holds_if_all_holding();
    }

    pub(in crate::encounter) fn end_round(&mut self) {
        if self.metadata.is_round_concealed {
            return self.end_concealed_round();
        }
        let unreached_slots = self.collect_slots(|slot| {
            self.get_turn_state(slot).is_waiting() && self.is_out(slot.combatant_id)
        });
        for slot in unreached_slots {
            self.skip_turn(slot);
        }
        self.queue_unfinished_turns();
        self.expire_effects_at_round_end();

        let cursor = self.turn_order.edit_cursor();
        cursor.phase = Phase::Rolling;
        cursor.round = cursor.round.saturating_add(1);
        cursor.last_visible_slot = None;
        cursor.announced_slot = None;
        self.metadata.edit().is_round_unmodified = false;

        let carried_slots = self.list_holds_to_carry();
        self.turn_order.clear_turn_states();
        self.turn_order.reset_round_order();
        if self.rules.order.rolled == RollFrequency::EachRound {
            self.metadata.edit().is_order_set = false;
            for slot in self.get_order().to_vec() {
                self.reset_entry_for_new_round(slot);
            }
        }
        for slot in carried_slots {
            self.carry_hold(slot);
        }
        self.triggers.push_back(Trigger::RoundEnded);
    }

    /// Where counts are rolled each round, only the GM's override of a fixed count persists.
    fn reset_entry_for_new_round(&mut self, slot: TurnSlotId) {
        let entry = self.get_initiative_entry(slot);
        let profile = &self.get_combatant(slot.combatant_id).profile;
        if profile.method.is_random()
            || entry.source == CountSource::Owner
            || matches!(profile.method, InitiativeMethod::Taken(_))
            || matches!(entry.move_reason, Some(MoveReason::Swapped { .. }))
        {
            self.turn_order.clear_entry(slot);
        } else if !entry.tiebreaks.is_empty()
            || entry.move_reason.is_some()
            || entry.tie_keys != profile.tie_keys
        {
            let tie_keys = profile.tie_keys.clone();
            let entry = self.turn_order.edit_entry(slot);
            entry.tie_keys = tie_keys;
            entry.truncate_tiebreaks(0);
            if entry.source != CountSource::Gm {
                entry.move_reason = None;
            }
        }
    }

    /// Records a turn command. A hidden one must not change what a later `reroll` does.
    pub(super) fn mark_round_modified(&mut self, slot: TurnSlotId) {
        if self.metadata.is_round_unmodified && !self.is_hidden(slot) {
            self.metadata.edit().is_round_unmodified = false;
        }
    }

    /// Lists the visible turns that are not out, or the hidden ones if there is no such turn.
    pub(super) fn list_slots_that_decide_rounds(&self) -> Vec<TurnSlotId> {
        let mut slots = self.collect_slots(|slot| !self.is_out(slot.combatant_id));
        if slots.iter().any(|&slot| !self.is_hidden(slot)) {
            slots.retain(|&slot| !self.is_hidden(slot));
        }
        slots
    }
}
