//! The report of `ondeck import` as text.

use std::io::{self, Write};

use super::grid::{Cell, Grid};
use super::styles::{BOLD, DIM, PLAIN, YELLOW};
use crate::encoding::strip_control_characters;
use crate::export::ImportReport;
use crate::import::{CreatureSummary, EncounterSummary};
use crate::library::{ConflictPolicy, NameConflict};
use crate::strings;

/// Names the ruleset only if it is not `expected_ruleset_id`.
pub fn write_import_report(
    output: &mut impl Write,
    report: &ImportReport,
    expected_ruleset_id: &str,
) -> io::Result<()> {
    match &report.export {
        Some(export_summary) => writeln!(output, "An ondeck export with {export_summary}")?,
        None => write_summary(output, report, expected_ruleset_id)?,
    }
    let saved_message = report.saved.as_deref().unwrap_or("Nothing was saved");
    writeln!(output, "{saved_message}")
}

fn write_summary(
    output: &mut impl Write,
    report: &ImportReport,
    expected_ruleset_id: &str,
) -> io::Result<()> {
    let summary = &report.summary;
    if !summary.creatures.is_empty() {
        write!(output, "{}", build_creature_grid(&summary.creatures))?;
    }
    if !summary.encounters.is_empty() {
        write!(output, "{}", build_encounter_grid(&summary.encounters))?;
    }
    if let Some(party) = &report.party {
        let members = strings::format_count(party.combatant_count, "PC");
        writeln!(output, "The party {} has {members}", party.name)?;
    }
    let conflict_warnings = report.conflicts.iter().map(format_conflict);
    for warning in summary.warnings.iter().cloned().chain(conflict_warnings) {
        let warning = strip_control_characters(&warning);
        writeln!(output, "{YELLOW}! {warning}{YELLOW:#}")?;
    }
    if report.ruleset_id != expected_ruleset_id {
        writeln!(
            output,
            "{DIM}Read for the rules {}{DIM:#}",
            report.ruleset_id
        )?;
    }
    if let Some(encoding) = summary
        .encoding
        .as_ref()
        .filter(|_| summary.is_encoding_guessed)
    {
        writeln!(
            output,
            "{DIM}Read as {encoding}; if accents look wrong, give --encoding{DIM:#}"
        )?;
    }
    writeln!(output, "{BOLD}{}{BOLD:#}", summary.format_counts())
}

fn format_conflict(conflict: &NameConflict) -> String {
    let name = &conflict.saved_name;
    match conflict.resolution {
        ConflictPolicy::Replace => format!("{name} replaces the one in the library"),
        ConflictPolicy::KeepBoth => format!("{name} has a number, because its name is taken"),
    }
}

fn build_creature_grid(creatures: &[CreatureSummary]) -> Grid {
    let mut grid = Grid::default();
    grid.add_row([
        Cell::align_left("Name", DIM),
        Cell::align_left("Side", DIM),
        Cell::align_right("Modifier", DIM),
        Cell::align_right("DEX", DIM),
        Cell::align_right("HP", DIM),
        Cell::align_right("AC", DIM),
    ]);
    for creature in creatures {
        grid.add_row([
            Cell::align_left(strip_control_characters(&creature.name), PLAIN),
            Cell::align_left(creature.side.to_string(), PLAIN),
            build_number_cell(creature.modifier.map(|modifier| format!("{modifier:+}"))),
            build_number_cell(creature.dex),
            build_number_cell(creature.hp),
            build_number_cell(creature.ac),
        ]);
    }
    grid
}

fn build_number_cell(value: Option<impl ToString>) -> Cell {
    match value {
        Some(value) => Cell::align_right(value.to_string(), PLAIN),
        None => Cell::align_right("-", DIM),
    }
}

fn build_encounter_grid(encounters: &[EncounterSummary]) -> Grid {
    let mut grid = Grid::default();
    grid.add_row([
        Cell::align_left("Encounter", DIM),
        Cell::align_right("Combatants", DIM),
    ]);
    for encounter in encounters {
        grid.add_row([
            Cell::align_left(strip_control_characters(&encounter.name), PLAIN),
            Cell::align_right(encounter.combatant_count.to_string(), PLAIN),
        ]);
    }
    grid
}
