//! The file through which a running server tells other ondeck processes its URL.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::store;

const FILE_NAME: &str = "server.txt";

/// The address file of one data directory. It is valid only while the directory is locked.
pub struct ServerAddressFile {
    path: PathBuf,
}

impl ServerAddressFile {
    pub fn new(data_directory: &Path) -> Self {
        Self {
            path: data_directory.join(FILE_NAME),
        }
    }

    pub fn read_url(&self) -> Option<String> {
        fs::read_to_string(&self.path).ok()
    }

    pub fn write_url(&self, url: &str) -> store::Result<()> {
        store::write_atomically(&self.path, url.as_bytes())
            .map_err(|error| store::Error::from_io_error(&self.path, error))
    }

    pub fn remove_if_present(&self) {
        if let Err(error) = fs::remove_file(&self.path)
            && error.kind() != io::ErrorKind::NotFound
        {
            tracing::warn!(path = %self.path.display(), %error, "cannot remove the address file");
        }
    }
}
