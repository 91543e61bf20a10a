//! Reading the whole library, of which some items may be damaged.

use super::item::{LibraryItem, LibraryItemRecord};
use crate::store::{self, Damage, DamageScope, Store};

/// Returns every intact item, oldest first, and adds the others to `damage_list`.
pub(crate) fn list_intact_items(
    store: &Store,
    damage_list: &mut Vec<Damage>,
) -> store::Result<Vec<LibraryItem>> {
    let item_ids = DamageScope::Database.collect_damage(store.list_library_ids(), damage_list)?;
    let mut items = Vec::new();
    for item_id in item_ids.unwrap_or_default() {
        let saved_row = store.load_library_row(item_id);
        let result = saved_row.and_then(|saved_row| LibraryItemRecord::decode_row(&saved_row));
        let record = DamageScope::LibraryItem(item_id).collect_damage(result, damage_list)?;
        items.extend(record.map(|record| record.item));
    }
    Ok(items)
}
