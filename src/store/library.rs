//! The `library` table. The `library` module encodes and interprets its rows.

use std::hash::{Hash, Hasher};

use rusqlite::{Row, params};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::checksum::verify_checksum;
use super::connection::Store;
use super::damage::skip_if_corrupt;
use super::error::Result;
use super::id_set::RecordState;
use super::ids::{ItemId, TableId};
use super::manifests::Manifest;
use crate::encoding::strip_control_characters;

/// The columns of a library item, without its id. The import log saves its JSON.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LibraryRow {
    /// The case-folded name, which is indexed together with `kind`.
    pub folded_name: String,
    pub kind: String,
    pub ruleset_id: String,
    pub source: String,
    pub content_json: String,
    /// `None` for an item that all tables share.
    #[serde(default)]
    pub table_id: Option<TableId>,
    /// Derived from the other columns, and absent from a row of format 1, so equality ignores it.
    #[serde(default)]
    pub summary_json: Option<String>,
}

impl LibraryRow {
    fn from_sql_row(row: &Row<'_>) -> Result<Self> {
        Ok(Self {
            folded_name: row.get(1)?,
            kind: row.get(2)?,
            ruleset_id: row.get(3)?,
            source: row.get(4)?,
            content_json: row.get(5)?,
            table_id: row.get(6)?,
            summary_json: row.get(7)?,
        })
    }

    fn get_comparison_key(&self) -> ([&str; 5], Option<TableId>) {
        let texts = [
            &self.folded_name,
            &self.kind,
            &self.ruleset_id,
            &self.source,
            &self.content_json,
        ];
        (texts.map(String::as_str), self.table_id)
    }
}

impl PartialEq for LibraryRow {
    fn eq(&self, other: &Self) -> bool {
        self.get_comparison_key() == other.get_comparison_key()
    }
}

impl Eq for LibraryRow {}

impl Hash for LibraryRow {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.get_comparison_key().hash(hasher);
    }
}

/// A row that has been read from the `library` table.
#[derive(Debug)]
pub(crate) struct SavedLibraryRow {
    pub id: ItemId,
    pub row: LibraryRow,
}

/// An entry of the name indexes.
#[derive(Debug, Clone, Copy)]
pub(super) struct LibraryIndexEntry<'a> {
    pub id: ItemId,
    pub folded_name: &'a str,
    pub kind: &'a str,
}

impl Store {
    /// Returns every intact row, oldest first.
    pub(crate) fn list_library_rows(&self) -> Result<Vec<SavedLibraryRow>> {
        self.load_intact_library_rows(self.list_library_ids()?)
    }

    /// Returns the id of every item, oldest first, including the damaged ones.
    pub(crate) fn list_library_ids(&self) -> Result<Vec<ItemId>> {
        Ok(self.load_id_set(Manifest::Library)?.list_live_ids())
    }

    /// Returns the intact rows whose name is exactly `folded_name`, oldest first.
    pub(crate) fn list_library_rows_by_name(
        &self,
        folded_name: &str,
    ) -> Result<Vec<SavedLibraryRow>> {
        let item_ids = self.list_library_ids_by_name(folded_name)?;
        self.load_intact_library_rows(item_ids)
    }

    /// Fails if an item whose name is exactly `folded_name` is damaged.
    pub(crate) fn check_library_name(&self, folded_name: &str) -> Result<()> {
        for item_id in self.list_library_ids_by_name(folded_name)? {
            self.load_library_row(item_id)?;
        }
        Ok(())
    }

    /// Returns one row for each of the first `limit` names that start with `folded_prefix`.
    pub(crate) fn list_library_rows_by_prefix(
        &self,
        folded_prefix: &str,
        limit: usize,
    ) -> Result<Vec<SavedLibraryRow>> {
        // Unlike `LIKE`, a range that ends at the highest code point always uses the index.
        let item_ids = self.query_rows(
            "SELECT id FROM library_names
             WHERE folded >= ?1 AND folded < ?1 || char(0x10FFFF) GROUP BY folded LIMIT ?2",
            params![folded_prefix, i64::try_from(limit).unwrap_or(i64::MAX)],
            |row| Ok(row.get(0)?),
        )?;
        self.load_intact_library_rows(item_ids)
    }

    /// Returns whether the item `item_id` exists, even if it is damaged.
    pub(crate) fn has_library_item(&self, item_id: ItemId) -> Result<bool> {
        let item_ids = self.load_id_set(Manifest::Library)?;
        Ok(item_ids.is_live(item_id.get_value()))
    }

    pub(crate) fn find_library_row(&self, item_id: ItemId) -> Result<Option<SavedLibraryRow>> {
        if !self.has_library_item(item_id)? {
            return Ok(None);
        }
        self.load_library_row(item_id).map(Some)
    }

    /// Calls `visit_row` for the live items that one scan finds intact, which is much faster than a
    /// seek for each. Returns the ids of the other live items.
    pub(crate) fn scan_library_rows(
        &self,
        mut visit_row: impl FnMut(SavedLibraryRow),
    ) -> Result<Vec<ItemId>> {
        let mut unvisited_ids = FxHashSet::from_iter(self.list_library_ids()?);
        let scan_result = self.query_rows("SELECT * FROM library", [], |row| {
            let id = row.get(0)?;
            if verify_checksum(row).is_ok()
                && let Ok(row) = LibraryRow::from_sql_row(row)
                && unvisited_ids.remove(&id)
            {
                visit_row(SavedLibraryRow { id, row });
            }
            Ok(())
        });
        // A scan ends at the first damaged page.
        skip_if_corrupt(scan_result)?;
        Ok(Vec::from_iter(unvisited_ids))
    }

    /// Returns the ids of the live items of every kind but `kind`, without reading their rows.
    pub(crate) fn list_library_ids_except_kind(&self, kind: &str) -> Result<Vec<ItemId>> {
        let sql = "SELECT id FROM library_ids WHERE kind <> ?";
        self.query_rows(sql, [kind], |row| Ok(row.get(0)?))
    }

    /// Returns the kind of a live item without reading its row, which may be damaged.
    pub(crate) fn find_indexed_kind(&self, item_id: ItemId) -> Result<Option<String>> {
        self.query_value("SELECT kind FROM library_ids WHERE id = ?", [item_id])
    }

    /// Returns the ids of the intact items, live or deleted, that belong to `table_id`.
    pub(super) fn list_table_item_ids(&self, table_id: TableId) -> Result<Vec<ItemId>> {
        let sql = "SELECT * FROM library WHERE table_id = ?";
        let item_ids = self.query_rows(sql, [table_id], |row| {
            Ok(verify_checksum(row).ok().and_then(|()| row.get(0).ok()))
        });
        let item_ids = skip_if_corrupt(item_ids)?.unwrap_or_default();
        Ok(item_ids.into_iter().flatten().collect())
    }

    /// Returns whether `row` belongs to a table that is deleted or not yet complete.
    pub(crate) fn is_library_row_orphaned(&self, row: &LibraryRow) -> Result<bool> {
        match row.table_id {
            Some(table_id) => Ok(!self.has_table(table_id)?),
            None => Ok(false),
        }
    }

    pub(crate) fn insert_library_row(&mut self, row: &LibraryRow) -> Result<ItemId> {
        let item_id = ItemId::new(self.allocate_id(|last_ids| &mut last_ids.item)?);
        self.write_library_row(item_id, row)?;
        self.set_record_state(Manifest::Library, item_id.get_value(), RecordState::Live)?;
        Ok(item_id)
    }

    /// Replaces the live item `item_id`, which may be damaged.
    pub(crate) fn replace_library_row(&mut self, item_id: ItemId, row: &LibraryRow) -> Result<()> {
        self.remove_from_library_indexes(item_id)?;
        self.write_library_row(item_id, row)
    }

    /// Reads the row of an item that must exist, in any state.
    pub(crate) fn load_library_row(&self, item_id: ItemId) -> Result<SavedLibraryRow> {
        let sql = "SELECT * FROM library WHERE id = ?";
        let saved_row = self.query_checked_row(sql, [item_id], |row| {
            let row = LibraryRow::from_sql_row(row)?;
            Ok(SavedLibraryRow { id: item_id, row })
        });
        saved_row.map_err(|error| error.with_subject(self.describe_library_item(item_id)))
    }

    /// Names an item without reading its row, as in "library item 12 (goblin)".
    pub(crate) fn describe_library_item(&self, item_id: ItemId) -> String {
        match self.find_indexed_name(item_id) {
            Ok(Some(name)) if !name.is_empty() => {
                format!(
                    "library item {item_id} ({})",
                    strip_control_characters(&name)
                )
            }
            _ => format!("library item {item_id}"),
        }
    }

    pub(super) fn write_library_row(&mut self, item_id: ItemId, row: &LibraryRow) -> Result<()> {
        self.write_checked_row(
            "REPLACE INTO library VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                item_id,
                row.folded_name,
                row.kind,
                row.ruleset_id,
                row.source,
                row.content_json,
                row.table_id,
                row.summary_json,
            ],
        )?;
        self.add_to_library_indexes(LibraryIndexEntry {
            id: item_id,
            folded_name: &row.folded_name,
            kind: &row.kind,
        })
    }

    pub(super) fn add_to_library_indexes(&mut self, entry: LibraryIndexEntry<'_>) -> Result<()> {
        let columns = params![entry.folded_name, entry.kind, entry.id];
        self.execute_statement("REPLACE INTO library_names VALUES (?, ?, ?)", columns)?;
        self.execute_statement(
            "REPLACE INTO library_ids (folded, kind, id) VALUES (?, ?, ?)",
            columns,
        )?;
        self.record_library_change(entry.id)
    }

    /// The name comes from the index by id, because the item's own row may be damaged.
    pub(super) fn remove_from_library_indexes(&mut self, item_id: ItemId) -> Result<()> {
        self.record_library_change(item_id)?;
        let Some(folded_name) = self.find_indexed_name(item_id)? else {
            return Ok(());
        };
        self.execute_statement(
            "DELETE FROM library_names WHERE folded = ? AND id = ?",
            params![folded_name, item_id],
        )?;
        self.execute_statement("DELETE FROM library_ids WHERE id = ?", [item_id])
    }

    /// Returns the folded name of a live item without reading its row, which may be damaged.
    pub(crate) fn find_indexed_name(&self, item_id: ItemId) -> Result<Option<String>> {
        let sql = "SELECT folded FROM library_ids WHERE id = ?";
        self.query_value(sql, [item_id])
    }

    fn list_library_ids_by_name(&self, folded_name: &str) -> Result<Vec<ItemId>> {
        let sql = "SELECT id FROM library_names WHERE folded = ? ORDER BY id";
        self.query_rows(sql, [folded_name], |row| Ok(row.get(0)?))
    }

    fn load_intact_library_rows(&self, item_ids: Vec<ItemId>) -> Result<Vec<SavedLibraryRow>> {
        let mut saved_rows = Vec::new();
        for item_id in item_ids {
            saved_rows.extend(skip_if_corrupt(self.load_library_row(item_id))?);
        }
        Ok(saved_rows)
    }
}
