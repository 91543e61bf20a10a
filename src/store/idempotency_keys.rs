//! Looking up the idempotency keys of a table's journal entries.

use rusqlite::params;

use super::checksum::verify_checksum;
use super::connection::Store;
use super::damage::skip_if_corrupt;
use super::error::{Error, Result};
use super::ids::{FightId, TableId};
use super::key_filter::{KeyFilter, compute_key_digest};

impl Store {
    /// Returns whether any fight of the table has an entry with `idempotency_key`.
    pub(crate) fn has_idempotency_key(
        &self,
        table_id: TableId,
        idempotency_key: &str,
    ) -> Result<bool> {
        let mut filters = self.key_filters.borrow_mut();
        if filters.excludes_key(table_id, idempotency_key) {
            return Ok(false);
        }
        if skip_if_corrupt(self.check_indexed_entry(table_id, idempotency_key))?.is_some() {
            return Ok(true);
        }
        let keys = self.list_idempotency_keys(table_id)?;
        filters.replace_filter(table_id, KeyFilter::from_keys(&keys));
        Ok(keys.iter().any(|key| key == idempotency_key))
    }

    /// Reads all keys of a table, which the first [`Self::has_idempotency_key`] would have to do.
    pub(crate) fn load_key_filter(&self, table_id: TableId) -> Result<KeyFilter> {
        Ok(KeyFilter::from_keys(&self.list_idempotency_keys(table_id)?))
    }

    /// Uses `filter` from another connection. The table must have gained no key since its loading.
    pub(crate) fn set_key_filter(&self, table_id: TableId, filter: KeyFilter) {
        self.key_filters
            .borrow_mut()
            .replace_filter(table_id, filter);
    }

    /// Fails unless the index leads to an intact entry with `key`.
    fn check_indexed_entry(&self, table_id: TableId, key: &str) -> Result<()> {
        self.query_checked_row(
            "SELECT * FROM entries INDEXED BY entries_by_key WHERE table_id = ? AND key = ?",
            params![table_id, key],
            |row| {
                if row.get::<_, String>("key")? == key {
                    Ok(())
                } else {
                    Err(Error::from_missing_row())
                }
            },
        )
    }

    /// Reads the keys from their index if it matches the fights' digests, and otherwise from the
    /// intact entries too. Whoever loads a fight with a damaged entry reports that.
    fn list_idempotency_keys(&self, table_id: TableId) -> Result<Vec<String>> {
        let fight_id_set = self.load_fight_id_set(table_id)?;
        let mut fight_ids: Vec<FightId> = fight_id_set.list_live_ids();
        let deleted_ids = fight_id_set.get_deleted_ids().keys();
        fight_ids.extend(deleted_ids.copied().map(FightId::new));

        let sql = "SELECT key FROM entries INDEXED BY entries_by_key
                   WHERE table_id = ? AND key IS NOT NULL";
        let indexed_keys = self.query_rows(sql, [table_id], |row| Ok(row.get(0)?));
        let mut keys: Vec<String> = skip_if_corrupt(indexed_keys)?.unwrap_or_default();
        let digest = keys.iter().map(|key| compute_key_digest(key)).sum();
        if skip_if_corrupt(self.sum_key_digests(&fight_ids))? != Some(digest) {
            for fight_id in fight_ids {
                skip_if_corrupt(self.collect_journal_keys(table_id, fight_id, &mut keys))?;
            }
        }
        Ok(keys)
    }

    fn sum_key_digests(&self, fight_ids: &[FightId]) -> Result<i64> {
        let fights = fight_ids.iter().map(|fight_id| self.load_fight(*fight_id));
        fights.map(|fight| Ok(fight?.key_digest)).sum()
    }

    fn collect_journal_keys(
        &self,
        table_id: TableId,
        fight_id: FightId,
        keys: &mut Vec<String>,
    ) -> Result<()> {
        let sql = "SELECT * FROM entries WHERE table_id = ? AND fight = ?";
        self.query_rows(sql, params![table_id, fight_id], |row| {
            if verify_checksum(row).is_ok() {
                keys.extend(row.get::<_, Option<String>>("key")?);
            }
            Ok(())
        })?;
        Ok(())
    }
}
