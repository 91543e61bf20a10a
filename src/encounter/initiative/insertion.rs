//! Giving a turn its count, and inserting it into an order that is already set.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cursor::Phase;
use super::entry::{InitiativeCount, InitiativeEntry, MoveReason};
use super::ordering::OrderKey;
use super::turn_order::{OrderKind, RelativePosition};
use super::turn_state::TurnStatus;
use crate::encounter::ids::TurnSlotId;
use crate::encounter::state::Encounter;
use crate::limits::MAX_NUMBER_MAGNITUDE;
use crate::rules::InitiativeMethod;

#[derive(Debug, Clone, Copy)]
pub(super) enum InsertPosition {
    /// Ahead of the first turn that it beats.
    ByCount,
    Relative(RelativePosition),
    /// After the last turn that shares its roll.
    AfterGroup,
}

impl Encounter {
    /// Assigns every count that needs no dice, then sorts if the order is not set.
    pub(in crate::encounter) fn assign_fixed_counts(&mut self) {
        let mut slots_without_count = self.collect_slots(|slot| {
            self.get_initiative_entry(slot).count.is_none() && self.find_owner_slot(slot).is_none()
        });
        slots_without_count.sort_unstable();
        let has_group_member = slots_without_count
            .iter()
            .any(|slot| self.get_roll_group(slot.combatant_id).is_some());
        let roll_holders = if has_group_member {
            self.find_roll_holders()
        } else {
            FxHashMap::default()
        };

        for &slot in &slots_without_count {
            if let Some(group) = self.get_roll_group(slot.combatant_id)
                && let Some(&holder_slot) = roll_holders.get(group)
                && self.can_influence(holder_slot, slot)
            {
                let entry = Arc::clone(self.turn_order.get_entry(holder_slot));
                self.turn_order.set_entry(slot, entry);
                self.insert_slot(slot, InsertPosition::AfterGroup);
            } else if let Some(entry) = self.build_fixed_entry(slot) {
                self.assign_entry(slot, entry);
            }
        }
        self.assign_companion_counts();
        // A companion's later turn can depend on the count that its first has just received.
        for slot in slots_without_count {
            if self.get_combatant(slot.combatant_id).owner_id.is_some()
                && self.get_initiative_entry(slot).count.is_none()
                && let Some(entry) = self.build_fixed_entry(slot)
            {
                self.assign_entry(slot, entry);
            }
        }
        if !self.is_order_set() {
            self.discard_exposed_tiebreaks();
            self.sort_orders();
        }
    }

    /// Returns `None` if the count needs dice, or depends on a first turn that has no count yet.
    fn build_fixed_entry(&self, slot: TurnSlotId) -> Option<InitiativeEntry> {
        let profile = &self.get_combatant(slot.combatant_id).profile;
        let count = match self.get_count_offset(slot) {
            Some(offset) => match self.get_initiative_entry(slot.combatant_id.into()).count? {
                InitiativeCount::At(first_count) => {
                    return Some(build_offset_entry(first_count, offset));
                }
                fixed_position => fixed_position,
            },
            None => match profile.method {
                InitiativeMethod::Fixed(count) | InitiativeMethod::Taken(count) => {
                    InitiativeCount::At(count)
                }
                InitiativeMethod::FixedPosition(position) => position.into(),
                _ => return None,
            },
        };
        Some(InitiativeEntry {
            count: Some(count),
            explanation: profile.terms.clone(),
            ..InitiativeEntry::default()
        })
    }

    /// Stores `entry` with the combatant's current tie keys, and inserts the turn by its count.
    pub(super) fn assign_entry(&mut self, slot: TurnSlotId, mut entry: InitiativeEntry) {
        if self.is_order_set() && self.get_turn_state(slot).position_count.is_none() {
            entry.move_reason = Some(MoveReason::Late);
        }
        entry
            .tie_keys
            .clone_from(&self.get_combatant(slot.combatant_id).profile.tie_keys);
        self.turn_order.set_entry(slot, entry);
        self.insert_slot(slot, InsertPosition::ByCount);
    }

    /// Clears a turn's count, and the counts of the companions that follow it.
    pub(in crate::encounter) fn clear_initiative(&mut self, slot: TurnSlotId) {
        self.clear_slot_initiative(slot);
        if slot.turn_index == 0 {
            self.clear_companion_initiative(slot.combatant_id);
        }
    }

    /// During a round the turn keeps its position until it gets a new count.
    pub(super) fn clear_slot_initiative(&mut self, slot: TurnSlotId) {
        let position_count = match self.get_phase() {
            Phase::Turn => self.get_position_count(slot),
            _ => None,
        };
        let state = self.turn_order.edit_turn_state(slot);
        state.position_count = position_count;
        state.move_reason = None;
        self.turn_order.clear_entry(slot);
        self.turn_order.move_to_end(OrderKind::Base, slot);
    }

    /// Moves a turn that has just received its count to its position in both orders.
    pub(super) fn insert_slot(&mut self, slot: TurnSlotId, position: InsertPosition) {
        if !self.is_order_set() {
            return;
        }
        let base_index = self.find_insert_index(OrderKind::Base, slot, position, 0);
        self.turn_order
            .move_to_index(OrderKind::Base, slot, base_index);
        if self.get_phase() != Phase::Turn {
            self.turn_order.reset_round_order();
        } else if self.get_turn_state(slot).is_waiting() && !self.is_announced(slot) {
            self.insert_into_round(slot, position);
        }
    }

    fn insert_into_round(&mut self, slot: TurnSlotId, position: InsertPosition) {
        let active_index = match self.get_apparent_active_slot(slot) {
            Some(active_slot) if self.follows_order() => self.turn_order.find_index(active_slot),
            _ => None,
        };
        let first_waiting_index = active_index.map_or(0, |index| index + 1);
        let is_late_arrival = self.get_turn_state(slot).position_count.is_none();
        if is_late_arrival {
            let index = self.find_insert_index(OrderKind::Round, slot, position, 0);
            self.turn_order.move_to_index(OrderKind::Round, slot, index);
            if index < first_waiting_index || self.misses_surprise_round(slot) {
                self.turn_order.edit_turn_state(slot).status = TurnStatus::Done;
            }
        } else {
            // A change of count never gives or costs a turn.
            let index =
                self.find_insert_index(OrderKind::Round, slot, position, first_waiting_index);
            self.turn_order.move_to_index(OrderKind::Round, slot, index);
            let state = self.turn_order.edit_turn_state(slot);
            state.position_count = None;
            state.is_queued = false;
        }
    }

    fn find_insert_index(
        &self,
        kind: OrderKind,
        slot: TurnSlotId,
        position: InsertPosition,
        min_index: usize,
    ) -> usize {
        let order = self.turn_order.get_order(kind);
        let index = match position {
            InsertPosition::ByCount => None,
            InsertPosition::Relative(position) => position.find_index(order),
            InsertPosition::AfterGroup => {
                let entry = self.get_initiative_entry(slot);
                let last_member_index = order.iter().rposition(|&other_slot| {
                    other_slot != slot
                        && self.can_influence(other_slot, slot)
                        && entry.shares_roll_with(self.get_initiative_entry(other_slot))
                });
                last_member_index.map(|index| index + 1)
            }
        };
        index
            .unwrap_or_else(|| self.find_index_by_count(kind, slot, min_index))
            .max(min_index)
    }

    fn find_index_by_count(&self, kind: OrderKind, slot: TurnSlotId, min_index: usize) -> usize {
        let key = self.get_base_key(slot);
        self.find_first_beaten(
            self.turn_order.get_order(kind),
            slot,
            min_index,
            |other_slot| {
                let other_key = match kind {
                    OrderKind::Round => self.get_arrival_key(other_slot),
                    OrderKind::Base => self.get_base_key(other_slot),
                };
                key.cmp(&other_key)
                    .then_with(|| self.compare_tied_slots(slot, other_slot))
                    .is_lt()
            },
        )
    }

    /// Returns the key that a new count is compared with. A held turn is compared by its own count,
    /// wherever it was taken.
    fn get_arrival_key(&self, slot: TurnSlotId) -> OrderKey {
        match self.get_count(slot) {
            Some(count) if self.get_turn_state(slot).was_held => self.to_order_key(Some(count)),
            _ => self.get_round_key(slot),
        }
    }

    /// Finds the index in `order`, from `min_index` on, of the first turn that `slot` beats.
    ///
    /// Visible turns alone decide between which two of them a visible turn goes.
    pub(super) fn find_first_beaten(
        &self,
        order: &[TurnSlotId],
        slot: TurnSlotId,
        min_index: usize,
        beats: impl Fn(TurnSlotId) -> bool,
    ) -> usize {
        let mut first_beaten_index = None;
        for (index, &other_slot) in order.iter().enumerate().skip(min_index) {
            if other_slot == slot {
                continue;
            }
            if beats(other_slot) {
                let index = *first_beaten_index.get_or_insert(index);
                if self.can_influence(other_slot, slot) {
                    return index;
                }
            } else if first_beaten_index.is_some() && self.can_influence(other_slot, slot) {
                first_beaten_index = None;
            }
        }
        first_beaten_index.unwrap_or(order.len())
    }
}

fn build_offset_entry(first_count: i32, offset: i32) -> InitiativeEntry {
    let count = first_count
        .saturating_add(offset)
        .clamp(-MAX_NUMBER_MAGNITUDE, MAX_NUMBER_MAGNITUDE);
    InitiativeEntry {
        count: Some(InitiativeCount::At(count)),
        explanation: format!("its first count, {first_count}, {offset:+}"),
        ..InitiativeEntry::default()
    }
}
