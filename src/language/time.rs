//! Parses the arguments of `wait` and `rest`.

use strum::VariantArray;

use super::parser::ParseResult;
use super::values::{KeywordEnum, parse_amount, reject_keyword};
use crate::encounter::{Command, RestKind, TimeSpan, TimeUnit};

/// Accepts `2 hours`, `1 hour`, `10 min` and `8h`.
pub(super) fn parse_wait(arguments: &[String]) -> ParseResult {
    let text = arguments.join(" ");
    let amount_text = text.trim_end_matches(char::is_alphabetic);
    let unit_text = &text[amount_text.len()..];
    if amount_text.is_empty() || unit_text.is_empty() {
        return Ok(None);
    }
    let amount = parse_amount("`wait`", amount_text.trim())?;
    match find_time_unit(unit_text) {
        Some(unit) => Ok(Some(Command::Wait(TimeSpan { amount, unit }))),
        None => reject_keyword("`wait`", unit_text, &TimeUnit::list_keywords()),
    }
}

/// Finds the unit that the non-empty `text` spells or abbreviates.
fn find_time_unit(text: &str) -> Option<TimeUnit> {
    match text.to_ascii_lowercase().as_str() {
        "mins" => Some(TimeUnit::Minutes),
        "hr" | "hrs" => Some(TimeUnit::Hours),
        prefix => TimeUnit::VARIANTS
            .iter()
            .copied()
            .find(|unit| <&str>::from(unit).starts_with(prefix)),
    }
}

pub(super) fn parse_rest(arguments: &[String]) -> ParseResult {
    let kind = match arguments {
        [] => RestKind::Long,
        [keyword] => RestKind::parse_variant("`rest`", keyword)?,
        _ => return Ok(None),
    };
    Ok(Some(Command::Rest(kind)))
}
