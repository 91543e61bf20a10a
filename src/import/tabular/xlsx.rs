//! Tables in xlsx workbooks.
//!
//! Cells are streamed, so memory use does not depend on the distance between them.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Sheet, SheetType, SheetVisible, Style, Xlsx};
use quick_xml::events::Event;
use zip::ZipArchive;

use super::heading_index::HeadingIndex;
use super::table_parser::TableParser;
use crate::import::error::{Error, WorkbookError};
use crate::import::record_error::RecordError;
use crate::import::result::{ImportResult, RecordLabel};
use crate::import::text::format_excerpt;
use crate::limits;
use crate::rules::Ruleset;

/// An empty font or border takes at most this many times more memory than its XML does.
const STYLES_MEMORY_FACTOR: u64 = 16;

/// The texts that a cell style copies: the name of a font, and a number format.
const TEXTS_PER_STYLE: u64 = 2;

/// All shared strings are held in memory, where an empty one takes more than its XML does.
const SHARED_STRINGS_MEMORY_FACTOR: u64 = 4;

/// Parses each visible worksheet in `bytes` as a table of creatures.
pub(in crate::import) fn parse_workbook(
    bytes: &[u8],
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    check_uncompressed_size(bytes)?;
    let mut workbook = WorkbookReader::open(bytes)?;
    let worksheets = workbook.list_worksheets()?;
    let headings = HeadingIndex::new(rules);
    let mut result = ImportResult::default();
    let mut has_table = false;
    let mut has_rows = false;
    for worksheet in &worksheets {
        let sheet_location = format!("sheet `{}`", format_excerpt(&worksheet.name));
        let sheet_label = RecordLabel::from_location(&sheet_location);
        if worksheet.visible != SheetVisible::Visible {
            result.skip_record(sheet_label, &RecordError::HiddenWorksheet)?;
            continue;
        }
        let location_prefix = if worksheets.len() > 1 {
            format!("{sheet_location}, ")
        } else {
            String::new()
        };
        let mut parser = TableParser::new(&headings, &mut result);
        let mut is_sheet_empty = true;
        workbook.visit_rows(&worksheet.name, |row_number, cells| {
            is_sheet_empty = false;
            parser.parse_row(&format_args!("{location_prefix}row {row_number}"), cells)
        })?;
        if parser.require_header().is_ok() {
            has_table = true;
        } else if !is_sheet_empty {
            has_rows = true;
            result.skip_record(sheet_label, &RecordError::MissingNameColumn)?;
        }
    }
    if has_table {
        Ok(result)
    } else if has_rows {
        Err(Error::NoNameColumn)
    } else {
        Err(Error::Empty)
    }
}

/// Decompresses and discards every part, because an archive can understate their sizes.
fn check_uncompressed_size(bytes: &[u8]) -> Result<(), Error> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(WorkbookError::from)?;
    let mut remaining_bytes = limits::MAX_WORKBOOK_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(WorkbookError::from)?;
        if part.size() > remaining_bytes {
            return Err(Error::UncompressedTooLarge);
        }
        let part_name = part.name_raw().to_ascii_lowercase();
        let part_bytes = if part_name.ends_with(b"styles.xml") {
            estimate_styles_memory(part)
        } else if part_name.ends_with(b"sharedstrings.xml") {
            io::copy(&mut part.take(remaining_bytes + 1), &mut io::sink())
                .map(|byte_count| byte_count * SHARED_STRINGS_MEMORY_FACTOR)
        } else {
            io::copy(&mut part.take(remaining_bytes + 1), &mut io::sink())
        };
        remaining_bytes = remaining_bytes
            .checked_sub(part_bytes.map_err(WorkbookError::from)?)
            .ok_or(Error::UncompressedTooLarge)?;
    }
    Ok(())
}

/// Returns an upper bound on the bytes that `styles_part` takes once parsed.
///
/// In memory, each `<xf>` element has its own copy of the formats that it refers to.
fn estimate_styles_memory(styles_part: impl Read) -> io::Result<u64> {
    let mut xml = Vec::new();
    styles_part
        .take(limits::MAX_WORKBOOK_BYTES / STYLES_MEMORY_FACTOR + 1)
        .read_to_end(&mut xml)?;
    let style_count = xml
        .windows("<xf".len())
        .filter(|window| matches!(*window, b"<xf" | b":xf"))
        .count();
    let style_bytes = size_of::<Style>() as u64 + TEXTS_PER_STYLE * measure_longest_tag(&xml);
    Ok(xml.len() as u64 * STYLES_MEMORY_FACTOR + style_count as u64 * style_bytes)
}

/// Returns an upper bound on the length of any attribute in `xml`.
fn measure_longest_tag(xml: &[u8]) -> u64 {
    let mut reader = quick_xml::Reader::from_reader(xml);
    let mut max_length = 0;
    let mut start = 0;
    loop {
        match reader.read_event() {
            Ok(Event::Eof) => return max_length,
            Err(_) => return max_length.max(xml.len() as u64 - start),
            Ok(_) => {
                max_length = max_length.max(reader.buffer_position() - start);
                start = reader.buffer_position();
            }
        }
    }
}

/// Streams the rows of a workbook, and enforces the limits that span its worksheets.
struct WorkbookReader<'a> {
    workbook: Xlsx<Cursor<&'a [u8]>>,
    /// The area of the finished worksheets, from A1 to the last row and column with a value.
    spanned_cell_count: u64,
    /// The length of all cell texts so far. Any number of cells can share one long string.
    text_bytes: u64,
}

impl<'a> WorkbookReader<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self, WorkbookError> {
        Ok(Self {
            workbook: Xlsx::new(Cursor::new(bytes))?,
            spanned_cell_count: 0,
            text_bytes: 0,
        })
    }

    /// Lists the sheets that hold cells, including hidden ones.
    fn list_worksheets(&self) -> Result<Vec<Sheet>, Error> {
        let mut worksheets = self.workbook.sheets_metadata().to_vec();
        worksheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        if worksheets.len() > limits::MAX_WORKBOOK_SHEETS {
            return Err(Error::TooManySheets);
        }
        Ok(worksheets)
    }

    /// Calls `visit_row` with the 1-based number and the cells of each row that has a value.
    fn visit_rows(
        &mut self,
        sheet_name: &str,
        mut visit_row: impl FnMut(u64, &[&str]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let cell_reader = self.workbook.worksheet_cells_reader(sheet_name);
        let mut cell_reader = cell_reader.map_err(WorkbookError::from)?;
        let mut buffer = RowBuffer::default();
        let mut column_count = 0;
        while let Some(cell) = cell_reader.next_cell().map_err(WorkbookError::from)? {
            let text = format_cell_value(cell.get_value());
            if text.is_empty() {
                continue;
            }
            let (row_index, column_index) = cell.get_position();
            let row = u64::from(row_index) + 1;
            let column = u64::from(column_index) + 1;
            if row < buffer.row_number {
                return Err(WorkbookError::RowsOutOfOrder.into());
            }
            if row > buffer.row_number {
                buffer.flush_to(&mut visit_row)?;
                buffer.row_number = row;
            }
            column_count = column.max(column_count);
            let sheet_area = row.saturating_mul(column_count);
            if self.spanned_cell_count.saturating_add(sheet_area) > limits::MAX_WORKBOOK_CELLS {
                return Err(Error::CellRangeTooLarge { row, column });
            }
            self.text_bytes += text.len() as u64;
            if self.text_bytes > limits::MAX_WORKBOOK_BYTES {
                return Err(Error::UncompressedTooLarge);
            }
            buffer.set_cell(column_index as usize, text);
        }
        self.spanned_cell_count += buffer.row_number * column_count;
        buffer.flush_to(&mut visit_row)
    }
}

/// The cells of the row that is being read.
#[derive(Default)]
struct RowBuffer<'a> {
    row_number: u64,
    cells: Vec<Cow<'a, str>>,
}

impl<'a> RowBuffer<'a> {
    fn set_cell(&mut self, column_index: usize, text: Cow<'a, str>) {
        if let Some(cell) = self.cells.get_mut(column_index) {
            *cell = text;
        } else {
            self.cells.resize(column_index, Cow::Borrowed(""));
            self.cells.push(text);
        }
    }

    /// Passes the trimmed cells, if there are any, to `visit_row`, and clears them.
    fn flush_to(
        &mut self,
        visit_row: &mut impl FnMut(u64, &[&str]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if !self.cells.is_empty() {
            let cells: Vec<&str> = self.cells.iter().map(|cell| cell.trim()).collect();
            visit_row(self.row_number, &cells)?;
            self.cells.clear();
        }
        Ok(())
    }
}

fn format_cell_value<'a>(value: &DataRef<'a>) -> Cow<'a, str> {
    match value {
        DataRef::Empty => "".into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) => text.clone().into(),
        DataRef::Int(number) => number.to_string().into(),
        DataRef::Float(number) => number.to_string().into(),
        DataRef::Bool(boolean) => boolean.to_string().into(),
        DataRef::Error(error) => error.to_string().into(),
        // Spreadsheets convert 12/8 to a date, whose serial number must not be taken for a stat.
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => {
            "(a date)".into()
        }
    }
}
