//! Holding a turn, and what happens to a held turn that is not used.

use super::entry::{InitiativeCount, InitiativeEntry, MoveReason};
use super::ordering::OrderKey;
use super::turn_order::OrderKind;
use super::turn_state::{TurnState, TurnStatus};
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::TurnSlotId;
use crate::encounter::state::Encounter;
use crate::encounter::trigger::Trigger;
use crate::rules::schema::{HoldRules, UnusedHoldPolicy};

/// A round has two last calls, one after each of these sections.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum RoundSection {
    Ordinary,
    /// The turns of the combatants that always act last.
    ActsLast,
}

impl Encounter {
    pub(crate) fn check_hold(&self) -> Result<(TurnSlotId, &HoldRules), Refusal> {
        let Some(hold_rules) = &self.rules.hold else {
            return_error!(
                UnknownWord,
                "nobody can hold a turn in {}",
                self.rules.get_name()
            )
        };
        let keyword = hold_rules.word.get_keyword();
        let slot = self.require_active_fighter(keyword)?;
        if self.get_turn_state(slot).has_acted {
            let name = self.get_name(slot.combatant_id);
            return_error!(NotNow, "{name} has acted, and can no longer {keyword}");
        }
        Ok((slot, hold_rules))
    }

    pub(in crate::encounter) fn hold_active_turn(&mut self) -> Result<(), Refusal> {
        let (slot, hold_rules) = self.check_hold()?;
        let keyword = hold_rules.word;
        let combatant_id = slot.combatant_id;
        let subject = self.build_subject(combatant_id);
        let state = *self.get_turn_state(slot);
        if state.is_last_call {
            self.emit_event(EventData::TurnForfeited { subject });
            self.finish_turn(slot);
            return Ok(());
        }

        self.emit_event(EventData::TurnHeld { subject, keyword });
        self.turn_order.deactivate_slot(slot, TurnStatus::Holding);
        self.mark_round_modified(slot);
        if !state.was_held {
            self.turn_order.edit_turn_state(slot).was_held = true;
            self.triggers.push_back(Trigger::TurnHeld { combatant_id });
        }
        Ok(())
    }

    pub(super) fn get_unused_hold_policy(&self) -> UnusedHoldPolicy {
        self.rules
            .hold
            .as_ref()
            .map_or(UnusedHoldPolicy::LastCall, |hold_rules| hold_rules.unused)
    }

    /// Begins the last call of a section that ends before `next_slot`, where `None` is the end of
    /// the round. Returns whether any turn was held there.
    pub(super) fn begin_last_call_before(&mut self, next_slot: Option<TurnSlotId>) -> bool {
        let finished_sections: &[RoundSection] = match next_slot {
            None => &[RoundSection::Ordinary, RoundSection::ActsLast],
            Some(slot) if self.acts_last(slot) => &[RoundSection::Ordinary],
            Some(_) => return false,
        };
        if self.get_unused_hold_policy() != UnusedHoldPolicy::LastCall {
            return false;
        }
        for &section in finished_sections {
            let held_slots = self.collect_slots(|slot| {
                self.get_turn_state(slot).is_holding() && self.get_section(slot) == section
            });
            if held_slots.is_empty() {
                continue;
            }
            for slot in held_slots {
                if self.is_out(slot.combatant_id) {
                    self.finish_turn(slot);
                } else {
                    self.move_to_last_call(slot, section);
                }
            }
            return true;
        }
        false
    }

    fn get_section(&self, slot: TurnSlotId) -> RoundSection {
        if self.acts_last(slot) {
            RoundSection::ActsLast
        } else {
            RoundSection::Ordinary
        }
    }

    fn move_to_last_call(&mut self, slot: TurnSlotId, section: RoundSection) {
        let next_section_key = match section {
            RoundSection::Ordinary => OrderKey::Last,
            RoundSection::ActsLast => OrderKey::NoCount,
        };
        let order = self.get_order();
        let is_in_section =
            |other_slot: &TurnSlotId| self.get_round_key(*other_slot) < next_section_key;
        let last_index = order.iter().rposition(is_in_section);
        let last_count = order
            .iter()
            .rfind(|&other_slot| is_in_section(other_slot) && self.can_influence(*other_slot, slot))
            .and_then(|&other_slot| self.get_position_count(other_slot));
        self.turn_order.move_to_index(
            OrderKind::Round,
            slot,
            last_index.map_or(0, |index| index + 1),
        );
        let state = self.turn_order.edit_turn_state(slot);
        state.status = TurnStatus::Waiting;
        state.is_last_call = true;
        state.position_count = last_count;

        if let Some(hold_rules) = &self.rules.hold
            && hold_rules.lasts
            && let Some(count) = self.get_initiative_entry(slot).get_numeric_count()
        {
            let target_count = hold_rules
                .last_call_count
                .or(last_count.and_then(InitiativeCount::to_number))
                .unwrap_or(count);
            self.set_last_call_count(slot, self.select_later_count(count, target_count));
        } else {
            self.turn_order
                .edit_turn_state(slot)
                .record_move(MoveReason::LastCall);
        }
    }

    /// Where a hold lasts beyond the round, last call changes the count permanently.
    fn set_last_call_count(&mut self, slot: TurnSlotId, count: i32) {
        let entry = self.turn_order.edit_entry(slot);
        entry.count = Some(InitiativeCount::At(count));
        entry.shared_roll = None;
        entry.move_reason = Some(MoveReason::LastCall);
        let state = self.turn_order.edit_turn_state(slot);
        state.move_reason = None;
        state.position_count = None;

        let key = self.get_base_key(slot);
        let base_order = self.turn_order.get_order(OrderKind::Base);
        let index = self.find_first_beaten(base_order, slot, 0, |other_slot| {
            self.get_base_key(other_slot) > key
        });
        self.turn_order.move_to_index(OrderKind::Base, slot, index);
    }

    /// Lists the turns that stay held when the round ends.
    pub(super) fn list_holds_to_carry(&self) -> Vec<TurnSlotId> {
        if self.get_unused_hold_policy() == UnusedHoldPolicy::LastCall {
            return Vec::new();
        }
        self.collect_slots(|slot| {
            self.get_turn_state(slot).is_holding() && !self.is_out(slot.combatant_id)
        })
    }

    /// Keeps a turn held in a new round. A hold that never lapses needs no count, and is listed first.
    pub(super) fn carry_hold(&mut self, slot: TurnSlotId) {
        *self.turn_order.edit_turn_state(slot) = TurnState {
            status: TurnStatus::Holding,
            was_held: true,
            is_carried: true,
            ..TurnState::default()
        };
        if self.get_unused_hold_policy() == UnusedHoldPolicy::Carries
            && self.get_initiative_entry(slot).count.is_none()
        {
            let entry = InitiativeEntry {
                count: Some(InitiativeCount::First),
                move_reason: Some(MoveReason::Carried),
                ..InitiativeEntry::default()
            };
            self.turn_order.set_entry(slot, entry);
        }
    }

    /// Ends a hold from an earlier round when the holder's own position is reached.
    pub(super) fn lapse_carried_hold(&mut self, slot: TurnSlotId) {
        if !self.get_turn_state(slot).is_carried {
            return;
        }
        let state = self.turn_order.edit_turn_state(slot);
        state.is_carried = false;
        state.was_held = false;
        let subject = self.build_subject(slot.combatant_id);
        self.emit_event(EventData::HeldTurnLapsed { subject });
    }

    /// If every remaining turn is a carried hold, releases them all, or rounds would pass forever.
    pub(super) fn release_holds_if_all_holding(&mut self) {
        if self.get_unused_hold_policy() != UnusedHoldPolicy::Carries {
            return;
        }
        let slots = self.list_slots_that_decide_rounds();
        if slots
            .iter()
            .all(|&slot| self.get_turn_state(slot).is_carried)
        {
            for slot in slots {
                self.turn_order.clear_turn_state(slot);
            }
        }
    }
}
