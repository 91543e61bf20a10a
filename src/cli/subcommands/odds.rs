//! `ondeck odds`: prints the exact distribution of the turn order that a script sets up.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use crate::cli::data_directory::DataDirectoryArgs;
use crate::cli::error::{CliError, CliResult};
use crate::cli::input::read_text;
use crate::cli::output::styles::{BOLD, DIM, PLAIN};
use crate::cli::output::{Cell, Grid, write_json_line};
use crate::cli::script_runner::ScriptRunner;
use crate::odds::{CombatantOdds, Moment, Odds, format_percent};

/// The number of probability columns that fit a terminal. JSON output has all of them.
const MAX_COLUMNS: usize = 14;

#[derive(Args)]
pub struct OddsArgs {
    /// A script that picks the rules and adds the combatants, or - for standard input
    file: PathBuf,
    /// Ignore the rolls that the script pays
    #[arg(long)]
    fresh: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    data_directory: DataDirectoryArgs,
}

/// A table of probabilities with one row for each combatant.
struct MatrixLayout {
    title: &'static str,
    /// Precedes the 1-based number in each column's heading.
    heading_prefix: &'static str,
    get_probabilities: fn(&CombatantOdds) -> &[f64],
}

const POSITION_MATRIX: MatrixLayout = MatrixLayout {
    title: "Place",
    heading_prefix: "",
    get_probabilities: |combatant| &combatant.places,
};
const PRECEDENCE_MATRIX: MatrixLayout = MatrixLayout {
    title: "Goes before",
    heading_prefix: "#",
    get_probabilities: |combatant| &combatant.before,
};

pub fn print_odds(args: &OddsArgs) -> CliResult<ExitCode> {
    let script = read_text(&args.file)?;
    let resolver = args.data_directory.build_ruleset_resolver();
    let mut runner = ScriptRunner::new(resolver.with_script_path(&args.file), None);
    for (line_number, line) in (1..).zip(script.lines()) {
        runner
            .execute_line(line)
            .map_err(|source| CliError::ScriptLine {
                path: args.file.clone(),
                line_number,
                source,
            })?;
    }
    let moment = if args.fresh {
        Moment::Fresh
    } else {
        Moment::Now
    };
    let odds = Odds::calculate(runner.get_encounter(), moment)?;
    if args.json {
        let mut output = BufWriter::new(io::stdout().lock());
        write_json_line(&mut output, &odds)?;
        output.flush()?;
    } else {
        let positions = build_matrix(&odds, &POSITION_MATRIX);
        let precedences = build_matrix(&odds, &PRECEDENCE_MATRIX);
        write!(anstream::stdout(), "{positions}\n{precedences}")?;
    }
    Ok(ExitCode::SUCCESS)
}

fn build_matrix(odds: &Odds, layout: &MatrixLayout) -> Grid {
    let column_count = odds.combatants.len().min(MAX_COLUMNS);
    let mut headings = vec![
        Cell::align_left("", PLAIN),
        Cell::align_left(layout.title, BOLD),
    ];
    for column_number in 1..=column_count {
        let heading = format!("{}{column_number}", layout.heading_prefix);
        headings.push(Cell::align_right(heading, BOLD));
    }
    if odds.combatants.len() > MAX_COLUMNS {
        headings.push(Cell::align_left("…", DIM));
    }
    let mut grid = Grid::default();
    grid.add_row(headings);
    for (row_number, combatant) in (1..).zip(&odds.combatants) {
        let mut cells = vec![
            Cell::align_right(format!("#{row_number}"), DIM),
            Cell::align_left(&combatant.name, PLAIN),
        ];
        let probabilities = (layout.get_probabilities)(combatant);
        for &probability in probabilities.iter().take(column_count) {
            cells.push(build_probability_cell(probability));
        }
        grid.add_row(cells);
    }
    grid
}

fn build_probability_cell(probability: f64) -> Cell {
    let percentage = format_percent(probability);
    if percentage == "0%" {
        Cell::align_right("·", DIM)
    } else {
        Cell::align_right(percentage, PLAIN)
    }
}
