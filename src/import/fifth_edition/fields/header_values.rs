//! Parses the values of header lines: a number with a note, lists of bonuses, and the CR.

use super::tokens::strip_parentheses;
use crate::creature::Skill;
use crate::import::number_parser::{self, LeadingNumber, NumberParseError, is_dash};
use crate::import::record_error::RecordError;
use crate::import::text::{capitalize_words, split_list};
use crate::limits;
use crate::rules::ChallengeRating;

/// What can follow a number that is only the first term of a formula, as in "11 + the spell's level".
const OPERATORS: [&str; 5] = ["+", "plus ", "times ", "×", "per "];

/// A list such as "Perception +4, Stealth +6 (+8 in fog)".
#[derive(Default)]
pub(super) struct BonusList<'a> {
    pub bonuses: Vec<Skill>,
    /// The items that are not a name with a bonus.
    pub other_items: Vec<&'a str>,
}

/// A line such as "10 (XP 5,900; PB +4)".
pub(super) struct ChallengeLine<'a> {
    pub rating: ChallengeRating,
    /// The text after the rating, without its parentheses.
    pub note: &'a str,
}

/// Parses the number that `text` starts with. Returns `None` for words or a formula.
///
/// `label` names the line in an error.
pub(super) fn parse_fixed_number<'a>(
    label: &str,
    text: &'a str,
) -> Result<Option<LeadingNumber<'a>>, RecordError> {
    match number_parser::parse_leading_number(text) {
        Ok(number) => {
            let note = number.remainder.trim_start();
            let is_formula = OPERATORS.iter().any(|operator| note.starts_with(operator));
            Ok((!is_formula).then_some(number))
        }
        Err(NumberParseError::NotNumeric | NumberParseError::NotInteger) => Ok(None),
        Err(error) => Err(RecordError::from_invalid_number(label, text, error)),
    }
}

pub(super) fn parse_bonus_list(text: &str) -> BonusList<'_> {
    let mut list = BonusList::default();
    for item in split_list(text, &[',', ';']).into_iter() {
        match parse_named_bonus(item) {
            Some(bonus) => list.bonuses.push(bonus),
            None => list.other_items.push(item),
        }
    }
    list
}

fn parse_named_bonus(item: &str) -> Option<Skill> {
    let starts_number = |character: char| character == '+' || character.is_ascii_digit();
    let mut number_index = item.find(starts_number)?;
    if let Some(name) = item[..number_index].trim_end().strip_suffix(is_dash) {
        number_index = name.len();
    }
    let (name, number_text) = item.split_at(number_index);
    let name = capitalize_words(name.trim_end_matches([' ', ':']));
    let number_text = number_text.strip_prefix("+-").map_or_else(
        || number_text.to_owned(),
        |magnitude| format!("-{magnitude}"),
    );
    let number = parse_fixed_number("", &number_text).ok()??;
    let is_name = name.starts_with(char::is_alphabetic) && name.len() <= limits::MAX_NAME_CHARS;
    is_name.then(|| Skill {
        name,
        bonus: number.value,
        note: strip_parentheses(number.remainder.trim_end_matches('.')).into(),
    })
}

pub(super) fn parse_challenge(text: &str) -> Option<ChallengeLine<'_>> {
    let rating_end = text.find([' ', '(', ',', ';']).unwrap_or(text.len());
    let (rating_text, note) = text.split_at(rating_end);
    Some(ChallengeLine {
        rating: rating_text.parse().ok()?,
        note: strip_parentheses(note.trim_start_matches([',', ';'])),
    })
}
