//! The `[deck]` table.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// Cards that are drawn for counts, without replacement.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DeckFile {
    /// The ranks, from the lowest count up. They count from the first one's number, or else from 1.
    pub ranks: Vec<String>,
    /// Each suit's name and sign, in the order in which equal ranks go.
    pub suits: IndexMap<String, String>,
    /// How many jokers there are. They go before every rank.
    pub jokers: u8,
    /// A reminder for one who has a joker.
    pub joker_note: Option<String>,
    /// When the drawn cards go back in.
    pub shuffle: ShuffleRule,
}

/// When the drawn cards go back in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[serde(rename = "Shuffle")]
pub enum ShuffleRule {
    /// After every round.
    #[default]
    EachRound,
    /// After a round in which a joker was drawn.
    AfterJoker,
}
