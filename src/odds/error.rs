//! The reasons why an encounter has no exact odds.

use crate::limits::MAX_COMBATANTS;

/// The reason why odds cannot be calculated.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OddsError {
    /// The order does not depend on independent dice alone. Holds the explanation for the user.
    #[error("there are no exact odds: {0}")]
    Inexact(String),
    /// There are too many combatants, or their dice have too many outcomes.
    #[error(
        "odds are worked out for up to {MAX_COMBATANTS} combatants, \
         and fewer with very wide dice"
    )]
    TooLarge,
}
