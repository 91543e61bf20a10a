//! Parses numbers as books print them and spreadsheets save them: `–1`, `+16M/–4`, `84 (8d8+48)`.

use winnow::combinator::{alt, not, opt, preceded, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use crate::{limits, strings};

const DASHES: [char; 7] = ['-', '‐', '‑', '‒', '–', '—', '−'];
const THOUSANDS_SEPARATORS: [char; 7] = [',', '.', '\'', '’', ' ', '\u{a0}', '\u{202f}'];
const DECIMAL_SEPARATORS: [char; 2] = ['.', ','];
const THOUSANDS_GROUP_DIGITS: usize = 3;
/// Prefixes that keep a spreadsheet from evaluating `+6` as a formula.
const FORMULA_ESCAPES: [char; 3] = ['\'', '=', '"'];
/// Footnote marks after an initiative total, such as the M of a mythic creature.
const TOTAL_MARKERS: [char; 9] = ['M', 'm', 'A', 'a', 'ᴹ', '[', ']', '*', ' '];
const BLANK_PLACEHOLDERS: [&str; 5] = ["n/a", "na", "none", "null", "?"];
const FLAT_FOOTED_LABELS: [&str; 3] = ["footed", "flat", "ff"];
const MAX_AC_SEARCH_CHARS: usize = 120;
const MAX_SCIENTIFIC_BYTES: usize = 24;

/// The reason why text is not an integer. Each message follows the quoted text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(super) enum NumberParseError {
    #[error("is not a number")]
    NotNumeric,
    #[error("is not a plain whole number")]
    NotInteger,
    #[error("could be thousands or a decimal; write it with no separator")]
    AmbiguousSeparator,
    #[error("is not within {} of zero", limits::MAX_NUMBER_MAGNITUDE)]
    OutOfRange,
}

/// The integer at the start of a text.
pub(super) struct LeadingNumber<'a> {
    pub value: i32,
    /// The text after the number.
    pub remainder: &'a str,
}

/// A sign, digits, and optionally a separator with more digits.
struct Numeral<'a> {
    sign: i32,
    leading_digits: &'a str,
    suffix: Option<NumeralSuffix<'a>>,
}

/// A thousands group or a decimal fraction.
struct NumeralSuffix<'a> {
    separator: char,
    digits: &'a str,
}

/// Returns whether `cell` is empty or a placeholder for "no value".
pub(super) fn is_blank(cell: &str) -> bool {
    let is_filler = |character: char| is_dash(character) || character.is_whitespace();
    cell.chars().all(is_filler)
        || BLANK_PLACEHOLDERS
            .iter()
            .any(|placeholder| placeholder.eq_ignore_ascii_case(cell))
}

pub(super) fn is_dash(character: char) -> bool {
    DASHES.contains(&character)
}

/// Splits `text` into the integer that it starts with and the remainder.
pub(super) fn parse_leading_number(text: &str) -> Result<LeadingNumber<'_>, NumberParseError> {
    if let Some(value) = parse_scientific_notation(text) {
        return Ok(LeadingNumber {
            value,
            remainder: "",
        });
    }
    let mut remainder = text.trim_start().trim_start_matches(FORMULA_ESCAPES);
    let numeral =
        parse_numeral(&mut remainder).map_err(|EmptyError| NumberParseError::NotNumeric)?;
    let digits = numeral.join_integer_digits()?;
    expect_end_of_number(&mut remainder).map_err(|EmptyError| NumberParseError::NotInteger)?;
    let magnitude = strings::parse_integer(&digits).ok_or(NumberParseError::OutOfRange)?;
    Ok(LeadingNumber {
        value: numeral.sign * magnitude,
        remainder,
    })
}

/// Parses the integer that `text` starts with, and ignores the remainder.
pub(super) fn parse_number(text: &str) -> Result<i32, NumberParseError> {
    Ok(parse_leading_number(text)?.value)
}

/// Parses the initiative total of each turn from `+16M/–4`.
///
/// A total in parentheses applies only in some circumstance, and is ignored.
pub(super) fn parse_initiative_totals(mut text: &str) -> Result<Vec<i32>, NumberParseError> {
    let mut totals = Vec::new();
    loop {
        let total = parse_leading_number(text)?;
        totals.push(total.value);
        let remainder = total.remainder.trim_start_matches(TOTAL_MARKERS);
        match remainder.strip_prefix('/') {
            Some(next_total) => text = next_total,
            None => return Ok(totals),
        }
    }
}

/// Parses the maximum hit points from `20` or `12/20`.
pub(super) fn parse_hit_points(text: &str) -> Result<i32, NumberParseError> {
    let first = parse_leading_number(text)?;
    match first.remainder.trim_start().strip_prefix('/') {
        Some(second_text) => Ok(first.value.max(parse_number(second_text)?)),
        None => Ok(first.value),
    }
}

/// Finds the flat-footed AC in `15, touch 10, flat-footed 13`.
pub(super) fn find_flat_footed_ac(armor_class_text: &str) -> Option<i32> {
    let search_window: String = armor_class_text
        .chars()
        .take(MAX_AC_SEARCH_CHARS)
        .map(|character| character.to_ascii_lowercase())
        .collect();
    FLAT_FOOTED_LABELS.iter().find_map(|label| {
        let (_, value_text) = search_window.split_once(label)?;
        parse_number(value_text.trim_start_matches(':')).ok()
    })
}

impl Numeral<'_> {
    /// Returns the digits of the integer, with a thousands group joined or a zero fraction dropped.
    fn join_integer_digits(&self) -> Result<String, NumberParseError> {
        let Some(NumeralSuffix { separator, digits }) = self.suffix else {
            return Ok(self.leading_digits.into());
        };
        if DECIMAL_SEPARATORS.contains(&separator) && digits == "000" {
            Err(NumberParseError::AmbiguousSeparator)
        } else if digits.len() == THOUSANDS_GROUP_DIGITS {
            Ok([self.leading_digits, digits].concat())
        } else if digits.contains(|digit| digit != '0') {
            Err(NumberParseError::NotInteger)
        } else {
            Ok(self.leading_digits.into())
        }
    }
}

/// Parses an integer from a cell that is formatted as `1.20E+01`.
fn parse_scientific_notation(text: &str) -> Option<i32> {
    if text.len() > MAX_SCIENTIFIC_BYTES || !text.contains(['e', 'E']) {
        return None;
    }
    let value: f64 = text.replace(',', ".").parse().ok()?;
    strings::parse_integer(&value.to_string())
}

fn parse_numeral<'a>(input: &mut &'a str) -> Result<Numeral<'a>, EmptyError> {
    let sign = opt(parse_sign).parse_next(input)?;
    let leading_digits = parse_digits(input)?;
    let suffix = opt(parse_numeral_suffix).parse_next(input)?;
    Ok(Numeral {
        sign: sign.unwrap_or(1),
        leading_digits,
        suffix,
    })
}

/// Parses a plus or a dash, and at most one space after it, as 1 or -1.
fn parse_sign(input: &mut &str) -> Result<i32, EmptyError> {
    let sign = alt(('+'.value(1), one_of(DASHES).value(-1)));
    terminated(sign, opt(one_of(char::is_whitespace))).parse_next(input)
}

fn parse_numeral_suffix<'a>(input: &mut &'a str) -> Result<NumeralSuffix<'a>, EmptyError> {
    let group_digits = parse_digits.verify(|digits: &str| digits.len() == THOUSANDS_GROUP_DIGITS);
    let thousands_group = (one_of(THOUSANDS_SEPARATORS), group_digits);
    let fraction = (one_of(DECIMAL_SEPARATORS), parse_digits);
    let (separator, digits) = alt((thousands_group, fraction)).parse_next(input)?;
    Ok(NumeralSuffix { separator, digits })
}

/// Fails if the digits before `input` only start something else: `2d6`, `5-10`, `08-Dec`, `50%`.
///
/// Consumes nothing.
fn expect_end_of_number(input: &mut &str) -> Result<(), EmptyError> {
    let more_digits = preceded(
        one_of(['d', 'D', 'e', 'E', '+', '.', ',', ':']),
        (opt('+'), parse_digits),
    );
    not(alt((more_digits.void(), one_of(DASHES).void(), '%'.void()))).parse_next(input)
}

fn parse_digits<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    take_while(1.., '0'..='9').parse_next(input)
}

#[cfg(test)]
mod tests {
    use super::NumberParseError::{AmbiguousSeparator, NotInteger, NotNumeric, OutOfRange};
    use super::*;

    #[test]
    fn parses_printed_number_formats() {
        let cases = [
            ("–1", -1),
            ("+ 3", 3),
            ("'+6", 6),
            ("15.0", 15),
            ("-2,00", -2),
            ("1,200", 1200),
            ("1.2E+01", 12),
            ("9 each (2d8)", 9),
        ];
        for (text, expected) in cases {
            assert_eq!(parse_number(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn rejects_text_that_is_not_an_integer() {
        let cases = [
            ("2d6", NotInteger),
            ("1.5", NotInteger),
            ("1.25E+1", NotInteger),
            ("5-10", NotInteger),
            ("08-Dec", NotInteger),
            ("50%", NotInteger),
            ("1,234,567", NotInteger),
            ("3+1", NotInteger),
            ("6.000", AmbiguousSeparator),
            ("99999999999", OutOfRange),
            ("(1)", NotNumeric),
        ];
        for (text, expected) in cases {
            assert_eq!(parse_number(text), Err(expected), "{text}");
        }
    }

    #[test]
    fn splits_initiative_totals_only_at_a_slash() {
        let cases = [
            ("+16M/–4, dual initiative", vec![16, -4]),
            ("+10 / -10M", vec![10, -10]),
            ("+3 (+5/+1 in forests)", vec![3]),
        ];
        for (text, expected) in cases {
            assert_eq!(parse_initiative_totals(text), Ok(expected), "{text}");
        }
    }
}
