//! Async access to the backups, and to the condition of the database.

use std::sync::Arc;

use super::error::{HttpError, Result};
use super::state::AppState;
use crate::backup::{Backup, DamagedPart, list_backups};

/// What the GM is told about saved data.
#[derive(Debug, Default)]
pub struct BackupStatus {
    /// Newest first.
    pub backups: Vec<Backup>,
    pub damage: Vec<DamagedPart>,
    /// The error of the last backup, if it failed.
    pub failure: Option<String>,
    pub has_unread_restore_outcome: bool,
}

impl BackupStatus {
    pub fn find_last_good_backup(&self) -> Option<&Backup> {
        self.backups.iter().find(|backup| backup.is_good())
    }
}

impl AppState {
    /// The first call reads the whole database, and so does the first after a sign of damage.
    pub async fn load_backup_status(&self) -> Result<BackupStatus> {
        let service = Arc::clone(&self.backups);
        let data_directory = self.data_directory.clone();
        let task = tokio::task::spawn_blocking(move || {
            Ok(BackupStatus {
                damage: service.find_damage()?,
                backups: list_backups(&data_directory),
                failure: service.get_failure(),
                has_unread_restore_outcome: service.has_unread_restore_outcome(),
            })
        });
        task.await.map_err(HttpError::from_internal)?
    }
}
