//! Loading one whole item, from the database or from a pack.

use super::error::{Error, Result};
use super::item::{LibraryItem, LibraryItemRecord};
use super::packs::PackCache;
use super::reference::ItemReference;
use crate::encounter::Refusal;
use crate::store::{ItemId, Store};

/// Returns the item `reference`.
///
/// # Errors
///
/// Returns [`Error::NotFound`] if there is no such item, or if its table is deleted.
pub(crate) fn load_item(store: &Store, reference: ItemReference) -> Result<LibraryItem> {
    let item = match reference {
        ItemReference::Saved(item_id) => find_saved_item(store, item_id)?,
        ItemReference::Pack { pack_id, index } => {
            let pack = PackCache::load_from_store(store, pack_id).map_err(Refusal::from)?;
            let item = pack.and_then(|pack| pack.decode_item(index));
            item.transpose().map_err(Refusal::from)?
        }
    };
    item.ok_or(Error::NotFound)
}

fn find_saved_item(store: &Store, item_id: ItemId) -> Result<Option<LibraryItem>> {
    match store.find_library_row(item_id)? {
        Some(saved_row) if !store.is_library_row_orphaned(&saved_row.row)? => {
            Ok(Some(LibraryItemRecord::decode_row(&saved_row)?.item))
        }
        _ => Ok(None),
    }
}
