//! The `[hold]` table.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr, VariantArray};

/// Holding a turn to take it later.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[serde(rename = "Hold", expecting = "struct Hold")]
pub struct HoldRules {
    /// The game's word for it, which is also the command.
    pub word: HoldKeyword,
    /// Whether stepping back in takes the new count and place for good.
    pub lasts: bool,
    /// What becomes of a turn that is still held when the round runs out.
    pub unused: UnusedHoldPolicy,
    /// The count that a lasting hold drops to at last call.
    pub last_call_count: Option<i32>,
    /// Advice for a table that holds too often.
    pub hint: Option<HoldWarning>,
}

/// A game's word for holding a turn.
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
#[serde(rename = "HoldWord")]
pub enum HoldKeyword {
    /// "hold"
    #[default]
    Hold,
    /// "pass"
    Pass,
    /// "delay"
    Delay,
}

impl HoldKeyword {
    /// Returns the keyword as it is typed.
    pub fn get_keyword(self) -> &'static str {
        self.into()
    }
}

/// What becomes of a turn that is still held when the round runs out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[serde(rename = "Unused")]
pub enum UnusedHoldPolicy {
    /// It comes up once more, at the end of the list.
    #[default]
    LastCall,
    #[doc = "It is held into the next round, until its own place comes up. Taking it there \
             is that round's turn."]
    Lapses,
    /// It is held until it is taken, with no new roll and no other turn meanwhile.
    Carries,
}

/// Advice that the GM gets once, when PCs hold too often.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[serde(rename = "Hint", expecting = "struct Hint")]
pub struct HoldWarning {
    /// The fewest PC turns to judge by.
    pub turns: u32,
    /// It is given when one in this many turns, or more, were held.
    pub one_in: u32,
    /// What it says.
    pub text: String,
}
