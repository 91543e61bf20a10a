//! The `[saves]`, `[checks]`, `[concentration]` and `[attacks]` tables.

use serde::{Deserialize, Serialize};

use super::rule_formula::RuleFormula;

/// A saving throw.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SaveRules {
    /// The name that people see.
    pub label: String,
    /// The stat that holds its printed bonus.
    pub stat: String,
    /// The ability score whose changes move it.
    pub ability: Option<String>,
    /// Whether it is that ability's modifier, for one who has the score but not the stat.
    pub from_score: bool,
}

/// How a d20 is compared with a DC.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CheckRules {
    /// What a natural 20 or 1 does to a save.
    pub naturals: NaturalRule,
    /// The margin by which a success or a failure is critical. Without it none is.
    pub critical_margin: Option<i32>,
}

/// What a natural 20 or 1 does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum NaturalRule {
    /// Nothing.
    #[default]
    Ignored,
    /// It succeeds or fails, whatever the total.
    Decides,
    /// It moves the result by one degree.
    Shifts,
}

/// The check that damage asks of one who concentrates.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ConcentrationRules {
    /// Its DC, a formula that can use `damage`.
    pub dc: Option<RuleFormula>,
    /// Its DC for ongoing damage, if that differs.
    pub ongoing_dc: Option<RuleFormula>,
    /// The save that it is.
    pub save: Option<String>,
    /// Its bonus, if it is no save.
    pub bonus: Option<RuleFormula>,
}

/// How attacks are rolled.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct AttackRules {
    /// What a natural 20 or 1 does to an attack.
    pub naturals: NaturalRule,
    /// Whether a critical threat needs a second roll that hits.
    pub confirms: bool,
    /// What a critical hit multiplies.
    pub critical: CriticalRule,
    /// The least damage that a hit deals.
    pub min_damage: i32,
    /// The type that a hit gains when its damage is raised to `min_damage`.
    pub min_damage_type: Option<String>,
}

/// What a critical hit multiplies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum CriticalRule {
    /// The dice and the bonuses are rolled again for each multiple.
    #[default]
    Rolls,
    /// Only the dice are rolled again.
    Dice,
    /// The total is multiplied.
    Total,
}
