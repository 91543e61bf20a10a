//! Parses the arguments, dispatches to a subcommand, and turns its result into an exit code.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use super::error::CliResult;
use super::logging::initialize_logging;
use super::output::print_error;
use super::subcommands::{
    backups, bestiary, export, import, library, modifier, odds, play, rules, run, serve,
};

const PROGRAM_NAME: &str = "ondeck";

/// An initiative tracker for tabletop role-playing games that knows the rules.
#[derive(Parser)]
#[command(name = PROGRAM_NAME, version, args_conflicts_with_subcommands = true)]
struct ProgramArgs {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    serve_args: serve::ServeArgs,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Serve the GM's screen, the phones and the TV (the default)
    Serve(serve::ServeArgs),
    /// Play at a prompt, saved as you go; also reads piped commands
    Play(play::PlayArgs),
    /// Play a script in memory
    Run(run::RunArgs),
    /// Print the exact odds of each place in the order
    Odds(odds::OddsArgs),
    /// Work out an initiative modifier, or search the catalogue
    Modifier(modifier::ModifierArgs),
    /// Write everything as one file that `import` reads back, or a fight's log
    Export(export::ExportArgs),
    /// Read creatures and encounters from stat blocks, tables and other programs' files
    Import(import::ImportArgs),
    /// List, install or remove the packs of open game monsters
    Bestiary(bestiary::BestiaryArgs),
    /// Print a stat block from the library
    Library(library::LibraryArgs),
    /// List the automatic backups, or restore one
    Backups(backups::BackupsArgs),
    /// List, show and check rulesets
    Rules(rules::RulesArgs),
    /// Print a script that completes ondeck's arguments in your shell
    Completions {
        /// Your shell
        shell: Shell,
    },
}

/// Runs the program with the arguments of the process, and prints any error to standard error.
pub fn run_program() -> ExitCode {
    let args = ProgramArgs::parse();
    initialize_logging();
    let command = args.command.unwrap_or(CliCommand::Serve(args.serve_args));
    match dispatch_command(command) {
        Ok(exit_code) => exit_code,
        // The reader of standard output, such as `head`, has exited.
        Err(error) if error.is_broken_pipe() => ExitCode::SUCCESS,
        Err(error) => {
            tracing::debug!(?error, "subcommand failed");
            print_error(format_args!("{PROGRAM_NAME}: {error}"));
            error.get_exit_code()
        }
    }
}

fn dispatch_command(command: CliCommand) -> CliResult<ExitCode> {
    match command {
        CliCommand::Serve(args) => serve::run_server(&args),
        CliCommand::Play(args) => play::play_table(&args),
        CliCommand::Run(args) => run::run_script(&args),
        CliCommand::Odds(args) => odds::print_odds(&args),
        CliCommand::Modifier(args) => modifier::run_calculator(&args),
        CliCommand::Export(args) => export::export_data(&args),
        CliCommand::Import(args) => import::import_file(&args),
        CliCommand::Bestiary(args) => bestiary::run_bestiary_command(&args),
        CliCommand::Library(args) => library::run_library_command(&args),
        CliCommand::Backups(args) => backups::run_backups_command(&args),
        CliCommand::Rules(args) => rules::run_rules_command(&args),
        CliCommand::Completions { shell } => print_completion_script(shell),
    }
}

fn print_completion_script(shell: Shell) -> CliResult<ExitCode> {
    // `generate` panics on a write error, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut ProgramArgs::command(),
        PROGRAM_NAME,
        &mut script,
    );
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
