//! Listing, creating, renaming and deleting tables.

use serde::{Deserialize, Serialize};

use super::error::{Error, Result};
use super::publisher::TableChange;
use super::role_snapshot::GmSnapshot;
use super::samples::{DetailsByName, SAMPLES, Sample};
use super::transaction::Transaction;
use crate::dice::Seeded;
use crate::encounter::{
    AutoRollMode, CombatantEdit, Command, ErrorCode, Fight, Refusal, SettingChange, Step,
};
use crate::language::CommandParser;
use crate::library::validate_display_name;
use crate::rules::Shelf;
use crate::store::{NewFight, TableId, Token};

const DEFAULT_TABLE_NAME: &str = "My table";

/// An entry in the list of tables.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableSummary {
    pub id: TableId,
    pub name: String,
    /// Whether this is the table that the GM opened last.
    pub latest: bool,
}

/// The choices for [`NewTable::from_options`].
#[derive(Debug, Clone, Default)]
pub struct TableOptions {
    /// The table's name. The default is derived from `sample`, if there is one.
    pub name: Option<String>,
    /// The arguments of a `rules` command: a ruleset id, followed by any options.
    pub rules: Option<String>,
    /// The id of one of [`SAMPLES`]. It takes precedence over `rules`.
    pub sample: Option<String>,
}

/// A table that has not been saved. Building it can parse a ruleset, and needs no transaction.
#[derive(Debug)]
pub struct NewTable {
    name: String,
    base_step: Step,
}

impl Transaction<'_> {
    /// Returns every table, oldest first.
    pub fn list_tables(&self) -> Result<Vec<TableSummary>> {
        let latest_table_id = self.store.get_latest_table_id()?;
        let records = self.store.list_tables()?;
        let summaries = records.into_iter().map(|record| TableSummary {
            id: record.id,
            name: record.name,
            latest: Some(record.id) == latest_table_id,
        });
        Ok(summaries.collect())
    }

    /// Records that the GM has opened `table_id`, so that the next start offers that table.
    pub fn set_latest_table(&mut self, table_id: TableId) -> Result<()> {
        // Every load of the GM's page calls this, and a redundant write would wait for the disk.
        if self.store.get_latest_table_id()? != Some(table_id) {
            self.store.set_latest_table_id(table_id)?;
        }
        Ok(())
    }

    /// Creates a table whose first fight starts after the commands in `script`, which therefore
    /// cannot be undone.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Refused`] if `name` or a line of `script` is invalid.
    pub fn create_table(&mut self, name: &str, script: &[&str]) -> Result<GmSnapshot> {
        let new_table = NewTable::from_script(name, script, &self.get_ruleset_directory())?;
        self.insert_table(&new_table)
    }

    /// Saves `new_table`, and makes it the table that the GM opened last.
    pub fn insert_table(&mut self, new_table: &NewTable) -> Result<GmSnapshot> {
        let mut record = self
            .store
            .insert_table(&new_table.name, Token::generate())?;
        record.current_fight_id = self.store.insert_fight(NewFight {
            table_id: record.id,
            previous_fight_id: None,
            created_at: None,
            base_step: &new_table.base_step,
        })?;
        self.store.update_table(&record)?;
        self.set_latest_table(record.id)?;
        self.queue_snapshot(record.id).map(GmSnapshot::new)
    }

    /// Renames a table.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Refused`] if `name` is invalid.
    pub fn rename_table(&mut self, table_id: TableId, name: &str) -> Result<()> {
        let name = validate_display_name(name)?;
        self.update_table(table_id, |table, store, _| table.set_name(store, name))?;
        Ok(())
    }

    /// Deletes a table with all of its fights, and ends its subscriptions. That can be taken back.
    pub fn delete_table(&mut self, table_id: TableId) -> Result<()> {
        // The table is not loaded, so that a damaged one can be deleted too.
        if !self.store.has_table(table_id)? {
            return Err(Error::NotFound);
        }
        self.store.delete_table(table_id)?;
        self.cache.evict_table(table_id);
        self.publisher.queue_change(TableChange::Deleted(table_id));
        Ok(())
    }
}

impl NewTable {
    /// Builds a table that is empty or holds a sample fight.
    ///
    /// # Errors
    ///
    /// Fails if a field of `options` is invalid.
    pub fn from_options(
        options: &TableOptions,
        shelf: &dyn Shelf,
    ) -> std::result::Result<Self, Refusal> {
        let name = options.name.as_deref();
        if let Some(sample_id) = &options.sample {
            let sample = find_sample(sample_id)?;
            let sample_name = sample.format_table_name();
            let script = sample.list_setup_commands();
            let name = name.unwrap_or(&sample_name);
            return Self::from_script_with_details(name, &script, &sample.parse_details()?, shelf);
        }
        let name = name.unwrap_or(DEFAULT_TABLE_NAME);
        match &options.rules {
            Some(arguments) => Self::from_script(name, &[&format!("rules {arguments}")], shelf),
            None => Self::from_script(name, &[], shelf),
        }
    }

    fn from_script(
        name: &str,
        script: &[&str],
        shelf: &dyn Shelf,
    ) -> std::result::Result<Self, Refusal> {
        Self::from_script_with_details(name, script, &DetailsByName::new(), shelf)
    }

    fn from_script_with_details(
        name: &str,
        script: &[&str],
        details_by_name: &DetailsByName,
        shelf: &dyn Shelf,
    ) -> std::result::Result<Self, Refusal> {
        let name = validate_display_name(name)?.to_owned();
        let mut roller = Seeded::new(rand::random());
        let mut fight = Fight::new();
        let default_options = Command::Options(vec![SettingChange::Auto(AutoRollMode::Npcs)]);
        fight.apply(&default_options, &mut roller)?;
        for line in script {
            let parser = CommandParser::for_gm(fight.encounter()).with_shelf(shelf);
            let Some(mut command) = parser.parse_line(line)? else {
                continue;
            };
            if let Command::Add { name, edits, .. } = &mut command
                && let Some(details) = details_by_name.get(name)
            {
                edits.push(CombatantEdit::Details(details.clone()));
            }
            fight.apply(&command, &mut roller)?;
        }
        let base_step = fight.encounter().to_step();
        Ok(Self { name, base_step })
    }
}

fn find_sample(sample_id: &str) -> std::result::Result<Sample, Refusal> {
    let sample = SAMPLES.into_iter().find(|sample| sample.id == sample_id);
    sample.ok_or_else(|| Refusal {
        code: ErrorCode::BadValue,
        message: "there is no such sample".to_owned(),
    })
}
