//! Automatic backups of a data directory, and restoring one. `docs/backups.md` describes them.
//!
//! [`BackupService`] takes them while a process owns the directory. [`restore_backup`] needs the
//! directory's lock, so a server stops for it and then starts again.

mod catalog;
mod create;
mod damage;
mod merge;
mod restore;
mod restore_source;
mod retention;
mod service;

pub use catalog::{Backup, BackupReason, find_last_good_backup, format_local_time, list_backups};
pub use damage::DamagedPart;
pub use restore::{RestoreOutcome, RestoreReport, restore_backup};
pub use restore_source::{RestoreError, RestoreSource};
pub use service::{BackupService, back_up_before_change};
