//! The files of the installed bestiary packs.
//!
//! They are outside the database, so exports and backups omit them, and any process can install one
//! without the directory's lock.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::atomic_file::{create_directory_durably, write_atomically};
use super::error::{Error, Result};
use super::layout::PACK_DIRECTORY_NAME;
use crate::{encoding, limits};

/// The directory with one file for each installed pack.
#[derive(Debug, Clone)]
pub(crate) struct PackDirectory {
    path: PathBuf,
}

/// Metadata that changes when a file is replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct FileVersion {
    size: u64,
    modified_at: Option<SystemTime>,
}

impl PackDirectory {
    /// Returns the pack directory within `data_directory`. Neither needs to exist.
    pub fn new(data_directory: &Path) -> Self {
        Self {
            path: data_directory.join(PACK_DIRECTORY_NAME),
        }
    }

    /// Returns `None` if the pack `pack_id` is not installed.
    pub fn find_file_version(&self, pack_id: &str) -> Option<FileVersion> {
        let metadata = self.get_file_path(pack_id).metadata().ok()?;
        Some(FileVersion {
            size: metadata.len(),
            modified_at: metadata.modified().ok(),
        })
    }

    pub fn read_file(&self, pack_id: &str) -> io::Result<Vec<u8>> {
        let file = File::open(self.get_file_path(pack_id))?;
        encoding::read_bounded(file, limits::MAX_FILE_BYTES)
    }

    /// Creates or replaces the file of `pack_id` atomically.
    pub fn write_file(&self, pack_id: &str, contents: &[u8]) -> Result<()> {
        let path = self.get_file_path(pack_id);
        create_directory_durably(&self.path)
            .and_then(|()| write_atomically(&path, contents))
            .map_err(|error| Error::from_io_error(&path, error))
    }

    /// Returns whether the file of `pack_id` existed.
    pub fn remove_file(&self, pack_id: &str) -> Result<bool> {
        let path = self.get_file_path(pack_id);
        match fs::remove_file(&path) {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            Err(error) => Err(Error::from_io_error(&path, error)),
        }
    }

    fn get_file_path(&self, pack_id: &str) -> PathBuf {
        self.path.join(format!("{pack_id}.pack"))
    }
}
