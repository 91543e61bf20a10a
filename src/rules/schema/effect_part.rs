//! The keys of an `[effects]` entry that change numbers.

use indexmap::IndexMap;
use serde::Deserialize;

use super::rule_formula::RuleFormula;

/// What else an effect does to numbers, with another type or under other circumstances.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct EffectPart {
    /// What it adds to each number, such as `{ ac = 1 }`.
    pub adds: IndexMap<String, RuleFormula>,
    /// The type of those bonuses and penalties; by default untyped.
    #[serde(rename = "type")]
    pub bonus_type: Option<String>,
    /// The circumstance in which it applies, which makes it a reminder that is never counted.
    pub when: Option<String>,
    /// The lowest `value` at which it applies.
    pub from_value: Option<i32>,
    /// What an ability score or AC counts as.
    pub sets: IndexMap<String, RuleFormula>,
    /// What stands in for a lower printed AC, before anything is added.
    pub base: IndexMap<String, RuleFormula>,
    /// The lowest AC, after everything is added.
    pub at_least: IndexMap<String, RuleFormula>,
    /// The rolls that are made twice, keeping the better.
    pub advantage: Vec<String>,
    /// The rolls that are made twice, keeping the worse.
    pub disadvantage: Vec<String>,
    /// The saves that fail with no roll.
    pub fails: Vec<String>,
    /// Whether AC is as when flat-footed.
    pub flat_footed: bool,
    /// A reminder to show beside each number.
    pub notes: IndexMap<String, String>,
}
