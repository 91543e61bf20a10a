//! Tokenizes the lines that pair names with bonuses: attacks and skills.

use std::ops::Range;

use winnow::ascii::{digit1, space0};
use winnow::combinator::{alt, not, opt, preceded, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::one_of;

use super::lists::{BracketedText, OPENING_BRACKETS, is_any_of, is_separator};
use crate::import::number_parser::is_dash;
use crate::limits::MAX_ROLLS_PER_ATTACK;
use crate::strings;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum TokenKind<'a> {
    Word(&'a str),
    /// Signed numbers between slashes, such as `+11/+6`.
    Bonuses(Vec<i32>),
    /// The text inside a pair of brackets.
    Group(&'a str),
    /// A comma or a semicolon.
    Separator,
}

#[derive(Debug)]
pub(super) struct Token<'a> {
    pub kind: TokenKind<'a>,
    /// The position in the tokenized text.
    pub range: Range<usize>,
}

impl Token<'_> {
    /// Returns whether the token is one of `words`, ignoring ASCII case.
    pub fn is_any_word(&self, words: &[&str]) -> bool {
        matches!(self.kind, TokenKind::Word(word) if is_any_of(word, words))
    }
}

pub(super) fn tokenize_text(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let kind = take_token(&mut rest);
        let range = start..text.len() - rest.len();
        tokens.push(Token { kind, range });
        rest = rest.trim_start();
    }
    tokens
}

/// Returns the part of `text` that `tokens` span.
pub(super) fn get_spanned_text<'a>(text: &'a str, tokens: &[Token<'_>]) -> &'a str {
    match tokens.first().zip(tokens.last()) {
        Some((first, last)) => &text[first.range.start..last.range.end],
        None => "",
    }
}

/// Consumes at least one character of `input`, which must not start with whitespace.
fn take_token<'a>(input: &mut &'a str) -> TokenKind<'a> {
    if let Some(rest) = input.strip_prefix(is_separator) {
        *input = rest;
        return TokenKind::Separator;
    }
    if input.starts_with(OPENING_BRACKETS) {
        let group = BracketedText::new(input);
        *input = group.after;
        return TokenKind::Group(group.inside);
    }
    if let Ok((rest, bonuses)) = parse_bonuses.parse_peek(input) {
        *input = rest;
        return TokenKind::Bonuses(bonuses);
    }
    // A lost line break can join a conjunction and a count: "or2 claws".
    if let Some(rest) = input.strip_prefix("or")
        && rest.starts_with(|next: char| next.is_ascii_digit())
    {
        *input = rest;
        return TokenKind::Word("or");
    }
    let mut previous = ' ';
    let word_end = input.find(|character: char| {
        // A space can be missing in front of a bonus: "greatsword+19".
        let starts_bonus = character == '+' && previous.is_alphabetic();
        previous = character;
        starts_bonus
            || character.is_whitespace()
            || is_separator(character)
            || OPENING_BRACKETS.contains(&character)
    });
    let (word, rest) = input.split_at(word_end.unwrap_or(input.len()));
    *input = rest;
    TokenKind::Word(word)
}

fn parse_bonuses(input: &mut &str) -> Result<Vec<i32>, EmptyError> {
    let first = parse_signed_number(input)?;
    let unsigned = |input: &mut &str| digit1.verify_map(strings::parse_integer).parse_next(input);
    let later_bonus = alt((parse_signed_number, unsigned));
    let mut bonuses: Vec<i32> = repeat(
        0..=MAX_ROLLS_PER_ATTACK,
        preceded((space0, '/', space0), later_bonus),
    )
    .parse_next(input)?;
    // The "+2" of "+2d6" is not a bonus.
    not(('d', digit1)).parse_next(input)?;
    bonuses.insert(0, first);
    Ok(bonuses)
}

/// Parses a number whose sign is printed, such as `+3` or `–1`.
pub(super) fn parse_signed_number(input: &mut &str) -> Result<i32, EmptyError> {
    let sign = one_of(|character| character == '+' || is_dash(character)).parse_next(input)?;
    let magnitude = preceded(opt(' '), digit1)
        .verify_map(strings::parse_integer)
        .parse_next(input)?;
    Ok(if sign == '+' { magnitude } else { -magnitude })
}

/// Parses a sum of dice and constants, such as `2d6+1d4 – 1`. Returns its terms with their signs.
pub(super) fn parse_terms(input: &mut &str) -> Result<Vec<String>, EmptyError> {
    let first = parse_term(input)?;
    let sign = one_of(|character| character == '+' || is_dash(character));
    // Books have the misprint "2d8++4".
    let later_term = (space0, sign, opt('+'), space0, parse_term).map(|(_, sign, _, _, term)| {
        let sign = if sign == '+' { '+' } else { '-' };
        format!("{sign}{term}")
    });
    let mut terms: Vec<String> = repeat(0.., later_term).parse_next(input)?;
    terms.insert(0, first.into());
    Ok(terms)
}

/// Parses dice or a constant. Dice with one side, which the smallest creatures have, are a constant.
fn parse_term<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    let term = (digit1, opt(('d', digit1))).take().parse_next(input)?;
    Ok(term.strip_suffix("d1").unwrap_or(term))
}

/// Returns whether `text` starts with dice, such as `2d6`.
pub(super) fn starts_with_dice(mut text: &str) -> bool {
    parse_term(&mut text).is_ok_and(|term| term.contains('d'))
}
