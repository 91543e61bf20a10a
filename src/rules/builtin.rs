//! The shelf of rulesets that come with the program.

use std::sync::{Arc, OnceLock};

use super::diagnostic::Faults;
use super::embedded::{self, EMBEDDED_RULESETS};
use super::ruleset::Ruleset;
use super::shelf::{RulesetLoadError, RulesetMetadata, Shelf};

const INITIAL_RULESET_ID: &str = "freeform";

/// Every embedded file starts with a `name` line and an `about` line.
const METADATA_LINE_COUNT: usize = 2;

/// The result of parsing each of [`EMBEDDED_RULESETS`], at the same index.
static PARSED_RULESETS: [OnceLock<Result<Arc<Ruleset>, Faults>>; EMBEDDED_RULESETS.len()] =
    [const { OnceLock::new() }; EMBEDDED_RULESETS.len()];

/// The shelf of built-in rulesets. Each is parsed on first use and then cached.
#[derive(Debug, Clone, Copy, Default)]
pub struct BuiltIn;

impl BuiltIn {
    /// The ruleset that the calculator and the importers use when none is named.
    pub const DEFAULT_RULESET_ID: &str = "pathfinder";

    /// Returns the file of the built-in ruleset `id`, including its comments.
    pub fn find_source(id: &str) -> Option<&'static str> {
        embedded::find_source(id)
    }

    /// Returns the ruleset that an encounter has until the `rules` command selects one.
    pub(crate) fn load_initial_ruleset() -> Arc<Ruleset> {
        Self.find(INITIAL_RULESET_ID).unwrap_or_default()
    }
}

impl Shelf for BuiltIn {
    fn find(&self, id: &str) -> Result<Arc<Ruleset>, RulesetLoadError> {
        let Some(index) = embedded::find_index(id) else {
            return Err(RulesetLoadError::from_unknown_id(id, self));
        };
        let file = &EMBEDDED_RULESETS[index];
        PARSED_RULESETS[index]
            .get_or_init(|| Ruleset::parse(file.id, file.source).map(Arc::new))
            .clone()
            .map_err(|source| RulesetLoadError::InvalidFile {
                path: file.id.into(),
                source,
            })
    }

    fn list_ids(&self) -> Vec<String> {
        embedded::list_ids().map(String::from).collect()
    }

    /// Parses only the first lines of the file, so that listing the games parses no catalogue.
    fn find_metadata(&self, id: &str) -> Option<RulesetMetadata> {
        let header: String = Self::find_source(id)?
            .split_inclusive('\n')
            .take(METADATA_LINE_COUNT)
            .collect();
        Some(RulesetMetadata {
            id: id.into(),
            ..toml::from_str(&header).ok()?
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_in_the_rulesets_directory_is_embedded_and_valid() {
        let directory = concat!(env!("CARGO_MANIFEST_DIR"), "/rulesets");
        let ids: Vec<String> = std::fs::read_dir(directory)
            .unwrap()
            .map(|file| file.unwrap().file_name().into_string().unwrap())
            .filter_map(|file_name| file_name.strip_suffix(".toml").map(String::from))
            .collect();
        assert_eq!(ids.len(), EMBEDDED_RULESETS.len());
        for id in ids {
            let ruleset = BuiltIn.find(&id).unwrap();
            assert_eq!(ruleset.get_id(), id);
            assert_eq!(BuiltIn.find_metadata(&id), Some(ruleset.get_metadata()));
        }
    }
}
