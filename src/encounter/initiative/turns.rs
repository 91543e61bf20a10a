//! The life cycle of a turn: activation, start, action and end.

use super::cursor::Phase;
use super::ordering::OrderKey;
use super::turn_state::TurnStatus;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;
use crate::encounter::trigger::Trigger;
use crate::rules::schema::{FlatFootedEnd, UnusedHoldPolicy};

/// Runs the queued triggers in the middle of a transition. When looking ahead, it omits those of turns.
pub(in crate::encounter) type TriggerRunner<'a> = &'a mut dyn FnMut(&mut Encounter);

impl Encounter {
    pub(in crate::encounter) fn require_round_in_progress(&self) -> Result<(), Refusal> {
        match self.get_phase() {
            Phase::Turn => Ok(()),
            Phase::Setup => return_error!(NotNow, "the fight has not started; `start` begins it"),
            Phase::Rolling if self.has_fighters() => {
                return_error!(NotNow, "the round waits for rolls")
            }
            Phase::Rolling => return_error!(NotNow, "nobody is left in the fight"),
            Phase::Ended => return_error!(NotNow, "the fight is over; `start` begins the next"),
        }
    }

    pub(super) fn require_not_ended(&self) -> Result<(), Refusal> {
        if self.get_phase() == Phase::Ended {
            return_error!(NotNow, "the fight is over");
        }
        Ok(())
    }

    pub(crate) fn require_active_slot(&self) -> Result<TurnSlotId, Refusal> {
        self.require_round_in_progress()?;
        match self.get_active_slot() {
            Some(slot) => Ok(slot),
            None => return_error!(NotNow, "nobody is up"),
        }
    }

    /// Returns the active slot if it is a fighter's. `action` completes "cannot …" in the error.
    pub(super) fn require_active_fighter(&self, action: &str) -> Result<TurnSlotId, Refusal> {
        let slot = self.require_active_slot()?;
        self.require_not_out(slot.combatant_id)?;
        if self.is_event(slot) {
            let name = self.get_name(slot.combatant_id);
            return_error!(NotNow, "{name} is an event, and cannot {action}");
        }
        Ok(slot)
    }

    pub(in crate::encounter) fn record_action(&mut self) -> Result<(), Refusal> {
        let slot = self.require_active_slot()?;
        let subject = self.build_subject(slot.combatant_id);
        self.emit_event(EventData::ActionTaken { subject });
        self.mark_acted(slot);
        Ok(())
    }

    pub(in crate::encounter) fn mark_acted(&mut self, slot: TurnSlotId) {
        self.turn_order.edit_turn_state(slot).has_acted = true;
        // An edit copies the old value, so unchanged flags are not written.
        if !self.get_activity(slot.combatant_id).has_acted {
            self.combatant_states
                .edit_activity(slot.combatant_id)
                .has_acted = true;
        }
        if !self.metadata.has_first_action && !self.is_hidden(slot) {
            self.metadata.edit().has_first_action = true;
        }
        self.mark_round_modified(slot);
    }

    pub(crate) fn check_next(&self) -> Result<TurnSlotId, Refusal> {
        if self.get_phase() == Phase::Turn && !self.has_fighters() {
            return_error!(
                NotNow,
                "nobody is left in the fight; add someone, or `end` it"
            );
        }
        self.require_active_slot()
    }

    pub(in crate::encounter) fn end_active_turn(&mut self) -> Result<(), Refusal> {
        let slot = self.check_next()?;
        let subject = self.build_subject(slot.combatant_id);
        self.emit_event(EventData::TurnEnded { subject });
        self.mark_acted(slot);
        self.finish_turn(slot);
        Ok(())
    }

    /// Whether this round has yet to reach a turn. One whose roll was discarded keeps its position.
    pub(super) fn is_turn_due(&self, slot: TurnSlotId) -> bool {
        let state = self.get_turn_state(slot);
        let is_lapsing =
            state.is_carried && self.get_unused_hold_policy() == UnusedHoldPolicy::Lapses;
        (state.is_waiting() || is_lapsing) && self.get_position_count(slot).is_some()
    }

    /// Activates the next turn of this round, and returns whether there was one.
    pub(in crate::encounter) fn activate_next_turn(&mut self) -> bool {
        self.activate_next_turn_where(|_, _| true, &mut |_| {})
    }

    /// Like [`activate_next_turn`](Self::activate_next_turn), but skips the turns for which
    /// `is_included` is false.
    pub(in crate::encounter) fn activate_next_turn_where(
        &mut self,
        is_included: impl Fn(&Self, TurnSlotId) -> bool,
        run_triggers: TriggerRunner<'_>,
    ) -> bool {
        let mut start_index = 0;
        loop {
            let order = self.get_order();
            let next_index =
                (start_index..order.len()).find(|&index| self.is_turn_due(order[index]));
            let next_slot = next_index.map(|index| order[index]);
            if self.begin_last_call_before(next_slot) {
                start_index = 0;
                continue;
            }
            let (Some(index), Some(slot)) = (next_index, next_slot) else {
                return false;
            };
            if self.is_out(slot.combatant_id) && self.queue_turn_start(slot.combatant_id) {
                // Its triggers can bring it back, or remove any combatant, so the search is repeated.
                self.expire_effects_before(slot);
                self.expire_effects_ending_at_turn(slot);
                run_triggers(self);
                start_index = self.find_resume_index(slot, index);
                continue;
            }
            self.lapse_carried_hold(slot);
            let is_announced = self.is_announced(slot);
            if is_included(self, slot) && (is_announced || !self.is_out(slot.combatant_id)) {
                if is_announced || !self.loses_turn_to_surprise(slot.combatant_id) {
                    self.activate_turn(slot);
                    return true;
                }
                let subject = self.build_subject(slot.combatant_id);
                self.emit_event(EventData::TurnLostToSurprise { subject });
            }
            self.skip_turn(slot);
            run_triggers(self);
            start_index = self.find_resume_index(slot, index);
        }
    }

    /// Returns the index from which to search on, given that `slot` was at `index` before.
    fn find_resume_index(&self, slot: TurnSlotId, index: usize) -> usize {
        if self.get_order().get(index) == Some(&slot) {
            index
        } else {
            0
        }
    }

    /// Whether a turn comes after all those that have a numeric count.
    pub(super) fn acts_last(&self, slot: TurnSlotId) -> bool {
        self.get_round_key(slot) == OrderKey::Last
    }

    pub(super) fn activate_turn(&mut self, slot: TurnSlotId) {
        self.emit_event(EventData::TurnActivated {
            subject: self.build_subject(slot.combatant_id),
            is_last_call: self.get_turn_state(slot).is_last_call,
        });
        let is_visible = !self.is_hidden(slot);
        self.turn_order.advance_tick();
        let cursor = self.turn_order.edit_cursor();
        cursor.active_slot = Some(slot);
        if is_visible {
            cursor.last_visible_slot = Some(slot);
            cursor.announced_slot = None;
        }
        self.record_pick(slot);
        self.expire_effects_before(slot);
        self.start_turn(slot);
        let state = self.turn_order.edit_turn_state(slot);
        state.status = TurnStatus::Up;
        state.is_queued = false;
    }

    /// Does nothing for a turn that has started before, such as one that was held.
    pub(super) fn start_turn(&mut self, slot: TurnSlotId) {
        if self.get_turn_state(slot).has_started {
            return;
        }
        self.turn_order.edit_turn_state(slot).has_started = true;
        let activity = self.combatant_states.edit_activity(slot.combatant_id);
        activity.turn_count = activity.turn_count.saturating_add(1);
        self.lapse_readied_action(slot.combatant_id);
        self.expire_effects_at_turn_start(slot);
        self.queue_turn_start(slot.combatant_id);
    }

    /// Ends a turn that was taken or given up.
    pub(super) fn finish_turn(&mut self, slot: TurnSlotId) {
        self.turn_order.deactivate_slot(slot, TurnStatus::Done);
        self.expire_effects_at_turn_end(slot);
        self.queue_turn_end(slot.combatant_id);
        self.triggers.push_back(Trigger::TurnEnded {
            combatant_id: slot.combatant_id,
            was_held: self.get_turn_state(slot).was_held,
        });
    }

    /// Passes the position of a turn that is not taken, and ends whatever waits for it.
    pub(super) fn skip_turn(&mut self, slot: TurnSlotId) {
        self.turn_order.edit_turn_state(slot).status = TurnStatus::Done;
        self.lapse_readied_action(slot.combatant_id);
        self.expire_effects_before(slot);
        self.expire_effects_at_turn_start(slot);
        self.queue_turn_start(slot.combatant_id);
        self.expire_effects_at_turn_end(slot);
        self.queue_turn_end(slot.combatant_id);
    }

    /// Returns the AC that a combatant loses while flat-footed, or `None` if it is not flat-footed.
    pub(crate) fn get_flat_footed_ac_loss(&self, combatant_id: CombatantId) -> Option<i32> {
        let has_ended = self.get_activity(combatant_id).has_acted
            || (self.rules.opening.flat_footed_until == FlatFootedEnd::Turn
                && self.has_shown_regular_turn(combatant_id));
        if !self.get_phase().is_running() || has_ended {
            return None;
        }
        self.get_combatant(combatant_id).profile.flat_footed_ac_loss
    }

    /// Whether a turn has started after any surprise round. A secret order must not reveal that.
    fn has_shown_regular_turn(&self, combatant_id: CombatantId) -> bool {
        if self.is_secret() {
            return false;
        }
        match self.get_round() {
            0 => false,
            1 => self
                .list_slots(combatant_id)
                .any(|slot| self.get_turn_state(slot).has_started),
            _ => self.get_activity(combatant_id).turn_count > 0,
        }
    }
}
