//! Applying edits to a [`Sheet`].

use super::baseline::{self, PrintedNumber};
use super::catalogue::{CatalogueEntry, EntryEffect};
use super::ruleset::Ruleset;
use super::schema::FixedPosition;
use super::sheet::{Bonus, Sheet, SwitchId};
use super::sheet_error::SheetError;
use super::side::Side;
use crate::limits::MAX_ITEMS_PER_COMBATANT;
use crate::strings;

const MAX_BONUS_MAGNITUDE: i32 = 1_000;

/// One change to a [`Sheet`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SheetEdit {
    /// Sets the stat with this key, or unsets it if the value is `None`.
    Stat(String, Option<i32>),
    /// Adds the catalogue entry with this name.
    With(String),
    /// Adds an entry of another ruleset's catalogue, which has no effect in this one.
    UnknownEntry(String),
    /// Removes the entry with this name, or every entry if `None`.
    Without(Option<String>),
    /// Enables or disables switches of an entry.
    Switch {
        entry_name: String,
        /// The 1-based number of one switch, or `None` for all.
        switch_number: Option<usize>,
        is_enabled: bool,
    },
    /// Adds a bonus.
    Bonus(Bonus),
    /// Removes one matching bonus, or every bonus if `None`.
    RemoveBonus(Option<Bonus>),
    /// Sets the fixed position, or clears it if `None`.
    Acts(Option<FixedPosition>),
    /// Records that this number was given, and so includes the sheet as it is after this group.
    Printed(PrintedNumber),
    /// Starts a new group of edits. A printed total does not include the edits of later groups.
    Separator,
}

impl SheetEdit {
    /// Returns the key of the stat or printed number that this edit assigns.
    fn get_assigned_key(&self) -> Option<&str> {
        match self {
            Self::Stat(key, _) => Some(key),
            Self::Printed(number) => Some(number.get_key()),
            _ => None,
        }
    }
}

impl Sheet {
    /// Returns a copy of the sheet with `edits` applied, for a combatant on `side`.
    ///
    /// # Errors
    ///
    /// Fails if an edit is invalid under `ruleset`, or if the resulting sheet is.
    pub fn edited<'a>(
        &self,
        ruleset: &Ruleset,
        side: Side,
        edits: impl IntoIterator<Item = &'a SheetEdit>,
    ) -> Result<Self, SheetError> {
        let mut editor = SheetEditor {
            ruleset,
            side,
            sheet: self.clone(),
        };
        let mut edits: Vec<&SheetEdit> = edits.into_iter().collect();
        for group in edits.split_mut(|edit| **edit == SheetEdit::Separator) {
            editor.apply_group(group)?;
        }
        editor.check_item_counts()?;
        editor.check_fixed_positions()?;
        Ok(editor.sheet)
    }
}

struct SheetEditor<'a> {
    ruleset: &'a Ruleset,
    side: Side,
    sheet: Sheet,
}

impl<'a> SheetEditor<'a> {
    fn apply_group(&mut self, edits: &mut [&SheetEdit]) -> Result<(), SheetError> {
        // Switches are applied last, so that they can name an entry that a later edit adds.
        edits.sort_by_key(|edit| matches!(edit, SheetEdit::Switch { .. }));
        let previous_baseline = baseline::capture_baseline(self.ruleset, &self.sheet);
        for edit in edits.iter() {
            self.apply_edit(edit)?;
        }
        let assigned_keys: Vec<&str> = edits
            .iter()
            .filter_map(|edit| edit.get_assigned_key())
            .collect();
        baseline::update_baselines(
            self.ruleset,
            &mut self.sheet,
            &previous_baseline,
            &assigned_keys,
        );
        let printed_key = self.ruleset.get_printed_stat_key();
        let sets_printed_total = edits
            .iter()
            .any(|edit| matches!(edit, SheetEdit::Stat(key, _) if printed_key == Some(key)));
        if sets_printed_total {
            self.sheet.printed_sources = self.sheet.sources.clone();
        }
        Ok(())
    }

    fn apply_edit(&mut self, edit: &SheetEdit) -> Result<(), SheetError> {
        match edit {
            SheetEdit::Stat(key, value) => self.set_stat(key, *value)?,
            SheetEdit::With(name) => self.add_entry(name)?,
            SheetEdit::UnknownEntry(name) => self.insert_entry_name(name),
            SheetEdit::Without(Some(name)) => self.remove_entry(name)?,
            SheetEdit::Without(None) => {
                self.sheet.sources.entry_names.clear();
                self.sheet.sources.toggled_switches.clear();
            }
            SheetEdit::Switch {
                entry_name: name,
                switch_number,
                is_enabled,
            } => {
                self.set_switches(name, *switch_number, *is_enabled)?;
            }
            SheetEdit::Bonus(bonus) => self.add_bonus(bonus)?,
            SheetEdit::RemoveBonus(Some(bonus)) => self.remove_bonus(bonus)?,
            SheetEdit::RemoveBonus(None) => self.sheet.sources.bonuses.clear(),
            SheetEdit::Acts(position) => self.sheet.fixed_position = *position,
            SheetEdit::Printed(_) | SheetEdit::Separator => {}
        }
        Ok(())
    }

    fn set_stat(&mut self, key: &str, value: Option<i32>) -> Result<(), SheetError> {
        let Some(stat) = self.ruleset.find_stat(key) else {
            return Err(SheetError::UnknownStat {
                key: key.into(),
                ruleset_name: self.ruleset.name.clone(),
            });
        };
        if !stat.applies_to(self.side) {
            return Err(SheetError::InapplicableStat {
                key: key.into(),
                side: self.side,
                ruleset_name: self.ruleset.name.clone(),
            });
        }
        if let Some(value) = value {
            self.sheet
                .stats
                .insert(key.into(), stat.check_value(value)?);
        } else if stat.required {
            return Err(SheetError::RequiredStat {
                key: key.into(),
                side: self.side,
            });
        } else {
            self.sheet.stats.remove(key);
        }
        Ok(())
    }

    fn add_entry(&mut self, name: &str) -> Result<(), SheetError> {
        if self.ruleset.find_effect(name).is_some()
            && let Some(full_name) = self.ruleset.find_source_name(name)
        {
            self.insert_entry_name(full_name);
            return Ok(());
        }
        let entry = self.find_catalogue_entry(name)?;
        let has_only_bonuses = entry
            .effects
            .iter()
            .all(|effect| matches!(effect.effect, EntryEffect::Bonus(_)));
        if has_only_bonuses {
            self.require_modifier()?;
        }
        self.insert_entry_name(&entry.name);
        Ok(())
    }

    fn insert_entry_name(&mut self, name: &str) {
        let entry_names = &mut self.sheet.sources.entry_names;
        if !entry_names.iter().any(|entry_name| entry_name == name) {
            entry_names.push(name.into());
        }
    }

    fn remove_entry(&mut self, name: &str) -> Result<(), SheetError> {
        let stored_name = self.find_stored_name(name)?.to_owned();
        let sources = &mut self.sheet.sources;
        sources
            .entry_names
            .retain(|entry_name| *entry_name != stored_name);
        sources
            .toggled_switches
            .retain(|switch| switch.entry_name != stored_name);
        Ok(())
    }

    /// Sets the switch of entry `name` with the 1-based `switch_number`, or all of them if `None`.
    fn set_switches(
        &mut self,
        name: &str,
        switch_number: Option<usize>,
        is_enabled: bool,
    ) -> Result<(), SheetError> {
        let stored_name = self.find_stored_name(name)?;
        if self.ruleset.find_entry(stored_name).is_none()
            && let Some(effect) = self.ruleset.find_effect(stored_name)
        {
            return Err(SheetError::UnknownSwitch {
                entry_name: effect.label.into(),
            });
        }
        let entry = self.find_catalogue_entry(stored_name)?;
        let circumstances = entry.list_switches();
        let switch_indices = match switch_number {
            Some(number) if (1..=circumstances.len()).contains(&number) => number - 1..number,
            None if !circumstances.is_empty() => 0..circumstances.len(),
            _ => {
                return Err(SheetError::UnknownSwitch {
                    entry_name: entry.name.clone(),
                });
            }
        };
        let toggled_switches = &mut self.sheet.sources.toggled_switches;
        for switch_index in switch_indices {
            let switch = SwitchId {
                entry_name: entry.name.clone(),
                switch_index,
            };
            toggled_switches.retain(|toggled_switch| *toggled_switch != switch);
            if entry.is_enabled_by_default(circumstances[switch_index]) != is_enabled {
                toggled_switches.push(switch);
            }
        }
        Ok(())
    }

    fn add_bonus(&mut self, bonus: &Bonus) -> Result<(), SheetError> {
        self.require_modifier()?;
        if !(-MAX_BONUS_MAGNITUDE..=MAX_BONUS_MAGNITUDE).contains(&bonus.value) {
            return Err(SheetError::BonusOutOfRange {
                max_magnitude: MAX_BONUS_MAGNITUDE,
            });
        }
        self.sheet.sources.bonuses.push(bonus.clone());
        Ok(())
    }

    fn remove_bonus(&mut self, bonus: &Bonus) -> Result<(), SheetError> {
        let bonuses = &mut self.sheet.sources.bonuses;
        let Some(index) = bonuses.iter().position(|candidate| candidate == bonus) else {
            return Err(SheetError::MissingBonus(bonus.clone()));
        };
        bonuses.remove(index);
        Ok(())
    }

    fn find_catalogue_entry(&self, name: &str) -> Result<&'a CatalogueEntry, SheetError> {
        let ruleset = self.ruleset;
        ruleset
            .find_entry(name)
            .ok_or_else(|| SheetError::UnknownEntry {
                name: name.into(),
                ruleset_name: ruleset.name.clone(),
                similar_names: list_similar_names(name, ruleset.list_source_names()),
            })
    }

    /// Returns the name under which the sheet stores the entry that was typed as `name`.
    fn find_stored_name(&self, name: &str) -> Result<&str, SheetError> {
        let full_name = self.ruleset.find_source_name(name).unwrap_or(name);
        let stored_names = self.sheet.list_entries().iter().map(String::as_str);
        stored_names
            .clone()
            .find(|stored_name| strings::equals_ignore_case(stored_name, full_name))
            .ok_or_else(|| SheetError::MissingEntry {
                name: name.into(),
                similar_names: list_similar_names(name, stored_names),
            })
    }

    fn require_modifier(&self) -> Result<(), SheetError> {
        if self.ruleset.has_modifier(self.side) {
            return Ok(());
        }
        Err(SheetError::NoModifier {
            side: self.side,
            ruleset_name: self.ruleset.name.clone(),
        })
    }

    fn check_item_counts(&self) -> Result<(), SheetError> {
        if self.sheet.list_entries().len() > MAX_ITEMS_PER_COMBATANT
            || self.sheet.list_bonuses().len() > MAX_ITEMS_PER_COMBATANT
        {
            return Err(SheetError::TooManyItems);
        }
        Ok(())
    }

    fn check_fixed_positions(&self) -> Result<(), SheetError> {
        let mut positions = Vec::from_iter(self.sheet.fixed_position);
        let effects = self
            .sheet
            .list_entries()
            .iter()
            .filter_map(|name| self.ruleset.find_entry(name))
            .flat_map(|entry| &entry.effects);
        for effect in effects {
            if let EntryEffect::Acts(position) = effect.effect {
                positions.push(position);
            }
        }
        if positions.contains(&FixedPosition::First) && positions.contains(&FixedPosition::Last) {
            return Err(SheetError::ConflictingPositions);
        }
        Ok(())
    }
}

fn list_similar_names<'a>(name: &str, known_names: impl Iterator<Item = &'a str>) -> Vec<String> {
    strings::find_similar(name, known_names)
        .into_iter()
        .map(String::from)
        .collect()
}
