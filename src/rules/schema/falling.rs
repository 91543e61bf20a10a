//! The `[falling]` table.

use serde::{Deserialize, Serialize};

use super::rule_formula::RuleFormula;

/// What 0 hit points means. Formulas can use `hp`, `max_hp` and `dying`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct FallingRules {
    /// Whether hit points go below 0. Otherwise they stop there, and an NPC at 0 is dead.
    pub below_zero: bool,
    /// Whether one at exactly 0 is disabled, and keeps its turns.
    pub disabled_at_zero: bool,
    /// The hit points at or below which anyone is dead, if its stats are known.
    pub dead_at: Option<RuleFormula>,
    /// The damage of one hit that kills.
    pub lethal_damage: Option<RuleFormula>,
    /// The damage left over at 0 hit points that kills.
    pub lethal_overflow: Option<RuleFormula>,
    /// What damage of the type "nonlethal" does.
    pub nonlethal: NonlethalRule,
    /// The hit points that a knockout leaves.
    pub knockout_hp: i32,
    /// How a dying PC gets better or worse.
    pub dying: DyingRule,
    /// The name of the check that a dying PC's turn starts with. Without it there is none.
    pub check: Option<String>,
    /// That check's DC; by default 10.
    pub dc: Option<RuleFormula>,
    /// That check's bonus.
    pub bonus: Option<RuleFormula>,
    /// Whether what changes all saves changes that check too.
    pub is_save: bool,
    /// The failures, or the dying value, at which a PC dies.
    pub limit: Option<RuleFormula>,
    /// The successes at which a PC is stable.
    pub successes: Option<RuleFormula>,
    /// The effect whose value rises each time that dying ends, and is added when it begins.
    pub wounded: Option<String>,
    /// Whether a felled PC moves just ahead of the turn that felled it.
    pub moves_ahead: bool,
    /// The effects that each state counts as.
    pub effects: LifeEffects,
}

/// What nonlethal damage does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum NonlethalRule {
    /// The same as other damage.
    #[default]
    Lethal,
    /// It is counted apart, and knocks out when it is above the hit points left.
    Tally,
    /// It takes hit points, but knocks out where other damage would fell.
    Knockout,
}

/// How a dying PC gets better or worse.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum DyingRule {
    /// A success stabilizes, and a failure costs 1 hit point.
    #[default]
    HitPoints,
    /// Successes and failures are counted. A natural 20 wakes, and a natural 1 counts twice.
    DeathSaves,
    /// A value falls with each success and rises with each failure, by 2 if critical.
    Value,
}

/// The effects that states count as.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct LifeEffects {
    /// While disabled.
    pub disabled: Option<String>,
    /// While nonlethal damage equals the hit points left.
    pub staggered: Option<String>,
    /// While dying, stable or unconscious.
    pub unconscious: Option<String>,
}
