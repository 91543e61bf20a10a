//! Restoring an export into a data directory that may already be in use.

use super::decode::decode_fight;
use super::format::{ExportedFight, ExportedTable};
use super::parse_error::ParseError;
use super::summary::ExportSummary;
use super::validate::ValidatedExport;
use crate::encounter::Refusal;
use crate::library::{LibraryItem, plan_missing_items};
use crate::store::{self, Store, TableId, TableRecord};
use crate::table::{
    Error, FightHistory, FightSummary, ImportWriter, JobRunner, RestoredFight, Result, run_import,
};
use crate::{limits, strings};

/// Appended to the name of a restored table if a different table has that name.
const IMPORTED_NAME_SUFFIX: &str = " (imported)";

/// Where an exported table is restored.
enum TableDestination {
    /// The data directory has the table already.
    Existing(TableId),
    New {
        name: String,
    },
}

impl ValidatedExport {
    /// Adds what the data directory lacks, and returns a summary of that. Nothing is replaced, so
    /// restoring the same export again adds nothing.
    ///
    /// # Errors
    ///
    /// Fails if the data directory cannot be read or written.
    pub fn restore(&self, runner: &mut impl JobRunner) -> Result<ExportSummary> {
        run_import(runner, |writer| {
            let mut summary = ExportSummary::default();
            let mut items = self.export.library.clone();
            let destinations = writer.read_store(|store| self.list_destinations(store))?;
            let tables = self.export.tables.iter().zip(&self.fight_summaries);
            for ((table, fight_summaries), destination) in tables.zip(destinations) {
                let table_id = match destination {
                    TableDestination::Existing(table_id) => table_id,
                    TableDestination::New { name } => {
                        summary.table_names.push(name.clone());
                        summary.fight_count += table.fights.len();
                        self.restore_table(writer, name, table, fight_summaries)?
                    }
                };
                items.extend(table.encounters.iter().map(|encounter| LibraryItem {
                    table_id: Some(table_id),
                    ..encounter.clone()
                }));
            }
            let library_writes =
                writer.read_store(|store| Ok(plan_missing_items(store, &items)?))?;
            summary.library_item_count = library_writes.len();
            writer.write_library_items(library_writes)?;
            // Files are written last, because reverting the import would not remove them.
            let directory = writer.read_store(|store| Ok(store.get_ruleset_directory()))?;
            for ruleset in &self.export.house_rules {
                if let Some(id) = directory.save_ruleset_if_missing(&ruleset.id, &ruleset.text)? {
                    summary.house_rule_ids.push(id);
                }
            }
            Ok(summary)
        })
    }

    /// Returns one destination for each exported table, in order.
    fn list_destinations(&self, store: &Store) -> Result<Vec<TableDestination>> {
        let existing_tables = store.list_tables()?;
        // Each existing table accounts for at most one exported table.
        let mut unmatched_tables = existing_tables.clone();
        let mut destinations = Vec::new();
        for table in &self.export.tables {
            if let Some(index) = self.find_existing_copy(store, table, &unmatched_tables)? {
                let existing_table = unmatched_tables.remove(index);
                destinations.push(TableDestination::Existing(existing_table.id));
                continue;
            }
            let is_name_taken = existing_tables.iter().any(|existing_table| {
                strings::equals_ignore_case(&existing_table.name, &table.name)
            });
            let name = if is_name_taken {
                format_imported_name(&table.name)
            } else {
                table.name.clone()
            };
            destinations.push(TableDestination::New { name });
        }
        Ok(destinations)
    }

    /// Returns the index of the first of `candidates` that has the name and the history of `table`.
    fn find_existing_copy(
        &self,
        store: &Store,
        table: &ExportedTable,
        candidates: &[TableRecord],
    ) -> Result<Option<usize>> {
        let imported_name = format_imported_name(&table.name);
        for (index, candidate) in candidates.iter().enumerate() {
            if candidate.name != table.name && candidate.name != imported_name {
                continue;
            }
            match self.is_history_prefix(store, table, candidate.id) {
                Ok(true) => return Ok(Some(index)),
                // A damaged table is no copy: it is the reason to restore a backup.
                Ok(false) | Err(Error::Store(store::Error::Corrupt { .. })) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    /// Returns whether the saved table `table_id` has all the fights and commands of `table`. It
    /// may have more, if play has continued since the export.
    fn is_history_prefix(
        &self,
        store: &Store,
        table: &ExportedTable,
        table_id: TableId,
    ) -> Result<bool> {
        let records = store.list_fights(table_id)?;
        for (record, exported_fight) in records.iter().zip(&table.fights) {
            let saved_history = FightHistory::load(store, table_id, record.id)?;
            let exported_history = self.decode_history(exported_fight)?;
            let is_prefix = record.created_at == exported_fight.created_at
                && saved_history.base_step == exported_history.base_step
                && saved_history.journal.starts_with(&exported_history.journal);
            if !is_prefix {
                return Ok(false);
            }
        }
        Ok(records.len() >= table.fights.len())
    }

    fn restore_table(
        &self,
        writer: &mut ImportWriter<'_, impl JobRunner>,
        name: String,
        table: &ExportedTable,
        fight_summaries: &[FightSummary],
    ) -> Result<TableId> {
        let fights = table.fights.iter().zip(fight_summaries);
        let restored_fights = fights.map(|(fight, summary)| {
            Ok(RestoredFight {
                created_at: &fight.created_at,
                previous_index: fight.previous_index,
                history: self.decode_history(fight)?,
                summary,
            })
        });
        writer.write_table(name, restored_fights, table.current_index)
    }

    /// Decodes `fight` again, since validation does not keep the steps in memory.
    fn decode_history(&self, fight: &ExportedFight) -> std::result::Result<FightHistory, Refusal> {
        decode_fight(fight, &self.rulesets).map_err(|error| ParseError::from(error).into())
    }
}

/// Appends [`IMPORTED_NAME_SUFFIX`] to `name`, truncated so that the result is a valid name.
fn format_imported_name(name: &str) -> String {
    let max_char_count = limits::MAX_NAME_CHARS - IMPORTED_NAME_SUFFIX.len();
    let truncated_name: String = name.chars().take(max_char_count).collect();
    truncated_name + IMPORTED_NAME_SUFFIX
}
