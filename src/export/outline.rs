//! Checking the syntax and the size of an export before any of it is held in memory.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::parse_error::{Corruption, ParseError};
use super::part::Part;
use crate::limits;

/// An export with only the lengths of its arrays. [`IgnoredAny`] takes no memory.
#[derive(Deserialize)]
struct ExportOutline {
    house_rules: Vec<IgnoredAny>,
    library: Vec<IgnoredAny>,
    rulesets: Vec<IgnoredAny>,
    tables: Vec<TableOutline<FightOutline>>,
}

#[derive(Deserialize)]
struct TableOutline<Fight> {
    fights: Vec<Fight>,
    #[serde(default)]
    encounters: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct FightOutline {
    journal: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct RawFights<'a> {
    #[serde(borrow)]
    tables: Vec<TableOutline<&'a RawValue>>,
}

/// Parses all of `json`. An error names the part in which it is.
pub(super) fn parse_document<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Corruption> {
    serde_json::from_str(json).map_err(|source| {
        // Tracking the path is slow, so only a second attempt does it.
        let mut deserializer = serde_json::Deserializer::from_str(json);
        let part = match serde_path_to_error::deserialize::<_, T>(&mut deserializer) {
            Err(error) => Part::from_path(error.path()),
            Ok(_) => Part::Header,
        };
        let part = part.describe_in(json);
        Corruption::InvalidPart { part, source }
    })
}

/// Fails if the export in `json` is malformed, or too large to be decoded in bounded memory.
pub(super) fn check_outline(json: &str) -> Result<(), ParseError> {
    let outline: ExportOutline = parse_document(json)?;
    let list_fights = || outline.tables.iter().flat_map(|table| &table.fights);
    let encounter_count: usize = outline
        .tables
        .iter()
        .map(|table| table.encounters.len())
        .sum();
    for (count, unit) in [
        (outline.house_rules.len(), "house rules"),
        (outline.library.len() + encounter_count, "library items"),
        (outline.rulesets.len(), "rulesets"),
        (outline.tables.len(), "tables"),
        (list_fights().count(), "fights"),
    ] {
        check_limit(count, limits::MAX_IMPORT_ENTRIES, unit)?;
    }
    let list_command_counts = || list_fights().map(|fight| fight.journal.len());
    check_limit(
        list_command_counts().max().unwrap_or(0),
        limits::MAX_EXPORTED_FIGHT_COMMANDS,
        "commands in one fight",
    )?;
    let command_count = list_command_counts().sum();
    check_limit(command_count, limits::MAX_EXPORTED_COMMANDS, "commands")?;
    check_fight_sizes(json)
}

fn check_fight_sizes(json: &str) -> Result<(), ParseError> {
    if json.len() <= limits::MAX_EXPORTED_FIGHT_BYTES {
        return Ok(());
    }
    let raw_fights: RawFights<'_> = parse_document(json)?;
    for fight in raw_fights.tables.iter().flat_map(|table| &table.fights) {
        // An editor's indentation does not count.
        let bytes = fight.get().bytes();
        let byte_count = bytes.filter(|byte| !byte.is_ascii_whitespace()).count();
        check_limit(
            byte_count,
            limits::MAX_EXPORTED_FIGHT_BYTES,
            "bytes in one fight",
        )?;
    }
    Ok(())
}

fn check_limit(count: usize, limit: usize, unit: &'static str) -> Result<(), ParseError> {
    if count > limit {
        return Err(ParseError::TooLarge { count, limit, unit });
    }
    Ok(())
}
