//! The `[time]` table.

use indexmap::IndexMap;
use serde::Deserialize;

use super::rule_formula::RuleFormula;

/// What happens between fights.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TimeRules {
    /// The rounds in a minute; by default 10.
    pub rounds_per_minute: Option<u32>,
    /// The nonlethal damage that fades in an hour.
    pub nonlethal_per_hour: Option<RuleFormula>,
    /// The hours after which a stable PC at 0 hit points regains 1.
    pub wakes_after_hours: Option<RuleFormula>,
    /// A rest of 1 hour.
    pub short_rest: RestRules,
    /// A rest of 8 hours.
    pub long_rest: RestRules,
}

/// What a rest does for the party.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct RestRules {
    /// The hit points that it heals, a formula that can use `max_hp`.
    pub heals: Option<RuleFormula>,
    /// Whether one who begins it at 0 hit points gains nothing from it.
    pub needs_hp: bool,
    /// Whether temporary hit points end.
    pub ends_temp: bool,
    /// Effects that end.
    pub ends: Vec<String>,
    /// Effects that end on one who is then at full hit points.
    pub ends_if_unhurt: Vec<String>,
    /// Effects whose value drops by 1.
    pub reduces: Vec<String>,
    /// Effects that turn into others.
    pub turns_into: IndexMap<String, String>,
    /// A reminder of what cannot be worked out.
    pub note: Option<String>,
}
