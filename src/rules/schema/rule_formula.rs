//! A formula that is parsed while the ruleset file is deserialized.

use std::ops::Deref;

use serde::Deserialize;

use super::value::NumberOrFormula;
use crate::dice::{Formula, FormulaError};

/// A number, or a formula in quotes.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(try_from = "NumberOrFormula")]
pub struct RuleFormula(#[cfg_attr(feature = "app", schemars(with = "NumberOrFormula"))] Formula);

impl TryFrom<NumberOrFormula> for RuleFormula {
    type Error = FormulaError;

    fn try_from(value: NumberOrFormula) -> Result<Self, FormulaError> {
        let text = match value {
            NumberOrFormula::Number(number) => number.to_string(),
            NumberOrFormula::Formula(text) => text,
        };
        text.parse().map(Self)
    }
}

impl Deref for RuleFormula {
    type Target = Formula;

    fn deref(&self) -> &Formula {
        &self.0
    }
}
