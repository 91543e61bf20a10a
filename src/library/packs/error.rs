//! Errors of installing and reading packs.

use std::io;

use super::pack_id::PackId;
use crate::encounter::{ErrorCode, Refusal};
use crate::{import, store};

/// The reason why a pack cannot be installed, read or removed.
#[derive(Debug, thiserror::Error)]
pub enum PackError {
    /// The file at `location`, a URL or a path, did not arrive as it is pinned.
    #[error("{location} {cause}. Nothing was installed")]
    File { location: String, cause: FileError },
    #[error("the pack's files cannot be read: {0}. Nothing was installed")]
    Unreadable(#[from] import::Error),
    #[error("the file that ONDECK_BESTIARY_CATALOGUE names is invalid: {0}")]
    InvalidCatalogue(String),
    #[error("ONDECK_BESTIARY_CATALOGUE pins other files for {0}, so name a mirror that has them")]
    MirrorRequired(PackId),
    #[error("the pack {0} is being installed already")]
    AlreadyInstalling(PackId),
    #[error("the pack {0} is not installed")]
    NotInstalled(PackId),
    #[error(transparent)]
    Ruleset(#[from] crate::rules::RulesetLoadError),
    #[error(transparent)]
    Store(#[from] store::Error),
}

/// What went wrong with one file. Each message follows the file's location.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
    #[error("cannot be downloaded: {0}. Check the connection, and try again")]
    Network(String),
    #[error("cannot be downloaded: the server answered with HTTP status {0}")]
    HttpStatus(u16),
    #[error("timed out: the server is too slow, or has stopped answering")]
    Timeout,
    #[error("is incomplete or has changed: it has {actual_size} bytes, not {expected_size}")]
    TooShort {
        actual_size: u64,
        expected_size: u64,
    },
    #[error("has changed: it has more than the expected {expected_size} bytes")]
    TooLong { expected_size: u64 },
    #[error("has changed: its SHA-256 checksum is not the expected one")]
    HashMismatch,
}

/// The file of an installed pack does not read back as it was written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "the pack {pack_id} is damaged: {reason}. Install it again, on the Library page or with \
     `ondeck bestiary install {pack_id}`"
)]
pub(in crate::library) struct PackDamage {
    pub pack_id: PackId,
    pub reason: String,
}

impl From<PackDamage> for Refusal {
    fn from(damage: PackDamage) -> Self {
        Self {
            code: ErrorCode::NotNow,
            message: damage.to_string(),
        }
    }
}
