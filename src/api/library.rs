//! Requests and responses for the library.

use serde::{Deserialize, Serialize};

use crate::library::{ConflictPolicy, ItemReference, ItemSummary, LibraryItem, LibraryItemKind};
use crate::store::TableId;
use crate::strings::is_default;

/// The matches of a library search.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SearchResponse {
    /// The number of matches, which can exceed the length of `items`.
    pub total: usize,
    pub items: Vec<SearchResult>,
    /// Whether the text matched nothing, so that these are what it may be a misspelling of.
    #[serde(rename = "approximate", default, skip_serializing_if = "is_default")]
    pub is_approximate: bool,
    /// Describes each damaged match and each damaged pack. Neither is among `items`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub damaged: Vec<String>,
}

/// One match of a library search.
#[derive(Debug, Serialize, Deserialize)]
pub struct SearchResult {
    /// The id that the `add` command takes after an `@`.
    pub id: ItemReference,
    pub kind: LibraryItemKind,
    /// The table that an encounter belongs to.
    #[serde(rename = "table", default, skip_serializing_if = "is_default")]
    pub table_id: Option<TableId>,
    pub summary: ItemSummary,
    #[serde(flatten)]
    pub item: LibraryItem,
}

/// Saves part of a table's current fight to the library.
#[derive(Debug, Serialize, Deserialize)]
pub struct SaveToLibraryRequest {
    /// Selects one combatant, all PCs, or all other combatants.
    pub kind: LibraryItemKind,
    /// The combatant to save, or the name of the new party or encounter.
    pub name: String,
    /// What to do if the name is taken. By default only what a fight has saved is replaced.
    pub on_conflict: Option<ConflictPolicy>,
}
