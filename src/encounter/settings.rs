//! A table's options. [`Settings`] is part of the saved format.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

/// Whose dice the program rolls automatically once the fight has started.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum AutoRollMode {
    #[default]
    None,
    Npcs,
    All,
}

/// Which NPCs share an initiative roll.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum NpcRolls {
    /// Only the members of a named group share a roll.
    #[default]
    Each,
    /// Allies share one roll, and enemies another.
    Side,
    /// All NPCs share one roll.
    All,
}

/// The options in use at a table.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    pub auto: AutoRollMode,
    pub npc_rolls: NpcRolls,
    /// Whether the order is hidden from the table until the first action.
    pub secret: bool,
    /// The keys of the ruleset's own options that are on.
    #[serde(rename = "on")]
    pub enabled_options: BTreeSet<String>,
    /// The id of the ruleset that the GM chose during a fight, which is offered after it.
    #[serde(rename = "next_rules", skip_serializing_if = "Option::is_none")]
    pub next_ruleset_id: Option<String>,
}

/// A change to one option.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingChange {
    Auto(AutoRollMode),
    NpcRolls(NpcRolls),
    Secret(bool),
    /// An option that the ruleset declares.
    RulesetOption {
        key: String,
        enabled: bool,
    },
}
