//! The two stored orders, and the state of each turn in them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::cursor::{Phase, TurnCursor};
use super::entry::InitiativeEntry;
use super::turn_state::{TurnState, TurnStatus};
use crate::encounter::command::Placement;
use crate::encounter::format::patch::impl_patchable;
use crate::encounter::ids::TurnSlotId;
use crate::encounter::tracking::{TrackedList, TrackedMap, TrackedValue};

/// Selects one of the two orders.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum OrderKind {
    /// This round's order.
    Round,
    /// The order that the next round starts from. It is always sorted by count.
    Base,
}

/// A position next to another turn.
#[derive(Debug, Clone, Copy)]
pub(super) struct RelativePosition {
    pub placement: Placement,
    pub anchor_slot: TurnSlotId,
}

impl RelativePosition {
    /// Returns the insertion index in `order`, or `None` if the anchor is not in it.
    pub fn find_index(self, order: &[TurnSlotId]) -> Option<usize> {
        let anchor_index = order.iter().position(|&slot| slot == self.anchor_slot)?;
        Some(match self.placement {
            Placement::Before => anchor_index,
            Placement::After => anchor_index + 1,
        })
    }
}

/// Invariant: both orders contain the same slots once each, and a removed slot has no entry, no
/// turn state and no reference from the cursor.
#[derive(Debug, Clone, Default, PartialEq)]
pub(in crate::encounter) struct TurnOrder {
    cursor: TrackedValue<TurnCursor>,
    round_order: TrackedList<TurnSlotId>,
    base_order: TrackedList<TurnSlotId>,
    initiative_entries: TrackedMap<TurnSlotId, Arc<InitiativeEntry>>,
    turn_states: TrackedMap<TurnSlotId, TurnState>,
}

impl_patchable!(TurnOrder {
    tracked: [
        cursor,
        round_order,
        base_order,
        initiative_entries,
        turn_states
    ]
});

impl TurnOrder {
    /// Whether each order consists of exactly `slots`, and the active slot is one of them.
    pub fn has_exactly(&self, slots: &FxHashSet<TurnSlotId>) -> bool {
        let is_permutation = |order: &[TurnSlotId]| {
            order.len() == slots.len() && order.iter().copied().collect::<FxHashSet<_>>() == *slots
        };
        is_permutation(&self.round_order)
            && is_permutation(&self.base_order)
            && self
                .cursor
                .active_slot
                .is_none_or(|slot| slots.contains(&slot))
    }

    pub fn get_round_order(&self) -> &[TurnSlotId] {
        &self.round_order
    }

    pub(super) fn get_order(&self, kind: OrderKind) -> &[TurnSlotId] {
        match kind {
            OrderKind::Round => &self.round_order,
            OrderKind::Base => &self.base_order,
        }
    }

    fn get_order_mut(&mut self, kind: OrderKind) -> &mut TrackedList<TurnSlotId> {
        match kind {
            OrderKind::Round => &mut self.round_order,
            OrderKind::Base => &mut self.base_order,
        }
    }

    /// Returns the index of `slot` in this round's order.
    pub(super) fn find_index(&self, slot: TurnSlotId) -> Option<usize> {
        self.round_order.find_index(slot)
    }

    /// Lists the slots that follow `slot` in this round's order.
    pub(super) fn list_slots_after(&self, slot: TurnSlotId) -> impl Iterator<Item = TurnSlotId> {
        self.round_order
            .iter()
            .copied()
            .skip_while(move |&other_slot| other_slot != slot)
            .skip(1)
    }

    pub fn append_slot(&mut self, slot: TurnSlotId) {
        self.round_order.edit().push(slot);
        self.base_order.edit().push(slot);
    }

    pub fn remove_slots(&mut self, slots: &[TurnSlotId]) {
        let removed_slots: FxHashSet<TurnSlotId> = slots.iter().copied().collect();
        self.round_order
            .edit()
            .retain(|slot| !removed_slots.contains(slot));
        self.base_order
            .edit()
            .retain(|slot| !removed_slots.contains(slot));
        for slot in slots {
            self.initiative_entries.remove(slot);
            self.turn_states.remove(slot);
        }
        let cursor = self.cursor.edit();
        cursor
            .active_slot
            .take_if(|slot| removed_slots.contains(slot));
        cursor
            .last_visible_slot
            .take_if(|slot| removed_slots.contains(slot));
        cursor
            .announced_slot
            .take_if(|slot| removed_slots.contains(slot));
    }

    /// Keeps the slots that satisfy `should_keep`, and clears every count.
    pub fn reset_initiative(&mut self, should_keep: impl Fn(&TurnSlotId) -> bool) {
        self.round_order.edit().retain(should_keep);
        self.base_order.replace_items(&self.round_order);
        self.initiative_entries.clear();
    }

    /// Moves `slot` ahead of the slot that is at `index` now.
    pub(super) fn move_to_index(&mut self, kind: OrderKind, slot: TurnSlotId, index: usize) {
        self.get_order_mut(kind).move_to_index(slot, index);
    }

    pub(super) fn move_to_end(&mut self, kind: OrderKind, slot: TurnSlotId) {
        self.move_to_index(kind, slot, self.round_order.len());
    }

    pub(super) fn move_to_position(
        &mut self,
        kind: OrderKind,
        slot: TurnSlotId,
        position: RelativePosition,
    ) {
        if let Some(index) = position.find_index(self.get_order(kind)) {
            self.move_to_index(kind, slot, index);
        }
    }

    /// `permutation` must contain the same slots as the order that it replaces.
    pub(super) fn replace_order(&mut self, kind: OrderKind, permutation: &[TurnSlotId]) {
        debug_assert_eq!(permutation.len(), self.round_order.len());
        self.get_order_mut(kind).replace_items(permutation);
    }

    /// Discards the moves that last for this round only.
    pub(super) fn reset_round_order(&mut self) {
        self.round_order.replace_items(&self.base_order);
    }

    /// The members of a group share one allocation.
    pub fn get_entry(&self, slot: TurnSlotId) -> &Arc<InitiativeEntry> {
        self.initiative_entries.get(&slot)
    }

    pub fn edit_entry(&mut self, slot: TurnSlotId) -> &mut InitiativeEntry {
        Arc::make_mut(self.initiative_entries.edit(slot))
    }

    pub(super) fn set_entry(&mut self, slot: TurnSlotId, entry: impl Into<Arc<InitiativeEntry>>) {
        *self.initiative_entries.edit(slot) = entry.into();
    }

    pub fn clear_entry(&mut self, slot: TurnSlotId) {
        self.initiative_entries.remove(&slot);
    }

    pub fn get_turn_state(&self, slot: TurnSlotId) -> &TurnState {
        self.turn_states.get(&slot)
    }

    pub fn edit_turn_state(&mut self, slot: TurnSlotId) -> &mut TurnState {
        self.turn_states.edit(slot)
    }

    pub(super) fn clear_turn_state(&mut self, slot: TurnSlotId) {
        self.turn_states.remove(&slot);
    }

    pub(super) fn clear_turn_states(&mut self) {
        self.turn_states.clear();
    }

    /// Sets the status of `slot`, which stops being the active slot if it was.
    pub(super) fn deactivate_slot(&mut self, slot: TurnSlotId, status: TurnStatus) {
        self.edit_turn_state(slot).status = status;
        self.cursor
            .edit()
            .active_slot
            .take_if(|active_slot| *active_slot == slot);
    }

    pub fn get_cursor(&self) -> &TurnCursor {
        &self.cursor
    }

    pub(super) fn edit_cursor(&mut self) -> &mut TurnCursor {
        self.cursor.edit()
    }

    /// Returns to before the first round. The tick keeps counting.
    pub(super) fn reset_cursor(&mut self, phase: Phase) {
        *self.cursor.edit() = TurnCursor {
            phase,
            tick: self.cursor.tick,
            ..TurnCursor::default()
        };
    }

    pub fn advance_tick(&mut self) -> u32 {
        let cursor = self.cursor.edit();
        cursor.tick = cursor.tick.wrapping_add(1);
        cursor.tick
    }
}
