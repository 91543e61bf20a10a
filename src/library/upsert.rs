//! Saving items idempotently: importing the same file twice creates no duplicates, and no item gets
//! a name that another has.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::conflict_policy::ConflictPolicy;
use super::item::LibraryItem;
use super::name_conflicts::{Outcome, resolve_names};
use crate::store::{self, ItemId, LibraryChange, LibraryRow, Store};

/// The outcome of saving items to the library.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UpsertSummary {
    /// The number of new items, including those in `renamed`.
    pub added: usize,
    /// The names of the items that replaced an earlier version.
    pub updated: Vec<String>,
    /// The number of items that were in the library already.
    pub unchanged: usize,
    /// The numbered names of the new items whose own name was taken.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub renamed: Vec<String>,
}

/// An item whose name is that of a different item.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NameConflict {
    /// The index of the item among those that are saved together.
    #[serde(rename = "item")]
    pub item_index: usize,
    pub resolution: ConflictPolicy,
    /// The name that the item is saved under.
    #[serde(rename = "name")]
    pub saved_name: String,
    /// Whether there is a saved item of its kind and table for it to replace.
    pub can_replace: bool,
}

/// A row to save. Planning the writes only reads, so it need not run on the worker thread.
#[derive(Debug)]
pub(crate) struct LibraryWrite {
    /// The earlier version that `row` replaces.
    outdated_id: Option<ItemId>,
    row: LibraryRow,
}

/// What saving some items would do.
#[derive(Debug)]
pub(crate) struct UpsertPlan<'a> {
    items: &'a [LibraryItem],
    outcomes: Vec<Outcome>,
}

/// The result of [`upsert_item`].
pub(super) struct SavedItem {
    pub id: ItemId,
    pub summary: UpsertSummary,
}

impl LibraryWrite {
    /// Saves the row, as a new item if its earlier version has been deleted since the planning.
    pub fn apply_to(&self, store: &mut Store) -> store::Result<LibraryChange> {
        if let Some(item_id) = self.outdated_id
            && let Some(saved_row) = store.find_library_row(item_id)?
        {
            store.replace_library_row(item_id, &self.row)?;
            return Ok(LibraryChange {
                id: item_id,
                previous_row: Some(saved_row.row),
            });
        }
        Ok(LibraryChange {
            id: store.insert_library_row(&self.row)?,
            previous_row: None,
        })
    }
}

impl<'a> UpsertPlan<'a> {
    /// Plans to save `items`, which have one ruleset. `get_policy` gives the choice for an index;
    /// without one, an item replaces only an earlier version from the same source.
    pub fn new(
        store: &Store,
        items: &'a [LibraryItem],
        get_policy: impl Fn(usize) -> Option<ConflictPolicy>,
    ) -> store::Result<Self> {
        let outcomes = resolve_names(store, items, &get_policy)?;
        Ok(Self { items, outcomes })
    }

    pub fn list_conflicts(&self) -> Vec<NameConflict> {
        let mut conflicts = Vec::new();
        for (item_index, outcome) in self.outcomes.iter().enumerate() {
            let (resolution, name, can_replace) = match outcome {
                Outcome::Replaced { name, .. } => (ConflictPolicy::Replace, name, true),
                Outcome::Renamed { name, can_replace } => {
                    (ConflictPolicy::KeepBoth, name, *can_replace)
                }
                Outcome::Added | Outcome::Unchanged(_) | Outcome::Repeated => continue,
            };
            conflicts.push(NameConflict {
                item_index,
                resolution,
                saved_name: name.clone(),
                can_replace,
            });
        }
        conflicts
    }

    pub fn build_summary(&self) -> UpsertSummary {
        let mut summary = UpsertSummary::default();
        for outcome in &self.outcomes {
            match outcome {
                Outcome::Added => summary.added += 1,
                Outcome::Unchanged(_) | Outcome::Repeated => summary.unchanged += 1,
                Outcome::Replaced { name, .. } => summary.updated.push(name.clone()),
                Outcome::Renamed { name, .. } => {
                    summary.added += 1;
                    summary.renamed.push(name.clone());
                }
            }
        }
        summary
    }

    pub fn build_writes(&self) -> store::Result<Vec<LibraryWrite>> {
        let mut writes = Vec::new();
        for (item, outcome) in self.items.iter().zip(&self.outcomes) {
            let encode_with_name = |name| {
                let mut item = item.clone();
                item.content.set_name(name);
                item.encode_row()
            };
            let (outdated_id, row) = match outcome {
                Outcome::Unchanged(_) | Outcome::Repeated => continue,
                Outcome::Added => (None, item.encode_row()?),
                Outcome::Replaced { id, name } => (Some(*id), encode_with_name(name)?),
                Outcome::Renamed { name, .. } => (None, encode_with_name(name)?),
            };
            writes.push(LibraryWrite { outdated_id, row });
        }
        Ok(writes)
    }
}

/// Saves `item` as an [`UpsertPlan`] with `policy` does.
pub(super) fn upsert_item(
    store: &mut Store,
    item: &LibraryItem,
    policy: Option<ConflictPolicy>,
) -> store::Result<SavedItem> {
    let plan = UpsertPlan::new(store, std::slice::from_ref(item), |_| policy)?;
    let mut id = ItemId::default();
    if let [Outcome::Unchanged(copy_id)] = *plan.outcomes {
        id = copy_id;
    }
    for write in plan.build_writes()? {
        id = write.apply_to(store)?.id;
    }
    let summary = plan.build_summary();
    Ok(SavedItem { id, summary })
}

/// Returns the writes that insert, in order, those of `items` that the library lacks. No saved item
/// is replaced.
pub(crate) fn plan_missing_items(
    store: &Store,
    items: &[LibraryItem],
) -> store::Result<Vec<LibraryWrite>> {
    let saved_rows: FxHashSet<LibraryRow> = store
        .list_library_rows()?
        .into_iter()
        .map(|saved_row| saved_row.row)
        .collect();
    let mut writes = Vec::new();
    for item in items {
        let row = item.encode_row()?;
        if !saved_rows.contains(&row) {
            writes.push(LibraryWrite {
                outdated_id: None,
                row,
            });
        }
    }
    Ok(writes)
}
