//! Validating and saving a ruleset file that the GM has uploaded.

use serde::{Deserialize, Serialize};

use super::conflict_policy::ConflictPolicy;
use crate::encoding;
use crate::encounter::{ErrorCode, Refusal};
use crate::rules::{BuiltIn, Ruleset};
use crate::store::{self, RulesetDirectory};

/// The id that is used if neither the file name nor the ruleset's name yields one.
const FALLBACK_RULESET_ID: &str = "house-rules";
/// The file name in the diagnostics of an upload that has none.
const FALLBACK_FILE_NAME: &str = "ruleset";

/// A valid ruleset file that has not been saved yet.
#[derive(Debug)]
pub struct RulesetUpload {
    /// The id that the ruleset has once it is saved.
    pub id: String,
    pub ruleset: Ruleset,
    text: String,
}

/// The kind of ruleset that has the id of an upload.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReplacedRuleset {
    BuiltIn,
    HouseRule,
}

impl ReplacedRuleset {
    /// Formats the sentence that tells the GM that `ruleset_id` has been replaced.
    pub fn format_notice(self, ruleset_id: &str) -> String {
        match self {
            Self::BuiltIn => format!(
                "These rules stand in for the built-in game `{ruleset_id}` until you delete them."
            ),
            Self::HouseRule => format!("The earlier `{ruleset_id}` is in Recently deleted."),
        }
    }
}

impl RulesetUpload {
    /// Validates the ruleset file in `bytes`. The id is derived from `file_name` or, if that is
    /// empty, from the ruleset's own name.
    ///
    /// # Errors
    ///
    /// Returns a refusal with the rendered diagnostics if the file is not a valid ruleset.
    pub fn parse(bytes: &[u8], file_name: &str) -> Result<Self, Refusal> {
        let text = encoding::decode_text(bytes);
        let mut file_name = encoding::strip_control_characters(file_name);
        let file_id = RulesetDirectory::normalize_id(&file_name);
        if file_name.is_empty() {
            file_name = FALLBACK_FILE_NAME.to_owned();
        }
        let provisional_id = file_id.as_deref().unwrap_or(FALLBACK_RULESET_ID);
        let ruleset = Ruleset::parse(provisional_id, &text).map_err(|faults| Refusal {
            code: ErrorCode::BadValue,
            message: faults.render_diagnostics(&file_name, &text),
        })?;
        let id = file_id
            .or_else(|| RulesetDirectory::normalize_id(ruleset.get_name()))
            .unwrap_or_else(|| ruleset.get_id().to_owned());
        Ok(Self { id, ruleset, text })
    }

    /// Returns what [`Self::save`] would replace. A file with the same contents does not count.
    pub fn find_replaced_ruleset(&self, directory: &RulesetDirectory) -> Option<ReplacedRuleset> {
        if directory.find_path(&self.id).is_none() {
            return BuiltIn::find_source(&self.id).map(|_| ReplacedRuleset::BuiltIn);
        }
        let is_different = directory.would_replace(&self.id, &self.text);
        is_different.then_some(ReplacedRuleset::HouseRule)
    }

    /// For [`ConflictPolicy::KeepBoth`], appends to the id the first number with which it replaces
    /// nothing.
    pub fn apply_policy(&mut self, policy: ConflictPolicy, directory: &RulesetDirectory) {
        let base_id = self.id.clone();
        let mut number = 1;
        while policy == ConflictPolicy::KeepBoth && self.find_replaced_ruleset(directory).is_some()
        {
            number += 1;
            self.id = format!("{base_id}-{number}");
        }
    }

    /// Writes the file to `directory`, replacing any ruleset with the same id.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be written.
    pub fn save(&self, directory: &RulesetDirectory) -> store::Result<()> {
        directory.save_ruleset(&self.id, &self.text)
    }
}
