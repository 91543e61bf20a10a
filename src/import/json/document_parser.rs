//! Splits a JSON file into records, and passes each to the parser for its source.

use serde_json::value::RawValue;

use super::lazy_object::{LazyJsonObject, parse_array};
use super::{five_tools, flat_monster, foundry, improved_initiative, open5e};
use crate::import::error::Error;
use crate::import::node::{Node, parse_json_tree};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::result::{ImportResult, RecordLabel};
use crate::limits;
use crate::rules::Ruleset;

const IMPROVED_INITIATIVE_NAME: &str = "Improved Initiative JSON";

/// Returns whether `text` starts as a JSON object or array. A title such as `[Act 1]` does not.
pub(in crate::import) fn is_json(text: &str) -> bool {
    let mut characters = text.chars().filter(|character| !character.is_whitespace());
    match (characters.next(), characters.next()) {
        (Some('{'), _) | (Some('['), Some('{' | '[' | '"' | ']') | None) => true,
        (Some('['), Some(_)) => serde_json::from_str::<&RawValue>(text).is_ok(),
        _ => false,
    }
}

/// Parses one or more concatenated JSON documents, such as the pages of an API or JSON Lines.
pub(in crate::import) fn parse_documents(
    text: &str,
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    let mut parser = RecordParser {
        rules,
        result: ImportResult::default(),
        record_count: 0,
        remaining_copy_bytes: limits::MAX_FILE_BYTES,
    };
    for document in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        parser.parse_document(document?.get())?;
    }
    if parser.record_count > 0 && parser.result.format_name.is_empty() {
        return Err(Error::UnknownJson);
    }
    Ok(parser.result)
}

struct RecordParser<'a> {
    rules: &'a Ruleset,
    /// Each record in a supported format sets `format_name`, even if it is invalid.
    result: ImportResult,
    record_count: usize,
    /// The text that 5etools' references can still expand to.
    remaining_copy_bytes: usize,
}

impl RecordParser<'_> {
    /// Parses an array, an API page with `results`, a file of 5etools, or a single record.
    fn parse_document(&mut self, json: &str) -> Result<(), Error> {
        let object = LazyJsonObject::parse(json).unwrap_or_default();
        let records = parse_array(json)
            .or_else(|| object.find_array("results"))
            .or_else(|| object.find_array("monster"))
            .unwrap_or_else(|| vec![json]);
        let references = five_tools::ReferenceIndex::new(&object);
        for record_json in records {
            self.parse_record(record_json, &references)?;
        }
        Ok(())
    }

    fn parse_record(
        &mut self,
        json: &str,
        references: &five_tools::ReferenceIndex,
    ) -> Result<(), Error> {
        self.record_count += 1;
        let record_number = self.record_count;
        let source_location = format_args!("record {record_number}");
        let record = LazyJsonObject::parse(json).unwrap_or_default();
        let name = record.get_text("name");
        let label = RecordLabel::new(&source_location, &name);
        let (rules, result) = (self.rules, &mut self.result);
        let parse_result = if foundry::is_actor(&record) {
            result.format_name = "Foundry dnd5e JSON";
            parse_with(json, foundry::parse_actor)
        } else if open5e::is_monster(&record) {
            result.format_name = "Open5e JSON";
            parse_with(json, open5e::parse_monster)
        } else if flat_monster::is_monster(&record) {
            result.format_name = "5e-bits or Open5e JSON";
            parse_with(json, flat_monster::parse_monster)
        } else if five_tools::is_monster(&record) {
            result.format_name = "5etools JSON";
            five_tools::parse_monster(json, references, &mut self.remaining_copy_bytes)
        } else if improved_initiative::is_backup(&record) {
            result.format_name = IMPROVED_INITIATIVE_NAME;
            return improved_initiative::import_backup(&record, rules, result);
        } else if improved_initiative::is_record(&record) {
            result.format_name = IMPROVED_INITIATIVE_NAME;
            return improved_initiative::import_record(&source_location, &record, rules, result);
        } else {
            Err(RecordError::UnknownRecordFormat)
        };
        result.add_stat_block(label, parse_result, rules)
    }
}

fn parse_with(
    json: &str,
    parse_monster: fn(Node) -> Result<RawCreature, RecordError>,
) -> Result<RawCreature, RecordError> {
    parse_monster(Node::new(&parse_json_tree(json)?))
}
