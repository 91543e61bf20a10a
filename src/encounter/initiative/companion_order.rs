//! Companions in the order: each takes its owner's count, and goes behind it.

use rustc_hash::FxHashMap;

use super::entry::{CountSource, InitiativeEntry};
use super::insertion::InsertPosition;
use super::turn_order::{OrderKind, RelativePosition};
use crate::encounter::command::Placement;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;

impl Encounter {
    /// Returns the turn from which `slot` gets its count.
    ///
    /// An owner that is out makes no roll, so its companion then gets a count of its own.
    pub(crate) fn find_owner_slot(&self, slot: TurnSlotId) -> Option<TurnSlotId> {
        let owner_id = self.get_combatant(slot.combatant_id).owner_id?;
        let entry = self.get_initiative_entry(slot);
        let has_own_count = entry.count.is_some() && entry.source != CountSource::Owner;
        let can_give_count = self.roster.contains(owner_id)
            && (self.get_initiative_entry(owner_id.into()).count.is_some()
                || !self.is_out(owner_id));
        (slot.turn_index == 0 && !has_own_count && can_give_count).then(|| owner_id.into())
    }

    /// Lists the first turns of all companions, in the order added.
    fn list_companion_slots(&self) -> Vec<TurnSlotId> {
        let companion_ids = self
            .roster
            .list_ids_where(|combatant| combatant.owner_id.is_some());
        companion_ids.into_iter().map(TurnSlotId::from).collect()
    }

    /// Gives each companion its owner's count. Once the order is set, only to one that has none.
    pub(super) fn assign_companion_counts(&mut self) {
        let mut last_slots: FxHashMap<TurnSlotId, Vec<TurnSlotId>> = FxHashMap::default();
        for slot in self.list_companion_slots() {
            let Some(owner_slot) = self.find_owner_slot(slot) else {
                continue;
            };
            let entry = self.build_companion_entry(owner_slot);
            let earlier_slots = last_slots.entry(owner_slot).or_default();
            let old_entry = self.get_initiative_entry(slot);
            if !self.is_order_set() {
                if *old_entry != entry {
                    self.turn_order.set_entry(slot, entry);
                }
            } else if old_entry.count.is_none() && entry.count.is_some() {
                let is_behind_owner = |&other_slot: &TurnSlotId| {
                    let other_entry = self.get_initiative_entry(other_slot);
                    other_entry.count == entry.count
                        && other_entry.move_reason.is_none()
                        && self.can_influence(other_slot, slot)
                };
                let position = RelativePosition {
                    placement: Placement::After,
                    anchor_slot: earlier_slots
                        .iter()
                        .copied()
                        .rfind(is_behind_owner)
                        .unwrap_or(owner_slot),
                };
                self.turn_order.set_entry(slot, entry);
                self.insert_slot(slot, InsertPosition::Relative(position));
            }
            earlier_slots.push(slot);
        }
    }

    fn build_companion_entry(&self, owner_slot: TurnSlotId) -> InitiativeEntry {
        let owner_entry = self.get_initiative_entry(owner_slot);
        if owner_entry.count.is_none() {
            return InitiativeEntry::default();
        }
        InitiativeEntry {
            count: owner_entry.count,
            source: CountSource::Owner,
            cards: owner_entry.cards.iter().copied().take(1).collect(),
            tie_keys: owner_entry.tie_keys.clone(),
            tiebreaks: owner_entry.get_public_tiebreaks().to_vec(),
            ..InitiativeEntry::default()
        }
    }

    /// Moves each companion of the sorted base order behind its owner and its earlier companions.
    pub(super) fn place_companions_behind_owners(&mut self) {
        let mut followers: FxHashMap<TurnSlotId, Vec<TurnSlotId>> = FxHashMap::default();
        for slot in self.list_companion_slots() {
            if let Some(owner_slot) = self.find_owner_slot(slot) {
                followers.entry(owner_slot).or_default().push(slot);
            }
        }
        if followers.is_empty() {
            return;
        }
        let mut order = Vec::new();
        for &slot in self.turn_order.get_order(OrderKind::Base) {
            if self.find_owner_slot(slot).is_none() {
                order.push(slot);
                order.extend(followers.remove(&slot).unwrap_or_default());
            }
        }
        // Only a corrupt save has an owner that is itself a companion.
        if followers.is_empty() {
            self.turn_order.replace_order(OrderKind::Base, &order);
        }
    }

    /// Clears the counts that came from `owner_id`, so that they follow its next count.
    pub(super) fn clear_companion_initiative(&mut self, owner_id: CombatantId) {
        for companion_id in self.list_companion_ids(owner_id) {
            let slot = TurnSlotId::from(companion_id);
            if self.get_initiative_entry(slot).source == CountSource::Owner {
                self.clear_slot_initiative(slot);
            }
        }
    }
}
