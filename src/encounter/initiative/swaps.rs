//! Waiting by swapping counts with a combatant that goes later.

use rustc_hash::FxHashSet;

use super::entry::{InitiativeCount, InitiativeEntry, MoveReason};
use super::turn_order::OrderKind;
use super::turn_state::TurnStatus;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;

impl Encounter {
    /// Returns the active slot if it can swap. A group swaps together, so no member may have acted.
    pub(crate) fn check_swap(&self) -> Result<TurnSlotId, Refusal> {
        if !self.rules.order.swap {
            return_error!(
                UnknownWord,
                "nobody can swap counts in {}",
                self.rules.get_name()
            );
        }
        let active_slot = self.require_active_fighter("swap")?;
        let name = self.get_name(active_slot.combatant_id);
        let group_slots = self.list_group_slots(active_slot);
        if group_slots.iter().any(|&slot| {
            self.get_turn_state(slot).has_acted && self.can_influence(slot, active_slot)
        }) {
            return_error!(
                NotNow,
                "{name} has acted, or its group has, and can no longer swap"
            );
        }
        if self.is_hidden(active_slot) && self.is_group_visible(active_slot) {
            return_error!(
                NotNow,
                "{name} is hidden and its group is not; reveal it before it swaps"
            );
        }
        if !self.is_at_own_count(active_slot) {
            return_error!(NotNow, "{name} has no count of its own to swap");
        }
        Ok(active_slot)
    }

    fn is_at_own_count(&self, slot: TurnSlotId) -> bool {
        let entry = self.get_initiative_entry(slot);
        entry.get_numeric_count().is_some() && self.get_position_count(slot) == entry.count
    }

    /// Whether `active_slot` can take the count of `slot`.
    pub(crate) fn is_swappable(&self, active_slot: TurnSlotId, slot: TurnSlotId) -> bool {
        let state = self.get_turn_state(slot);
        slot.combatant_id != active_slot.combatant_id
            && self.is_fighter(slot.combatant_id)
            && state.is_waiting()
            && !state.has_swapped
            && self.is_at_own_count(slot)
            && self.get_round_key(slot) > self.get_round_key(active_slot)
            && self.is_hidden(slot) == self.is_hidden(active_slot)
            && self.is_hidden(slot) != self.is_group_visible(slot)
    }

    pub(in crate::encounter) fn swap_counts(
        &mut self,
        other_id: CombatantId,
        count: Option<i32>,
    ) -> Result<(), Refusal> {
        let active_slot = self.check_swap()?;
        let other = self.build_subject(other_id);
        if self.is_hidden(other_id.into()) != self.is_hidden(active_slot) {
            return_error!(
                NotNow,
                "the table would see a card change with no partner; reveal the hidden one first"
            );
        }
        let other_slot = self
            .list_slots(other_id)
            .filter(|&slot| self.is_swappable(active_slot, slot))
            .filter(|&slot| {
                count.is_none_or(|count| self.get_count(slot) == Some(InitiativeCount::At(count)))
            })
            .min_by_key(|&slot| self.get_round_key(slot));
        let Some(other_slot) = other_slot else {
            return_error!(
                NotNow,
                "{other} has no such later count to give: it must have neither acted nor swapped"
            )
        };
        let subject = self.build_subject(active_slot.combatant_id);
        self.emit_event(EventData::CountsSwapped { subject, other });

        let active_group = self.list_group_slots(active_slot);
        let other_group = self.list_group_slots(other_slot);
        let active_entry = self.get_initiative_entry(active_slot).clone();
        let other_entry = self.get_initiative_entry(other_slot).clone();
        for &slot in &active_group {
            self.receive_count(slot, &other_entry, other_id);
            self.turn_order.edit_turn_state(slot).has_swapped = true;
        }
        for &slot in &other_group {
            self.receive_count(slot, &active_entry, active_slot.combatant_id);
        }
        for kind in [OrderKind::Round, OrderKind::Base] {
            let order =
                self.exchange_groups(self.turn_order.get_order(kind), &active_group, &other_group);
            self.turn_order.replace_order(kind, &order);
        }
        self.turn_order
            .deactivate_slot(active_slot, TurnStatus::Waiting);
        self.mark_round_modified(active_slot);
        Ok(())
    }

    /// Copies the count and the kept card, but not the dice, which the table may not know.
    fn receive_count(&mut self, slot: TurnSlotId, source: &InitiativeEntry, other: CombatantId) {
        let entry = self.turn_order.edit_entry(slot);
        entry.count = source.count;
        entry.cards = source.cards.iter().copied().take(1).collect();
        entry.move_reason = Some(MoveReason::Swapped { other });
        entry.faces.clear();
        entry.explanation.clear();
    }

    /// Returns `order` with each group at the position of the other group's first visible turn.
    fn exchange_groups(
        &self,
        order: &[TurnSlotId],
        first_group: &[TurnSlotId],
        second_group: &[TurnSlotId],
    ) -> Vec<TurnSlotId> {
        let first_slots: FxHashSet<TurnSlotId> = first_group.iter().copied().collect();
        let second_slots: FxHashSet<TurnSlotId> = second_group.iter().copied().collect();
        let find_anchor = |slots: &FxHashSet<TurnSlotId>| {
            let members = order.iter().filter(|slot| slots.contains(slot));
            members.min_by_key(|&&slot| self.is_hidden(slot))
        };
        let first_anchor = find_anchor(&first_slots);
        let second_anchor = find_anchor(&second_slots);

        let mut exchanged = Vec::with_capacity(order.len());
        for slot in order {
            if Some(slot) == first_anchor {
                exchanged.extend(second_group);
            } else if Some(slot) == second_anchor {
                exchanged.extend(first_group);
            } else if !first_slots.contains(slot) && !second_slots.contains(slot) {
                exchanged.push(*slot);
            }
        }
        exchanged
    }
}
