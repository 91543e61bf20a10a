//! `ondeck bestiary`: lists, installs and removes the bestiary packs.
//!
//! It takes no lock. A running server finds the changed file at its next search.

use std::io;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};
use strum::VariantArray;

use crate::cli::data_directory::DataDirectoryArgs;
use crate::cli::error::CliResult;
use crate::cli::output::styles::{BOLD, DIM, PLAIN, RED};
use crate::cli::output::{Cell, Grid, print_line, write_json_line};
use crate::cli::termination::exit_on_termination_signal;
use crate::library::{PackId, PackManager, PackSource, PackState, PackStatus};
use crate::strings;

const PROGRESS_TEMPLATE: &str = "Downloading {wide_bar} {decimal_bytes} of {decimal_total_bytes}";
const BYTES_PER_MEGABYTE: f64 = 1e6;

#[derive(Args)]
pub struct BestiaryArgs {
    #[command(subcommand)]
    command: BestiaryCommand,
    #[command(flatten)]
    data_directory: DataDirectoryArgs,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum BestiaryCommand {
    /// List the packs, and whether each is installed
    List,
    /// Download a pack, check it and install it
    Install {
        #[command(flatten)]
        pack: PackArgument,
        /// A mirror with the pack's files [default: ONDECK_BESTIARY_MIRROR, or else GitHub]
        #[arg(id = "from", long = "from", value_name = "DIR|URL")]
        mirror: Option<PackSource>,
    },
    /// Remove an installed pack
    Remove(PackArgument),
    /// Print a pack's credit and licence
    Licence(PackArgument),
}

#[derive(Args)]
struct PackArgument {
    /// The pack
    #[arg(value_name = "ID", ignore_case = true, value_parser = build_pack_id_parser())]
    pack_id: PackId,
}

fn build_pack_id_parser() -> impl TypedValueParser<Value = PackId> {
    let pack_ids = PackId::VARIANTS.iter().map(<&str>::from);
    PossibleValuesParser::new(pack_ids).try_map(|text| text.parse::<PackId>())
}

pub fn run_bestiary_command(args: &BestiaryArgs) -> CliResult<ExitCode> {
    let manager = PackManager::new(&args.data_directory.resolve_path()?);
    let (json, text) = match &args.command {
        BestiaryCommand::List => {
            let statuses = manager.list_statuses()?;
            (
                serde_json::to_value(&statuses)?,
                render_pack_list(&statuses),
            )
        }
        BestiaryCommand::Install { pack, mirror } => {
            let source = mirror.clone().unwrap_or_else(PackSource::from_environment);
            let status = install_with_progress(&manager, pack.pack_id, &source)?;
            (
                serde_json::to_value(&status)?,
                render_installed_pack(&status),
            )
        }
        BestiaryCommand::Remove(pack) => {
            let status = manager.remove_pack(pack.pack_id)?;
            (
                serde_json::to_value(&status)?,
                format!("Removed {}.", status.title),
            )
        }
        BestiaryCommand::Licence(pack) => {
            let text = manager.format_licence(pack.pack_id);
            (serde_json::json!({ "text": text }), text)
        }
    };
    if args.json {
        write_json_line(&mut io::stdout(), &json)?;
    } else {
        print_line(text.trim_end())?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The progress bar is drawn on standard error, and only if that is a terminal.
fn install_with_progress(
    manager: &PackManager,
    pack_id: PackId,
    source: &PackSource,
) -> CliResult<PackStatus> {
    exit_on_termination_signal(None)?;
    let style = ProgressStyle::with_template(PROGRESS_TEMPLATE);
    let progress_bar = ProgressBar::new(manager.get_status(pack_id)?.download_bytes)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    progress_bar.tick();
    let result = manager.install_pack(pack_id, source, |size| progress_bar.set_position(size));
    progress_bar.finish_and_clear();
    Ok(result?)
}

fn render_pack_list(statuses: &[PackStatus]) -> String {
    let mut grid = Grid::default();
    let mut footer = String::new();
    for status in statuses {
        let megabytes = status.download_bytes as f64 / BYTES_PER_MEGABYTE;
        let state_cell = match &status.state {
            PackState::Installed => Cell::align_left("installed", BOLD),
            PackState::Damaged { message } => {
                footer += &format!("{RED}{message}{RED:#}\n");
                Cell::align_left("damaged", RED)
            }
            PackState::Available | PackState::Installing { .. } | PackState::Failed { .. } => {
                Cell::align_left(format!("{megabytes:.1} MB to download"), PLAIN)
            }
        };
        grid.add_row([
            Cell::align_left(status.id.to_string(), BOLD),
            Cell::align_right(format_creature_count(status), PLAIN),
            state_cell,
            Cell::align_left(&status.licence, DIM),
        ]);
    }
    format!("{grid}{footer}{DIM}`ondeck bestiary install ID` downloads one.{DIM:#}")
}

fn render_installed_pack(status: &PackStatus) -> String {
    let PackStatus {
        id,
        title,
        credit,
        licence,
        licence_url,
        ..
    } = status;
    let creature_count = format_creature_count(status);
    format!(
        "{BOLD}Installed {title}: {creature_count}.{BOLD:#}\n{credit}\n\
         Licence: {licence} ({licence_url})\n\
         {DIM}`ondeck bestiary licence {id}` prints the licence again.{DIM:#}"
    )
}

fn format_creature_count(status: &PackStatus) -> String {
    strings::format_count(status.creature_count as i64, "creature")
}
