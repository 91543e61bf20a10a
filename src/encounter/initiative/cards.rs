//! Drawing cards without replacement, from a real deck, the program's deck, or both.
//!
//! A hidden combatant's card never causes a shuffle, and never stops a visible one from drawing it.

use std::sync::Arc;

use super::drawn_card::DrawnCard;
use super::entry::{InitiativeCount, InitiativeEntry};
use super::pending_roll::PendingRoll;
use crate::dice::Roller;
use crate::encounter::command::RollInput;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;
use crate::limits::MAX_DICE_PER_FORMULA;
use crate::rules::schema::ShuffleRule;
use crate::rules::{Card, Deck, DrawRule, Side};
use crate::strings::format_list;

/// The limit on cards in one draw, including redraws.
const MAX_HAND_SIZE: usize = MAX_DICE_PER_FORMULA as usize;

struct HeldCard {
    card: Card,
    holder_id: CombatantId,
}

impl Encounter {
    /// Returns the card that a turn's count comes from, with its deck.
    pub(crate) fn get_card(&self, slot: TurnSlotId) -> Option<(&Deck, Card)> {
        let deck = self.rules.get_deck()?;
        let entry = self.get_initiative_entry(slot);
        let card = *entry.cards.first()?;
        (entry.get_numeric_count() == Some(deck.get_count(card))).then_some((deck, card))
    }

    /// Among equal counts, the smaller rank goes first.
    pub(crate) fn get_suit_rank(&self, slot: TurnSlotId) -> usize {
        self.get_card(slot)
            .map_or(usize::MAX, |(deck, card)| deck.get_suit_index(card))
    }

    fn is_card_public(&self, combatant_id: CombatantId) -> bool {
        let combatant = self.get_combatant(combatant_id);
        !combatant.hidden && (combatant.side == Side::Pc || !self.is_secret())
    }

    fn list_held_cards(&self) -> Vec<HeldCard> {
        let mut held_cards = Vec::new();
        for &slot in self.get_order() {
            if let Some((_, card)) = self.get_card(slot) {
                held_cards.push(HeldCard {
                    card,
                    holder_id: slot.combatant_id,
                });
            }
        }
        held_cards
    }

    /// Draws the cards for `pending_roll`, and returns the entry that they give.
    pub(super) fn draw_initiative(
        &mut self,
        pending_roll: &PendingRoll,
        draw_rule: DrawRule,
        input: &RollInput,
        roller: &mut dyn Roller,
    ) -> Result<InitiativeEntry, Refusal> {
        let rules = Arc::clone(&self.rules);
        let Some(deck) = rules.get_deck() else {
            return_error!(NotOwed, "{} has no cards", rules.get_name())
        };
        let subject = self.build_roller_subject(pending_roll);
        let mut hand = match input {
            RollInput::Program => self.deal_hand(deck, draw_rule, pending_roll.slot, roller),
            RollInput::Cards(named_cards) => {
                self.take_real_hand(deck, draw_rule, pending_roll, named_cards)?
            }
            RollInput::Faces(_) | RollInput::Total(_) => Vec::new(),
        };
        let Some(kept_card) = select_kept_card(deck, draw_rule, &hand) else {
            return_error!(
                BadValue,
                "{subject} draws a card, such as {}",
                deck.format_examples()
            )
        };
        hand.sort_by_key(|&card| card != kept_card);

        let mut explanation = format!("drew {}", deck.format_card(kept_card));
        if hand.len() > 1 {
            let discards = hand.iter().skip(1).map(|&card| deck.format_card(card));
            explanation = format!(
                "{explanation}, not keeping {}",
                format_list(discards, "and")
            );
        }
        self.emit_event(EventData::CardDrawn {
            subject: subject.clone(),
            explanation: explanation.clone(),
        });
        if self.allows_redraw(deck, draw_rule, kept_card) {
            self.emit_event(EventData::RedrawAllowed { subject });
        }
        Ok(InitiativeEntry {
            count: Some(InitiativeCount::At(deck.get_count(kept_card))),
            explanation,
            cards: hand,
            ..InitiativeEntry::default()
        })
    }

    fn allows_redraw(&self, deck: &Deck, draw_rule: DrawRule, card: Card) -> bool {
        let card_key = self.to_sort_key(deck.get_count(card));
        draw_rule
            .redraw_threshold
            .is_some_and(|threshold| card_key >= self.to_sort_key(threshold))
    }

    fn deal_hand(
        &mut self,
        deck: &Deck,
        draw_rule: DrawRule,
        slot: TurnSlotId,
        roller: &mut dyn Roller,
    ) -> Vec<Card> {
        let mut hand = Vec::new();
        while hand.len() < MAX_HAND_SIZE {
            let is_complete = hand.len() >= draw_rule.card_count as usize
                && select_kept_card(deck, draw_rule, &hand)
                    .is_some_and(|card| !self.allows_redraw(deck, draw_rule, card));
            if is_complete {
                break;
            }
            hand.push(self.deal_card(deck, slot, &hand, roller));
        }
        hand
    }

    fn deal_card(
        &mut self,
        deck: &Deck,
        slot: TurnSlotId,
        hand: &[Card],
        roller: &mut dyn Roller,
    ) -> Card {
        let is_hidden = self.is_hidden(slot);
        if !is_hidden {
            self.refill_empty_deck(deck, hand);
        }
        let cards = self.list_dealable_cards(deck, slot);
        let face = roller.roll(cards.len() as u32) as usize;
        let card = cards.get(face.wrapping_sub(1)).copied().unwrap_or_default();
        self.deck_state.mark_drawn(DrawnCard {
            card,
            is_public: false,
            is_hidden,
        });
        card
    }

    /// If the table has seen every card drawn, shuffles the discards, or else opens a new deck.
    fn refill_empty_deck(&mut self, deck: &Deck, hand: &[Card]) {
        let is_empty = |encounter: &Self| {
            encounter
                .deck_state
                .list_remaining(deck, |drawn| !drawn.is_hidden)
                .is_empty()
        };
        if is_empty(self) {
            self.return_discards(hand);
            if is_empty(self) {
                self.deck_state.return_all();
            }
        }
    }

    /// Lists the cards that nobody has drawn. If there are none, a card is dealt a second time.
    fn list_dealable_cards(&self, deck: &Deck, slot: TurnSlotId) -> Vec<Card> {
        let undrawn_cards = self.deck_state.list_remaining(deck, |_| true);
        if !undrawn_cards.is_empty() {
            return undrawn_cards;
        }
        if !self.is_hidden(slot) {
            return self
                .deck_state
                .list_remaining(deck, |drawn| !drawn.is_hidden);
        }
        let held_cards = self.list_held_cards();
        let discards = self.deck_state.list_remaining(deck, |drawn| {
            held_cards.iter().any(|held| held.card == drawn.card)
        });
        if discards.is_empty() {
            deck.list_cards().collect()
        } else {
            discards
        }
    }

    fn take_real_hand(
        &mut self,
        deck: &Deck,
        draw_rule: DrawRule,
        pending_roll: &PendingRoll,
        named_cards: &[Card],
    ) -> Result<Vec<Card>, Refusal> {
        let max_card_count = match draw_rule.redraw_threshold {
            Some(_) => MAX_HAND_SIZE,
            None => draw_rule.card_count as usize,
        };
        if named_cards.len() > max_card_count {
            let name = self.get_roller_name(pending_roll);
            return_error!(
                BadValue,
                "{name} draws {draw_rule}, not {}",
                named_cards.len()
            );
        }
        let mut hand = Vec::new();
        for &named_card in named_cards {
            hand.push(self.take_real_card(
                deck,
                named_card,
                pending_roll.slot.combatant_id,
                &hand,
            )?);
        }
        Ok(hand)
    }

    /// Takes `named_card` or an equal one, unless the drawer can know that it is not in the deck.
    ///
    /// A public draw ignores secret cards, because rejecting it would reveal them.
    fn take_real_card(
        &mut self,
        deck: &Deck,
        named_card: Card,
        drawer_id: CombatantId,
        hand: &[Card],
    ) -> Result<Card, Refusal> {
        let is_public = self.is_card_public(drawer_id);
        let is_hidden = self.get_combatant(drawer_id).hidden;
        let mut held_cards = self.list_held_cards();
        held_cards.retain(|held| self.can_influence(held.holder_id.into(), drawer_id.into()));
        held_cards.retain(|held| !is_public || self.is_card_public(held.holder_id));
        let find_holder = |card: Card| {
            held_cards
                .iter()
                .find(|held| held.card == card)
                .map(|held| held.holder_id)
        };
        let is_unavailable = |card: Card| {
            let is_known_drawn = self.deck_state.list_drawn().iter().any(|drawn| {
                drawn.card == card
                    && (drawn.is_public || !is_public)
                    && (is_hidden || !drawn.is_hidden)
            });
            is_known_drawn || hand.contains(&card) || find_holder(card).is_some()
        };
        let equal_cards: Vec<Card> = deck
            .list_cards()
            .filter(|&card| deck.get_sort_key(card) == deck.get_sort_key(named_card))
            .collect();
        let card_name = deck.format_card(named_card);

        let card = if let Some(&card) = equal_cards.iter().find(|&&card| !is_unavailable(card)) {
            card
        } else if !equal_cards.is_empty()
            && deck.list_cards().all(|card| find_holder(card).is_some())
        {
            // Every card is held, so the table has opened a second deck.
            named_card
        } else if let Some(holder_id) = find_holder(named_card) {
            return_error!(
                BadValue,
                "{} has {card_name}; draw another",
                self.get_name(holder_id)
            );
        } else if deck.list_cards().all(is_unavailable) && !hand.contains(&named_card) {
            // The real deck has run out, so the table has shuffled the discards.
            if !is_hidden {
                self.return_discards(hand);
            }
            named_card
        } else {
            return_error!(
                BadValue,
                "{card_name} has been drawn since the deck was last shuffled"
            );
        };
        self.deck_state.mark_drawn(DrawnCard {
            card,
            is_public,
            is_hidden,
        });
        Ok(card)
    }

    /// Returns every card to the deck, except those that give a count and those in `hand`.
    fn return_discards(&mut self, hand: &[Card]) {
        let (hidden_cards, visible_cards): (Vec<HeldCard>, Vec<HeldCard>) = self
            .list_held_cards()
            .into_iter()
            .partition(|held| self.get_combatant(held.holder_id).hidden);
        self.deck_state.return_cards(|drawn| {
            let is_held = hand.contains(&drawn.card)
                || visible_cards.iter().any(|held| held.card == drawn.card);
            drawn.is_hidden || !is_held
        });
        for HeldCard { card, .. } in hidden_cards {
            self.deck_state.mark_drawn(DrawnCard {
                card,
                is_public: false,
                is_hidden: true,
            });
        }
    }

    /// Reverts the draw of `slot`.
    pub(in crate::encounter) fn return_cards_to_deck(&mut self, slot: TurnSlotId) {
        let is_hidden = self.is_hidden(slot);
        let cards = &self.turn_order.get_entry(slot).cards;
        self.deck_state
            .return_cards(|drawn| drawn.is_hidden == is_hidden && cards.contains(&drawn.card));
    }

    /// Makes the cards of a combatant that has just been revealed count like any other's.
    pub(in crate::encounter) fn reveal_cards(&mut self, combatant_id: CombatantId) {
        for slot in self.list_slots(combatant_id) {
            if let Some((_, card)) = self.get_card(slot) {
                let is_public = self.is_card_public(combatant_id);
                self.deck_state.mark_drawn(DrawnCard {
                    card,
                    is_public,
                    is_hidden: false,
                });
            }
        }
    }

    pub(in crate::encounter) fn shuffle_deck(&mut self) -> Result<(), Refusal> {
        if self.rules.get_deck().is_none() {
            return_error!(UnknownWord, "{} has no cards", self.rules.get_name());
        }
        self.emit_event(EventData::DeckShuffled);
        self.return_discards(&[]);
        Ok(())
    }

    /// Applies the ruleset's shuffle rule, after the last round's cards have been discarded.
    pub(in crate::encounter) fn shuffle_between_rounds(&mut self) {
        let Some(deck) = self.rules.get_deck() else {
            return;
        };
        let is_visible_joker = |drawn: &DrawnCard| !drawn.is_hidden && deck.is_joker(drawn.card);
        if deck.get_shuffle_rule() == ShuffleRule::EachRound {
            self.return_discards(&[]);
        } else if self.deck_state.list_drawn().iter().any(is_visible_joker) {
            self.emit_event(EventData::DeckShuffledAfterJoker);
            self.return_discards(&[]);
        }
    }
}

/// A joker is kept even by a combatant that must otherwise keep its worst card.
fn select_kept_card(deck: &Deck, draw_rule: DrawRule, hand: &[Card]) -> Option<Card> {
    let get_sort_key = |card: &Card| deck.get_sort_key(*card);
    let best_card = hand.iter().copied().min_by_key(get_sort_key)?;
    if draw_rule.keeps_worst && !deck.is_joker(best_card) {
        return hand.iter().copied().max_by_key(get_sort_key);
    }
    Some(best_card)
}
