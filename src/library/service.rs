//! The operations on the library.

use super::conflict_policy::ConflictPolicy;
use super::error::{Error, Result};
use super::item::{LibraryItem, LibraryItemKind};
use super::loading::load_item;
use super::name_conflicts::list_competing_rows;
use super::search::{self, SearchQuery, SearchResults};
use super::upsert::{UpsertSummary, upsert_item};
use crate::encounter::{ErrorCode, Refusal};
use crate::store::{ItemId, LibraryRow, Store};

/// The library within a transaction.
///
/// Besides the errors that it documents, every method fails with [`Error::Store`] if the database
/// cannot be read or written.
#[derive(Debug)]
pub struct LibraryService<'a> {
    pub(super) store: &'a mut Store,
}

impl<'a> LibraryService<'a> {
    pub(crate) fn new(store: &'a mut Store) -> Self {
        Self { store }
    }

    /// Returns the page of matches that `query` selects.
    pub fn search_items(&self, query: &SearchQuery) -> Result<SearchResults> {
        Ok(search::search_items(self.store, query)?)
    }

    /// Returns the item `item_id`.
    ///
    /// # Errors
    ///
    /// Returns [`Error::NotFound`] if there is no such item.
    pub fn get_item(&self, item_id: ItemId) -> Result<LibraryItem> {
        load_item(self.store, item_id.into())
    }

    /// Adds `item`, unless an identical one exists, and returns its id. A name that is taken gets
    /// a number.
    pub(crate) fn create_item(&mut self, item: &LibraryItem) -> Result<ItemId> {
        self.check_table_exists(item)?;
        Ok(upsert_item(self.store, item, Some(ConflictPolicy::KeepBoth))?.id)
    }

    /// Replaces the item `item_id` with `item`.
    ///
    /// # Errors
    ///
    /// Returns [`Error::NotFound`] if there is no such item, and [`Error::Refused`] if `item` has
    /// the name of another.
    pub(crate) fn update_item(&mut self, item_id: ItemId, item: &LibraryItem) -> Result<()> {
        self.check_table_exists(item)?;
        let old_row = match self.get_item(item_id) {
            Err(Error::Store(error)) if error.is_corrupt() => None,
            result => Some(result?.encode_row()?),
        };
        let mut new_row = item.encode_row()?;
        // An edit that names no table must not share a table's encounter with all tables.
        if item.get_kind() == LibraryItemKind::Encounter && new_row.table_id.is_none() {
            new_row.table_id = old_row.as_ref().and_then(|old_row| old_row.table_id);
        }
        // Items that format 1 saved under one name stay editable.
        let keeps_name = |old_row: &LibraryRow| {
            old_row.folded_name == new_row.folded_name && old_row.ruleset_id == new_row.ruleset_id
        };
        if !old_row.as_ref().is_none_or(keeps_name) {
            self.check_new_name(item.content.get_name(), &new_row)?;
        }
        // An edited item loses its source, so that importing that file again does not replace it.
        if let Some(old_row) = old_row
            && new_row.content_json == old_row.content_json
        {
            new_row.source = old_row.source;
        }
        Ok(self.store.replace_library_row(item_id, &new_row)?)
    }

    /// Deletes the item `item_id`.
    ///
    /// # Errors
    ///
    /// Returns [`Error::NotFound`] if there is no such item.
    pub fn delete_item(&mut self, item_id: ItemId) -> Result<()> {
        // The item is not read, so that a damaged one can be deleted too.
        if !self.store.has_library_item(item_id)? {
            return Err(Error::NotFound);
        }
        Ok(self.store.delete_library_row(item_id)?)
    }

    /// Saves `item`. Without a `policy`, it replaces only an earlier version from the same source.
    pub(crate) fn save_item(
        &mut self,
        item: &LibraryItem,
        policy: Option<ConflictPolicy>,
    ) -> Result<UpsertSummary> {
        Ok(upsert_item(self.store, item, policy)?.summary)
    }

    fn check_new_name(&self, name: &str, row: &LibraryRow) -> Result<()> {
        if list_competing_rows(self.store, name, &row.ruleset_id, row.table_id)?.is_empty() {
            return Ok(());
        }
        Err(Error::Refused(Refusal {
            code: ErrorCode::NameTaken,
            message: format!("the library has something else called {name}"),
        }))
    }

    pub(super) fn check_table_exists(&self, item: &LibraryItem) -> Result<()> {
        match item.table_id {
            Some(table_id) if !self.store.has_table(table_id)? => Err(Error::NotFound),
            _ => Ok(()),
        }
    }
}
