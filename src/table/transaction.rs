//! The handle through which tables are read and changed. The sibling modules add its operations on
//! tables, commands, claims and fights.

use std::sync::Arc;

use super::cache::TableCache;
use super::error::{Error, Result};
use super::open_table::OpenTable;
use super::publisher::{Publisher, Subscription, TableChange};
use super::role_snapshot::{GmSnapshot, RoleSnapshot};
use super::snapshot::Snapshot;
use super::tokens::Tokens;
use crate::dice::Seeded;
use crate::library::LibraryService;
use crate::store::{RulesetDirectory, Store, TableId, Token};

/// Access to all tables for the duration of one database transaction.
///
/// A method that takes [`Tokens`] authorizes the request itself. The others are for the GM, and
/// their caller must have checked the GM's token.
///
/// # Errors
///
/// Every method fails with [`Error::Store`] if the database cannot be read or written, and with
/// [`Error::NotFound`] for an unknown id. Those that take tokens fail with [`Error::Unauthorised`]
/// if none is valid for the table.
#[derive(Debug)]
pub struct Transaction<'a> {
    pub(super) store: &'a mut Store,
    pub(super) gm_token: &'a mut Token,
    pub(super) roller: &'a mut Seeded,
    pub(super) cache: &'a mut TableCache,
    pub(super) publisher: &'a mut Publisher,
}

impl Transaction<'_> {
    /// Returns the current state of a table, for the highest role that `tokens` grant.
    pub fn get_snapshot(&mut self, table_id: TableId, tokens: &Tokens) -> Result<RoleSnapshot> {
        let snapshot = match self.cache.get_or_load(table_id, self.store, self.publisher) {
            Ok(table) => table.get_snapshot(self.gm_token),
            // Only the GM may learn which table ids exist.
            Err(Error::NotFound) if !tokens.contains_token(self.gm_token) => {
                return Err(Error::Unauthorised);
            }
            Err(error) => return Err(error),
        };
        RoleSnapshot::authorize(&snapshot, tokens).ok_or(Error::Unauthorised)
    }

    /// Returns the current state of a table, including its secrets.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Forbidden`] if `tokens` are those of a player or a spectator.
    pub fn get_gm_snapshot(&mut self, table_id: TableId, tokens: &Tokens) -> Result<GmSnapshot> {
        match self.get_snapshot(table_id, tokens)? {
            RoleSnapshot::Gm(snapshot) => Ok(snapshot),
            RoleSnapshot::Player(_) => Err(Error::Forbidden(
                "this needs the GM's link, which ondeck prints when it starts",
            )),
        }
    }

    /// Subscribes to the current state of a table and to every committed change.
    pub fn subscribe(&mut self, table_id: TableId, tokens: &Tokens) -> Result<Subscription> {
        let snapshot = self.get_snapshot(table_id, tokens)?;
        Ok(self.publisher.subscribe(snapshot.get_shared_snapshot()))
    }

    /// Returns the library, whose changes are part of this transaction.
    pub fn get_library(&mut self) -> LibraryService<'_> {
        LibraryService::new(self.store)
    }

    /// Returns the GM's ruleset files. Changes to them are not part of this transaction.
    pub fn get_ruleset_directory(&self) -> RulesetDirectory {
        self.store.get_ruleset_directory()
    }

    /// Returns a value that applies to the whole data directory.
    pub fn get_setting(&self, key: &str) -> Result<Option<String>> {
        Ok(self.store.get_setting(key)?)
    }

    /// Saves a value that applies to the whole data directory.
    pub fn set_setting(&mut self, key: &str, value: &str) -> Result<()> {
        Ok(self.store.set_setting(key, value)?)
    }

    /// Runs `job`. If it fails, its changes are reverted and the rest of the transaction is kept.
    ///
    /// # Errors
    ///
    /// Fails only if the savepoint does, in which case the whole transaction must be rolled back.
    pub(super) fn run_in_savepoint(
        &mut self,
        job: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.cache.begin_job();
        self.store.begin_savepoint()?;
        let initial_gm_token = self.gm_token.clone();
        let initial_write_count = self.store.get_write_count();
        let initial_change_count = self.publisher.count_pending_changes();
        if let Err(error) = job(self)
            && (error.can_interrupt_change() || self.store.get_write_count() != initial_write_count)
        {
            tracing::debug!(%error, "job failed and is rolled back");
            self.cache.evict_job_tables();
            self.publisher.discard_changes_from(initial_change_count);
            *self.gm_token = initial_gm_token;
            return Ok(self.store.roll_back_savepoint()?);
        }
        Ok(self.store.release_savepoint()?)
    }

    /// Returns a table for reading. Use [`Self::update_table`] to change it.
    pub(super) fn load_table(&mut self, table_id: TableId) -> Result<&mut OpenTable> {
        self.cache.get_or_load(table_id, self.store, self.publisher)
    }

    /// Changes a table with `update`, and queues its new snapshot for publication after the commit.
    pub(super) fn update_table(
        &mut self,
        table_id: TableId,
        update: impl FnOnce(&mut OpenTable, &mut Store, &mut Seeded) -> Result<()>,
    ) -> Result<Arc<Snapshot>> {
        let table = self
            .cache
            .get_or_load(table_id, self.store, self.publisher)?;
        update(table, self.store, self.roller)?;
        let snapshot = table.rebuild_snapshot(self.gm_token);
        self.cache.record_change(table_id);
        let change = TableChange::Updated(Arc::clone(&snapshot));
        self.publisher.queue_change(change);
        Ok(snapshot)
    }

    /// Queues a new snapshot of a table for publication, without changing the table.
    pub(super) fn queue_snapshot(&mut self, table_id: TableId) -> Result<Arc<Snapshot>> {
        self.update_table(table_id, |_, _, _| Ok(()))
    }

    /// Returns the current state of a table, for an operation that only the GM may request.
    pub(super) fn load_gm_snapshot(&mut self, table_id: TableId) -> Result<GmSnapshot> {
        let table = self
            .cache
            .get_or_load(table_id, self.store, self.publisher)?;
        Ok(GmSnapshot::new(table.get_snapshot(self.gm_token)))
    }
}
