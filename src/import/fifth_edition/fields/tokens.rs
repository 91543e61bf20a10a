//! The words, numbers and lists that the parsers of all lines share.

use winnow::ascii::space0;
use winnow::combinator::{alt, preceded};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::take_while;

use crate::dice::Amount;
use crate::import::number_parser::is_dash;
use crate::{limits, strings};

/// Returns the form of `text` that the parsers match: one line in lower case, with ASCII dashes.
pub(super) fn normalize_prose(text: &str) -> String {
    // An em dash sets off a clause, and is never a minus sign.
    let text = text.to_lowercase().replace('—', ", ").replace(is_dash, "-");
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ").replace('’', "'")
}

pub(super) fn split_words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// Returns the part of `label` in front of its parentheses, such as "Fire Breath".
pub(super) fn get_base_name(label: &str) -> &str {
    let name = label.split('(').next().unwrap_or_default();
    name.trim_matches(|character: char| character.is_whitespace() || ".*".contains(character))
}

/// Removes the parentheses from `text` if one pair encloses all of it.
pub(super) fn strip_parentheses(text: &str) -> &str {
    let text = text.trim();
    let inner_text = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    let is_one_pair = |inner_text: &&str| inner_text.find('(') <= inner_text.find(')');
    inner_text.filter(is_one_pair).unwrap_or(text).trim()
}

/// Converts a formula with dice, such as `2d6 – 1`, to an amount.
pub(super) fn convert_dice(text: &str) -> Option<Amount> {
    if text.len() > limits::MAX_FORMULA_CHARS {
        return None;
    }
    let formula = text.to_lowercase().replace(is_dash, "-").replace(' ', "");
    let amount: Amount = formula.replace("+-", "-").parse().ok()?;
    amount.get_constant().is_none().then_some(amount)
}

pub(super) fn parse_unsigned(input: &mut &str) -> Result<i32, EmptyError> {
    take_while(1.., '0'..='9')
        .verify_map(strings::parse_integer)
        .parse_next(input)
}

/// Parses `+4` or `- 1` in normalized prose.
pub(super) fn parse_signed(input: &mut &str) -> Result<i32, EmptyError> {
    let sign = alt(('+'.value(1), '-'.value(-1))).parse_next(input)?;
    Ok(sign * preceded(space0, parse_unsigned).parse_next(input)?)
}

/// Returns the number that follows the first `prefix` in `prose` that is followed by one.
pub(super) fn find_number_after(prose: &str, prefix: &str) -> Option<i32> {
    prose.match_indices(prefix).find_map(|(index, _)| {
        let mut rest = prose[index + prefix.len()..].trim_start();
        parse_unsigned(&mut rest).ok()
    })
}
