//! A portfolio (`.por`): a zip archive with an XML export of each character.

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::document::{add_exported_characters, validate_game};
use crate::import::error::Error;
use crate::import::result::ImportResult;
use crate::import::xml::{self, Element};
use crate::rules::Ruleset;
use crate::{encoding, limits};

const INDEX_NAME: &[u8] = b"index.xml";
const STAT_BLOCK_DIRECTORY: &[u8] = b"statblocks_xml/";
const HERO_LAB_DIRECTORY: &[u8] = b"herolab/";

pub(in crate::import) fn is_portfolio(bytes: &[u8]) -> bool {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else {
        return false;
    };
    (0..archive.len()).any(|index| {
        archive.by_index_raw(index).is_ok_and(|part| {
            let name = part.name_raw();
            name.starts_with(STAT_BLOCK_DIRECTORY) || name.starts_with(HERO_LAB_DIRECTORY)
        })
    })
}

pub(in crate::import) fn parse_portfolio(
    bytes: &[u8],
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(Error::Portfolio)?;
    let mut remaining_bytes = limits::MAX_FILE_BYTES;
    let mut result = ImportResult::default();
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(Error::Portfolio)?;
        let name = part.name_raw();
        if name == INDEX_NAME {
            validate_game(&parse_part(part, &mut remaining_bytes)?)?;
        } else if name.starts_with(STAT_BLOCK_DIRECTORY) && name.ends_with(b".xml") {
            let root = parse_part(part, &mut remaining_bytes)?;
            add_exported_characters(&mut result, &root, rules)?;
        }
    }
    if result.is_empty() {
        return Err(Error::PortfolioWithoutStatBlocks);
    }
    Ok(result)
}

/// Subtracts the actual size of `part` from `remaining_bytes`. An archive can understate it.
fn parse_part(part: impl Read, remaining_bytes: &mut usize) -> Result<Element, Error> {
    let mut bytes = Vec::new();
    part.take(*remaining_bytes as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Error::Portfolio(ZipError::Io(error)))?;
    *remaining_bytes = remaining_bytes
        .checked_sub(bytes.len())
        .ok_or(Error::PortfolioTooLarge)?;
    xml::parse_document(&encoding::decode_text(&bytes))
}
