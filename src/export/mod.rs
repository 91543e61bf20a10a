//! Moving data into and out of a data directory.
//!
//! [`Export`] is the whole directory as one JSON document, described in `docs/export.md`.
//! [`PendingImport`] accepts such a document, or any file of creatures that `import` can read.

mod build;
mod canonical_json;
mod checksums;
mod decode;
mod format;
mod import_choices;
mod outline;
mod parse;
mod parse_error;
mod part;
mod pending_import;
mod restore;
mod summary;
mod validate;

pub use build::PartialExport;
pub use format::Export;
pub use import_choices::{ImportChoices, ItemEdit, ItemSelector};
pub use parse_error::{Corruption, ParseError};
pub use pending_import::{ImportError, ImportOptions, ImportReport, PendingImport};
pub use summary::ExportSummary;
pub use validate::ValidatedExport;
