//! Errors that reject a whole file.

use std::io;

use super::text::format_excerpt;
use crate::limits;

/// The reason why nothing can be imported from a file. Each message follows "cannot import FILE: ".
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("it is larger than {} MB", limits::MAX_FILE_BYTES >> 20)]
    TooLarge,

    /// Creatures and warnings together exceed [`limits::MAX_IMPORT_ENTRIES`].
    #[error("it has more than {} entries", limits::MAX_IMPORT_ENTRIES)]
    TooManyEntries,

    /// The stats and catalogue entries of all creatures exceed [`limits::MAX_IMPORT_VALUES`].
    #[error(
        "its creatures have more than {} stats and feats in all",
        limits::MAX_IMPORT_VALUES
    )]
    TooManyValues,

    #[error("it has more than {} lines", limits::MAX_PASTED_LINES)]
    TooManyLines,

    #[error("there is no creature in it")]
    Empty,

    #[error(
        "it is not a stat block of Pathfinder or 5e, a table with a Name column between commas, \
         semicolons or tabs, or JSON, XML or YAML from its first line on"
    )]
    UnknownFormat,

    #[error("its table has no Name column")]
    NoNameColumn,

    #[error("it is neither text nor an xlsx workbook; if it is text, save it as UTF-8")]
    NotText,

    #[error("it is a PDF; copy the stat blocks out of it as text")]
    Pdf,

    #[error("its JSON starts with a comment; delete that line")]
    JsonComment,

    #[error("it is a web page; open it, and copy the stat blocks out of it as text")]
    WebPage,

    #[error("its XML is not from Hero Lab, Combat Manager or Fight Club")]
    UnknownXml,

    /// The file starts as XML but is malformed or too large. The text holds only excerpts of it.
    #[error("its XML is broken at {0}")]
    Xml(String),

    #[error("it cannot be opened as a Hero Lab portfolio: {}", format_excerpt(&.0.to_string()))]
    Portfolio(#[source] zip::result::ZipError),

    #[error(
        "the portfolio's stat blocks unpack to more than {} MB",
        limits::MAX_FILE_BYTES >> 20
    )]
    PortfolioTooLarge,

    #[error("the portfolio has no stat blocks; open it in Hero Lab and save it again")]
    PortfolioWithoutStatBlocks,

    #[error("it is a Hero Lab portfolio of another game than Pathfinder 1e")]
    OtherHeroLabGame,

    /// A file of the `pathfinder` pack is not a database of the expected layout.
    #[error("it is not a book of the Pathfinder Reference Document: {}", format_excerpt(&.0.to_string()))]
    Book(#[from] rusqlite::Error),

    #[error("its YAML has no stat block, which needs a `name` and an `ac`, `hp` or initiative")]
    UnknownYaml,

    /// The file is an xls workbook or an encrypted xlsx workbook, which share a signature.
    #[error(
        "it is an old or password-protected Office file; save it as xlsx or CSV, with no password"
    )]
    LegacyWorkbook,

    /// The file is a zip archive but not a valid workbook. The cause can quote the file, so the
    /// message holds only a sanitized excerpt of it.
    #[error("it cannot be opened as an xlsx workbook: {}", format_excerpt(&.0.to_string()))]
    Workbook(#[from] WorkbookError),

    /// The workbook's parts or cell texts exceed [`limits::MAX_WORKBOOK_BYTES`].
    #[error("the workbook unpacks to too much; save the table alone, as xlsx or CSV")]
    UncompressedTooLarge,

    #[error(
        "the workbook has more than {} sheets; save the table alone, as xlsx or CSV",
        limits::MAX_WORKBOOK_SHEETS
    )]
    TooManySheets,

    /// The cell at `row` and `column` (both 1-based) extends the workbook's used ranges beyond
    /// [`limits::MAX_WORKBOOK_CELLS`].
    #[error("the workbook's cells lie too far apart; delete what is in row {row}, column {column}")]
    CellRangeTooLarge { row: u64, column: u64 },

    #[error("it has more than {} columns", limits::MAX_TABLE_COLUMNS)]
    TooManyColumns,

    /// Delimited text cannot be split into cells.
    #[error("its table is broken: {0}")]
    Table(#[from] csv::Error),

    /// The file starts as JSON but has a syntax error.
    #[error("its JSON is broken: {0}")]
    Json(#[from] serde_json::Error),

    #[error(
        "its JSON is not from Improved Initiative, 5e-bits, Open5e, 5etools, Foundry or Pathbuilder"
    )]
    UnknownJson,
}

/// The reason why a zip archive is not a valid xlsx workbook.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WorkbookError {
    #[error(transparent)]
    Archive(#[from] zip::result::ZipError),

    #[error(transparent)]
    Decompression(#[from] io::Error),

    #[error(transparent)]
    Content(#[from] calamine::XlsxError),

    #[error("its rows are out of order")]
    RowsOutOfOrder,
}
