//! Stat blocks, pasted as text from a book, a web page, a Markdown note or Hero Lab.

mod labels;
mod name_detection;
mod plain_text;
mod stat_block_parser;
mod stat_block_scanner;

pub(super) use stat_block_parser::parse_single_stat_block;
pub(in crate::import) use stat_block_parser::{is_pasted_text, parse_pasted_text};
