//! Parses each pasted stat block into a creature.

use super::labels::{ends_with_ignore_case, find_labels, get_prefix};
use super::plain_text::{convert_to_plain_text, remove_heading_markers};
use super::stat_block_scanner::{StatBlockText, find_stat_blocks};
use crate::import::error::Error;
use crate::import::pathfinder::fields::apply_labelled_text;
use crate::import::raw_creature::{DEX_KEY, RawCreature};
use crate::import::record_error::RecordError;
use crate::import::result::{ImportResult, RecordLabel};
use crate::limits;
use crate::rules::{Ruleset, Side};

/// A block extends to the next one, so it can end with pages of an adventure. The rest of the limit
/// on its details is for the overhead of paragraphs.
const MAX_BODY_BYTES: usize = limits::MAX_DETAILS_BYTES / 4;

/// A reason to check a creature that was imported nevertheless.
#[derive(strum::Display)]
enum StatBlockWarning {
    #[strum(to_string = "its name runs on from the text before it, so check the name")]
    GuessedName,
    #[strum(
        to_string = "it has no Init that can be read, so its modifier comes from Dex and feats"
    )]
    MissingInitiative,
    #[strum(to_string = "a block after it is left out, which has neither a CR nor an Init")]
    UndetectedNextBlock,
    #[strum(to_string = "so much text follows it that the end is left out")]
    TruncatedText,
}

/// Returns whether `text` has a stat block.
pub(in crate::import) fn is_pasted_text(text: &str) -> bool {
    !find_stat_blocks(&convert_to_plain_text(text)).is_empty()
}

/// Parses each stat block of `text` into a creature or a warning.
pub(in crate::import) fn parse_pasted_text(
    text: &str,
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    let text = convert_to_plain_text(text);
    let mut result = ImportResult::default();
    for (block_number, block) in (1..).zip(find_stat_blocks(&text)) {
        let source_location = format_args!("stat block {block_number}");
        let label = RecordLabel::new(&source_location, block.name.text);
        result.add_stat_block(label, parse_creature(&block, rules), rules)?;
    }
    Ok(result)
}

/// Parses the first stat block of `text`.
pub(in crate::import) fn parse_single_stat_block(
    text: &str,
    rules: &Ruleset,
) -> Result<RawCreature, RecordError> {
    match find_stat_blocks(&convert_to_plain_text(text)).first() {
        Some(block) => parse_creature(block, rules),
        None => Err(RecordError::MissingStatBlock),
    }
}

fn parse_creature(block: &StatBlockText, rules: &Ruleset) -> Result<RawCreature, RecordError> {
    let mut creature = RawCreature::new(block.name.text, Side::Enemy);
    let body = remove_heading_markers(get_prefix(block.body, MAX_BODY_BYTES));
    apply_labelled_text(&mut creature, &body, rules)?;
    let stat_block = &creature.stat_block;
    let has_dex = stat_block.get_stat(DEX_KEY).is_some();
    let has_initiative = !creature.initiative_totals.is_empty();
    let has_defense =
        stat_block.hit_points.current.is_some() || stat_block.armor_class.normal.is_some();
    if !has_initiative && !has_dex && !has_defense {
        return Err(RecordError::MissingStats);
    }
    let mut warnings = Vec::new();
    if block.name.is_guessed {
        warnings.push(StatBlockWarning::GuessedName);
    }
    if has_dex && !has_initiative {
        warnings.push(StatBlockWarning::MissingInitiative);
    }
    if count_defense_sections(&body) > 1 {
        warnings.push(StatBlockWarning::UndetectedNextBlock);
    }
    if block.body.len() > MAX_BODY_BYTES {
        warnings.push(StatBlockWarning::TruncatedText);
    }
    creature.warnings = warnings.iter().map(ToString::to_string).collect();
    Ok(creature)
}

fn count_defense_sections(body: &str) -> usize {
    find_labels(body, "ac")
        .filter(|label| ends_with_ignore_case(label.before, "defense"))
        .count()
}
