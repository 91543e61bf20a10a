//! The commands that select a table and play at it.

use serde::de::IgnoredAny;

use super::session::Session;
use crate::api::paths::{CommandsPath, TablePath, TablesPath, VisitPath};
use crate::api::{CreateTableRequest, TableLinkResponse, ViewResponse};
use crate::cli::error::{CliError, CliResult};
use crate::cli::output::styles::{BOLD, DIM, PLAIN};
use crate::cli::output::{Cell, Grid, render_combatant_details, render_gm_view};
use crate::encounter::Event;
use crate::language::is_abbreviation;
use crate::store::TableId;
use crate::strings;
use crate::syntax::{CommandKind, CommandLine};
use crate::table::{CommandRequest, Sample, TableSummary};
use crate::view::GmView;

const EXISTING_TABLE_HINT: &str = "`help` lists the commands, and Tab completes them.";
const NEW_TABLE_HINT: &str = "A new table. Pick a game with `rules ID`; Tab lists them.";

/// Returns the most recently played table, if any table exists.
pub(super) fn find_latest_table(session: &Session) -> CliResult<Option<TableSummary>> {
    let tables = fetch_tables(session)?;
    Ok(tables.into_iter().max_by_key(|table| table.latest))
}

pub(super) fn render_table_list(session: &Session) -> CliResult<String> {
    let mut grid = Grid::default();
    for table in fetch_tables(session)? {
        let is_current = table.id == session.get_table_id();
        let marker = if is_current { ">" } else { " " };
        grid.add_row([
            Cell::align_left(marker, BOLD),
            Cell::align_left(table.name, PLAIN),
        ]);
    }
    Ok(grid.to_string())
}

/// Switches to the table called `name`, which is created if it does not exist.
pub(super) fn select_table(session: &Session, name: &str) -> CliResult<String> {
    let existing_table = fetch_tables(session)?
        .into_iter()
        .filter(|table| strings::equals_ignore_case(&table.name, name.trim()))
        .max_by_key(|table| table.latest);
    if let Some(table) = existing_table {
        return open_table(session, table.id, &table.name, EXISTING_TABLE_HINT);
    }
    let request = CreateTableRequest {
        name: Some(name.into()),
        ..CreateTableRequest::default()
    };
    let table_id = create_table(session, &request)?;
    open_table(session, table_id, name, NEW_TABLE_HINT)
}

pub(super) fn create_sample_table(session: &Session, sample: &Sample) -> CliResult<TableId> {
    let request = CreateTableRequest {
        sample: Some(sample.id.into()),
        ..CreateTableRequest::default()
    };
    create_table(session, &request)
}

pub(super) fn render_current_view(session: &Session) -> CliResult<String> {
    let response = fetch_view(session)?;
    Ok(render_response(&response.context.turn_events, &response))
}

/// Renders the details of every combatant whose name `name_prefix` abbreviates.
pub(super) fn render_combatants(session: &Session, name_prefix: &str) -> CliResult<String> {
    let view = fetch_view(session)?.view;
    let folded_prefix = strings::fold_case(name_prefix);
    let text: String = view
        .order
        .iter()
        .filter(|row| {
            row.turn == 1 && is_abbreviation(&folded_prefix, &strings::fold_case(&row.name))
        })
        .map(render_combatant_details)
        .collect();
    if text.is_empty() {
        return Err(CliError::UnknownCombatant {
            name: name_prefix.into(),
        });
    }
    Ok(text)
}

/// Renders `events`, then the view of `response`.
pub(super) fn render_response(events: &[Event], response: &ViewResponse<GmView>) -> String {
    let mut text: String = events.iter().map(|event| format!("  {event}\n")).collect();
    if !text.is_empty() {
        text.push('\n');
    }
    text += &render_gm_view(&response.view);
    if response.context.has_outdated_rules {
        let line = CommandLine::new(CommandKind::Rules).with_argument(&response.view.rules);
        text +=
            &format!("{DIM}These rules have changed; `{line}` takes the current ones.{DIM:#}\n");
    }
    text
}

fn fetch_view(session: &Session) -> CliResult<ViewResponse<GmView>> {
    let table_id = session.get_table_id();
    session.client.get_json(TablePath { table_id })
}

/// Executes `rules` with the ruleset `reference`, which is an id or a file path.
pub(super) fn set_ruleset(
    session: &Session,
    reference: &str,
    options: &[String],
) -> CliResult<String> {
    let ruleset_id = session.client.upload_ruleset_if_file(reference)?;
    let mut line = CommandLine::new(CommandKind::Rules).with_argument(&ruleset_id);
    for option in options {
        line = line.with_argument(option);
    }
    execute_engine_command(session, line.to_string())
}

/// Executes `line`, and renders its events and the resulting view.
pub(super) fn execute_engine_command(session: &Session, line: String) -> CliResult<String> {
    let table_id = session.get_table_id();
    // The client retries after a server restart, which must not apply the command twice.
    let idempotency_key = format!("{:x}", rand::random::<u64>());
    let request = CommandRequest {
        line,
        revision: None,
        key: Some(idempotency_key),
    };
    let response: ViewResponse<GmView> = session
        .client
        .post_json(CommandsPath { table_id }, &request)?;
    Ok(render_response(&response.events, &response))
}

fn fetch_tables(session: &Session) -> CliResult<Vec<TableSummary>> {
    session.client.get_json(TablesPath)
}

fn create_table(session: &Session, request: &CreateTableRequest) -> CliResult<TableId> {
    let response: TableLinkResponse = session.client.post_json(TablesPath, request)?;
    Ok(response.id)
}

/// Makes `table_id` the current and most recently played table, and renders its title and view.
fn open_table(session: &Session, table_id: TableId, name: &str, hint: &str) -> CliResult<String> {
    session.set_table_id(table_id);
    session
        .client
        .post_json::<IgnoredAny>(VisitPath { table_id }, &())?;
    let view = render_current_view(session)?;
    Ok(format!(
        "{BOLD}{name}{BOLD:#}  {DIM}{hint}{DIM:#}\n\n{view}"
    ))
}
