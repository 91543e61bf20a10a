//! Values that a ruleset file can write in more than one form.

use serde::Deserialize;

/// A number, or a formula in quotes.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "expected a whole number, or a formula in quotes"
)]
#[serde(rename = "Amount")]
pub enum NumberOrFormula {
    /// A number.
    Number(i32),
    /// A formula.
    Formula(String),
}

/// One text, or a list of them.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "expected text in quotes, or a list of such texts"
)]
#[serde(rename = "Texts")]
pub enum StringOrList {
    /// One.
    One(String),
    /// Several.
    Several(Vec<String>),
}

impl StringOrList {
    pub(in crate::rules) fn as_slice(&self) -> &[String] {
        match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::Several(texts) => texts,
        }
    }
}
