//! The cards that have left the deck since it was shuffled.

use rustc_hash::FxHashSet;

use super::drawn_card::DrawnCard;
use crate::encounter::format::patch::impl_patchable;
use crate::encounter::tracking::TrackedList;
use crate::rules::{Card, Deck};

/// Invariant: a card is listed at most once for visible combatants, and once for hidden ones.
#[derive(Debug, Clone, Default, PartialEq)]
pub(in crate::encounter) struct DeckState {
    drawn_cards: TrackedList<DrawnCard>,
}

impl_patchable!(DeckState {
    tracked: [drawn_cards]
});

impl DeckState {
    pub(super) fn list_drawn(&self) -> &[DrawnCard] {
        &self.drawn_cards
    }

    /// Lists the cards of `deck`, except the drawn ones that satisfy `is_excluded`.
    pub(super) fn list_remaining(
        &self,
        deck: &Deck,
        is_excluded: impl Fn(&DrawnCard) -> bool,
    ) -> Vec<Card> {
        let excluded_indices: FxHashSet<usize> = self
            .drawn_cards
            .iter()
            .filter(|drawn| is_excluded(drawn))
            .map(|drawn| drawn.card.get_index())
            .collect();
        deck.list_cards()
            .filter(|card| !excluded_indices.contains(&card.get_index()))
            .collect()
    }

    pub(super) fn mark_drawn(&mut self, new_card: DrawnCard) {
        self.return_cards(|drawn| {
            drawn.card == new_card.card && drawn.is_hidden == new_card.is_hidden
        });
        self.drawn_cards.edit().push(new_card);
    }

    /// Returns to the deck the drawn cards that satisfy `predicate`.
    pub(super) fn return_cards(&mut self, predicate: impl Fn(&DrawnCard) -> bool) {
        if self.drawn_cards.iter().any(&predicate) {
            self.drawn_cards.edit().retain(|drawn| !predicate(drawn));
        }
    }

    pub(super) fn return_all(&mut self) {
        self.return_cards(|_| true);
    }
}
