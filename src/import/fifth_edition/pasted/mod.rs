//! Stat blocks that are pasted as plain text or Markdown, in the layout of 2014 or of 2024.

mod abilities;
mod block_scanner;
mod header;
mod lines;
mod parser;
mod prose;
mod run_on_text;
mod scores;
mod titles;

pub(in crate::import) use parser::{is_pasted_text, parse_pasted_text};
