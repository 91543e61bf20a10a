//! Copying the intact library items of a newer, possibly damaged database into a restored backup.

use rustc_hash::FxHashMap;

use super::connection::Store;
use super::damage::skip_if_corrupt;
use super::error::Result;
use super::id_set::RecordState;
use super::ids::{ItemId, TableId};
use super::library::SavedLibraryRow;
use super::manifests::Manifest;

impl Store {
    /// Makes the library that of `newer`, except that a damaged item keeps the version that this
    /// store has. Returns the number of live items that neither store has intact.
    pub(crate) fn merge_library(&mut self, newer: &Self) -> Result<usize> {
        let newer_ids = newer.load_id_set(Manifest::Library)?;
        let mut ids = self.load_id_set(Manifest::Library)?;
        let mut item_ids: Vec<i64> = newer_ids.list_live_ids();
        item_ids.extend(newer_ids.get_deleted_ids().keys());
        let mut lost_count = 0;
        for id in item_ids {
            let item_id = ItemId::new(id);
            let state = newer_ids.get_state(id);
            let old_row = skip_if_corrupt(self.load_library_row(item_id))?;
            let newer_row = skip_if_corrupt(newer.load_library_row(item_id))?;
            let Some(saved_row) = newer_row.as_ref().or(old_row.as_ref()) else {
                lost_count += usize::from(state == RecordState::Live);
                continue;
            };
            let is_same_row = old_row.as_ref().is_some_and(|old| old.row == saved_row.row);
            if is_same_row && state == ids.get_state(id) {
                continue;
            }
            self.remove_from_library_indexes(item_id)?;
            self.write_library_row(item_id, &saved_row.row)?;
            if state != RecordState::Live {
                self.remove_from_library_indexes(item_id)?;
            }
            ids.set_state(id, state);
        }
        self.save_manifest(Manifest::Library, &ids)?;
        self.raise_last_ids(&self.find_highest_ids()?)?;
        Ok(lost_count)
    }

    /// Adds the items of `newer` that this store lacks. An item that both have keeps the version of
    /// this store; returns the number of those that differ.
    ///
    /// `renumbered_table_ids` maps the id that a table has in `newer` to a different one here.
    pub(crate) fn add_newer_library_items(
        &mut self,
        newer: &Self,
        renumbered_table_ids: &FxHashMap<TableId, TableId>,
    ) -> Result<usize> {
        let mut reverted_count = 0;
        for mut newer_row in newer.list_library_rows()? {
            if newer.is_library_row_orphaned(&newer_row.row)? {
                continue;
            }
            if let Some(table_id) = &mut newer_row.row.table_id {
                *table_id = *renumbered_table_ids.get(table_id).unwrap_or(table_id);
            }
            let same_name_rows = self.list_library_rows_by_name(&newer_row.row.folded_name)?;
            if same_name_rows
                .iter()
                .any(|saved| saved.row == newer_row.row)
            {
                continue;
            }
            let is_older_version = |saved: &SavedLibraryRow| {
                saved.id == newer_row.id && saved.row.table_id == newer_row.row.table_id
            };
            if same_name_rows.iter().any(is_older_version) {
                reverted_count += 1;
            } else if self
                .load_id_set(Manifest::Library)?
                .get_state(newer_row.id.get_value())
                == RecordState::Absent
            {
                self.write_library_row(newer_row.id, &newer_row.row)?;
                self.set_record_state(
                    Manifest::Library,
                    newer_row.id.get_value(),
                    RecordState::Live,
                )?;
            } else {
                self.insert_library_row(&newer_row.row)?;
            }
        }
        Ok(reverted_count)
    }
}
