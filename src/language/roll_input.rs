//! Parses the dice or cards of `roll` and `draw`.

use super::values::parse_number;
use crate::encounter::{Refusal, RollInput, return_error};
use crate::rules::{Card, Deck, Ruleset};
use crate::strings;
use crate::syntax::keywords;

/// Parses the arguments that follow the roller's name. With none, the program rolls.
pub(super) fn parse_roll_input(rules: &Ruleset, tokens: &[String]) -> Result<RollInput, Refusal> {
    if tokens.is_empty() {
        return Ok(RollInput::Program);
    }
    if let Some(deck) = rules.get_deck() {
        let cards = split_values(tokens).map(|value| parse_card(deck, value));
        return Ok(RollInput::Cards(cards.collect::<Result<_, _>>()?));
    }
    if let [token] = tokens
        && let Some((key, value)) = token.split_once('=')
    {
        return parse_total(key, value).map(RollInput::Total);
    }
    parse_faces(tokens).map(RollInput::Faces)
}

pub(super) fn parse_faces(tokens: &[String]) -> Result<Vec<i32>, Refusal> {
    split_values(tokens)
        .map(|value| parse_number("a die", value))
        .collect()
}

/// A form field arrives as one token, such as "3, 4".
fn split_values(tokens: &[String]) -> impl Iterator<Item = &str> {
    tokens
        .iter()
        .flat_map(|token| token.split([',', ' ']))
        .filter(|value| !value.is_empty())
}

/// Ignores a `KEY=` prefix of `text`.
fn parse_card(deck: &Deck, text: &str) -> Result<Card, Refusal> {
    let card_name = text.rsplit_once('=').map_or(text, |(_, value)| value);
    match deck.parse_card(card_name) {
        Some(card) => Ok(card),
        None => return_error!(
            BadValue,
            "there is no card `{text}`; write one like {}",
            deck.format_examples()
        ),
    }
}

/// Accepts `=N` as short for `total=N`.
pub(super) fn parse_total(key: &str, value: &str) -> Result<i32, Refusal> {
    if !key.is_empty() && !strings::equals_ignore_case(key, keywords::ROLL_TOTAL) {
        return_error!(
            UnknownWord,
            "a roll has no key `{key}`; did you mean `total`?"
        );
    }
    parse_number("`total`", value)
}
