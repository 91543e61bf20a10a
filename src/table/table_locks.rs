//! Async mutual exclusion for each table, so that a table's requests wait only for each other.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use rustc_hash::FxHashMap;
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};

use crate::store::TableId;

/// Holds the lock of one table until it is dropped.
pub type TableGuard = OwnedMutexGuard<()>;

/// One first-in, first-out lock for each table. A lock exists only while it is held or awaited.
#[derive(Debug, Default)]
pub struct TableLocks(Mutex<FxHashMap<TableId, Weak<AsyncMutex<()>>>>);

impl TableLocks {
    /// Waits for the lock of `table_id`.
    pub async fn lock_table(&self, table_id: TableId) -> TableGuard {
        self.get_or_create_lock(table_id).lock_owned().await
    }

    fn get_or_create_lock(&self, table_id: TableId) -> Arc<AsyncMutex<()>> {
        let mut locks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(lock) = locks.get(&table_id).and_then(Weak::upgrade) {
            return lock;
        }
        locks.retain(|_, lock| lock.strong_count() > 0);
        let lock = Arc::default();
        locks.insert(table_id, Arc::downgrade(&lock));
        lock
    }
}
