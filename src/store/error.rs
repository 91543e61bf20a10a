//! Errors of the data directory.

use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rusqlite::ErrorCode;

use crate::encoding::strip_control_characters;

const DISK_FULL_MESSAGE: &str = "the disk is full";
const DISK_FAILURE_MESSAGE: &str = "the disk failed or is full";
const READ_ONLY_MESSAGE: &str = "it is read-only, or not yours to write";

/// The result of a store operation.
pub type Result<T> = std::result::Result<T, Error>;

/// An underlying error. It is shared because a failed commit is reported to every job in the batch.
type SharedError = Arc<dyn std::error::Error + Send + Sync>;

/// The reason why the store could not be opened, read or written.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// Another process holds the lock on this data directory.
    #[error(
        "another ondeck is using {}; close it, or pick another folder with --data",
        .0.display()
    )]
    Locked(PathBuf),

    /// A later release wrote the database.
    #[error(
        "{} was saved by a newer ondeck (format {found_version}; this one reads up to \
         {supported_version}). It is untouched: update ondeck to open it",
        path.display()
    )]
    UnsupportedVersion {
        path: PathBuf,
        found_version: usize,
        supported_version: usize,
    },

    /// The database file, or a value in it, cannot be decoded.
    #[error(
        "the database (ondeck.db in the data folder) is damaged: {reason}. `ondeck backups \
         restore` brings back the last good backup, and `ondeck export` rescues what can be read"
    )]
    Corrupt {
        reason: String,
        #[source]
        source: Option<SharedError>,
    },

    /// The file system or SQLite rejected a write.
    #[error("cannot save to the data folder: {reason}. Nothing was changed")]
    WriteFailed {
        reason: String,
        #[source]
        source: SharedError,
    },

    /// SQLite reported an error that is neither damage nor a failure of the disk.
    #[error("unexpected database error: {0}. Nothing was changed")]
    Unexpected(#[source] Arc<rusqlite::Error>),
}

impl Error {
    /// Reports that writing to `path` failed with `source`.
    pub fn from_io_error(path: &Path, source: io::Error) -> Self {
        let cause = match source.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                DISK_FULL_MESSAGE.to_owned()
            }
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                READ_ONLY_MESSAGE.to_owned()
            }
            _ => source.to_string(),
        };
        Self::WriteFailed {
            reason: format!("{}: {cause}", path.display()),
            source: Arc::new(source),
        }
    }

    /// Returns whether saved data is damaged, in which case other data may still be readable.
    pub fn is_corrupt(&self) -> bool {
        matches!(self, Self::Corrupt { .. })
    }

    /// Treats an unexpected error as corruption. That is right for a fixed query that fails on a
    /// file whose schema may be damaged.
    pub(super) fn into_corruption(self) -> Self {
        match self {
            Self::Unexpected(source) => Self::Corrupt {
                reason: source.to_string(),
                source: Some(source),
            },
            error => error,
        }
    }

    /// Names what was being read, if this error is corruption.
    pub(crate) fn with_subject(mut self, subject: impl fmt::Display) -> Self {
        if let Self::Corrupt { reason, .. } = &mut self {
            // The text may come from the damaged data itself.
            *reason = strip_control_characters(&format!("{subject}: {reason}"));
        }
        self
    }

    /// Reports that a row which must exist was not found.
    pub(crate) fn from_missing_row() -> Self {
        Self::from_failed_check("it is missing".to_owned())
    }

    /// Reports corruption that a check of our own detected, so there is no underlying error.
    pub(crate) fn from_failed_check(reason: String) -> Self {
        Self::Corrupt {
            reason,
            source: None,
        }
    }

    /// Reports that the saved value described by `subject` could not be decoded.
    pub(crate) fn from_decode_error(
        subject: &str,
        source: impl std::error::Error + Send + Sync + 'static,
    ) -> Self {
        Self::Corrupt {
            reason: format!("{subject} is invalid: {source}"),
            source: Some(Arc::new(source)),
        }
    }

    /// Reports that the value described by `subject` could not be encoded for saving.
    pub(crate) fn from_encode_error(subject: &str, source: serde_json::Error) -> Self {
        Self::WriteFailed {
            reason: format!("{subject} cannot be serialized: {source}"),
            source: Arc::new(source),
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(source: rusqlite::Error) -> Self {
        let reason = match source.sqlite_error_code() {
            // An error without a code is a missing row or a column value of the wrong type.
            // Only a damaged length field makes a value too big, since all input is bounded.
            None
            | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::TooBig) => {
                return Self::Corrupt {
                    reason: source.to_string(),
                    source: Some(Arc::new(source)),
                };
            }
            Some(ErrorCode::DiskFull) => DISK_FULL_MESSAGE.to_owned(),
            Some(ErrorCode::SystemIoFailure) => DISK_FAILURE_MESSAGE.to_owned(),
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied | ErrorCode::CannotOpen) => {
                READ_ONLY_MESSAGE.to_owned()
            }
            Some(ErrorCode::DatabaseBusy) => source.to_string(),
            Some(_) => return Self::Unexpected(Arc::new(source)),
        };
        Self::WriteFailed {
            reason,
            source: Arc::new(source),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    #[test]
    fn io_error_names_the_path_and_keeps_its_source() {
        let error = Error::from_io_error(Path::new("rulesets"), ErrorKind::StorageFull.into());
        assert!(error.to_string().contains("rulesets: the disk is full"));
        assert!(error.source().is_some());
    }
}
