//! Comparing turns, and sorting them until the order is set.

use std::cmp::Ordering;

use indexmap::IndexSet;

use super::entry::{InitiativeCount, MoveReason, Tiebreak};
use super::turn_order::{OrderKind, RelativePosition};
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;
use crate::rules::schema::TurnSelection;
use crate::rules::{Side, TieStep};

/// A count as an ascending sort key, whichever direction the ruleset counts in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum OrderKey {
    First,
    At(i64),
    Last,
    NoCount,
}

/// The tie step that orders two turns, with the key of each. The smaller key goes first.
pub(crate) struct DecidingStep<'a> {
    pub step: &'a TieStep,
    pub first_key: i32,
    pub second_key: i32,
}

/// The fields are compared in the order of their declaration.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey<'a> {
    order_key: OrderKey,
    is_event: bool,
    suit_rank: usize,
    tie_keys: Vec<i32>,
    tiebreaks: TiebreakKey<'a>,
    /// Keeps a group together, at the position of the member that rolled.
    leader_id: CombatantId,
    slot: TurnSlotId,
}

/// A turn that has not rolled a tiebreak yet sorts after those that have.
#[derive(PartialEq, Eq)]
struct TiebreakKey<'a>(&'a [Tiebreak]);

impl Ord for TiebreakKey<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let common_length = self.0.len().min(other.0.len());
        let by_results = self.0[..common_length].cmp(&other.0[..common_length]);
        by_results.then(other.0.len().cmp(&self.0.len()))
    }
}

impl PartialOrd for TiebreakKey<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Encounter {
    /// Whether turns follow the order, as opposed to being picked.
    pub(crate) fn follows_order(&self) -> bool {
        self.rules.order.next == TurnSelection::InOrder
    }

    /// Returns a turn's count in this round.
    pub(crate) fn get_count(&self, slot: TurnSlotId) -> Option<InitiativeCount> {
        match self.get_turn_state(slot).get_lowered_count() {
            Some(count) => Some(InitiativeCount::At(count)),
            None => self.get_initiative_entry(slot).count,
        }
    }

    /// Returns the count that a turn's position in this round stands for.
    pub(in crate::encounter) fn get_position_count(
        &self,
        slot: TurnSlotId,
    ) -> Option<InitiativeCount> {
        self.get_turn_state(slot)
            .position_count
            .or_else(|| self.get_count(slot))
    }

    pub(crate) fn to_order_key(&self, count: Option<InitiativeCount>) -> OrderKey {
        match count {
            Some(InitiativeCount::First) => OrderKey::First,
            Some(InitiativeCount::At(count)) => OrderKey::At(self.to_sort_key(count)),
            Some(InitiativeCount::Last) => OrderKey::Last,
            None => OrderKey::NoCount,
        }
    }

    pub(super) fn to_sort_key(&self, count: i32) -> i64 {
        self.rules.order.first.get_sort_key(count)
    }

    /// Returns whichever of two counts comes later in the order.
    pub(super) fn select_later_count(&self, first: i32, second: i32) -> i32 {
        std::cmp::max_by_key(first, second, |&count| self.to_sort_key(count))
    }

    /// Returns a turn's key in this round's order.
    pub(in crate::encounter) fn get_round_key(&self, slot: TurnSlotId) -> OrderKey {
        self.to_order_key(self.get_position_count(slot))
    }

    /// Returns a turn's key in the base order.
    pub(super) fn get_base_key(&self, slot: TurnSlotId) -> OrderKey {
        self.to_order_key(self.get_initiative_entry(slot).count)
    }

    pub(super) fn is_event(&self, slot: TurnSlotId) -> bool {
        self.get_combatant(slot.combatant_id).side == Side::Event
    }

    /// Lists the enabled steps for a tie on `count`, each with its index in an entry's `tie_keys`.
    pub(crate) fn list_tie_steps(
        &self,
        count: Option<InitiativeCount>,
    ) -> impl Iterator<Item = (usize, &TieStep)> {
        let tie_rules = match count {
            Some(InitiativeCount::First | InitiativeCount::Last) => &self.rules.end_ties,
            Some(InitiativeCount::At(_)) | None => &self.rules.ties,
        };
        let enabled_options = &self.settings.enabled_options;
        tie_rules.steps.iter().enumerate().filter(|(_, step)| {
            step.option
                .as_ref()
                .is_none_or(|option| enabled_options.contains(option))
        })
    }

    /// Finds the first tie step without dice at which two turns on the same count differ.
    pub(crate) fn find_deciding_step(
        &self,
        first: TurnSlotId,
        second: TurnSlotId,
    ) -> Option<DecidingStep<'_>> {
        let first = self.get_initiative_entry(first);
        let second = self.get_initiative_entry(second);
        self.list_tie_steps(first.count).find_map(|(index, step)| {
            let first_key = *first.tie_keys.get(index)?;
            let second_key = *second.tie_keys.get(index)?;
            (first_key != second_key).then_some(DecidingStep {
                step,
                first_key,
                second_key,
            })
        })
    }

    /// Compares two turns on the same count, without dice. An event loses every tie.
    pub(super) fn compare_tied_slots(&self, first: TurnSlotId, second: TurnSlotId) -> Ordering {
        if self.is_event(first) || self.is_event(second) {
            return self.is_event(first).cmp(&self.is_event(second));
        }
        let by_suit = self.get_suit_rank(first).cmp(&self.get_suit_rank(second));
        by_suit.then_with(|| match self.find_deciding_step(first, second) {
            Some(step) => step.first_key.cmp(&step.second_key),
            None => Ordering::Equal,
        })
    }

    /// Sorts both orders, then reapplies the manual moves in the order in which they were made.
    pub(super) fn sort_orders(&mut self) {
        let mut sorted_slots = self.get_order().to_vec();
        sorted_slots.sort_by_cached_key(|&slot| {
            self.build_sort_key(slot, &self.get_initiative_entry(slot).tiebreaks)
        });
        if self.has_secret_tiebreaks() {
            sorted_slots = self.restore_public_order(&sorted_slots);
        }
        self.turn_order
            .replace_order(OrderKind::Base, &sorted_slots);

        let manual_moves = self.list_manual_moves(&sorted_slots);
        for &(slot, reason) in &manual_moves {
            if let MoveReason::ByGm {
                placement, other, ..
            } = reason
                && self.get_initiative_entry(other).count == self.get_initiative_entry(slot).count
            {
                let position = RelativePosition {
                    placement,
                    anchor_slot: other,
                };
                self.turn_order
                    .move_to_position(OrderKind::Base, slot, position);
            }
        }

        self.place_companions_behind_owners();

        // All lowered turns are removed first, or one would stop at another's old position.
        let mut round_order = self.turn_order.get_order(OrderKind::Base).to_vec();
        round_order.retain(|&slot| !self.get_turn_state(slot).is_lowered());
        for (slot, reason) in manual_moves {
            if matches!(reason, MoveReason::Lowered { .. }) {
                round_order.insert(self.find_lowered_index(slot, &round_order, 0), slot);
            }
        }
        self.turn_order
            .replace_order(OrderKind::Round, &round_order);
    }

    /// Orders the visible turns as if they had no secret tiebreaks. Each hidden turn stays behind
    /// every visible one that precedes it in `sorted_slots`.
    fn restore_public_order(&self, sorted_slots: &[TurnSlotId]) -> Vec<TurnSlotId> {
        let mut visible_slots = sorted_slots.to_vec();
        visible_slots.retain(|&slot| !self.is_hidden(slot));
        visible_slots.sort_by_cached_key(|&slot| {
            self.build_sort_key(slot, self.get_initiative_entry(slot).get_public_tiebreaks())
        });

        let mut remaining_visible_slots = visible_slots.into_iter();
        let mut placed_slots = IndexSet::new();
        for &slot in sorted_slots {
            if self.is_hidden(slot) {
                placed_slots.insert(slot);
            }
            while !placed_slots.contains(&slot)
                && let Some(visible_slot) = remaining_visible_slots.next()
            {
                placed_slots.insert(visible_slot);
            }
        }
        placed_slots.into_iter().collect()
    }

    fn build_sort_key<'a>(&self, slot: TurnSlotId, tiebreaks: &'a [Tiebreak]) -> SortKey<'a> {
        let entry = self.get_initiative_entry(slot);
        let tie_keys = self
            .list_tie_steps(entry.count)
            .filter_map(|(index, _)| entry.tie_keys.get(index).copied());

        SortKey {
            order_key: self.get_base_key(slot),
            is_event: self.is_event(slot),
            suit_rank: self.get_suit_rank(slot),
            tie_keys: tie_keys.collect(),
            tiebreaks: TiebreakKey(tiebreaks),
            leader_id: entry.get_leader_id().unwrap_or(slot.combatant_id),
            slot,
        }
    }

    fn list_manual_moves(&self, slots: &[TurnSlotId]) -> Vec<(TurnSlotId, MoveReason)> {
        let mut moves = Vec::new();
        for &slot in slots {
            let reasons = [
                self.get_initiative_entry(slot).move_reason,
                self.get_turn_state(slot).move_reason,
            ];
            for reason in reasons.into_iter().flatten() {
                moves.push((slot, reason));
            }
        }
        moves.sort_by_key(|(_, reason)| match reason {
            MoveReason::ByGm { tick, .. } | MoveReason::Lowered { tick, .. } => *tick,
            _ => 0,
        });
        moves
    }
}
