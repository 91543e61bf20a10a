//! Which rulesets are versions of one game.

use serde::Deserialize;

use crate::store::RulesetDirectory;

/// How far an item's ruleset is from the requested one, closest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RulesetDistance {
    SameRuleset,
    /// The requested ruleset is a house rule that extends the item's.
    BaseRuleset,
    SameGame,
    OtherGame,
}

/// A ruleset and the built-in ruleset that it extends.
#[derive(Debug)]
pub(super) struct RulesetFamily<'a> {
    ruleset_id: &'a str,
    /// `None` unless the ruleset is a readable file of the GM's that has `extends`.
    base_id: Option<String>,
}

#[derive(Deserialize)]
struct RulesetHeader {
    extends: String,
}

impl<'a> RulesetFamily<'a> {
    pub fn from_directory(directory: &RulesetDirectory, ruleset_id: &'a str) -> Self {
        let base_id = directory
            .find_path(ruleset_id)
            .and_then(|path| RulesetDirectory::read_source(&path).ok())
            .and_then(|source| toml::from_str::<RulesetHeader>(&source).ok())
            .map(|header| header.extends);
        Self {
            ruleset_id,
            base_id,
        }
    }

    pub fn measure_distance(&self, other_id: &str) -> RulesetDistance {
        let base_id = self.base_id.as_deref().unwrap_or(self.ruleset_id);
        let game_prefixes = [self.ruleset_id, base_id].map(get_game_prefix);
        if other_id == self.ruleset_id {
            RulesetDistance::SameRuleset
        } else if other_id == base_id {
            RulesetDistance::BaseRuleset
        } else if game_prefixes.contains(&get_game_prefix(other_id)) {
            RulesetDistance::SameGame
        } else {
            RulesetDistance::OtherGame
        }
    }
}

/// Returns the part of `ruleset_id` that editions of one game share: "dnd5e" for "dnd5e-2014".
fn get_game_prefix(ruleset_id: &str) -> &str {
    match ruleset_id.split_once('-') {
        Some((game_prefix, _edition)) => game_prefix,
        None => ruleset_id,
    }
}
