//! Rebuilding a fight from its saved history.

use crate::encounter::{Encounter, Fight, Refusal, Step};
use crate::store::{self, FightId, JournalEntry, Store, TableId, skip_if_corrupt};

/// Everything that is needed to rebuild a fight with its undo and redo stacks.
#[derive(Debug, Clone)]
pub(crate) struct FightHistory {
    /// The encounter before the first command.
    pub base_step: Step,
    pub journal: Vec<JournalEntry>,
}

/// As much of a saved history as is intact.
#[derive(Debug)]
pub(crate) struct RescuedHistory {
    pub history: FightHistory,
    pub is_complete: bool,
}

/// The reason why a history does not describe a valid fight.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReplayError {
    #[error("its journal has an undo or redo entry that cannot be applied: {0}")]
    InvalidEntry(#[from] Refusal),
    #[error("the encounter fails the consistency check after journal replay")]
    InconsistentState,
}

impl FightHistory {
    pub fn load(store: &Store, table_id: TableId, fight_id: FightId) -> store::Result<Self> {
        let records = store.load_journal(table_id, fight_id)?;
        Ok(Self {
            base_step: store.load_base_step(fight_id)?,
            journal: records.into_iter().map(|record| record.entry).collect(),
        })
    }

    /// Returns the saved fight `fight_id` after its last journal entry.
    pub fn load_and_replay(
        store: &Store,
        table_id: TableId,
        fight_id: FightId,
    ) -> store::Result<Fight> {
        let replay_result = Self::load(store, table_id, fight_id)?.replay_journal();
        replay_result.map_err(|error| error.into_store_error(fight_id))
    }

    /// Loads a fight up to its first entry that is damaged, missing or impossible to replay.
    ///
    /// Fails if the base step is damaged too.
    pub fn rescue(
        store: &Store,
        table_id: TableId,
        fight_id: FightId,
    ) -> store::Result<RescuedHistory> {
        let prefix = store.load_journal_prefix(table_id, fight_id);
        let mut is_complete = skip_if_corrupt(prefix.error.map_or(Ok(()), Err))?.is_some();
        let mut history = Self {
            base_step: store.load_base_step(fight_id)?,
            journal: prefix
                .records
                .into_iter()
                .map(|record| record.entry)
                .collect(),
        };
        if history.clone().replay_journal().is_err() {
            let entry_count = history
                .count_valid_entries()
                .map_err(|error| error.into_store_error(fight_id))?;
            history.journal.truncate(entry_count);
            is_complete = false;
        }
        Ok(RescuedHistory {
            history,
            is_complete,
        })
    }

    /// Returns the number of leading entries after each of which the encounter is consistent.
    fn count_valid_entries(&self) -> Result<usize, ReplayError> {
        let mut fight = Fight::from(Encounter::from_step(self.base_step.clone()));
        check_consistency(&fight)?;
        let valid_entries = self.journal.iter().take_while(|&entry| {
            replay_entry(&mut fight, entry.clone()).is_ok() && check_consistency(&fight).is_ok()
        });
        Ok(valid_entries.count())
    }

    /// Returns the fight after the last journal entry.
    pub fn replay_journal(self) -> Result<Fight, ReplayError> {
        let mut fight = Fight::from(Encounter::from_step(self.base_step));
        for entry in self.journal {
            replay_entry(&mut fight, entry)?;
        }
        check_consistency(&fight)?;
        Ok(fight)
    }
}

impl ReplayError {
    /// Reports this error as corruption of the saved fight `fight_id`.
    pub fn into_store_error(self, fight_id: FightId) -> store::Error {
        store::Error::from_decode_error(&format!("fight {fight_id}"), self)
    }
}

pub(super) fn replay_entry(fight: &mut Fight, entry: JournalEntry) -> Result<(), ReplayError> {
    match entry {
        JournalEntry::Step(step) => fight.replay(step),
        JournalEntry::Undo => {
            fight.undo()?;
        }
        JournalEntry::Redo => {
            fight.redo()?;
        }
    }
    Ok(())
}

pub(super) fn check_consistency(fight: &Fight) -> Result<(), ReplayError> {
    if fight.encounter().is_consistent() {
        Ok(())
    } else {
        Err(ReplayError::InconsistentState)
    }
}
