//! One line of a list of library items.

use crate::library::item::{LibraryItemKind, LibraryItemRecord};
use crate::library::packs::InstalledPack;
use crate::library::reference::ItemReference;
use crate::library::summary::ItemSummary;
use crate::store::{self, SavedLibraryRow, TableId};

/// A saved item or a pack's creature, without its stat block.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SearchRow {
    pub reference: ItemReference,
    pub kind: LibraryItemKind,
    pub ruleset_id: String,
    /// The file that the item came from, or the title of its pack. It can be empty.
    pub source: String,
    /// The table that an encounter belongs to.
    pub table_id: Option<TableId>,
    pub summary: ItemSummary,
}

impl SearchRow {
    pub(super) fn from_saved_row(saved_row: SavedLibraryRow) -> store::Result<Self> {
        let row = &saved_row.row;
        let saved_summary = row.summary_json.as_deref().map(serde_json::from_str);
        let (kind, summary) = match (row.kind.parse(), saved_summary) {
            (Ok(kind), Some(Ok(summary))) => (kind, summary),
            // A row of format 1 has no summary.
            _ => {
                let item = LibraryItemRecord::decode_row(&saved_row)?.item;
                let summary = ItemSummary::from_content(&item.content, &item.ruleset_id);
                (item.get_kind(), summary)
            }
        };
        Ok(Self {
            reference: saved_row.id.into(),
            kind,
            ruleset_id: saved_row.row.ruleset_id,
            source: saved_row.row.source,
            table_id: saved_row.row.table_id,
            summary,
        })
    }

    /// Returns `None` if `pack` has no creature at `index`.
    pub(super) fn from_pack(pack: &InstalledPack, index: usize) -> Option<Self> {
        let pack_id = pack.get_id();
        Some(Self {
            reference: ItemReference::Pack { pack_id, index },
            kind: LibraryItemKind::Creature,
            ruleset_id: pack_id.get_ruleset_id().to_owned(),
            source: pack_id.get_title().to_owned(),
            table_id: None,
            summary: pack.list_creatures().get(index)?.summary.clone(),
        })
    }
}
