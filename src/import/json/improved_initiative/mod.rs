//! Improved Initiative's stat blocks, characters, saved encounters and backups.

mod records;
mod stat_block;

pub(super) use records::{import_backup, import_record, is_backup, is_record};
