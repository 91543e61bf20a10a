//! Limited uses of an ability. Part of the saved format.

use serde::{Deserialize, Serialize};

use crate::dice::Amount;

/// A named number of uses, such as legendary actions or a breath weapon.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counter {
    pub label: String,
    pub max: i32,
    pub reset: CounterReset,
}

/// When the uses of a [`Counter`] return.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CounterReset {
    /// As its owner's next turn starts.
    Turn,
    /// As the next round starts.
    Round,
    /// As the fight ends.
    Fight,
    ShortRest,
    LongRest,
    /// When a d6 at the start of its owner's turn shows this face or a higher one.
    Recharge(i32),
    /// This many of its owner's turns after a use.
    Cooldown(Amount),
    Never,
}
