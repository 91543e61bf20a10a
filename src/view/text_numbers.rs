//! Finds the dice, bonuses and DCs in the text of a stat block.

use std::ops::Range;

use winnow::ascii::{Caseless, dec_uint, digit0, digit1, space0};
use winnow::combinator::{alt, eof, not, opt, peek, preceded, terminated};
use winnow::token::one_of;
use winnow::{ModalResult, Parser};

use crate::dice::Amount;
use crate::strings::parse_integer;

const SIGNS: [char; 4] = ['+', '-', '−', '–'];

/// A number and where it stands in its text.
pub(super) struct TextNumber {
    pub range: Range<usize>,
    pub kind: NumberKind,
}

pub(super) enum NumberKind {
    /// Such as "2d6 + 4".
    Dice(Amount),
    /// Such as "DC 17".
    Dc(i32),
    /// The number of "+7 to hit".
    AttackBonus(i32),
    /// A signed number that is the first phrase of the text, as in the line "CMB +22".
    LeadingBonus(i32),
}

/// Lists the numbers of `text` in order.
pub(super) fn find_numbers(text: &str) -> Vec<TextNumber> {
    let mut numbers: Vec<TextNumber> = Vec::new();
    let mut is_in_word = false;
    for (start, character) in text.char_indices() {
        let is_consumed = numbers.last().is_some_and(|last| start < last.range.end);
        let mut rest = &text[start..];
        if !is_in_word
            && !is_consumed
            && let Ok(kind) = parse_number(&mut rest, start)
        {
            let range = start..text.len() - rest.len();
            numbers.push(TextNumber { range, kind });
        }
        is_in_word = character.is_alphanumeric();
    }
    numbers
}

/// `start` is the offset of `input` in its text.
fn parse_number(input: &mut &str, start: usize) -> ModalResult<NumberKind> {
    let attack_bonus = terminated(parse_signed, peek((space0, Caseless("to hit"))));
    alt((
        parse_dice.map(NumberKind::Dice),
        parse_dc.map(NumberKind::Dc),
        attack_bonus.map(NumberKind::AttackBonus),
        terminated(parse_signed, peek(alt((eof, " (", ",", ";"))))
            .verify(|_| start == 0)
            .map(NumberKind::LeadingBonus),
    ))
    .parse_next(input)
}

fn parse_dice(input: &mut &str) -> ModalResult<Amount> {
    // The "+2" of "1d8+2d6" starts other dice, and the "-2" of "1d4-2 Str" is a constant.
    let constant = (space0, one_of(SIGNS), space0, digit1, check_word_end);
    (
        digit0,
        one_of(['d', 'D']),
        digit1,
        check_word_end,
        opt(constant),
    )
        .take()
        .verify_map(|text: &str| text.parse().ok())
        .parse_next(input)
}

fn parse_dc(input: &mut &str) -> ModalResult<i32> {
    let value = terminated(dec_uint::<_, u16, _>, check_word_end);
    preceded(("DC", space0), value)
        .map(i32::from)
        .parse_next(input)
}

fn parse_signed(input: &mut &str) -> ModalResult<i32> {
    (one_of(SIGNS), digit1, check_word_end)
        .take()
        .verify_map(parse_integer)
        .parse_next(input)
}

fn check_word_end(input: &mut &str) -> ModalResult<()> {
    not(one_of(char::is_alphanumeric)).parse_next(input)
}
