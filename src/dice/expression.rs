//! The syntax tree of a formula, and its evaluation.

use super::error::FormulaError;
use super::pool::Dice;
use crate::limits::MAX_NUMBER_MAGNITUDE;

/// A function that returns the value of a variable, or `None` if it has none.
pub type VariableLookup<'a> = &'a dyn Fn(&str) -> Option<i32>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

impl Operator {
    /// Returns `None` for a division by zero. The operands fit in `i32`, so nothing overflows.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Add => Some(left + right),
            Self::Subtract => Some(left - right),
            Self::Multiply => Some(left * right),
            // Games round down, as Euclidean division by a positive number does.
            Self::Divide => (left * right.signum()).checked_div_euclid(right.abs()),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Expression {
    Number(i32),
    Variable(String),
    Dice(Dice),
    Binary {
        operator: Operator,
        left: Box<Self>,
        right: Box<Self>,
    },
}

impl Expression {
    pub fn build_binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary {
            operator,
            left: Box::new(left),
            right: Box::new(right),
        }
    }

    pub fn get_variable_name(&self) -> Option<&str> {
        match self {
            Self::Variable(name) => Some(name),
            _ => None,
        }
    }

    /// Appends the leaves of the tree to `leaves`, from left to right.
    pub fn collect_leaves<'a>(&'a self, leaves: &mut Vec<&'a Self>) {
        match self {
            Self::Binary { left, right, .. } => {
                left.collect_leaves(leaves);
                right.collect_leaves(leaves);
            }
            leaf => leaves.push(leaf),
        }
    }

    pub fn evaluate_constant(&self, lookup: VariableLookup<'_>) -> Result<i32, FormulaError> {
        let value = match self {
            Self::Number(number) => i64::from(*number),
            Self::Variable(name) => match lookup(name) {
                Some(value) => i64::from(value),
                None => return Err(FormulaError::MissingValue(name.clone())),
            },
            Self::Dice(_) => return Err(FormulaError::NestedDice),
            Self::Binary {
                operator,
                left,
                right,
            } => {
                let left_value = left.evaluate_constant(lookup)?;
                let right_value = right.evaluate_constant(lookup)?;
                operator
                    .apply(left_value.into(), right_value.into())
                    .ok_or(FormulaError::OutOfRange)?
            }
        };
        check_magnitude(value)
    }
}

/// Narrows `value` to `i32` if it is within [`MAX_NUMBER_MAGNITUDE`] of zero.
pub(super) fn check_magnitude(value: i64) -> Result<i32, FormulaError> {
    match i32::try_from(value) {
        Ok(value) if (-MAX_NUMBER_MAGNITUDE..=MAX_NUMBER_MAGNITUDE).contains(&value) => Ok(value),
        _ => Err(FormulaError::OutOfRange),
    }
}
