//! The cards of a game that draws its counts: their names and their sort order.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::schema::{DeckFile, Direction, ShuffleRule};
use crate::strings::{self, is_default};

const JOKER_NAME: &str = "Joker";
const JOKER_ABBREVIATION: &str = "jk";

/// Phone keyboards append this variation selector to a suit's symbol.
const EMOJI_VARIATION_SELECTOR: char = '\u{fe0f}';

/// An index into a [`Deck`], which holds each rank in every suit and then the jokers.
///
/// Saved with fights as a number: the layout of a deck is frozen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Card(u8);

impl Card {
    pub(crate) fn get_index(self) -> usize {
        self.0.into()
    }
}

/// The way in which one combatant draws its count.
///
/// Saved with fights: the serialized names are frozen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DrawRule {
    #[serde(rename = "cards")]
    pub card_count: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub keeps_worst: bool,
    /// A card of this count, or of a later one, is drawn again.
    #[serde(rename = "redraw", default, skip_serializing_if = "is_default")]
    pub redraw_threshold: Option<i32>,
}

impl fmt::Display for DrawRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&strings::format_count(self.card_count, "card"))?;
        if let Some(threshold) = self.redraw_threshold {
            write!(formatter, " (again on {threshold} or worse)")?;
        }
        Ok(())
    }
}

/// The definition of a game's cards. The encounter tracks which of them have been drawn.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Deck {
    definition: DeckFile,
    direction: Direction,
}

impl Deck {
    pub(super) fn new(definition: DeckFile, direction: Direction) -> Self {
        Self {
            definition,
            direction,
        }
    }

    /// Lists the ranks in ascending order of count.
    pub fn list_ranks(&self) -> &[String] {
        &self.definition.ranks
    }

    /// Lists the name and the symbol of each suit. A deck may have no suits.
    pub fn list_suits(&self) -> impl Iterator<Item = (&str, &str)> {
        self.definition
            .suits
            .iter()
            .map(|(name, symbol)| (name.as_str(), symbol.as_str()))
    }

    /// Lists every card in index order.
    pub fn list_cards(&self) -> impl Iterator<Item = Card> + use<> {
        (0..=u8::MAX).take(self.get_card_count()).map(Card)
    }

    /// Returns the name of a joker, or `None` if the deck has no jokers.
    pub fn get_joker_name(&self) -> Option<&'static str> {
        (self.definition.jokers > 0).then_some(JOKER_NAME)
    }

    /// Returns the reminder for the holder of `card`, if it is a joker.
    pub(crate) fn get_joker_note(&self, card: Card) -> Option<&str> {
        if self.is_joker(card) {
            self.definition.joker_note.as_deref()
        } else {
            None
        }
    }

    pub(crate) fn get_shuffle_rule(&self) -> ShuffleRule {
        self.definition.shuffle
    }

    pub(super) fn get_card_count(&self) -> usize {
        self.list_ranks().len() * self.get_cards_per_rank() + usize::from(self.definition.jokers)
    }

    fn get_cards_per_rank(&self) -> usize {
        self.definition.suits.len().max(1)
    }

    /// Returns the index of `card`'s rank. For a joker, that is one past the last rank.
    fn get_rank_index(&self, card: Card) -> usize {
        (card.get_index() / self.get_cards_per_rank()).min(self.list_ranks().len())
    }

    /// Returns the rank of `card`, or `None` for a joker.
    fn get_rank(&self, card: Card) -> Option<&String> {
        self.list_ranks().get(self.get_rank_index(card))
    }

    pub(crate) fn is_joker(&self, card: Card) -> bool {
        self.get_rank(card).is_none()
    }

    /// Returns the index of `card`'s suit, or 0 for a joker. On one count, the lowest goes first.
    pub(crate) fn get_suit_index(&self, card: Card) -> usize {
        if self.is_joker(card) {
            0
        } else {
            card.get_index() % self.get_cards_per_rank()
        }
    }

    /// Returns the initiative count of `card`. A joker's count goes before that of every rank.
    pub fn get_count(&self, card: Card) -> i32 {
        let lowest_count = self
            .list_ranks()
            .first()
            .and_then(|rank| strings::parse_integer(rank))
            .unwrap_or(1);
        if self.is_joker(card) && self.direction == Direction::Lowest {
            lowest_count - 1
        } else {
            lowest_count + self.get_rank_index(card) as i32
        }
    }

    /// Returns a key that sorts `card` into turn order: by count, then by suit.
    pub(crate) fn get_sort_key(&self, card: Card) -> (i64, usize) {
        let count_key = self.direction.get_sort_key(self.get_count(card));
        (count_key, self.get_suit_index(card))
    }

    /// Formats `card` for display, such as "K♠".
    pub fn format_card(&self, card: Card) -> String {
        let Some(rank) = self.get_rank(card) else {
            return JOKER_NAME.into();
        };
        match self.list_suits().nth(self.get_suit_index(card)) {
            Some((_, symbol)) => format!("{rank}{symbol}"),
            None => rank.clone(),
        }
    }

    /// Parses a rank followed by a suit's symbol or by a prefix of its name, ignoring case.
    ///
    /// Returns `None` if `text` matches no card, or matches cards that sort differently. Of
    /// interchangeable cards, such as jokers, returns the first.
    pub fn parse_card(&self, text: &str) -> Option<Card> {
        let folded_text = strings::fold_case(text).replace(EMOJI_VARIATION_SELECTOR, "");
        let mut matching_cards = self
            .list_cards()
            .filter(|&card| self.matches_card(&folded_text, card));
        let card = matching_cards.next()?;
        let is_unambiguous =
            matching_cards.all(|other| self.get_sort_key(other) == self.get_sort_key(card));
        is_unambiguous.then_some(card)
    }

    fn matches_card(&self, folded_text: &str, card: Card) -> bool {
        let Some(rank) = self.get_rank(card) else {
            return strings::equals_ignore_case(folded_text, JOKER_NAME)
                || folded_text == JOKER_ABBREVIATION;
        };
        let Some(suit_text) = folded_text.strip_prefix(&strings::fold_case(rank)) else {
            return false;
        };
        let Some((suit_name, symbol)) = self.list_suits().nth(self.get_suit_index(card)) else {
            return suit_text.is_empty();
        };
        !suit_text.is_empty()
            && (strings::equals_ignore_case(suit_text, symbol)
                || strings::fold_case(suit_name).starts_with(suit_text))
    }

    /// Formats examples of how cards are typed, such as "2S, AS or Joker".
    pub fn format_examples(&self) -> String {
        let suit_initial = self
            .list_suits()
            .next()
            .and_then(|(name, _)| name.chars().next())
            .map(|initial| initial.to_uppercase().to_string())
            .unwrap_or_default();
        let ranks = self.list_ranks();
        let mut examples = Vec::new();
        for rank in [ranks.first(), ranks.last()].into_iter().flatten() {
            examples.push(format!("{rank}{suit_initial}"));
        }
        if let Some(joker_name) = self.get_joker_name() {
            examples.push(joker_name.into());
        }
        strings::format_list(examples, "or")
    }
}
