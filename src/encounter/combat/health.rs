//! A combatant's hit points and what they mean. These types are part of the saved format.

use serde::{Deserialize, Serialize};
use strum::Display;

use crate::limits::MAX_NUMBER_MAGNITUDE;
use crate::strings::is_default;

/// A combatant's hit points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Health {
    /// The current hit points, or `None` if they are not tracked.
    #[serde(skip_serializing_if = "is_default")]
    pub hp: Option<i32>,
    /// The limit of healing.
    #[serde(skip_serializing_if = "is_default")]
    pub max: i32,
    /// Temporary hit points, which absorb damage first.
    #[serde(skip_serializing_if = "is_default")]
    pub temp: i32,
    /// The GM's override of whether the combatant is out.
    #[serde(skip_serializing_if = "is_default")]
    pub out: Option<bool>,
    /// Always `Ok` in a ruleset without a `[falling]` table.
    #[serde(skip_serializing_if = "is_default")]
    pub life: Life,
    #[serde(skip_serializing_if = "is_default")]
    pub nonlethal: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub death_successes: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub death_failures: i32,
    /// The dying value, in a game that has one.
    #[serde(skip_serializing_if = "is_default")]
    pub dying: i32,
    /// At or below 0, the combatant has stopped dying. Above 0, it has been knocked out.
    #[serde(rename = "stable", skip_serializing_if = "is_default")]
    pub(super) is_stable: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) regeneration: RegenerationState,
    /// What effects currently add to both `hp` and `max`.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) hp_change: i32,
    /// What effects currently add to `max` alone.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) max_change: i32,
}

/// How close to death a combatant is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Life {
    #[default]
    Ok,
    /// At or below 0 hit points, but able to act.
    Disabled,
    Dying,
    Stable,
    Unconscious,
    Dead,
}

impl Life {
    pub fn is_conscious(self) -> bool {
        matches!(self, Self::Ok | Self::Disabled)
    }
}

/// Whether regeneration works. Only while it is `Active` does it prevent death.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RegenerationState {
    #[default]
    Active,
    /// It does not heal at the start of the next turn.
    Suspended,
    /// That turn has started, and it heals again at the start of the next.
    Resuming,
}

/// The operation that a command applies to hit points.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum HealthChange {
    Damage,
    NonlethalDamage,
    Heal,
    /// Gives temporary hit points.
    Temp,
}

/// How a change of hit points affected whether a combatant is out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutChange {
    Dropped,
    Returned,
}

impl Health {
    /// Spends temporary hit points on `damage`, and returns the damage that is left.
    pub(super) fn absorb_damage(&mut self, damage: i32) -> i32 {
        let absorbed = damage.min(self.temp).max(0);
        self.temp -= absorbed;
        damage - absorbed
    }

    /// Adds `points`, which may be negative. Hit points stay between `min_hp` and the maximum.
    pub(super) fn add_hit_points(&mut self, points: i32, min_hp: i32) {
        if let Some(hp) = &mut self.hp {
            *hp = (*hp)
                .max(min_hp)
                .saturating_add(points)
                .max(min_hp)
                .min(self.max);
        }
    }

    pub(super) fn is_at_or_below_zero(&self) -> bool {
        self.hp.is_some_and(|hp| hp <= 0)
    }

    /// Returns the nonlethal damage that staggers. Any more knocks out.
    pub(super) fn get_nonlethal_threshold(&self) -> i32 {
        self.hp
            .unwrap_or(MAX_NUMBER_MAGNITUDE)
            .max(0)
            .saturating_add(self.temp)
    }

    pub(super) fn is_staggered(&self) -> bool {
        self.life == Life::Ok
            && self.nonlethal > 0
            && self.nonlethal == self.get_nonlethal_threshold()
    }

    /// Returns the maximum without what effects add to it.
    pub(crate) fn get_base_max(&self) -> i32 {
        self.max
            .saturating_sub(self.hp_change)
            .saturating_sub(self.max_change)
    }

    pub(super) fn clear_dying_progress(&mut self) {
        self.death_successes = 0;
        self.death_failures = 0;
        self.dying = 0;
    }
}
