//! The `[modifier]` and `[catalogue]` tables.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr, VariantArray};

use super::value::{NumberOrFormula, StringOrList};

/// What `modifier` means in formulas.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ModifierFile {
    /// Where it starts: a formula of one stat, which is the score that entries can change.
    pub base: Option<NumberOrFormula>,
    /// The stat that holds a printed total, which stands in for all that is given with it.
    pub printed: Option<String>,
    /// The types of bonus that add up, or "all". Of any other type only the highest counts.
    pub stacks: Option<StringOrList>,
}

/// A catalogue entry.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct EntryFile {
    /// Feat, trait, spell, item: any word to browse by.
    pub kind: Option<String>,
    /// Where it is printed.
    pub book: Option<String>,
    /// Entries that stop counting when this one is held too.
    pub replaces: Vec<String>,
    /// What it adds to the modifier.
    pub bonus: Option<NumberOrFormula>,
    /// What it adds to the score that the modifier's base comes from.
    pub score: Option<NumberOrFormula>,
    /// The type of that bonus or change; by default untyped.
    #[serde(rename = "type")]
    pub bonus_type: Option<String>,
    /// What that score counts as.
    pub score_is: Option<i32>,
    /// A base to use instead of the usual one.
    pub base: Option<NumberOrFormula>,
    /// Roll or draw this many times and keep the best.
    pub best_of: Option<u32>,
    /// Roll or draw this many times and keep the worst.
    pub worst_of: Option<u32>,
    /// Put back cards of this count, or a later one, and draw again.
    pub redraw: Option<i32>,
    /// What the dice count as, with no roll.
    pub take: Option<NumberOrFormula>,
    /// Whether its owner is never flat-footed for having yet to act.
    pub never_flat_footed: bool,
    /// The turn that its owner gets in a surprise round even when surprised.
    pub surprise: Option<SurpriseTurn>,
    /// Whether its owner goes first in a surprise round in which it acts.
    pub leads_surprise_round: bool,
    /// The end of every round at which its owner acts.
    pub acts: Option<FixedPosition>,
    /// A reminder of what cannot be worked out.
    pub note: Option<String>,
    /// The circumstance in which it applies, which makes it a switch.
    pub when: Option<String>,
    /// The lowest values of stats at which it applies, such as `{ level = 11 }`.
    pub from: IndexMap<String, i32>,
    /// What else the entry does, under other circumstances.
    pub also: Vec<EntryFile>,
}

// Saved with fights: the serialized variant names are frozen.
/// The turn that one who is surprised gets all the same.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum SurpriseTurn {
    /// On its count.
    #[default]
    OnCount,
    /// After everyone else.
    Last,
}

// Saved with fights: the serialized variant names are frozen.
/// An end of the order.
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
    EnumIter,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[serde(rename = "End")]
pub enum FixedPosition {
    /// Ahead of every count.
    #[default]
    First,
    /// Behind every count.
    Last,
}

impl FixedPosition {
    /// Returns the keyword as it is typed.
    pub fn get_keyword(self) -> &'static str {
        self.into()
    }
}
