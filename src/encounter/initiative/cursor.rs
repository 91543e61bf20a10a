//! The current position in the fight. Part of the saved format.

use serde::{Deserialize, Serialize};

use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::rules::Side;
use crate::strings::is_default;

/// The stage that an encounter is in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// The fight has not started.
    #[default]
    Setup,
    /// A round waits for pending rolls.
    Rolling,
    /// A round is in progress.
    Turn,
    /// The fight is over.
    Ended,
}

impl Phase {
    /// Whether the fight has started and has not ended.
    pub fn is_running(self) -> bool {
        matches!(self, Self::Rolling | Self::Turn)
    }
}

/// One of the two sides that alternate in some games.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Team {
    /// The PCs and their allies.
    Party,
    Enemies,
}

impl Team {
    pub(super) fn from_side(side: Side) -> Option<Self> {
        match side {
            Side::Pc | Side::Ally => Some(Self::Party),
            Side::Enemy => Some(Self::Enemies),
            Side::Event => None,
        }
    }

    pub(super) fn get_opponent(self) -> Self {
        match self {
            Self::Party => Self::Enemies,
            Self::Enemies => Self::Party,
        }
    }
}

/// A combatant that was picked to take a turn.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "(CombatantId, Team)", into = "(CombatantId, Team)")]
pub(crate) struct Pick {
    pub combatant_id: CombatantId,
    pub team: Team,
}

impl From<(CombatantId, Team)> for Pick {
    fn from((combatant_id, team): (CombatantId, Team)) -> Self {
        Self { combatant_id, team }
    }
}

impl From<Pick> for (CombatantId, Team) {
    fn from(pick: Pick) -> Self {
        (pick.combatant_id, pick.team)
    }
}

/// The state that changes with nearly every turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TurnCursor {
    pub phase: Phase,
    pub round: u32,
    #[serde(rename = "up", skip_serializing_if = "is_default")]
    pub active_slot: Option<TurnSlotId>,
    /// The last turn of this round that the table saw come up.
    #[serde(rename = "last_seen", skip_serializing_if = "is_default")]
    pub last_visible_slot: Option<TurnSlotId>,
    /// While a hidden turn is active, the waiting turn that the table sees as active.
    #[serde(rename = "announced", skip_serializing_if = "is_default")]
    pub announced_slot: Option<TurnSlotId>,
    /// Where turns are picked, the last creature that came up.
    #[serde(rename = "last_picked", skip_serializing_if = "is_default")]
    pub last_pick: Option<Pick>,
    /// A logical clock that orders turn activations, manual moves and checks.
    pub tick: u32,
}

impl TurnCursor {
    pub(in crate::encounter) fn is_at_same_turn(&self, other: &Self) -> bool {
        self.phase == other.phase
            && self.round == other.round
            && self.active_slot == other.active_slot
    }
}
