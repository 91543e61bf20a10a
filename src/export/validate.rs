//! Parsing an export, and checking all of it before anything is saved.

use std::sync::Arc;

use serde::Serialize;

use super::decode::decode_fight;
use super::format::{Export, ExportedFight, ExportedRuleset, ExportedTable};
use super::parse::parse_export;
use super::parse_error::{Corruption, ParseError};
use super::summary::ExportSummary;
use crate::library::validate_display_name;
use crate::rules::Ruleset;
use crate::store::JournalEntry;
use crate::table::{FightHistory, FightSummary};
use crate::{encoding, strings};

/// An export whose every fight has been replayed successfully.
#[derive(Debug)]
pub struct ValidatedExport {
    pub(super) export: Export,
    /// The parsed form of `export.rulesets`.
    pub(super) rulesets: Vec<Arc<Ruleset>>,
    /// The summary of each fight, indexed by table and then by fight.
    pub(super) fight_summaries: Vec<Vec<FightSummary>>,
}

impl ValidatedExport {
    /// Parses and validates the export in `bytes`.
    ///
    /// # Errors
    ///
    /// Fails if the export is corrupt, too large, or of a later format version.
    pub fn parse(bytes: &[u8]) -> Result<Self, ParseError> {
        Ok(Self::from_export(parse_export(bytes)?)?)
    }

    /// Returns an overview of everything in the export.
    pub fn build_summary(&self) -> ExportSummary {
        let tables = &self.export.tables;
        let house_rules = &self.export.house_rules;
        ExportSummary {
            table_names: tables.iter().map(|table| table.name.clone()).collect(),
            fight_count: tables.iter().map(|table| table.fights.len()).sum(),
            library_item_count: self.export.list_library_items().count(),
            house_rule_ids: house_rules
                .iter()
                .map(|ruleset| encoding::strip_control_characters(&ruleset.id))
                .collect(),
        }
    }

    fn from_export(export: Export) -> Result<Self, Corruption> {
        let mut rulesets = Vec::new();
        for ruleset in &export.rulesets {
            rulesets.push(parse_ruleset(ruleset)?);
        }
        for item in export.list_library_items() {
            validate_display_name(item.content.get_name()).map_err(Corruption::InvalidName)?;
            reject_control_characters(item)?;
        }
        let mut fight_summaries = Vec::new();
        for table in &export.tables {
            fight_summaries.push(validate_table(table, &rulesets)?);
        }
        Ok(Self {
            export,
            rulesets,
            fight_summaries,
        })
    }
}

fn parse_ruleset(ruleset: &ExportedRuleset) -> Result<Arc<Ruleset>, Corruption> {
    let id = encoding::strip_control_characters(&ruleset.id);
    Ruleset::parse_saved(&id, &ruleset.text)
        .map(Arc::new)
        .map_err(Corruption::InvalidRuleset)
}

/// Replays every fight of `table`, and returns their summaries.
fn validate_table(
    table: &ExportedTable,
    rulesets: &[Arc<Ruleset>],
) -> Result<Vec<FightSummary>, Corruption> {
    validate_display_name(&table.name).map_err(Corruption::InvalidName)?;
    let build_inconsistency_error = |source| Corruption::InconsistentFight {
        table_name: table.name.clone(),
        source,
    };
    if table.current_index >= table.fights.len() {
        return Err(build_inconsistency_error(None));
    }
    let mut summaries = Vec::new();
    for (index, exported_fight) in table.fights.iter().enumerate() {
        let history = decode_printable_fight(exported_fight, rulesets)?;
        if let Some(previous_index) = exported_fight.previous_index
            && previous_index >= index
        {
            return Err(build_inconsistency_error(None));
        }
        let mut fight = history
            .replay_journal()
            .map_err(|error| build_inconsistency_error(Some(error.into())))?;
        summaries.push(FightSummary::from_fight(&mut fight));
    }
    Ok(summaries)
}

/// Decodes `fight`, and rejects it if any of its text has a control character.
fn decode_printable_fight(
    fight: &ExportedFight,
    rulesets: &[Arc<Ruleset>],
) -> Result<FightHistory, Corruption> {
    let history = decode_fight(fight, rulesets)?;
    reject_control_characters(&fight.created_at)?;
    reject_control_characters(&history.base_step)?;
    for entry in &history.journal {
        if let JournalEntry::Step(step) = entry {
            reject_control_characters(step)?;
        }
    }
    Ok(history)
}

/// Checks every string in `value` for characters that could control a terminal, which commands
/// cannot introduce either. Line feeds are allowed, because some saved map keys contain them.
fn reject_control_characters(value: &impl Serialize) -> Result<(), Corruption> {
    // JSON escapes only quotes, backslashes and ASCII control characters.
    let json = serde_json::to_string(value)?.replace(r"\\", "");
    let mut escape_sequences = json.split('\\').skip(1);
    let has_control_escape = escape_sequences.any(|sequence| !sequence.starts_with(['"', 'n']));
    if has_control_escape || json.contains(strings::is_control) {
        return Err(Corruption::ControlCharacters);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_control_characters_other_than_line_feed_are_rejected() {
        for text in ["Zoë", "a\nb", r#"a "quoted" \t"#] {
            assert!(reject_control_characters(&text).is_ok(), "{text:?}");
        }
        for text in ["\u{1b}[2J", "a\tb", "\\\r", "\u{9b}"] {
            assert!(reject_control_characters(&text).is_err(), "{text:?}");
        }
    }
}
