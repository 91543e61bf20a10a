//! Queuing the triggers of a turn's start and end, once a round for each combatant.
//!
//! The progress is stored on the combatant's first turn, whichever of its turns makes it.

use super::turn_state::TriggerProgress;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;
use crate::encounter::trigger::Trigger;

impl Encounter {
    /// Returns whether the trigger was queued, which it is not if it has been in this round.
    pub(super) fn queue_turn_start(&mut self, combatant_id: CombatantId) -> bool {
        let is_due = self.get_turn_state(combatant_id.into()).triggers == TriggerProgress::None;
        if is_due {
            self.turn_order
                .edit_turn_state(combatant_id.into())
                .triggers = TriggerProgress::Started;
            self.triggers
                .push_back(Trigger::FirstTurnStarted { combatant_id });
        }
        is_due
    }

    pub(super) fn queue_turn_end(&mut self, combatant_id: CombatantId) {
        if self.get_turn_state(combatant_id.into()).triggers == TriggerProgress::Started {
            self.turn_order
                .edit_turn_state(combatant_id.into())
                .triggers = TriggerProgress::Ended;
            self.triggers
                .push_back(Trigger::FirstTurnEnded { combatant_id });
        }
    }

    /// As a round ends, queues what is left for the turns that are held or were not picked, so that
    /// putting off a turn avoids nothing.
    pub(super) fn queue_unfinished_turns(&mut self) {
        let is_unfinished = |slot: TurnSlotId| {
            let state = self.get_turn_state(slot);
            state.is_holding() || state.triggers == TriggerProgress::Started
        };
        for slot in self.collect_slots(is_unfinished) {
            self.queue_turn_start(slot.combatant_id);
            self.queue_turn_end(slot.combatant_id);
        }
    }
}
