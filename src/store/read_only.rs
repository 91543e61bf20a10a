//! Opening a data directory for reading: beside a running server, or on a full or read-only disk.

use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::connection::Store;
use super::damage::FileDamage;
use super::error::{Error, Result};
use super::layout::{DATABASE_FILE_NAME, WAL_FILE_NAME, WAL_INDEX_FILE_NAME};
use super::lock::DirectoryLock;
use super::schema::{
    MIGRATIONS, UNCHECKED_FORMAT_VERSION, WHOLE_DATABASE, apply_migrations, check_header_size,
    check_integrity, copy_pages, create_temporary_database, open_temporary_database,
    read_format_version,
};
use super::schema_objects::check_schema;
use super::wal::check_wal;

/// The URI parameter that selects SQLite's VFS without file locks or shared memory.
const NO_LOCK_VFS_PARAMETER: &str = if cfg!(windows) {
    "vfs=win32-none"
} else {
    "vfs=unix-none"
};

impl Store {
    /// Opens a consistent snapshot of `data_directory`, to which another process may be writing.
    ///
    /// No file changes: an earlier format or a damaged schema is read through a temporary copy.
    ///
    /// # Errors
    ///
    /// Fails if the database is missing, too damaged to read at all, or of a later format version.
    pub fn open_read_only(data_directory: &Path) -> Result<Self> {
        check_header_size(data_directory)?;
        if let Some(damage) = find_wal_damage(data_directory)? {
            // An ordinary connection would reset the WAL index, which is evidence of the damage.
            let mut store = Self::open_exclusive_read_only(data_directory)?;
            store.file_damage.push(damage);
            return Ok(store);
        }
        let database_path = data_directory.join(DATABASE_FILE_NAME);
        let connection =
            Connection::open_with_flags(database_path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        match Self::begin_read_transaction(connection, data_directory, None) {
            // Even a reader writes the shared-memory index file, which this disk does not allow.
            Err(Error::WriteFailed { .. }) => Self::open_exclusive_read_only(data_directory),
            result => result,
        }
    }

    /// Like [`Self::open_read_only`], but a missing database is read as an empty one.
    pub(crate) fn open_read_only_or_empty(data_directory: &Path) -> Result<Self> {
        if Self::exists_in(data_directory) {
            return Self::open_read_only(data_directory);
        }
        let connection = create_temporary_database(MIGRATIONS.len())?;
        Ok(Self::new(connection, data_directory, None))
    }

    /// Opens `data_directory` without writing any file, which is safe only without a writer.
    fn open_exclusive_read_only(data_directory: &Path) -> Result<Self> {
        let lock = DirectoryLock::acquire_shared(data_directory)?;
        // `immutable=1` ignores an existing WAL file, and the no-lock VFS would create a missing
        // one.
        let uri_parameter = if data_directory.join(WAL_FILE_NAME).exists() {
            NO_LOCK_VFS_PARAMETER
        } else {
            "immutable=1"
        };
        let uri = format_file_uri(&data_directory.join(DATABASE_FILE_NAME));
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(format!("{uri}?{uri_parameter}"), flags)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        // In exclusive mode, SQLite keeps the WAL index in memory instead of in a file.
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
        Self::begin_read_transaction(connection, data_directory, lock)
    }

    /// The transaction stays open for the life of the store, so all reads see the same state.
    fn begin_read_transaction(
        connection: Connection,
        data_directory: &Path,
        lock: Option<DirectoryLock>,
    ) -> Result<Self> {
        connection.execute_batch("BEGIN")?;
        let database_path = data_directory.join(DATABASE_FILE_NAME);
        let store = Self::new(connection, data_directory, lock);
        let read_version =
            || read_format_version(&store.connection, &database_path, MIGRATIONS.len());
        let check_result = read_version().and_then(|version| {
            check_schema(&store.connection, version)?;
            if version < MIGRATIONS.len() {
                check_integrity(&store.connection, WHOLE_DATABASE)?;
            }
            Ok(version)
        });
        match check_result {
            Ok(version) if version == MIGRATIONS.len() => Ok(store),
            Ok(_) => store.migrate_copy(),
            Err(error) if error.is_corrupt() => {
                // This makes SQLite accept a truncated file.
                let writable_schema = DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA;
                store.connection.set_db_config(writable_schema, true)?;
                let version = read_version()?;
                let lost_part = (version == UNCHECKED_FORMAT_VERSION)
                    .then_some("whatever was on the damaged pages of ondeck.db");
                let mut salvaged_store = store.salvage(version)?;
                salvaged_store
                    .file_damage
                    .push(FileDamage::from_error(error, lost_part)?);
                Ok(salvaged_store)
            }
            Err(error) => Err(error),
        }
    }

    fn migrate_copy(&self) -> Result<Self> {
        let mut copy = open_temporary_database()?;
        copy_pages(&self.connection, &mut copy)?;
        apply_migrations(&mut copy, MIGRATIONS)?;
        Ok(self.wrap_copy(copy))
    }
}

/// Checks the write-ahead log, unless a writer has it open and has therefore checked it.
fn find_wal_damage(data_directory: &Path) -> Result<Option<FileDamage>> {
    const LOST_PART: &str = "the latest commands, which were in the damaged ondeck.db-wal";
    // The lock would turn away a server that is starting, so it is taken only after a crash.
    let crash_files = [WAL_FILE_NAME, WAL_INDEX_FILE_NAME];
    if !crash_files
        .iter()
        .any(|name| data_directory.join(name).exists())
    {
        return Ok(None);
    }
    let Ok(_lock) = DirectoryLock::acquire_shared(data_directory) else {
        return Ok(None);
    };
    match check_wal(data_directory) {
        Ok(()) => Ok(None),
        Err(error) => FileDamage::from_error(error, Some(LOST_PART)).map(Some),
    }
}

/// Percent-encodes every byte of `path`, so that none is interpreted as URI syntax.
fn format_file_uri(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    let encoded_path: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    format!("file:{encoded_path}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exclusive_read_accepts_any_path_but_requires_no_writer() {
        let parent_directory = tempfile::tempdir().unwrap();
        let data_directory = parent_directory.path().join("Zoë's #1 100%");
        let mut writer = Store::open(&data_directory).unwrap();
        writer.set_setting("key", "value").unwrap();
        let result = Store::open_exclusive_read_only(&data_directory);
        assert!(matches!(result, Err(Error::Locked(_))));

        drop(writer);
        let reader = Store::open_exclusive_read_only(&data_directory).unwrap();
        assert_eq!(reader.get_setting("key").unwrap().as_deref(), Some("value"));
    }
}
