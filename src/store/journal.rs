//! The `entries` table: an append-only journal with one row for each accepted command.

use rusqlite::{Row, params};

use super::checksum::verify_checksum;
use super::connection::{Store, get_text_column};
use super::error::{Error, Result};
use super::fights::{FightRecord, get_saved_size};
use super::ids::{FightId, Revision, TableId};
use super::key_filter::compute_key_digest;
use crate::encounter::Step;

/// Saved values of the `entry` column. Any other value is a step as JSON.
const UNDO_ENTRY: &str = "undo";
const REDO_ENTRY: &str = "redo";

/// The effect of one accepted command.
#[derive(Debug, Clone, PartialEq)]
#[expect(
    clippy::large_enum_variant,
    reason = "nearly every entry is a step, so boxing would only add allocations"
)]
pub(crate) enum JournalEntry {
    Step(Step),
    Undo,
    Redo,
}

/// A journal entry and the table revision that it produced.
#[derive(Debug)]
pub(crate) struct JournalRecord {
    pub revision: Revision,
    pub entry: JournalEntry,
}

/// The entries of a journal up to the first one that is damaged or missing.
#[derive(Debug)]
pub(crate) struct JournalPrefix {
    pub records: Vec<JournalRecord>,
    /// The reason why `records` may not be the whole journal.
    pub error: Option<Error>,
}

impl Store {
    /// Returns the journal of a fight in revision order.
    pub(crate) fn load_journal(
        &self,
        table_id: TableId,
        fight_id: FightId,
    ) -> Result<Vec<JournalRecord>> {
        let prefix = self.load_journal_prefix(table_id, fight_id);
        prefix.error.map_or(Ok(prefix.records), Err)
    }

    pub(crate) fn load_journal_prefix(
        &self,
        table_id: TableId,
        fight_id: FightId,
    ) -> JournalPrefix {
        let mut records = Vec::new();
        let scan_result = self.scan_journal(table_id, fight_id, &mut records);
        let error = match self.load_fight(fight_id) {
            // What follows the last entry belongs to another fight, even if its key is damaged.
            Ok(fight) if usize::try_from(fight.entry_count) == Ok(records.len()) => None,
            Ok(fight) => {
                let subject = format_entry_subject(&records, &fight);
                let error = scan_result.err().unwrap_or_else(Error::from_missing_row);
                Some(error.with_subject(subject))
            }
            Err(error) => Some(error),
        };
        JournalPrefix { records, error }
    }

    /// Returns the highest revision in a table's journal entries, without verifying them.
    pub(crate) fn find_max_revision(&self, table_id: TableId) -> Result<Revision> {
        let sql = "SELECT coalesce(max(revision), 0) FROM entries WHERE table_id = ?";
        Ok(self.query_value(sql, [table_id])?.unwrap_or_default())
    }

    /// Appends `record` to the journal of a fight. `idempotency_key` must be new to the table.
    pub(crate) fn append_journal_record(
        &mut self,
        table_id: TableId,
        fight_id: FightId,
        record: &JournalRecord,
        idempotency_key: Option<&str>,
    ) -> Result<()> {
        let mut ruleset_row_id = None;
        let entry_text = match &record.entry {
            JournalEntry::Undo => UNDO_ENTRY.to_owned(),
            JournalEntry::Redo => REDO_ENTRY.to_owned(),
            JournalEntry::Step(step) => {
                if let Some(ruleset) = &step.rules {
                    ruleset_row_id = Some(self.intern_ruleset(ruleset)?);
                }
                serde_json::to_string(step)
                    .map_err(|error| Error::from_encode_error("a journal entry", error))?
            }
        };
        let mut fight = self.load_fight(fight_id)?;
        self.write_checked_row(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                table_id,
                fight_id,
                record.revision,
                fight.entry_count,
                ruleset_row_id,
                idempotency_key,
                entry_text,
            ],
        )?;
        fight.entry_count += 1;
        fight.journal_bytes += get_saved_size(&entry_text);
        if let Some(key) = idempotency_key {
            fight.key_digest += compute_key_digest(key);
            self.key_filters.get_mut().insert_key(table_id, key);
        }
        self.write_fight(&fight)
    }

    /// Adds the intact entries at the start of a fight's journal to `records`.
    fn scan_journal(
        &self,
        table_id: TableId,
        fight_id: FightId,
        records: &mut Vec<JournalRecord>,
    ) -> Result<()> {
        let mut statement = self.connection.prepare_cached(
            "SELECT * FROM entries WHERE table_id = ? AND fight = ? ORDER BY revision",
        )?;
        let mut rows = statement.query(params![table_id, fight_id])?;
        while let Some(row) = rows.next()? {
            verify_checksum(row)?;
            let position: i64 = row.get("position")?;
            let is_next_entry = usize::try_from(position) == Ok(records.len())
                && row.get::<_, FightId>("fight")? == fight_id;
            if !is_next_entry {
                return Err(Error::from_missing_row());
            }
            records.push(self.decode_journal_row(row)?);
        }
        Ok(())
    }

    fn decode_journal_row(&self, row: &Row<'_>) -> Result<JournalRecord> {
        let entry = match get_text_column(row, "entry")? {
            UNDO_ENTRY => JournalEntry::Undo,
            REDO_ENTRY => JournalEntry::Redo,
            json => {
                let mut step: Step = serde_json::from_str(json)
                    .map_err(|error| Error::from_decode_error("its JSON", error))?;
                if let Some(row_id) = row.get("ruleset")? {
                    step.rules = Some(self.load_ruleset(row_id)?);
                }
                JournalEntry::Step(step)
            }
        };
        let revision = row.get("revision")?;
        Ok(JournalRecord { revision, entry })
    }
}

/// Names the entry that follows `intact_records`. Its own revision cannot be trusted.
fn format_entry_subject(intact_records: &[JournalRecord], fight: &FightRecord) -> String {
    let subject = format!(
        "command {} of {} in fight {}",
        intact_records.len() + 1,
        fight.entry_count,
        fight.id,
    );
    match intact_records.last() {
        Some(record) => format!("{subject}, after revision {}", record.revision),
        None => subject,
    }
}
