//! Making a damaged table playable again, with everything of it that is intact.

use super::error::{Error, Result};
use super::fight_history::FightHistory;
use super::fight_summary::FightSummary;
use super::transaction::Transaction;
use crate::encounter::{Encounter, Fight};
use crate::store::{
    self, FightId, JournalRecord, NewFight, Revision, Store, TableId, TableRecord, Token,
    skip_if_corrupt,
};

/// Revisions must only rise, and damage may have taken the highest ones. No fight has this many.
const REVISION_MARGIN: i64 = 1_000_000;

impl Transaction<'_> {
    /// Repairs what keeps a table from opening, and returns one sentence for each change.
    ///
    /// A damaged current fight is deleted, and a copy continues from its last intact command.
    /// Damaged claims are released. An intact table is left as it is.
    pub fn repair_table(&mut self, table_id: TableId) -> Result<Vec<String>> {
        if !self.store.has_table(table_id)? {
            return Err(Error::NotFound);
        }
        let mut changes = Vec::new();
        let saved_table = skip_if_corrupt(self.store.find_table(table_id))?.flatten();
        let mut table = match saved_table {
            Some(table) => table,
            None => rebuild_table_record(self.store, table_id, &mut changes)?,
        };
        if skip_if_corrupt(self.store.list_claims(table_id))?.is_none() {
            self.store.replace_claims(table_id, &[])?;
            changes.push("Players must choose their characters again.".to_owned());
        }
        let fight = FightHistory::load_and_replay(self.store, table_id, table.current_fight_id);
        if skip_if_corrupt(fight)?.is_none() {
            replace_current_fight(self.store, &mut table, &mut changes)?;
        }
        self.cache.evict_table(table_id);
        if !changes.is_empty() {
            self.store.update_table(&table)?;
            self.queue_snapshot(table_id)?;
        }
        Ok(changes)
    }
}

/// Returns a record for a table whose own row is lost, with its latest fight as the current one.
fn rebuild_table_record(
    store: &mut Store,
    table_id: TableId,
    changes: &mut Vec<String>,
) -> store::Result<TableRecord> {
    let fights = store.list_fights(table_id)?;
    // Any fight may have been current, in which case its saved summary is missing or outdated.
    for record in &fights {
        let result = FightHistory::load_and_replay(store, table_id, record.id);
        if let Some(mut fight) = skip_if_corrupt(result)? {
            FightSummary::from_fight(&mut fight).save(store, record.id)?;
        }
    }
    let name = format_fallback_table_name(table_id);
    changes.push(format!(
        "The table is now called {name}, and has a new link for players."
    ));
    Ok(TableRecord {
        id: table_id,
        name,
        watch_token: Token::generate(),
        current_fight_id: fights.last().map(|fight| fight.id).unwrap_or_default(),
        fight_start_revision: find_unused_revision(store, table_id, Revision::default())?,
    })
}

/// Returns the name for a table whose own is lost.
pub(crate) fn format_fallback_table_name(table_id: TableId) -> String {
    format!("Table {table_id}")
}

fn replace_current_fight(
    store: &mut Store,
    table: &mut TableRecord,
    changes: &mut Vec<String>,
) -> store::Result<()> {
    let damaged_id = table.current_fight_id;
    let damaged_record = skip_if_corrupt(store.find_fight(table.id, damaged_id))?.flatten();
    let history = match skip_if_corrupt(FightHistory::rescue(store, table.id, damaged_id))? {
        Some(rescued) => {
            let command_count = rescued.history.journal.len();
            changes.push(format!(
                "Fight {damaged_id} continues from its last intact command, number {command_count}."
            ));
            rescued.history
        }
        None => {
            changes.push(format!("Fight {damaged_id} is replaced by a new one."));
            FightHistory {
                base_step: find_latest_party(store, table.id)?.to_step(),
                journal: Vec::new(),
            }
        }
    };
    let record = damaged_record.as_ref();
    if record.is_some()
        && let Ok(mut fight) = history.clone().replay_journal()
    {
        // The list of fights needs a summary of the damaged one, should it be undeleted.
        FightSummary::from_fight(&mut fight).save(store, damaged_id)?;
    }
    table.current_fight_id = store.insert_fight(NewFight {
        table_id: table.id,
        previous_fight_id: record.and_then(|record| record.previous_fight_id),
        created_at: record.map(|record| record.created_at.as_str()),
        base_step: &history.base_step,
    })?;
    let mut revision = find_unused_revision(store, table.id, table.fight_start_revision)?;
    for entry in history.journal {
        revision = revision.next();
        let record = JournalRecord { revision, entry };
        store.append_journal_record(table.id, table.current_fight_id, &record, None)?;
    }
    table.fight_start_revision = revision;
    if damaged_id != FightId::default() {
        store.delete_fight(table.id, damaged_id)?;
    }
    Ok(())
}

/// Returns the party of the table's latest intact fight, or else an empty encounter.
fn find_latest_party(store: &Store, table_id: TableId) -> store::Result<Encounter> {
    for record in store.list_fights(table_id)?.iter().rev() {
        let result = FightHistory::load_and_replay(store, table_id, record.id);
        if let Some(fight) = skip_if_corrupt(result)? {
            return Ok(fight.encounter().build_party_encounter());
        }
    }
    Ok(Fight::new().encounter().clone())
}

fn find_unused_revision(
    store: &Store,
    table_id: TableId,
    known_revision: Revision,
) -> store::Result<Revision> {
    let max_revision = skip_if_corrupt(store.find_max_revision(table_id))?.unwrap_or_default();
    let value = max_revision.max(known_revision).get_value();
    Ok(Revision::new(value.saturating_add(REVISION_MARGIN)))
}
