//! The types of a whole view.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::action::AvailableAction;
use super::combat_model::CheckView;
use super::combatant_ref::CombatantRef;
use super::row::{GmRow, Row};
use crate::encounter::{CombatantId, Phase, Team};

/// A fight as one audience sees it. With the default row type, it is safe to show to anyone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct View<R = Row> {
    pub phase: Phase,
    /// The round being played or rolled for: 0 before the start and in a surprise round.
    pub round: u32,
    /// The name of the combatant whose turn it is.
    pub active: Option<String>,
    /// The name of the combatant whose turn is next, if that is known.
    pub on_deck: Option<String>,
    #[serde(rename = "owed")]
    pub pending_rolls: Vec<PendingRollView>,
    /// The turns of this round. Empty for the table while the order is secret.
    pub order: Vec<R>,
    /// The id of the ruleset.
    pub rules: String,
    /// Whether the order is currently hidden from the table.
    pub secret: bool,
    /// Whether people pick who goes next, as opposed to following the order.
    pub picks: bool,
    /// The team that picks next, in a game whose teams alternate.
    pub due: Option<Team>,
    /// Whether counts are drawn as cards.
    pub cards: bool,
    /// The pending checks, oldest first.
    pub checks: Vec<CheckView>,
}

/// The complete state of a fight, with the commands that the GM can give.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GmView {
    #[serde(flatten)]
    pub fight: View<GmRow>,
    #[serde(flatten)]
    pub available: AvailableActions,
}

impl Deref for GmView {
    type Target = View<GmRow>;

    fn deref(&self) -> &View<GmRow> {
        &self.fight
    }
}

/// The table's view together with one player's additions to it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct PlayerView<'a> {
    #[serde(flatten)]
    pub table: &'a View,
    #[serde(flatten)]
    pub private: PlayerPrivateView,
}

/// The part of a [`PlayerView`] that is specific to one player.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct PlayerPrivateView {
    /// The PCs that the player controls, then their companions.
    #[serde(rename = "you")]
    pub characters: Vec<Row>,
    /// The rolls that the player may resolve.
    #[serde(rename = "you_owe")]
    pub pending_rolls: Vec<PendingRollView>,
    /// The checks that the player may answer, oldest first.
    #[serde(rename = "your_checks")]
    pub checks: Vec<CheckView>,
    #[serde(flatten)]
    pub available: AvailableActions,
}

/// The commands that the engine would accept from one viewer now.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AvailableActions {
    #[serde(rename = "offers")]
    pub actions: Vec<AvailableAction>,
    /// The ties that the viewer may settle with `choose`.
    pub ties: Vec<Vec<CombatantRef>>,
}

/// A roll or a draw that the fight is waiting for.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PendingRollView {
    /// The name of a combatant or a group.
    #[serde(rename = "who")]
    pub roller_name: String,
    /// The dice without their modifier, or the cards, such as "2 cards". The table is not told
    /// an NPC's.
    pub dice: Option<String>,
    #[serde(rename = "for")]
    pub purpose: RollPurpose,
    /// The handle to name in the `roll` or `draw` command.
    pub id: String,
    /// The number of sides of each die. Empty for cards.
    pub sides: Vec<u32>,
    /// The number that is added to the dice, if the viewer may know it.
    pub modifier: Option<i32>,
}

impl PendingRollView {
    /// Returns the dice or cards for display, or "a roll" if the viewer may not know them.
    pub fn describe_dice(&self) -> &str {
        self.dice.as_deref().unwrap_or("a roll")
    }
}

/// What a pending roll decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RollPurpose {
    /// An initiative count.
    Initiative,
    /// The order among combatants on the same count.
    Tie,
}

/// A PC that the table sees, and that a player can therefore claim.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PublicCharacter {
    /// For server-side use only: gaps between ids would reveal hidden combatants.
    pub combatant_id: CombatantId,
    pub reference: CombatantRef,
}
