//! The `help` command.

use super::command::{HelpEntry, REPL_COMMANDS};
use super::session::Session;
use crate::api::paths::CommandsPath;
use crate::cli::error::{CliError, CliResult};
use crate::cli::output::styles::BOLD;
use crate::language::Usage;
use crate::strings;

/// Leaves room for a description within 80 columns.
const SYNTAX_COLUMN_WIDTH: usize = 30;
/// The syntax of the entry that lists the keys of `add` and `set`.
const KEY_LIST_SYNTAX: &str = "KEY";

/// Renders the commands of the current ruleset and of the REPL that start with `topic`.
pub(super) fn render_help(session: &Session, topic: &str) -> CliResult<String> {
    let table_id = session.get_table_id();
    let usages: Vec<Usage> = session.client.get_json(CommandsPath { table_id })?;
    let topic = strings::fold_case(topic);
    let text: String = usages
        .iter()
        .map(|usage| HelpEntry::new(&usage.form, &usage.about))
        .chain(REPL_COMMANDS)
        .filter(|entry| is_relevant(entry, &topic))
        .map(render_entry)
        .collect();
    if text.is_empty() {
        return Err(CliError::UnknownHelpTopic { topic });
    }
    Ok(text)
}

fn is_relevant(entry: &HelpEntry, topic: &str) -> bool {
    entry.syntax.starts_with(topic)
        || (entry.syntax == KEY_LIST_SYNTAX && matches!(topic, "add" | "set"))
}

/// A syntax that fills its column gets a line of its own.
fn render_entry(entry: HelpEntry) -> String {
    let HelpEntry {
        syntax,
        description,
    } = entry;
    if syntax.len() < SYNTAX_COLUMN_WIDTH {
        format!("{BOLD}{syntax:SYNTAX_COLUMN_WIDTH$}{BOLD:#}{description}\n")
    } else {
        format!(
            "{BOLD}{syntax}{BOLD:#}\n{:SYNTAX_COLUMN_WIDTH$}{description}\n",
            ""
        )
    }
}
