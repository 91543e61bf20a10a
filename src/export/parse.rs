//! Turning the bytes of a file into an export whose checksums have been verified.

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1252};
use serde::Deserialize;

use super::checksums::verify_part_checksums;
use super::format::{Export, FORMAT_NAME, FORMAT_VERSION, PartChecksums, UNCHECKED_FORMAT_VERSION};
use super::outline::{check_outline, parse_document};
use super::parse_error::{Corruption, ParseError};
use crate::encoding;

/// The part of an export that every format version has.
#[derive(Deserialize)]
struct VersionHeader {
    version: u32,
}

#[derive(Deserialize)]
struct ChecksumHeader {
    format: String,
    version: u32,
    part_checksums: Option<PartChecksums>,
}

/// Parses the export in `bytes`, which an editor may have saved in another encoding.
pub(super) fn parse_export(bytes: &[u8]) -> Result<Export, ParseError> {
    if let Some(json) = decode_unicode(bytes) {
        return parse_json(&json);
    }
    let result = parse_json(&encoding::decode_text(bytes));
    if !matches!(result, Err(ParseError::Corrupt(_))) {
        return result;
    }
    // Few letters are not ASCII, so the guess may be wrong.
    if let Ok(export) = parse_json(&WINDOWS_1252.decode(bytes).0) {
        return Ok(export);
    }
    // The file is damaged UTF-8. Read as that, only the damaged part differs.
    parse_json(&String::from_utf8_lossy(bytes))
}

/// Decodes valid UTF-8 without copying it, or any text that has a byte order mark.
fn decode_unicode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) => Some(encoding.decode_with_bom_removal(bytes).0),
        None => str::from_utf8(bytes).ok().map(Cow::Borrowed),
    }
}

fn parse_json(json: &str) -> Result<Export, ParseError> {
    // The version is read first, so that the new keys of a later one are not called corrupt.
    if let Ok(VersionHeader { version }) = serde_json::from_str(json)
        && version > FORMAT_VERSION
    {
        return Err(ParseError::UnsupportedVersion {
            found_version: version,
        });
    }
    check_outline(json)?;
    let header: ChecksumHeader = parse_document(json)?;
    match header.part_checksums {
        Some(checksums) if header.version == FORMAT_VERSION && header.format == FORMAT_NAME => {
            verify_part_checksums(json, &checksums)?;
        }
        None if header.version <= UNCHECKED_FORMAT_VERSION => {}
        _ => return Err(Corruption::InvalidHeader.into()),
    }
    Ok(parse_document(json)?)
}
