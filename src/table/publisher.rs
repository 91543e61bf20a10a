//! Delivering snapshots to subscribers, only after their transaction has been committed.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tokio::sync::watch;

use super::snapshot::Snapshot;
use crate::store::TableId;

/// A subscription to one table.
#[derive(Debug)]
pub struct Subscription {
    /// Holds the latest snapshot, so a slow reader skips the ones in between. The channel closes
    /// when the table is deleted. Authorize every snapshot, because tokens can be revoked.
    pub receiver: watch::Receiver<Arc<Snapshot>>,
    /// The number of subscriptions to the table, including this one.
    pub subscriber_count: usize,
}

/// A change that has not been committed yet.
#[derive(Debug)]
pub(super) enum TableChange {
    Updated(Arc<Snapshot>),
    Deleted(TableId),
}

/// The channel of each table that has subscribers, and the changes of the open transaction.
#[derive(Debug, Default)]
pub(super) struct Publisher {
    channels: FxHashMap<TableId, watch::Sender<Arc<Snapshot>>>,
    pending_changes: Vec<TableChange>,
}

impl Publisher {
    /// Subscribes to the table of `current_snapshot`.
    pub fn subscribe(&mut self, current_snapshot: &Arc<Snapshot>) -> Subscription {
        let sender = self
            .channels
            .entry(current_snapshot.get_table_id())
            .or_insert_with(|| watch::Sender::new(Arc::clone(current_snapshot)));
        let receiver = sender.subscribe();
        Subscription {
            receiver,
            subscriber_count: sender.receiver_count(),
        }
    }

    pub fn has_channel(&self, table_id: TableId) -> bool {
        self.channels.contains_key(&table_id)
    }

    pub fn list_table_ids(&self) -> Vec<TableId> {
        self.channels.keys().copied().collect()
    }

    pub fn close_unused_channels(&mut self) {
        self.channels
            .retain(|_, sender| sender.receiver_count() > 0);
    }

    pub fn queue_change(&mut self, change: TableChange) {
        self.pending_changes.push(change);
    }

    pub fn count_pending_changes(&self) -> usize {
        self.pending_changes.len()
    }

    /// Sends the pending changes, after a commit.
    pub fn publish_changes(&mut self) {
        for change in self.pending_changes.drain(..) {
            match change {
                TableChange::Updated(snapshot) => {
                    if let Some(sender) = self.channels.get(&snapshot.get_table_id()) {
                        sender.send_replace(snapshot);
                    }
                }
                TableChange::Deleted(table_id) => {
                    self.channels.remove(&table_id);
                }
            }
        }
    }

    /// Drops the pending changes from `start_index` on, after a rollback.
    pub fn discard_changes_from(&mut self, start_index: usize) {
        for change in self.pending_changes.drain(start_index..) {
            // A channel that was opened during the transaction may hold an uncommitted snapshot.
            if let TableChange::Updated(snapshot) = change
                && let Some(sender) = self.channels.get(&snapshot.get_table_id())
                && snapshot.is_same_state(&sender.borrow())
            {
                self.channels.remove(&snapshot.get_table_id());
            }
        }
    }
}
