//! Amounts: formulas without variables, in which dice may stand anywhere.

use std::fmt::{self, Write};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::error::FormulaError;
use super::expression::{Expression, Operator, check_magnitude};
use super::parse::parse_expression;
use super::pool::Dice;
use super::roller::Roller;
use crate::limits::{MAX_DICE_PER_AMOUNT, MAX_NUMBER_MAGNITUDE};

/// A number of hit points, rounds or copies, such as `12`, `24/2` or `(2d6+4)*2`.
///
/// Saved with fights as its `Display` text, which must therefore keep parsing.
///
/// ```
/// use ondeck::Seeded;
/// use ondeck::dice::Amount;
///
/// let amount: Amount = "(2d6+4)*2".parse()?;
/// assert!((12..=32).contains(&amount.roll(&mut Seeded::new(1)).total));
/// assert_eq!("24/5".parse::<Amount>()?.get_constant(), Some(4));
/// # Ok::<(), ondeck::dice::FormulaError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Amount(Expression);

/// The result of rolling an [`Amount`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RolledAmount {
    pub total: i32,
    /// The formula with the faces of its dice, such as "2d6 (3, 4) + 2". Empty without dice.
    pub explanation: String,
}

impl Amount {
    /// Returns the value, if the amount has no dice.
    pub fn get_constant(&self) -> Option<i32> {
        match self.0 {
            Expression::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Rolls the dice. The total saturates at [`MAX_NUMBER_MAGNITUDE`].
    pub fn roll(&self, roller: &mut dyn Roller) -> RolledAmount {
        if let Some(total) = self.get_constant() {
            let explanation = String::new();
            return RolledAmount { total, explanation };
        }
        let mut pool_faces = Vec::new();
        let total = evaluate_expression(&self.0, &mut |dice| {
            let faces: Vec<i32> = (0..dice.count)
                .map(|_| roller.roll(dice.sides).cast_signed())
                .collect();
            pool_faces.push(faces.clone());
            dice.sum_faces(faces)
        });
        let mut pool_faces = pool_faces.into_iter();
        let explanation = format_expression(&self.0, " ", &mut |dice| {
            let faces = pool_faces.next().unwrap_or_default();
            let faces: Vec<String> = faces.iter().map(i32::to_string).collect();
            format!("{dice} ({})", faces.join(", "))
        });
        RolledAmount { total, explanation }
    }

    /// Returns twice the total for average faces, by which amounts can be compared.
    pub(crate) fn estimate_double_total(&self) -> i32 {
        let min_total = evaluate_expression(&self.0, &mut |dice| *dice.get_range().start());
        let max_total = evaluate_expression(&self.0, &mut |dice| *dice.get_range().end());
        min_total.saturating_add(max_total)
    }

    /// Returns the sum of the dice alone, without the constants that are added to them.
    pub(crate) fn to_dice_only(&self) -> Self {
        let pools = list_pools(&self.0).into_iter().map(Expression::Dice);
        let sum = pools.reduce(|sum, pool| Expression::build_binary(Operator::Add, sum, pool));
        Self(sum.unwrap_or(Expression::Number(0)))
    }

    /// Adds `points`, merging them into a constant that the amount ends with.
    pub(crate) fn add_constant(&self, points: i32) -> Self {
        let (base, constant) = match &self.0 {
            Expression::Number(number) => return number.saturating_add(points).into(),
            Expression::Binary {
                operator,
                left,
                right,
            } => match (operator, &**right) {
                (Operator::Add, Expression::Number(number)) => (&**left, *number),
                (Operator::Subtract, Expression::Number(number)) => (&**left, -number),
                _ => (&self.0, 0),
            },
            expression => (expression, 0),
        };
        let sum = constant.saturating_add(points);
        let operator = match sum.signum() {
            0 => return Self(base.clone()),
            1 => Operator::Add,
            _ => Operator::Subtract,
        };
        Self(Expression::build_binary(
            operator,
            base.clone(),
            Expression::Number(sum.saturating_abs()),
        ))
    }

    pub(crate) fn add_amount(self, other: &Self) -> Self {
        Self(Expression::build_binary(
            Operator::Add,
            self.0,
            other.0.clone(),
        ))
    }

    pub(crate) fn multiply(self, factor: i32) -> Self {
        Self(Expression::build_binary(
            Operator::Multiply,
            self.0,
            Expression::Number(factor),
        ))
    }
}

impl From<i32> for Amount {
    fn from(number: i32) -> Self {
        Self(Expression::Number(number))
    }
}

impl FromStr for Amount {
    type Err = FormulaError;

    fn from_str(text: &str) -> Result<Self, FormulaError> {
        let expression = parse_expression(text)?;
        check_expression(&expression)?;
        let pools = list_pools(&expression);
        if pools.is_empty() {
            return Ok(expression.evaluate_constant(&|_| None)?.into());
        }
        let die_count: u64 = pools.iter().map(|dice| u64::from(dice.count)).sum();
        if die_count > MAX_DICE_PER_AMOUNT.into() || !pools.iter().all(Dice::is_valid) {
            return Err(FormulaError::InvalidAmountDice);
        }
        // The formatted text is what is saved, and it can be longer than `text`.
        let amount = Self(expression);
        parse_expression(&amount.to_string())?;
        Ok(amount)
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format_expression(&self.0, "", &mut Dice::to_string))
    }
}

impl TryFrom<String> for Amount {
    type Error = FormulaError;

    fn try_from(text: String) -> Result<Self, FormulaError> {
        text.parse()
    }
}

impl From<Amount> for String {
    fn from(amount: Amount) -> Self {
        amount.to_string()
    }
}

fn list_pools(expression: &Expression) -> Vec<Dice> {
    let mut leaves = Vec::new();
    expression.collect_leaves(&mut leaves);
    let mut pools = Vec::new();
    for leaf in leaves {
        if let Expression::Dice(dice) = leaf {
            pools.push(*dice);
        }
    }
    pools
}

/// Rejects everything that could make a roll fail: a variable, or a divisor that can be zero.
fn check_expression(expression: &Expression) -> Result<(), FormulaError> {
    match expression {
        Expression::Variable(name) => return Err(FormulaError::Syntax(name.clone())),
        Expression::Dice(_) => {}
        Expression::Number(number) => {
            check_magnitude((*number).into())?;
        }
        Expression::Binary {
            operator,
            left,
            right,
        } => {
            check_expression(left)?;
            check_expression(right)?;
            if *operator == Operator::Divide {
                match right.evaluate_constant(&|_| None) {
                    Err(FormulaError::NestedDice) => return Err(FormulaError::DivisionByDice),
                    Ok(0) | Err(_) => return Err(FormulaError::OutOfRange),
                    Ok(_) => {}
                }
            }
        }
    }
    Ok(())
}

/// Calls `sum_pool` for each pool of dice, from left to right.
fn evaluate_expression(expression: &Expression, sum_pool: &mut dyn FnMut(&Dice) -> i32) -> i32 {
    match expression {
        Expression::Number(number) => *number,
        Expression::Variable(_) => 0,
        Expression::Dice(dice) => sum_pool(dice),
        Expression::Binary {
            operator,
            left,
            right,
        } => {
            let left_value = evaluate_expression(left, sum_pool);
            let right_value = evaluate_expression(right, sum_pool);
            let value = operator.apply(left_value.into(), right_value.into());
            let limit = i64::from(MAX_NUMBER_MAGNITUDE);
            value.unwrap_or(0).clamp(-limit, limit) as i32
        }
    }
}

/// Calls `format_pool` for each pool of dice, from left to right. `spacing` surrounds operators.
fn format_expression(
    expression: &Expression,
    spacing: &str,
    format_pool: &mut dyn FnMut(&Dice) -> String,
) -> String {
    let (operator, left, right) = match expression {
        Expression::Number(number) => return number.to_string(),
        Expression::Variable(name) => return name.clone(),
        Expression::Dice(dice) => return format_pool(dice),
        Expression::Binary {
            operator,
            left,
            right,
        } => (*operator, left, right),
    };
    let mut left_text = format_expression(left, spacing, format_pool);
    let mut right_text = format_expression(right, spacing, format_pool);
    let symbol = match operator {
        Operator::Min => return format!("min({left_text},{spacing}{right_text})"),
        Operator::Max => return format!("max({left_text},{spacing}{right_text})"),
        Operator::Add => '+',
        Operator::Subtract => '-',
        Operator::Multiply => '*',
        Operator::Divide => '/',
    };
    if get_precedence(left) < get_precedence(expression) {
        left_text = format!("({left_text})");
    }
    if get_precedence(right) <= get_precedence(expression) {
        right_text = format!("({right_text})");
    }
    let _ = write!(left_text, "{spacing}{symbol}{spacing}{right_text}");
    left_text
}

fn get_precedence(expression: &Expression) -> u8 {
    match expression {
        Expression::Binary { operator, .. } => match operator {
            Operator::Add | Operator::Subtract => 0,
            Operator::Multiply | Operator::Divide => 1,
            Operator::Min | Operator::Max => 2,
        },
        _ => 2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct HighestFace;

    impl Roller for HighestFace {
        fn roll(&mut self, sides: u32) -> u32 {
            sides
        }
    }

    #[test]
    fn dice_are_rolled_wherever_they_stand() {
        let amount: Amount = "(2d6 + 4) * 2 - d4/3".parse().unwrap();
        let rolled = amount.roll(&mut HighestFace);
        assert_eq!(rolled.total, 31);
        assert_eq!(rolled.explanation, "(2d6 (6, 6) + 4) * 2 - 1d4 (4) / 3");
    }

    #[test]
    fn formatted_amount_parses_to_itself() {
        for text in ["-3", "40d6", "10-(d4-1)", "max(1,d6-2)*-2", "4d6kh3/(1+1)"] {
            let amount: Amount = text.parse().unwrap();
            assert_eq!(amount.to_string().parse(), Ok(amount), "{text}");
        }
    }

    #[test]
    fn total_saturates() {
        let amount: Amount = "1000d100*1000*1000".parse().unwrap();
        assert_eq!(amount.roll(&mut HighestFace).total, MAX_NUMBER_MAGNITUDE);
    }

    #[test]
    fn amounts_that_could_fail_to_roll_are_rejected() {
        for (text, expected) in [
            ("1001d6", FormulaError::InvalidAmountDice),
            ("6/(d2-1)", FormulaError::DivisionByDice),
            ("d6/0", FormulaError::OutOfRange),
            ("d6+str", FormulaError::Syntax("str".into())),
        ] {
            assert_eq!(text.parse::<Amount>(), Err(expected), "{text}");
        }
    }
}
