//! Copying the intact records of a newer, possibly damaged database into a restored backup.
//!
//! Rows are copied with their checksums and ids, so links and idempotency keys stay valid.

use rusqlite::types::ToSqlOutput;
use rusqlite::{Row, params_from_iter};
use rustc_hash::{FxHashMap, FxHashSet};

use super::checksum::verify_checksum;
use super::connection::Store;
use super::damage::skip_if_corrupt;
use super::error::Result;
use super::id_set::RecordState;
use super::ids::{FightId, Revision, TableId};
use super::manifests::{LastIds, Manifest};

/// An SQL table whose rows each belong to one gaming table.
struct OwnedRows {
    sql_table: &'static str,
    owner_column: &'static str,
}

const ENTRY_ROWS: OwnedRows = OwnedRows {
    sql_table: "entries",
    owner_column: "table_id",
};

const OWNED_ROWS: [OwnedRows; 4] = [
    OwnedRows {
        sql_table: "tables",
        owner_column: "id",
    },
    OwnedRows {
        sql_table: "fights",
        owner_column: "table_id",
    },
    OwnedRows {
        sql_table: "base_steps",
        owner_column: "table_id",
    },
    ENTRY_ROWS,
];

/// How a table's journals in a newer database relate to those in a backup.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum JournalRelation {
    /// Neither has an entry that the other lacks, apart from damaged ones.
    Equal,
    /// The newer database has further entries.
    Extended,
    /// The backup has further entries, because a damaged write-ahead log took them from the other.
    Truncated,
    /// Each has entries that the other lacks, because an earlier restore went back in time.
    Diverged,
}

impl Store {
    /// Returns the id of every live or deleted table.
    pub(crate) fn list_all_table_ids(&self) -> Result<Vec<TableId>> {
        let id_set = self.load_id_set(Manifest::Tables)?;
        let mut table_ids = id_set.list_live_ids();
        table_ids.extend(id_set.get_deleted_ids().keys().copied().map(TableId::new));
        Ok(table_ids)
    }

    pub(crate) fn compare_journals(
        &self,
        newer: &Self,
        table_id: TableId,
    ) -> Result<JournalRelation> {
        let checksums = self.collect_entry_checksums(table_id)?;
        let mut is_extended = false;
        for (key, newer_checksum) in newer.collect_entry_checksums(table_id)? {
            match checksums.get(&key) {
                None => is_extended = true,
                Some(checksum) if *checksum != newer_checksum => {
                    return Ok(JournalRelation::Diverged);
                }
                Some(_) => {}
            }
        }
        Ok(
            match (is_extended, self.has_longer_journal(newer, table_id)?) {
                (false, false) => JournalRelation::Equal,
                (true, false) => JournalRelation::Extended,
                (false, true) => JournalRelation::Truncated,
                (true, true) => JournalRelation::Diverged,
            },
        )
    }

    /// Compares the saved counts, since an entry that `newer` lacks may be merely damaged.
    fn has_longer_journal(&self, newer: &Self, table_id: TableId) -> Result<bool> {
        if !self.has_table(table_id)? {
            return Ok(false);
        }
        let newer_ids: Option<LastIds> = skip_if_corrupt(newer.load_manifest(Manifest::LastIds))?;
        let last_fight_id = FightId::new(newer_ids.map_or(i64::MAX, |ids| ids.fight));
        for fight in self.list_fights(table_id)? {
            let newer_fight = skip_if_corrupt(newer.load_fight(fight.id))?;
            if fight.id > last_fight_id
                || newer_fight.is_some_and(|other| other.entry_count < fight.entry_count)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns whether the ids of `table_id` and of its fights in `newer` were never used here.
    pub(crate) fn has_unused_ids(&self, newer: &Self, table_id: TableId) -> Result<bool> {
        let last_ids: LastIds = self.load_manifest(Manifest::LastIds)?;
        let fight_ids = newer.list_fight_ids(table_id)?;
        Ok(table_id.get_value() > last_ids.table
            && fight_ids.iter().all(|id| id.get_value() > last_ids.fight))
    }

    /// Raises the id counters to those of `newer`, and copies its intact settings.
    pub(crate) fn merge_settings(&mut self, newer: &Self) -> Result<()> {
        for key in skip_if_corrupt(newer.list_setting_keys())?.unwrap_or_default() {
            if let Some(value) = skip_if_corrupt(newer.get_setting(&key))?.flatten() {
                self.set_setting(&key, &value)?;
            }
        }
        if let Some(newer_ids) = skip_if_corrupt(newer.load_manifest(Manifest::LastIds))? {
            self.raise_last_ids(&newer_ids)?;
        }
        Ok(())
    }

    pub(super) fn raise_last_ids(&mut self, minimum_ids: &LastIds) -> Result<()> {
        let mut last_ids: LastIds = self.load_manifest(Manifest::LastIds)?;
        last_ids.table = last_ids.table.max(minimum_ids.table);
        last_ids.fight = last_ids.fight.max(minimum_ids.fight);
        last_ids.item = last_ids.item.max(minimum_ids.item);
        self.save_manifest(Manifest::LastIds, &last_ids)
    }

    /// Removes the rows of `table_id`, so that a merge does not mix two histories.
    pub(crate) fn clear_table(&mut self, table_id: TableId) -> Result<()> {
        self.remove_table_rows(table_id)?;
        self.set_table_state(table_id, RecordState::Absent)
    }

    /// Overlays the intact rows that `table_ids` have in `newer`. Wherever a row is damaged, the
    /// one that this store has remains.
    pub(crate) fn merge_tables(
        &mut self,
        newer: &Self,
        table_ids: &FxHashSet<TableId>,
    ) -> Result<()> {
        for rows in &OWNED_ROWS {
            newer.visit_intact_rows(rows, None, |row| {
                if table_ids.contains(&row.get(rows.owner_column)?) {
                    self.copy_row(rows.sql_table, row)?;
                }
                Ok(())
            })?;
        }
        let newer_tables = newer.load_id_set(Manifest::Tables)?;
        for &table_id in table_ids {
            let manifest = Manifest::Fights(table_id);
            if let Some(fight_ids) = skip_if_corrupt(newer.load_id_set(manifest))? {
                self.save_manifest(manifest, &fight_ids)?;
            }
            // The backup's claims are no substitute, because the GM may have released them since.
            let claims = skip_if_corrupt(newer.list_claims(table_id))?;
            self.replace_claims(table_id, &claims.unwrap_or_default())?;
            self.set_table_state(table_id, newer_tables.get_state(table_id.get_value()))?;
        }
        self.merge_rulesets(newer)?;
        self.raise_last_ids(&self.find_highest_ids()?)
    }

    fn merge_rulesets(&mut self, newer: &Self) -> Result<()> {
        let sql = "SELECT ruleset FROM base_steps
                   UNION SELECT ruleset FROM entries WHERE ruleset IS NOT NULL";
        for row_id in self.query_rows(sql, [], |row| Ok(row.get(0)?))? {
            if let Some(ruleset) = skip_if_corrupt(newer.load_ruleset(row_id))? {
                self.intern_ruleset(&ruleset)?;
            }
        }
        Ok(())
    }

    pub(super) fn find_highest_ids(&self) -> Result<LastIds> {
        let find_highest_id = |sql_table: &str| -> Result<i64> {
            let sql = format!("SELECT coalesce(max(id), 0) FROM {sql_table}");
            Ok(self.query_value(&sql, [])?.unwrap_or_default())
        };
        Ok(LastIds {
            table: find_highest_id("tables")?,
            fight: find_highest_id("fights")?,
            item: find_highest_id("library")?,
        })
    }

    fn collect_entry_checksums(
        &self,
        table_id: TableId,
    ) -> Result<FxHashMap<(FightId, Revision), i64>> {
        let mut checksums = FxHashMap::default();
        self.visit_intact_rows(&ENTRY_ROWS, Some(table_id), |row| {
            let key = (row.get("fight")?, row.get("revision")?);
            checksums.insert(key, row.get("checksum")?);
            Ok(())
        })?;
        Ok(checksums)
    }

    /// Calls `visit_row` for each reachable row whose checksum matches.
    fn visit_intact_rows(
        &self,
        rows: &OwnedRows,
        owner_id: Option<TableId>,
        mut visit_row: impl FnMut(&Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut sql = format!("SELECT * FROM {}", rows.sql_table);
        if let Some(table_id) = owner_id {
            sql = format!("{sql} WHERE {} = {table_id}", rows.owner_column);
        }
        let result = self.query_rows(&sql, [], |row| match verify_checksum(row) {
            Ok(()) => visit_row(row),
            Err(_) => Ok(()),
        });
        // The rows behind a damaged page are then missing, which verification reports.
        skip_if_corrupt(result).map(drop)
    }

    fn copy_row(&mut self, sql_table: &str, row: &Row<'_>) -> Result<()> {
        let column_count = row.as_ref().column_count();
        let mut values = Vec::new();
        for index in 0..column_count {
            values.push(ToSqlOutput::Borrowed(row.get_ref(index)?));
        }
        let placeholders = vec!["?"; column_count].join(", ");
        let sql = format!("REPLACE INTO {sql_table} VALUES ({placeholders})");
        self.execute_statement(&sql, params_from_iter(values))
    }
}
