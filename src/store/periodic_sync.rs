//! Flushing a large file to disk in small parts.
//!
//! One `fsync` of a whole backup occupies the disk for so long that the commits of commands, which
//! each need an `fsync` too, wait behind it.

use std::fs::File;
use std::time::{Duration, Instant};

use rusqlite::Connection;

/// The longest time that SQLite writes before it waits for the disk.
const MAX_WRITE_DURATION: Duration = Duration::from_millis(2);
const INSTRUCTIONS_PER_CHECK: i32 = 100;

/// Makes the statements of `connection` pause regularly until `output_file` is on disk.
pub(super) fn sync_periodically(
    connection: &mut Connection,
    output_file: File,
) -> rusqlite::Result<()> {
    let mut synced_at = Instant::now();
    let should_interrupt = move || {
        if synced_at.elapsed() < MAX_WRITE_DURATION {
            return false;
        }
        // The system reports a failed write only once, so a later `fsync` could not detect it.
        let result = output_file
            .sync_data()
            .inspect_err(|error| tracing::error!(%error, "cannot flush a backup"));
        synced_at = Instant::now();
        result.is_err()
    };
    connection.progress_handler(INSTRUCTIONS_PER_CHECK, Some(should_interrupt))
}
