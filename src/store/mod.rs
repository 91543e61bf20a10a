//! The data directory: one SQLite database, the GM's ruleset files and the bestiary packs.
//!
//! This module holds SQL and file access only. One process at a time opens a directory for
//! writing; any number may read it with [`Store::open_read_only`].

mod atomic_file;
mod backup_directory;
mod checked_rows;
mod checkpoint;
mod checksum;
mod claims;
mod connection;
mod damage;
mod database_replacement;
mod deleted_rulesets;
mod deletion;
mod error;
mod fights;
mod id_set;
mod idempotency_keys;
mod ids;
mod import_log;
mod journal;
mod journal_size;
mod key_filter;
mod layout;
mod library;
mod library_changes;
mod library_indexes;
mod library_merge;
mod lock;
mod manifests;
mod open;
mod pack_directory;
mod periodic_sync;
mod read_only;
mod reader;
mod row_merge;
mod ruleset_directory;
mod rulesets;
mod salvage;
mod savepoint;
mod schema;
mod schema_objects;
mod settings;
mod shared_caches;
mod stale_rows;
mod tables;
mod token;
mod verification;
mod wal;

pub use atomic_file::{block_atomic_writes, create_atomically, write_atomically};
pub use checkpoint::{WriteLock, checkpoint_and_lock_database, checkpoint_database};
pub use connection::Store;
pub use damage::{Damage, DamageScope};
pub use deleted_rulesets::DeletedRuleset;
pub use deletion::{DeletedRecord, RecordId};
pub use error::{Error, Result};
pub use ids::{FightId, ItemId, Revision, TableId};
pub use layout::get_default_data_directory;
pub use ruleset_directory::{RulesetDirectory, RulesetFile};
pub use token::Token;

pub(crate) use backup_directory::{BackupDirectory, StagingDirectory};
pub(crate) use claims::Claim;
pub(crate) use damage::skip_if_corrupt;
pub(crate) use database_replacement::DatabaseReplacement;
pub(crate) use fights::{FightRecord, NewFight};
pub(crate) use import_log::LibraryChange;
pub(crate) use journal::{JournalEntry, JournalRecord};
pub(crate) use key_filter::KeyFilter;
pub(crate) use library::{LibraryRow, SavedLibraryRow};
pub(crate) use library_changes::LibraryVersion;
pub(crate) use pack_directory::{FileVersion, PackDirectory};
pub(crate) use reader::StoreReader;
pub(crate) use row_merge::JournalRelation;
pub(crate) use tables::TableRecord;
