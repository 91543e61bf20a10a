//! Finding a ruleset by its id.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use super::diagnostic::Faults;
use super::ruleset::Ruleset;
use crate::strings;

/// A source of rulesets, in which `rules ID` looks up `ID`.
pub trait Shelf {
    /// Returns the ruleset named `id`.
    ///
    /// # Errors
    ///
    /// Fails if the shelf has no such ruleset, or if its file is unreadable or invalid.
    fn find(&self, id: &str) -> Result<Arc<Ruleset>, RulesetLoadError>;

    /// Lists the id of every ruleset, including those that would fail to load.
    fn list_ids(&self) -> Vec<String>;

    /// Returns the metadata of the ruleset named `id`, or `None` if it fails to load.
    fn find_metadata(&self, id: &str) -> Option<RulesetMetadata> {
        Some(self.find(id).ok()?.get_metadata())
    }

    /// Lists the metadata of every ruleset that loads.
    fn list_metadata(&self) -> Vec<RulesetMetadata> {
        self.list_ids()
            .iter()
            .filter_map(|id| self.find_metadata(id))
            .collect()
    }

    /// Lists every ruleset that loads.
    fn list_rulesets(&self) -> Vec<Arc<Ruleset>> {
        self.list_ids()
            .iter()
            .filter_map(|id| self.find(id).ok())
            .collect()
    }
}

/// The fields of a ruleset that a list of games shows.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct RulesetMetadata {
    /// The argument that the `rules` command takes.
    #[serde(skip)]
    pub id: String,
    /// The display name.
    pub name: String,
    /// A one-sentence description.
    #[serde(rename = "about")]
    pub description: String,
}

impl Ruleset {
    /// Returns the fields that a list of games shows.
    pub fn get_metadata(&self) -> RulesetMetadata {
        RulesetMetadata {
            id: self.id.clone(),
            name: self.name.clone(),
            description: self.description.clone(),
        }
    }
}

/// The reason why a [`Shelf`] cannot return a ruleset.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RulesetLoadError {
    /// The shelf has no ruleset named `id`.
    #[error("there is no ruleset `{id}`{}", format_advice(id, known_ids))]
    UnknownId { id: String, known_ids: Vec<String> },
    /// The file at `path` cannot be read.
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    /// The file at `path` is not a valid ruleset.
    #[error("{} has faults:\n{source}", path.display())]
    InvalidFile { path: PathBuf, source: Faults },
}

impl RulesetLoadError {
    /// Builds the error for an `id` that `shelf` does not have. Its message suggests similar ids.
    pub fn from_unknown_id(id: &str, shelf: &dyn Shelf) -> Self {
        Self::UnknownId {
            id: id.into(),
            known_ids: shelf.list_ids(),
        }
    }
}

fn format_advice(id: &str, known_ids: &[String]) -> String {
    let suggestions = strings::format_suggestions(id, known_ids.iter().map(String::as_str));
    if suggestions.is_empty() {
        "; `ondeck rules list` shows them all".into()
    } else {
        suggestions
    }
}
