//! Library items, and their encoding as JSON and as database rows.

use serde::{Deserialize, Serialize};

use super::summary::ItemSummary;
use crate::creature::LibraryContent;
use crate::language::LibraryContentRecord;
use crate::store::{self, ItemId, LibraryRow, SavedLibraryRow, TableId};
use crate::strings;

/// The category of a library item. The lowercase names are saved in the database.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum LibraryItemKind {
    /// A single creature.
    Creature,
    /// A group whose members are all player characters or their companions.
    Party,
    /// Any other group.
    Encounter,
}

/// A creature, party or encounter, with its origin.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "SerializedItem", into = "SerializedItem")]
pub struct LibraryItem {
    /// The ruleset that the item was saved for. Other rulesets can use the item too.
    pub ruleset_id: String,
    /// Where the item came from, such as a file name. A later item with the same name and source
    /// replaces it, unless the source is empty.
    pub source: String,
    /// The table that an encounter belongs to. `None` for an item that all tables share. It is not
    /// serialized, because an id has no meaning in another data directory.
    pub table_id: Option<TableId>,
    pub content: LibraryContent,
}

/// A saved item and its id, which commands accept as `@ID`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LibraryItemRecord {
    pub id: ItemId,
    pub item: LibraryItem,
}

/// The JSON form of [`LibraryItem`] in format-1 exports and the HTTP API. It must not change.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SerializedItem {
    #[serde(rename = "game")]
    ruleset_id: String,
    source: String,
    #[serde(flatten)]
    content: LibraryContentRecord,
}

impl LibraryItem {
    /// Returns the category of the item's content.
    pub fn get_kind(&self) -> LibraryItemKind {
        match &self.content {
            LibraryContent::Creature(_) => LibraryItemKind::Creature,
            LibraryContent::Group(group) if group.is_party() => LibraryItemKind::Party,
            LibraryContent::Group(_) => LibraryItemKind::Encounter,
        }
    }

    pub(super) fn encode_row(&self) -> store::Result<LibraryRow> {
        let to_store_error = |error| store::Error::from_encode_error("a library item", error);
        let content_json = serde_json::to_string(&LibraryContentRecord::from(&self.content));
        let summary = ItemSummary::from_content(&self.content, &self.ruleset_id);
        let kind = self.get_kind();
        Ok(LibraryRow {
            folded_name: strings::fold_case(self.content.get_name()),
            kind: kind.to_string(),
            ruleset_id: self.ruleset_id.clone(),
            source: self.source.clone(),
            content_json: content_json.map_err(to_store_error)?,
            table_id: self.table_id.filter(|_| kind == LibraryItemKind::Encounter),
            summary_json: Some(serde_json::to_string(&summary).map_err(to_store_error)?),
        })
    }
}

impl LibraryItemRecord {
    pub(super) fn decode_row(saved_row: &SavedLibraryRow) -> store::Result<Self> {
        let SavedLibraryRow { id, row } = saved_row;
        let content: LibraryContentRecord =
            serde_json::from_str(&row.content_json).map_err(|error| {
                store::Error::from_decode_error(&format!("library item {id}"), error)
            })?;
        let item = LibraryItem {
            ruleset_id: row.ruleset_id.clone(),
            source: row.source.clone(),
            table_id: row.table_id,
            content: content.into(),
        };
        Ok(Self { id: *id, item })
    }
}

impl From<SerializedItem> for LibraryItem {
    fn from(item: SerializedItem) -> Self {
        Self {
            ruleset_id: item.ruleset_id,
            source: item.source,
            table_id: None,
            content: item.content.into(),
        }
    }
}

impl From<LibraryItem> for SerializedItem {
    fn from(item: LibraryItem) -> Self {
        Self {
            content: LibraryContentRecord::from(&item.content),
            ruleset_id: item.ruleset_id,
            source: item.source,
        }
    }
}

/// Returns the name in a row's `content_json`, or `None` if that is invalid.
pub(crate) fn find_content_name(content_json: &str) -> Option<String> {
    let record: LibraryContentRecord = serde_json::from_str(content_json).ok()?;
    Some(LibraryContent::from(record).get_name().to_owned())
}
