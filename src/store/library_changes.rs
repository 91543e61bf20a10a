//! The `library_changes` table, which tells a cache of the library what it must read again.

use super::connection::Store;
use super::damage::skip_if_corrupt;
use super::error::Result;
use super::ids::ItemId;

/// A cache that is further behind reads the whole library.
const MAX_RECORDED_CHANGES: i64 = 1_000;

/// Identifies one state of the library, even across rollbacks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct LibraryVersion {
    sequence: i64,
    nonce: i64,
}

impl Store {
    /// Returns `None` if the record of changes is damaged.
    pub(crate) fn find_library_version(&self) -> Result<Option<LibraryVersion>> {
        let sql = "SELECT sequence, nonce FROM library_changes ORDER BY sequence DESC LIMIT 1";
        let versions = self.query_rows(sql, [], |row| {
            let (sequence, nonce) = row.try_into()?;
            Ok(LibraryVersion { sequence, nonce })
        });
        Ok(skip_if_corrupt(versions)?.map(|mut versions| versions.pop().unwrap_or_default()))
    }

    /// Returns the items that have changed since `version`, or `None` if that is not recorded.
    pub(crate) fn list_library_changes(
        &self,
        version: LibraryVersion,
    ) -> Result<Option<Vec<ItemId>>> {
        let sql =
            "SELECT nonce, item_id FROM library_changes WHERE sequence >= ? ORDER BY sequence";
        let changes = self.query_rows(sql, [version.sequence], |row| Ok(row.try_into()?));
        let changes: Vec<(i64, ItemId)> = skip_if_corrupt(changes)?.unwrap_or_default();
        Ok(match changes.split_first() {
            Some(((nonce, _), later_changes)) if *nonce == version.nonce => {
                Some(later_changes.iter().map(|(_, item_id)| *item_id).collect())
            }
            _ => None,
        })
    }

    pub(super) fn record_library_change(&mut self, item_id: ItemId) -> Result<()> {
        let sql = "INSERT INTO library_changes (nonce, item_id) VALUES (random(), ?)";
        self.execute_statement(sql, [item_id])?;
        let sql = "DELETE FROM library_changes WHERE sequence <= last_insert_rowid() - ?";
        self.execute_statement(sql, [MAX_RECORDED_CHANGES])
    }
}
