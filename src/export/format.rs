//! The JSON structure of an export. A released key keeps its name and its meaning.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::library::LibraryItem;
use crate::{encoding, limits};

pub(super) const FORMAT_NAME: &str = "ondeck";
pub(super) const FORMAT_VERSION: u32 = 2;
/// The version that has no checksums.
pub(super) const UNCHECKED_FORMAT_VERSION: u32 = 1;
/// The number of leading bytes in which the signature is looked for.
const SIGNATURE_SEARCH_BYTES: usize = 256;

/// The contents of a data directory, except for tokens, claims and settings.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// Always [`FORMAT_NAME`]. It is the first key, so that it serves as the file's signature.
    pub(super) format: String,
    pub(super) version: u32,
    /// What was left out because it is damaged.
    #[serde(rename = "missing", default, skip_serializing_if = "Vec::is_empty")]
    pub(super) missing_parts: Vec<String>,
    /// The GM's ruleset files.
    pub(super) house_rules: Vec<ExportedRuleset>,
    pub(super) library: Vec<LibraryItem>,
    /// The rulesets that fights use. Steps refer to them by index.
    pub(super) rulesets: Vec<ExportedRuleset>,
    pub(super) tables: Vec<ExportedTable>,
    /// This key sorts after `format`, which stays first if an editor sorts the keys.
    #[serde(default)]
    pub(super) part_checksums: Box<PartChecksums>,
}

/// One checksum for each element of the export's arrays, which also shows if one is missing.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PartChecksums {
    #[serde(rename = "missing", default, skip_serializing_if = "Option::is_none")]
    pub missing_parts: Option<u32>,
    pub house_rules: Vec<u32>,
    pub library: Vec<u32>,
    pub rulesets: Vec<u32>,
    pub tables: Vec<TableChecksums>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TableChecksums {
    /// The checksum of the table without its `fights`.
    pub table: u32,
    pub fights: Vec<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExportedRuleset {
    pub id: String,
    pub text: String,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExportedTable {
    pub name: String,
    /// The index in `fights` of the current fight.
    #[serde(rename = "current")]
    pub current_index: usize,
    pub fights: Vec<ExportedFight>,
    /// The prepared encounters that belong to the table.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub encounters: Vec<LibraryItem>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExportedFight {
    #[serde(rename = "began")]
    pub created_at: String,
    /// The index of the earlier fight into which undo continues.
    #[serde(rename = "previous")]
    pub previous_index: Option<usize>,
    #[serde(rename = "base")]
    pub base_entry: ExportedEntry,
    pub journal: Vec<ExportedEntry>,
}

/// A journal entry. Steps stay raw JSON, so that only one fight is decoded in memory at a time.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ExportedEntry {
    Undo,
    Redo,
    Step(Box<RawValue>),
    /// A step that changes the ruleset, with the index of that in [`Export::rulesets`].
    StepWithRules(Box<RawValue>, usize),
}

impl Export {
    /// Lists the shared library items, and then the encounters of each table.
    pub(super) fn list_library_items(&self) -> impl Iterator<Item = &LibraryItem> {
        let encounters = self.tables.iter().flat_map(|table| &table.encounters);
        self.library.iter().chain(encounters)
    }

    /// Returns whether a file that starts with `leading_bytes` is an export.
    pub fn has_signature(leading_bytes: &[u8]) -> bool {
        let searched_bytes = leading_bytes
            .get(..SIGNATURE_SEARCH_BYTES)
            .unwrap_or(leading_bytes);
        let compact_text = encoding::decode_text(searched_bytes).replace(char::is_whitespace, "");
        // The second signature recognizes an export whose first one is damaged.
        compact_text.starts_with(&format!(r#"{{"format":"{FORMAT_NAME}""#))
            || compact_text.contains(&format!(r#","version":{FORMAT_VERSION},"house_rules":["#))
    }

    /// Returns the maximum size in bytes of an imported file that starts with `leading_bytes`.
    pub fn get_size_limit(leading_bytes: &[u8]) -> usize {
        if Self::has_signature(leading_bytes) {
            limits::MAX_EXPORT_BYTES
        } else {
            limits::MAX_FILE_BYTES
        }
    }
}
