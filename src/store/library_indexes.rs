//! Verifying and rebuilding the two indexes of library names, which have no checksums.

use std::collections::BTreeSet;

use super::connection::Store;
use super::damage::skip_if_corrupt;
use super::error::{Error, Result};
use super::ids::ItemId;
use super::library::LibraryIndexEntry;
use super::schema::check_integrity;

const NAME_INDEX_QUERY: &str = "SELECT id, folded, kind FROM library_names";
const ID_INDEX_QUERY: &str = "SELECT id, folded, kind FROM library_ids";

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct IndexedName {
    id: ItemId,
    folded_name: String,
    kind: String,
}

impl Store {
    /// Fails unless both indexes list every intact item, and otherwise only damaged ones.
    pub(super) fn check_library_indexes(&self) -> Result<()> {
        self.compare_library_indexes().map_err(|error| {
            let error = error.into_corruption();
            error.with_subject("the index of library names")
        })
    }

    /// Fills the indexes of a salvaged database.
    pub(super) fn rebuild_library_indexes(&mut self) -> Result<()> {
        let old_names = self.read_index(NAME_INDEX_QUERY)?;
        let names = self.list_expected_names(old_names)?;
        self.execute_statement("DELETE FROM library_names", [])?;
        self.execute_statement("DELETE FROM library_ids", [])?;
        self.execute_statement("DELETE FROM library_changes", [])?;
        for name in names {
            self.add_to_library_indexes(LibraryIndexEntry {
                id: name.id,
                folded_name: &name.folded_name,
                kind: &name.kind,
            })?;
        }
        Ok(())
    }

    fn compare_library_indexes(&self) -> Result<()> {
        check_integrity(&self.connection, "library_names")?;
        check_integrity(&self.connection, "library_ids")?;
        let names_by_id = self.read_index(ID_INDEX_QUERY)?;
        let entry_count = self.query_value("SELECT count(*) FROM library_names", [])?;
        if entry_count == i64::try_from(names_by_id.len()).ok()
            && names_by_id == self.read_index(NAME_INDEX_QUERY)?
            && names_by_id == self.list_expected_names(self.read_index(NAME_INDEX_QUERY)?)?
        {
            return Ok(());
        }
        let reason = "it does not match the items".to_owned();
        Err(Error::from_failed_check(reason))
    }

    /// Returns the name of each item. For a damaged one, that is its entry in `old_names`, if any.
    fn list_expected_names(
        &self,
        old_names: BTreeSet<IndexedName>,
    ) -> Result<BTreeSet<IndexedName>> {
        let mut names = BTreeSet::new();
        let mut damaged_ids = BTreeSet::new();
        for id in skip_if_corrupt(self.list_library_ids())?.unwrap_or_default() {
            match skip_if_corrupt(self.load_library_row(id))? {
                Some(saved_row) => names.insert(IndexedName {
                    id,
                    folded_name: saved_row.row.folded_name,
                    kind: saved_row.row.kind,
                }),
                None => damaged_ids.insert(id),
            };
        }
        names.extend(
            old_names
                .into_iter()
                .filter(|name| damaged_ids.remove(&name.id)),
        );
        Ok(names)
    }

    /// Skips the entries that cannot be decoded.
    fn read_index(&self, sql: &str) -> Result<BTreeSet<IndexedName>> {
        let names = self.query_rows(sql, [], |row| {
            let columns = row.try_into().ok();
            Ok(columns.map(|(id, folded_name, kind)| IndexedName {
                id,
                folded_name,
                kind,
            }))
        })?;
        Ok(names.into_iter().flatten().collect())
    }
}
