//! Reads JSON whose records are parsed whole: one record, a list of them, or one on each line.

use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::error::Error;
use super::node::{Node, parse_json_tree};
use super::raw_creature::RawCreature;
use super::record_error::RecordError;
use super::result::{ImportResult, RecordLabel};
use crate::rules::Ruleset;

/// The records that [`RecordFormat::is_match`] examines. A compendium can start with other things.
const MAX_DETECTION_RECORDS: usize = 10;

/// The JSON of one program.
pub(super) struct RecordFormat {
    /// Text that every file of the format has. Searching for it is much faster than parsing.
    pub markers: &'static [&'static str],
    pub name_path: &'static str,
    pub is_record: fn(Node) -> bool,
    pub parse_record: fn(Node, &Ruleset) -> Result<RawCreature, RecordError>,
}

impl RecordFormat {
    pub fn is_match(&self, text: &str) -> bool {
        let has_marker = || self.markers.iter().any(|marker| text.contains(marker));
        if !text.trim_start().starts_with(['{', '[']) || !has_marker() {
            return false;
        }
        let documents = Deserializer::from_str(text)
            .into_iter()
            .map_while(Result::ok);
        let mut records = documents.flat_map(list_records).take(MAX_DETECTION_RECORDS);
        records.any(|json| {
            parse_json_tree(json.get()).is_ok_and(|value| (self.is_record)(Node::new(&value)))
        })
    }

    pub fn parse_records(&self, text: &str, rules: &Ruleset) -> Result<ImportResult, Error> {
        let mut result = ImportResult::default();
        let mut record_number = 0;
        for document in Deserializer::from_str(text).into_iter() {
            for json in list_records(document?) {
                record_number += 1;
                let source_location = format_args!("record {record_number}");
                match parse_json_tree(json.get()) {
                    Ok(value) => {
                        let record = Node::new(&value);
                        let name = record.get_text(self.name_path);
                        let label = RecordLabel::new(&source_location, &name);
                        result.add_stat_block(label, self.parse_creature(record, rules), rules)?;
                    }
                    Err(error) => {
                        result.skip_record(RecordLabel::from_location(&source_location), &error)?
                    }
                }
            }
        }
        Ok(result)
    }

    fn parse_creature(&self, record: Node, rules: &Ruleset) -> Result<RawCreature, RecordError> {
        if !(self.is_record)(record) {
            return Err(RecordError::UnknownRecordFormat);
        }
        (self.parse_record)(record, rules)
    }
}

fn list_records(document: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(document.get()).unwrap_or_else(|_| vec![document])
}
