//! The `[order]` table.

use serde::{Deserialize, Serialize};

use super::value::StringOrList;

/// How the order is made and walked.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[serde(rename = "Order", expecting = "struct Order")]
pub struct OrderRules {
    /// A PC's count: a formula, or several, of which the first that it has the stats for is used.
    pub pc: Option<StringOrList>,
    /// An NPC's count, likewise.
    pub npc: Option<StringOrList>,
    /// Which count goes first.
    pub first: Direction,
    /// How often counts are rolled.
    pub rolled: RollFrequency,
    /// Whether each side makes one roll: PCs with their allies, and enemies.
    pub by_side: bool,
    /// Who goes next.
    pub next: TurnSelection,
    /// Where sides alternate, whether enemies may take the first turn of the fight.
    pub either_side_starts: bool,
    /// Where sides alternate, whether the side that started opens every round.
    pub same_side_opens: bool,
    #[doc = "The steps that settle a tie, in order: \"pcs first\", \"npcs first\", \"enemies \
             first\", \"higher STAT\","]
    /// "lower STAT", and last "roll DICE" or "roll again". A step can end in "if OPTION".
    pub ties: Vec<String>,
    /// The steps among several who always act first, or last; by default `ties` without its dice.
    pub end_ties: Option<Vec<String>>,
    /// Whether a PC that has not acted may take a later count for the round.
    pub lower: bool,
    /// Whether the one who is up may swap counts with a later one who has not done so itself.
    pub swap: bool,
    /// What a readied action does to its owner's place. Without this key nobody can ready one.
    pub ready: Option<ReadyRule>,
    /// The stat that holds a combatant's action points for each round.
    pub points: Option<String>,
    /// What an effect that lasts some rounds is tied to.
    pub durations: DurationAnchor,
}

/// Which count goes first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    /// The highest.
    #[default]
    Highest,
    /// The lowest.
    Lowest,
}

impl Direction {
    /// Returns a key that sorts `count` into turn order, smallest key first.
    pub fn get_sort_key(self, count: i32) -> i64 {
        match self {
            Self::Highest => -i64::from(count),
            Self::Lowest => i64::from(count),
        }
    }
}

/// How often counts are rolled.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[serde(rename = "Rolled")]
pub enum RollFrequency {
    /// Once a fight.
    #[default]
    Once,
    /// Before every round.
    EachRound,
}

/// Who goes next.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[serde(rename = "Next")]
pub enum TurnSelection {
    /// The next in the order.
    #[default]
    InOrder,
    /// Anyone, however many turns they have had.
    Anyone,
    #[doc = "Anyone who has yet to go, named by the one before. If there are counts, the \
             first of those starts."]
    Named,
    /// Anyone who has yet to go on the other side: the party, or its enemies.
    OtherSide,
}

/// What a readied action does to its owner's place when it fires.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[serde(rename = "Ready")]
pub enum ReadyRule {
    /// It moves just ahead of the turn that it interrupts, for good.
    #[default]
    Moves,
    /// Nothing.
    Stays,
}

/// What an effect that lasts some rounds is tied to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[serde(rename = "Durations")]
pub enum DurationAnchor {
    /// The turn of the one who was up when it began.
    #[default]
    Turn,
    /// The count on which it began.
    Count,
}
