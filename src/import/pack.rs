//! Reading the downloaded files of a bestiary pack.

use super::error::Error;
use super::json;
use super::pathfinder;
use super::result::ImportResult;
use crate::rules::Ruleset;

/// The layout of a pack's files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PackFormat {
    /// One SQLite database for each book of the Pathfinder Reference Document.
    Pathfinder,
    /// The JSON of 5e-bits.
    FifthEdition2014,
    /// The Django fixtures of Open5e.
    FifthEdition2024,
}

/// One file of a pack.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PackFile {
    /// The file name, without a directory.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Reads the creatures in `files`, for the pack's own game `rules`.
///
/// # Errors
///
/// Fails if `files` are not of `format`.
pub fn read_pack(
    format: PackFormat,
    files: &[PackFile],
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    let contents = Vec::from_iter(files.iter().map(|file| file.bytes.as_slice()));
    match format {
        PackFormat::Pathfinder => pathfinder::read_books(contents.into_iter(), rules),
        PackFormat::FifthEdition2014 => json::read_monster_list_pack(&contents, rules),
        PackFormat::FifthEdition2024 => json::read_fixture_pack(&contents, rules),
    }
}
