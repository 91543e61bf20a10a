//! Building an export from a store, which may be partly corrupt.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::checksums::compute_part_checksums;
use super::format::{
    Export, ExportedEntry, ExportedFight, ExportedRuleset, ExportedTable, FORMAT_NAME,
    FORMAT_VERSION,
};
use crate::library::{LibraryItem, list_intact_items};
use crate::rules::Ruleset;
use crate::store::{
    self, DamageScope, JournalEntry, RulesetDirectory, Store, TableId, skip_if_corrupt,
};
use crate::table::{FightHistory, format_fallback_table_name};

/// The start of a fight whose own row is damaged.
const UNKNOWN_TIMESTAMP: &str = "1970-01-01T00:00:00Z";

/// An export of everything in a store that is not corrupt.
#[derive(Debug)]
pub struct PartialExport {
    pub export: Export,
    /// A description of each part that was left out, such as "fight 2 of Friday".
    pub unreadable_parts: Vec<String>,
}

impl PartialExport {
    /// Exports `store`, skipping the parts that are corrupt.
    ///
    /// # Errors
    ///
    /// Fails if the database cannot be read for a reason other than corruption.
    pub fn from_store(store: &Store) -> store::Result<Self> {
        let salvaged_store = skip_if_corrupt(store.salvage_if_damaged())?.flatten();
        let mut builder = ExportBuilder {
            store: salvaged_store.as_ref().unwrap_or(store),
            rulesets: IndexMap::new(),
            unreadable_parts: store.list_untraceable_losses().map(str::to_owned).collect(),
        };
        let mut tables = builder.export_tables()?;
        let library = builder.export_library(&mut tables)?;
        let mut export = Export {
            format: FORMAT_NAME.to_owned(),
            version: FORMAT_VERSION,
            tables: tables.into_values().collect(),
            library,
            house_rules: builder.export_house_rules(),
            rulesets: builder.export_rulesets(),
            missing_parts: builder.unreadable_parts.clone(),
            part_checksums: Box::default(),
        };
        *export.part_checksums = serde_json::to_string(&export)
            .and_then(|json| compute_part_checksums(&json))
            .map_err(|error| store::Error::from_encode_error("the export", error))?;
        Ok(Self {
            export,
            unreadable_parts: builder.unreadable_parts,
        })
    }
}

struct ExportBuilder<'a> {
    store: &'a Store,
    /// The rulesets of the steps so far. The store parses each one once, so its address is its key.
    rulesets: IndexMap<*const Ruleset, Arc<Ruleset>>,
    unreadable_parts: Vec<String>,
}

impl ExportBuilder<'_> {
    /// Returns `None` and records `part_description` if `result` is a corruption error.
    fn skip_if_corrupt<T>(
        &mut self,
        result: store::Result<T>,
        part_description: &str,
    ) -> store::Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(store::Error::Corrupt { reason, .. }) => {
                tracing::warn!(part_description, reason, "cannot export a corrupt part");
                self.unreadable_parts.push(part_description.to_owned());
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    fn export_tables(&mut self) -> store::Result<IndexMap<TableId, ExportedTable>> {
        let table_ids = self.skip_if_corrupt(self.store.list_table_ids(), "the tables")?;
        let mut tables = IndexMap::new();
        for table_id in table_ids.unwrap_or_default() {
            if let Some(table) = self.export_table(table_id)? {
                tables.insert(table_id, table);
            }
        }
        Ok(tables)
    }

    /// Returns `None` if none of the table's fights is readable.
    fn export_table(&mut self, table_id: TableId) -> store::Result<Option<ExportedTable>> {
        let description = format!("the name of table {table_id}");
        let table = self.skip_if_corrupt(self.store.find_table(table_id), &description)?;
        let (name, current_fight_id) = match table.flatten() {
            Some(table) => (table.name, Some(table.current_fight_id)),
            None => (format_fallback_table_name(table_id), None),
        };
        let fight_ids = self.skip_if_corrupt(self.store.list_fight_ids(table_id), &name)?;
        let mut fights = Vec::new();
        let mut current_index = None;
        // Undo can continue only into a fight that is there up to its end.
        let mut complete_fight_indexes = FxHashMap::default();
        for fight_id in fight_ids.unwrap_or_default() {
            let description = format!("fight {fight_id} of {name}");
            let record = match skip_if_corrupt(self.store.find_fight(table_id, fight_id))? {
                Some(None) => continue,
                record => record.flatten(),
            };
            let rescued = FightHistory::rescue(self.store, table_id, fight_id);
            let Some(rescued) = self.skip_if_corrupt(rescued, &description)? else {
                continue;
            };
            if rescued.is_complete {
                complete_fight_indexes.insert(fight_id, fights.len());
            } else {
                let command_count = rescued.history.journal.len();
                let lost_part = format!("{description} after its command {command_count}");
                self.unreadable_parts.push(lost_part);
            }
            if current_fight_id == Some(fight_id) {
                current_index = Some(fights.len());
            }
            let previous_fight_id = record.as_ref().and_then(|record| record.previous_fight_id);
            fights.push(ExportedFight {
                created_at: record.map_or(UNKNOWN_TIMESTAMP.into(), |record| record.created_at),
                previous_index: previous_fight_id
                    .and_then(|fight_id| complete_fight_indexes.get(&fight_id).copied()),
                base_entry: self.export_entry(JournalEntry::Step(rescued.history.base_step))?,
                journal: self.export_journal(rescued.history.journal)?,
            });
        }
        let Some(last_index) = fights.len().checked_sub(1) else {
            return Ok(None);
        };
        Ok(Some(ExportedTable {
            name,
            current_index: current_index.unwrap_or(last_index),
            fights,
            encounters: Vec::new(),
        }))
    }

    /// Adds each encounter of one of `tables` to that table, and returns the other items.
    fn export_library(
        &mut self,
        tables: &mut IndexMap<TableId, ExportedTable>,
    ) -> store::Result<Vec<LibraryItem>> {
        let mut damage_list = Vec::new();
        let items = list_intact_items(self.store, &mut damage_list)?;
        for damage in damage_list {
            self.unreadable_parts.push(match damage.scope {
                DamageScope::LibraryItem(item_id) => self.store.describe_library_item(item_id),
                _ => "the library".to_owned(),
            });
        }
        let mut shared_items = Vec::new();
        for item in items {
            let Some(table_id) = item.table_id else {
                shared_items.push(item);
                continue;
            };
            if let Some(table) = tables.get_mut(&table_id) {
                table.encounters.push(item);
            } else if skip_if_corrupt(self.store.has_table(table_id))? != Some(false) {
                // The table is damaged and not deleted, so its encounter is rescued.
                shared_items.push(item);
            }
        }
        Ok(shared_items)
    }

    fn export_house_rules(&mut self) -> Vec<ExportedRuleset> {
        let mut house_rules = Vec::new();
        for file in self.store.get_ruleset_directory().list_files() {
            match RulesetDirectory::read_source(&file.path) {
                Ok(text) => house_rules.push(ExportedRuleset { id: file.id, text }),
                Err(error) => {
                    tracing::warn!(%error, "cannot export a ruleset file");
                    let lost_part = format!("the file of the house rule {}", file.id);
                    self.unreadable_parts.push(lost_part);
                }
            }
        }
        house_rules
    }

    fn export_journal(&mut self, journal: Vec<JournalEntry>) -> store::Result<Vec<ExportedEntry>> {
        let entries = journal.into_iter();
        entries.map(|entry| self.export_entry(entry)).collect()
    }

    fn export_entry(&mut self, entry: JournalEntry) -> store::Result<ExportedEntry> {
        let step = match entry {
            JournalEntry::Undo => return Ok(ExportedEntry::Undo),
            JournalEntry::Redo => return Ok(ExportedEntry::Redo),
            JournalEntry::Step(step) => step,
        };
        let json = serde_json::value::to_raw_value(&step)
            .map_err(|error| store::Error::from_encode_error("a journal entry", error))?;
        let Some(ruleset) = step.rules else {
            return Ok(ExportedEntry::Step(json));
        };
        let (ruleset_index, _) = self.rulesets.insert_full(Arc::as_ptr(&ruleset), ruleset);
        Ok(ExportedEntry::StepWithRules(json, ruleset_index))
    }

    fn export_rulesets(&self) -> Vec<ExportedRuleset> {
        self.rulesets
            .values()
            .map(|ruleset| ExportedRuleset {
                id: ruleset.get_id().to_owned(),
                text: ruleset.get_source().to_owned(),
            })
            .collect()
    }
}
