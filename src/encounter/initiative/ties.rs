//! Ties that the steps without dice do not resolve. They are rolled off, chosen or left open.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::Phase;
use super::entry::{CountSource, InitiativeCount, MoveReason, Tiebreak};
use super::pending_roll::{PendingRoll, RollRequirement};
use crate::dice::Roll;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::{EventData, EventSubject};
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;
use crate::rules::schema::Direction;
use crate::rules::{InitiativeMethod, RollOff};
use crate::strings::format_list;

/// Turns that wait for a roll-off. A group is represented by its first member.
pub(crate) struct Tie {
    /// The number of tiebreak passes that are complete.
    depth: usize,
    pub slots: Vec<TurnSlotId>,
}

impl Encounter {
    /// Returns the dice that a combatant uses in a roll-off.
    pub(super) fn get_tie_roll(&self, combatant_id: CombatantId) -> Option<&Roll> {
        match self.rules.ties.roll_off.as_ref()? {
            RollOff::Dice(roll) => Some(roll),
            RollOff::Again => match &self.get_combatant(combatant_id).profile.method {
                InitiativeMethod::Roll(roll) => Some(roll),
                _ => None,
            },
        }
    }

    /// Returns which total wins a roll-off.
    pub(crate) fn get_tie_direction(&self) -> Direction {
        match self.rules.ties.roll_off {
            Some(RollOff::Again) => self.rules.order.first,
            _ => Direction::Highest,
        }
    }

    /// Lists the ties that wait for a roll-off. There are none once the order is set.
    ///
    /// A tie between visible turns never waits for a hidden combatant's roll.
    pub(crate) fn list_ties(&self) -> Vec<Tie> {
        if self.is_order_set()
            || self.rules.ties.roll_off.is_none()
            || self.get_phase() == Phase::Ended
        {
            return Vec::new();
        }
        let rolling_slots = self.collect_slots(|slot| self.is_awaiting_roll(slot));
        if rolling_slots.iter().any(|&slot| !self.is_hidden(slot)) {
            return Vec::new();
        }
        let mut slots = self.list_roll_off_slots();
        if !rolling_slots.is_empty() {
            slots.retain(|&slot| !self.is_hidden(slot));
        }
        let mut ties = Vec::new();
        for tied_slots in slots.chunk_by(|&first, &second| self.is_tied(first, second)) {
            ties.extend(self.list_unresolved_ties(tied_slots));
        }
        ties
    }

    pub(super) fn is_tied(&self, first: TurnSlotId, second: TurnSlotId) -> bool {
        self.get_count(first) == self.get_count(second)
            && self.compare_tied_slots(first, second).is_eq()
    }

    /// Lists the ties that the tiebreaks so far leave among `slots`, which are on one count.
    fn list_unresolved_ties(&self, slots: &[TurnSlotId]) -> Vec<Tie> {
        let mut candidates = vec![Tie {
            depth: 0,
            slots: slots.to_vec(),
        }];
        let mut ties = Vec::new();
        while let Some(Tie { depth, mut slots }) = candidates.pop() {
            let get_tiebreak =
                |slot: &TurnSlotId| self.get_initiative_entry(*slot).tiebreaks.get(depth);
            slots.retain(|slot| !matches!(get_tiebreak(slot), Some(Tiebreak::Chosen(_))));
            if slots.len() < 2 {
                continue;
            }
            if slots.iter().any(|slot| get_tiebreak(slot).is_none()) {
                let mut tie = Tie {
                    depth,
                    slots: slots.clone(),
                };
                tie.slots.sort_unstable();
                ties.push(tie);
                slots.retain(|&slot| !self.is_hidden(slot));
                if slots.iter().any(|slot| get_tiebreak(slot).is_none()) {
                    continue;
                }
            }
            for still_tied in
                slots.chunk_by(|first, second| get_tiebreak(first) == get_tiebreak(second))
            {
                candidates.push(Tie {
                    depth: depth + 1,
                    slots: still_tied.to_vec(),
                });
            }
        }
        ties.reverse();
        ties
    }

    /// Lists the turns that a roll-off can order. A group is listed as its first visible member.
    pub(super) fn list_roll_off_slots(&self) -> Vec<TurnSlotId> {
        let mut slots = self.collect_slots(|slot| self.can_roll_off(slot));
        let mut representatives = FxHashMap::default();
        for &slot in &slots {
            if let Some(shared_roll) = &self.get_initiative_entry(slot).shared_roll {
                let representative = representatives.entry(shared_roll).or_insert(slot);
                if !self.can_influence(*representative, slot) {
                    *representative = slot;
                }
            }
        }
        slots.retain(|&slot| {
            let shared_roll = self.get_initiative_entry(slot).shared_roll.as_ref();
            shared_roll.is_none_or(|shared_roll| representatives.get(shared_roll) == Some(&slot))
        });
        slots
    }

    fn can_roll_off(&self, slot: TurnSlotId) -> bool {
        let entry = self.get_initiative_entry(slot);
        let was_moved_manually = matches!(entry.move_reason, Some(MoveReason::ByGm { .. }))
            || self.get_turn_state(slot).is_lowered();
        entry.get_numeric_count().is_some()
            && entry.source != CountSource::Owner
            && !was_moved_manually
            && self.is_fighter(slot.combatant_id)
            && self.get_tie_roll(slot.combatant_id).is_some()
    }

    pub(super) fn list_pending_tie_rolls(&self) -> Vec<PendingRoll> {
        let mut pending_rolls = Vec::new();
        for tie in self.list_ties() {
            let is_public_tie = self.is_public_tie(&tie);
            for slot in tie.slots {
                let entry = self.get_initiative_entry(slot);
                if entry.tiebreaks.len() <= tie.depth
                    && let Some(roll) = self.get_tie_roll(slot.combatant_id)
                {
                    let is_caused_by_hidden = !is_public_tie || self.is_hidden(slot);
                    pending_rolls.push(PendingRoll {
                        slot,
                        group: entry.get_group().map(str::to_owned),
                        requirement: RollRequirement::Dice(roll.clone()),
                        tie_depth: Some(tie.depth),
                        // A tie shows who is on the same count, which is part of a secret order.
                        is_secret: is_caused_by_hidden || self.is_secret(),
                        is_caused_by_hidden,
                    });
                }
            }
        }
        pending_rolls
    }

    /// Whether `tie` would exist without hidden combatants.
    fn is_public_tie(&self, tie: &Tie) -> bool {
        tie.slots
            .iter()
            .filter(|&&slot| !self.is_hidden(slot))
            .count()
            >= 2
    }

    pub(super) fn record_tie_roll(&mut self, pending_roll: &PendingRoll, total: i32) {
        let key = self.get_tie_direction().get_sort_key(total);
        let tiebreak = Tiebreak::Rolled { key, total };
        for member_slot in self.list_group_slots(pending_roll.slot) {
            let entry = self.turn_order.edit_entry(member_slot);
            if pending_roll.is_caused_by_hidden {
                entry
                    .secret_tiebreak_index
                    .get_or_insert(entry.tiebreaks.len());
            }
            entry.tiebreaks.push(tiebreak);
        }
    }

    /// Finds the slot that represents a combatant, or its group, in `tie`.
    fn find_slot_in_tie(&self, tie: &Tie, combatant_id: CombatantId) -> Option<TurnSlotId> {
        let entry = self.get_initiative_entry(combatant_id.into());
        tie.slots.iter().copied().find(|&slot| {
            slot.combatant_id == combatant_id
                || entry.shares_roll_with(self.get_initiative_entry(slot))
        })
    }

    /// A hidden combatant that `combatant_ids` omits goes after those that it lists.
    pub(in crate::encounter) fn choose_tie_order(
        &mut self,
        combatant_ids: &[CombatantId],
    ) -> Result<(), Refusal> {
        let subjects: Vec<EventSubject> = combatant_ids
            .iter()
            .map(|&combatant_id| self.build_subject(combatant_id))
            .collect();
        let Some((tie, chosen_slots)) = self.find_tie_between(combatant_ids) else {
            return_error!(
                NotNow,
                "no tie between {} waits for dice",
                format_list(&subjects, "and")
            )
        };
        let distinct_slots: FxHashSet<&TurnSlotId> = chosen_slots.iter().collect();
        let is_complete = tie
            .slots
            .iter()
            .all(|slot| distinct_slots.contains(slot) || self.is_hidden(*slot));
        if !is_complete || distinct_slots.len() != chosen_slots.len() {
            return_error!(BadValue, "name each of the tied once, first to last");
        }

        let is_public_tie = self.is_public_tie(&tie);
        for slot in chosen_slots {
            let tiebreak = Tiebreak::Chosen(self.turn_order.advance_tick());
            for member_slot in self.list_group_slots(slot) {
                let entry = self.turn_order.edit_entry(member_slot);
                entry.truncate_tiebreaks(tie.depth);
                if !is_public_tie {
                    entry.secret_tiebreak_index.get_or_insert(tie.depth);
                }
                entry.tiebreaks.push(tiebreak);
            }
        }
        self.emit_event(EventData::TieOrderChosen { subjects });
        Ok(())
    }

    /// Finds the deepest tie that has all of `combatant_ids`, and their slots in it.
    fn find_tie_between(&self, combatant_ids: &[CombatantId]) -> Option<(Tie, Vec<TurnSlotId>)> {
        let matching_ties = self.list_ties().into_iter().filter_map(|tie| {
            let slots: Option<Vec<TurnSlotId>> = combatant_ids
                .iter()
                .map(|&combatant_id| self.find_slot_in_tie(&tie, combatant_id))
                .collect();
            Some((tie, slots?))
        });
        matching_ties.min_by_key(|(tie, _)| Reverse(tie.depth))
    }

    /// Whether two turns have the same count, and no rule puts one ahead of the other.
    pub(crate) fn is_open_tie(&self, first: TurnSlotId, second: TurnSlotId) -> bool {
        let count = self.get_count(first);
        if count.is_none() || count != self.get_count(second) {
            return false;
        }
        let share_roll = self
            .get_initiative_entry(first)
            .shares_roll_with(self.get_initiative_entry(second));
        if self.rules.order.by_side && share_roll {
            return true;
        }
        let has_roll_off = matches!(count, Some(InitiativeCount::At(_)))
            && self.get_tie_roll(first.combatant_id).is_some()
            && self.get_tie_roll(second.combatant_id).is_some();
        !has_roll_off && self.compare_tied_slots(first, second).is_eq()
    }
}
