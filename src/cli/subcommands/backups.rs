//! `ondeck backups`: lists the automatic backups, and restores one.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::thread;
use std::time::{Duration, Instant};

use clap::{Args, Subcommand};

use crate::api::paths::{BackupsPath, RestoreBackupPath};
use crate::api::{BackupsResponse, EmptyResponse};
use crate::backup::{
    Backup, RestoreError, RestoreOutcome, RestoreSource, format_local_time, list_backups,
    restore_backup,
};
use crate::cli::client::{ApiClient, DataDirectoryAccess};
use crate::cli::data_directory::DataDirectoryArgs;
use crate::cli::error::{CliError, CliResult};
use crate::cli::output::styles::{BOLD, DIM, PLAIN, RED};
use crate::cli::output::{Cell, Grid, print_line, write_json_line};
use crate::encoding::strip_control_characters;
use crate::store;

const RESTART_POLL_INTERVAL: Duration = Duration::from_millis(100);
const RESTART_TIMEOUT: Duration = Duration::from_mins(10);

#[derive(Args)]
pub struct BackupsArgs {
    #[command(subcommand)]
    command: BackupsCommand,
    #[command(flatten)]
    data_directory: DataDirectoryArgs,
}

#[derive(Subcommand)]
enum BackupsCommand {
    /// List the backups, newest first
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Replace what is damaged from a backup; if nothing is, go back to that backup
    Restore {
        /// A backup that `list` shows; `none` only keeps what can be read [default: the last good
        /// one]
        #[arg(value_name = "ID")]
        source: Option<RestoreSource>,
    },
}

pub fn run_backups_command(args: &BackupsArgs) -> CliResult<ExitCode> {
    let data_directory = args.data_directory.resolve_path()?;
    match &args.command {
        BackupsCommand::List { json: true } => {
            write_json_line(&mut io::stdout(), &list_backups(&data_directory))?;
        }
        BackupsCommand::List { json: false } => {
            write_backup_list(&mut anstream::stdout(), &list_backups(&data_directory))?;
        }
        BackupsCommand::Restore { source } => {
            let source = source.clone().unwrap_or(RestoreSource::LastGood);
            let outcome = restore_directory(&data_directory, &source)?;
            if !outcome.is_restored {
                return Err(CliError::RestoreFailed(outcome.message));
            }
            print_line(&strip_control_characters(&outcome.message))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn write_backup_list(output: &mut impl Write, backups: &[Backup]) -> io::Result<()> {
    if backups.is_empty() {
        return writeln!(
            output,
            "There is no backup yet; ondeck takes them as you play."
        );
    }
    let mut grid = Grid::default();
    for backup in backups {
        grid.add_row([
            Cell::align_left(&backup.id, BOLD),
            Cell::align_left(format_local_time(backup.created_at), PLAIN),
            Cell::align_right(backup.format_size(), DIM),
            Cell::align_left(backup.reason.to_string(), DIM),
            Cell::align_left(if backup.is_good() { "" } else { "has damage" }, RED),
        ]);
    }
    write!(output, "{grid}")
}

fn restore_directory(data_directory: &Path, source: &RestoreSource) -> CliResult<RestoreOutcome> {
    match restore_backup(data_directory, source) {
        Err(RestoreError::Store(error @ store::Error::Locked(_))) => {
            let access = DataDirectoryAccess::find_server(data_directory)?.ok_or(error)?;
            restore_through_server(&ApiClient::from_access(data_directory, access)?, source)
        }
        result => Ok(result.into()),
    }
}

fn restore_through_server(client: &ApiClient, source: &RestoreSource) -> CliResult<RestoreOutcome> {
    let path = RestoreBackupPath {
        source: source.to_string(),
    };
    client.post_json::<EmptyResponse>(path, &())?;
    let deadline = Instant::now() + RESTART_TIMEOUT;
    loop {
        thread::sleep(RESTART_POLL_INTERVAL);
        match client.get_json_without_reconnect(BackupsPath) {
            Ok(BackupsResponse {
                is_restoring: false,
                last_restore: Some(outcome),
                ..
            }) => return Ok(outcome),
            Ok(_) | Err(CliError::Transport(_)) if Instant::now() < deadline => {}
            Ok(_) => return Err(CliError::RestartTimeout),
            Err(error) => return Err(error),
        }
    }
}
