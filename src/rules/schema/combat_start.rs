//! The `[opening]` table.

use serde::{Deserialize, Serialize};

/// What is special about the start of a fight.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[serde(rename = "Opening", expecting = "struct Opening")]
pub struct CombatStartRules {
    /// Whether a combatant loses the modifier's base from its AC until it first acts.
    pub flat_footed: bool,
    /// When that ends.
    pub flat_footed_until: FlatFootedEnd,
    /// What being surprised does. Without this key nobody can be.
    pub surprise: Option<SurpriseRule>,
}

/// When a combatant stops being flat-footed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum FlatFootedEnd {
    /// When it first acts.
    #[default]
    Action,
    /// When it first acts, or when its first turn after any surprise round comes up.
    Turn,
}

/// What being surprised does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[serde(rename = "Surprise")]
pub enum SurpriseRule {
    /// If some but not all are surprised, there is a round 0 without them.
    #[default]
    Round,
    /// The surprised lose their turn in round 1.
    LosesTurn,
    /// The surprised roll twice and keep the worse.
    WorseRoll,
}
