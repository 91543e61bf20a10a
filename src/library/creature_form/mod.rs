//! A creature as the text fields of a form, and back.
//!
//! A field's name is a path. Each row of a list has a number that identifies it while other rows
//! are added, moved and removed, as in `attacks.3.name` or `sections.0.paragraphs.7.text`.

mod attacks;
mod details;
mod fields;
pub mod names;
mod parser;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use fields::{FormFields, RowEdit, format_stat_name, join_path};
pub use parser::{ParsedCreature, format_kept_keys, parse_creature};
pub use reader::FieldErrors;
pub use writer::write_creature;
