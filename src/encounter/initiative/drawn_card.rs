//! A card that has left the deck. Part of the saved format.

use serde::{Deserialize, Serialize};

use crate::rules::Card;
use crate::strings::is_default;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::encounter) struct DrawnCard {
    pub card: Card,
    /// The table saw the card leave the real deck. A player may still draw any other card.
    #[serde(rename = "is_known")]
    pub is_public: bool,
    /// A hidden combatant drew the card. For visible combatants it is still in the deck.
    #[serde(rename = "hidden", default, skip_serializing_if = "is_default")]
    pub is_hidden: bool,
}
