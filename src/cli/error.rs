//! The errors of the command-line interface, and their exit codes.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::string::FromUtf8Error;

use rustyline::error::ReadlineError;

use crate::api::ApiError;
use crate::encounter::Refusal;
use crate::export::ImportError;
use crate::odds::OddsError;
use crate::rules::RulesetLoadError;
use crate::store::{self, FightId};
use crate::{library, strings, table};

/// The exit code for invalid arguments, which clap also uses.
const USAGE_EXIT_CODE: u8 = 2;

pub(super) type CliResult<T> = Result<T, CliError>;

/// An invalid argument, or an input file that cannot be read.
#[derive(Debug, thiserror::Error)]
pub(super) enum UsageError {
    #[error("there is no home folder to save in; name a folder with --data")]
    NoDataDirectory,
    #[error("cannot read {}: {source}", path.display())]
    UnreadableInput { path: PathBuf, source: io::Error },
    #[error(transparent)]
    UnreadableRuleset(RulesetLoadError),
    #[error("name a file to check; the data folder has no rulesets of your own")]
    NoRulesetToCheck,
    #[error("--as takes gm, table or a PC, and the script has no PC `{viewer}`")]
    UnknownViewer { viewer: String },
}

/// The reason why a subcommand or a REPL command failed.
///
/// Each message includes that of its source, because only the top-level message is printed.
#[derive(Debug, thiserror::Error)]
pub(super) enum CliError {
    #[error(transparent)]
    Usage(#[from] UsageError),

    // Errors of other modules that need no context.
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Utf8(#[from] FromUtf8Error),
    #[error(transparent)]
    Readline(#[from] ReadlineError),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    RulesetLoad(#[from] RulesetLoadError),
    #[error(transparent)]
    Odds(#[from] OddsError),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Table(#[from] table::Error),
    #[error(transparent)]
    Library(#[from] library::Error),
    #[error(transparent)]
    Pack(#[from] library::PackError),

    // The API client.
    #[error("the server does not answer: {0}")]
    Transport(#[source] axum::BoxError),
    #[error("{}", .0.message)]
    Api(ApiError),

    // `serve`.
    #[error("{source}. It is serving at {url}")]
    AlreadyServing { url: String, source: store::Error },
    #[error("port {port} is in use; pick another with --bind, or leave it to ondeck")]
    PortInUse { port: u16, source: io::Error },
    #[error("cannot listen on {address}: {source}")]
    Listen {
        address: SocketAddr,
        source: io::Error,
    },

    // `run` and `odds`.
    #[error("{}, line {line_number}: {source}", path.display())]
    ScriptLine {
        path: PathBuf,
        line_number: usize,
        source: Refusal,
    },

    // `import`.
    #[error("cannot import {}: {source}", path.display())]
    Import {
        path: PathBuf,
        source: Box<CliError>,
    },
    #[error(transparent)]
    InvalidImportFile(#[from] ImportError),
    #[error("nothing in it could be read")]
    EmptyImport,

    // `export`.
    #[error("nothing is saved in {}", data_directory.display())]
    NoDatabase { data_directory: PathBuf },
    #[error("there is no fight {0}")]
    UnknownFight(FightId),
    #[error("cannot make {}: {source}", path.display())]
    CreateFile { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}", path.display())]
    WriteFile { path: PathBuf, source: io::Error },
    #[error(
        "the database is damaged. The export holds everything but {}",
        strings::format_list(unreadable_parts, "and")
    )]
    PartialExport { unreadable_parts: Vec<String> },

    // `backups`.
    #[error("{0}")]
    RestoreFailed(String),
    #[error("the running server did not restart after the restore; see its terminal")]
    RestartTimeout,

    // The REPL.
    #[error("this game has no command `{topic}`")]
    UnknownHelpTopic { topic: String },
    #[error("nobody in the fight is called `{name}`")]
    UnknownCombatant { name: String },
    #[error("`forget` takes the number that `library` shows, such as @12")]
    InvalidItemId,
    #[error("a pack's creatures are read-only; `ondeck bestiary remove {0}` removes them all")]
    ReadOnlyPack(library::PackId),
    #[error("`log` takes a number that `fights` shows")]
    InvalidFightId,
}

impl CliError {
    pub fn get_exit_code(&self) -> ExitCode {
        match self {
            Self::Usage(_) => ExitCode::from(USAGE_EXIT_CODE),
            _ => ExitCode::FAILURE,
        }
    }

    pub fn is_broken_pipe(&self) -> bool {
        matches!(self, Self::Io(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}
