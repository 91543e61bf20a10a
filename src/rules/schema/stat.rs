//! The `[stats]` table.

use serde::{Deserialize, Serialize};

use super::value::NumberOrFormula;

/// A number that a combatant can have.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct StatFile {
    /// The name that people see; by default the key.
    pub label: Option<String>,
    /// Who has it.
    #[serde(rename = "for")]
    pub scope: StatScope,
    /// The lowest value; by default -1000.
    pub min: Option<i32>,
    /// The highest value; by default 1000.
    pub max: Option<i32>,
    /// Its value when none is given: a number, or a formula of other stats.
    pub default: Option<NumberOrFormula>,
    /// Whether `add` is refused without it.
    pub required: bool,
    /// Whether the form that adds a combatant leaves it out until it is needed.
    pub on_request: bool,
    /// Other headings under which spreadsheets hold it.
    pub columns: Vec<String>,
}

/// Who has a stat.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[serde(rename = "Owner")]
pub enum StatScope {
    /// Everyone.
    #[default]
    All,
    /// Player characters.
    Pc,
    /// Allies and enemies.
    Npc,
}
