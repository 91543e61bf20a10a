//! Tests that one table's failures and long operations do not affect another table.

use std::path::Path;
use std::sync::mpsc;

use tempfile::TempDir;

use super::commands::CommandRequest;
use super::error::{Error, Result};
use super::job_runner::JobRunner;
use super::restore::run_import;
use super::service::TableService;
use super::tokens::Tokens;
use super::transaction::Transaction;
use super::worker::TableWorker;
use crate::creature::{Creature, LibraryContent};
use crate::language::parse_stat_block;
use crate::library::{LibraryItem, UpsertPlan, list_intact_items};
use crate::rules::Side;
use crate::store::{Store, TableId};

/// More than one slice can hold.
const IMPORTED_ITEM_COUNT: usize = 501;

/// A worker whose two tables are saved, but not in memory.
struct Fixture {
    worker: TableWorker,
    tokens: Tokens,
    table_ids: [TableId; 2],
    data_directory: TempDir,
}

impl Fixture {
    fn new() -> Self {
        let data_directory = tempfile::tempdir().unwrap();
        let mut service = TableService::open(data_directory.path()).unwrap();
        let table_ids = ["Friday", "Sunday"].map(|name| {
            let script = ["add pc Ana hp=9999"];
            let result =
                service.run_transaction(|transaction| transaction.create_table(name, &script));
            result.unwrap().get_table_id()
        });
        drop(service);
        let service = TableService::open(data_directory.path()).unwrap();
        Self {
            tokens: service.get_gm_token().clone().into(),
            worker: TableWorker::new(service).unwrap(),
            table_ids,
            data_directory,
        }
    }

    async fn execute_line(&self, table_id: TableId, line: &str) -> Result<()> {
        let tokens = self.tokens.clone();
        let command = self
            .worker
            .execute_command(table_id, tokens, build_request(line));
        command.await.map(drop)
    }

    async fn list_table_names(&self) -> Vec<String> {
        let read = self.worker.read_store(|store| Ok(store.list_tables()?));
        let records = read.await.unwrap();
        records.into_iter().map(|record| record.name).collect()
    }
}

fn build_request(line: &str) -> CommandRequest {
    CommandRequest {
        line: line.into(),
        ..CommandRequest::default()
    }
}

fn corrupt_fights(data_directory: &Path, table_id: TableId) {
    let connection = rusqlite::Connection::open(data_directory.join("ondeck.db")).unwrap();
    let sql = "UPDATE base_steps SET step = '{' WHERE table_id = ?";
    assert_eq!(connection.execute(sql, [table_id]), Ok(1));
}

#[tokio::test]
async fn failing_jobs_do_not_affect_their_batch_or_evict_other_tables() {
    let fixture = Fixture::new();
    let [healthy_id, failing_id] = fixture.table_ids;
    for table_id in fixture.table_ids {
        fixture
            .execute_line(table_id, "damage Ana 1")
            .await
            .unwrap();
    }
    // From here on, the healthy table can be used only if it stays in memory.
    corrupt_fights(fixture.data_directory.path(), healthy_id);

    let worker = &fixture.worker;
    let (gate_sender, gate_receiver) = mpsc::channel::<()>();
    let (renamed, panicked, refused, ()) = tokio::join!(
        biased;
        worker.run_job(move |transaction| {
            // Waits until the other jobs are queued.
            assert!(gate_receiver.recv().is_err());
            transaction.rename_table(healthy_id, "Kept")
        }),
        worker.run_job::<()>(move |transaction| {
            transaction.rename_table(failing_id, "Lost")?;
            panic!("simulated bug")
        }),
        worker.run_job::<()>(|transaction| {
            transaction.create_table("Lost", &[])?;
            Err(Error::Stale)
        }),
        async move { drop(gate_sender) },
    );
    renamed.unwrap();
    assert!(matches!(panicked, Err(Error::Internal(_))));
    assert!(matches!(refused, Err(Error::Stale)));
    assert_eq!(fixture.list_table_names().await, ["Kept", "Sunday"]);
    fixture
        .execute_line(healthy_id, "damage Ana 1")
        .await
        .unwrap();

    let job = worker.run_job(move |transaction| transaction.load_gm_snapshot(failing_id));
    assert_eq!(job.await.unwrap().get_table_name(), "Sunday");
}

#[tokio::test]
async fn polling_a_corrupt_table_does_not_fail_another() {
    let fixture = Fixture::new();
    let [healthy_id, corrupt_id] = fixture.table_ids;
    corrupt_fights(fixture.data_directory.path(), corrupt_id);
    for _ in 0..10 {
        let (corrupt_result, healthy_result) = tokio::join!(
            fixture.execute_line(corrupt_id, "damage Ana 1"),
            fixture.execute_line(healthy_id, "damage Ana 1"),
        );
        assert!(matches!(corrupt_result, Err(Error::Store(error)) if error.is_corrupt()));
        healthy_result.unwrap();
    }
}

#[tokio::test]
async fn fights_are_loaded_off_the_worker_thread() {
    let fixture = Fixture::new();
    let [table_id, _] = fixture.table_ids;
    let count_attempts = async |line: &str| {
        let (tokens, request) = (fixture.tokens.clone(), build_request(line));
        let mut attempt_count = 0;
        let job = fixture.worker.run_job(move |transaction| {
            attempt_count += 1;
            transaction.execute_command(table_id, &tokens, &request)?;
            Ok(attempt_count)
        });
        job.await.unwrap()
    };
    assert_eq!(count_attempts("start").await, 3);
    for line in ["end", "add enemy Orc", "undo"] {
        assert_eq!(count_attempts(line).await, 1, "{line}");
    }
    // This undo continues into the previous fight.
    assert_eq!(count_attempts("undo").await, 3);
}

/// Calls `after_job` after each job of `runner`.
struct ObservedRunner<Runner, Callback> {
    runner: Runner,
    after_job: Callback,
}

impl<Runner, Callback> JobRunner for ObservedRunner<Runner, Callback>
where
    Runner: JobRunner,
    Callback: FnMut(&mut Runner) -> Result<()>,
{
    fn run_job<T: Send + 'static>(
        &mut self,
        operation: impl FnMut(&mut Transaction<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let value = self.runner.run_job(operation)?;
        (self.after_job)(&mut self.runner)?;
        Ok(value)
    }

    fn read_store<T>(&mut self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        self.runner.read_store(read)
    }
}

fn build_items(item_count: usize, keys: &str) -> Vec<LibraryItem> {
    let build_item = |index| LibraryItem {
        table_id: None,
        ruleset_id: "pathfinder".into(),
        source: "imps.csv".into(),
        content: LibraryContent::Creature(Creature {
            name: format!("Imp {index}"),
            side: Side::Enemy,
            stat_block: parse_stat_block(keys),
        }),
    };
    (0..item_count).map(build_item).collect()
}

/// Imports a table without fights, and `items`.
fn import_items(runner: &mut impl JobRunner, items: &[LibraryItem]) -> Result<()> {
    run_import(runner, |writer| {
        writer.write_table("Imported".into(), std::iter::empty(), 0)?;
        let plan = writer.read_store(|store| Ok(UpsertPlan::new(store, items, |_| None)?))?;
        writer.write_library_items(plan.build_writes()?)
    })
}

fn count_items(runner: &mut impl JobRunner) -> Result<usize> {
    runner.read_store(|store| Ok(store.list_library_ids()?.len()))
}

#[tokio::test]
async fn another_table_plays_between_the_slices_of_an_import() {
    let fixture = Fixture::new();
    let [table_id, _] = fixture.table_ids;
    let tokens = fixture.tokens.clone();
    let runner = fixture.worker.create_blocking_runner();
    let task = tokio::task::spawn_blocking(move || {
        let mut command_count = 0;
        let mut runner = ObservedRunner {
            runner,
            after_job: |runner: &mut _| {
                if (1..IMPORTED_ITEM_COUNT).contains(&count_items(runner)?) {
                    let tokens = tokens.clone();
                    let tables = JobRunner::run_job(runner, move |transaction| {
                        transaction.execute_command(
                            table_id,
                            &tokens,
                            &build_request("heal Ana 1"),
                        )?;
                        Ok(transaction.store.list_tables()?)
                    })?;
                    assert_eq!(tables.len(), 2, "the imported table must be hidden");
                    command_count += 1;
                }
                Ok(())
            },
        };
        import_items(&mut runner, &build_items(IMPORTED_ITEM_COUNT, "hp=1")).unwrap();
        assert_eq!(count_items(&mut runner).unwrap(), IMPORTED_ITEM_COUNT);
        command_count
    });
    assert!(task.await.unwrap() > 0);
    assert_eq!(
        fixture.list_table_names().await,
        ["Friday", "Sunday", "Imported"]
    );
}

#[tokio::test]
async fn interrupted_import_is_reverted_at_the_next_start() {
    let fixture = Fixture::new();
    let old_items = build_items(3, "hp=1");
    let expected_items = old_items.clone();
    let mut runner = fixture.worker.create_blocking_runner();
    let task = tokio::task::spawn_blocking(move || {
        import_items(&mut runner, &old_items).unwrap();
        let mut runner = ObservedRunner {
            runner,
            after_job: |runner: &mut _| {
                if count_items(runner)? > old_items.len() {
                    panic!("simulated crash");
                }
                Ok(())
            },
        };
        import_items(&mut runner, &build_items(IMPORTED_ITEM_COUNT, "hp=2"))
    });
    assert!(task.await.unwrap_err().is_panic());
    drop(fixture.worker);

    drop(TableService::open(fixture.data_directory.path()).unwrap());
    let store = Store::open_read_only(fixture.data_directory.path()).unwrap();
    assert_eq!(
        list_intact_items(&store, &mut Vec::new()).unwrap(),
        expected_items
    );
    assert_eq!(store.list_tables().unwrap().len(), 3);
    assert_eq!(store.list_incomplete_table_ids().unwrap(), []);
}

#[tokio::test]
async fn failed_import_is_reverted_at_once() {
    let fixture = Fixture::new();
    let mut runner = fixture.worker.create_blocking_runner();
    let task = tokio::task::spawn_blocking(move || {
        let result: Result<()> = run_import(&mut runner, |writer| {
            let items = build_items(IMPORTED_ITEM_COUNT, "hp=1");
            let plan = writer.read_store(|store| Ok(UpsertPlan::new(store, &items, |_| None)?))?;
            writer.write_library_items(plan.build_writes()?)?;
            Err(Error::Stale)
        });
        assert!(matches!(result, Err(Error::Stale)));
        count_items(&mut runner)
    });
    assert_eq!(task.await.unwrap().unwrap(), 0);
}
