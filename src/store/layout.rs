//! The location of the data directory, and the names of the files in it.

use std::path::PathBuf;

use etcetera::BaseStrategy;

pub(super) const DATABASE_FILE_NAME: &str = "ondeck.db";
/// SQLite's write-ahead log. After a crash, the latest commands exist only in this file.
pub(super) const WAL_FILE_NAME: &str = "ondeck.db-wal";
pub(super) const WAL_INDEX_FILE_NAME: &str = "ondeck.db-shm";
pub(super) const LOCK_FILE_NAME: &str = "ondeck.lock";
pub(super) const RULESET_DIRECTORY_NAME: &str = "rulesets";
/// A subdirectory of [`RULESET_DIRECTORY_NAME`].
pub(super) const DELETED_RULESET_DIRECTORY_NAME: &str = "deleted";
pub(super) const PACK_DIRECTORY_NAME: &str = "bestiaries";
pub(super) const BACKUP_DIRECTORY_NAME: &str = "backups";
/// Starts the name of a directory that holds a damaged database which a restore replaced.
pub(super) const DAMAGED_DIRECTORY_PREFIX: &str = "damaged-";

/// Returns the `ondeck` subdirectory of the platform's per-user data directory, or `None` if the
/// user has no home directory.
pub fn get_default_data_directory() -> Option<PathBuf> {
    let strategy = etcetera::base_strategy::choose_native_strategy().ok()?;
    Some(strategy.data_dir().join("ondeck"))
}

/// Returns the name of the copy that is taken before a database of `format_version` is migrated.
pub(super) fn format_backup_file_name(format_version: usize) -> String {
    format!("ondeck.format-{format_version}.db")
}
