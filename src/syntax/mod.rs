//! The surface syntax of commands: keywords, tokens, quoting and formatting.
//!
//! Views format the commands that they offer, and the parser in [`language`](crate::language)
//! reads views to complete a line. This module holds what both need, so that views do not
//! depend on the parser.

mod abilities;
mod argument_kind;
mod combat_format;
mod command_kind;
mod command_line;
mod edits;
mod format;
pub(crate) mod keywords;
mod tokenizer;

pub use abilities::{format_attack, format_counter, format_critical_range, format_reductions};
pub(crate) use argument_kind::ArgumentKind;
pub use command_kind::CommandKind;
pub use command_line::CommandLine;
pub(crate) use command_line::format_key;
pub(crate) use edits::{format_boolean, format_switch_target, get_switch_key};
pub use format::format_command;
pub(crate) use tokenizer::{Token, scan_line, tokenize_keys};
pub use tokenizer::{quote_token, tokenize_line};
