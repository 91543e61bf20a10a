//! Ruleset files that were deleted or replaced, kept in `rulesets/deleted` so that they can be
//! restored.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::atomic_file::{create_directory_durably, write_atomically};
use super::layout::DELETED_RULESET_DIRECTORY_NAME;

/// A file named `MICROSECONDS-FILE_NAME`, after the time of its deletion and its former name.
#[derive(Debug, Clone)]
pub struct DeletedRuleset {
    /// The time of deletion in microseconds since the Unix epoch, which is unique.
    pub id: i64,
    pub deleted_at: Timestamp,
    pub file_name: String,
    pub path: PathBuf,
}

impl DeletedRuleset {
    /// Keeps a copy of the ruleset file at `path`, and returns the copy's id.
    pub(super) fn save_copy(ruleset_directory: &Path, path: &Path) -> io::Result<i64> {
        let latest_id = Self::list_in(ruleset_directory).last().map(|file| file.id);
        let id = Timestamp::now()
            .as_microsecond()
            .max(latest_id.unwrap_or(0) + 1);
        let directory = ruleset_directory.join(DELETED_RULESET_DIRECTORY_NAME);
        create_directory_durably(&directory)?;
        let file_name = path.file_name().unwrap_or_default().display();
        write_atomically(
            &directory.join(format!("{id}-{file_name}")),
            &fs::read(path)?,
        )?;
        Ok(id)
    }

    /// Returns the deleted files of `ruleset_directory`, oldest first.
    pub(super) fn list_in(ruleset_directory: &Path) -> Vec<Self> {
        let directory = ruleset_directory.join(DELETED_RULESET_DIRECTORY_NAME);
        let entries = directory.read_dir().into_iter().flatten().flatten();
        let mut files: Vec<Self> = entries
            .filter_map(|entry| Self::parse_path(entry.path()))
            .collect();
        files.sort_by_key(|file| file.id);
        files
    }

    /// Removes the copy permanently. A failure is only logged, since it loses nothing.
    pub fn remove_file(&self) {
        if let Err(error) = fs::remove_file(&self.path) {
            tracing::warn!(path = %self.path.display(), %error, "cannot remove a deleted ruleset");
        }
    }

    fn parse_path(path: PathBuf) -> Option<Self> {
        let (prefix, file_name) = path.file_name()?.to_str()?.split_once('-')?;
        let id = prefix.parse().ok()?;
        Some(Self {
            id,
            deleted_at: Timestamp::from_microsecond(id).ok()?,
            file_name: file_name.to_owned(),
            path,
        })
    }
}
