//! Opening a data directory for writing.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, MAIN_DB};
use rusqlite_migration::M;

use super::atomic_file::{create_temporary_sibling, sync_parent_directory};
use super::connection::Store;
use super::damage::{FileDamage, skip_if_corrupt};
use super::error::{Error, Result};
use super::layout::{DATABASE_FILE_NAME, format_backup_file_name};
use super::lock::DirectoryLock;
use super::schema::{
    MIGRATIONS, UNCHECKED_FORMAT_VERSION, WHOLE_DATABASE, apply_migrations, check_header_size,
    check_integrity, copy_pages, read_format_version,
};
use super::schema_objects::check_schema;
use super::wal::check_wal;

/// Commands wait during a checkpoint, so checkpoints are kept small and frequent.
const WAL_AUTOCHECKPOINT_PAGES: u32 = 100;
const STATEMENT_CACHE_CAPACITY: usize = 64;
/// Checking a larger database (8 MB) or library would delay the start, so that is left to the
/// verification that runs in the background.
const MAX_STARTUP_CHECK_PAGES: i64 = 2_048;
const MAX_STARTUP_CHECK_ITEMS: usize = 5_000;

impl Store {
    /// Opens `data_directory` for writing, and creates or migrates its database if necessary.
    pub(crate) fn open(data_directory: &Path) -> Result<Self> {
        Self::open_with_migrations(data_directory, MIGRATIONS)
    }

    /// Returns whether `data_directory` contains a database.
    pub fn exists_in(data_directory: &Path) -> bool {
        data_directory.join(DATABASE_FILE_NAME).exists()
    }

    fn open_with_migrations(data_directory: &Path, migrations: &[M<'_>]) -> Result<Self> {
        let lock = DirectoryLock::acquire_exclusive(data_directory)?;
        check_header_size(data_directory)?;
        check_wal(data_directory)?;
        let database_path = data_directory.join(DATABASE_FILE_NAME);
        let connection = open_writable_connection(&database_path)?;
        let mut store = Self::new(connection, data_directory, Some(lock));

        // Until the file is known to be ours, not even closing the connection may write to it.
        let no_checkpoint_on_close = DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
        store
            .connection
            .set_db_config(no_checkpoint_on_close, true)?;
        let latest_version = migrations.len();
        let found_version = read_format_version(&store.connection, &database_path, latest_version)?;
        if (1..latest_version).contains(&found_version) {
            let backup_path = data_directory.join(format_backup_file_name(found_version));
            write_backup(&store.connection, &backup_path)?;
            tracing::info!(found_version, latest_version, "migrating the database");
        }
        if found_version > 0 {
            store.rebuild_if_damaged(found_version)?;
        }
        let connection = &mut store.connection;
        connection.set_db_config(no_checkpoint_on_close, false)?;
        configure_durability(connection)?;
        apply_migrations(connection, migrations)?;
        connection.pragma_update(None, "foreign_keys", true)?;
        connection.set_prepared_statement_cache_capacity(STATEMENT_CACHE_CAPACITY);
        if found_version == UNCHECKED_FORMAT_VERSION {
            // The migration may have copied a damaged name into the library's indexes.
            store.rebuild_if_damaged(MIGRATIONS.len())?;
        }
        tracing::debug!(path = %database_path.display(), "opened the database");
        Ok(store)
    }

    /// Replaces a database whose schema, B-trees or indexes are damaged with a copy of its intact
    /// rows, because writing to it could spread the damage. The original is kept beside it.
    fn rebuild_if_damaged(&mut self, format_version: usize) -> Result<()> {
        let damage = match self.check_at_startup(format_version) {
            Ok(()) => return Ok(()),
            Err(error) => FileDamage::from_error(error, None)?,
        };
        let salvaged_store = self.salvage(format_version)?;
        // Nothing could be used without the list of tables, so the file is then left as it is.
        salvaged_store.list_table_ids()?;
        let original_path = find_unused_damaged_path(self.get_data_directory());
        write_backup(&self.connection, &original_path)?;
        copy_pages(&salvaged_store.connection, &mut self.connection)?;
        tracing::error!(
            damage = damage.description,
            original_path = %original_path.display(),
            "rebuilt the damaged database from its intact rows"
        );
        Ok(())
    }

    fn check_at_startup(&self, format_version: usize) -> Result<()> {
        check_schema(&self.connection, format_version)?;
        if format_version < MIGRATIONS.len() {
            return check_integrity(&self.connection, WHOLE_DATABASE);
        }
        let page_count = self.query_value("PRAGMA page_count", [])?;
        if page_count <= Some(MAX_STARTUP_CHECK_PAGES) {
            check_integrity(&self.connection, WHOLE_DATABASE)?;
        }
        let item_ids = skip_if_corrupt(self.list_library_ids())?.unwrap_or_default();
        if item_ids.len() <= MAX_STARTUP_CHECK_ITEMS {
            self.check_library_indexes()?;
        }
        Ok(())
    }
}

fn find_unused_damaged_path(data_directory: &Path) -> PathBuf {
    let mut number = 1;
    loop {
        let path = data_directory.join(format!("ondeck.damaged-{number}.db"));
        if !path.exists() {
            return path;
        }
        number += 1;
    }
}

fn open_writable_connection(database_path: &Path) -> Result<Connection> {
    let connection = Connection::open(database_path)?;
    // SQLite falls back to read-only mode silently. It would then create a write-ahead log that
    // stays read-only after the permissions of the database are corrected.
    if connection.is_readonly(MAIN_DB)? {
        let error = ErrorKind::PermissionDenied.into();
        return Err(Error::from_io_error(database_path, error));
    }
    Ok(connection)
}

/// Makes every commit wait for the disk. On macOS, that also requires `fullfsync`.
fn configure_durability(connection: &Connection) -> Result<()> {
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;",
    )?;
    // A damaged pointer must not lead to an old version of a row, whose checksum would match.
    connection.pragma_update(None, "secure_delete", true)?;
    connection.pragma_update(None, "wal_autocheckpoint", WAL_AUTOCHECKPOINT_PAGES)?;
    Ok(())
}

/// Copies the database to `backup_path`, which appears only once the copy is complete.
fn write_backup(connection: &Connection, backup_path: &Path) -> Result<()> {
    let to_store_error = |error| Error::from_io_error(backup_path, error);
    let temporary_file = create_temporary_sibling(backup_path).map_err(to_store_error)?;
    let temporary_path = temporary_file.into_temp_path();
    copy_pages(connection, &mut Connection::open(&temporary_path)?)?;
    temporary_path
        .persist(backup_path)
        .map_err(|failure| to_store_error(failure.error))?;
    sync_parent_directory(backup_path).map_err(to_store_error)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open_with_extra_migration(data_directory: &Path, sql: &'static str) -> Store {
        let migrations = [MIGRATIONS, &[M::up(sql)]].concat();
        Store::open_with_migrations(data_directory, &migrations).unwrap()
    }

    #[test]
    fn backup_is_written_before_a_migration() {
        let data_directory = tempfile::tempdir().unwrap();
        let mut store = Store::open(data_directory.path()).unwrap();
        store.set_setting("key", "value").unwrap();
        drop(store);

        let store = open_with_extra_migration(data_directory.path(), "DELETE FROM settings");
        assert!(store.get_setting("key").is_err());

        let backup_name = format!("ondeck.format-{}.db", MIGRATIONS.len());
        let backup = Connection::open(data_directory.path().join(backup_name)).unwrap();
        let value = backup.query_row("SELECT value FROM settings", [], |row| row.get(0));
        assert_eq!(value, Ok("value".to_owned()));
    }

    #[test]
    fn migration_that_rebuilds_a_parent_table_keeps_its_children() {
        const REBUILD_SQL: &str = "
            CREATE TABLE parents (id INTEGER PRIMARY KEY);
            CREATE TABLE children (parent INTEGER REFERENCES parents ON DELETE CASCADE);
            INSERT INTO parents VALUES (1);
            INSERT INTO children VALUES (1);
            CREATE TABLE new_parents (id INTEGER PRIMARY KEY);
            INSERT INTO new_parents SELECT * FROM parents;
            DROP TABLE parents;
            ALTER TABLE new_parents RENAME TO parents;";
        let data_directory = tempfile::tempdir().unwrap();
        let store = open_with_extra_migration(data_directory.path(), REBUILD_SQL);
        let child_count = store.query_value("SELECT count(*) FROM children", []);
        assert_eq!(child_count.unwrap(), Some(1));
    }

    #[test]
    fn newer_database_is_rejected_unmodified() {
        let data_directory = tempfile::tempdir().unwrap();
        let newer_store = open_with_extra_migration(data_directory.path(), "CREATE TABLE t (x)");
        drop(newer_store);
        let database_path = data_directory.path().join("ondeck.db");
        let expected_bytes = std::fs::read(&database_path).unwrap();

        let result = Store::open(data_directory.path());
        assert!(matches!(result, Err(Error::UnsupportedVersion { .. })));
        assert_eq!(std::fs::read(&database_path).unwrap(), expected_bytes);
    }

    #[test]
    fn data_directory_has_one_writer_at_a_time() {
        let data_directory = tempfile::tempdir().unwrap();
        let first_store = Store::open(data_directory.path()).unwrap();
        let result = Store::open(data_directory.path());
        assert!(matches!(result, Err(Error::Locked(_))));

        drop(first_store);
        assert!(Store::open(data_directory.path()).is_ok());
    }
}
