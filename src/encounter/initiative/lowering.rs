//! A PC's choice to act on a later count in this round.

use std::cmp::Ordering;

use super::entry::{InitiativeCount, MoveReason};
use super::turn_order::OrderKind;
use super::turn_state::TurnStatus;
use crate::encounter::command::LowerTarget;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;
use crate::encounter::validation::validate_number;
use crate::rules::Side;
use crate::rules::schema::Direction;

impl Encounter {
    /// Returns the turn that a PC can lower, and its current count.
    pub(crate) fn check_lower(
        &self,
        combatant_id: CombatantId,
    ) -> Result<(TurnSlotId, i32), Refusal> {
        if !self.rules.order.lower {
            return_error!(
                UnknownWord,
                "nobody can lower a count in {}",
                self.rules.get_name()
            );
        }
        if self.get_combatant(combatant_id).side != Side::Pc {
            return_error!(NotNow, "only a PC can lower its count");
        }
        self.require_not_ended()?;
        self.require_not_out(combatant_id)?;

        let name = self.get_name(combatant_id);
        let unused_slot = self.list_slots(combatant_id).find(|&slot| {
            let state = self.get_turn_state(slot);
            matches!(state.status, TurnStatus::Waiting | TurnStatus::Up)
                && !state.has_acted
                && !state.is_last_call
        });
        let Some(slot) = unused_slot else {
            return_error!(
                NotNow,
                "{name} has acted or has no turn left, and can no longer lower"
            )
        };
        match self.get_count(slot) {
            Some(InitiativeCount::At(count)) => Ok((slot, count)),
            _ => return_error!(NotNow, "{name} has no count to lower"),
        }
    }

    /// Returns the difference from one count to the next later one.
    pub(crate) fn get_count_step(&self) -> i32 {
        match self.rules.order.first {
            Direction::Highest => -1,
            Direction::Lowest => 1,
        }
    }

    pub(in crate::encounter) fn lower_count(
        &mut self,
        combatant_id: CombatantId,
        target: LowerTarget,
    ) -> Result<(), Refusal> {
        let (slot, from) = self.check_lower(combatant_id)?;
        let to = validate_number(match target {
            LowerTarget::To(count) => count,
            LowerTarget::After(other_id) => self.find_count_after(slot, from, other_id)?,
        })?;
        let subject = self.build_subject(combatant_id);
        if self.to_sort_key(to) <= self.to_sort_key(from) {
            return_error!(
                BadValue,
                "{subject} is on {from}, and can only take a later count"
            );
        }
        self.emit_event(EventData::CountLowered { subject, from, to });

        let tick = self.turn_order.advance_tick();
        let state = self.turn_order.edit_turn_state(slot);
        state.move_reason = Some(MoveReason::Lowered { to, tick });
        state.position_count = None;
        state.is_queued = false;

        let old_index = self.turn_order.find_index(slot);
        let min_index = old_index.map_or(0, |index| index + 1);
        let new_index = self.find_lowered_index(slot, self.get_order(), min_index);
        self.turn_order
            .move_to_index(OrderKind::Round, slot, new_index);
        if self.get_active_slot() == Some(slot) && self.turn_order.find_index(slot) != old_index {
            self.turn_order.deactivate_slot(slot, TurnStatus::Waiting);
        }
        Ok(())
    }

    /// Finds the earliest count later than `current_count` that puts `slot` after `other_id`.
    fn find_count_after(
        &self,
        slot: TurnSlotId,
        current_count: i32,
        other_id: CombatantId,
    ) -> Result<i32, Refusal> {
        let other_slot = self
            .turn_order
            .list_slots_after(slot)
            .find(|other_slot| other_slot.combatant_id == other_id);
        let other_count = other_slot.and_then(|other_slot| self.get_count(other_slot));
        let (Some(other_slot), Some(InitiativeCount::At(mut count))) = (other_slot, other_count)
        else {
            let other_name = self.get_name(other_id);
            let name = self.get_name(slot.combatant_id);
            return_error!(
                BadValue,
                "{other_name} has no count behind {name} to go after"
            )
        };
        if self.wins_tie_after_lowering(slot, other_slot) {
            count = count.saturating_add(self.get_count_step());
        }
        // After the GM's override, a later turn can have an earlier count.
        let earliest_allowed = current_count.saturating_add(self.get_count_step());
        Ok(self.select_later_count(count, earliest_allowed))
    }

    /// On its new count a PC goes after the other PCs, and ahead of the NPCs that it beats in a tie.
    fn wins_tie_after_lowering(&self, slot: TurnSlotId, other_slot: TurnSlotId) -> bool {
        self.get_combatant(other_slot.combatant_id).side != Side::Pc
            && self.compare_tied_slots(slot, other_slot).is_lt()
    }

    /// Finds the index in `order`, from `min_index` on, at which a lowered turn belongs.
    pub(super) fn find_lowered_index(
        &self,
        slot: TurnSlotId,
        order: &[TurnSlotId],
        min_index: usize,
    ) -> usize {
        let key = self.get_round_key(slot);
        let goes_before = |other_slot: TurnSlotId| match key.cmp(&self.get_round_key(other_slot)) {
            Ordering::Less => true,
            Ordering::Equal => self.wins_tie_after_lowering(slot, other_slot),
            Ordering::Greater => false,
        };
        self.find_first_beaten(order, slot, min_index, goes_before)
    }
}
