//! The `[abilities]` table.

use serde::Deserialize;

use super::rule_formula::RuleFormula;

/// An ability score: a stat whose changes move other numbers. Its modifier is `KEY_mod`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct AbilityFile {
    /// Its modifier, a formula of `score`; by default "(score - 10) / 2".
    pub modifier: Option<RuleFormula>,
    /// The highest value that is taken as the modifier itself, and not as a score.
    pub modifier_up_to: Option<i32>,
    /// The numbers that its modifier is part of: "ac", or those of attacks and damage.
    pub moves: Vec<String>,
    /// The hit points that each point of change to its modifier is worth.
    pub hp_per_point: Option<RuleFormula>,
    /// The type of bonus that always stacks, and that a flat-footed AC loses too.
    pub dodge: Option<String>,
}
