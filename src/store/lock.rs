//! The file lock that gives one process write access to a data directory.

use std::fs::{DirBuilder, File, TryLockError};
use std::io;
use std::path::Path;

use super::error::{Error, Result};
use super::layout::LOCK_FILE_NAME;

/// A lock that is released on drop, or by the operating system if the process dies.
#[derive(Debug)]
pub(super) struct DirectoryLock {
    file: File,
}

impl DirectoryLock {
    /// Locks `data_directory` for writing, and creates it if it does not exist.
    pub fn acquire_exclusive(data_directory: &Path) -> Result<Self> {
        let to_store_error = |error| Error::from_io_error(data_directory, error);
        create_private_directory(data_directory).map_err(to_store_error)?;
        let file = File::create(data_directory.join(LOCK_FILE_NAME)).map_err(to_store_error)?;
        match file.try_lock() {
            Ok(()) => Ok(Self { file }),
            Err(TryLockError::WouldBlock) => Err(Error::Locked(data_directory.to_owned())),
            Err(TryLockError::Error(error)) => Err(to_store_error(error)),
        }
    }

    /// Excludes writers from `data_directory` without writing to it.
    ///
    /// Returns `None` if the lock file is missing or cannot be locked, since no writer can hold
    /// it then either.
    pub fn acquire_shared(data_directory: &Path) -> Result<Option<Self>> {
        let Ok(file) = File::open(data_directory.join(LOCK_FILE_NAME)) else {
            return Ok(None);
        };
        match file.try_lock_shared() {
            Ok(()) => Ok(Some(Self { file })),
            Err(TryLockError::WouldBlock) => Err(Error::Locked(data_directory.to_owned())),
            Err(TryLockError::Error(_)) => Ok(None),
        }
    }
}

impl Drop for DirectoryLock {
    fn drop(&mut self) {
        // Closing the file is not enough: a child process that another thread is spawning shares
        // the descriptor until it calls `exec`.
        if let Err(error) = self.file.unlock() {
            tracing::warn!(%error, "cannot unlock the data directory");
        }
    }
}

/// Creates a directory that only its owner can read, because the database holds the GM's token.
/// On Windows, the per-user data directory is private already.
fn create_private_directory(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    {
        use std::os::unix::fs::DirBuilderExt;

        const OWNER_ONLY_MODE: u32 = 0o700;
        builder.mode(OWNER_ONLY_MODE);
    }
    builder.recursive(true).create(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drop_releases_the_lock_while_its_descriptor_is_still_shared() {
        let data_directory = tempfile::tempdir().unwrap();
        let lock = DirectoryLock::acquire_exclusive(data_directory.path()).unwrap();
        let _inherited_descriptor = lock.file.try_clone().unwrap();
        drop(lock);
        assert!(DirectoryLock::acquire_exclusive(data_directory.path()).is_ok());
    }
}
