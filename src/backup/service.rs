//! Takes backups on a thread of its own, and keeps what the GM must be told.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::watch;

use super::catalog::{BackupReason, list_backups};
use super::create::back_up_if_changed;
use super::damage::{DamagedPart, find_damage_in};
use super::restore::RestoreOutcome;
use super::restore_source::RestoreSource;
use crate::store::{self, BackupDirectory};

const BACKUP_INTERVAL: Duration = Duration::from_mins(5);
/// An automatic backup waits this long after the previous one for each whole megabyte of that one,
/// so that a large database is not copied again by every short run of `ondeck play`.
const MIN_SECONDS_PER_MEGABYTE: u64 = 5;
const BYTES_PER_MEGABYTE: u64 = 1_000_000;

/// Backs up a data directory that this process has locked: at the start, periodically, and when it
/// is dropped, each time only if something has changed.
#[derive(Debug)]
pub struct BackupService {
    state: Arc<ServiceState>,
    stop_sender: mpsc::Sender<()>,
    thread: Option<JoinHandle<()>>,
    /// What the GM has asked to restore.
    restore_request: watch::Sender<Option<RestoreSource>>,
    restore_outcome: Mutex<Option<RestoreOutcome>>,
    /// Whether no page has shown `restore_outcome` yet.
    is_outcome_unread: AtomicBool,
}

#[derive(Debug)]
struct ServiceState {
    data_directory: PathBuf,
    /// Held while a backup is taken, so that only one thread writes to the directory.
    directory: Mutex<BackupDirectory>,
    /// The error of the last backup, if it failed.
    failure: Mutex<Option<String>>,
    /// The damage in the database, or `None` if it must be checked again.
    damage: Mutex<Option<Vec<DamagedPart>>>,
    /// Held during a check, so that concurrent callers share its result.
    damage_check: Mutex<()>,
    /// Whether the terminal has been told of damage that a backup found.
    is_damage_reported: AtomicBool,
}

impl BackupService {
    /// Starts the thread.
    ///
    /// # Errors
    ///
    /// Fails if the thread cannot be spawned.
    pub fn new(data_directory: &Path) -> io::Result<Self> {
        Self::with_interval(data_directory, BACKUP_INTERVAL)
    }

    fn with_interval(data_directory: &Path, interval: Duration) -> io::Result<Self> {
        let directory = BackupDirectory::new(data_directory);
        directory.remove_incomplete_backups();
        let state = Arc::new(ServiceState {
            data_directory: data_directory.to_owned(),
            directory: Mutex::new(directory),
            failure: Mutex::default(),
            damage: Mutex::default(),
            damage_check: Mutex::default(),
            is_damage_reported: AtomicBool::default(),
        });
        let (stop_sender, stop_receiver) = mpsc::channel();
        let thread_state = Arc::clone(&state);
        let thread = thread::Builder::new()
            .name("backups".to_owned())
            .spawn(move || {
                thread_state.back_up_if_due();
                while stop_receiver.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                    thread_state.back_up_if_due();
                }
            })?;
        Ok(Self {
            state,
            stop_sender,
            thread: Some(thread),
            restore_request: watch::Sender::new(None),
            restore_outcome: Mutex::default(),
            is_outcome_unread: AtomicBool::default(),
        })
    }

    /// Takes a backup before data is replaced, and blocks until it is on disk. A failure is
    /// reported like that of any backup, and does not prevent the change.
    pub fn back_up_before_change(&self, reason: BackupReason) {
        self.state.take_backup(reason);
    }

    /// Returns the error of the last backup, if it failed.
    pub fn get_failure(&self) -> Option<String> {
        lock_mutex(&self.state.failure).clone()
    }

    /// Returns the damage in the database. Unless that is known, this reads the whole database.
    ///
    /// # Errors
    ///
    /// Fails if the database cannot be read for a reason other than corruption.
    pub fn find_damage(&self) -> store::Result<Vec<DamagedPart>> {
        let _check_guard = lock_mutex(&self.state.damage_check);
        if let Some(damage) = lock_mutex(&self.state.damage).clone() {
            return Ok(damage);
        }
        let damage = find_damage_in(&self.state.data_directory)?;
        *lock_mutex(&self.state.damage) = Some(damage.clone());
        Ok(damage)
    }

    /// Makes the next [`Self::find_damage`] read the database, because a request has failed on
    /// corrupt data or has deleted or undeleted something.
    pub fn invalidate_damage(&self) {
        *lock_mutex(&self.state.damage) = None;
    }

    /// Asks the owner of the server to stop it and restore `source`.
    pub fn request_restore(&self, source: RestoreSource) {
        self.restore_request.send_replace(Some(source));
    }

    pub fn is_restore_requested(&self) -> bool {
        self.restore_request.borrow().is_some()
    }

    /// Waits for [`Self::request_restore`], and returns its `source`.
    pub async fn wait_for_restore_request(&self) -> Option<RestoreSource> {
        let mut receiver = self.restore_request.subscribe();
        let source = receiver.wait_for(Option::is_some).await.ok()?;
        source.clone()
    }

    /// Returns the outcome of the restore that preceded this service, if there was one.
    pub fn get_restore_outcome(&self) -> Option<RestoreOutcome> {
        lock_mutex(&self.restore_outcome).clone()
    }

    pub fn set_restore_outcome(&self, outcome: RestoreOutcome) {
        *lock_mutex(&self.restore_outcome) = Some(outcome);
        self.is_outcome_unread.store(true, Ordering::Relaxed);
    }

    pub fn has_unread_restore_outcome(&self) -> bool {
        self.is_outcome_unread.load(Ordering::Relaxed)
    }

    /// Like [`Self::get_restore_outcome`], but returns each outcome only once.
    pub fn take_unread_restore_outcome(&self) -> Option<RestoreOutcome> {
        let is_unread = self.is_outcome_unread.swap(false, Ordering::Relaxed);
        self.get_restore_outcome().filter(|_| is_unread)
    }

    fn run_checkpoint(&self) {
        if let Err(error) = store::checkpoint_database(&self.state.data_directory) {
            tracing::warn!(%error, "checkpoint failed");
        }
    }
}

impl Drop for BackupService {
    fn drop(&mut self) {
        if self.stop_sender.send(()).is_err() {
            tracing::error!("the backup thread stopped early");
        }
        if let Some(Err(_)) = self.thread.take().map(JoinHandle::join) {
            tracing::error!("the backup thread panicked");
        }
        // SQLite runs no checkpoint if the last connection to close is read-only, as ours are.
        self.run_checkpoint();
        if !self.is_restore_requested() {
            self.state.back_up_if_due();
            self.run_checkpoint();
        }
    }
}

impl ServiceState {
    fn back_up_if_due(&self) {
        if let Some(backup) = list_backups(&self.data_directory).first() {
            let age = Timestamp::now().duration_since(backup.created_at);
            let min_age = backup.size_bytes / BYTES_PER_MEGABYTE * MIN_SECONDS_PER_MEGABYTE;
            if age.unsigned_abs().as_secs() < min_age {
                return;
            }
        }
        self.take_backup(BackupReason::Automatic);
    }

    fn take_backup(&self, reason: BackupReason) {
        let result = back_up_if_changed(&lock_mutex(&self.directory), reason);
        let has_damage = match &result {
            Ok(backup) => backup.as_ref().is_some_and(|backup| !backup.is_good()),
            Err(error) => error.is_corrupt(),
        };
        if has_damage {
            if !self.is_damage_reported.swap(true, Ordering::Relaxed) {
                tracing::error!("some saved data is damaged; `ondeck backups restore` repairs it");
            }
            *lock_mutex(&self.damage) = None;
        }
        let failure = result.err().map(|error| describe_failure(&error));
        let mut reported_failure = lock_mutex(&self.failure);
        if let Some(message) = &failure
            && failure != *reported_failure
        {
            tracing::error!("the backup failed, and is tried again later: {message}");
        }
        *reported_failure = failure;
    }
}

/// Like [`BackupService::back_up_before_change`], for a process that has locked `data_directory`
/// and runs no service.
pub fn back_up_before_change(data_directory: &Path, reason: BackupReason) {
    if let Err(error) = back_up_if_changed(&BackupDirectory::new(data_directory), reason) {
        tracing::error!("the backup {reason} failed: {}", describe_failure(&error));
    }
}

fn describe_failure(error: &store::Error) -> String {
    match error {
        store::Error::WriteFailed { reason, .. } => reason.clone(),
        store::Error::Corrupt { .. } => "the database is damaged".to_owned(),
        error => error.to_string(),
    }
}

/// Every value behind these mutexes is valid after a panic, so poisoning is ignored.
fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::table::TableService;

    const TEST_INTERVAL: Duration = Duration::from_millis(5);
    const TEST_TIMEOUT: Duration = Duration::from_secs(60);

    #[test]
    fn each_change_is_backed_up_while_the_service_runs() {
        let data_directory = tempfile::tempdir().unwrap();
        let mut tables = TableService::open(data_directory.path()).unwrap();
        let _service = BackupService::with_interval(data_directory.path(), TEST_INTERVAL).unwrap();
        let deadline = Instant::now() + TEST_TIMEOUT;
        for expected_count in 1..=2 {
            tables
                .run_transaction(|transaction| transaction.create_table("Friday", &[]))
                .unwrap();
            while list_backups(data_directory.path()).len() < expected_count {
                assert!(Instant::now() < deadline, "no backup {expected_count}");
                thread::sleep(TEST_INTERVAL);
            }
        }
    }
}
