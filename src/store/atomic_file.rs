//! Atomic, durable file writes: a reader sees the old contents or the new, never a partial write.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};

use tempfile::NamedTempFile;

/// Each write holds a read lock for as long as its temporary file exists.
static WRITES_IN_PROGRESS: RwLock<()> = RwLock::new(());

/// Replaces the file at `path` with `contents`, and returns once both are on disk.
///
/// # Errors
///
/// Fails if the file cannot be written, in which case `path` is unchanged.
pub fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    write_and_persist(path, contents, |file| Ok(file.persist(path)?))
}

/// Creates a file at `path` with `contents`, and returns once both are on disk.
///
/// # Errors
///
/// Fails if `path` exists or cannot be written.
pub fn create_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    write_and_persist(path, contents, |file| Ok(file.persist_noclobber(path)?))
}

/// Waits for the atomic writes in progress, and blocks further ones until the guard is dropped. A
/// process that exits while it holds the guard leaves no temporary file of theirs.
pub fn block_atomic_writes() -> RwLockWriteGuard<'static, ()> {
    WRITES_IN_PROGRESS
        .write()
        .unwrap_or_else(PoisonError::into_inner)
}

fn write_and_persist(
    path: &Path,
    contents: &[u8],
    persist_file: impl FnOnce(NamedTempFile) -> io::Result<File>,
) -> io::Result<()> {
    let _guard = WRITES_IN_PROGRESS.read();
    let temporary_file = create_temporary_sibling(path)?;
    // Writing through `File` keeps the temporary path out of error messages.
    let mut file = temporary_file.as_file();
    file.write_all(contents)?;
    file.sync_all()?;
    persist_file(temporary_file)?;
    sync_parent_directory(path)
}

/// Creates an empty file that is deleted unless it is persisted. It is in the directory of `path`
/// because a rename is atomic only within one file system.
pub(super) fn create_temporary_sibling(path: &Path) -> io::Result<NamedTempFile> {
    // `make_in` keeps the default permissions, and the temporary path out of error messages.
    tempfile::Builder::new()
        .prefix(".ondeck-")
        .suffix(".partial")
        .make_in(get_parent_directory(path), |temporary_path| {
            File::create_new(temporary_path)
        })
}

/// Renames a file or a directory, and returns once the change is on disk.
pub(super) fn rename_durably(old_path: &Path, new_path: &Path) -> io::Result<()> {
    fs::rename(old_path, new_path)?;
    sync_parent_directory(new_path)?;
    sync_parent_directory(old_path)
}

/// Creates the directory `path` if it is missing, and returns once its entry is on disk.
pub(super) fn create_directory_durably(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    fs::create_dir_all(path)?;
    sync_parent_directory(path)
}

/// Flushes the directory entry of `path`. Without that, a power failure can revert a rename.
pub(super) fn sync_parent_directory(path: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};

    match File::open(get_parent_directory(path)).and_then(|directory| directory.sync_all()) {
        // Windows cannot open a directory as a file, and some file systems cannot flush one.
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        result => result,
    }
}

fn get_parent_directory(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn write_replaces_the_file_and_leaves_no_temporary_file() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("house.toml");
        write_atomically(&path, b"old").unwrap();
        write_atomically(&path, b"new").unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"new");
        assert_eq!(directory.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn existing_file_is_kept_by_an_exclusive_write() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("export.json");
        create_atomically(&path, b"first").unwrap();
        let error = create_atomically(&path, b"second").unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read(&path).unwrap(), b"first");
        assert_eq!(directory.path().read_dir().unwrap().count(), 1);
    }
}
