//! The `[encounters]` table.

use indexmap::IndexMap;
use serde::Deserialize;

/// What creatures are worth in XP, and how hard that is for a party.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct EncountersFile {
    /// What the game calls a creature's rating; by default "CR".
    pub rating: Option<String>,
    /// The stat that holds a PC's level; by default "level".
    pub level: Option<String>,
    /// The XP of one creature, by its rating, such as "1/2" or "7".
    pub xp: IndexMap<String, u32>,
    /// Whether the keys of `xp` are the creature's rating minus the party's level.
    pub relative: bool,
    /// The size of party that `budget` is for. Each PC earns the XP scaled to that size.
    pub party_size: Option<u32>,
    /// What is added to the level of a party, by the size from which that applies.
    pub level_by_size: IndexMap<String, i32>,
    /// The difficulties by name, easiest first.
    pub difficulties: IndexMap<String, DifficultyFile>,
    /// A remark that is shown with every difficulty.
    pub note: Option<String>,
}

/// The XP budget of one difficulty. It has one of `by_level`, `budget` and `steps`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DifficultyFile {
    /// What each PC adds to the budget, from level 1 upwards.
    pub by_level: Option<Vec<u32>>,
    /// The budget of a party of `party_size`.
    pub budget: Option<u32>,
    /// What each PC more or fewer than `party_size` changes `budget` by.
    pub per_character: Option<u32>,
    /// The budget is the XP of the rating that is this many entries above the party's level.
    pub steps: Option<i32>,
}
