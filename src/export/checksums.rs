//! The checksums of an export's parts. They are computed from the JSON text and not from parsed
//! types, so they stay valid when a later release changes those types.

use std::iter;

use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};

use super::canonical_json::{RawObject, compute_json_checksum};
use super::format::{PartChecksums, TableChecksums};
use super::parse_error::Corruption;
use super::part::{Part, PartList};

/// The parts of an export, as text.
#[derive(Deserialize)]
struct RawParts<'a> {
    #[serde(borrow, rename = "missing")]
    missing_parts: Option<&'a RawValue>,
    house_rules: Vec<&'a RawValue>,
    library: Vec<&'a RawValue>,
    rulesets: Vec<&'a RawValue>,
    tables: Vec<RawObject<'a>>,
}

/// Computes the checksum of each part of the export in `json`.
pub(super) fn compute_part_checksums(json: &str) -> serde_json::Result<PartChecksums> {
    let parts: RawParts<'_> = serde_json::from_str(json)?;
    let tables = parts.tables.into_iter().map(compute_table_checksums);
    Ok(PartChecksums {
        missing_parts: parts.missing_parts.map(compute_json_checksum).transpose()?,
        house_rules: compute_each_checksum(parts.house_rules)?,
        library: compute_each_checksum(parts.library)?,
        rulesets: compute_each_checksum(parts.rulesets)?,
        tables: tables.collect::<serde_json::Result<_>>()?,
    })
}

/// Fails with the first part of the export in `json` that does not match `expected`.
pub(super) fn verify_part_checksums(
    json: &str,
    expected: &PartChecksums,
) -> Result<(), Corruption> {
    match find_changed_part(&compute_part_checksums(json)?, expected) {
        None => Ok(()),
        Some(part) => Err(Corruption::ChecksumMismatch {
            part: part.describe_in(json),
        }),
    }
}

fn compute_each_checksum(values: Vec<&RawValue>) -> serde_json::Result<Vec<u32>> {
    values.into_iter().map(compute_json_checksum).collect()
}

fn compute_table_checksums(mut table: RawObject<'_>) -> serde_json::Result<TableChecksums> {
    let fights_json = table.remove("fights").map_or("[]", RawValue::get);
    Ok(TableChecksums {
        table: compute_json_checksum(&to_raw_value(&table)?)?,
        fights: compute_each_checksum(serde_json::from_str(fights_json)?)?,
    })
}

fn find_changed_part(actual: &PartChecksums, expected: &PartChecksums) -> Option<Part> {
    if actual.missing_parts != expected.missing_parts {
        return Some(Part::Header);
    }
    let find_in_list = |list, actual: &[u32], expected: &[u32]| {
        let index = find_first_difference(actual, expected)?;
        Some(Part::Element { list, index })
    };
    find_in_list(
        PartList::HouseRules,
        &actual.house_rules,
        &expected.house_rules,
    )
    .or_else(|| find_in_list(PartList::Library, &actual.library, &expected.library))
    .or_else(|| find_in_list(PartList::Rulesets, &actual.rulesets, &expected.rulesets))
    .or_else(|| find_changed_table(&actual.tables, &expected.tables))
}

fn find_changed_table(actual: &[TableChecksums], expected: &[TableChecksums]) -> Option<Part> {
    let table_index = find_first_difference(actual, expected)?;
    if let (Some(actual), Some(expected)) = (actual.get(table_index), expected.get(table_index))
        && actual.table == expected.table
    {
        let index = find_first_difference(&actual.fights, &expected.fights)?;
        return Some(Part::Fight { table_index, index });
    }
    Some(Part::Element {
        list: PartList::Tables,
        index: table_index,
    })
}

/// If one list is a prefix of the other, returns its length.
fn find_first_difference<T: PartialEq>(actual: &[T], expected: &[T]) -> Option<usize> {
    let equal_pairs = iter::zip(actual, expected).take_while(|(left, right)| left == right);
    (actual != expected).then(|| equal_pairs.count())
}
