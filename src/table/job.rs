//! Running jobs in batches. A batch is one transaction, so its jobs share one wait for the disk.
//! Each job has a savepoint, so its failure affects no other job.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use super::error::{Error, InternalError, Result};
use super::service::TableService;
use super::transaction::Transaction;

/// Bounds how long the first job of a batch waits for the jobs behind it.
const MAX_BATCH_DURATION: Duration = Duration::from_millis(4);

/// An operation that waits in the worker's queue.
pub(super) trait Job: Send {
    /// Applies the operation. It is called again if its batch fails because of another job.
    fn run_operation(&mut self, transaction: &mut Transaction<'_>) -> Result<()>;

    /// Reports the final `result`. `Ok` means that the last run has been committed.
    fn send_reply(self: Box<Self>, result: Result<()>);
}

/// A job that has run, but whose batch has not been committed.
struct UncommittedJob {
    job: Box<dyn Job>,
    result: Result<()>,
}

/// Runs `first_job` and some of `queued_jobs` in one transaction, and replies to each that ran.
pub(super) fn run_batch(
    service: &mut TableService,
    first_job: Box<dyn Job>,
    queued_jobs: &mut dyn Iterator<Item = Box<dyn Job>>,
) {
    let _span = tracing::debug_span!("batch").entered();
    let started_at = Instant::now();
    let mut next_job = Some(first_job);
    let mut batch = Vec::new();
    let commit_result = service.run_transaction(|transaction| {
        while let Some(mut job) = next_job.take() {
            let mut result = Ok(());
            let savepoint_result = transaction.run_in_savepoint(|transaction| {
                result = catch_panic(|| job.run_operation(transaction));
                result.clone()
            });
            // After SQLite has seen a corrupt page, it rejects every write of that transaction.
            let has_store_error = matches!(result, Err(Error::Store(_)));
            batch.push(UncommittedJob { job, result });
            savepoint_result?;
            if !has_store_error && started_at.elapsed() < MAX_BATCH_DURATION {
                next_job = queued_jobs.next();
            }
        }
        Ok(())
    });
    tracing::debug!(
        job_count = batch.len(),
        is_committed = commit_result.is_ok(),
        elapsed = ?started_at.elapsed(),
        "finished a batch"
    );

    if let Some(job) = next_job {
        // The transaction did not begin.
        job.send_reply(commit_result);
    } else if commit_result.is_ok() || batch.len() == 1 {
        for UncommittedJob { job, result } in batch {
            job.send_reply(result.and(commit_result.clone()));
        }
    } else {
        // Any of the jobs may be the cause, so each gets a transaction of its own.
        for UncommittedJob { job, .. } in batch {
            run_batch(service, job, &mut std::iter::empty());
        }
    }
}

/// Converts a panic to an error. The tables that `operation` used are then evicted from memory, so
/// no state that the panic left inconsistent is used again.
pub(super) fn catch_panic<T>(operation: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(operation)).unwrap_or_else(|payload| {
        let panic_message = get_panic_message(&*payload).to_owned();
        Err(InternalError::JobPanicked { panic_message }.into())
    })
}

pub(super) fn get_panic_message(payload: &(dyn Any + Send)) -> &str {
    if let Some(message) = payload.downcast_ref::<&str>() {
        message
    } else if let Some(message) = payload.downcast_ref::<String>() {
        message
    } else {
        "the panic payload is not a string"
    }
}
