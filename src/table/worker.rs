//! The thread that owns the [`TableService`], and the reads that run beside it.
//!
//! All tables share that thread, so nothing slow may run on it. A job that needs a fight which is
//! not in memory is rolled back, and runs again once another thread has loaded the fight.

use std::io;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use tokio::runtime::Handle;
use tokio::sync::{Semaphore, oneshot};
use tracing::Span;

use super::cache::CompletedLoad;
use super::commands::{CommandOutcome, CommandRequest, CommandResponse, ParsedLine};
use super::error::{Error, InternalError, Result};
use super::job::{Job, catch_panic, get_panic_message, run_batch};
use super::job_runner::JobRunner;
use super::load_policy::{LoadPolicy, LoadRequest};
use super::service::TableService;
use super::table_locks::{TableGuard, TableLocks};
use super::tokens::Tokens;
use super::transaction::Transaction;
use crate::store::{Store, StoreReader, TableId};

/// Bounds the threads and the memory that reads use.
const MAX_CONCURRENT_READS: usize = 6;
/// A table can change while one of its fights is being loaded, which discards that load. After this
/// many attempts a job loads on the worker thread, so that it always finishes.
const MAX_DEFERRED_ATTEMPTS: usize = 8;

/// A handle to the worker thread. Dropping the last one waits for the thread to finish its queue
/// and close the data directory.
#[derive(Debug, Clone)]
pub struct TableWorker(Arc<SharedWorker>);

#[derive(Debug)]
struct SharedWorker {
    job_sender: mpsc::Sender<Box<dyn Job>>,
    reader: StoreReader,
    read_permits: Arc<Semaphore>,
    /// Makes the requests that wait for one table share one load.
    load_locks: TableLocks,
    /// Admits one command of a table at a time, so that no table can fill the queue.
    command_locks: TableLocks,
    /// Declared after `job_sender`, because the thread exits only once that is dropped.
    _thread: JoinOnDrop,
}

#[derive(Debug)]
struct JoinOnDrop(Option<JoinHandle<()>>);

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        if let Some(thread) = self.0.take()
            && let Err(payload) = thread.join()
        {
            let panic_message = get_panic_message(&*payload);
            tracing::error!(panic_message, "table worker thread panicked");
        }
    }
}

/// How one attempt of a job gets the fights that are not in memory.
enum Loading {
    Deferred,
    /// Like `Deferred`, with the result of the previous attempt's request.
    Completed(Box<CompletedLoad>),
    Inline,
}

struct QueuedJob<F, T> {
    operation: F,
    loading: Loading,
    value: Option<T>,
    reply_sender: oneshot::Sender<JobReply<F, T>>,
}

struct JobReply<F, T> {
    /// Returned to the caller, for another attempt.
    operation: F,
    result: Result<T>,
}

impl TableWorker {
    /// Moves `service` to a new thread.
    ///
    /// # Errors
    ///
    /// Fails if the thread cannot be spawned.
    pub fn new(mut service: TableService) -> io::Result<Self> {
        let reader = service.create_store_reader();
        let (job_sender, job_receiver) = mpsc::channel();
        let thread = thread::Builder::new()
            .name("tables".to_owned())
            .spawn(move || {
                while let Ok(first_job) = job_receiver.recv() {
                    run_batch(&mut service, first_job, &mut job_receiver.try_iter());
                }
            })?;
        Ok(Self(Arc::new(SharedWorker {
            job_sender,
            reader,
            read_permits: Arc::new(Semaphore::new(MAX_CONCURRENT_READS)),
            load_locks: TableLocks::default(),
            command_locks: TableLocks::default(),
            _thread: JoinOnDrop(Some(thread)),
        })))
    }

    /// Runs `operation` on the worker thread, and returns once its changes are on disk.
    ///
    /// `operation` may run several times. The changes of all but the last run are rolled back.
    ///
    /// # Errors
    ///
    /// Returns the error of `operation` or of the commit, and then nothing has changed. A panic in
    /// `operation` becomes [`Error::Internal`].
    pub async fn run_job<T: Send + 'static>(
        &self,
        mut operation: impl FnMut(&mut Transaction<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let mut loading = Loading::Deferred;
        let mut locked_table_id = None;
        let mut load_guard = None;
        for _ in 0..MAX_DEFERRED_ATTEMPTS {
            let reply = self.submit_job(operation, loading).await?;
            let Err(Error::Internal(InternalError::NotLoaded(request))) = reply.result else {
                return reply.result;
            };
            operation = reply.operation;
            loading = if locked_table_id == Some(request.table_id) {
                self.load_beside_worker(request).await
            } else {
                // The previous holder of the lock may have loaded the fight, so the job runs first.
                drop(load_guard.take());
                load_guard = Some(self.0.load_locks.lock_table(request.table_id).await);
                locked_table_id = Some(request.table_id);
                Loading::Deferred
            };
        }
        self.submit_job(operation, Loading::Inline).await?.result
    }

    /// Runs `read` on a thread of its own, with a snapshot that includes every commit so far.
    ///
    /// # Errors
    ///
    /// Returns the error of `read`. A panic in `read` becomes [`Error::Internal`].
    pub async fn read_store<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let permit = Arc::clone(&self.0.read_permits).acquire_owned().await;
        let worker = self.clone();
        let span = Span::current();
        let task = tokio::task::spawn_blocking(move || {
            // The task owns the permit, because it keeps running if its request is cancelled.
            let _permit = permit;
            span.in_scope(|| worker.read_store_blocking(read))
        });
        task.await.map_err(|_| InternalError::WorkerStopped)?
    }

    /// Like [`Transaction::execute_command`], but a line that can be slow to parse is parsed off
    /// the worker thread.
    ///
    /// # Errors
    ///
    /// Returns the errors of [`Transaction::execute_command`].
    pub async fn execute_command(
        &self,
        table_id: TableId,
        tokens: Tokens,
        request: CommandRequest,
    ) -> Result<CommandResponse> {
        let _command_guard = self.lock_commands(table_id).await;
        let (job_tokens, job_request) = (tokens.clone(), request.clone());
        let first_job = self.run_job(move |transaction| {
            transaction.execute_fast_command(table_id, &job_tokens, &job_request)
        });
        let sender = match first_job.await? {
            CommandOutcome::Executed(response) => return Ok(response),
            CommandOutcome::SlowToParse(sender) => sender,
        };
        let line = request.line.clone();
        let parsed_line = self
            .read_store(move |store| Ok(ParsedLine::parse(store, &sender, &line)))
            .await?;
        self.run_job(move |transaction| {
            transaction.execute_parsed_command(table_id, &tokens, &request, Some(&parsed_line))
        })
        .await
    }

    /// Makes the commands of `table_id` wait until the guard is dropped.
    pub(super) async fn lock_commands(&self, table_id: TableId) -> TableGuard {
        self.0.command_locks.lock_table(table_id).await
    }

    /// Returns a runner for a blocking thread of the current Tokio runtime.
    pub fn create_blocking_runner(&self) -> impl JobRunner + use<> {
        BlockingRunner {
            worker: self.clone(),
            runtime: Handle::current(),
        }
    }

    /// Like [`Self::read_store`], on the calling thread.
    fn read_store_blocking<T>(&self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        catch_panic(|| self.0.reader.run_read(read))
    }

    async fn submit_job<F, T>(&self, operation: F, loading: Loading) -> Result<JobReply<F, T>>
    where
        F: FnMut(&mut Transaction<'_>) -> Result<T> + Send + 'static,
        T: Send + 'static,
    {
        let (reply_sender, reply_receiver) = oneshot::channel();
        let job = Box::new(QueuedJob {
            operation,
            loading,
            value: None,
            reply_sender,
        });
        if self.0.job_sender.send(job).is_ok()
            && let Ok(reply) = reply_receiver.await
        {
            return Ok(reply);
        }
        Err(InternalError::WorkerStopped.into())
    }

    async fn load_beside_worker(&self, request: LoadRequest) -> Loading {
        let read = self.read_store(move |store| Ok(CompletedLoad::load(store, request)));
        match read.await {
            Ok(completed_load) => Loading::Completed(Box::new(completed_load)),
            Err(error) => {
                tracing::warn!(%error, "failed to load a fight with a read-only connection");
                Loading::Inline
            }
        }
    }
}

struct BlockingRunner {
    worker: TableWorker,
    runtime: Handle,
}

impl JobRunner for BlockingRunner {
    fn run_job<T: Send + 'static>(
        &mut self,
        operation: impl FnMut(&mut Transaction<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.runtime.block_on(self.worker.run_job(operation))
    }

    fn read_store<T>(&mut self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        self.worker.read_store_blocking(read)
    }
}

impl<F, T> Job for QueuedJob<F, T>
where
    F: FnMut(&mut Transaction<'_>) -> Result<T> + Send,
    T: Send,
{
    fn run_operation(&mut self, transaction: &mut Transaction<'_>) -> Result<()> {
        let policy = match self.loading {
            Loading::Inline => LoadPolicy::Inline,
            Loading::Deferred | Loading::Completed(_) => LoadPolicy::defer_from(transaction.store),
        };
        transaction.cache.set_load_policy(policy);
        if let Loading::Completed(load) = std::mem::replace(&mut self.loading, Loading::Deferred) {
            transaction
                .cache
                .install_load(*load, transaction.store, transaction.publisher)?;
        }
        self.value = Some((self.operation)(transaction)?);
        Ok(())
    }

    fn send_reply(self: Box<Self>, result: Result<()>) {
        let value = self.value.ok_or(InternalError::WorkerStopped.into());
        let reply = JobReply {
            operation: self.operation,
            result: result.and(value),
        };
        if self.reply_sender.send(reply).is_err() {
            tracing::debug!("the caller of a job no longer waits for its result");
        }
    }
}
