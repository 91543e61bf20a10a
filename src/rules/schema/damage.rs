//! The `[damage]` table.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::rule_formula::RuleFormula;

/// How typed damage meets defences.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DamageRules {
    /// The types that the page suggests.
    pub types: Vec<String>,
    /// The defences that the game has, in the order in which they apply.
    pub defences: Vec<DefenceKind>,
    /// What a vulnerability with no number makes of `damage`; by default twice as much.
    pub vulnerable: Option<RuleFormula>,
    /// The types that DR does not reduce.
    pub ignores_dr: Vec<String>,
    /// For a type, the others that it counts as too.
    pub counts_as: IndexMap<String, Vec<String>>,
    /// The saves that evasion improves.
    pub evasion: Vec<String>,
    /// When in its bearer's turn ongoing damage is dealt.
    pub ongoing: OngoingTiming,
    /// The DC of a flat check that follows ongoing damage, and ends it.
    pub ongoing_dc: Option<i32>,
    /// Whether hit points that an effect took stay lost when it ends.
    pub drain_lasts: bool,
}

/// A defence against damage.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum DefenceKind {
    /// `immune=TYPE`
    #[default]
    Immune,
    /// `vulnerable=TYPE[:N]`
    Vulnerable,
    /// `resist=TYPE[:N]`
    Resist,
    /// `dr=N/BYPASS`
    Dr,
}

/// When in a turn ongoing damage is dealt.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum OngoingTiming {
    /// As it starts.
    #[default]
    Start,
    /// As it ends.
    End,
}
