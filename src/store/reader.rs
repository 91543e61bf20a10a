//! Reading the database beside its writer, from any thread.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;

use super::connection::Store;
use super::error::Error;
use super::shared_caches::SharedCaches;
use crate::rules::Ruleset;

type RulesetsByRowId = FxHashMap<i64, Weak<Ruleset>>;

/// Opens a read-only connection for each read. None stays open in between, because only the last
/// connection to close removes the write-ahead log, and that must be the writer's.
#[derive(Debug)]
pub(crate) struct StoreReader {
    data_directory: PathBuf,
    /// The saved rulesets that are in use, so that all tables of one game share one copy.
    shared_rulesets: Mutex<RulesetsByRowId>,
    shared_caches: SharedCaches,
}

impl StoreReader {
    pub fn from_writer(writer: &Store) -> Self {
        Self {
            data_directory: writer.get_data_directory().to_owned(),
            shared_caches: writer.shared_caches.clone(),
            shared_rulesets: Mutex::default(),
        }
    }

    /// Calls `read` with a consistent snapshot that includes every commit so far.
    pub fn run_read<T, E: From<Error>>(
        &self,
        read: impl FnOnce(&Store) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut store = Store::open_read_only(&self.data_directory)?;
        store.shared_caches = self.shared_caches.clone();
        self.lock_rulesets().retain(|row_id, ruleset| {
            let Some(ruleset) = ruleset.upgrade() else {
                return false;
            };
            store.ruleset_cache.get_mut().insert(*row_id, ruleset);
            true
        });
        let result = read(&store);
        let mut shared_rulesets = self.lock_rulesets();
        for (row_id, ruleset) in store.ruleset_cache.get_mut().iter() {
            shared_rulesets.insert(*row_id, Arc::downgrade(ruleset));
        }
        drop(shared_rulesets);
        result
    }

    fn lock_rulesets(&self) -> MutexGuard<'_, RulesetsByRowId> {
        let lock_result = self.shared_rulesets.lock();
        lock_result.unwrap_or_else(PoisonError::into_inner)
    }
}
