//! Moments in a fight that rules can react to.

use super::ids::CombatantId;

/// A transition queues a trigger, and the command that caused it runs the queue afterwards.
///
/// Views predict the next turn by running transitions on a copy of the encounter. They run only
/// what follows from an expiry, so a reaction to a turn cannot be seen before it happens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Trigger {
    /// A turn was held for the first time in this round.
    TurnHeld {
        combatant_id: CombatantId,
    },
    /// A turn was finished or given up.
    TurnEnded {
        combatant_id: CombatantId,
        was_held: bool,
    },
    RoundEnded,
    /// A combatant's first turn of the round started, or its position passed.
    FirstTurnStarted {
        combatant_id: CombatantId,
    },
    FirstTurnEnded {
        combatant_id: CombatantId,
    },
    /// A combatant's effects, sheet or life changed.
    StateChanged {
        combatant_id: CombatantId,
    },
    /// An effect that changes initiative began or ended.
    ProfileOutdated {
        combatant_id: CombatantId,
    },
    /// An effect that a combatant concentrates on began or ended.
    ConcentrationChanged {
        combatant_id: CombatantId,
    },
    /// The rounds of `expires=` have passed.
    CombatantExpired {
        combatant_id: CombatantId,
    },
}

impl Trigger {
    pub fn can_follow_expiry(self) -> bool {
        match self {
            Self::StateChanged { .. }
            | Self::ProfileOutdated { .. }
            | Self::ConcentrationChanged { .. }
            | Self::CombatantExpired { .. } => true,
            Self::TurnHeld { .. }
            | Self::TurnEnded { .. }
            | Self::RoundEnded
            | Self::FirstTurnStarted { .. }
            | Self::FirstTurnEnded { .. } => false,
        }
    }

    pub fn get_combatant_id(self) -> Option<CombatantId> {
        match self {
            Self::RoundEnded => None,
            Self::TurnHeld { combatant_id }
            | Self::TurnEnded { combatant_id, .. }
            | Self::FirstTurnStarted { combatant_id }
            | Self::FirstTurnEnded { combatant_id }
            | Self::StateChanged { combatant_id }
            | Self::ProfileOutdated { combatant_id }
            | Self::ConcentrationChanged { combatant_id }
            | Self::CombatantExpired { combatant_id } => Some(combatant_id),
        }
    }
}
