//! Parses each stat block of a paste.

use super::abilities::add_abilities;
use super::block_scanner::{Block, find_blocks};
use super::header::apply_header;
use super::lines::{Line, split_lines};
use crate::import::error::Error;
use crate::import::fifth_edition::fields::{CreatureBuilder, Field};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::result::{ImportResult, RecordLabel};
use crate::limits;
use crate::rules::{Ruleset, Side};

/// Every block has one of these, and searching for them is much faster than splitting lines.
const HIT_POINT_LABELS: [&str; 4] = ["Hit Points", "Hit points", "HIT POINTS", "HP"];
/// Some publishers print the CR after the name.
const RATING_SEPARATOR: &str = " CR ";

pub(in crate::import) fn is_pasted_text(text: &str) -> bool {
    if !HIT_POINT_LABELS.iter().any(|label| text.contains(label)) {
        return false;
    }
    let lines: Vec<Line> = split_lines(text).take(limits::MAX_PASTED_LINES).collect();
    !find_blocks(&lines).is_empty()
}

pub(in crate::import) fn parse_pasted_text(
    text: &str,
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    let mut remaining_lines = split_lines(text);
    let lines = Vec::from_iter(remaining_lines.by_ref().take(limits::MAX_PASTED_LINES));
    if remaining_lines.next().is_some() {
        return Err(Error::TooManyLines);
    }
    let mut result = ImportResult::default();
    let mut previous_line_number = None;
    for block in find_blocks(&lines) {
        let title_and_rating = block.title.split_once(RATING_SEPARATOR);
        let (name, rating) = title_and_rating.unwrap_or((block.title, ""));
        let source_location = format_args!("line {}", block.line_number);
        let label = RecordLabel::new(&source_location, name);
        let mut parse_result = parse_block(&block, name, rating);
        if previous_line_number.replace(block.line_number) == Some(block.line_number)
            && let Ok(creature) = &mut parse_result
        {
            let warning = "it shares a line with another stat block, so check its name";
            creature.warnings.push(warning.into());
        }
        result.add_stat_block(label, parse_result, rules)?;
    }
    Ok(result)
}

fn parse_block(block: &Block, name: &str, rating: &str) -> Result<RawCreature, RecordError> {
    let mut builder = CreatureBuilder::new(name.trim_end_matches([',', ' ']), Side::Enemy);
    builder.set_subtitle(&block.subtitle);
    builder.apply_field(Field::Challenge, rating)?;
    let ability_lines = apply_header(&mut builder, block.body)?;
    add_abilities(&mut builder, block.introduction, ability_lines);
    Ok(builder.finish())
}
