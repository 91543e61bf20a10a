//! The database format: its versions, and the checks that a file is one that we can open.

use std::path::Path;

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};
use rusqlite::ffi;
use rusqlite_migration::{M, Migrations};

use super::checksum::register_checksum_function;
use super::error::{Error, Result};
use super::layout::{DATABASE_FILE_NAME, WAL_FILE_NAME};

/// One migration for each format version. A released migration must never change.
pub(super) const MIGRATIONS: &[M<'static>] = &[
    M::up(include_str!("migrations/1.sql")),
    M::up(include_str!("migrations/2.sql")).foreign_key_check(),
];

/// The format that has neither checksums nor manifests.
pub(super) const UNCHECKED_FORMAT_VERSION: usize = 1;
/// The argument with which [`check_integrity`] checks every table, and stops at the first error.
pub(super) const WHOLE_DATABASE: &str = "1";
/// A temporary database stays in memory up to this size, so that a full disk does not stop it.
const TEMPORARY_CACHE_KIBIBYTES: i64 = 128 << 10;

/// The `application_id` that the first migration sets: "ondk" in ASCII.
const APPLICATION_ID: i64 = 0x6f6e_646b;
const SQLITE_HEADER_BYTES: u64 = 100;

/// Rejects a truncated database, which SQLite would treat as new, deleting its write-ahead log.
pub(super) fn check_header_size(data_directory: &Path) -> Result<()> {
    let database_size = get_file_size(&data_directory.join(DATABASE_FILE_NAME));
    let wal_size = get_file_size(&data_directory.join(WAL_FILE_NAME));
    let is_new = database_size == 0 && wal_size == 0;
    if is_new || database_size >= SQLITE_HEADER_BYTES {
        return Ok(());
    }
    Err(Error::from_failed_check(format!(
        "{DATABASE_FILE_NAME} has {database_size} bytes, less than the \
         {SQLITE_HEADER_BYTES}-byte SQLite header (WAL size: {wal_size} bytes)"
    )))
}

/// Returns 0 for a missing file.
fn get_file_size(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

/// Returns the format version of the database at `database_path`, which is 0 if it is new.
///
/// Fails if the version is above `supported_version`, or if another application created the file.
pub(super) fn read_format_version(
    connection: &Connection,
    database_path: &Path,
    supported_version: usize,
) -> Result<usize> {
    let user_version = read_pragma(connection, "user_version")?;
    let found_version = usize::try_from(user_version).unwrap_or(usize::MAX);
    if found_version > supported_version {
        return Err(Error::UnsupportedVersion {
            path: database_path.to_owned(),
            found_version,
            supported_version,
        });
    }
    let has_schema = read_pragma(connection, "schema_version")? > 0;
    let application_id = read_pragma(connection, "application_id")?;
    if has_schema && application_id != APPLICATION_ID {
        return Err(Error::from_failed_check(format!(
            "its application_id is {application_id:#x}, not ondeck's {APPLICATION_ID:#x}"
        )));
    }
    if has_schema && found_version == 0 {
        let reason = "its header has no format version".to_owned();
        return Err(Error::from_failed_check(reason));
    }
    Ok(found_version)
}

fn read_pragma(connection: &Connection, name: &str) -> Result<i64> {
    Ok(connection.pragma_query_value(None, name, |row| row.get(0))?)
}

/// Applies those of `migrations` that the database lacks, in one transaction.
///
/// Foreign keys are left off, because dropping a table that is being rebuilt would cascade.
pub(super) fn apply_migrations(connection: &mut Connection, migrations: &[M<'_>]) -> Result<()> {
    register_checksum_function(connection)?;
    connection.pragma_update(None, "foreign_keys", false)?;
    match Migrations::from_slice(migrations).to_latest(connection) {
        Ok(()) => Ok(()),
        Err(rusqlite_migration::Error::RusqliteError { err: error, .. }) => Err(error.into()),
        Err(error) => Err(Error::from_decode_error("the schema", error)),
    }
}

/// Runs SQLite's check of the B-trees and indexes of `sql_table`, or of [`WHOLE_DATABASE`].
pub(super) fn check_integrity(connection: &Connection, sql_table: &str) -> Result<()> {
    let sql = format!("PRAGMA integrity_check({sql_table})");
    let error = match connection.query_row(&sql, [], |row| row.get::<_, String>(0)) {
        Ok(report) if report == "ok" => return Ok(()),
        Ok(report) => Error::from_failed_check(report.lines().last().unwrap_or("").to_owned()),
        Err(error) => Error::from(error).into_corruption(),
    };
    Err(error.with_subject("its structure"))
}

/// Opens an empty, private database that is deleted when it is closed.
pub(super) fn open_temporary_database() -> Result<Connection> {
    let connection = Connection::open("")?;
    // A negative size is in KiB.
    connection.pragma_update(None, "cache_size", -TEMPORARY_CACHE_KIBIBYTES)?;
    connection.pragma_update(None, "journal_mode", "MEMORY")?;
    Ok(connection)
}

/// Returns a temporary database with the schema of `format_version`.
pub(super) fn create_temporary_database(format_version: usize) -> Result<Connection> {
    let mut connection = open_temporary_database()?;
    let migrations = MIGRATIONS.get(..format_version).unwrap_or(MIGRATIONS);
    apply_migrations(&mut connection, migrations)?;
    Ok(connection)
}

/// Replaces `destination` with the pages of `source`, in one transaction. Unlike `VACUUM INTO`,
/// this also copies a damaged database.
pub(super) fn copy_pages(source: &Connection, destination: &mut Connection) -> Result<()> {
    const ALL_PAGES: i32 = -1;
    match Backup::new(source, destination)?.step(ALL_PAGES)? {
        StepResult::Done => Ok(()),
        _ => Err(rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_BUSY), None).into()),
    }
}
