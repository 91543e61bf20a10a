//! Errors of table operations.

use super::load_policy::LoadRequest;
use crate::encounter::Refusal;
use crate::{library, store};

/// The result of a table operation.
pub type Result<T> = std::result::Result<T, Error>;

/// The reason why a table operation failed. A failed operation has changed nothing.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// The request is invalid under the command grammar or the rules.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The state that the command depends on changed after the revision that its sender saw.
    #[error("that changed a moment ago; look again before repeating it")]
    Stale,
    /// None of the request's tokens is valid for the table.
    #[error("this needs a valid link or token; ask the GM for the current one")]
    Unauthorised,
    /// A token is valid, but its role does not permit the operation. Holds the message to show.
    #[error("{0}")]
    Forbidden(&'static str),
    /// No table, fight or library item has the requested id.
    #[error("there is nothing with that number here")]
    NotFound,
    /// The data directory could not be read or written.
    #[error(transparent)]
    Store(#[from] store::Error),
    /// The failure is a bug in ondeck.
    #[error(transparent)]
    Internal(#[from] InternalError),
}

/// A failure that no request should be able to cause.
#[derive(Debug, Clone, thiserror::Error)]
pub enum InternalError {
    #[error("table worker job panicked and was rolled back: {panic_message}")]
    JobPanicked { panic_message: String },
    #[error("table worker stopped before it returned the job's result")]
    WorkerStopped,
    /// [`TableWorker`](super::TableWorker) handles this error, so no caller should see it.
    #[error("a job needs a fight that is not in memory: {0:?}")]
    NotLoaded(LoadRequest),
}

impl Error {
    /// Returns whether the operation may have stopped between changing a table in memory and
    /// writing that change. All other errors leave memory and the database in agreement.
    pub(super) fn can_interrupt_change(&self) -> bool {
        match self {
            Self::Internal(InternalError::NotLoaded(_)) => false,
            Self::Store(_) | Self::Internal(_) => true,
            Self::Refused(_)
            | Self::Stale
            | Self::Unauthorised
            | Self::Forbidden(_)
            | Self::NotFound => false,
        }
    }
}

impl From<library::Error> for Error {
    fn from(error: library::Error) -> Self {
        match error {
            library::Error::Refused(refusal) => Self::Refused(refusal),
            library::Error::NotFound => Self::NotFound,
            library::Error::Store(error) => Self::Store(error),
        }
    }
}
