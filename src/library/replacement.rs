//! Finding the item that an edit replaces, and what the new item keeps of it.

use super::error::{Error, Result};
use super::item::{LibraryItem, LibraryItemRecord};
use super::loading::load_item;
use crate::creature::{Creature, LibraryContent};
use crate::store::{ItemId, Store};
use crate::strings::{equals_ignore_case, fold_case};

/// Returns `None` if `item_id` is missing or damaged, because a damaged item can be replaced.
pub(super) fn find_replaced_content(
    store: &Store,
    item_id: ItemId,
) -> Result<Option<LibraryContent>> {
    match load_item(store, item_id.into()) {
        Err(Error::NotFound) => Ok(None),
        Err(Error::Store(error)) if error.is_corrupt() => Ok(None),
        result => Ok(Some(result?.content)),
    }
}

/// Gives a creature the details of `replaced`, and each member of a group those of its namesake.
pub(super) fn inherit_details(content: &mut LibraryContent, replaced: &LibraryContent) {
    match (content, replaced) {
        (LibraryContent::Creature(creature), LibraryContent::Creature(old)) => {
            copy_missing_details(creature, old);
        }
        (LibraryContent::Group(group), LibraryContent::Group(old_group)) => {
            for member in &mut group.members {
                let mut old_creatures = old_group.members.iter().map(|old| &old.creature);
                let name = &member.creature.name;
                if let Some(old) = old_creatures.find(|old| equals_ignore_case(&old.name, name)) {
                    copy_missing_details(&mut member.creature, old);
                }
            }
        }
        _ => {}
    }
}

fn copy_missing_details(creature: &mut Creature, old: &Creature) {
    if creature.stat_block.details.is_none() {
        let details = old.stat_block.details.clone();
        creature.stat_block.set_details(details);
    }
}

/// Finds a saved item with the name, kind and ruleset of `item`.
///
/// Returns `None` if `own_id` is such an item, so that an old twin blocks no edit.
pub(crate) fn find_namesake_id(
    store: &Store,
    item: &LibraryItem,
    own_id: Option<ItemId>,
) -> Result<Option<ItemId>> {
    let saved_rows = store.list_library_rows_by_name(&fold_case(item.content.get_name()))?;
    let mut namesake_id = None;
    for saved_row in &saved_rows {
        let record = LibraryItemRecord::decode_row(saved_row)?;
        if record.item.ruleset_id != item.ruleset_id || record.item.get_kind() != item.get_kind() {
            continue;
        }
        if Some(record.id) == own_id {
            return Ok(None);
        }
        namesake_id.get_or_insert(record.id);
    }
    Ok(namesake_id)
}
