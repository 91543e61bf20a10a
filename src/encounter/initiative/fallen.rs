//! Moving a combatant that falls to just ahead of the turn that felled it.

use super::entry::MoveReason;
use super::go::Interruption;
use super::turn_order::RelativePosition;
use super::turn_state::TurnStatus;
use crate::encounter::command::Placement;
use crate::encounter::events::combat::CombatEvent;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;

impl Encounter {
    /// The others then get a whole round before its next turn. Its own turn does not move it.
    pub(in crate::encounter) fn move_fallen_combatant(&mut self, combatant_id: CombatantId) {
        let slot = TurnSlotId::from(combatant_id);
        let Some(active_slot) = self.get_active_slot() else {
            return;
        };
        if !self.follows_order()
            || active_slot.combatant_id == combatant_id
            || self.is_announced(slot)
            || self.get_initiative_entry(slot).count.is_none()
        {
            return;
        }
        let interruption = Interruption {
            active_slot,
            position: RelativePosition {
                placement: Placement::Before,
                anchor_slot: active_slot,
            },
            reason: MoveReason::Felled {
                other: active_slot.combatant_id,
            },
            is_permanent: true,
        };
        self.interrupt_turn(slot, &interruption);
        let state = self.turn_order.edit_turn_state(slot);
        state.status = TurnStatus::Done;
        state.is_queued = false;
        state.is_carried = false;
        self.emit_combat_event(combatant_id, CombatEvent::MovedAhead);
    }
}
