//! Moving the write-ahead log into `ondeck.db`, so that a copy of that file alone is complete.
//!
//! These functions use a connection of their own, so any thread can call them while the writer is
//! busy.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

use super::error::Result;
use super::layout::{DATABASE_FILE_NAME, WAL_FILE_NAME};
use super::schema::check_header_size;

/// How long a checkpoint waits for a transaction, such as that of a large import.
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

/// Blocks every writer of a database until it is dropped.
#[derive(Debug)]
pub struct WriteLock {
    _connection: Connection,
}

/// Copies all committed transactions to the database file, and empties the write-ahead log.
///
/// # Errors
///
/// Fails if the database is corrupt or cannot be written.
pub fn checkpoint_database(data_directory: &Path) -> Result<()> {
    match open_if_wal_exists(data_directory)? {
        Some(connection) => run_checkpoint(&connection),
        None => Ok(()),
    }
}

/// Like [`checkpoint_database`], but the file also stays complete while the result is held.
/// Returns `None` if there is no write-ahead log, which means that there is no writer.
///
/// # Errors
///
/// Fails if the database is corrupt, cannot be written, or stays busy for `BUSY_TIMEOUT`.
pub fn checkpoint_and_lock_database(data_directory: &Path) -> Result<Option<WriteLock>> {
    let Some(connection) = open_if_wal_exists(data_directory)? else {
        return Ok(None);
    };
    run_checkpoint(&connection)?;
    connection.execute_batch("BEGIN IMMEDIATE")?;
    // A connection cannot run a checkpoint inside its own transaction, so another one copies what
    // was committed before the lock was acquired.
    if let Some(second_connection) = open_if_wal_exists(data_directory)? {
        second_connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?;
    }
    Ok(Some(WriteLock {
        _connection: connection,
    }))
}

fn open_if_wal_exists(data_directory: &Path) -> Result<Option<Connection>> {
    if !data_directory.join(WAL_FILE_NAME).exists() {
        return Ok(None);
    }
    check_header_size(data_directory)?;
    let database_path = data_directory.join(DATABASE_FILE_NAME);
    let connection = Connection::open_with_flags(database_path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;")?;
    Ok(Some(connection))
}

fn run_checkpoint(connection: &Connection) -> Result<()> {
    // The passive checkpoint does not wait, which matters if the process is about to be killed.
    connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?;
    connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    Ok(())
}
