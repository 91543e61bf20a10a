//! Resolves a ruleset reference, which is an id or a file path.
//!
//! Only the command line accepts paths. The server never reads a path that a client names.

use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use crate::rules::{BuiltIn, Ruleset, RulesetLoadError, Shelf};
use crate::store::RulesetDirectory;

/// A [`Shelf`] of ruleset files, the rulesets of a data directory, and the built-in rulesets.
pub(super) struct RulesetResolver {
    ruleset_directory: Option<RulesetDirectory>,
    /// A relative path is looked up here first, and then in the working directory.
    script_directory: PathBuf,
}

impl RulesetResolver {
    pub fn new(data_directory: Option<&Path>) -> Self {
        Self {
            ruleset_directory: data_directory.map(RulesetDirectory::new),
            script_directory: PathBuf::new(),
        }
    }

    /// Resolves relative paths against the directory of `script_path` first.
    pub fn with_script_path(self, script_path: &Path) -> Self {
        Self {
            script_directory: script_path.parent().unwrap_or(script_path).into(),
            ..self
        }
    }

    /// Returns the file that `reference` refers to; `None` for a built-in or unknown id.
    pub fn find_file(&self, reference: &str) -> Option<PathBuf> {
        if is_file_path(reference) {
            Some(self.resolve_path(reference))
        } else {
            self.ruleset_directory.as_ref()?.find_path(reference)
        }
    }

    fn resolve_path(&self, path: &str) -> PathBuf {
        let script_relative_path = self.script_directory.join(path);
        if script_relative_path.exists() {
            script_relative_path
        } else {
            path.into()
        }
    }

    /// Returns the shelf in which ids are looked up.
    fn get_id_shelf(&self) -> &dyn Shelf {
        match &self.ruleset_directory {
            Some(directory) => directory,
            None => &BuiltIn,
        }
    }
}

impl Shelf for RulesetResolver {
    fn find(&self, reference: &str) -> Result<Arc<Ruleset>, RulesetLoadError> {
        if is_file_path(reference) {
            RulesetDirectory::load_file(&self.resolve_path(reference))
        } else {
            self.get_id_shelf().find(reference)
        }
    }

    fn list_ids(&self) -> Vec<String> {
        self.get_id_shelf().list_ids()
    }
}

/// Returns whether `reference` is a file path rather than a ruleset id.
pub(super) fn is_file_path(reference: &str) -> bool {
    RulesetDirectory::parse_file_name(reference).is_some() || reference.contains(path::is_separator)
}

/// The content of a ruleset file that is to be copied into the data directory.
pub(super) struct RulesetSource {
    pub file_name: String,
    pub text: String,
}

impl RulesetSource {
    pub fn load_file(path: &Path) -> Result<Self, RulesetLoadError> {
        let file_name = path.file_name().unwrap_or_default();
        Ok(Self {
            file_name: file_name.to_string_lossy().into_owned(),
            text: RulesetDirectory::read_source(path)?,
        })
    }
}
