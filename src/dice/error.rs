//! The errors of parsing and evaluating formulas, and of totalling faces.

use crate::limits::{
    MAX_DICE_PER_AMOUNT, MAX_DICE_PER_FORMULA, MAX_DIE_SIDES, MAX_FORMULA_CHARS,
    MAX_FORMULA_NESTING, MAX_NUMBER_MAGNITUDE,
};
use crate::strings;

/// The reason why a formula cannot be parsed or evaluated.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FormulaError {
    /// The text has a syntax error. Holds the unparsed remainder, which may be empty.
    #[error("cannot read the formula {}", describe_remainder(.0))]
    Syntax(String),
    /// The text exceeds [`MAX_FORMULA_CHARS`] or [`MAX_FORMULA_NESTING`].
    #[error(
        "a formula has at most {MAX_FORMULA_CHARS} characters, \
         and brackets {MAX_FORMULA_NESTING} deep"
    )]
    TooLong,
    /// The number of dice, of their sides or of kept dice is out of range.
    #[error(
        "a formula rolls up to {MAX_DICE_PER_FORMULA} dice of 2 to {MAX_DIE_SIDES} sides, \
         and keeps no more than it rolls"
    )]
    InvalidDice,
    /// Like `InvalidDice`, for an [`Amount`](super::Amount).
    #[error(
        "an amount rolls up to {MAX_DICE_PER_AMOUNT} dice of 2 to {MAX_DIE_SIDES} sides, \
         and keeps no more than it rolls"
    )]
    InvalidAmountDice,
    /// An [`Amount`](super::Amount) has dice in a divisor.
    #[error("an amount cannot be divided by dice")]
    DivisionByDice,
    /// Dice are multiplied, divided or passed to a function.
    #[error("dice can only be added or subtracted")]
    NestedDice,
    /// The variable with this name has no value.
    #[error("`{0}` has no value")]
    MissingValue(String),
    /// The formula divides by zero, or a value exceeds [`MAX_NUMBER_MAGNITUDE`].
    #[error("the formula divides by zero or goes past {MAX_NUMBER_MAGNITUDE}")]
    OutOfRange,
}

fn describe_remainder(remainder: &str) -> String {
    if remainder.is_empty() {
        "to its end".into()
    } else {
        format!("from `{remainder}`")
    }
}

/// The reason why a list of faces cannot be the result of a roll.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FaceError {
    /// The roll has `expected` dice, but `actual` faces were given.
    #[error("that takes {}, not {actual}", strings::format_count(*expected, "face"))]
    WrongCount { expected: u32, actual: usize },
    /// `face` is not in `1..=sides`.
    #[error("a d{sides} has no {face}")]
    OutOfRange { sides: u32, face: i32 },
}
