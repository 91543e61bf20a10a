//! The state of a turn within one round. Part of the saved format.

use serde::{Deserialize, Serialize};

use super::entry::{InitiativeCount, MoveReason};
use crate::strings::is_default;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TurnStatus {
    #[default]
    Waiting,
    Up,
    Holding,
    Done,
}

/// Which of a combatant's once-a-round triggers have been queued.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum TriggerProgress {
    #[default]
    #[serde(rename = "none")]
    None,
    #[serde(rename = "start")]
    Started,
    #[serde(rename = "end")]
    Ended,
}

/// Cleared when the round ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TurnState {
    #[serde(rename = "progress", skip_serializing_if = "is_default")]
    pub status: TurnStatus,
    /// A turn that comes up twice starts only once.
    #[serde(rename = "started", skip_serializing_if = "is_default")]
    pub has_started: bool,
    #[serde(rename = "acted", skip_serializing_if = "is_default")]
    pub has_acted: bool,
    #[serde(rename = "held", skip_serializing_if = "is_default")]
    pub was_held: bool,
    /// The turn was held in an earlier round, and has not come up in this one.
    #[serde(rename = "carried", skip_serializing_if = "is_default")]
    pub is_carried: bool,
    /// The turn was swapped for a later count.
    #[serde(rename = "waited", skip_serializing_if = "is_default")]
    pub has_swapped: bool,
    #[serde(rename = "last_call", skip_serializing_if = "is_default")]
    pub is_last_call: bool,
    /// The turn was held, and has been declared to go next.
    #[serde(rename = "queued", skip_serializing_if = "is_default")]
    pub is_queued: bool,
    /// Stored on the combatant's first turn.
    #[serde(rename = "spent", skip_serializing_if = "is_default")]
    pub spent_points: i32,
    /// Stored on the combatant's first turn.
    #[serde(rename = "fired", skip_serializing_if = "is_default")]
    pub triggers: TriggerProgress,
    /// The count that the turn's position in this round stands for, if it differs from its own.
    #[serde(rename = "stands_at", skip_serializing_if = "is_default")]
    pub position_count: Option<InitiativeCount>,
    /// The reason for a move that lasts for this round only.
    #[serde(rename = "moved", skip_serializing_if = "is_default")]
    pub move_reason: Option<MoveReason>,
}

impl TurnState {
    pub fn get_lowered_count(&self) -> Option<i32> {
        match self.move_reason {
            Some(MoveReason::Lowered { to, .. }) => Some(to),
            _ => None,
        }
    }

    pub fn is_lowered(&self) -> bool {
        self.get_lowered_count().is_some()
    }

    pub fn is_waiting(&self) -> bool {
        self.status == TurnStatus::Waiting
    }

    pub fn is_holding(&self) -> bool {
        self.status == TurnStatus::Holding
    }

    /// Records `reason`, unless that would overwrite a lowered count.
    pub(super) fn record_move(&mut self, reason: MoveReason) {
        if !self.is_lowered() {
            self.move_reason = Some(reason);
        }
    }
}
