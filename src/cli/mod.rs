//! The command-line interface. It holds no game rules.
//!
//! clap generates `--help` from the names and doc comments of argument fields and subcommand
//! variants, so changing one of those changes the interface.

mod client;
mod data_directory;
mod error;
mod input;
mod logging;
mod output;
mod program;
mod repl;
mod ruleset_resolver;
mod script_runner;
mod subcommands;
mod termination;

pub use program::run_program;
