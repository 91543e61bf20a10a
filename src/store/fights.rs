//! The `fights` and `base_steps` tables: each fight's metadata, and the state that its journal starts from.

use rusqlite::params;

use super::connection::{Store, get_text_column};
use super::damage::skip_if_corrupt;
use super::error::{Error, Result};
use super::id_set::{IdSet, RecordState};
use super::ids::{FightId, TableId};
use super::manifests::Manifest;
use crate::encounter::Step;

/// A saved fight, without its base step and journal.
#[derive(Debug, Clone)]
pub(crate) struct FightRecord {
    pub id: FightId,
    /// The ended or paused fight into which undo continues.
    pub previous_fight_id: Option<FightId>,
    /// An RFC 3339 timestamp in UTC.
    pub created_at: String,
    /// The fight's summary when it last stopped being current. Empty if it never has.
    pub summary_json: String,
    /// The number of journal entries.
    pub entry_count: i64,
    /// The saved size of the base step and of all journal entries.
    pub journal_bytes: i64,
    pub(super) table_id: TableId,
    /// Whether redo can no longer reach the fight. Its idempotency keys remain used.
    pub(super) is_discarded: bool,
    /// The sum of the checksums of the journal's idempotency keys.
    pub(super) key_digest: i64,
}

/// The values for [`Store::insert_fight`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct NewFight<'a> {
    pub table_id: TableId,
    /// The ended or paused fight into which undo continues.
    pub previous_fight_id: Option<FightId>,
    /// An RFC 3339 timestamp in UTC, or `None` for the current time.
    pub created_at: Option<&'a str>,
    /// The encounter before the first command.
    pub base_step: &'a Step,
}

impl Store {
    /// Returns the id of the table that has the fight `fight_id`.
    ///
    /// # Errors
    ///
    /// Fails if the database cannot be read.
    pub fn find_table_id(&self, fight_id: FightId) -> Result<Option<TableId>> {
        let mut result = Ok(None);
        for table_id in self.list_table_ids()? {
            match self.has_fight(table_id, fight_id) {
                Ok(true) => return Ok(Some(table_id)),
                Ok(false) => {}
                Err(error) => result = Err(error),
            }
        }
        result
    }

    /// Returns the ids of a table's fights, oldest first, including damaged and discarded ones.
    pub(crate) fn list_fight_ids(&self, table_id: TableId) -> Result<Vec<FightId>> {
        Ok(self.load_fight_id_set(table_id)?.list_live_ids())
    }

    /// Returns the fights of a table, oldest first, without the discarded ones and without those
    /// whose own row is damaged.
    pub(crate) fn list_fights(&self, table_id: TableId) -> Result<Vec<FightRecord>> {
        let fight_ids = self.load_fight_id_set(table_id)?;
        let mut fights = Vec::new();
        for fight_id in fight_ids.list_live_ids() {
            let result = self.load_visible_fight(fight_id, &fight_ids);
            fights.extend(skip_if_corrupt(result)?.flatten());
        }
        Ok(fights)
    }

    /// Returns whether the table `table_id` has the fight `fight_id`, even if that is damaged.
    pub(crate) fn has_fight(&self, table_id: TableId, fight_id: FightId) -> Result<bool> {
        let fight_ids = self.load_fight_id_set(table_id)?;
        Ok(fight_ids.is_live(fight_id.get_value()))
    }

    pub(crate) fn find_fight(
        &self,
        table_id: TableId,
        fight_id: FightId,
    ) -> Result<Option<FightRecord>> {
        let fight_ids = self.load_fight_id_set(table_id)?;
        if !fight_ids.is_live(fight_id.get_value()) {
            return Ok(None);
        }
        self.load_visible_fight(fight_id, &fight_ids)
    }

    /// Returns the id of the fight into which redo continues from the end of `fight_id`: its latest
    /// successor that satisfies `is_undone`.
    ///
    /// Without an intact successor, that is the last damaged fight, so that redo reports it.
    pub(crate) fn find_next_fight_id(
        &self,
        table_id: TableId,
        fight_id: FightId,
        is_undone: fn(&FightRecord) -> bool,
    ) -> Result<Option<FightId>> {
        let fight_ids = self.list_fight_ids(table_id)?;
        let mut successor_id = None;
        let mut damaged_fight_id = None;
        for later_id in fight_ids.into_iter().filter(|id| *id > fight_id) {
            match skip_if_corrupt(self.load_fight(later_id))? {
                Some(fight) if fight.is_successor_of(fight_id) && is_undone(&fight) => {
                    successor_id = Some(later_id);
                }
                Some(_) => {}
                None => damaged_fight_id = Some(later_id),
            }
        }
        Ok(successor_id.or(damaged_fight_id))
    }

    /// Returns the encounter before the first command of a fight, as one step with its ruleset.
    pub(crate) fn load_base_step(&self, fight_id: FightId) -> Result<Step> {
        let sql = "SELECT * FROM base_steps WHERE id = ?";
        let step = self.query_checked_row(sql, [fight_id], |row| {
            let mut step: Step = serde_json::from_str(get_text_column(row, "step")?)
                .map_err(|error| Error::from_decode_error("its JSON", error))?;
            step.rules = Some(self.load_ruleset(row.get("ruleset")?)?);
            Ok(step)
        });
        step.map_err(|error| error.with_subject(format_args!("the start of fight {fight_id}")))
    }

    pub(crate) fn insert_fight(&mut self, fight: NewFight<'_>) -> Result<FightId> {
        let ruleset_row_id = match &fight.base_step.rules {
            Some(ruleset) => Some(self.intern_ruleset(ruleset)?),
            None => None,
        };
        let base_json = serde_json::to_string(fight.base_step)
            .map_err(|error| Error::from_encode_error("the base step of a new fight", error))?;
        let created_at = match fight.created_at {
            Some(created_at) => created_at.to_owned(),
            None => self.get_current_timestamp()?,
        };
        let fight_id = FightId::new(self.allocate_id(|last_ids| &mut last_ids.fight)?);
        self.write_checked_row(
            "REPLACE INTO base_steps VALUES (?, ?, ?, ?, ?)",
            params![fight_id, fight.table_id, ruleset_row_id, base_json],
        )?;
        self.write_fight(&FightRecord {
            id: fight_id,
            previous_fight_id: fight.previous_fight_id,
            created_at,
            summary_json: String::new(),
            entry_count: 0,
            journal_bytes: get_saved_size(&base_json),
            table_id: fight.table_id,
            is_discarded: false,
            key_digest: 0,
        })?;
        self.set_fight_state(fight.table_id, fight_id, RecordState::Live)?;
        Ok(fight_id)
    }

    pub(crate) fn update_fight_summary(
        &mut self,
        fight_id: FightId,
        summary_json: &str,
    ) -> Result<()> {
        let mut fight = self.load_fight(fight_id)?;
        summary_json.clone_into(&mut fight.summary_json);
        self.write_fight(&fight)
    }

    /// Hides `first_fight_id` and the fights that follow it and satisfy `is_undone`, once redo can
    /// no longer reach them.
    ///
    /// Their journal entries stay, so that their idempotency keys remain used.
    pub(crate) fn discard_fights_from(
        &mut self,
        first_fight_id: FightId,
        is_undone: fn(&FightRecord) -> bool,
    ) -> Result<()> {
        let Some(first_fight) = skip_if_corrupt(self.load_fight(first_fight_id))? else {
            return Ok(());
        };
        let mut discarded_id = None;
        for mut fight in self.list_fights(first_fight.table_id)? {
            if fight.id == first_fight_id
                || discarded_id.is_some_and(|id| fight.is_successor_of(id) && is_undone(&fight))
            {
                // The listing hides a link to a deleted fight, which must not be saved.
                fight = self.load_fight(fight.id)?;
                fight.is_discarded = true;
                self.write_fight(&fight)?;
                discarded_id = Some(fight.id);
            }
        }
        Ok(())
    }

    pub(super) fn load_fight_id_set(&self, table_id: TableId) -> Result<IdSet> {
        let result = self.load_id_set(Manifest::Fights(table_id));
        if result.is_err() {
            let table_ids = self.load_id_set(Manifest::Tables)?;
            if table_ids.get_state(table_id.get_value()) == RecordState::Absent {
                return Ok(IdSet::default());
            }
        }
        result
    }

    pub(super) fn set_fight_state(
        &mut self,
        table_id: TableId,
        fight_id: FightId,
        state: RecordState,
    ) -> Result<()> {
        self.set_record_state(Manifest::Fights(table_id), fight_id.get_value(), state)
    }

    /// Reads the row of a fight that must exist, in any state.
    pub(super) fn load_fight(&self, fight_id: FightId) -> Result<FightRecord> {
        let sql = "SELECT * FROM fights WHERE id = ?";
        let fight = self.query_checked_row(sql, [fight_id], |row| {
            Ok(FightRecord {
                id: row.get("id")?,
                previous_fight_id: row.get("previous")?,
                created_at: row.get("began")?,
                summary_json: row.get("summary")?,
                entry_count: row.get("entry_count")?,
                journal_bytes: row.get("journal_bytes")?,
                table_id: row.get("table_id")?,
                is_discarded: row.get("dropped")?,
                key_digest: row.get("key_digest")?,
            })
        });
        fight.map_err(|error| error.with_subject(format_args!("fight {fight_id}")))
    }

    pub(super) fn write_fight(&mut self, fight: &FightRecord) -> Result<()> {
        self.write_checked_row(
            "REPLACE INTO fights VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                fight.id,
                fight.table_id,
                fight.previous_fight_id,
                fight.is_discarded,
                fight.created_at,
                fight.summary_json,
                fight.entry_count,
                fight.journal_bytes,
                fight.key_digest,
            ],
        )
    }

    /// Returns `None` for a discarded fight. A link to a fight that is not live is left out.
    fn load_visible_fight(
        &self,
        fight_id: FightId,
        fight_ids: &IdSet,
    ) -> Result<Option<FightRecord>> {
        let mut fight = self.load_fight(fight_id)?;
        let previous_id = &mut fight.previous_fight_id;
        previous_id.take_if(|id| !fight_ids.is_live(id.get_value()));
        Ok((!fight.is_discarded).then_some(fight))
    }
}

impl FightRecord {
    fn is_successor_of(&self, fight_id: FightId) -> bool {
        !self.is_discarded && self.previous_fight_id == Some(fight_id)
    }
}

/// Returns what `json` adds to [`FightRecord::journal_bytes`].
pub(super) fn get_saved_size(json: &str) -> i64 {
    i64::try_from(json.len()).unwrap_or(i64::MAX)
}
