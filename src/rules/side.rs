//! The sides of a fight.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr, VariantArray};

/// The side that a combatant is on.
///
/// Saved with fights and library items: the serialized names are frozen.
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
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    /// A player character.
    Pc,
    /// An NPC that fights with the party.
    Ally,
    /// An NPC that fights against the party.
    #[default]
    Enemy,
    /// Not a creature: something that happens on a fixed count.
    Event,
}

impl Side {
    /// Returns whether this side is `Ally` or `Enemy`.
    pub fn is_npc(self) -> bool {
        matches!(self, Self::Ally | Self::Enemy)
    }

    /// Returns the side as it is typed.
    pub fn get_keyword(self) -> &'static str {
        self.into()
    }
}
