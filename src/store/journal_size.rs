//! Measuring a fight's saved history, which determines the time and memory needed to load it.

use rusqlite::params;

use super::connection::Store;
use super::error::Result;
use super::ids::{FightId, Revision, TableId};

impl Store {
    /// Returns the bytes in the journal entries of a fight from `first_revision` on. An entry that
    /// changes the ruleset also counts that ruleset's source.
    pub(crate) fn measure_journal(
        &self,
        table_id: TableId,
        fight_id: FightId,
        first_revision: Revision,
    ) -> Result<usize> {
        let byte_count: Option<i64> = self.query_value(
            "SELECT coalesce(sum(octet_length(entry) + coalesce(octet_length(source), 0)), 0)
             FROM entries LEFT JOIN rulesets ON rulesets.id = entries.ruleset
             WHERE table_id = ? AND fight = ? AND revision >= ?",
            params![table_id, fight_id, first_revision],
        )?;
        Ok(usize::try_from(byte_count.unwrap_or(0)).unwrap_or(usize::MAX))
    }
}
