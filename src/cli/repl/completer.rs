//! Tab completion.

use rustyline::completion::Completer;
use rustyline::{Context, Helper, Highlighter, Hinter, Validator};

use super::command::REPL_COMMANDS;
use super::session::Session;
use crate::api::CompletionQuery;
use crate::api::paths::{CompletionsPath, format_url};
use crate::language::Completions;

/// Completes with the server's candidates for the current table, and with the REPL's keywords.
#[derive(Helper, Hinter, Highlighter, Validator)]
pub(super) struct CommandCompleter<'a> {
    pub session: &'a Session,
}

impl CommandCompleter<'_> {
    /// Returns no candidates if the request fails, because an error would end the prompt.
    fn fetch_completions(&self, line: &str) -> Completions {
        let table_id = self.session.get_table_id();
        let query = CompletionQuery { line: line.into() };
        let url = format_url(&CompletionsPath { table_id }, &query);
        self.session.client.get_json(url).unwrap_or_else(|error| {
            tracing::warn!(%error, "cannot fetch completions");
            Completions::default()
        })
    }
}

impl Completer for CommandCompleter<'_> {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor_offset: usize,
        _context: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let prefix = line.get(..cursor_offset).unwrap_or(line);
        let completions = self.fetch_completions(prefix);
        let mut candidates = completions.words;
        let lowercase_prefix = prefix.to_lowercase();
        for entry in REPL_COMMANDS {
            let keyword = entry.syntax.split(' ').next().unwrap_or_default();
            if keyword.starts_with(&lowercase_prefix) {
                candidates.push(keyword.into());
            }
        }
        candidates.dedup();
        for candidate in &mut candidates {
            // A value follows `key=` or `save=KIND:` directly.
            if !candidate.ends_with(['=', ':']) {
                candidate.push(' ');
            }
        }
        Ok((completions.start, candidates))
    }
}
