//! Tables with one creature a row, as delimited text or as an xlsx workbook.

mod delimited;
mod header;
mod heading_index;
mod printed_columns;
mod row_parser;
mod table_parser;
mod xlsx;

pub(super) use delimited::parse_delimited_text;
pub(super) use xlsx::parse_workbook;
