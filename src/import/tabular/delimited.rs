//! Tables as delimited text, such as CSV and TSV.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::header::Header;
use super::heading_index::HeadingIndex;
use super::table_parser::TableParser;
use crate::import::error::Error;
use crate::import::record_error::RecordError;
use crate::import::result::ImportResult;
use crate::import::text::is_invisible;
use crate::limits;
use crate::rules::Ruleset;

/// The supported delimiters, in order of preference.
const DELIMITERS: [u8; 4] = *b",;\t|";
/// The number of rows that are searched for a header in order to detect the delimiter.
const MAX_HEADER_SEARCH_ROWS: usize = 200;

/// Detects the delimiter of `text`, and parses it as a table of creatures.
pub(in crate::import) fn parse_delimited_text(
    text: &str,
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    let headings = HeadingIndex::new(rules);
    let mut reader = build_reader(text, detect_delimiter(text, &headings)?);
    let mut result = ImportResult::default();
    let mut parser = TableParser::new(&headings, &mut result);
    let mut record = StringRecord::new();
    let mut record_start = reader.position().clone();
    while reader.read_record(&mut record)? {
        let byte_range = record_start.byte() as usize..reader.position().byte() as usize;
        let record_text = text.get(byte_range).unwrap_or_default();
        // The reader's position for a record includes the empty lines above it.
        let empty_line_count = record_text
            .bytes()
            .take_while(|byte| *byte == b'\n')
            .count();
        let line_number = record_start.line() as usize + empty_line_count;
        let source_location = format_args!("line {line_number}");
        let cells = list_cells(&record);
        match validate_record(record_text, &record, parser.get_column_count()) {
            Err(error) if Header::parse(&cells, &headings).is_none() => {
                parser.skip_row(&source_location, &cells, &error)?;
            }
            _ => parser.parse_row(&source_location, &cells)?,
        }
        record_start = reader.position().clone();
    }
    parser.require_header()?;
    Ok(result)
}

/// Returns the delimiter that yields the row with the most recognized headings.
fn detect_delimiter(text: &str, headings: &HeadingIndex) -> Result<u8, Error> {
    let mut best_delimiter = None;
    let mut best_heading_count = 0;
    let mut has_too_many_columns = false;
    for delimiter in DELIMITERS {
        // Each cell takes memory, so a line with more cells than the limit is never split.
        if exceeds_column_limit(text, delimiter) {
            has_too_many_columns = true;
            continue;
        }
        let records = build_reader(text, delimiter).into_records();
        for record in records.map_while(Result::ok).take(MAX_HEADER_SEARCH_ROWS) {
            let heading_count = headings.count_headings(&list_cells(&record));
            if heading_count > best_heading_count {
                best_delimiter = Some(delimiter);
                best_heading_count = heading_count;
            }
        }
    }
    match best_delimiter {
        Some(delimiter) => Ok(delimiter),
        None if has_too_many_columns => Err(Error::TooManyColumns),
        None => Err(Error::UnknownFormat),
    }
}

fn exceeds_column_limit(text: &str, delimiter: u8) -> bool {
    text.lines().any(|line| {
        let delimiter_count = line.bytes().filter(|byte| *byte == delimiter).count();
        delimiter_count >= limits::MAX_TABLE_COLUMNS
    })
}

fn build_reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

fn list_cells(record: &StringRecord) -> Vec<&str> {
    let is_padding = |character: char| character.is_whitespace() || is_invisible(character);
    record
        .iter()
        .take(limits::MAX_TABLE_COLUMNS)
        .map(|cell| cell.trim_matches(is_padding))
        .collect()
}

/// Checks that the cells of `record`, which was parsed from `record_text`, align with the header.
///
/// `column_count` is `None` until a header has been parsed.
fn validate_record(
    record_text: &str,
    record: &StringRecord,
    column_count: Option<usize>,
) -> Result<(), RecordError> {
    let line_count = record_text.trim().matches('\n').count() + 1;
    if line_count > 1 && record_text.matches('"').count() % 2 == 1 {
        return Err(RecordError::UnclosedQuote { line_count });
    }
    if let Some(column_count) = column_count {
        let mut excess_cells = record.iter().skip(column_count);
        if excess_cells.any(|cell| !cell.trim().is_empty()) {
            return Err(RecordError::TooManyCells);
        }
    }
    Ok(())
}
