//! Detects that a fight's saved ruleset differs from the current one of the same id.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use crate::rules::{Ruleset, Shelf};
use crate::store::RulesetDirectory;

/// Compares rulesets for one table. It is shared by the table's snapshots, so that a ruleset file
/// is parsed only after it has changed.
#[derive(Debug)]
pub(super) struct RulesetMonitor {
    directory: RulesetDirectory,
    last_comparison: Mutex<Option<Comparison>>,
}

#[derive(Debug)]
struct Comparison {
    saved_rules: Arc<Ruleset>,
    /// `None` if there was no file, so that the current ruleset was the built-in one.
    file_version: Option<FileVersion>,
    is_outdated: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct FileVersion {
    modified_at: Option<SystemTime>,
    byte_count: u64,
}

impl RulesetMonitor {
    pub fn new(directory: RulesetDirectory) -> Self {
        Self {
            directory,
            last_comparison: Mutex::default(),
        }
    }

    /// Returns whether `rules ID` would replace `saved_rules`. It is `false` if the current ruleset
    /// is missing or invalid.
    pub fn is_outdated(&self, saved_rules: &Arc<Ruleset>) -> bool {
        let file_version = self.read_file_version(saved_rules.get_id());
        let mut last_comparison = self
            .last_comparison
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(comparison) = &*last_comparison
            && Arc::ptr_eq(&comparison.saved_rules, saved_rules)
            && comparison.file_version == file_version
        {
            return comparison.is_outdated;
        }
        let is_outdated = self.differs_from_current(saved_rules);
        *last_comparison = Some(Comparison {
            saved_rules: Arc::clone(saved_rules),
            file_version,
            is_outdated,
        });
        is_outdated
    }

    fn read_file_version(&self, ruleset_id: &str) -> Option<FileVersion> {
        let metadata = self.directory.find_path(ruleset_id)?.metadata().ok()?;
        Some(FileVersion {
            modified_at: metadata.modified().ok(),
            byte_count: metadata.len(),
        })
    }

    /// The entries that `define` added are no difference, because `rules ID` keeps them.
    fn differs_from_current(&self, saved_rules: &Ruleset) -> bool {
        let Ok(current_rules) = self.directory.find(saved_rules.get_id()) else {
            return false;
        };
        match current_rules.with_custom_entries_from(saved_rules) {
            Some(extended_rules) => extended_rules != *saved_rules,
            None => *current_rules != *saved_rules,
        }
    }
}
