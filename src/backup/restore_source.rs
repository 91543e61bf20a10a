//! Choosing the backup to restore.

use std::fmt;
use std::path::PathBuf;

use super::catalog::Backup;
use crate::{store, table};

const LAST_GOOD_KEYWORD: &str = "last";
const NO_BACKUP_KEYWORD: &str = "none";

/// What a restore starts from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RestoreSource {
    /// The newest backup that passes verification.
    LastGood,
    /// The backup with this id.
    Backup(String),
    /// An empty database, which receives whatever is intact.
    NoBackup,
}

/// The reason why nothing was restored.
#[derive(Debug, thiserror::Error)]
pub enum RestoreError {
    #[error("nothing is saved in {}", .0.display())]
    NoDataDirectory(PathBuf),
    #[error("there is no backup `{0}`; `ondeck backups list` shows them")]
    UnknownBackup(String),
    #[error("that backup has damage, so nothing was changed; choose another one")]
    DamagedBackup,
    #[error(
        "there is no good backup. If the database is damaged, `ondeck backups restore none` starts \
         a new one with everything that can still be read"
    )]
    NoGoodBackup,
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Table(#[from] table::Error),
}

impl RestoreSource {
    /// Returns those of `backups` that this source may use, in the order in which to try them.
    ///
    /// # Errors
    ///
    /// Fails if this source needs a backup, and no good one matches.
    pub fn list_candidates(&self, mut backups: Vec<Backup>) -> Result<Vec<Backup>, RestoreError> {
        match self {
            Self::NoBackup => return Ok(Vec::new()),
            Self::LastGood => {}
            Self::Backup(id) => {
                backups.retain(|backup| backup.id == *id);
                if backups.is_empty() {
                    return Err(RestoreError::UnknownBackup(id.clone()));
                }
            }
        }
        backups.retain(Backup::is_good);
        if backups.is_empty() {
            return Err(self.build_no_candidate_error());
        }
        Ok(backups)
    }

    pub(super) fn build_no_candidate_error(&self) -> RestoreError {
        match self {
            Self::Backup(_) => RestoreError::DamagedBackup,
            Self::LastGood | Self::NoBackup => RestoreError::NoGoodBackup,
        }
    }
}

impl From<&str> for RestoreSource {
    fn from(text: &str) -> Self {
        match text {
            LAST_GOOD_KEYWORD => Self::LastGood,
            NO_BACKUP_KEYWORD => Self::NoBackup,
            id => Self::Backup(id.to_owned()),
        }
    }
}

impl fmt::Display for RestoreSource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::LastGood => LAST_GOOD_KEYWORD,
            Self::NoBackup => NO_BACKUP_KEYWORD,
            Self::Backup(id) => id,
        })
    }
}
