//! Reads lines from a terminal, with history and completion, or from a pipe.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};

use super::completer::CommandCompleter;
use crate::cli::error::CliResult;
use crate::{encoding, limits};

/// A piped line is truncated to this length, at which the tokenizer still rejects it as too long.
const MAX_BUFFERED_LINE_BYTES: u64 = 2 * limits::MAX_LINE_BYTES as u64;

pub(super) enum LineReader<'a> {
    Terminal {
        editor: Box<Editor<CommandCompleter<'a>, DefaultHistory>>,
        history_path: PathBuf,
    },
    Pipe,
}

impl<'a> LineReader<'a> {
    /// Reads from standard input. `completer` and `history_path` apply only if it is a terminal.
    pub fn new(completer: CommandCompleter<'a>, history_path: PathBuf) -> CliResult<Self> {
        if !io::stdin().is_terminal() {
            return Ok(Self::Pipe);
        }
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .auto_add_history(true)
            .build();
        let mut editor = Editor::with_config(config)?;
        editor.set_helper(Some(completer));
        // The file does not exist on the first run, and the REPL works without it.
        if let Err(error) = editor.load_history(&history_path) {
            tracing::debug!(%error, "starting without command history");
        }
        Ok(Self::Terminal {
            editor: Box::new(editor),
            history_path,
        })
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self, Self::Terminal { .. })
    }

    /// Returns the next line, or `None` at the end of input or on Ctrl+C.
    pub fn read_line(&mut self, prompt: &str) -> CliResult<Option<String>> {
        let Self::Terminal {
            editor,
            history_path,
        } = self
        else {
            return Ok(read_piped_line()?);
        };
        match editor.readline(prompt) {
            Ok(line) => {
                if let Err(error) = editor.append_history(history_path) {
                    tracing::warn!(%error, "cannot save the command history");
                }
                Ok(Some(line))
            }
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

fn read_piped_line() -> io::Result<Option<String>> {
    let mut stdin = io::stdin().lock();
    let mut bytes = Vec::new();
    stdin
        .by_ref()
        .take(MAX_BUFFERED_LINE_BYTES)
        .read_until(b'\n', &mut bytes)?;
    if bytes.is_empty() {
        return Ok(None);
    }
    if !bytes.ends_with(b"\n") {
        stdin.skip_until(b'\n')?;
    }
    let line = encoding::decode_text(&bytes);
    Ok(Some(line.trim_end_matches('\n').into()))
}
