//! The tables that are loaded in memory.

use std::cmp::Reverse;
use std::mem;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::error::{Error, InternalError, Result};
use super::load_policy::{LoadPolicy, LoadRequest};
use super::open_table::{MeasuredFight, OpenTable};
use super::publisher::Publisher;
use crate::store::{self, KeyFilter, Store, TableId};

/// A table without subscribers can be evicted once it has not been used for this long.
const TABLE_IDLE_TIMEOUT: Duration = Duration::from_secs(10 * 60);
/// Above this total size of their journals, tables without subscribers are evicted early.
const MAX_UNSUBSCRIBED_JOURNAL_BYTES: usize = 32 << 20;
/// A corrupt table is not read again for this long, however often its clients retry.
const LOAD_RETRY_INTERVAL: Duration = Duration::from_secs(2);

/// Open tables by id. Any of them can be evicted at any time and loaded again from the store.
#[derive(Debug, Default)]
pub(super) struct TableCache {
    entries: FxHashMap<TableId, CacheEntry>,
    load_failures: FxHashMap<TableId, LoadFailure>,
    load_policy: LoadPolicy,
    /// The time of each table's last change or eviction, which outdates any load that began before.
    changed_at: FxHashMap<TableId, Instant>,
    /// The tables that the current job has used, and those that its whole transaction has.
    job_table_ids: FxHashSet<TableId>,
    transaction_table_ids: FxHashSet<TableId>,
}

#[derive(Debug)]
struct CacheEntry {
    table: OpenTable,
    last_used_at: Instant,
}

#[derive(Debug)]
struct LoadFailure {
    error: Error,
    failed_at: Instant,
}

/// The result of a [`LoadRequest`].
#[derive(Debug)]
pub(super) struct CompletedLoad {
    request: LoadRequest,
    result: Result<Loaded>,
}

#[derive(Debug)]
enum Loaded {
    Table {
        table: Box<OpenTable>,
        /// `None` if the keys cannot be read, which only a command with a key must report.
        key_filter: Option<KeyFilter>,
    },
    OtherFight(Box<MeasuredFight>),
}

impl CompletedLoad {
    pub fn load(store: &Store, request: LoadRequest) -> Self {
        let table_id = request.table_id;
        let result = match request.other_fight {
            None => OpenTable::load(store, table_id).map(|table| Loaded::Table {
                table: table.into(),
                key_filter: store.load_key_filter(table_id).ok(),
            }),
            Some(key) => MeasuredFight::load(store, table_id, key)
                .map(|fight| Loaded::OtherFight(fight.into())),
        };
        let elapsed = request.requested_at.elapsed();
        tracing::debug!(%table_id, ?elapsed, "loaded a fight");
        Self { request, result }
    }
}

impl TableCache {
    /// Returns the table `table_id`. A cache miss loads it from `store`, or fails with
    /// [`InternalError::NotLoaded`] if the load policy defers that.
    pub fn get_or_load(
        &mut self,
        table_id: TableId,
        store: &Store,
        publisher: &mut Publisher,
    ) -> Result<&mut OpenTable> {
        if !self.entries.contains_key(&table_id) {
            if let Some(failure) = self.load_failures.get(&table_id)
                && failure.failed_at.elapsed() < LOAD_RETRY_INTERVAL
            {
                return Err(failure.error.clone());
            }
            if self.load_policy.should_defer(store) {
                store.find_table(table_id)?.ok_or(Error::NotFound)?;
                return Err(InternalError::NotLoaded(LoadRequest::new(table_id, None)).into());
            }
            self.insert_table(table_id, OpenTable::load(store, table_id)?, publisher);
        }
        let entry = self.entries.get_mut(&table_id).ok_or(Error::NotFound)?;
        entry.last_used_at = Instant::now();
        entry.table.set_load_policy(self.load_policy);
        self.job_table_ids.insert(table_id);
        self.transaction_table_ids.insert(table_id);
        Ok(&mut entry.table)
    }

    pub fn contains_table(&self, table_id: TableId) -> bool {
        self.entries.contains_key(&table_id)
    }

    pub fn set_load_policy(&mut self, load_policy: LoadPolicy) {
        self.load_policy = load_policy;
    }

    /// Makes the result of `load` available, unless its table has changed since the request.
    ///
    /// # Errors
    ///
    /// Returns the error of `load`, if it is not outdated.
    pub fn install_load(
        &mut self,
        load: CompletedLoad,
        store: &Store,
        publisher: &mut Publisher,
    ) -> Result<()> {
        let table_id = load.request.table_id;
        let changed_at = self.changed_at.get(&table_id);
        if changed_at.is_some_and(|changed_at| *changed_at >= load.request.requested_at) {
            return Ok(());
        }
        match (load.result, self.entries.get_mut(&table_id)) {
            (Ok(Loaded::Table { table, key_filter }), None) => {
                if let Some(key_filter) = key_filter {
                    store.set_key_filter(table_id, key_filter);
                }
                self.insert_table(table_id, *table, publisher);
            }
            (Ok(Loaded::OtherFight(fight)), Some(entry)) => entry.table.preload_fight(fight),
            (Ok(Loaded::Table { .. }), Some(_)) | (Ok(Loaded::OtherFight(_)), None) => {}
            (Err(error), _) => {
                let is_corrupt = matches!(error, Error::Store(store::Error::Corrupt { .. }));
                if is_corrupt && load.request.other_fight.is_none() {
                    let failure = LoadFailure {
                        error: error.clone(),
                        failed_at: Instant::now(),
                    };
                    self.load_failures.insert(table_id, failure);
                }
                return Err(error);
            }
        }
        Ok(())
    }

    /// Outdates the loads of `table_id` that are in progress.
    pub fn record_change(&mut self, table_id: TableId) {
        self.changed_at.insert(table_id, Instant::now());
    }

    /// Makes the next use of `table_id` read it from the store again.
    pub fn evict_table(&mut self, table_id: TableId) {
        self.record_change(table_id);
        self.load_failures.remove(&table_id);
        self.unload_table(table_id);
    }

    pub fn evict_unsubscribed_tables(&mut self, publisher: &Publisher) {
        for table_id in self.list_unsubscribed_table_ids(publisher) {
            self.unload_table(table_id);
        }
    }

    pub fn begin_transaction(&mut self) {
        self.transaction_table_ids.clear();
    }

    pub fn begin_job(&mut self) {
        self.job_table_ids.clear();
    }

    /// Evicts the tables that were used since [`Self::begin_transaction`].
    pub fn evict_transaction_tables(&mut self) {
        for table_id in mem::take(&mut self.transaction_table_ids) {
            self.evict_table(table_id);
        }
    }

    /// Evicts the tables that were used since [`Self::begin_job`].
    pub fn evict_job_tables(&mut self) {
        for table_id in mem::take(&mut self.job_table_ids) {
            self.evict_table(table_id);
        }
    }

    fn insert_table(&mut self, table_id: TableId, table: OpenTable, publisher: &mut Publisher) {
        self.evict_idle_tables(publisher);
        self.load_failures.remove(&table_id);
        let entry = CacheEntry {
            table,
            last_used_at: Instant::now(),
        };
        self.entries.insert(table_id, entry);
    }

    fn unload_table(&mut self, table_id: TableId) {
        if let Some(entry) = self.entries.remove(&table_id) {
            entry.table.release_memory();
        }
    }

    /// Returns the most recently used table first.
    fn list_unsubscribed_table_ids(&self, publisher: &Publisher) -> Vec<TableId> {
        let mut entries = Vec::from_iter(&self.entries);
        entries.retain(|(table_id, _)| !publisher.has_channel(**table_id));
        entries.sort_unstable_by_key(|(_, entry)| Reverse(entry.last_used_at));
        entries.into_iter().map(|(table_id, _)| *table_id).collect()
    }

    fn evict_idle_tables(&mut self, publisher: &mut Publisher) {
        publisher.close_unused_channels();
        let mut total_journal_bytes = 0;
        for table_id in self.list_unsubscribed_table_ids(publisher) {
            let Some(entry) = self.entries.get(&table_id) else {
                continue;
            };
            let journal_bytes = entry.table.get_journal_bytes();
            let is_idle = entry.last_used_at.elapsed() >= TABLE_IDLE_TIMEOUT;
            if is_idle || total_journal_bytes + journal_bytes > MAX_UNSUBSCRIBED_JOURNAL_BYTES {
                self.unload_table(table_id);
            } else {
                total_journal_bytes += journal_bytes;
            }
        }
    }
}
