//! `ondeck rules`: lists, shows and validates rulesets.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{Args, Subcommand};

use crate::api::RulesetResponse;
use crate::cli::data_directory::DataDirectoryArgs;
use crate::cli::error::{CliResult, UsageError};
use crate::cli::input::read_text;
use crate::cli::output::styles::{BOLD, PLAIN, RED};
use crate::cli::output::{Cell, Grid, print_error, write_json_line};
use crate::cli::ruleset_resolver::RulesetResolver;
use crate::encoding::strip_control_characters;
use crate::rules::schema::RulesetFile;
use crate::rules::{BuiltIn, Ruleset, Shelf};
use crate::store::RulesetDirectory;

#[derive(Args)]
pub struct RulesArgs {
    #[command(subcommand)]
    command: RulesCommand,
    #[command(flatten)]
    data_directory: DataDirectoryArgs,
}

#[derive(Subcommand)]
enum RulesCommand {
    /// List the rulesets
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a ruleset's file, headed by what it does in plain words
    Show {
        /// The ruleset, by its id or its file
        id: String,
    },
    /// Report every fault of ruleset files, or else what they do
    Check {
        /// Files or ids; - for standard input [default: your own, in the data folder]
        files: Vec<String>,
    },
    /// Print the JSON Schema of a ruleset file, for editors
    Schema,
}

pub fn run_rules_command(args: &RulesArgs) -> CliResult<ExitCode> {
    let resolver = args.data_directory.build_ruleset_resolver();
    let output = &mut anstream::stdout().lock();
    match &args.command {
        RulesCommand::List { json: true } => write_json_list(output, &resolver)?,
        RulesCommand::List { json: false } => write_text_list(output, &resolver)?,
        RulesCommand::Show { id } => write_ruleset(output, &resolver, id)?,
        RulesCommand::Check { files } if files.is_empty() => {
            return check_rulesets(output, &resolver, &list_custom_ruleset_ids(&resolver));
        }
        RulesCommand::Check { files } => return check_rulesets(output, &resolver, files),
        RulesCommand::Schema => {
            let schema = schemars::schema_for!(RulesetFile).to_value();
            writeln!(output, "{schema:#}")?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn write_json_list(output: &mut impl Write, resolver: &RulesetResolver) -> io::Result<()> {
    let rulesets: Vec<RulesetResponse> = resolver
        .list_rulesets()
        .iter()
        .map(|rules| RulesetResponse::from(rules.as_ref()))
        .collect();
    write_json_line(output, &rulesets)
}

fn write_text_list(output: &mut impl Write, resolver: &RulesetResolver) -> io::Result<()> {
    let mut grid = Grid::default();
    for id in resolver.list_ids() {
        let description = match resolver.find(&id) {
            Ok(rules) if rules.get_description().is_empty() => {
                Cell::align_left(rules.get_name(), PLAIN)
            }
            Ok(rules) => Cell::align_left(rules.get_description(), PLAIN),
            Err(_) => Cell::align_left("has faults; see `ondeck rules check`", RED),
        };
        grid.add_row([Cell::align_left(id, BOLD), description]);
    }
    write!(output, "{grid}")
}

/// Writes the source of the ruleset `reference`, after its summary as TOML comments.
fn write_ruleset(
    output: &mut impl Write,
    resolver: &RulesetResolver,
    reference: &str,
) -> CliResult<()> {
    for line in resolver.find(reference)?.summary() {
        writeln!(output, "# {line}")?;
    }
    let source = read_ruleset_source(resolver, reference)?;
    write!(output, "\n{}", strip_control_characters(&source))?;
    Ok(())
}

/// Lists the ids of the rulesets in the data directory.
fn list_custom_ruleset_ids(resolver: &RulesetResolver) -> Vec<String> {
    let mut ids = resolver.list_ids();
    ids.retain(|id| resolver.find_file(id).is_some());
    ids
}

/// Writes the summary of each valid ruleset, and prints the diagnostics of each invalid one.
fn check_rulesets(
    output: &mut impl Write,
    resolver: &RulesetResolver,
    references: &[String],
) -> CliResult<ExitCode> {
    if references.is_empty() {
        return Err(UsageError::NoRulesetToCheck.into());
    }
    let mut exit_code = ExitCode::SUCCESS;
    for reference in references {
        let source = read_ruleset_source(resolver, reference)?;
        let file_name = match resolver.find_file(reference) {
            Some(path) => path.display().to_string(),
            None => reference.clone(),
        };
        match Ruleset::parse(reference, &source) {
            Ok(rules) => {
                let file_name = strip_control_characters(&file_name);
                writeln!(output, "{BOLD}{file_name} is fine.{BOLD:#}")?;
                for line in rules.summary() {
                    writeln!(output, "  {line}")?;
                }
            }
            Err(faults) => {
                print_error(faults.render_diagnostics(&file_name, &source));
                exit_code = ExitCode::FAILURE;
            }
        }
    }
    Ok(exit_code)
}

/// Reads the TOML of `reference`. An unknown id is taken for `-` or a file with no extension.
fn read_ruleset_source(resolver: &RulesetResolver, reference: &str) -> Result<String, UsageError> {
    if let Some(path) = resolver.find_file(reference) {
        RulesetDirectory::read_source(&path).map_err(UsageError::UnreadableRuleset)
    } else if let Some(source) = BuiltIn::find_source(reference) {
        Ok(source.into())
    } else {
        read_text(Path::new(reference))
    }
}
