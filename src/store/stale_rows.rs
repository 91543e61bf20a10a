//! Correcting the rows that a merge had to take from a backup, although their journals have grown.

use rusqlite::params;

use super::connection::Store;
use super::damage::skip_if_corrupt;
use super::error::Result;
use super::fights::get_saved_size;
use super::ids::{FightId, Revision, TableId};
use super::key_filter::compute_key_digest;

impl Store {
    /// Recomputes the counters of the fights of `table_id` whose row is damaged in `newer`, and
    /// returns the ids of those fights. Their summaries may be outdated too.
    pub(crate) fn correct_stale_fights(
        &mut self,
        newer: &Self,
        table_id: TableId,
    ) -> Result<Vec<FightId>> {
        let mut fight_ids = Vec::new();
        for fight in skip_if_corrupt(self.list_fights(table_id))?.unwrap_or_default() {
            if skip_if_corrupt(newer.load_fight(fight.id))?.is_none() {
                self.count_new_entries(table_id, fight.id)?;
                fight_ids.push(fight.id);
            }
        }
        Ok(fight_ids)
    }

    /// If the row of `table_id` is damaged in `newer` and comes from the backup, makes the fight
    /// that was played last current, and returns the table's name.
    pub(crate) fn correct_stale_table(
        &mut self,
        newer: &Self,
        table_id: TableId,
    ) -> Result<Option<String>> {
        if skip_if_corrupt(newer.load_table(table_id))?.is_some() {
            return Ok(None);
        }
        let Some(mut table) = skip_if_corrupt(self.load_table(table_id))? else {
            return Ok(None);
        };
        let sql = "SELECT fight, revision FROM entries WHERE table_id = ? AND revision > ?
                   ORDER BY revision DESC LIMIT 1";
        let parameters = params![table_id, table.fight_start_revision];
        let last_entries: Vec<(FightId, Revision)> =
            self.query_rows(sql, parameters, |row| Ok(row.try_into()?))?;
        if let [(fight_id, revision)] = last_entries[..]
            && fight_id != table.current_fight_id
            && self.has_fight(table_id, fight_id)?
        {
            table.current_fight_id = fight_id;
            table.fight_start_revision = revision;
            self.update_table(&table)?;
        }
        Ok(Some(table.name))
    }

    fn count_new_entries(&mut self, table_id: TableId, fight_id: FightId) -> Result<()> {
        let mut fight = self.load_fight(fight_id)?;
        let sql =
            "SELECT entry, key FROM entries WHERE table_id = ? AND fight = ? AND position >= ?";
        let parameters = params![table_id, fight_id, fight.entry_count];
        let entries: Vec<(String, Option<String>)> =
            self.query_rows(sql, parameters, |row| Ok(row.try_into()?))?;
        for (entry_text, key) in entries {
            fight.entry_count += 1;
            fight.journal_bytes += get_saved_size(&entry_text);
            fight.key_digest += key.as_deref().map_or(0, compute_key_digest);
        }
        self.write_fight(&fight)
    }
}
