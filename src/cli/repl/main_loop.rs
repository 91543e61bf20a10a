//! Selects the initial table, and then executes lines until the input ends.

use std::path::Path;
use std::process::ExitCode;

use super::command::{ReplCommand, ReplInput};
use super::completer::CommandCompleter;
use super::line_reader::LineReader;
use super::session::Session;
use super::{fight_commands, help, library_commands, table_commands};
use crate::cli::client::ApiClient;
use crate::cli::error::CliResult;
use crate::cli::output::styles::BOLD;
use crate::cli::output::{print_error, print_line};
use crate::store::{self, Store};
use crate::strings;
use crate::table::SAMPLES;

const HISTORY_FILE_NAME: &str = "history.txt";
const DEFAULT_TABLE_NAME: &str = "My table";
const COMMAND_PROMPT: &str = "> ";
const SAMPLE_PROMPT: &str = "A number, or Enter for an empty table: ";

/// Runs the REPL on the table `table_name`, or on the most recently played one.
///
/// The exit code is a failure if any piped line failed.
pub fn run_repl(data_directory: &Path, table_name: Option<&str>) -> CliResult<ExitCode> {
    let session = Session::new(ApiClient::connect(data_directory)?);
    report_damaged_tables(data_directory, &session)?;
    let completer = CommandCompleter { session: &session };
    let mut reader = LineReader::new(completer, data_directory.join(HISTORY_FILE_NAME))?;
    let table_name = match table_name {
        Some(name) => Some(name.to_owned()),
        None => choose_initial_table(&session, &mut reader)?,
    };
    let Some(table_name) = table_name else {
        return Ok(ExitCode::SUCCESS);
    };
    print_line(&table_commands::select_table(&session, &table_name)?)?;
    execute_lines(&session, &mut reader)
}

/// Names the tables that the list omits, and fails if no other exists.
fn report_damaged_tables(data_directory: &Path, session: &Session) -> CliResult<()> {
    let table_damage = Store::open_read_only(data_directory)?.list_damaged_tables()?;
    for damage in table_damage {
        let error = store::Error::from_failed_check(damage.description);
        if table_commands::find_latest_table(session)?.is_none() {
            return Err(error.into());
        }
        print_error(format_args!("ondeck: {error}"));
    }
    Ok(())
}

/// Returns the name of the table to open, or `None` if the user quits at the sample menu.
fn choose_initial_table(session: &Session, reader: &mut LineReader) -> CliResult<Option<String>> {
    match table_commands::find_latest_table(session)? {
        Some(table) => Ok(Some(table.name)),
        None if reader.is_interactive() => prompt_for_sample(session, reader),
        None => Ok(Some(DEFAULT_TABLE_NAME.into())),
    }
}

/// Offers the sample fights, creates a table for the chosen one, and returns the table's name.
fn prompt_for_sample(session: &Session, reader: &mut LineReader) -> CliResult<Option<String>> {
    print_line(&format!(
        "{BOLD}Nothing is saved yet. Try a sample fight?{BOLD:#}"
    ))?;
    for (sample_number, sample) in (1..).zip(SAMPLES) {
        print_line(&format!("  {sample_number}  {}", sample.game))?;
    }
    while let Some(line) = reader.read_line(SAMPLE_PROMPT)? {
        if line.trim().is_empty() {
            return Ok(Some(DEFAULT_TABLE_NAME.into()));
        }
        for (sample_number, sample) in (1..).zip(SAMPLES) {
            if strings::parse_integer(&line) == Some(sample_number) {
                table_commands::create_sample_table(session, &sample)?;
                return Ok(Some(sample.format_table_name()));
            }
        }
    }
    Ok(None)
}

fn execute_lines(session: &Session, reader: &mut LineReader) -> CliResult<ExitCode> {
    let mut exit_code = ExitCode::SUCCESS;
    let mut line_number: u64 = 0;
    while let Some(line) = reader.read_line(COMMAND_PROMPT)? {
        line_number += 1;
        let command = match ReplInput::parse(&line) {
            ReplInput::Command(command) => command,
            ReplInput::Blank if reader.is_interactive() => ReplCommand::ShowView,
            ReplInput::Blank => continue,
            ReplInput::Quit => break,
        };
        match dispatch_command(session, command) {
            Ok(text) => print_line(&text)?,
            Err(error) if reader.is_interactive() => print_error(error),
            Err(error) => {
                print_error(format_args!("line {line_number}: {error}"));
                exit_code = ExitCode::FAILURE;
            }
        }
    }
    Ok(exit_code)
}

fn dispatch_command(session: &Session, command: ReplCommand) -> CliResult<String> {
    match command {
        ReplCommand::ShowView => table_commands::render_current_view(session),
        ReplCommand::ShowCombatant { name_prefix } => {
            table_commands::render_combatants(session, &name_prefix)
        }
        ReplCommand::ShowStatBlock { name } => library_commands::fetch_stat_block(session, name),
        ReplCommand::ShowHelp { topic } => help::render_help(session, &topic.unwrap_or_default()),
        ReplCommand::ListTables => table_commands::render_table_list(session),
        ReplCommand::SelectTable { name } => table_commands::select_table(session, &name),
        ReplCommand::SetRuleset { reference, options } => {
            table_commands::set_ruleset(session, &reference, &options)
        }
        ReplCommand::SearchLibrary { query } => library_commands::search_items(session, &query),
        ReplCommand::SaveToLibrary { arguments } => {
            library_commands::save_item(session, &arguments)
        }
        ReplCommand::DeleteLibraryItem { item_reference } => {
            library_commands::delete_item(session, &item_reference)
        }
        ReplCommand::UndeleteLibraryItem { item_reference } => {
            library_commands::undelete_item(session, &item_reference)
        }
        ReplCommand::ListFights => fight_commands::render_fight_list(session),
        ReplCommand::SwitchFight { target } => fight_commands::switch_fight(session, &target),
        ReplCommand::ShowLog { fight_number } => {
            fight_commands::fetch_log(session, fight_number.as_deref())
        }
        ReplCommand::Engine { line } => table_commands::execute_engine_command(session, line),
    }
}
