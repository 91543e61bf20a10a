//! The GM's own rulesets: TOML files in the data directory, which any editor can change.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::atomic_file::{create_directory_durably, rename_durably, write_atomically};
use super::deleted_rulesets::DeletedRuleset;
use super::error::{Error, Result};
use super::layout::RULESET_DIRECTORY_NAME;
use crate::rules::{BuiltIn, Faults, Ruleset, RulesetLoadError, RulesetMetadata, Shelf};
use crate::{encoding, limits, strings};

/// The extension of a file that has been replaced or removed.
const BACKUP_EXTENSION: &str = "bak";
/// The id of an imported ruleset whose own id has no usable character.
const FALLBACK_IMPORT_ID: &str = "imported";

type LoadResult<T> = std::result::Result<T, RulesetLoadError>;
type RulesetParser = fn(&str, &str) -> std::result::Result<Ruleset, Faults>;

/// The ruleset files of a data directory.
///
/// As a [`Shelf`], it also provides the built-in rulesets. A file overrides the built-in ruleset
/// with the same id.
#[derive(Debug, Clone)]
pub struct RulesetDirectory {
    path: PathBuf,
}

/// A file in a [`RulesetDirectory`].
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RulesetFile {
    pub id: String,
    pub path: PathBuf,
}

impl RulesetDirectory {
    /// Returns the ruleset directory within `data_directory`. Neither needs to exist.
    pub fn new(data_directory: &Path) -> Self {
        Self {
            path: data_directory.join(RULESET_DIRECTORY_NAME),
        }
    }

    /// Returns the ruleset id in `ID.toml` or `ID.toml.txt`, or `None` for any other `file_name`.
    ///
    /// Notepad appends `.txt`, and Windows hides that extension from the user.
    pub fn parse_file_name(file_name: &str) -> Option<String> {
        let folded_name = strings::fold_case(file_name);
        let toml_name = folded_name.strip_suffix(".txt").unwrap_or(&folded_name);
        toml_name.strip_suffix(".toml").map(str::to_owned)
    }

    /// Converts a file name or a display name to an id that is one token and a portable file name.
    ///
    /// Returns `None` if the id would be empty or too long.
    pub fn normalize_id(name: &str) -> Option<String> {
        let stem = Self::derive_id(name).replace('\'', "");
        let segments: Vec<&str> = stem
            .split(|character: char| !character.is_alphanumeric() && character != '_')
            .filter(|segment| !segment.is_empty())
            .collect();
        let id = segments.join("-");
        let has_valid_length = (1..=limits::MAX_NAME_CHARS).contains(&id.len());
        has_valid_length.then_some(id)
    }

    /// Reads and decodes the ruleset file at `path`, which may be in any directory.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read or exceeds [`limits::MAX_RULESET_BYTES`].
    pub fn read_source(path: &Path) -> LoadResult<String> {
        let bytes = File::open(path)
            .and_then(|file| encoding::read_bounded(file, limits::MAX_RULESET_BYTES))
            .map_err(|source| RulesetLoadError::Read {
                path: path.to_owned(),
                source,
            })?;
        Ok(encoding::decode_text(&bytes))
    }

    /// Loads the ruleset file at `path`, which may be in any directory. Its name gives the id.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read or is not a valid ruleset.
    pub fn load_file(path: &Path) -> LoadResult<Arc<Ruleset>> {
        Self::load_with_parser(path, Ruleset::parse)
    }

    /// Returns the source of the file or built-in ruleset `id`, including its comments.
    ///
    /// # Errors
    ///
    /// Fails if there is no such ruleset, or if its file cannot be read.
    pub fn read_ruleset_text(&self, id: &str) -> LoadResult<String> {
        if let Some(path) = self.find_path(id) {
            return Self::read_source(&path);
        }
        match BuiltIn::find_source(id) {
            Some(source) => Ok(source.to_owned()),
            None => Err(RulesetLoadError::from_unknown_id(id, self)),
        }
    }

    /// Returns one file for each id, sorted by id. An unreadable directory has no files.
    pub fn list_files(&self) -> Vec<RulesetFile> {
        let Ok(entries) = self.path.read_dir() else {
            return Vec::new();
        };
        let mut files = Vec::new();
        for entry in entries.flatten() {
            if let Some(id) = entry.file_name().to_str().and_then(Self::parse_file_name)
                && !id.contains(strings::is_control)
            {
                let path = entry.path();
                files.push(RulesetFile { id, path });
            }
        }
        files.sort();
        files.dedup_by(|file, previous_file| file.id == previous_file.id);
        files
    }

    /// Returns each file with its text. One that cannot be read is logged and skipped.
    pub(crate) fn read_all(&self) -> Vec<(RulesetFile, String)> {
        let mut files = Vec::new();
        for file in self.list_files() {
            match Self::read_source(&file.path) {
                Ok(text) => files.push((file, text)),
                Err(error) => tracing::error!(%error, "skipping an unreadable ruleset file"),
            }
        }
        files
    }

    /// Returns the path of the file for `id`. Built-in rulesets have none.
    pub fn find_path(&self, id: &str) -> Option<PathBuf> {
        self.list_files()
            .into_iter()
            .find(|file| strings::equals_ignore_case(&file.id, id))
            .map(|file| file.path)
    }

    /// Saves `text` under `id`, which must come from [`Self::normalize_id`]. An existing file with
    /// different contents is kept as `ID.bak`, and among the deleted rulesets.
    ///
    /// # Errors
    ///
    /// Fails if the directory or either file cannot be written.
    pub fn save_ruleset(&self, id: &str, text: &str) -> Result<()> {
        let path = self
            .find_path(id)
            .unwrap_or_else(|| self.path.join(format!("{id}.toml")));
        self.write_with_backup(&path, text)
            .map_err(|error| Error::from_io_error(&path, error))
    }

    /// Saves `text` without replacing any file, appending a number to the id if it is taken.
    ///
    /// Returns the id that was used, or `None` if the same text is saved already.
    pub(crate) fn save_ruleset_if_missing(&self, name: &str, text: &str) -> Result<Option<String>> {
        let base_id = Self::normalize_id(name).unwrap_or_else(|| FALLBACK_IMPORT_ID.to_owned());
        let mut id = base_id.clone();
        // A file that the user created may have a name that is not normalized.
        let mut existing_path = self.find_path(&id).or_else(|| self.find_path(name));
        let mut suffix = 1;
        while let Some(path) = existing_path {
            if Self::read_source(&path).is_ok_and(|existing_text| existing_text == text) {
                return Ok(None);
            }
            suffix += 1;
            id = format!("{base_id}-{suffix}");
            existing_path = self.find_path(&id);
        }
        self.save_ruleset(&id, text)?;
        Ok(Some(id))
    }

    /// Returns whether [`Self::save_ruleset`] would replace a file with different contents.
    pub fn would_replace(&self, id: &str, text: &str) -> bool {
        self.find_path(id)
            .is_some_and(|path| has_different_text(&path, text))
    }

    /// Renames the file for `id` to `ID.bak`, and keeps a copy among the deleted rulesets. Returns
    /// the id of that copy, or `None` if there is no such file.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be copied or renamed.
    pub fn remove_ruleset(&self, id: &str) -> Result<Option<i64>> {
        let Some(path) = self.find_path(id) else {
            return Ok(None);
        };
        let to_store_error = |error| Error::from_io_error(&path, error);
        let deleted_id = DeletedRuleset::save_copy(&self.path, &path).map_err(to_store_error)?;
        rename_durably(&path, &path.with_extension(BACKUP_EXTENSION)).map_err(to_store_error)?;
        Ok(Some(deleted_id))
    }

    /// Returns the files that were deleted or replaced, oldest first.
    pub fn list_deleted_rulesets(&self) -> Vec<DeletedRuleset> {
        DeletedRuleset::list_in(&self.path)
    }

    /// Moves `deleted_ruleset` back. A file that has its id by now is kept as a deleted ruleset.
    ///
    /// # Errors
    ///
    /// Fails if a file cannot be read or written.
    pub fn undelete_ruleset(&self, deleted_ruleset: &DeletedRuleset) -> Result<()> {
        let DeletedRuleset {
            path, file_name, ..
        } = deleted_ruleset;
        let bytes = fs::read(path).map_err(|error| Error::from_io_error(path, error))?;
        self.save_ruleset(&Self::derive_id(file_name), &encoding::decode_text(&bytes))?;
        deleted_ruleset.remove_file();
        Ok(())
    }

    fn write_with_backup(&self, path: &Path, text: &str) -> io::Result<()> {
        create_directory_durably(&self.path)?;
        if has_different_text(path, text) {
            DeletedRuleset::save_copy(&self.path, path)?;
            write_atomically(&path.with_extension(BACKUP_EXTENSION), &fs::read(path)?)?;
        }
        write_atomically(path, text.as_bytes())
    }

    /// Case-folds `name`, and removes its extension if it is the name of a ruleset file.
    fn derive_id(name: &str) -> String {
        Self::parse_file_name(name).unwrap_or_else(|| strings::fold_case(name))
    }

    /// Loads a file of this directory, which may use a key that a later release has reserved.
    fn load_saved_file(path: &Path) -> LoadResult<Arc<Ruleset>> {
        Self::load_with_parser(path, Ruleset::parse_saved)
    }

    fn load_with_parser(path: &Path, parse_ruleset: RulesetParser) -> LoadResult<Arc<Ruleset>> {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let id = encoding::strip_control_characters(&Self::derive_id(&file_name));
        let text = Self::read_source(path)?;
        let ruleset =
            parse_ruleset(&id, &text).map_err(|source| RulesetLoadError::InvalidFile {
                path: path.to_owned(),
                source,
            })?;
        Ok(Arc::new(ruleset))
    }
}

fn has_different_text(path: &Path, text: &str) -> bool {
    path.is_file()
        && !RulesetDirectory::read_source(path).is_ok_and(|saved_text| saved_text == text)
}

impl Shelf for RulesetDirectory {
    fn find(&self, id: &str) -> LoadResult<Arc<Ruleset>> {
        match self.find_path(id) {
            Some(path) => Self::load_saved_file(&path),
            // The error is rebuilt so that its suggestions include this directory's files.
            None => BuiltIn
                .find(id)
                .map_err(|_| RulesetLoadError::from_unknown_id(id, self)),
        }
    }

    fn find_metadata(&self, id: &str) -> Option<RulesetMetadata> {
        match self.find_path(id) {
            Some(path) => Some(Self::load_saved_file(&path).ok()?.get_metadata()),
            None => BuiltIn.find_metadata(id),
        }
    }

    fn list_ids(&self) -> Vec<String> {
        let mut ids = BuiltIn.list_ids();
        for file in self.list_files() {
            if BuiltIn::find_source(&file.id).is_none() {
                ids.push(file.id);
            }
        }
        ids
    }
}
