//! The number by which a game rates a creature's strength.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::strings::parse_integer;

/// Ratings are counted in this fraction of 1, of which 1/8, 1/6, 1/4 and 1/3 are all multiples.
const UNITS_PER_POINT: i32 = 24;
const MAX_MAGNITUDE: i32 = 1_000;

/// The other spellings of each fraction. Spreadsheets and JSON round the decimals.
const FRACTION_SPELLINGS: [(i32, &[&str]); 5] = [
    (2, &["½", ".5"]),
    (3, &["⅓", ".33", ".34"]),
    (4, &["¼", ".25"]),
    (6, &["⅙", ".16", ".17"]),
    (8, &["⅛", ".12", ".13"]),
];

/// A challenge rating or a creature's level: a whole number, or a fraction such as 1/3.
///
/// It is serialized as printed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ChallengeRating(i32);

/// The text is not a [`ChallengeRating`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("a CR is a whole number up to {MAX_MAGNITUDE}, or 1/2, 1/3, 1/4, 1/6 or 1/8, not `{0}`")]
pub struct ChallengeRatingError(String);

impl ChallengeRating {
    /// Returns `None` if `value` is out of range.
    pub fn from_integer(value: i32) -> Option<Self> {
        let range = -MAX_MAGNITUDE..=MAX_MAGNITUDE;
        range
            .contains(&value)
            .then(|| Self(value * UNITS_PER_POINT))
    }

    /// Returns `None` for a fraction.
    pub fn to_integer(self) -> Option<i32> {
        (self.0 % UNITS_PER_POINT == 0).then_some(self.0 / UNITS_PER_POINT)
    }

    /// Returns an integer that orders as the rating does, for an index.
    pub fn to_sort_key(self) -> i32 {
        self.0
    }

    fn find_fraction(text: &str) -> Option<Self> {
        let decimal = text.strip_prefix('0').unwrap_or(text);
        for (denominator, spellings) in FRACTION_SPELLINGS {
            let is_spelled = spellings.iter().any(|spelling| {
                let rest = decimal.strip_prefix(spelling);
                rest.is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()))
            });
            if is_spelled || text == format!("1/{denominator}") {
                return Some(Self(UNITS_PER_POINT / denominator));
            }
        }
        None
    }
}

impl FromStr for ChallengeRating {
    type Err = ChallengeRatingError;

    fn from_str(text: &str) -> Result<Self, ChallengeRatingError> {
        let compact_text = text.replace(char::is_whitespace, "").replace('⁄', "/");
        let integer_text = match compact_text.split_once('.') {
            Some((integer_text, decimals)) if decimals.trim_matches('0').is_empty() => integer_text,
            _ => &compact_text,
        };
        parse_integer(integer_text)
            .and_then(Self::from_integer)
            .or_else(|| Self::find_fraction(&compact_text))
            .ok_or_else(|| ChallengeRatingError(text.trim().into()))
    }
}

impl fmt::Display for ChallengeRating {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_integer() {
            Some(value) => value.fmt(formatter),
            None => write!(formatter, "1/{}", UNITS_PER_POINT / self.0),
        }
    }
}

impl TryFrom<String> for ChallengeRating {
    type Error = ChallengeRatingError;

    fn try_from(text: String) -> Result<Self, ChallengeRatingError> {
        text.parse()
    }
}

impl From<ChallengeRating> for String {
    fn from(rating: ChallengeRating) -> Self {
        rating.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_formatted_as_printed() {
        for (text, expected) in [
            ("7", "7"),
            ("7.000", "7"),
            ("0", "0"),
            ("0.0", "0"),
            ("–1", "-1"),
            ("1 / 3", "1/3"),
            ("0.3333333", "1/3"),
            ("0.125", "1/8"),
            ("0.500", "1/2"),
            ("¼", "1/4"),
        ] {
            let rating: ChallengeRating = text.parse().unwrap();
            assert_eq!(rating.to_string(), expected, "{text}");
        }
    }

    #[test]
    fn other_text_is_rejected() {
        for text in ["", "1/0", "2/3", "1.5", "0.7", "high", "1001"] {
            assert!(text.parse::<ChallengeRating>().is_err(), "{text}");
        }
    }

    #[test]
    fn fractions_sort_between_zero_and_one() {
        let ratings = ["-1", "0", "1/8", "1/6", "1/4", "1/3", "1/2", "1", "10"]
            .map(|text| text.parse::<ChallengeRating>().unwrap());
        assert!(ratings.is_sorted());
    }
}
