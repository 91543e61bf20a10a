//! Replacing the database file of a data directory, for a restore.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::Timestamp;

use super::atomic_file::{rename_durably, sync_parent_directory};
use super::backup_directory::{BackupDirectory, StagingDirectory};
use super::checkpoint::checkpoint_database;
use super::connection::Store;
use super::error::{Error, Result};
use super::layout::{
    DAMAGED_DIRECTORY_PREFIX, DATABASE_FILE_NAME, WAL_FILE_NAME, WAL_INDEX_FILE_NAME,
};
use super::lock::DirectoryLock;

/// Holds the lock of a data directory without opening its database, which may be corrupt.
#[derive(Debug)]
pub(crate) struct DatabaseReplacement {
    data_directory: PathBuf,
    _lock: DirectoryLock,
}

impl Store {
    /// Returns whether `data_directory` contains a database, or the write-ahead log of a lost one.
    pub(crate) fn has_files_in(data_directory: &Path) -> bool {
        Self::exists_in(data_directory) || data_directory.join(WAL_FILE_NAME).exists()
    }
}

impl DatabaseReplacement {
    pub fn lock_directory(data_directory: &Path) -> Result<Self> {
        Ok(Self {
            data_directory: data_directory.to_owned(),
            _lock: DirectoryLock::acquire_exclusive(data_directory)?,
        })
    }

    /// Copies the database files to a directory that is never rotated, and returns its path.
    pub fn keep_damaged_files(&self, time: Timestamp) -> Result<PathBuf> {
        let staging_directory =
            BackupDirectory::new(&self.data_directory).create_staging_directory()?;
        staging_directory.copy_database_files(&self.data_directory)?;
        let name = format!(
            "{DAMAGED_DIRECTORY_PREFIX}{}",
            time.strftime("%Y%m%d-%H%M%S%.3f")
        );
        let path = self.data_directory.join(name);
        staging_directory.persist_as(&path)?;
        Ok(path)
    }

    /// Replaces the database with that of `staging_directory`. Both must be closed.
    pub fn install_database(&self, staging_directory: &StagingDirectory) -> Result<()> {
        checkpoint_database(staging_directory.get_path())?;
        let path = self.data_directory.join(DATABASE_FILE_NAME);
        let staged_path = staging_directory.get_path().join(DATABASE_FILE_NAME);
        // The log is removed first, because SQLite would apply it to the new file.
        remove_if_present(&self.data_directory.join(WAL_FILE_NAME))
            .and_then(|()| remove_if_present(&self.data_directory.join(WAL_INDEX_FILE_NAME)))
            .and_then(|()| sync_parent_directory(&path))
            .and_then(|()| rename_durably(&staged_path, &path))
            .map_err(|error| Error::from_io_error(&path, error))
    }
}

fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}
