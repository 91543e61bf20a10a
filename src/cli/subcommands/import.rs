//! `ondeck import`: parses a file, saves its content, and prints a report.
//!
//! Every import is a [`PendingImport`]. It runs in this process, unless a server owns the data
//! directory and therefore has to run it.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use crate::api::paths::{ImportPath, format_url};
use crate::api::{ImportQuery, ItemEdits};
use crate::backup::{BackupReason, back_up_before_change};
use crate::cli::client::{ApiClient, DataDirectoryAccess};
use crate::cli::data_directory::DataDirectoryArgs;
use crate::cli::error::{CliError, CliResult};
use crate::cli::input::{is_standard_stream, read_bytes};
use crate::cli::output::{print_notice, write_import_report, write_json_line};
use crate::cli::ruleset_resolver::{RulesetSource, is_file_path};
use crate::cli::termination::exit_on_termination_signal;
use crate::export::{Export, ImportError, ImportOptions, ImportReport, ItemEdit, PendingImport};
use crate::import::TextEncoding;
use crate::library::{ConflictPolicy, RulesetUpload};
use crate::rules::{BuiltIn, Side};
use crate::store::{RulesetDirectory, Store};
use crate::strings;
use crate::table::TableService;

#[derive(Args)]
pub struct ImportArgs {
    /// Stat blocks as text, a spreadsheet, a file from another tool, or an export; - for standard
    /// input
    file: PathBuf,
    /// The ruleset to read it for [default: the game that its content tells, else pathfinder]
    #[arg(long, value_name = "ID")]
    rules: Option<String>,
    /// The encoding of a text file, such as windows-1252 [default: detected]
    #[arg(long, value_name = "NAME")]
    encoding: Option<TextEncoding>,
    /// pc, ally or enemy: the side of every creature, or of those called NAME; can be repeated
    #[arg(long = "side", value_name = "[NAME=]SIDE", value_parser = parse_side_argument)]
    sides: Vec<SideArgument>,
    /// Save what the file calls OLD as NEW; can be repeated
    #[arg(long = "rename", value_name = "OLD=NEW", value_parser = parse_rename_argument)]
    renames: Vec<ItemEdit>,
    /// Also save the PCs as a party; in a file with none, everyone is one
    #[arg(long, value_name = "NAME")]
    party: Option<String>,
    /// replace or keep-both, where a name is taken [default: replace only what came from a file
    /// of the same name]
    #[arg(long, value_name = "CHOICE", hide_possible_values = true)]
    on_conflict: Option<ConflictPolicy>,
    /// Only show what was read
    #[arg(long)]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data_directory: DataDirectoryArgs,
}

#[derive(Clone)]
struct SideArgument {
    /// `None` for every creature.
    name: Option<String>,
    side: Side,
}

fn parse_side_argument(argument: &str) -> Result<SideArgument, &'static str> {
    let (name, keyword) = match argument.rsplit_once('=') {
        Some((name, keyword)) => (Some(name.to_owned()), keyword),
        None => (None, argument),
    };
    match strings::fold_case(keyword).parse() {
        Ok(Side::Event) | Err(_) => Err("a side is pc, ally or enemy"),
        Ok(side) => Ok(SideArgument { name, side }),
    }
}

fn parse_rename_argument(argument: &str) -> Result<ItemEdit, &'static str> {
    let (old_name, new_name) = argument.split_once('=').ok_or("write it as OLD=NEW")?;
    Ok(ItemEdit {
        name: Some(new_name.to_owned()),
        ..ItemEdit::for_name(old_name)
    })
}

impl ImportArgs {
    fn build_query(&self) -> ImportQuery {
        let file_name = self.file.file_name().unwrap_or_default();
        let source = if is_standard_stream(Path::new(file_name)) {
            String::new()
        } else {
            file_name.to_string_lossy().into_owned()
        };
        let mut common_side = None;
        let mut edits = self.renames.clone();
        for SideArgument { name, side } in &self.sides {
            match name {
                Some(name) => edits.push(ItemEdit {
                    side: Some(*side),
                    ..ItemEdit::for_name(name)
                }),
                None => common_side = Some(*side),
            }
        }
        ImportQuery {
            dry_run: self.dry_run,
            rules: self.rules.clone(),
            source,
            table: None,
            encoding: self.encoding,
            side: common_side,
            party: self.party.clone(),
            on_conflict: self.on_conflict,
            edits: Some(ItemEdits(edits)),
        }
    }

    fn get_expected_ruleset_id(&self) -> &str {
        self.rules.as_deref().unwrap_or(BuiltIn::DEFAULT_RULESET_ID)
    }

    /// Prefixes `error` with "cannot import FILE".
    fn add_error_context(&self, error: CliError) -> CliError {
        CliError::Import {
            path: self.file.clone(),
            source: Box::new(error),
        }
    }
}

pub fn import_file(args: &ImportArgs) -> CliResult<ExitCode> {
    let bytes = read_bytes(&args.file, Export::get_size_limit)?;
    let report = if args.dry_run {
        preview_import(args, &bytes)?
    } else {
        save_import(args, &bytes).map_err(|error| args.add_error_context(error))?
    };
    let mut output = BufWriter::new(anstream::stdout().lock());
    if args.json {
        write_json_line(&mut output, &report)?;
    } else {
        write_import_report(&mut output, &report, args.get_expected_ruleset_id())?;
    }
    output.flush()?;
    if report.export.is_none() && report.summary.is_empty() {
        return Err(args.add_error_context(CliError::EmptyImport));
    }
    Ok(ExitCode::SUCCESS)
}

/// Parses `bytes` without locking or creating the data directory.
fn preview_import(args: &ImportArgs, bytes: &[u8]) -> CliResult<ImportReport> {
    let resolver = args.data_directory.build_ruleset_resolver();
    let pending_import = match PendingImport::parse(bytes, &args.build_query().into(), &resolver) {
        Ok(pending_import) => pending_import,
        Err(ImportError::Ruleset(error)) => return Err(error.into()),
        Err(error) => return Err(args.add_error_context(error.into())),
    };
    // Where there is no library to read, no name is taken.
    let data_directory = args.data_directory.resolve_path().ok();
    match data_directory.and_then(|directory| Store::open_read_only(&directory).ok()) {
        Some(store) => Ok(pending_import.into_compared_preview(&store)?),
        None => Ok(pending_import.into_preview()),
    }
}

/// Saves the content of `bytes`. Library items refer to their ruleset by id, so a ruleset file
/// that `--rules` names is copied into the data directory first.
fn save_import(args: &ImportArgs, bytes: &[u8]) -> CliResult<ImportReport> {
    let data_directory = args.data_directory.resolve_path()?;
    let query = args.build_query();
    exit_on_termination_signal(Some(&data_directory))?;
    match DataDirectoryAccess::lock_or_find_server(&data_directory)? {
        DataDirectoryAccess::Exclusive(mut service) => {
            save_in_process(&mut service, bytes, query.into())
        }
        access @ DataDirectoryAccess::ThroughServer { .. } => {
            let client = ApiClient::from_access(&data_directory, access)?;
            save_through_server(&client, bytes, query)
        }
    }
}

fn save_in_process(
    service: &mut TableService,
    bytes: &[u8],
    mut options: ImportOptions,
) -> CliResult<ImportReport> {
    let ruleset_directory = service.get_ruleset_directory();
    if let Some(reference) = &options.ruleset_id
        && is_file_path(reference)
    {
        options.ruleset_id = Some(install_ruleset(Path::new(reference), &ruleset_directory)?);
    }
    let pending_import = PendingImport::parse(bytes, &options, &ruleset_directory)?;
    back_up_before_change(service.get_data_directory(), BackupReason::BeforeImport);
    Ok(service.run_transaction(|transaction| pending_import.save(transaction))?)
}

/// Validates the ruleset file at `path`, copies it to `ruleset_directory`, and returns its id.
fn install_ruleset(path: &Path, ruleset_directory: &RulesetDirectory) -> CliResult<String> {
    let source = RulesetSource::load_file(path)?;
    let upload = RulesetUpload::parse(source.text.as_bytes(), &source.file_name)?;
    let replaced = upload.find_replaced_ruleset(ruleset_directory);
    upload.save(ruleset_directory)?;
    if let Some(replaced) = replaced {
        print_notice(replaced.format_notice(&upload.id));
    }
    Ok(upload.id)
}

fn save_through_server(
    client: &ApiClient,
    bytes: &[u8],
    mut query: ImportQuery,
) -> CliResult<ImportReport> {
    if let Some(reference) = &query.rules {
        query.rules = Some(client.upload_ruleset_if_file(reference)?);
    }
    client.post_bytes(format_url(&ImportPath, &query), bytes)
}
