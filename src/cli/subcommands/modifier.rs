//! `ondeck modifier`: calculates an initiative modifier, or searches a ruleset's catalogue.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Args;
use serde::Serialize;

use crate::cli::data_directory::DataDirectoryArgs;
use crate::cli::error::CliResult;
use crate::cli::output::styles::{BOLD, DIM, PLAIN, YELLOW};
use crate::cli::output::{Cell, Grid, write_json_line};
use crate::encoding;
use crate::language::apply_keys_to_sheet;
use crate::rules::{BuiltIn, ModifierBreakdown, ModifierTerm, Ruleset, Sheet, Shelf, Side};

#[derive(Args)]
pub struct ModifierArgs {
    /// The keys of `add`, such as dex=16 with="Improved Initiative" bonus=+2:luck
    #[arg(value_name = "KEY=VALUE")]
    keys: Vec<String>,
    /// The ruleset, by its id or its file
    #[arg(long, value_name = "ID", default_value = BuiltIn::DEFAULT_RULESET_ID)]
    rules: String,
    /// List the catalogue's entries with this in their name instead
    #[arg(long, value_name = "TEXT", conflicts_with = "keys")]
    #[arg(num_args = 0..=1, default_missing_value = "")]
    search: Option<String>,
    /// List the entries of this kind instead: feat, trait, spell and so on
    #[arg(long, conflicts_with = "keys")]
    kind: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data_directory: DataDirectoryArgs,
}

/// A catalogue entry as it is printed.
#[derive(Serialize)]
struct EntryOutput<'a> {
    name: &'a str,
    kind: &'a str,
    book: Option<&'a str>,
    #[serde(rename = "does")]
    description: String,
}

pub fn run_calculator(args: &ModifierArgs) -> CliResult<ExitCode> {
    let resolver = args.data_directory.build_ruleset_resolver();
    let rules = resolver.find(&args.rules)?;
    if args.search.is_some() || args.kind.is_some() {
        search_catalogue(args, &rules)
    } else {
        print_modifier(args, &rules)
    }
}

/// Prints the matching entries. Like `grep`, it exits with a failure if there are none.
fn search_catalogue(args: &ModifierArgs, rules: &Ruleset) -> CliResult<ExitCode> {
    let name_filter = args.search.as_deref().unwrap_or_default();
    let kind_filter = args.kind.as_deref().unwrap_or_default();
    let entries: Vec<EntryOutput> = rules
        .search_entries(name_filter, kind_filter)
        .into_iter()
        .map(|entry| EntryOutput {
            name: &entry.name,
            kind: &entry.kind,
            book: entry.book.as_deref(),
            description: rules.describe_entry(entry),
        })
        .collect();
    let mut output = anstream::stdout().lock();
    if args.json {
        write_json_line(&mut output, &entries)?;
    } else {
        for entry in &entries {
            write_entry(&mut output, entry)?;
        }
    }
    if entries.is_empty() {
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

fn write_entry(output: &mut impl Write, entry: &EntryOutput) -> io::Result<()> {
    let origin = match entry.book {
        Some(book) => format!("{}, {book}", entry.kind),
        None => entry.kind.into(),
    };
    writeln!(output, "{BOLD}{}{BOLD:#}  {DIM}{origin}{DIM:#}", entry.name)?;
    writeln!(output, "    {}", entry.description)
}

fn print_modifier(args: &ModifierArgs, rules: &Ruleset) -> CliResult<ExitCode> {
    let keys: Vec<String> = args
        .keys
        .iter()
        .map(|key| encoding::strip_control_characters(key))
        .collect();
    let sheet = apply_keys_to_sheet(rules, Side::Pc, &Sheet::default(), &keys)?;
    let breakdown = rules.calculate(Side::Pc, &sheet);
    let mut output = anstream::stdout().lock();
    if args.json {
        write_json_line(&mut output, &breakdown)?;
    } else {
        write_breakdown(&mut output, &breakdown)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn write_breakdown(output: &mut impl Write, breakdown: &ModifierBreakdown) -> io::Result<()> {
    let mut grid = Grid::default();
    for term in &breakdown.parts {
        grid.add_row(build_term_cells(term));
    }
    let total_label = if breakdown.missing_stats.is_empty() {
        "total"
    } else {
        "total so far"
    };
    grid.add_row([
        Cell::align_right(format!("{:+}", breakdown.total), BOLD),
        Cell::align_left(total_label, BOLD),
        Cell::align_left(&breakdown.roll, PLAIN),
    ]);
    write!(output, "{grid}")?;
    for reminder in &breakdown.reminders {
        writeln!(output, "{YELLOW}! {reminder}{YELLOW:#}")?;
    }
    Ok(())
}

/// A term that does not count towards the total is dimmed, and its value is in parentheses.
fn build_term_cells(term: &ModifierTerm) -> Vec<Cell> {
    let style = if term.is_counted { PLAIN } else { DIM };
    let value_text = match term.value {
        Some(value) if term.is_counted => format!("{value:+}"),
        Some(value) => format!("({value:+})"),
        None => String::new(),
    };
    vec![
        Cell::align_right(value_text, style),
        Cell::align_left(&term.source, style),
        Cell::align_left(term.format_remarks(), DIM),
    ]
}
