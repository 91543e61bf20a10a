//! Deciding what saving does with each item, so that no two items compete for one name.
//!
//! Items are compared in their saved form, so a change of spelling alone is a difference.

use std::mem;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conflict_policy::ConflictPolicy;
use super::item::{LibraryItem, LibraryItemRecord};
use crate::creature::LibraryContent;
use crate::limits::MAX_NAME_CHARS;
use crate::rules::Side;
use crate::store::{self, ItemId, LibraryRow, SavedLibraryRow, Store, TableId};
use crate::strings;

/// What saving does with one item.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// The item's name is unused.
    Added,
    /// The library has an identical item with this id.
    Unchanged(ItemId),
    /// An earlier item of the same batch is identical.
    Repeated,
    /// The item overwrites the saved item `id`, under `name`.
    Replaced { id: ItemId, name: String },
    /// The item is added under `name`, which has a numeric suffix.
    Renamed { name: String, can_replace: bool },
}

/// A saved item that has the name of a new one, or that name with a number.
struct Namesake {
    id: ItemId,
    /// The saved name, if it has a numeric suffix.
    numbered_name: Option<String>,
    /// The item under the name without a number.
    item: LibraryItem,
}

/// How a saved item may be an earlier version of a new one, most likely first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum VersionMatch {
    SourceAndSide,
    Source,
    Name,
}

/// The saved item that a new one can replace.
struct Version<'a> {
    namesake: &'a Namesake,
    kind: VersionMatch,
}

/// Items that have equal keys for a [`VersionMatch`] match in that way.
#[derive(PartialEq, Eq, Hash)]
struct VersionKey<'a> {
    table_id: Option<TableId>,
    is_group: bool,
    source: &'a str,
    side: Option<Side>,
}

impl VersionMatch {
    fn build_key(self, item: &LibraryItem) -> Option<VersionKey<'_>> {
        let side = match &item.content {
            LibraryContent::Creature(creature) => Some(creature.side),
            LibraryContent::Group(_) => None,
        };
        let source = match self {
            Self::Name => "",
            _ if item.source.is_empty() => return None,
            _ => &item.source,
        };
        Some(VersionKey {
            table_id: item.table_id,
            is_group: side.is_none(),
            source,
            side: side.filter(|_| self == Self::SourceAndSide),
        })
    }
}

struct Resolver<'a> {
    store: &'a Store,
    items: &'a [LibraryItem],
    get_policy: &'a dyn Fn(usize) -> Option<ConflictPolicy>,
    /// The case-folded names of all `items`, and the numbered names that have been given out.
    reserved_names: FxHashSet<String>,
    outcomes: Vec<Outcome>,
}

/// Returns the outcome for each of `items`, which have one ruleset.
///
/// `get_policy` gives the choice for an index. Without one, an item replaces only an earlier
/// version from the same source.
pub(super) fn resolve_names(
    store: &Store,
    items: &[LibraryItem],
    get_policy: &dyn Fn(usize) -> Option<ConflictPolicy>,
) -> store::Result<Vec<Outcome>> {
    let mut indexes_by_name: IndexMap<String, Vec<usize>> = IndexMap::new();
    for (index, item) in items.iter().enumerate() {
        let folded_name = strings::fold_case(item.content.get_name());
        indexes_by_name.entry(folded_name).or_default().push(index);
    }
    let mut resolver = Resolver {
        store,
        items,
        get_policy,
        reserved_names: indexes_by_name.keys().cloned().collect(),
        outcomes: vec![Outcome::Added; items.len()],
    };
    for indexes in indexes_by_name.values() {
        resolver.resolve_name(indexes)?;
    }
    Ok(resolver.outcomes)
}

/// Returns the saved rows that compete for `name` with an item of `ruleset_id` and `table_id`.
pub(super) fn list_competing_rows(
    store: &Store,
    name: &str,
    ruleset_id: &str,
    table_id: Option<TableId>,
) -> store::Result<Vec<SavedLibraryRow>> {
    let mut saved_rows = store.list_library_rows_by_name(&strings::fold_case(name))?;
    saved_rows.retain(|SavedLibraryRow { row, .. }| {
        let shares_table = row.table_id.is_none() || table_id.is_none() || row.table_id == table_id;
        shares_table && row.ruleset_id == ruleset_id
    });
    Ok(saved_rows)
}

impl Resolver<'_> {
    /// Resolves the items at `indexes`, which have the same name.
    fn resolve_name(&mut self, indexes: &[usize]) -> store::Result<()> {
        let items = indexes.iter().map(|&index| &self.items[index]);
        // An item of no table competes with those of every table.
        let Some(sample) = items.min_by_key(|item| item.table_id.is_some()) else {
            return Ok(());
        };
        let saved_rows = self.list_rows(sample.content.get_name(), sample)?;
        // Nearly every name is in one of these two cases, which decode no row.
        if let [index] = *indexes {
            if saved_rows.is_empty() {
                return Ok(());
            }
            let row = sample.encode_row()?;
            if let Some(saved_row) = saved_rows.iter().find(|saved| is_copy(&saved.row, &row)) {
                self.outcomes[index] = Outcome::Unchanged(saved_row.id);
                return Ok(());
            }
        }

        let mut is_name_free = saved_rows.is_empty();
        let mut namesakes = self.load_namesakes(sample, &saved_rows)?;
        let changed_indexes = self.match_copies(indexes, &mut namesakes)?;
        let versions = self.match_versions(&changed_indexes, &namesakes);
        let mut last_number = 1;
        for index in changed_indexes {
            let name = self.items[index].content.get_name();
            let version = versions.get(&index);
            let policy = (self.get_policy)(index).unwrap_or(match version {
                Some(version) if version.kind != VersionMatch::Name => ConflictPolicy::Replace,
                _ => ConflictPolicy::KeepBoth,
            });
            self.outcomes[index] = match version {
                Some(Version { namesake, .. }) if policy == ConflictPolicy::Replace => {
                    Outcome::Replaced {
                        id: namesake.id,
                        name: namesake.numbered_name.as_deref().unwrap_or(name).to_owned(),
                    }
                }
                _ if mem::take(&mut is_name_free) => Outcome::Added,
                _ => Outcome::Renamed {
                    name: self.allocate_name(&self.items[index], &mut last_number)?,
                    can_replace: version.is_some(),
                },
            };
        }
        Ok(())
    }

    fn list_rows(&self, name: &str, item: &LibraryItem) -> store::Result<Vec<SavedLibraryRow>> {
        list_competing_rows(self.store, name, &item.ruleset_id, item.table_id)
    }

    /// Decodes `saved_rows`, and adds the items that were kept beside them under numbered names.
    fn load_namesakes(
        &self,
        sample: &LibraryItem,
        saved_rows: &[SavedLibraryRow],
    ) -> store::Result<Vec<Namesake>> {
        let name = sample.content.get_name();
        let mut namesakes = Vec::new();
        for saved_row in saved_rows {
            let LibraryItemRecord { id, item } = LibraryItemRecord::decode_row(saved_row)?;
            namesakes.push(Namesake {
                id,
                numbered_name: None,
                item,
            });
        }
        for number in 2.. {
            let numbered_name = format_numbered_name(name, number);
            if self
                .reserved_names
                .contains(&strings::fold_case(&numbered_name))
            {
                continue;
            }
            let numbered_rows = self.list_rows(&numbered_name, sample)?;
            if numbered_rows.is_empty() {
                break;
            }
            for saved_row in &numbered_rows {
                let LibraryItemRecord { id, mut item } = LibraryItemRecord::decode_row(saved_row)?;
                let numbered_name = Some(item.content.get_name().to_owned());
                item.content.set_name(name);
                namesakes.push(Namesake {
                    id,
                    numbered_name,
                    item,
                });
            }
        }
        Ok(namesakes)
    }

    /// Resolves the items that are saved already or repeated, and takes their copies out of
    /// `namesakes`. Returns the indexes of the other items.
    fn match_copies(
        &mut self,
        indexes: &[usize],
        namesakes: &mut Vec<Namesake>,
    ) -> store::Result<Vec<usize>> {
        let mut ids_by_content = FxHashMap::default();
        for namesake in namesakes.iter().rev() {
            let row = namesake.item.encode_row()?;
            ids_by_content.insert((row.table_id, row.content_json), namesake.id);
        }
        let mut copied_ids = FxHashSet::default();
        let mut new_contents = FxHashSet::default();
        let mut changed_indexes = Vec::new();
        for &index in indexes {
            let row = self.items[index].encode_row()?;
            let find_id = |table_id| ids_by_content.get(&(table_id, row.content_json.clone()));
            if let Some(&id) = find_id(row.table_id).or_else(|| find_id(None)) {
                copied_ids.insert(id);
                self.outcomes[index] = Outcome::Unchanged(id);
            } else if new_contents.insert(row.content_json) {
                changed_indexes.push(index);
            } else {
                self.outcomes[index] = Outcome::Repeated;
            }
        }
        namesakes.retain(|namesake| !copied_ids.contains(&namesake.id));
        Ok(changed_indexes)
    }

    /// Pairs each of `indexes` with the saved item, if any, that it alone can replace.
    fn match_versions<'n>(
        &self,
        indexes: &[usize],
        namesakes: &'n [Namesake],
    ) -> FxHashMap<usize, Version<'n>> {
        use VersionMatch::{Name, Source, SourceAndSide};

        let mut versions = FxHashMap::default();
        let mut matched_ids = FxHashSet::default();
        for kind in [SourceAndSide, Source, Name] {
            // Each stack has its oldest item on top.
            let mut stacks: FxHashMap<_, Vec<&Namesake>> = FxHashMap::default();
            for namesake in namesakes.iter().rev() {
                let is_eligible = kind != Name || namesake.numbered_name.is_none();
                if is_eligible && !matched_ids.contains(&namesake.id) {
                    let key = kind.build_key(&namesake.item);
                    stacks.entry(key).or_default().push(namesake);
                }
            }
            for &index in indexes {
                if let key @ Some(_) = kind.build_key(&self.items[index])
                    && !versions.contains_key(&index)
                    && let Some(namesake) = stacks.get_mut(&key).and_then(Vec::pop)
                {
                    matched_ids.insert(namesake.id);
                    versions.insert(index, Version { namesake, kind });
                }
            }
        }
        versions
    }

    /// Returns the name of `item` with the first number after `last_number` that is free.
    fn allocate_name(
        &mut self,
        item: &LibraryItem,
        last_number: &mut usize,
    ) -> store::Result<String> {
        loop {
            *last_number += 1;
            let name = format_numbered_name(item.content.get_name(), *last_number);
            if self.list_rows(&name, item)?.is_empty()
                && self.reserved_names.insert(strings::fold_case(&name))
            {
                return Ok(name);
            }
        }
    }
}

/// An item that all tables share is a copy for each of them.
fn is_copy(saved_row: &LibraryRow, new_row: &LibraryRow) -> bool {
    saved_row.content_json == new_row.content_json
        && (saved_row.table_id.is_none() || saved_row.table_id == new_row.table_id)
}

/// Formats "Goblin (2)". Without the brackets, it would read as the second goblin of a fight.
fn format_numbered_name(name: &str, number: usize) -> String {
    let suffix = format!(" ({number})");
    let prefix: String = name.chars().take(MAX_NAME_CHARS - suffix.len()).collect();
    format!("{}{suffix}", prefix.trim_end())
}
