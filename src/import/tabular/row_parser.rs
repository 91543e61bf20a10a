//! Parses one row of a table into a creature.

use super::header::{Column, Header};
use super::heading_index::ColumnKind;
use super::printed_columns::{
    PrintedColumn, SubtitleCells, apply_line_cell, apply_saves_cell, apply_subtitle,
};
use crate::creature::Creature;
use crate::import::number_parser::{
    NumberParseError, is_blank, parse_hit_points, parse_initiative_totals, parse_leading_number,
    parse_number,
};
use crate::import::pathfinder::fields::{Field, Section, apply_field, apply_line};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::text::{format_excerpt, normalize_keyword, normalize_line};
use crate::rules::schema::StatScope;
use crate::rules::{Ruleset, Side, Stat};
use crate::{limits, strings};

/// The normalized values of a Player column that do not name a player.
const NON_PLAYER_VALUES: [&str; 6] = ["gm", "dm", "npc", "no", "false", "0"];

pub(super) struct ParsedRow {
    pub creature: Creature,
    /// Defects that do not justify skipping the row.
    pub warnings: Vec<String>,
}

/// Parses `cells`, a row under `header`, and validates the creature against `rules`.
pub(super) fn parse_creature_row(
    header: &Header,
    cells: &[&str],
    rules: &Ruleset,
) -> Result<ParsedRow, RecordError> {
    let filled_cells: Vec<Cell> = header
        .columns
        .iter()
        .map(|column| Cell {
            column,
            text: column.get_cell(cells),
        })
        .filter(|cell| !is_blank(cell.text))
        .collect();
    let name = header.name_column.get_cell(cells);
    let mut parser = RowParser {
        rules,
        creature: RawCreature::new(name, determine_side(header, &filled_cells)?),
        warnings: Vec::new(),
    };
    apply_subtitle(
        &mut parser.creature,
        &collect_subtitle_cells(&filled_cells),
        rules,
    )?;
    for cell in &filled_cells {
        parser.parse_cell(cell)?;
    }
    // Feats count only without a printed total, so they are parsed after the other cells.
    for cell in &filled_cells {
        if cell.column.kind == ColumnKind::Features {
            parser.parse_features(cell)?;
        }
    }
    // The columns are parsed in order of precedence, which is not print order.
    let sections = &mut parser.creature.details.sections;
    sections.sort_by_key(|section| Section::from_heading(&section.heading));
    parser.warnings.append(&mut parser.creature.warnings);
    if parser.creature.side == Side::Event {
        parser.convert_initiative_to_count()?;
    }
    parser.check_required_stats(&filled_cells);
    let has_single_value = cells.iter().filter(|cell| !is_blank(cell)).count() == 1;
    if has_single_value && !header.columns.is_empty() {
        parser.warnings.push("it has only a name".into());
    }
    Ok(ParsedRow {
        creature: parser.creature.into_validated(rules)?,
        warnings: parser.warnings,
    })
}

struct Cell<'a> {
    column: &'a Column,
    text: &'a str,
}

impl Cell<'_> {
    /// Applies `parse_value` to the text, and names the column and the text in an error.
    fn parse_with<T>(
        &self,
        parse_value: impl Fn(&str) -> Result<T, NumberParseError>,
    ) -> Result<T, RecordError> {
        parse_value(self.text).map_err(|error| {
            RecordError::from_invalid_number(&self.column.heading, self.text, error)
        })
    }

    fn parse_ability_score(&self) -> Result<i32, RecordError> {
        if self.text.starts_with('+') {
            return Err(RecordError::SignedAbilityScore {
                heading: self.column.heading.clone(),
                text: format_excerpt(self.text),
            });
        }
        self.parse_with(parse_number)
    }

    fn parse_side(&self) -> Result<Side, RecordError> {
        match normalize_keyword(self.text).as_str() {
            "pc" | "pcs" | "player" | "players" | "playercharacter" | "party" | "hero" => {
                Ok(Side::Pc)
            }
            "ally" | "allies" | "allied" | "friend" | "friendly" => Ok(Side::Ally),
            "enemy" | "enemies" | "npc" | "npcs" | "monster" | "monsters" | "foe" | "hostile" => {
                Ok(Side::Enemy)
            }
            "event" => Ok(Side::Event),
            _ => Err(RecordError::UnknownSide {
                heading: self.column.heading.clone(),
                text: format_excerpt(self.text),
            }),
        }
    }

    fn is_printed(&self, column: PrintedColumn) -> bool {
        self.column.kind == ColumnKind::Printed(column)
    }

    /// Returns the side in a Type column, which some sheets use for "PC" and "Monster".
    fn find_side_in_type(&self) -> Option<Side> {
        let is_type = self.is_printed(PrintedColumn::CreatureType);
        is_type.then(|| self.parse_side().ok())?
    }

    /// Returns whether the cell holds a value that only a PC has.
    fn implies_pc(&self) -> bool {
        match &self.column.kind {
            ColumnKind::Player => {
                !NON_PLAYER_VALUES.contains(&normalize_keyword(self.text).as_str())
            }
            ColumnKind::Stat(stat) => stat.scope == StatScope::Pc,
            ColumnKind::ForeignStat(stat) => stat.scope == StatScope::Pc && stat.required,
            _ => false,
        }
    }
}

/// Parses the Side column, or infers the side from the other `filled_cells` if that is blank.
fn determine_side(header: &Header, filled_cells: &[Cell]) -> Result<Side, RecordError> {
    let side_cell = filled_cells
        .iter()
        .find(|cell| cell.column.kind == ColumnKind::Side);
    if let Some(cell) = side_cell {
        return cell.parse_side();
    }
    let is_pc =
        header.name_column.kind == ColumnKind::Player || filled_cells.iter().any(Cell::implies_pc);
    let implied_side = if is_pc { Side::Pc } else { Side::Enemy };
    // An event needs a count, so only a Side column makes one.
    let stated_side = filled_cells.iter().find_map(Cell::find_side_in_type);
    Ok(stated_side
        .filter(|side| *side != Side::Event)
        .unwrap_or(implied_side))
}

fn collect_subtitle_cells<'a>(filled_cells: &[Cell<'a>]) -> SubtitleCells<'a> {
    let get_text = |column| {
        let cell = filled_cells.iter().find(|cell| cell.is_printed(column));
        let cell = cell.filter(|cell| cell.find_side_in_type().is_none());
        cell.map_or("", |cell| cell.text)
    };
    SubtitleCells {
        alignment: get_text(PrintedColumn::Alignment),
        size: get_text(PrintedColumn::Size),
        creature_type: get_text(PrintedColumn::CreatureType),
        subtypes: get_text(PrintedColumn::Subtypes),
    }
}

struct RowParser<'a> {
    rules: &'a Ruleset,
    creature: RawCreature,
    warnings: Vec<String>,
}

impl RowParser<'_> {
    fn parse_cell(&mut self, cell: &Cell) -> Result<(), RecordError> {
        let creature = &mut self.creature;
        match &cell.column.kind {
            // `parse_creature_row` handles these before or after the other columns.
            ColumnKind::Name | ColumnKind::Side | ColumnKind::Player | ColumnKind::Features => {}
            ColumnKind::Initiative => {
                creature.initiative_totals = cell.parse_with(parse_initiative_totals)?;
            }
            ColumnKind::Dex => creature.set_dex(Some(cell.parse_ability_score()?)),
            ColumnKind::HitPoints => {
                // Parsing the number first makes an error name the column.
                cell.parse_with(parse_hit_points)?;
                apply_field(creature, Field::HitPoints, cell.text, self.rules)?;
            }
            ColumnKind::ArmorClass => {
                cell.parse_with(parse_number)?;
                apply_field(creature, Field::ArmorClass, cell.text, self.rules)?;
            }
            ColumnKind::FlatFootedArmorClass => {
                creature.stat_block.armor_class.flat_footed = Some(cell.parse_with(parse_number)?);
            }
            ColumnKind::Printed(PrintedColumn::Line(field)) => {
                apply_line_cell(creature, *field, cell.text, self.rules)?;
            }
            ColumnKind::Printed(PrintedColumn::Saves) => {
                apply_saves_cell(creature, cell.text, self.rules)?;
            }
            ColumnKind::Printed(PrintedColumn::TouchArmorClass) => {
                match cell.parse_with(parse_number) {
                    Ok(value) => creature.details.touch_armor_class = Some(value),
                    Err(error) => self.warnings.push(error.to_string()),
                }
            }
            // The parts of the subtitle are parsed together.
            ColumnKind::Printed(_) => {}
            ColumnKind::CatalogueEntries => self.parse_entry_list(cell.text)?,
            ColumnKind::Stat(stat) => self.parse_stat(stat, cell)?,
            // Games reuse words, so only a bare number counts: a Speed of "30 ft." is not a bonus.
            ColumnKind::ForeignStat(stat) => {
                if let Ok(number) = parse_leading_number(cell.text)
                    && number.remainder.is_empty()
                {
                    creature.set_stat(stat, number.value);
                }
            }
        }
        Ok(())
    }

    /// Keeps a list of feats or abilities as text, and adds the entries that it names.
    fn parse_features(&mut self, cell: &Cell) -> Result<(), RecordError> {
        self.creature.detect_uncanny_dodge(cell.text);
        self.creature.detect_feats(cell.text, self.rules);
        apply_line(
            &mut self.creature,
            &cell.column.heading,
            cell.text,
            self.rules,
        )
    }

    fn parse_stat(&mut self, stat: &Stat, cell: &Cell) -> Result<(), RecordError> {
        let parse_result = cell
            .parse_with(parse_number)
            .and_then(|value| Ok(stat.check_value(value)?));
        let value = match parse_result {
            Ok(value) => value,
            // Few creatures need an on-request stat, so the row is usable without it.
            Err(error) if stat.on_request => {
                self.warnings.push(error.to_string());
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        let side = self.creature.side;
        if !stat.applies_to(side) {
            let warning = format!("{} does not count on the side `{side}`", stat.label);
            self.warnings.push(warning);
        }
        self.creature.set_stat(stat, value);
        Ok(())
    }

    /// Adds the catalogue entries in `entry_list`, which semicolons or commas separate.
    fn parse_entry_list(&mut self, entry_list: &str) -> Result<(), RecordError> {
        let mut unknown_names = Vec::new();
        for segment in entry_list.split(';') {
            // The name of an entry can contain a comma.
            let is_single_entry = self.rules.find_entry(segment).is_some();
            let names = segment.split(|character| character == ',' && !is_single_entry);
            for name in names.filter(|name| !name.trim().is_empty()) {
                match self.rules.find_entry(&normalize_line(name)) {
                    Some(entry) => self.creature.add_entry(&entry.name),
                    None if unknown_names.len() < limits::MAX_ITEMS_PER_COMBATANT => {
                        unknown_names.push(format!("`{}`", format_excerpt(name)));
                    }
                    None => return Err(RecordError::TooManyUnknownEntries),
                }
            }
        }
        if !unknown_names.is_empty() {
            self.warnings.push(format!(
                "{} has no entry {}",
                self.rules.get_name(),
                strings::format_list(unknown_names, "or")
            ));
        }
        Ok(())
    }

    /// An event does not roll, so its Init column holds the count on which it happens.
    fn convert_initiative_to_count(&mut self) -> Result<(), RecordError> {
        let Some(&count) = self.creature.initiative_totals.first() else {
            return Err(RecordError::MissingEventCount);
        };
        self.creature.initiative_totals.clear();
        self.creature.stat_block.count = Some(count);
        Ok(())
    }

    /// Adds a warning for each required stat that is not among `filled_cells`.
    fn check_required_stats(&mut self, filled_cells: &[Cell]) {
        for stat in self.rules.list_stats() {
            let is_missing = stat.required
                && stat.applies_to(self.creature.side)
                && !filled_cells
                    .iter()
                    .any(|cell| cell.column.holds_stat(&stat.key));
            if is_missing {
                let warning = format!("it needs {} to join a fight", stat.label);
                self.warnings.push(warning);
            }
        }
    }
}
