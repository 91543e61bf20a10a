//! Stat blocks that are pasted as text or Markdown from a book or a web page.

mod ability_names;
mod block_parser;
mod block_scanner;
mod field_labels;

pub(in crate::import) use block_parser::parse_pasted_text;
pub(in crate::import) use block_scanner::is_pasted_text;
