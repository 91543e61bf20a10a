//! Responses for backups and for deleted things.

use serde::{Deserialize, Serialize};

use crate::backup::{Backup, RestoreOutcome};
use crate::table::DeletedItem;

/// The backups of the data directory, and its condition.
#[derive(Debug, Serialize, Deserialize)]
pub struct BackupsResponse {
    /// Newest first.
    pub backups: Vec<Backup>,
    /// A description of each damaged part of the database.
    pub damage: Vec<String>,
    /// The error of the last backup, if it failed.
    pub failure: Option<String>,
    /// Whether the server is about to stop for a restore.
    #[serde(rename = "restoring")]
    pub is_restoring: bool,
    /// The outcome of the last restore since the process started.
    pub last_restore: Option<RestoreOutcome>,
}

/// The body of a successful deletion.
#[derive(Debug, Serialize, Deserialize)]
pub struct DeletionResponse {
    /// The URL to `POST` to in order to take the deletion back.
    #[serde(rename = "undo")]
    pub undo_url: String,
}

/// What was deleted and can still be restored.
#[derive(Debug, Serialize)]
pub struct DeletedItemsResponse {
    /// The number of days for which a deleted item is kept.
    #[serde(rename = "days")]
    pub retention_days: i64,
    /// Most recently deleted first.
    pub items: Vec<DeletedItem>,
}

/// The query string of a request that takes a deletion back.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct UndeleteQuery {
    /// Whether a fight becomes its table's current one again.
    pub resume: Option<bool>,
}
