//! The `go` command: taking a held, tied or picked turn.

use super::entry::MoveReason;
use super::turn_order::{OrderKind, RelativePosition};
use super::turn_state::TurnStatus;
use super::turns::TriggerRunner;
use crate::encounter::command::{GoTiming, Placement};
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;

/// The rule that allows a combatant to `go`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TurnEntryKind {
    Held,
    Tied,
    Picked,
}

/// A move of one turn to a position next to the active turn.
pub(super) struct Interruption {
    pub active_slot: TurnSlotId,
    pub position: RelativePosition,
    pub reason: MoveReason,
    /// Whether the moved turn keeps the active turn's count in later rounds.
    pub is_permanent: bool,
}

impl Encounter {
    /// Returns the turn that a combatant would take, and the rule that allows it.
    pub(crate) fn check_go(
        &self,
        combatant_id: CombatantId,
        timing: GoTiming,
    ) -> Result<(TurnSlotId, TurnEntryKind), Refusal> {
        self.require_round_in_progress()?;
        self.require_not_out(combatant_id)?;
        if !self.follows_order() {
            if timing == GoTiming::Next {
                return_error!(
                    NotNow,
                    "turns are picked one at a time here; use `go` when this one is over"
                );
            }
            let slot = self.check_pick(combatant_id, &self.build_candidate_filter())?;
            return Ok((slot, TurnEntryKind::Picked));
        }
        let active_slot = self.require_active_slot()?;
        if let Some(slot) = self.find_held_slot(combatant_id) {
            return Ok((slot, TurnEntryKind::Held));
        }
        let slot = self.check_go_in_tie(combatant_id, active_slot)?;
        if timing == GoTiming::Next {
            return_error!(NotNow, "only a held turn can go next; in a tie, go now");
        }
        Ok((slot, TurnEntryKind::Tied))
    }

    /// Finds a turn that is held, or that waits for its last call.
    fn find_held_slot(&self, combatant_id: CombatantId) -> Option<TurnSlotId> {
        let holding_slot = self
            .list_slots(combatant_id)
            .find(|&slot| self.get_turn_state(slot).is_holding());
        let last_call_slot = self.list_slots(combatant_id).find(|&slot| {
            let state = self.get_turn_state(slot);
            state.is_waiting() && state.is_last_call && !state.is_queued
        });
        holding_slot
            .or(last_call_slot)
            .filter(|&slot| self.get_initiative_entry(slot).count.is_some())
    }

    fn check_go_in_tie(
        &self,
        combatant_id: CombatantId,
        active_slot: TurnSlotId,
    ) -> Result<TurnSlotId, Refusal> {
        let name = self.get_name(combatant_id);
        if active_slot.combatant_id == combatant_id {
            return_error!(NotNow, "{name} is up already");
        }
        let tied_slot = self.list_slots(combatant_id).find(|&slot| {
            let state = self.get_turn_state(slot);
            state.is_waiting()
                && !self.loses_turn_to_surprise(combatant_id)
                && self.is_open_tie(slot, active_slot)
        });
        let Some(slot) = tied_slot else {
            if self.rules.hold.is_some() {
                return_error!(
                    NotNow,
                    "{name} is not holding a turn, nor in an open tie with the one who is up"
                );
            }
            return_error!(
                NotNow,
                "{name} is not in an open tie with the one who is up"
            );
        };
        if self.get_turn_state(active_slot).has_acted {
            let active_name = self.get_name(active_slot.combatant_id);
            return_error!(NotNow, "{active_name} has acted, so {name} must wait");
        }
        Ok(slot)
    }

    pub(in crate::encounter) fn take_turn(
        &mut self,
        combatant_id: CombatantId,
        timing: GoTiming,
        run_triggers: TriggerRunner<'_>,
    ) -> Result<(), Refusal> {
        let (slot, entry_kind) = self.check_go(combatant_id, timing)?;
        self.mark_round_modified(slot);
        if entry_kind == TurnEntryKind::Picked {
            self.pick_turn(slot, run_triggers);
            return Ok(());
        }

        let active_slot = self.require_active_slot()?;
        let position = self.find_go_position(slot, active_slot, timing);
        let placement = position.placement;
        let other = active_slot.combatant_id;
        self.emit_event(EventData::TurnTaken {
            subject: self.build_subject(combatant_id),
            placement,
            active: self.build_subject(other),
        });
        let is_held = entry_kind == TurnEntryKind::Held;
        let reason = if is_held {
            MoveReason::SteppedIn { placement, other }
        } else {
            MoveReason::TookTie { other }
        };
        let is_permanent = is_held
            && self
                .rules
                .hold
                .as_ref()
                .is_some_and(|hold_rules| hold_rules.lasts);
        self.interrupt_turn(
            slot,
            &Interruption {
                active_slot,
                position,
                reason,
                is_permanent,
            },
        );

        let state = self.turn_order.edit_turn_state(slot);
        state.status = TurnStatus::Waiting;
        state.is_queued = placement == Placement::After;
        state.is_carried = false;
        if placement == Placement::Before {
            if self.is_hidden(slot) && !self.is_hidden(active_slot) {
                self.turn_order.edit_cursor().announced_slot = Some(active_slot);
            }
            self.turn_order
                .deactivate_slot(active_slot, TurnStatus::Waiting);
            self.activate_turn(slot);
        }
        Ok(())
    }

    fn find_go_position(
        &self,
        slot: TurnSlotId,
        active_slot: TurnSlotId,
        timing: GoTiming,
    ) -> RelativePosition {
        if timing == GoTiming::Now && !self.get_turn_state(active_slot).has_acted {
            return RelativePosition {
                placement: Placement::Before,
                anchor_slot: active_slot,
            };
        }
        // Holders that were queued earlier stay ahead.
        let last_queued_slot = self
            .turn_order
            .list_slots_after(active_slot)
            .filter(|&other_slot| {
                self.can_influence(other_slot, slot) || self.get_turn_state(other_slot).is_queued
            })
            .take_while(|&other_slot| self.get_turn_state(other_slot).is_queued)
            .last();
        RelativePosition {
            placement: Placement::After,
            anchor_slot: last_queued_slot.unwrap_or(active_slot),
        }
    }

    pub(super) fn interrupt_turn(&mut self, slot: TurnSlotId, interruption: &Interruption) {
        let Interruption {
            mut active_slot,
            mut position,
            reason,
            is_permanent,
        } = *interruption;
        self.turn_order
            .move_to_position(OrderKind::Round, slot, position);
        // A visible turn takes the count of the turn that the table sees, not a hidden one's.
        if let Some(apparent_slot) = self.get_apparent_active_slot(slot)
            && apparent_slot != active_slot
            && apparent_slot != slot
        {
            active_slot = apparent_slot;
            position.anchor_slot = apparent_slot;
            position.placement = if self.is_announced(apparent_slot) {
                Placement::Before
            } else {
                Placement::After
            };
        }
        let active_count = self.get_initiative_entry(active_slot).count;
        let active_position_count = self.get_position_count(active_slot);
        // A combatant that always acts first or last has no count to give or to replace.
        let has_numeric_count = |slot| {
            self.get_initiative_entry(slot)
                .get_numeric_count()
                .is_some()
        };
        if is_permanent && has_numeric_count(active_slot) && has_numeric_count(slot) {
            if self.get_initiative_entry(position.anchor_slot).count != active_count {
                position.anchor_slot = active_slot;
            }
            self.turn_order
                .move_to_position(OrderKind::Base, slot, position);
            let entry = self.turn_order.edit_entry(slot);
            entry.count = active_count;
            entry.shared_roll = None;
            entry.move_reason = Some(reason);
            self.turn_order.edit_turn_state(slot).move_reason = None;
        } else {
            self.turn_order.edit_turn_state(slot).record_move(reason);
        }

        let own_count = self.get_count(slot);
        self.turn_order.edit_turn_state(slot).position_count =
            active_position_count.filter(|&count| Some(count) != own_count);
    }
}
