//! The state that all requests share, and async access to the services behind it.

use std::io;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Bytes;
use tokio::sync::Semaphore;
use tracing::Span;

use super::error::{HttpError, Result};
use super::listeners::Listeners;
use super::rate_limit::RequestRateLimiter;
use super::render_cache::RenderCacheRegistry;
use super::sync::lock_ignoring_poison;
use crate::Refusal;
use crate::api::{ImportQuery, RulesetResponse, RulesetUploadQuery};
use crate::backup::{BackupReason, BackupService};
use crate::export::{ImportOptions, ImportReport, PendingImport};
use crate::library::{
    self, FilterValues, ItemReference, LibraryItem, PackManager, PackStatus, ReplacedRuleset,
    RulesetUpload, SearchQuery, SearchResults,
};
use crate::store::{self, RulesetDirectory, Store, TableId};
use crate::table::{
    self, GmSnapshot, JobRunner, RoleSnapshot, Snapshot, TableLocks, TableService, TableWorker,
    Token, Tokens,
};

/// A bulk task can hold a whole file or data directory in memory.
const MAX_CONCURRENT_BULK_TASKS: usize = 1;
/// Bounds the threads that compete with the table worker for the processor.
const MAX_CONCURRENT_SLOW_TASKS: usize = 2;

const CLEANUP_RETRY_INTERVAL: Duration = Duration::from_secs(5);

pub type SharedState = Arc<AppState>;

/// The state that all requests share.
#[derive(Debug)]
pub struct AppState {
    pub worker: TableWorker,
    pub listeners: Listeners,
    pub render_caches: RenderCacheRegistry,
    pub rate_limiter: RequestRateLimiter,
    pub data_directory: PathBuf,
    /// Its methods block on file I/O or on a download.
    pub packs: Arc<PackManager>,
    /// The names from `--host`, which are accepted in `Host` and `Origin` headers.
    pub allowed_hosts: Vec<String>,
    /// Private, because its methods block on file I/O. Use [`Self::read_rulesets`].
    ruleset_directory: RulesetDirectory,
    /// A copy of the worker's value, so that authorization does not queue behind its jobs.
    gm_token: Mutex<Token>,
    bulk_task_permits: Arc<Semaphore>,
    slow_task_permits: Arc<Semaphore>,
    computation_locks: TableLocks,
    render_locks: TableLocks,
    /// Declared after `worker`, so that its last backup follows the last commit.
    pub backups: Arc<BackupService>,
}

impl AppState {
    /// Moves `service` to a worker thread.
    pub fn new(service: TableService, allowed_hosts: Vec<String>) -> io::Result<Self> {
        Ok(Self {
            listeners: Listeners::new(allowed_hosts.first().cloned()),
            render_caches: RenderCacheRegistry::default(),
            rate_limiter: RequestRateLimiter::new(),
            data_directory: service.get_data_directory().into(),
            packs: Arc::new(service.create_pack_manager()),
            allowed_hosts,
            ruleset_directory: service.get_ruleset_directory(),
            gm_token: Mutex::new(service.get_gm_token().clone()),
            slow_task_permits: Arc::new(Semaphore::new(MAX_CONCURRENT_SLOW_TASKS)),
            bulk_task_permits: Arc::new(Semaphore::new(MAX_CONCURRENT_BULK_TASKS)),
            computation_locks: TableLocks::default(),
            render_locks: TableLocks::default(),
            backups: Arc::new(BackupService::new(service.get_data_directory())?),
            worker: TableWorker::new(service)?,
        })
    }

    pub fn get_gm_token(&self) -> Token {
        lock_ignoring_poison(&self.gm_token).clone()
    }

    pub fn is_gm(&self, tokens: &Tokens) -> bool {
        tokens.contains_token(&lock_ignoring_poison(&self.gm_token))
    }

    /// Replaces the GM's token and returns the new one.
    pub async fn rotate_gm_token(&self) -> Result<Token> {
        let token = self
            .worker
            .run_job(|transaction| transaction.rotate_gm_token())
            .await?;
        *lock_ignoring_poison(&self.gm_token) = token.clone();
        Ok(token)
    }

    /// Returns the table as the GM sees it. Fails unless `tokens` contains the GM's token.
    pub async fn get_gm_snapshot(&self, table_id: TableId, tokens: Tokens) -> Result<GmSnapshot> {
        let snapshot = self
            .worker
            .run_job(move |transaction| transaction.get_gm_snapshot(table_id, &tokens))
            .await?;
        Ok(snapshot)
    }

    /// Returns the table as the highest role among `tokens` sees it.
    pub async fn get_role_snapshot(
        &self,
        table_id: TableId,
        tokens: Tokens,
    ) -> Result<RoleSnapshot> {
        let snapshot = self
            .worker
            .run_job(move |transaction| transaction.get_snapshot(table_id, &tokens))
            .await?;
        Ok(snapshot)
    }

    /// Returns the page of library items that `query` selects.
    pub async fn search_library(&self, mut query: SearchQuery) -> Result<SearchResults> {
        query.limit = query.limit.map(|limit| limit.min(SearchQuery::MAX_LIMIT));
        self.read_store(move |store| Ok(library::search_items(store, &query)?))
            .await
    }

    /// Returns the games and the creature types by which `query` can be narrowed.
    pub async fn list_library_filters(&self, query: SearchQuery) -> Result<FilterValues> {
        self.read_store(move |store| Ok(library::list_filter_values(store, &query)?))
            .await
    }

    /// Returns a saved item or a pack's creature.
    pub async fn get_library_item(&self, reference: ItemReference) -> Result<LibraryItem> {
        self.read_store(move |store| Ok(library::load_item(store, reference)?))
            .await
    }

    /// Returns the status of every bestiary pack.
    pub async fn list_packs(&self) -> Result<Vec<PackStatus>> {
        let packs = Arc::clone(&self.packs);
        Ok(run_on_blocking_thread(move || packs.list_statuses()).await??)
    }

    /// Runs `read` with a read-only connection, off the async thread and the table worker.
    pub async fn read_store<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Store) -> table::Result<T> + Send + 'static,
    ) -> Result<T> {
        Ok(self.worker.read_store(read).await?)
    }

    /// Runs a `task` that can take seconds, such as an import, once no other such task runs.
    pub async fn run_bulk_task<T: Send + 'static>(
        &self,
        task: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        run_with_permit(&self.bulk_task_permits, task).await
    }

    /// Runs a slow `task` that belongs to no table, such as parsing a ruleset, off the async thread.
    pub async fn run_blocking_task<T: Send + 'static>(
        &self,
        task: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        run_with_permit(&self.slow_task_permits, task).await
    }

    /// Runs a slow `task`, such as computing odds, off the async thread. It waits only for other
    /// computations of the table `table_id`.
    pub async fn run_table_computation<T: Send + 'static>(
        &self,
        table_id: TableId,
        task: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let guard = self.computation_locks.lock_table(table_id).await;
        run_with_guard(guard, task).await?
    }

    /// Calls `render`, which builds a view or HTML from `snapshot`. For a large table it runs off
    /// the async thread, after the earlier renders of that table.
    pub async fn render_snapshot<S, T>(
        &self,
        snapshot: S,
        render: impl FnOnce(S) -> T + Send + 'static,
    ) -> Result<T>
    where
        S: Deref<Target = Snapshot> + Send + 'static,
        T: Send + 'static,
    {
        if !snapshot.is_large() {
            return Ok(render(snapshot));
        }
        let guard = self.render_locks.lock_table(snapshot.get_table_id()).await;
        run_with_guard(guard, move || render(snapshot)).await
    }

    /// Runs `read` off the async thread. It does not wait for slow tasks, so keep it short.
    pub async fn read_rulesets<T: Send + 'static>(
        &self,
        read: impl FnOnce(&RulesetDirectory) -> T + Send + 'static,
    ) -> Result<T> {
        let directory = self.ruleset_directory.clone();
        run_on_blocking_thread(move || read(&directory)).await
    }

    /// Returns the source text of a house or built-in ruleset, including its comments.
    pub async fn read_ruleset_text(&self, ruleset_id: String) -> Result<String> {
        let text = self
            .read_rulesets(move |directory| directory.read_ruleset_text(&ruleset_id))
            .await??;
        Ok(text)
    }

    /// Validates the ruleset file in `bytes`, and saves it unless `query.dry_run` is set.
    pub async fn save_ruleset(
        &self,
        bytes: Bytes,
        query: RulesetUploadQuery,
    ) -> Result<RulesetResponse> {
        let directory = self.ruleset_directory.clone();
        let backups = Arc::clone(&self.backups);
        self.run_blocking_task(move || {
            let mut upload = RulesetUpload::parse(&bytes, &query.source)?;
            upload.apply_policy(query.get_policy(), &directory);
            let replaces = upload.find_replaced_ruleset(&directory);
            if !query.dry_run {
                if replaces == Some(ReplacedRuleset::HouseRule) {
                    backups.back_up_before_change(BackupReason::BeforeHouseRule);
                }
                upload.save(&directory)?;
            }
            Ok(RulesetResponse {
                id: upload.id,
                replaces,
                ..RulesetResponse::from(&upload.ruleset)
            })
        })
        .await
    }

    /// Deletes a house ruleset, and returns the id with which to undelete it, if it existed.
    pub async fn delete_ruleset(&self, ruleset_id: String) -> Result<Option<i64>> {
        let directory = self.ruleset_directory.clone();
        let deleted_id =
            run_on_blocking_thread(move || directory.remove_ruleset(&ruleset_id)).await??;
        Ok(deleted_id)
    }

    /// Parses the file in `bytes`, and saves its contents unless `query.dry_run` is set.
    pub async fn import_file(&self, bytes: Vec<u8>, query: ImportQuery) -> Result<ImportReport> {
        let directory = self.ruleset_directory.clone();
        let is_dry_run = query.dry_run;
        let mut options = ImportOptions::from(query);
        if let Some(table_id) = options.table_id {
            let snapshot = self
                .get_gm_snapshot(table_id, self.get_gm_token().into())
                .await?;
            options.fallback_ruleset_id = Some(snapshot.get_rules().get_id().to_owned());
        }
        let backups = Arc::clone(&self.backups);
        let worker = self.worker.clone();
        let permits = Arc::clone(&self.bulk_task_permits);
        self.run_bulk_task(move || {
            let pending_import =
                PendingImport::parse(&bytes, &options, &directory).map_err(Refusal::from)?;
            drop(bytes);
            let mut runner = worker.create_blocking_runner();
            if is_dry_run {
                let compare = |store: &Store| Ok(pending_import.into_compared_preview(store)?);
                return Ok(runner.read_store(compare)?);
            }
            backups.back_up_before_change(BackupReason::BeforeImport);
            let result = pending_import.save(&mut runner);
            if let Err(table::Error::Store(store::Error::WriteFailed { .. })) = result {
                tokio::spawn(retry_import_cleanup(worker, permits));
            }
            Ok(result?)
        })
        .await
    }
}

/// Reverts a failed import as soon as the disk accepts writes again.
async fn retry_import_cleanup(worker: TableWorker, bulk_task_permits: Arc<Semaphore>) {
    loop {
        let mut runner = worker.create_blocking_runner();
        let cleanup = move || Ok(table::clean_up_imports(&mut runner));
        let result = run_with_permit(&bulk_task_permits, cleanup).await;
        let Ok(Err(table::Error::Store(store::Error::WriteFailed { .. }))) = result else {
            return;
        };
        tokio::time::sleep(CLEANUP_RETRY_INTERVAL).await;
    }
}

/// Runs `task` on Tokio's blocking pool once one of `permits` is free.
async fn run_with_permit<T: Send + 'static>(
    permits: &Arc<Semaphore>,
    task: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let permit = Arc::clone(permits).acquire_owned().await;
    run_with_guard(permit.map_err(HttpError::from_internal)?, task).await?
}

/// The task owns `guard`, because it keeps running if its request is cancelled.
async fn run_with_guard<T: Send + 'static>(
    guard: impl Send + 'static,
    task: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    run_on_blocking_thread(move || {
        let _guard = guard;
        task()
    })
    .await
}

/// Runs `task` on Tokio's blocking pool, inside the current span. A panic becomes an HTTP 500.
async fn run_on_blocking_thread<T: Send + 'static>(
    task: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let span = Span::current();
    tokio::task::spawn_blocking(move || span.in_scope(task))
        .await
        .map_err(HttpError::from_internal)
}
