//! The checksum of a row.

use rusqlite::functions::FunctionFlags;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row};

use super::error::{Error, Result};

pub(super) const CHECKSUM_COLUMN: &str = "checksum";
/// The argument count with which SQLite accepts any number of arguments.
const VARIADIC_ARGUMENT_COUNT: i32 = -1;

/// Returns the CRC-32 of the position, type, length and bytes of each value that is not `NULL`.
///
/// The result is saved, so this function must never change.
pub(super) fn compute_checksum<'a>(values: impl IntoIterator<Item = ValueRef<'a>>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for (position, value) in (0..=u8::MAX).zip(values) {
        let (type_tag, bytes): (u8, &[u8]) = match value {
            ValueRef::Null => continue,
            ValueRef::Integer(number) => (b'i', &number.to_le_bytes()),
            ValueRef::Real(number) => (b'r', &number.to_le_bytes()),
            ValueRef::Text(bytes) => (b't', bytes),
            ValueRef::Blob(bytes) => (b'b', bytes),
        };
        hasher.update(&[position, type_tag]);
        hasher.update(&(bytes.len() as u64).to_le_bytes());
        hasher.update(bytes);
    }
    hasher.finalize()
}

/// Makes [`compute_checksum`] available to migrations as the SQL function `row_checksum`.
pub(super) fn register_checksum_function(connection: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    connection.create_scalar_function(
        "row_checksum",
        VARIADIC_ARGUMENT_COUNT,
        flags,
        |context| {
            let arguments = (0..context.len()).map(|index| context.get_raw(index));
            Ok(compute_checksum(arguments))
        },
    )?;
    Ok(())
}

/// Checks the `checksum` column of `row`, which must have all columns of its table, in order.
pub(super) fn verify_checksum(row: &Row<'_>) -> Result<()> {
    let checksum_index = row.as_ref().column_index(CHECKSUM_COLUMN)?;
    let values = (0..row.as_ref().column_count())
        .filter(|index| *index != checksum_index)
        .filter_map(|index| row.get_ref(index).ok());
    let checksum = ValueRef::Integer(compute_checksum(values).into());
    if row.get_ref(checksum_index)? == checksum {
        return Ok(());
    }
    let reason = "its checksum does not match".to_owned();
    Err(Error::from_failed_check(reason))
}

#[cfg(test)]
mod tests {
    use rusqlite::types::ValueRef::{Blob, Integer, Null, Text};

    use super::*;

    #[test]
    fn checksum_depends_on_positions_types_and_boundaries() {
        let rows = [
            [Text(b"ab"), Text(b"c")],
            [Text(b"a"), Text(b"bc")],
            [Blob(b"a"), Text(b"bc")],
            [Integer(0), Null],
            [Null, Integer(0)],
        ];
        let checksums = std::collections::BTreeSet::from(rows.map(compute_checksum));
        assert_eq!(checksums.len(), rows.len());
    }

    #[test]
    fn appended_null_column_keeps_the_checksum() {
        let expected = compute_checksum([Integer(7)]);
        assert_eq!(compute_checksum([Integer(7), Null]), expected);
    }
}
