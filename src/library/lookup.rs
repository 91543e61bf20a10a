//! The library as the command parser sees it, in a command such as `add 3 goblins`.

use std::cell::OnceCell;

use super::error::{Error, Result};
use super::name_resolver::NameResolver;
use crate::creature::LibraryContent;
use crate::encounter::{ErrorCode, Refusal};
use crate::language::LibraryLookup;
use crate::store::{self, Store, TableId};

/// The saved items and the installed packs.
pub(crate) struct StoreLookup<'a> {
    store: &'a Store,
    /// The table whose encounters are preferred. Another table's need their whole name.
    table_id: Option<TableId>,
    /// The first store error. The engine's [`LibraryLookup`] can only return a [`Refusal`], so
    /// [`run_with_lookup`] collects the real error from here.
    store_error: OnceCell<store::Error>,
}

/// Calls `parse` with a lookup in `store`, for the table `table_id`. If the store fails meanwhile,
/// that error is returned in place of the parser's result, so that it is never mistaken for invalid
/// input.
pub(crate) fn run_with_lookup<T>(
    store: &Store,
    table_id: Option<TableId>,
    parse: impl FnOnce(&dyn LibraryLookup) -> std::result::Result<T, Refusal>,
) -> Result<T> {
    let lookup = StoreLookup::new(store, table_id);
    let parse_result = parse(&lookup);
    match lookup.store_error.into_inner() {
        Some(error) => Err(error.into()),
        None => Ok(parse_result?),
    }
}

impl<'a> StoreLookup<'a> {
    /// Creates a lookup for completion. To parse commands, use [`run_with_lookup`].
    pub fn new(store: &'a Store, table_id: Option<TableId>) -> Self {
        Self {
            store,
            table_id,
            store_error: OnceCell::new(),
        }
    }

    /// Returns a refusal that stops the parser, and keeps a store error for [`run_with_lookup`].
    fn convert_error(&self, error: Error) -> Refusal {
        match error {
            Error::Refused(refusal) => refusal,
            Error::NotFound => Refusal {
                code: ErrorCode::UnknownName,
                message: error.to_string(),
            },
            Error::Store(error) => Refusal {
                code: ErrorCode::NotNow,
                message: self.store_error.get_or_init(|| error).to_string(),
            },
        }
    }
}

impl LibraryLookup for StoreLookup<'_> {
    fn find_content(
        &self,
        name: &str,
        ruleset_id: &str,
    ) -> std::result::Result<LibraryContent, Refusal> {
        match NameResolver::new(self.store, ruleset_id, self.table_id).resolve_name(name) {
            Ok(item) => Ok(item.content),
            Err(error) => Err(self.convert_error(error)),
        }
    }

    fn list_names(&self, prefix: &str, ruleset_id: &str, limit: usize) -> Vec<String> {
        let resolver = NameResolver::new(self.store, ruleset_id, self.table_id);
        resolver.list_names(prefix, limit).unwrap_or_else(|error| {
            // Completion is optional. The completed command reports the error to the user.
            tracing::warn!(%error, "cannot read the library for completion");
            Vec::new()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::LibraryRow;

    #[test]
    fn corrupt_item_is_a_store_error_and_unknown_name_is_a_refusal() {
        let data_directory = tempfile::tempdir().unwrap();
        let mut store = Store::open(data_directory.path()).unwrap();
        let corrupt_row = LibraryRow {
            folded_name: "goblin".into(),
            kind: "creature".into(),
            ruleset_id: "pathfinder".into(),
            content_json: "{".into(),
            ..LibraryRow::default()
        };
        store.insert_library_row(&corrupt_row).unwrap();
        let find_content = |name| {
            run_with_lookup(&store, None, |lookup| {
                lookup.find_content(name, "pathfinder")
            })
        };

        assert!(matches!(find_content("goblins"), Err(Error::Store(_))));
        assert!(matches!(find_content("dragon"), Err(Error::Refused(_))));
    }
}
