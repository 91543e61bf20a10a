//! The read-eval-print loop of `ondeck play`.
//!
//! Each command handler takes the `Session` and returns the text to print.

mod command;
mod completer;
mod fight_commands;
mod help;
mod library_commands;
mod line_reader;
mod main_loop;
mod session;
mod table_commands;

pub(super) use main_loop::run_repl;
