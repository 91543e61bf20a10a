//! A parsed formula: a sum of dice and of terms without dice.

use std::fmt;
use std::str::FromStr;

use super::error::FormulaError;
use super::expression::{self, Expression, Operator, VariableLookup};
use super::parse;
use super::pool::Dice;
use crate::limits::MAX_DICE_PER_FORMULA;

/// One of the numbers that a formula adds to its dice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Term<'a> {
    /// The name of the variable, if the term is a single variable.
    pub name: Option<&'a str>,
    /// Negated if the term is subtracted.
    pub value: i32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct SignedExpression {
    /// 1 or -1.
    sign: i32,
    expression: Expression,
}

/// Dice, numbers and variables, combined with `+ - * /`, `min(a, b)` and `max(a, b)`.
///
/// Division rounds down. Dice can only be added or subtracted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Formula {
    text: String,
    pub(super) dice: Vec<Dice>,
    constant_terms: Vec<SignedExpression>,
}

impl Formula {
    /// Lists the variable names from left to right, with repetitions.
    pub fn list_variables(&self) -> impl Iterator<Item = &str> {
        self.list_leaves().filter_map(Expression::get_variable_name)
    }

    /// Returns whether the formula rolls any dice.
    pub fn has_dice(&self) -> bool {
        !self.dice.is_empty()
    }

    /// Evaluates each term that the formula adds to its dice.
    ///
    /// # Errors
    ///
    /// Fails if `lookup` has no value for a variable, or if a value is out of range.
    pub fn evaluate_terms(
        &self,
        lookup: VariableLookup<'_>,
    ) -> Result<Vec<Term<'_>>, FormulaError> {
        self.constant_terms
            .iter()
            .map(|SignedExpression { sign, expression }| {
                Ok(Term {
                    name: expression.get_variable_name(),
                    value: sign * expression.evaluate_constant(lookup)?,
                })
            })
            .collect()
    }

    /// Evaluates the formula without its dice.
    ///
    /// # Errors
    ///
    /// Fails if `lookup` has no value for a variable, or if a value is out of range.
    pub fn evaluate_constant(&self, lookup: VariableLookup<'_>) -> Result<i32, FormulaError> {
        let terms = self.evaluate_terms(lookup)?;
        expression::check_magnitude(terms.iter().map(|term| i64::from(term.value)).sum())
    }

    fn list_leaves(&self) -> impl Iterator<Item = &Expression> {
        let mut leaves = Vec::new();
        for term in &self.constant_terms {
            term.expression.collect_leaves(&mut leaves);
        }
        leaves.into_iter()
    }

    /// Flattens the sums and differences in `expression` into dice and constant terms.
    fn add_terms(&mut self, sign: i32, expression: Expression) {
        match expression {
            Expression::Binary {
                operator: operator @ (Operator::Add | Operator::Subtract),
                left,
                right,
            } => {
                let right_sign = if operator == Operator::Add {
                    sign
                } else {
                    -sign
                };
                self.add_terms(sign, *left);
                self.add_terms(right_sign, *right);
            }
            Expression::Dice(dice) => self.dice.push(Dice {
                is_subtracted: sign < 0,
                ..dice
            }),
            // The parser represents `-x` as `0 - x`.
            Expression::Number(0) => {}
            expression => self
                .constant_terms
                .push(SignedExpression { sign, expression }),
        }
    }

    fn check_dice(&self) -> Result<(), FormulaError> {
        if self
            .list_leaves()
            .any(|leaf| matches!(leaf, Expression::Dice(_)))
        {
            return Err(FormulaError::NestedDice);
        }
        let die_count: u64 = self.dice.iter().map(|dice| u64::from(dice.count)).sum();
        if die_count > MAX_DICE_PER_FORMULA.into() || !self.dice.iter().all(Dice::is_valid) {
            return Err(FormulaError::InvalidDice);
        }
        Ok(())
    }
}

impl FromStr for Formula {
    type Err = FormulaError;

    fn from_str(text: &str) -> Result<Self, FormulaError> {
        let mut formula = Self {
            text: text.trim().into(),
            dice: Vec::new(),
            constant_terms: Vec::new(),
        };
        formula.add_terms(1, parse::parse_expression(text)?);
        formula.check_dice()?;
        Ok(formula)
    }
}

/// Formats the formula as it was written.
impl fmt::Display for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Evaluates `text` with `dex` set to 7.
    fn evaluate_text(text: &str) -> Result<i32, FormulaError> {
        text.parse::<Formula>()?
            .evaluate_constant(&|name| (name == "dex").then_some(7))
    }

    #[test]
    fn division_rounds_down() {
        assert_eq!(evaluate_text("(dex - 10) / 2"), Ok(-2));
        assert_eq!(evaluate_text("-(dex/2)"), Ok(-3));
        assert_eq!(evaluate_text("dex / -2"), Ok(-4));
    }

    #[test]
    fn products_have_precedence_over_sums() {
        assert_eq!(
            evaluate_text("MIN(6, 2 + 2*((Dex-1)/7)) - max(0, -1)"),
            Ok(2)
        );
    }

    #[test]
    fn invalid_formulas_return_specific_errors() {
        let nested_too_deeply = format!("{}1{}", "(".repeat(17), ")".repeat(17));
        for (text, expected) in [
            ("1/0", FormulaError::OutOfRange),
            ("1000 * 1001", FormulaError::OutOfRange),
            ("wis", FormulaError::MissingValue("wis".into())),
            ("2 * d6", FormulaError::NestedDice),
            ("d6 ? 2", FormulaError::Syntax("? 2".into())),
            (&nested_too_deeply, FormulaError::TooLong),
        ] {
            assert_eq!(evaluate_text(text), Err(expected), "{text}");
        }
    }

    #[test]
    fn invalid_dice_are_rejected() {
        for text in [
            "21d6",
            "d101",
            "d1",
            "0d6",
            "2d6kh3",
            "2d6kl0",
            "11d6 + 10d4",
        ] {
            assert_eq!(
                evaluate_text(text),
                Err(FormulaError::InvalidDice),
                "{text}"
            );
        }
    }
}
