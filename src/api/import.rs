//! The parameters of a file import.

use serde::{Deserialize, Serialize};

use crate::export::{ImportChoices, ImportOptions, ItemEdit};
use crate::import::TextEncoding;
use crate::library::ConflictPolicy;
use crate::rules::Side;
use crate::store::TableId;

/// The query string of an import. The request body is the file.
///
/// [`ImportOptions`] and [`ImportChoices`] describe the fields.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ImportQuery {
    /// Whether to report the file's contents without saving them.
    pub dry_run: bool,
    pub rules: Option<String>,
    pub source: String,
    pub table: Option<TableId>,
    pub encoding: Option<TextEncoding>,
    pub side: Option<Side>,
    pub party: Option<String>,
    pub on_conflict: Option<ConflictPolicy>,
    pub edits: Option<ItemEdits>,
}

/// A list that is JSON text, because a query string cannot nest.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ItemEdits(pub Vec<ItemEdit>);

impl TryFrom<String> for ItemEdits {
    type Error = serde_json::Error;

    fn try_from(json: String) -> serde_json::Result<Self> {
        serde_json::from_str(&json).map(Self)
    }
}

impl From<ItemEdits> for String {
    fn from(edits: ItemEdits) -> Self {
        serde_json::json!(edits.0).to_string()
    }
}

impl From<ImportQuery> for ImportOptions {
    fn from(query: ImportQuery) -> Self {
        Self {
            ruleset_id: query.rules,
            fallback_ruleset_id: None,
            source: query.source,
            table_id: query.table,
            encoding: query.encoding,
            choices: ImportChoices {
                side: query.side,
                party_name: query.party,
                policy: query.on_conflict,
                edits: query.edits.unwrap_or_default().0,
            },
        }
    }
}
