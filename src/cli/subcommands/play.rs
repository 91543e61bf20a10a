//! `ondeck play`: a REPL on the saved tables.

use std::process::ExitCode;

use clap::Args;

use crate::cli::data_directory::DataDirectoryArgs;
use crate::cli::error::CliResult;
use crate::cli::repl::run_repl;
use crate::cli::termination::exit_on_termination_signal;

#[derive(Args)]
pub struct PlayArgs {
    /// The table's name; a new name makes a new table [default: the one last played]
    #[arg(id = "table", value_name = "TABLE")]
    table_name: Option<String>,
    #[command(flatten)]
    data_directory: DataDirectoryArgs,
}

pub fn play_table(args: &PlayArgs) -> CliResult<ExitCode> {
    let data_directory = args.data_directory.resolve_path()?;
    exit_on_termination_signal(Some(&data_directory))?;
    run_repl(&data_directory, args.table_name.as_deref())
}
