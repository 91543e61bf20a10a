//! `ondeck library`: prints a stat block from the library or from an installed pack.

use std::io;
use std::process::ExitCode;

use clap::{Args, Subcommand};

use crate::cli::data_directory::DataDirectoryArgs;
use crate::cli::error::CliResult;
use crate::cli::output::{print_line, render_stat_block, write_json_line};
use crate::import::CreatureSummary;
use crate::language::preview_creature;
use crate::library::NameResolver;
use crate::rules::Shelf;
use crate::store::Store;

#[derive(Args)]
pub struct LibraryArgs {
    #[command(subcommand)]
    command: LibraryCommand,
    #[command(flatten)]
    data_directory: DataDirectoryArgs,
}

#[derive(Subcommand)]
enum LibraryCommand {
    /// Print the stat block of one creature, your own or a pack's
    Show(ShowArgs),
}

#[derive(Args)]
struct ShowArgs {
    /// The creature, as `add` takes it
    #[arg(value_name = "NAME", required = true)]
    name_words: Vec<String>,
    /// The game to find the creature for [default: any]
    #[arg(long, value_name = "ID")]
    rules: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run_library_command(args: &LibraryArgs) -> CliResult<ExitCode> {
    let LibraryCommand::Show(show_args) = &args.command;
    // A read-only store works beside a running server.
    let store = Store::open_read_only_or_empty(&args.data_directory.resolve_path()?)?;
    let shelf = args.data_directory.build_ruleset_resolver();
    let requested_rules = show_args
        .rules
        .as_deref()
        .map(|id| shelf.find(id))
        .transpose()?;
    let resolver = match &requested_rules {
        Some(rules) => NameResolver::new(&store, rules.get_id(), None),
        None => NameResolver::for_any_game(&store),
    };
    let resolved = resolver.resolve_creature(&show_args.name_words.join(" "))?;
    let rules = match requested_rules {
        Some(rules) => rules,
        None => shelf.find(&resolved.ruleset_id)?,
    };
    if show_args.json {
        write_json_line(
            &mut io::stdout(),
            &CreatureSummary::new(&resolved.creature, &rules),
        )?;
    } else {
        let view = preview_creature(&resolved.creature, &rules)?;
        print_line(render_stat_block(&view).trim_end())?;
    }
    Ok(ExitCode::SUCCESS)
}
