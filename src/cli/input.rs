//! Reads an input file or standard input, within a size limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::error::UsageError;
use crate::{encoding, limits};

/// The length of the prefix from which a size limit is chosen.
const SIGNATURE_BYTES: u64 = 1 << 10;

/// Returns whether `path` is `-`, which stands for standard input or output.
pub(super) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Reads and decodes the text at `path`, of at most [`limits::MAX_FILE_BYTES`].
pub(super) fn read_text(path: &Path) -> Result<String, UsageError> {
    let bytes = read_bytes(path, |_| limits::MAX_FILE_BYTES)?;
    Ok(encoding::decode_text(&bytes))
}

/// Reads the bytes at `path`. `get_size_limit` maps the first of them to the limit for all.
pub(super) fn read_bytes(
    path: &Path,
    get_size_limit: fn(&[u8]) -> usize,
) -> Result<Vec<u8>, UsageError> {
    let read_result = if is_standard_stream(path) {
        read_within_limit(io::stdin(), get_size_limit)
    } else {
        File::open(path).and_then(|file| read_within_limit(file, get_size_limit))
    };
    read_result.map_err(|source| UsageError::UnreadableInput {
        path: path.into(),
        source,
    })
}

fn read_within_limit(
    mut reader: impl Read,
    get_size_limit: fn(&[u8]) -> usize,
) -> io::Result<Vec<u8>> {
    let mut prefix = Vec::new();
    reader
        .by_ref()
        .take(SIGNATURE_BYTES)
        .read_to_end(&mut prefix)?;
    encoding::read_bounded(prefix.as_slice().chain(reader), get_size_limit(&prefix))
}
