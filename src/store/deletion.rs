//! Deleting, undeleting and purging tables, fights and library items.
//!
//! Deletion changes only a manifest, so it works on a damaged record too.

use rusqlite::params;

use super::connection::Store;
use super::damage::skip_if_corrupt;
use super::error::Result;
use super::id_set::RecordState;
use super::ids::{FightId, ItemId, TableId};
use super::manifests::{MANIFEST_TABLES, Manifest};

/// Identifies a record that can be deleted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum RecordId {
    Table(TableId),
    Fight {
        table_id: TableId,
        fight_id: FightId,
    },
    LibraryItem(ItemId),
}

/// A record that has been deleted, but not purged.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DeletedRecord {
    pub id: RecordId,
    /// An RFC 3339 timestamp in UTC.
    pub deleted_at: String,
    /// The name of the table, or of the fight's table. `None` for a library item or if damaged.
    pub name: Option<String>,
    /// The fight's summary or the library item's content. `None` for a table or if damaged.
    pub content_json: Option<String>,
}

impl Store {
    pub(crate) fn delete_table(&mut self, table_id: TableId) -> Result<()> {
        let deleted_at = self.get_current_timestamp()?;
        self.set_table_state(table_id, RecordState::Deleted { deleted_at })
    }

    /// Deletes a fight, which must not be the current one of its table.
    pub(crate) fn delete_fight(&mut self, table_id: TableId, fight_id: FightId) -> Result<()> {
        let deleted_at = self.get_current_timestamp()?;
        self.set_fight_state(table_id, fight_id, RecordState::Deleted { deleted_at })
    }

    pub(crate) fn delete_library_row(&mut self, item_id: ItemId) -> Result<()> {
        let deleted_at = self.get_current_timestamp()?;
        self.remove_from_library_indexes(item_id)?;
        let state = RecordState::Deleted { deleted_at };
        self.set_record_state(Manifest::Library, item_id.get_value(), state)
    }

    /// Returns the deleted records, latest first, without the fights and items of a deleted table.
    pub(crate) fn list_deleted(&self) -> Result<Vec<DeletedRecord>> {
        let mut records = Vec::new();
        for (&id, deleted_at) in self.load_id_set(Manifest::Tables)?.get_deleted_ids() {
            records.push(self.describe_deleted(RecordId::Table(id.into()), deleted_at)?);
        }
        for table_id in self.list_table_ids()? {
            let fight_ids = skip_if_corrupt(self.load_fight_id_set(table_id))?;
            for (&id, deleted_at) in fight_ids.unwrap_or_default().get_deleted_ids() {
                let fight_id = id.into();
                let record_id = RecordId::Fight { table_id, fight_id };
                records.push(self.describe_deleted(record_id, deleted_at)?);
            }
        }
        for (&id, deleted_at) in self.load_id_set(Manifest::Library)?.get_deleted_ids() {
            if let Some(saved_row) = skip_if_corrupt(self.load_library_row(id.into()))?
                && self.is_library_row_orphaned(&saved_row.row)?
            {
                continue;
            }
            records.push(self.describe_deleted(RecordId::LibraryItem(id.into()), deleted_at)?);
        }
        records.sort_by(|record, other| other.deleted_at.cmp(&record.deleted_at));
        Ok(records)
    }

    /// Makes a deleted record live again, and returns whether it was deleted.
    pub(crate) fn undelete(&mut self, record_id: RecordId) -> Result<bool> {
        let (manifest, id) = match record_id {
            RecordId::Table(table_id) => (Manifest::Tables, table_id.get_value()),
            RecordId::Fight { table_id, .. } if !self.has_table(table_id)? => return Ok(false),
            RecordId::Fight { table_id, fight_id } => {
                (Manifest::Fights(table_id), fight_id.get_value())
            }
            RecordId::LibraryItem(item_id) => (Manifest::Library, item_id.get_value()),
        };
        let state = self.load_id_set(manifest)?.get_state(id);
        if !matches!(state, RecordState::Deleted { .. }) {
            return Ok(false);
        }
        if let RecordId::LibraryItem(item_id) = record_id {
            match skip_if_corrupt(self.load_library_row(item_id))? {
                Some(saved_row) if self.is_library_row_orphaned(&saved_row.row)? => {
                    return Ok(false);
                }
                Some(saved_row) => self.write_library_row(item_id, &saved_row.row)?,
                None => self.record_library_change(item_id)?,
            }
        }
        self.set_record_state(manifest, id, RecordState::Live)?;
        Ok(true)
    }

    /// Permanently removes what was deleted before `timestamp`, which is RFC 3339 in UTC.
    pub(crate) fn purge_deleted_before(&mut self, timestamp: &str) -> Result<()> {
        for record in self.list_deleted()? {
            if record.deleted_at.as_str() >= timestamp {
                continue;
            }
            match record.id {
                RecordId::Table(table_id) => while !self.purge_table_rows(table_id, u32::MAX)? {},
                RecordId::Fight { table_id, fight_id } => self.purge_fight(table_id, fight_id)?,
                RecordId::LibraryItem(item_id) => self.purge_library_row(item_id)?,
            }
        }
        Ok(())
    }

    /// Marks a table incomplete and permanently removes up to `max_row_count` of its journal
    /// entries or of its fights. If no more remain, removes the rest of the table too, and returns `true`.
    pub(crate) fn purge_table_rows(
        &mut self,
        table_id: TableId,
        max_row_count: u32,
    ) -> Result<bool> {
        self.set_table_state(table_id, RecordState::Incomplete)?;
        self.execute_statement(
            "DELETE FROM entries WHERE table_id = ?1 AND (fight, revision) IN
             (SELECT fight, revision FROM entries WHERE table_id = ?1 LIMIT ?2)",
            params![table_id, max_row_count],
        )?;
        if self.connection.changes() >= u64::from(max_row_count) {
            return Ok(false);
        }
        let fight_ids = skip_if_corrupt(self.list_fight_ids(table_id))?.unwrap_or_default();
        if !fight_ids.is_empty() {
            for (fight_id, _) in fight_ids.into_iter().zip(0..max_row_count) {
                self.purge_fight(table_id, fight_id)?;
            }
            return Ok(false);
        }
        for item_id in self.list_table_item_ids(table_id)? {
            self.purge_library_row(item_id)?;
        }
        self.remove_table_rows(table_id)?;
        self.set_table_state(table_id, RecordState::Absent)?;
        Ok(true)
    }

    /// Permanently removes a library item, whether it is live or deleted.
    pub(crate) fn purge_library_row(&mut self, item_id: ItemId) -> Result<()> {
        self.remove_from_library_indexes(item_id)?;
        self.execute_statement("DELETE FROM library WHERE id = ?", [item_id])?;
        self.set_record_state(Manifest::Library, item_id.get_value(), RecordState::Absent)
    }

    /// Removes every row that belongs to a table, but not its id from the list of tables.
    pub(super) fn remove_table_rows(&mut self, table_id: TableId) -> Result<()> {
        for sql_table in list_table_owned_sql_tables() {
            let sql = format!("DELETE FROM {sql_table} WHERE table_id = ?");
            self.execute_statement(&sql, [table_id])?;
        }
        self.execute_statement("DELETE FROM tables WHERE id = ?", [table_id])
    }

    fn purge_fight(&mut self, table_id: TableId, fight_id: FightId) -> Result<()> {
        self.execute_statement(
            "DELETE FROM entries WHERE table_id = ? AND fight = ?",
            params![table_id, fight_id],
        )?;
        self.execute_statement("DELETE FROM base_steps WHERE id = ?", [fight_id])?;
        self.execute_statement("DELETE FROM fights WHERE id = ?", [fight_id])?;
        self.set_fight_state(table_id, fight_id, RecordState::Absent)
    }

    fn describe_deleted(&self, id: RecordId, deleted_at: &str) -> Result<DeletedRecord> {
        let table = match id {
            RecordId::Table(table_id) | RecordId::Fight { table_id, .. } => {
                skip_if_corrupt(self.load_table(table_id))?
            }
            RecordId::LibraryItem(_) => None,
        };
        let content_json = match id {
            RecordId::Table(_) => None,
            RecordId::Fight { fight_id, .. } => {
                skip_if_corrupt(self.load_fight(fight_id))?.map(|fight| fight.summary_json)
            }
            RecordId::LibraryItem(item_id) => skip_if_corrupt(self.load_library_row(item_id))?
                .map(|saved_row| saved_row.row.content_json),
        };
        Ok(DeletedRecord {
            id,
            deleted_at: deleted_at.to_owned(),
            name: table.map(|table| table.name),
            content_json,
        })
    }
}

/// Returns the SQL tables whose rows each belong to the table in their `table_id` column.
pub(super) fn list_table_owned_sql_tables() -> impl Iterator<Item = &'static str> {
    let record_tables = ["entries", "base_steps", "fights", "claims"];
    record_tables.into_iter().chain(MANIFEST_TABLES)
}

#[cfg(test)]
mod tests {
    use super::super::library::LibraryRow;
    use super::super::token::Token;
    use super::*;

    #[test]
    fn purging_a_table_removes_its_live_and_deleted_items_and_no_other() {
        let data_directory = tempfile::tempdir().unwrap();
        let mut store = Store::open(data_directory.path()).unwrap();
        let table_id = store.insert_table("Friday", Token::generate()).unwrap().id;
        let [_, deleted_id, shared_id] = [Some(table_id), Some(table_id), None].map(|table_id| {
            let row = LibraryRow {
                table_id,
                ..LibraryRow::default()
            };
            store.insert_library_row(&row).unwrap()
        });
        store.delete_library_row(deleted_id).unwrap();
        store.delete_table(table_id).unwrap();

        store.purge_deleted_before("9999").unwrap();
        assert_eq!(store.list_library_ids().unwrap(), [shared_id]);
        let row_count = store.query_value("SELECT count(*) FROM library", []);
        assert_eq!(row_count.unwrap(), Some(1));
        assert_eq!(store.list_deleted().unwrap(), []);
    }
}
