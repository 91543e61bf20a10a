//! The inputs that a ruleset reads from a combatant: stats, catalogue entries and bonuses.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::catalogue::CatalogueEntry;
use super::ruleset::Ruleset;
use super::schema::FixedPosition;
use super::side::Side;
use super::stat::Stat;
use crate::dice::VariableLookup;
use crate::strings::is_default;

/// A bonus or penalty that comes from no catalogue entry.
///
/// Saved with fights: the serialized names are frozen.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bonus {
    /// Negative for a penalty.
    pub value: i32,
    /// `None` if the bonus is untyped.
    #[serde(rename = "type", default, skip_serializing_if = "is_default")]
    pub bonus_type: Option<String>,
}

impl fmt::Display for Bonus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:+}", self.value)?;
        if let Some(bonus_type) = &self.bonus_type {
            write!(formatter, ":{bonus_type}")?;
        }
        Ok(())
    }
}

/// Identifies one switch of a catalogue entry.
///
/// Saved with fights as the array `[entry_name, switch_index]`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(String, usize)", into = "(String, usize)")]
pub(super) struct SwitchId {
    pub entry_name: String,
    /// An index into [`CatalogueEntry::list_switches`].
    pub switch_index: usize,
}

impl From<(String, usize)> for SwitchId {
    fn from((entry_name, switch_index): (String, usize)) -> Self {
        Self {
            entry_name,
            switch_index,
        }
    }
}

impl From<SwitchId> for (String, usize) {
    fn from(switch: SwitchId) -> Self {
        (switch.entry_name, switch.switch_index)
    }
}

/// The catalogue entries and bonuses that contribute to a combatant's modifier.
///
/// Saved with fights: the serialized names are frozen.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ModifierSources {
    #[serde(rename = "entries", skip_serializing_if = "is_default")]
    pub entry_names: Vec<String>,
    /// The switches that are not in their default state.
    #[serde(rename = "flipped", skip_serializing_if = "is_default")]
    pub toggled_switches: Vec<SwitchId>,
    #[serde(skip_serializing_if = "is_default")]
    pub bonuses: Vec<Bonus>,
}

impl ModifierSources {
    /// Returns whether every effect of `entry` has a switch, and each of those is disabled.
    pub fn is_switched_off(&self, entry: &CatalogueEntry) -> bool {
        entry.effects.iter().all(|effect| {
            let circumstance = effect.circumstance.as_deref();
            circumstance.is_some_and(|circumstance| !self.is_switch_enabled(entry, circumstance))
        })
    }

    pub fn is_switch_enabled(&self, entry: &CatalogueEntry, circumstance: &str) -> bool {
        let switch_index = entry
            .list_switches()
            .into_iter()
            .position(|candidate| candidate == circumstance);
        let is_toggled = self.toggled_switches.iter().any(|switch| {
            switch.entry_name == entry.name && Some(switch.switch_index) == switch_index
        });
        entry.is_enabled_by_default(circumstance) != is_toggled
    }
}

/// The stats and entries that a printed AC or save includes.
///
/// Saved with fights: the serialized names are frozen.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Baseline {
    #[serde(skip_serializing_if = "is_default")]
    pub stats: BTreeMap<String, i32>,
    #[serde(rename = "has", skip_serializing_if = "is_default")]
    pub sources: ModifierSources,
}

/// A combatant's stats, catalogue entries and bonuses.
///
/// A stat or an entry that the current ruleset lacks is kept and ignored, so that switching to
/// another ruleset and back loses nothing.
///
/// Saved with fights: the serialized names are frozen.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sheet {
    #[serde(skip_serializing_if = "is_default")]
    pub(super) stats: BTreeMap<String, i32>,
    #[serde(rename = "has", skip_serializing_if = "is_default")]
    pub(super) sources: ModifierSources,
    /// A copy of `sources` from when the printed total was set. That total includes them.
    #[serde(rename = "printed", skip_serializing_if = "is_default")]
    pub(super) printed_sources: ModifierSources,
    /// By the key of a printed number. One that has no baseline includes the sheet as it is.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) baselines: BTreeMap<String, Baseline>,
    #[serde(rename = "acts", skip_serializing_if = "is_default")]
    pub(super) fixed_position: Option<FixedPosition>,
}

impl Sheet {
    /// Returns the value that was set for the stat `key`, ignoring any default.
    pub fn get_explicit_stat(&self, key: &str) -> Option<i32> {
        self.stats.get(key).copied()
    }

    /// Lists the names of the catalogue entries, in the order added.
    pub fn list_entries(&self) -> &[String] {
        &self.sources.entry_names
    }

    /// Lists the bonuses that come from no catalogue entry, in the order added.
    pub fn list_bonuses(&self) -> &[Bonus] {
        &self.sources.bonuses
    }

    /// Returns the position that was set with `acts=`.
    pub fn get_fixed_position(&self) -> Option<FixedPosition> {
        self.fixed_position
    }

    /// Returns whether the switch of `entry` for `circumstance` is enabled.
    pub fn is_switch_enabled(&self, entry: &CatalogueEntry, circumstance: &str) -> bool {
        self.sources.is_switch_enabled(entry, circumstance)
    }

    /// Returns the value of the stat `key`: the explicit one if in range, or else the default.
    ///
    /// Returns `None` if there is neither, or if `ruleset` has no such stat for `side`.
    pub fn resolve_stat(&self, ruleset: &Ruleset, side: Side, key: &str) -> Option<i32> {
        self.to_inputs(ruleset, side).resolve_stat(key)
    }

    pub(super) fn to_inputs<'a>(&'a self, ruleset: &'a Ruleset, side: Side) -> SheetInputs<'a> {
        SheetInputs {
            ruleset,
            side,
            stats: &self.stats,
            sources: &self.sources,
        }
    }
}

/// The stats and sources that a number is calculated from: a sheet's, or those of a baseline.
#[derive(Clone, Copy)]
pub(super) struct SheetInputs<'a> {
    pub ruleset: &'a Ruleset,
    pub side: Side,
    pub stats: &'a BTreeMap<String, i32>,
    pub sources: &'a ModifierSources,
}

impl<'a> SheetInputs<'a> {
    /// See [`Sheet::resolve_stat`].
    pub fn resolve_stat(&self, key: &str) -> Option<i32> {
        // A default can use other stats and their constant defaults. The depth is limited to that,
        // so that defaults that refer to each other cannot recurse forever.
        let resolve_dependency = |key: &str| self.evaluate_stat(self.find_stat(key)?, &|_| None);
        self.evaluate_stat(self.find_stat(key)?, &resolve_dependency)
    }

    /// Returns whether the stat `key` was given a value, as opposed to having a default.
    pub fn has_explicit_stat(&self, key: &str) -> bool {
        self.stats.contains_key(key) && self.resolve_stat(key).is_some()
    }

    fn find_stat(&self, key: &str) -> Option<&'a Stat> {
        let stat = self.ruleset.find_stat(key)?;
        stat.applies_to(self.side).then_some(stat)
    }

    /// Returns the explicit value of `stat` if it is in range, or else evaluates the default.
    fn evaluate_stat(&self, stat: &Stat, lookup: VariableLookup<'_>) -> Option<i32> {
        match self.stats.get(&stat.key) {
            Some(value) if stat.range.contains(value) => Some(*value),
            _ => stat.default.as_ref()?.evaluate_constant(lookup).ok(),
        }
    }
}
