//! The turn that the table sees as active while a hidden turn is.
//!
//! Commands treat it as the table expects of an active turn: it comes up even if its combatant
//! drops meanwhile, and a newcomer that is placed ahead of it waits for the next round.

use crate::encounter::ids::TurnSlotId;
use crate::encounter::state::Encounter;

impl Encounter {
    pub(super) fn is_announced(&self, slot: TurnSlotId) -> bool {
        self.get_cursor().announced_slot == Some(slot)
    }

    /// Records the announced turn when a hidden turn becomes active, and clears it afterwards.
    pub(in crate::encounter) fn update_announced_slot(&mut self) {
        let old_slot = self.get_cursor().announced_slot;
        let is_hidden_active = self
            .get_active_slot()
            .is_some_and(|slot| self.is_hidden(slot));
        let is_valid =
            |&slot: &TurnSlotId| !self.is_hidden(slot) && self.get_turn_state(slot).is_waiting();
        let new_slot = if is_hidden_active && self.follows_order() {
            old_slot.filter(is_valid).or_else(|| {
                self.simulate_hidden_turns()
                    .get_active_slot()
                    .filter(is_valid)
            })
        } else {
            None
        };
        if new_slot != old_slot {
            self.turn_order.edit_cursor().announced_slot = new_slot;
        }
    }

    /// Returns the turn that is active as far as `slot` may be affected by it.
    pub(super) fn get_apparent_active_slot(&self, slot: TurnSlotId) -> Option<TurnSlotId> {
        let cursor = self.get_cursor();
        let active_slot = cursor.active_slot?;
        if self.can_influence(active_slot, slot) {
            return Some(active_slot);
        }
        cursor
            .announced_slot
            .or(cursor.last_visible_slot)
            .or(Some(active_slot))
    }
}
