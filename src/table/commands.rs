//! Executing and completing command lines.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::{Error, Result};
use super::response_events::build_public_response_events;
use super::role_snapshot::{GmSnapshot, RoleSnapshot};
use super::snapshot::Snapshot;
use super::tokens::Tokens;
use super::transaction::Transaction;
use crate::encounter::{Command, Event, Refusal, return_error};
use crate::language::{CommandParser, Completions};
use crate::library::{StoreLookup, run_with_lookup};
use crate::store::{Revision, Store, TableId};
use crate::syntax::{CommandKind, tokenize_line};
use crate::view::{self, Audience};

const MAX_IDEMPOTENCY_KEY_BYTES: usize = 200;
/// The length of the prefix of a player's token that scopes that player's idempotency keys.
const KEY_SCOPE_BYTES: usize = 8;
const GM_KEY_SCOPE: &str = "gm";

/// A command as a client sends it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandRequest {
    pub line: String,
    /// The revision that the sender saw. Without it, the command is never stale.
    pub revision: Option<Revision>,
    /// An idempotency key: a second request with the same key succeeds and changes nothing.
    pub key: Option<String>,
}

/// The result of a [`CommandRequest`].
#[derive(Debug)]
pub struct CommandResponse {
    /// The table after the command, for the sender's role.
    pub snapshot: RoleSnapshot,
    /// What the command did, as far as the sender may know. Empty for a comment or a repeated
    /// idempotency key.
    pub events: Vec<Event>,
}

impl CommandResponse {
    fn from_ignored_request(snapshot: RoleSnapshot) -> Self {
        Self {
            snapshot,
            events: Vec::new(),
        }
    }

    /// `sender` is the table before the command, and `snapshot` the table after it.
    fn from_applied_command(sender: RoleSnapshot, snapshot: Arc<Snapshot>) -> Self {
        let command_events = &snapshot.history.command_events;
        let events = if sender.is_gm() {
            command_events.clone()
        } else {
            let reported_events = sender.encounter.list_anticipated_events();
            build_public_response_events(command_events, &snapshot.encounter, &reported_events)
        };
        let snapshot = sender.with_snapshot(snapshot);
        Self { snapshot, events }
    }
}

/// The result of [`Transaction::execute_fast_command`].
pub(super) enum CommandOutcome {
    Executed(CommandResponse),
    /// Nothing was done. Holds the snapshot against which to parse the line.
    SlowToParse(RoleSnapshot),
}

/// The result of parsing a line, which is valid for as long as the table stays at `revision`.
pub(super) struct ParsedLine {
    revision: Revision,
    /// `None` for a blank line or a comment.
    command: Result<Option<Command>>,
}

impl ParsedLine {
    /// Parses `line` among the names that `sender` may see.
    pub fn parse(store: &Store, sender: &RoleSnapshot, line: &str) -> Self {
        Self {
            revision: sender.get_revision(),
            command: parse_command(store, sender, line),
        }
    }
}

impl Transaction<'_> {
    /// Parses, authorizes and applies `request` for the holder of `tokens`.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Forbidden`] for a spectator, [`Error::Stale`] if the command conflicts with
    /// a change after `request.revision`, and [`Error::Refused`] if the grammar, the rules or the
    /// player's permissions reject it.
    pub fn execute_command(
        &mut self,
        table_id: TableId,
        tokens: &Tokens,
        request: &CommandRequest,
    ) -> Result<CommandResponse> {
        self.execute_parsed_command(table_id, tokens, request, None)
    }

    /// Executes `request`, unless its line can be slow to parse.
    pub(super) fn execute_fast_command(
        &mut self,
        table_id: TableId,
        tokens: &Tokens,
        request: &CommandRequest,
    ) -> Result<CommandOutcome> {
        let sender = self.get_snapshot(table_id, tokens)?;
        if can_be_slow_to_parse(&sender, &request.line) {
            return Ok(CommandOutcome::SlowToParse(sender));
        }
        let response = self.execute_command(table_id, tokens, request)?;
        Ok(CommandOutcome::Executed(response))
    }

    /// Executes `request`, whose line is parsed unless `parsed_line` is still valid.
    pub(super) fn execute_parsed_command(
        &mut self,
        table_id: TableId,
        tokens: &Tokens,
        request: &CommandRequest,
        parsed_line: Option<&ParsedLine>,
    ) -> Result<CommandResponse> {
        let sender = self.get_snapshot(table_id, tokens)?;
        let idempotency_key = match &request.key {
            Some(key) => Some(build_scoped_key(&sender, key)?),
            None => None,
        };
        if let Some(key) = &idempotency_key
            && self.store.has_idempotency_key(table_id, key)?
        {
            return Ok(CommandResponse::from_ignored_request(sender));
        }
        let command = match parsed_line {
            Some(line) if line.revision == sender.get_revision() => line.command.clone()?,
            _ => parse_command(self.store, &sender, &request.line)?,
        };
        let Some(command) = command else {
            return Ok(CommandResponse::from_ignored_request(sender));
        };
        let snapshot = self.update_table(table_id, |table, store, roller| {
            if let Some(seen_revision) = request.revision
                && table.is_stale(&command, get_audience(&sender), seen_revision)
            {
                return Err(Error::Stale);
            }
            let command = authorize_command(&sender, command)?;
            table.apply_command(store, &command, roller, idempotency_key.as_deref())
        })?;
        tracing::debug!(%table_id, revision = %snapshot.get_revision(), "applied a command");
        Ok(CommandResponse::from_applied_command(sender, snapshot))
    }
}

impl GmSnapshot {
    /// Returns the completions of the partial command `line`, with names from the library in `store`.
    pub fn complete_line(&self, store: &Store, line: &str) -> Completions {
        let ruleset_directory = store.get_ruleset_directory();
        let lookup = StoreLookup::new(store, Some(self.get_table_id()));
        CommandParser::for_gm(self.get_encounter())
            .with_shelf(&ruleset_directory)
            .with_library(&lookup)
            .complete_line(line)
    }
}

/// Returns whether parsing `line` can search the library, parse a ruleset, or compare a misspelled
/// name with very many others.
fn can_be_slow_to_parse(sender: &RoleSnapshot, line: &str) -> bool {
    let tokens = tokenize_line(line).unwrap_or_default();
    let [keyword, _first_argument, ..] = tokens.as_slice() else {
        return false;
    };
    let reads_library_or_ruleset = matches!(
        CommandKind::from_keyword(keyword),
        Some(CommandKind::Add | CommandKind::Rules | CommandKind::Define)
    );
    reads_library_or_ruleset || sender.is_large()
}

/// Returns `None` for a blank line or a comment.
fn parse_command(store: &Store, sender: &RoleSnapshot, line: &str) -> Result<Option<Command>> {
    match sender {
        RoleSnapshot::Gm(snapshot) => {
            let ruleset_directory = store.get_ruleset_directory();
            let command = run_with_lookup(store, Some(snapshot.get_table_id()), |lookup| {
                CommandParser::for_gm(snapshot.get_encounter())
                    .with_shelf(&ruleset_directory)
                    .with_library(lookup)
                    .parse_line(line)
            })?;
            Ok(command)
        }
        RoleSnapshot::Player(snapshot) if snapshot.get_player_token().is_some() => {
            Ok(CommandParser::for_player(&snapshot.encounter).parse_line(line)?)
        }
        RoleSnapshot::Player(_) => Err(Error::Forbidden("claim a character first")),
    }
}

fn get_audience(sender: &RoleSnapshot) -> Audience {
    match sender {
        RoleSnapshot::Gm(_) => Audience::Gm,
        RoleSnapshot::Player(_) => Audience::Table,
    }
}

/// Returns `command` restricted to what `sender` may do.
fn authorize_command(
    sender: &RoleSnapshot,
    command: Command,
) -> std::result::Result<Command, Refusal> {
    match sender {
        RoleSnapshot::Gm(_) => Ok(command),
        RoleSnapshot::Player(snapshot) => {
            let character_ids = snapshot.list_own_character_ids();
            view::authorize_command(&snapshot.encounter, &character_ids, command)
        }
    }
}

/// Prefixes `key` with a scope for `sender`, so that a player cannot use up or probe the keys of
/// another sender. The result is saved in the journal.
fn build_scoped_key(sender: &RoleSnapshot, key: &str) -> std::result::Result<String, Refusal> {
    if key.len() > MAX_IDEMPOTENCY_KEY_BYTES {
        return_error!(Limit, "a key has at most {MAX_IDEMPOTENCY_KEY_BYTES} bytes");
    }
    let scope = if let RoleSnapshot::Player(snapshot) = sender
        && let Some(player_token) = snapshot.get_player_token()
    {
        let secret = player_token.expose_secret();
        secret.get(..KEY_SCOPE_BYTES).unwrap_or(secret)
    } else {
        GM_KEY_SCOPE
    };
    Ok(format!("{scope} {key}"))
}
