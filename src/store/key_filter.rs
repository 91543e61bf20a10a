//! In-memory hashes of idempotency keys. They prove that a key is new, which a failed seek in an
//! index that may be damaged does not.

use std::hash::{BuildHasher, RandomState};

use rusqlite::types::ValueRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::checksum::compute_checksum;
use super::ids::TableId;

/// Bounds the memory of a server that runs for long. Any filter can be loaded again.
const MAX_FILTERED_TABLES: usize = 4_096;

/// A superset of the hashes of one table's keys. A rollback removes nothing from it.
#[derive(Debug)]
pub(crate) struct KeyFilter {
    hashes: FxHashSet<u64>,
    /// Randomly seeded, because clients choose the keys.
    hasher: RandomState,
}

/// The filters of some tables.
#[derive(Debug, Default)]
pub(super) struct KeyFilters(FxHashMap<TableId, KeyFilter>);

impl KeyFilter {
    pub(super) fn from_keys(keys: &[String]) -> Self {
        let hasher = RandomState::new();
        let hashes = keys.iter().map(|key| hasher.hash_one(key)).collect();
        Self { hashes, hasher }
    }
}

impl KeyFilters {
    /// Returns whether the table's filter is loaded and lacks `key`.
    pub fn excludes_key(&self, table_id: TableId, key: &str) -> bool {
        let filter = self.0.get(&table_id);
        filter.is_some_and(|filter| !filter.hashes.contains(&filter.hasher.hash_one(key)))
    }

    pub fn insert_key(&mut self, table_id: TableId, key: &str) {
        if let Some(filter) = self.0.get_mut(&table_id) {
            filter.hashes.insert(filter.hasher.hash_one(key));
        }
    }

    pub fn replace_filter(&mut self, table_id: TableId, filter: KeyFilter) {
        if self.0.len() >= MAX_FILTERED_TABLES {
            self.0.clear();
        }
        self.0.insert(table_id, filter);
    }
}

/// Returns what `key` adds to the key digest of its fight.
pub(super) fn compute_key_digest(key: &str) -> i64 {
    compute_checksum([ValueRef::from(key)]).into()
}
