//! Errors of the library.

use crate::encounter::Refusal;
use crate::store;

/// The result of a library operation.
pub type Result<T> = std::result::Result<T, Error>;

/// The reason why a library operation failed.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// The input is invalid under the command grammar or the rules.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// No item has the requested id.
    #[error("there is nothing with that number here")]
    NotFound,
    /// The database could not be read or written.
    #[error(transparent)]
    Store(#[from] store::Error),
}
