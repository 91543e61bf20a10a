//! The result of applying a ruleset to a sheet: how a combatant gets its count and breaks ties.

use serde::{Deserialize, Serialize};

use super::deck::DrawRule;
use super::schema::{FixedPosition, SurpriseTurn};
use crate::dice::Roll;
use crate::strings::is_default;

/// The tie key of a combatant that lacks the compared stat. It sorts after every real key.
pub(crate) const NO_TIE_KEY: i32 = i32::MAX;

/// The way in which a combatant gets its initiative count.
///
/// Saved with fights: the serialized names are frozen.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum InitiativeMethod {
    /// The game has no counts.
    #[default]
    Unordered,
    /// No count can be computed. The reason reads as a predicate: "needs dex=N".
    Blocked(String),
    #[serde(rename = "end")]
    FixedPosition(FixedPosition),
    /// The count of a formula without dice.
    Fixed(i32),
    /// The count of a formula whose dice a catalogue entry replaces.
    Taken(i32),
    Roll(Roll),
    Draw(DrawRule),
}

impl InitiativeMethod {
    /// Returns whether the count needs dice or cards.
    pub fn is_random(&self) -> bool {
        matches!(self, Self::Roll(_) | Self::Draw(_))
    }
}

/// Everything that an encounter needs from a combatant's sheet.
///
/// Saved with fights, so that a later change to the calculation does not alter them: the serialized
/// names are frozen.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct InitiativeProfile {
    pub method: InitiativeMethod,
    /// The explanation of the count, after any dice: "+ 1 Swashbuckler".
    #[serde(skip_serializing_if = "is_default")]
    pub terms: String,
    #[serde(skip_serializing_if = "is_default")]
    pub modifier: Option<i32>,
    /// One sort key for each tie step; the smaller key goes first.
    #[serde(skip_serializing_if = "is_default")]
    pub tie_keys: Vec<i32>,
    /// The AC that is lost while flat-footed; `None` if the combatant is never flat-footed.
    #[serde(rename = "flat_footed", skip_serializing_if = "is_default")]
    pub flat_footed_ac_loss: Option<i32>,
    /// The turn that the combatant gets even when surprised.
    #[serde(skip_serializing_if = "is_default")]
    pub surprise: Option<SurpriseTurn>,
    /// Whether the combatant goes first in a surprise round in which it acts.
    #[serde(skip_serializing_if = "is_default")]
    pub leads_surprise_round: bool,
    #[serde(rename = "points", skip_serializing_if = "is_default")]
    pub action_points: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub reminders: Vec<String>,
}
