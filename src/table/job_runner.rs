//! Splitting a long write into short jobs, between which the jobs of other tables run.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::error::Result;
use super::transaction::Transaction;
use crate::store::{self, Store};

/// A slice ends after this long or this many items, whichever comes first.
const MAX_SLICE_DURATION: Duration = Duration::from_millis(6);
const MAX_SLICE_ITEMS: usize = 500;

/// Runs the steps of a long operation, and blocks until each is done.
///
/// For a server's worker, each job is a transaction of its own. For a [`Transaction`], all jobs are
/// part of it.
pub trait JobRunner {
    /// Runs `operation`, possibly several times. Only the changes of its last run are kept.
    ///
    /// # Errors
    ///
    /// Returns the error of `operation` or of its commit.
    fn run_job<T: Send + 'static>(
        &mut self,
        operation: impl FnMut(&mut Transaction<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T>;

    /// Runs `read` on the calling thread. It sees the changes of all earlier jobs.
    ///
    /// # Errors
    ///
    /// Returns the error of `read`, or of opening the database.
    fn read_store<T>(&mut self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T>;
}

impl JobRunner for Transaction<'_> {
    fn run_job<T: Send + 'static>(
        &mut self,
        mut operation: impl FnMut(&mut Transaction<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        operation(self)
    }

    fn read_store<T>(&mut self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        read(self.store)
    }
}

/// Yields the items of one job: at least one, and then more until the job has run long enough.
pub(super) struct Slice<'a, Item> {
    remaining_items: &'a [Item],
    yielded_count: usize,
    started_at: Instant,
}

impl<'a, Item> Iterator for Slice<'a, Item> {
    type Item = &'a Item;

    fn next(&mut self) -> Option<&'a Item> {
        let is_full = self.yielded_count >= MAX_SLICE_ITEMS
            || (self.yielded_count > 0 && self.started_at.elapsed() >= MAX_SLICE_DURATION);
        if is_full {
            return None;
        }
        let item = self.remaining_items.get(self.yielded_count)?;
        self.yielded_count += 1;
        Some(item)
    }
}

/// Calls `write_slice` in one job after another until it has consumed all `items`, and returns the
/// final `state`.
pub(super) fn write_in_slices<Item, State>(
    runner: &mut impl JobRunner,
    items: Vec<Item>,
    mut state: State,
    write_slice: fn(&mut Store, &mut State, &mut Slice<'_, Item>) -> store::Result<()>,
) -> Result<State>
where
    Item: Send + Sync + 'static,
    State: Clone + Send + 'static,
{
    let items = Arc::new(items);
    let mut start_index = 0;
    while start_index < items.len() {
        let items = Arc::clone(&items);
        (state, start_index) = runner.run_job(move |transaction| {
            // A job that runs again must start from the same state.
            let mut state = state.clone();
            let mut slice = Slice {
                remaining_items: items.get(start_index..).unwrap_or_default(),
                yielded_count: 0,
                started_at: Instant::now(),
            };
            write_slice(transaction.store, &mut state, &mut slice)?;
            Ok((state, start_index + slice.yielded_count))
        })?;
    }
    Ok(state)
}
