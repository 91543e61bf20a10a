//! The searches that the rest of the program calls.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::cache::{IndexScope, read_index};
use super::index::{LabelId, SearchIndex};
use super::matching::{EntryFilter, EntryMatch, MatchKind, find_matches};
use super::query::SearchQuery;
use super::row::SearchRow;
use super::sorting::select_page;
use crate::library::packs::{InstalledPack, PackCache, PackId};
use crate::library::reference::ItemReference;
use crate::store::{self, Store, TableId, skip_if_corrupt};

/// One page of a search.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SearchResults {
    /// The number of matches on all pages.
    pub total: usize,
    pub rows: Vec<SearchRow>,
    /// Whether the text matched nothing, so that these are what it may be a misspelling of.
    pub is_approximate: bool,
    /// Describes each damaged pack, and each damaged match of this page. Neither is among `rows`.
    pub damaged: Vec<String>,
}

/// The values by which a search can be filtered, in alphabetical order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FilterValues {
    pub ruleset_ids: Vec<String>,
    pub creature_types: Vec<String>,
}

/// The items that a name in a command can mean.
#[derive(Debug, Default)]
pub(in crate::library) struct NameMatches {
    pub items: Vec<NameMatch>,
    /// See [`SearchResults::is_approximate`].
    pub is_approximate: bool,
}

#[derive(Debug)]
pub(in crate::library) struct NameMatch {
    pub reference: ItemReference,
    pub normalized_name: String,
}

/// Returns the page of matches that `query` selects.
pub(crate) fn search_items(store: &Store, query: &SearchQuery) -> store::Result<SearchResults> {
    let live_table_ids = list_live_table_ids(store)?;
    let mut results = SearchResults::default();
    let scope = IndexScope::from_kind(query.kind);
    let (references, packs) = read_index(store, scope, |index, packs| {
        let filter = EntryFilter::new(index, query, &live_table_ids);
        let matches = find_matches(index, &query.text, |entry| filter.accepts_entry(entry));
        results.total = matches.entries.len();
        results.is_approximate = matches.is_approximate;
        let page = select_page(index, &matches.entries, query).into_iter();
        let references = page.map(|entry_index| index.entries[entry_index].reference);
        (Vec::from_iter(references), packs.to_vec())
    })?;
    for reference in references {
        match load_row(store, &packs, reference) {
            Ok(row) => results.rows.extend(row),
            Err(store::Error::Corrupt { reason, .. }) => results.damaged.push(reason),
            Err(error) => return Err(error),
        }
    }
    for &pack_id in scope.list_pack_ids() {
        let damage = PackCache::load_from_store(store, pack_id).err();
        results
            .damaged
            .extend(damage.map(|damage| damage.to_string()));
    }
    Ok(results)
}

/// Returns the games of the items that the table of `query` sees, and the creature types of its
/// game. The other fields of `query` are ignored.
pub(crate) fn list_filter_values(
    store: &Store,
    query: &SearchQuery,
) -> store::Result<FilterValues> {
    let live_table_ids = list_live_table_ids(store)?;
    let table_query = SearchQuery {
        table_id: query.table_id,
        ..SearchQuery::default()
    };
    read_index(store, IndexScope::Everything, |index, _| {
        let filter = EntryFilter::new(index, &table_query, &live_table_ids);
        let selected_id = query
            .ruleset_id
            .as_deref()
            .map(|id| index.find_label_id(id));
        let mut ruleset_ids = FxHashSet::default();
        let mut creature_types = FxHashSet::default();
        for entry in index
            .entries
            .iter()
            .filter(|entry| filter.accepts_entry(entry))
        {
            ruleset_ids.extend(entry.ruleset_id);
            if selected_id.is_none_or(|label_id| label_id == entry.ruleset_id) {
                creature_types.extend(entry.creature_type);
            }
        }
        FilterValues {
            ruleset_ids: list_sorted_labels(index, ruleset_ids),
            creature_types: list_sorted_labels(index, creature_types),
        }
    })
}

/// Returns at most `limit` matches of `name` that are saved or in one of `pack_ids`, the saved ones
/// first. If `name` has all the words of some names, only those are returned.
pub(in crate::library) fn find_name_matches(
    store: &Store,
    name: &str,
    table_id: Option<TableId>,
    pack_ids: &[PackId],
    limit: usize,
) -> store::Result<NameMatches> {
    let live_table_ids = list_live_table_ids(store)?;
    let query = SearchQuery {
        table_id,
        ..SearchQuery::default()
    };
    read_index(store, IndexScope::Everything, |index, _| {
        let filter = EntryFilter::new(index, &query, &live_table_ids);
        let mut matches = find_matches(index, name, |entry| {
            let pack_id = entry.reference.get_pack_id();
            filter.accepts_entry(entry) && pack_id.is_none_or(|id| pack_ids.contains(&id))
        });
        let is_whole_name = |found: &EntryMatch| found.rank.kind == MatchKind::WholeName;
        if matches.entries.iter().any(is_whole_name) {
            matches.entries.retain(is_whole_name);
        }
        matches.entries.sort_by_cached_key(|found| {
            let pack_id = index.entries[found.entry_index].reference.get_pack_id();
            (found.rank.edit_count, pack_id.is_some(), found.rank.kind)
        });
        let items = matches.entries.iter().take(limit).map(|found| {
            let entry = &index.entries[found.entry_index];
            NameMatch {
                reference: entry.reference,
                normalized_name: entry.normalized_name.to_string(),
            }
        });
        NameMatches {
            items: items.collect(),
            is_approximate: matches.is_approximate,
        }
    })
}

/// The shared items stay searchable if the list of tables is damaged.
fn list_live_table_ids(store: &Store) -> store::Result<Vec<TableId>> {
    Ok(skip_if_corrupt(store.list_table_ids())?.unwrap_or_default())
}

/// A saved row is read again, so that damage since the index was built is reported.
fn load_row(
    store: &Store,
    packs: &[Arc<InstalledPack>],
    reference: ItemReference,
) -> store::Result<Option<SearchRow>> {
    match reference {
        ItemReference::Saved(item_id) => {
            SearchRow::from_saved_row(store.load_library_row(item_id)?).map(Some)
        }
        ItemReference::Pack { pack_id, index } => {
            let pack = packs.iter().find(|pack| pack.get_id() == pack_id);
            Ok(pack.and_then(|pack| SearchRow::from_pack(pack, index)))
        }
    }
}

fn list_sorted_labels(index: &SearchIndex, label_ids: FxHashSet<LabelId>) -> Vec<String> {
    let labels = label_ids
        .into_iter()
        .map(|id| index.labels[id as usize].to_string());
    let mut labels = Vec::from_iter(labels);
    labels.sort();
    labels
}
