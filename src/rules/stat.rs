//! The numeric attributes that a ruleset defines for combatants.

use std::ops::RangeInclusive;

use super::schema::StatScope;
use super::side::Side;
use crate::dice::Formula;

/// The default bound on a stat's absolute value.
pub(super) const MAX_STAT_MAGNITUDE: i32 = 1_000;

/// The definition of a number that a combatant can have, such as Dexterity.
#[derive(Debug, Clone, PartialEq)]
pub struct Stat {
    /// The key that `add` takes.
    pub key: String,
    /// The display name.
    pub label: String,
    /// The sides that have this stat.
    pub scope: StatScope,
    /// The valid values.
    pub range: RangeInclusive<i32>,
    /// The formula for the value when none is given.
    pub default: Option<Formula>,
    /// Whether `add` fails without a value.
    pub required: bool,
    /// Whether forms ask for a value only when a catalogue entry needs one.
    pub on_request: bool,
    /// Whether saves, effects, falling or rests depend on it.
    pub is_used_in_combat: bool,
    /// Additional column headings that the importers recognize.
    pub columns: Vec<String>,
}

/// A value outside the range of a [`Stat`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{label} is {} to {}, not {value}", range.start(), range.end())]
pub struct StatRangeError {
    /// The display name of the stat.
    pub label: String,
    pub range: RangeInclusive<i32>,
    pub value: i32,
}

impl Stat {
    /// Returns `value` if it is within the stat's range.
    pub(crate) fn check_value(&self, value: i32) -> Result<i32, StatRangeError> {
        if self.range.contains(&value) {
            return Ok(value);
        }
        Err(StatRangeError {
            label: self.label.clone(),
            range: self.range.clone(),
            value,
        })
    }

    /// Returns whether a combatant on `side` has this stat.
    pub fn applies_to(&self, side: Side) -> bool {
        match self.scope {
            StatScope::All => side != Side::Event,
            StatScope::Pc => side == Side::Pc,
            StatScope::Npc => side.is_npc(),
        }
    }
}
