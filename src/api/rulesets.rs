//! Requests and responses for rulesets.

use serde::{Deserialize, Serialize};

use crate::library::{ConflictPolicy, ReplacedRuleset};
use crate::rules::Ruleset;

/// The description of one ruleset.
#[derive(Debug, Serialize, Deserialize)]
pub struct RulesetResponse {
    /// The argument that the `rules` command takes.
    pub id: String,
    /// The display name.
    pub name: String,
    /// A description in one sentence.
    pub about: String,
    /// One sentence for each rule.
    pub summary: Vec<String>,
    /// For an upload, the kind of ruleset that it replaces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<ReplacedRuleset>,
}

impl From<&Ruleset> for RulesetResponse {
    fn from(ruleset: &Ruleset) -> Self {
        Self {
            id: ruleset.get_id().into(),
            name: ruleset.get_name().into(),
            about: ruleset.get_description().into(),
            summary: ruleset.summary(),
            replaces: None,
        }
    }
}

/// The query string of a ruleset upload. The request body is the file.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RulesetUploadQuery {
    /// Whether to validate the ruleset without saving it.
    pub dry_run: bool,
    /// The file name, from which the id is derived. If it is empty, the ruleset's `name` is used.
    pub source: String,
    /// What to do if other rules have the id. See [`Self::get_policy`].
    pub on_conflict: Option<ConflictPolicy>,
}

impl RulesetUploadQuery {
    /// By default, a named file is a new version of the rules of that name, and any other is not.
    pub fn get_policy(&self) -> ConflictPolicy {
        match self.on_conflict {
            Some(policy) => policy,
            None if self.source.is_empty() => ConflictPolicy::KeepBoth,
            None => ConflictPolicy::Replace,
        }
    }
}

/// Selects a table's ruleset, at once or after the running fight.
#[derive(Debug, Serialize, Deserialize)]
pub struct SelectRulesetRequest {
    #[serde(rename = "rules")]
    pub ruleset_id: String,
}
