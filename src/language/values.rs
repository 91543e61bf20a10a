//! Parsers for single values.
//!
//! The `subject` parameters name the key or the command in an error message, such as "`hp`".

use strum::VariantArray;

use crate::dice::{Amount, FormulaError};
use crate::encounter::{Refusal, return_error};
use crate::rules::{Bonus, UNTYPED};
use crate::{limits, strings};

const BOOLEAN_KEYWORDS: [(&str, bool); 6] = [
    ("yes", true),
    ("no", false),
    ("on", true),
    ("off", false),
    ("true", true),
    ("false", false),
];

/// The boolean keywords that an error message suggests.
const SUGGESTED_BOOLEAN_KEYWORDS: [&str; 4] = ["yes", "no", "on", "off"];

pub(super) fn parse_number(subject: &str, token: &str) -> Result<i32, Refusal> {
    if let Some(number) = strings::parse_integer(token) {
        return Ok(number);
    }
    let is_numeric = token.contains(|character: char| character.is_ascii_digit())
        && token
            .chars()
            .all(|character| matches!(character, '0'..='9' | '+' | '-'));
    if is_numeric {
        return_error!(
            Limit,
            "{subject} takes a whole number within {} of zero, not `{token}`",
            limits::MAX_NUMBER_MAGNITUDE
        );
    }
    return_error!(BadValue, "{subject} takes a whole number, not `{token}`")
}

/// Parses a whole number, or a formula such as `2d6+3`.
pub(super) fn parse_amount(subject: &str, text: &str) -> Result<Amount, Refusal> {
    if let Some(number) = strings::parse_integer(text) {
        return Ok(number.into());
    }
    let digits = text.trim_start_matches(['+', '-']);
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return parse_number(subject, text).map(Amount::from);
    }
    match text.parse() {
        Ok(amount) => Ok(amount),
        Err(FormulaError::Syntax(_)) => return_error!(
            BadValue,
            "{subject} takes a whole number or a formula such as 2d6+3, not `{text}`"
        ),
        Err(error @ FormulaError::DivisionByDice) => {
            return_error!(BadValue, "{subject} cannot take `{text}`: {error}")
        }
        Err(error) => return_error!(Limit, "{subject} cannot take `{text}`: {error}"),
    }
}

pub(super) fn find_boolean(token: &str) -> Option<bool> {
    BOOLEAN_KEYWORDS
        .into_iter()
        .find(|(keyword, _)| strings::equals_ignore_case(keyword, token))
        .map(|(_, value)| value)
}

pub(super) fn parse_boolean(subject: &str, token: &str) -> Result<bool, Refusal> {
    match find_boolean(token) {
        Some(value) => Ok(value),
        None => reject_keyword(subject, token, &SUGGESTED_BOOLEAN_KEYWORDS),
    }
}

/// An enum whose variants are written as keywords.
pub(super) trait KeywordEnum: VariantArray + Copy + Into<&'static str> {
    fn list_keywords() -> Vec<&'static str> {
        Self::VARIANTS.iter().copied().map(Into::into).collect()
    }

    /// Finds the variant whose keyword is `token`, ignoring case.
    fn find_variant(token: &str) -> Option<Self> {
        Self::VARIANTS
            .iter()
            .copied()
            .find(|&variant| strings::equals_ignore_case(variant.into(), token))
    }

    fn parse_variant(subject: &str, token: &str) -> Result<Self, Refusal> {
        match Self::find_variant(token) {
            Some(variant) => Ok(variant),
            None => reject_keyword(subject, token, &Self::list_keywords()),
        }
    }
}

impl<T: VariantArray + Copy + Into<&'static str>> KeywordEnum for T {}

pub(super) fn reject_keyword<T>(
    subject: &str,
    token: &str,
    keywords: &[&str],
) -> Result<T, Refusal> {
    return_error!(
        BadValue,
        "{subject} takes {}, not `{token}`{}",
        strings::format_list(keywords, "or"),
        strings::format_suggestions(token, keywords.iter().copied())
    )
}

/// Parses `VALUE` or `VALUE:TYPE`.
pub(super) fn parse_bonus(text: &str) -> Result<Bonus, Refusal> {
    let (value, type_name) = text.split_once(':').unwrap_or((text, ""));
    if type_name.chars().count() > limits::MAX_NAME_CHARS {
        return_error!(
            Limit,
            "a type of bonus has at most {} characters",
            limits::MAX_NAME_CHARS
        );
    }
    let type_name = strings::fold_case(type_name.trim());
    let is_typed = !type_name.is_empty() && type_name != UNTYPED;
    Ok(Bonus {
        value: parse_number("`bonus`", value)?,
        bonus_type: is_typed.then_some(type_name),
    })
}

/// Splits the value of `on=` or `off=` into an entry name and an optional switch number.
pub(super) fn split_switch_target(text: &str) -> (&str, Option<usize>) {
    if let Some((entry_name, suffix)) = text.rsplit_once(':')
        && let Ok(switch_number) = suffix.parse()
    {
        return (entry_name, Some(switch_number));
    }
    (text, None)
}
