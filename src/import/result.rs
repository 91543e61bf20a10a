//! The outcome of parsing a file, and the methods with which parsers accumulate it.

use std::fmt::{self, Display};
use std::mem;

use super::error::Error;
use super::raw_creature::{RawCreature, has_initiative_stat};
use super::record_error::RecordError;
use super::text::format_excerpt;
use crate::creature::{Creature, CreatureGroup};
use crate::encoding::TextEncoding;
use crate::rules::Ruleset;
use crate::{limits, strings};

/// The label of the paragraph that holds a creature's name in its book's index, such as
/// "Demon, Balor". The library finds the creature by that name too.
pub const LISTED_NAME_LABEL: &str = "Listed as";

/// The creatures and encounters of one file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ImportResult {
    /// In file order. Names need not be unique.
    pub creatures: Vec<Creature>,
    /// Their members are not repeated in `creatures`.
    pub encounters: Vec<CreatureGroup>,
    /// One printable line for each skipped or doubtful record, with its location and the reason.
    pub warnings: Vec<String>,
    /// Such as "Hero Lab XML".
    pub format_name: &'static str,
    /// `None` if the file is not text.
    pub encoding: Option<TextEncoding>,
    /// Whether `encoding` was detected from statistics, and so may be wrong.
    pub is_encoding_guessed: bool,
    /// The number of `encounters` and of their members.
    encounter_entry_count: usize,
    /// The stats and catalogue entries of all creatures. A short row of a table can hold many.
    value_count: usize,
}

/// Identifies a record in a warning: "line 3 (Bog Imp)". It is formatted only if there is one.
#[derive(Clone, Copy)]
pub(super) struct RecordLabel<'a> {
    pub source_location: &'a dyn Display,
    /// The name as the file gives it; empty if the record has none.
    pub name: &'a str,
}

impl<'a> RecordLabel<'a> {
    pub fn new(source_location: &'a dyn Display, name: &'a str) -> Self {
        Self {
            source_location,
            name,
        }
    }

    pub fn from_location(source_location: &'a dyn Display) -> Self {
        Self::new(source_location, "")
    }
}

impl Display for RecordLabel<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = format_excerpt(self.name);
        if name.is_empty() {
            write!(formatter, "{}", self.source_location)
        } else {
            write!(formatter, "{} ({name})", self.source_location)
        }
    }
}

// Every method that adds an entry fails once `check_entry_limit` does.
impl ImportResult {
    pub(super) fn is_empty(&self) -> bool {
        self.creatures.is_empty() && self.encounters.is_empty() && self.warnings.is_empty()
    }

    /// Validates and adds the creature in `parse_result`, or a warning that the record `label` is
    /// skipped. Also adds the creature's warnings, and one if its initiative, hit points or AC is
    /// missing.
    pub(super) fn add_stat_block(
        &mut self,
        label: RecordLabel<'_>,
        parse_result: Result<RawCreature, RecordError>,
        rules: &Ruleset,
    ) -> Result<(), Error> {
        let mut warnings = Vec::new();
        let validation_result = parse_result.and_then(|mut creature| {
            warnings = mem::take(&mut creature.warnings);
            creature.into_validated(rules)
        });
        match validation_result {
            Ok(creature) => {
                warnings.extend(describe_missing_values(&creature, rules));
                self.add_creature(label, creature, &warnings)
            }
            Err(error) => self.skip_record(label, &error),
        }
    }

    /// Adds `creature`, and each of `warnings` prefixed with `label`.
    pub(super) fn add_creature(
        &mut self,
        label: RecordLabel<'_>,
        creature: Creature,
        warnings: &[impl Display],
    ) -> Result<(), Error> {
        for warning in warnings {
            self.add_warning(format_args!("{label}: {warning}"))?;
        }
        self.value_count += count_values(&creature);
        self.creatures.push(creature);
        self.check_entry_limit()
    }

    pub(super) fn add_encounter(&mut self, encounter: CreatureGroup) -> Result<(), Error> {
        self.encounter_entry_count += 1 + encounter.members.len();
        for member in &encounter.members {
            self.value_count += count_values(&member.creature);
        }
        self.encounters.push(encounter);
        self.check_entry_limit()
    }

    /// Adds a warning that the record `label` is skipped because of `error`.
    pub(super) fn skip_record(
        &mut self,
        label: RecordLabel<'_>,
        error: &RecordError,
    ) -> Result<(), Error> {
        self.add_warning(format_args!("{label} is left out: {error}"))
    }

    pub(super) fn add_warning(&mut self, warning: impl Display) -> Result<(), Error> {
        // A location can quote the file, as the name of a book does.
        let text = warning.to_string().replace(strings::is_control, " ");
        self.warnings.push(text);
        self.check_entry_limit()
    }

    fn check_entry_limit(&self) -> Result<(), Error> {
        let entry_count = self.creatures.len() + self.encounter_entry_count + self.warnings.len();
        if entry_count > limits::MAX_IMPORT_ENTRIES {
            return Err(Error::TooManyEntries);
        }
        if self.value_count > limits::MAX_IMPORT_VALUES {
            return Err(Error::TooManyValues);
        }
        Ok(())
    }
}

/// Returns the warning for a stat block without an initiative, hit points or an AC.
pub(super) fn describe_missing_values(creature: &Creature, rules: &Ruleset) -> Option<String> {
    let stat_block = &creature.stat_block;
    let mut missing_values = Vec::new();
    if !has_initiative_stat(stat_block, rules) {
        missing_values.push("initiative");
    }
    let hit_points = stat_block.hit_points;
    if hit_points.current.or(hit_points.maximum).is_none() && stat_block.rolled_hit_points.is_none()
    {
        missing_values.push("hit points");
    }
    if stat_block.armor_class.normal.is_none() {
        missing_values.push("AC");
    }
    let value_list = strings::format_list(missing_values, "or");
    (!value_list.is_empty()).then(|| format!("it states no {value_list}"))
}

fn count_values(creature: &Creature) -> usize {
    creature.stat_block.stats.len() + creature.stat_block.entries.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warning_has_no_control_characters() {
        let mut result = ImportResult::default();
        result.add_warning("Book\0One\n\u{1b}[2J").unwrap();
        assert_eq!(result.warnings, ["Book One  [2J"]);
    }
}
