//! Classifies the rows of a table as titles, headers or creatures, whatever the file format.

use std::fmt::Display;

use super::header::Header;
use super::heading_index::{ColumnKind, HeadingIndex};
use super::row_parser;
use crate::import::error::Error;
use crate::import::number_parser::{is_blank, parse_number};
use crate::import::record_error::RecordError;
use crate::import::result::{ImportResult, RecordLabel};
use crate::import::text::normalize_keyword;
use crate::strings;

/// The normalized names of a row that sums the rows above it.
const TOTAL_ROW_NAMES: [&str; 4] = ["total", "totals", "grandtotal", "sum"];

/// A row of data can have this many cells that are also headings, such as "PC" and "Player".
const MAX_HEADING_LIKE_VALUES: usize = 2;

/// Parses one table, a row at a time, into an [`ImportResult`].
pub(super) struct TableParser<'a> {
    headings: &'a HeadingIndex<'a>,
    result: &'a mut ImportResult,
    header: Option<Header>,
    /// Whether a row before the header had several headings, but none for the name.
    has_header_without_name: bool,
}

impl<'a> TableParser<'a> {
    pub fn new(headings: &'a HeadingIndex<'a>, result: &'a mut ImportResult) -> Self {
        Self {
            headings,
            result,
            header: None,
            has_header_without_name: false,
        }
    }

    /// Returns the number of cells in the current header, if one has been parsed.
    pub fn get_column_count(&self) -> Option<usize> {
        self.header.as_ref().map(|header| header.cell_count)
    }

    pub fn parse_row(
        &mut self,
        source_location: &dyn Display,
        cells: &[&str],
    ) -> Result<(), Error> {
        if cells.iter().all(|cell| is_blank(cell)) {
            return Ok(());
        }
        if let Some(header) = self.detect_header(cells) {
            for warning in &header.warnings {
                self.result.add_warning(warning)?;
            }
            self.header = Some(header);
            return Ok(());
        }
        let Some(header) = &self.header else {
            return self.check_row_above_header(source_location, cells);
        };
        let name = header.name_column.get_cell(cells);
        let label = RecordLabel::new(source_location, name);
        if TOTAL_ROW_NAMES.contains(&normalize_keyword(name).as_str()) {
            return self.result.skip_record(label, &RecordError::TotalRow);
        }
        match row_parser::parse_creature_row(header, cells, self.headings.get_rules()) {
            Ok(row) => self.result.add_creature(label, row.creature, &row.warnings),
            Err(error) => self.result.skip_record(label, &error),
        }
    }

    /// Adds a warning that the row `cells` is skipped because of `error`.
    pub fn skip_row(
        &mut self,
        source_location: &dyn Display,
        cells: &[&str],
        error: &RecordError,
    ) -> Result<(), Error> {
        let name = match &self.header {
            Some(header) => header.name_column.get_cell(cells),
            None => cells.first().copied().unwrap_or_default(),
        };
        let label = RecordLabel::new(source_location, name);
        self.result.skip_record(label, error)
    }

    /// Ends the table. Fails if no row was a header.
    pub fn require_header(self) -> Result<(), Error> {
        match self.header {
            Some(_) => Ok(()),
            None if self.has_header_without_name => Err(Error::NoNameColumn),
            None => Err(Error::UnknownFormat),
        }
    }

    /// Parses `cells` as a header. Headers recur on each printed page and above a second table.
    fn detect_header(&self, cells: &[&str]) -> Option<Header> {
        if self.header.is_some() {
            let is_name_heading =
                |cell: &&str| self.headings.is_heading_of(cell, &ColumnKind::Name);
            // "PC" is also a value of the Side column, so it counts only among other headings.
            let is_party_header = self.headings.count_headings(cells) > MAX_HEADING_LIKE_VALUES;
            let is_data_row = cells.iter().any(|cell| parse_number(cell).is_ok())
                || !(cells.iter().any(is_name_heading) || is_party_header);
            if is_data_row {
                return None;
            }
        }
        Header::parse(cells, self.headings)
    }

    /// Ignores a title, and warns about a row that has several numbers and so looks like data.
    fn check_row_above_header(
        &mut self,
        source_location: &dyn Display,
        cells: &[&str],
    ) -> Result<(), Error> {
        if self.headings.count_headings(cells) > 1 {
            self.has_header_without_name = true;
        }
        let number_count = cells
            .iter()
            .filter_map(|cell| strings::parse_integer(cell))
            .count();
        if number_count > 1 {
            self.skip_row(source_location, cells, &RecordError::AboveHeader)?;
        }
        Ok(())
    }
}
