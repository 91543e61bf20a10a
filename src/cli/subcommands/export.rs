//! `ondeck export`: writes all saved data as JSON, or the log of one fight as Markdown.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use crate::cli::data_directory::DataDirectoryArgs;
use crate::cli::error::{CliError, CliResult};
use crate::cli::input::is_standard_stream;
use crate::cli::termination::exit_on_termination_signal;
use crate::export::PartialExport;
use crate::store::{self, FightId, Store};
use crate::table::FightReport;

#[derive(Args)]
pub struct ExportArgs {
    /// The file to write, which must be new [default: standard output]
    file: Option<PathBuf>,
    /// Write this fight's log as Markdown instead; `fights` at the prompt shows the numbers
    #[arg(id = "log", long = "log", value_name = "NUMBER")]
    log_fight_id: Option<FightId>,
    #[command(flatten)]
    data_directory: DataDirectoryArgs,
}

pub fn export_data(args: &ExportArgs) -> CliResult<ExitCode> {
    let data_directory = args.data_directory.resolve_path()?;
    if !Store::exists_in(&data_directory) {
        return Err(CliError::NoDatabase { data_directory });
    }
    // A read-only store works beside a running server, and on a full or read-only disk.
    let store = Store::open_read_only(&data_directory)?;
    let output_path = args.file.as_deref();
    match args.log_fight_id {
        Some(fight_id) => export_fight_log(&store, fight_id, output_path)?,
        None => export_database(&store, output_path)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes everything that is readable, and then fails if any part of `store` was not.
fn export_database(store: &Store, output_path: Option<&Path>) -> CliResult<()> {
    let PartialExport {
        export,
        unreadable_parts,
    } = PartialExport::from_store(store)?;
    write_output(output_path, &serde_json::to_vec(&export)?)?;
    if !unreadable_parts.is_empty() {
        return Err(CliError::PartialExport { unreadable_parts });
    }
    Ok(())
}

fn export_fight_log(store: &Store, fight_id: FightId, output_path: Option<&Path>) -> CliResult<()> {
    let Some(table_id) = store.find_table_id(fight_id)? else {
        return Err(CliError::UnknownFight(fight_id));
    };
    let report = FightReport::load(store, table_id, fight_id)?;
    write_output(output_path, report.format_markdown().as_bytes())
}

/// Writes `bytes` to `output_path`, or to standard output if that is `None` or `-`.
fn write_output(output_path: Option<&Path>, bytes: &[u8]) -> CliResult<()> {
    if let Some(path) = output_path
        && !is_standard_stream(path)
    {
        return write_new_file(path, bytes);
    }
    let mut output = io::stdout().lock();
    output.write_all(bytes)?;
    Ok(output.flush()?)
}

/// Creates `path` atomically, so that a truncated file is never mistaken for a backup.
///
/// Fails if `path` exists.
fn write_new_file(path: &Path, bytes: &[u8]) -> CliResult<()> {
    exit_on_termination_signal(None)?;
    store::create_atomically(path, bytes).map_err(|source| {
        let path = path.into();
        match source.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                CliError::WriteFile { path, source }
            }
            _ => CliError::CreateFile { path, source },
        }
    })
}
