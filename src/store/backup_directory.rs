//! The `backups` directory. Each backup is a data directory of its own, with a manifest.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rusqlite::{Connection, OpenFlags};
use tempfile::TempDir;

use super::atomic_file::{create_directory_durably, rename_durably, write_atomically};
use super::connection::Store;
use super::error::{Error, Result};
use super::layout::{
    BACKUP_DIRECTORY_NAME, DATABASE_FILE_NAME, RULESET_DIRECTORY_NAME, WAL_FILE_NAME,
    WAL_INDEX_FILE_NAME,
};
use super::periodic_sync::sync_periodically;
use super::ruleset_directory::RulesetDirectory;

const MANIFEST_FILE_NAME: &str = "backup.json";
/// Marks a directory that is being written or removed, and is therefore not a backup.
const INCOMPLETE_PREFIX: &str = ".partial-";

/// The backups of one data directory. Only the holder of that directory's lock may change them.
#[derive(Debug, Clone)]
pub(crate) struct BackupDirectory {
    data_directory: PathBuf,
    path: PathBuf,
}

/// A data directory under construction, which is deleted unless it is persisted.
#[derive(Debug)]
pub(crate) struct StagingDirectory(TempDir);

impl BackupDirectory {
    pub fn new(data_directory: &Path) -> Self {
        Self {
            data_directory: data_directory.to_owned(),
            path: data_directory.join(BACKUP_DIRECTORY_NAME),
        }
    }

    pub fn get_data_directory(&self) -> &Path {
        &self.data_directory
    }

    /// Returns the path of the backup `id`, which must come from [`Self::list_ids`].
    pub fn get_backup_path(&self, id: &str) -> PathBuf {
        self.path.join(id)
    }

    /// Returns the names of the complete backups, in no particular order.
    pub fn list_ids(&self) -> Vec<String> {
        let mut names = self.list_entry_names();
        names.retain(|name| {
            !name.starts_with(INCOMPLETE_PREFIX) && Store::exists_in(&self.path.join(name))
        });
        names
    }

    pub fn read_manifest(&self, id: &str) -> io::Result<Vec<u8>> {
        fs::read(self.get_backup_path(id).join(MANIFEST_FILE_NAME))
    }

    pub fn write_manifest(&self, id: &str, manifest: &[u8]) -> Result<()> {
        write_file(&self.get_backup_path(id).join(MANIFEST_FILE_NAME), manifest)
    }

    /// Returns the size in bytes of the database and the rulesets of the backup `id`.
    pub fn measure_backup(&self, id: &str) -> u64 {
        measure_data_files(&self.get_backup_path(id))
    }

    /// Returns a value that changes whenever the database or a ruleset file is written.
    pub fn compute_fingerprint(&self) -> String {
        let mut parts = Vec::new();
        for path in list_data_files(&self.data_directory) {
            // Opening the database creates an empty write-ahead log, which is not a change.
            if let Ok(metadata) = path.metadata()
                && metadata.len() > 0
            {
                let modified_at = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
                let age = modified_at.duration_since(SystemTime::UNIX_EPOCH);
                let name = path.file_name().unwrap_or_default().display();
                parts.push(format!(
                    "{name}:{}:{}",
                    metadata.len(),
                    age.unwrap_or_default().as_nanos()
                ));
            }
        }
        parts.join(" ")
    }

    pub fn create_staging_directory(&self) -> Result<StagingDirectory> {
        create_directory_durably(&self.path)
            .and_then(|()| TempDir::with_prefix_in(INCOMPLETE_PREFIX, &self.path))
            .map(StagingDirectory)
            .map_err(|error| Error::from_io_error(&self.path, error))
    }

    /// Makes `staging_directory` the backup `id`, atomically.
    pub fn persist_backup(
        &self,
        staging_directory: StagingDirectory,
        id: &str,
        manifest: &[u8],
    ) -> Result<()> {
        write_file(
            &staging_directory.get_path().join(MANIFEST_FILE_NAME),
            manifest,
        )?;
        staging_directory.persist_as(&self.get_backup_path(id))
    }

    /// Removes the backup `id`. It is renamed first, so that no partial backup is ever listed.
    pub fn remove_backup(&self, id: &str) -> Result<()> {
        let path = self.get_backup_path(id);
        let incomplete_path = self.path.join(format!("{INCOMPLETE_PREFIX}{id}"));
        rename_durably(&path, &incomplete_path)
            .and_then(|()| fs::remove_dir_all(&incomplete_path))
            .map_err(|error| Error::from_io_error(&path, error))
    }

    /// Removes the staging directories that a killed process left.
    pub fn remove_incomplete_backups(&self) {
        for name in self.list_entry_names() {
            if name.starts_with(INCOMPLETE_PREFIX)
                && let Err(error) = fs::remove_dir_all(self.path.join(&name))
            {
                tracing::warn!(name, %error, "cannot remove an incomplete backup");
            }
        }
    }

    fn list_entry_names(&self) -> Vec<String> {
        let entries = self.path.read_dir().into_iter().flatten().flatten();
        let names = entries.flat_map(|entry| entry.file_name().into_string());
        names.collect()
    }
}

impl StagingDirectory {
    pub fn get_path(&self) -> &Path {
        self.0.path()
    }

    pub fn measure_size(&self) -> u64 {
        measure_data_files(self.get_path())
    }

    /// Writes a consistent copy of the database of `data_directory`, without blocking its writer.
    pub fn snapshot_database(&self, data_directory: &Path) -> Result<()> {
        // A `Store` would salvage a damaged file, and the copy would then pass verification.
        let mut connection = Connection::open_with_flags(
            data_directory.join(DATABASE_FILE_NAME),
            OpenFlags::SQLITE_OPEN_READ_ONLY,
        )?;
        let path = self.get_path().join(DATABASE_FILE_NAME);
        // A blob keeps a path that is not UTF-8 intact.
        let path_bytes = path.as_os_str().as_encoded_bytes();
        let to_store_error = |error| Error::from_io_error(&path, error);
        let file = File::create(&path).map_err(to_store_error)?;
        sync_periodically(&mut connection, file.try_clone().map_err(to_store_error)?)?;
        connection.execute("VACUUM INTO CAST(? AS TEXT)", [path_bytes])?;
        file.sync_all().map_err(to_store_error)
    }

    /// Copies the database files of `data_directory` byte for byte.
    ///
    /// This process must have no connection to them: closing any descriptor of a file releases all
    /// of the process's POSIX locks on it.
    pub fn copy_database_files(&self, data_directory: &Path) -> Result<()> {
        for name in [DATABASE_FILE_NAME, WAL_FILE_NAME, WAL_INDEX_FILE_NAME] {
            let source_path = data_directory.join(name);
            if source_path.exists() {
                copy_file(&source_path, &self.get_path().join(name))?;
            }
        }
        Ok(())
    }

    pub fn copy_rulesets(&self, data_directory: &Path) -> Result<()> {
        let directory = self.get_path().join(RULESET_DIRECTORY_NAME);
        for (file, text) in RulesetDirectory::new(data_directory).read_all() {
            create_directory_durably(&directory)
                .map_err(|error| Error::from_io_error(&directory, error))?;
            let path = directory.join(file.path.file_name().unwrap_or_default());
            write_file(&path, text.as_bytes())?;
        }
        Ok(())
    }

    pub(super) fn persist_as(mut self, path: &Path) -> Result<()> {
        rename_durably(self.get_path(), path).map_err(|error| Error::from_io_error(path, error))?;
        self.0.disable_cleanup(true);
        Ok(())
    }
}

fn list_data_files(data_directory: &Path) -> Vec<PathBuf> {
    let mut paths = vec![
        data_directory.join(DATABASE_FILE_NAME),
        data_directory.join(WAL_FILE_NAME),
    ];
    let ruleset_files = RulesetDirectory::new(data_directory).list_files();
    paths.extend(ruleset_files.into_iter().map(|file| file.path));
    paths
}

fn measure_data_files(data_directory: &Path) -> u64 {
    let paths = list_data_files(data_directory);
    let sizes = paths.iter().flat_map(fs::metadata);
    sizes.map(|metadata| metadata.len()).sum()
}

fn write_file(path: &Path, contents: &[u8]) -> Result<()> {
    write_atomically(path, contents).map_err(|error| Error::from_io_error(path, error))
}

/// Unlike `fs::copy`, this does not copy the permissions, which may be read-only.
fn copy_file(source_path: &Path, path: &Path) -> Result<()> {
    let mut source_file =
        File::open(source_path).map_err(|error| Error::from_io_error(source_path, error))?;
    File::create_new(path)
        .and_then(|mut file| io::copy(&mut source_file, &mut file).and_then(|_| file.sync_all()))
        .map_err(|error| Error::from_io_error(path, error))
}
