//! Saving an import in short jobs, so that other tables keep playing, and yet all or nothing.
//!
//! New tables stay hidden until the last job. Library items appear as they are written, and are
//! logged, so that a failure or the next start after a crash can revert them.

use super::error::Result;
use super::fight_history::FightHistory;
use super::fight_summary::FightSummary;
use super::job_runner::{JobRunner, Slice, write_in_slices};
use crate::encounter::Step;
use crate::library::LibraryWrite;
use crate::store::{
    self, FightId, JournalRecord, NewFight, Revision, Store, TableId, TableRecord, Token,
};

/// Bounds the decoded steps in memory, unless a single fight has more.
const MAX_BUFFERED_ROWS: usize = 2_000;
/// The rows that one job removes from an incomplete table.
const MAX_PURGED_ROWS: u32 = 100;

/// A fight of a table that is being restored.
#[derive(Debug)]
pub(crate) struct RestoredFight<'a> {
    /// An RFC 3339 timestamp in UTC.
    pub created_at: &'a str,
    /// The index, among the table's earlier fights, of the one into which undo continues.
    pub previous_index: Option<usize>,
    pub history: FightHistory,
    pub summary: &'a FightSummary,
}

/// The writes of an import in progress. Only one import may run at a time.
pub(crate) struct ImportWriter<'a, Runner> {
    runner: &'a mut Runner,
    /// The tables that become visible when the import commits.
    table_ids: Vec<TableId>,
}

#[expect(
    clippy::large_enum_variant,
    reason = "nearly every row is an entry, so boxing would only add allocations"
)]
enum RestoredRow {
    Fight(Box<FightRow>),
    /// An entry of the preceding fight.
    Entry(JournalRecord),
}

struct FightRow {
    created_at: String,
    previous_index: Option<usize>,
    base_step: Step,
    summary: FightSummary,
}

/// What has been written of one table.
#[derive(Clone)]
struct TableProgress {
    table_id: TableId,
    fight_ids: Vec<FightId>,
}

/// Calls `write`, and commits its writes if it succeeds. Otherwise they are reverted.
pub(crate) fn run_import<Runner: JobRunner, T>(
    runner: &mut Runner,
    write: impl FnOnce(&mut ImportWriter<'_, Runner>) -> Result<T>,
) -> Result<T> {
    clean_up_imports(runner)?;
    let mut writer = ImportWriter {
        runner,
        table_ids: Vec::new(),
    };
    let result = write(&mut writer).and_then(|value| writer.commit_import().map(|()| value));
    if let Err(error) = clean_up_imports(runner) {
        tracing::error!(%error, "failed to clean up after an import; it will be retried");
    }
    result
}

/// Reverts what an unfinished import has written, and empties the log of a finished one.
///
/// # Errors
///
/// Fails if the database cannot be written. The next call continues the work.
pub fn clean_up_imports(runner: &mut impl JobRunner) -> Result<()> {
    while runner.run_job(|transaction| Ok(transaction.store.remove_import_record()?))? {}
    let table_ids =
        runner.run_job(|transaction| Ok(transaction.store.list_incomplete_table_ids()?))?;
    for table_id in table_ids {
        while !runner.run_job(move |transaction| {
            Ok(transaction
                .store
                .purge_table_rows(table_id, MAX_PURGED_ROWS)?)
        })? {}
    }
    Ok(())
}

impl<Runner: JobRunner> ImportWriter<'_, Runner> {
    /// See [`JobRunner::read_store`].
    pub fn read_store<T>(&mut self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        self.runner.read_store(read)
    }

    pub fn write_library_items(&mut self, writes: Vec<LibraryWrite>) -> Result<()> {
        write_in_slices(self.runner, writes, (), |store, (), slice| {
            let changes = slice.map(|write| write.apply_to(store));
            let changes = changes.collect::<store::Result<_>>()?;
            store.log_import_changes(changes)
        })
    }

    /// Creates a table with a new watch token from `fights`, which must have been validated. The
    /// one at `current_index` becomes current.
    ///
    /// `fights` is an iterator so that only a few histories are in memory at a time.
    pub fn write_table<'fight>(
        &mut self,
        name: String,
        fights: impl Iterator<Item = Result<RestoredFight<'fight>>>,
        current_index: usize,
    ) -> Result<TableId> {
        let table = self.runner.run_job(move |transaction| {
            let store = &mut transaction.store;
            Ok(store.insert_incomplete_table(&name, Token::generate())?)
        })?;
        let mut progress = TableProgress {
            table_id: table.id,
            fight_ids: Vec::new(),
        };
        let mut revision = table.fight_start_revision;
        let mut rows = Vec::new();
        for fight in fights {
            append_fight_rows(&mut rows, fight?, &mut revision);
            if rows.len() >= MAX_BUFFERED_ROWS {
                progress = write_in_slices(self.runner, rows, progress, write_rows)?;
                rows = Vec::new();
            }
        }
        progress = write_in_slices(self.runner, rows, progress, write_rows)?;

        let current_fight_id = progress.fight_ids.get(current_index).copied();
        let table = TableRecord {
            current_fight_id: current_fight_id.unwrap_or_default(),
            fight_start_revision: revision,
            ..table
        };
        self.table_ids.push(table.id);
        self.runner
            .run_job(move |transaction| Ok(transaction.store.update_table(&table)?))?;
        Ok(progress.table_id)
    }

    fn commit_import(self) -> Result<()> {
        let table_ids = self.table_ids;
        self.runner
            .run_job(move |transaction| Ok(transaction.store.commit_import(&table_ids)?))
    }
}

/// Appends the rows of `fight`, and advances `revision` for each of its journal entries.
fn append_fight_rows(
    rows: &mut Vec<RestoredRow>,
    fight: RestoredFight<'_>,
    revision: &mut Revision,
) {
    rows.push(RestoredRow::Fight(Box::new(FightRow {
        created_at: fight.created_at.to_owned(),
        previous_index: fight.previous_index,
        base_step: fight.history.base_step,
        summary: fight.summary.clone(),
    })));
    for entry in fight.history.journal {
        *revision = revision.next();
        rows.push(RestoredRow::Entry(JournalRecord {
            revision: *revision,
            entry,
        }));
    }
}

fn write_rows(
    store: &mut Store,
    progress: &mut TableProgress,
    rows: &mut Slice<'_, RestoredRow>,
) -> store::Result<()> {
    let TableProgress {
        table_id,
        fight_ids,
    } = progress;
    for row in rows {
        match row {
            RestoredRow::Fight(fight) => {
                let previous_fight_id = fight.previous_index.and_then(|index| fight_ids.get(index));
                let fight_id = store.insert_fight(NewFight {
                    table_id: *table_id,
                    previous_fight_id: previous_fight_id.copied(),
                    created_at: Some(&fight.created_at),
                    base_step: &fight.base_step,
                })?;
                fight.summary.save(store, fight_id)?;
                fight_ids.push(fight_id);
            }
            RestoredRow::Entry(record) => {
                let fight_id = fight_ids.last().copied().unwrap_or_default();
                store.append_journal_record(*table_id, fight_id, record, None)?;
            }
        }
    }
    Ok(())
}
