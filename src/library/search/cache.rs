//! Keeping the search index in step with the database and the installed packs.

use std::iter;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;
use strum::VariantArray;

use super::index::SearchIndex;
use super::row::SearchRow;
use crate::library::item::LibraryItemKind;
use crate::library::packs::{InstalledPack, PackCache, PackId};
use crate::library::summary::ItemSummary;
use crate::store::{self, ItemId, LibraryVersion, Store, skip_if_corrupt};

/// The items that an index contains.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum IndexScope {
    Everything,
    /// The parties and encounters. The GM's screen lists those without waiting for any creature.
    Groups,
}

#[derive(Debug, Default)]
struct IndexCache {
    everything: Mutex<VersionedIndex>,
    groups: Mutex<VersionedIndex>,
}

impl IndexScope {
    /// Returns the smallest scope that has every item of `kind`.
    pub fn from_kind(kind: Option<LibraryItemKind>) -> Self {
        match kind {
            Some(LibraryItemKind::Party | LibraryItemKind::Encounter) => Self::Groups,
            Some(LibraryItemKind::Creature) | None => Self::Everything,
        }
    }

    pub fn list_pack_ids(self) -> &'static [PackId] {
        match self {
            Self::Everything => PackId::VARIANTS,
            Self::Groups => &[],
        }
    }
}

/// A search index, and the state of the data that it was built from.
#[derive(Debug, Default)]
struct VersionedIndex {
    index: SearchIndex,
    library_version: Option<LibraryVersion>,
    packs: Vec<Arc<InstalledPack>>,
}

/// Calls `read` with the index of what `store` sees, and with the packs that are in that index.
pub(super) fn read_index<T>(
    store: &Store,
    scope: IndexScope,
    read: impl FnOnce(&SearchIndex, &[Arc<InstalledPack>]) -> T,
) -> store::Result<T> {
    let cache = store.get_cache::<IndexCache>();
    let mutex = match scope {
        IndexScope::Everything => &cache.everything,
        IndexScope::Groups => &cache.groups,
    };
    let mut cached_index = mutex.lock().unwrap_or_else(PoisonError::into_inner);
    // The index is moved out, so that a failed update leaves an empty one and not a partial one.
    let mut versioned_index = std::mem::take(&mut *cached_index);
    versioned_index.update_saved_items(store, scope)?;
    versioned_index.update_packs(store, scope);
    *cached_index = versioned_index;
    Ok(read(&cached_index.index, &cached_index.packs))
}

impl VersionedIndex {
    fn update_saved_items(&mut self, store: &Store, scope: IndexScope) -> store::Result<()> {
        let current_version = store.find_library_version()?;
        let changed_ids = match self.library_version {
            Some(version) if Some(version) == current_version => return Ok(()),
            Some(version) => store.list_library_changes(version)?,
            None => None,
        };
        let unindexed_ids = match changed_ids {
            Some(item_ids) => self.remove_saved_items(item_ids),
            None => self.rebuild_index(store, scope)?,
        };
        for item_id in unindexed_ids {
            if !store.has_library_item(item_id)? {
                continue;
            }
            let row = load_indexable_row(store, item_id)?;
            if scope == IndexScope::Everything || row.kind != LibraryItemKind::Creature {
                self.index.add_row(&row);
            }
        }
        self.index.sort_entries();
        self.library_version = current_version;
        Ok(())
    }

    /// Returns `item_ids` without duplicates.
    fn remove_saved_items(&mut self, item_ids: Vec<ItemId>) -> Vec<ItemId> {
        let item_ids = FxHashSet::from_iter(item_ids);
        self.index.entries.retain(|entry| {
            let item_id = entry.reference.get_item_id();
            item_id.is_none_or(|item_id| !item_ids.contains(&item_id))
        });
        Vec::from_iter(item_ids)
    }

    /// Replaces the index with what one scan can read, and returns the ids of the other items.
    fn rebuild_index(&mut self, store: &Store, scope: IndexScope) -> store::Result<Vec<ItemId>> {
        *self = Self::default();
        if scope == IndexScope::Groups
            && let creature_kind = LibraryItemKind::Creature.into()
            && let Some(item_ids) =
                skip_if_corrupt(store.list_library_ids_except_kind(creature_kind))?
        {
            return Ok(item_ids);
        }
        let mut undecodable_ids = Vec::new();
        let mut unread_ids = store.scan_library_rows(|saved_row| {
            let item_id = saved_row.id;
            match SearchRow::from_saved_row(saved_row) {
                Ok(row) => self.index.add_row(&row),
                Err(_) => undecodable_ids.push(item_id),
            }
        })?;
        unread_ids.append(&mut undecodable_ids);
        Ok(unread_ids)
    }

    fn update_packs(&mut self, store: &Store, scope: IndexScope) {
        let packs = PackCache::list_intact_packs(store, scope.list_pack_ids());
        let mut pairs = iter::zip(&packs, &self.packs);
        if packs.len() == self.packs.len() && pairs.all(|(pack, other)| Arc::ptr_eq(pack, other)) {
            return;
        }
        let index = &mut self.index;
        index
            .entries
            .retain(|entry| entry.reference.get_pack_id().is_none());
        for pack in &packs {
            for row in (0..).map_while(|creature_index| SearchRow::from_pack(pack, creature_index))
            {
                index.add_row(&row);
            }
        }
        index.sort_entries();
        self.packs = packs;
    }
}

/// A damaged item is indexed by its name and kind alone, so that a search for it reports the damage.
fn load_indexable_row(store: &Store, item_id: ItemId) -> store::Result<SearchRow> {
    let row = store
        .load_library_row(item_id)
        .and_then(SearchRow::from_saved_row);
    if let Some(row) = skip_if_corrupt(row)? {
        return Ok(row);
    }
    let name = skip_if_corrupt(store.find_indexed_name(item_id))?.flatten();
    let kind = skip_if_corrupt(store.find_indexed_kind(item_id))?.flatten();
    let kind = kind.and_then(|kind| kind.parse().ok());
    Ok(SearchRow {
        reference: item_id.into(),
        kind: kind.unwrap_or(LibraryItemKind::Creature),
        ruleset_id: String::new(),
        source: String::new(),
        table_id: None,
        summary: ItemSummary {
            name: name.unwrap_or_default(),
            ..ItemSummary::default()
        },
    })
}
