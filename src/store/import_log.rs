//! The `import_log` table, with which an import of several transactions is rolled back.

use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::connection::{Store, get_text_column};
use super::damage::skip_if_corrupt;
use super::error::{Error, Result};
use super::id_set::RecordState;
use super::ids::{ItemId, TableId};
use super::library::LibraryRow;
use super::manifests::Manifest;

/// One row of the log. Its JSON is saved, so the keys are frozen.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum LogRecord {
    /// What one transaction of the import changed in the library.
    Changes(Vec<LibraryChange>),
    /// The import is complete, and the earlier records are only waiting to be removed.
    Committed,
}

/// A library item that an import wrote.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LibraryChange {
    pub id: ItemId,
    /// `None` if the import created the item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous_row: Option<LibraryRow>,
}

impl Store {
    /// Logs `changes`, which must be part of the same transaction.
    pub(crate) fn log_import_changes(&mut self, changes: Vec<LibraryChange>) -> Result<()> {
        self.append_log_record(&LogRecord::Changes(changes))
    }

    /// Makes the logged changes permanent, and the incomplete tables `table_ids` visible.
    pub(crate) fn commit_import(&mut self, table_ids: &[TableId]) -> Result<()> {
        if !table_ids.is_empty() {
            let mut all_table_ids = self.load_id_set(Manifest::Tables)?;
            for table_id in table_ids {
                all_table_ids.set_state(table_id.get_value(), RecordState::Live);
            }
            self.save_manifest(Manifest::Tables, &all_table_ids)?;
        }
        self.append_log_record(&LogRecord::Committed)
    }

    /// Removes one record, and reverts its changes unless the import was committed. Returns `false`
    /// if the log is empty.
    pub(crate) fn remove_import_record(&mut self) -> Result<bool> {
        let Some(last_id) = self.find_last_log_id()? else {
            return Ok(false);
        };
        match skip_if_corrupt(self.load_log_record(last_id))? {
            Some(LogRecord::Changes(changes)) => {
                for change in changes.iter().rev() {
                    self.revert_library_change(change)?;
                }
                self.execute_statement("DELETE FROM import_log WHERE id = ?", [last_id])?;
            }
            // A damaged record may be the commit, and keeping an import loses less than reverting.
            Some(LogRecord::Committed) | None => self.execute_statement(
                "DELETE FROM import_log WHERE id = (SELECT min(id) FROM import_log)",
                [],
            )?,
        }
        // A damaged B-tree can show a row that cannot be deleted.
        Ok(self.connection.changes() > 0)
    }

    fn revert_library_change(&mut self, change: &LibraryChange) -> Result<()> {
        match &change.previous_row {
            None => self.purge_library_row(change.id),
            Some(row) if self.has_library_item(change.id)? => {
                self.replace_library_row(change.id, row)
            }
            Some(_) => Ok(()),
        }
    }

    fn append_log_record(&mut self, record: &LogRecord) -> Result<()> {
        let json = serde_json::to_string(record)
            .map_err(|error| Error::from_encode_error("a record of the import log", error))?;
        let id = self.find_last_log_id()?.unwrap_or(0).saturating_add(1);
        self.write_checked_row("INSERT INTO import_log VALUES (?, ?, ?)", params![id, json])
    }

    fn find_last_log_id(&self) -> Result<Option<i64>> {
        self.query_value("SELECT id FROM import_log ORDER BY id DESC LIMIT 1", [])
    }

    fn load_log_record(&self, id: i64) -> Result<LogRecord> {
        self.query_checked_row("SELECT * FROM import_log WHERE id = ?", [id], |row| {
            serde_json::from_str(get_text_column(row, "record")?)
                .map_err(|error| Error::from_decode_error("a record of the import log", error))
        })
    }
}
