//! A data directory that is corrupt, full, locked or read-only is reported, and no data is lost.

mod corruption;
mod damaged_format_1;
mod damaged_rows;
#[cfg(unix)]
mod disk_full;
mod locking;
#[cfg(unix)]
mod read_only;
