//! Deciding on which thread a fight is loaded.

use std::time::Instant;

use crate::store::{FightId, Revision, Store, TableId};

/// What a job does when it needs a fight that is not in memory.
#[derive(Debug, Clone, Copy, Default)]
pub(super) enum LoadPolicy {
    /// The job loads the fight itself.
    #[default]
    Inline,
    /// The job fails with a [`LoadRequest`], unless it has written a row: no other connection sees
    /// that row, and the fight may depend on it.
    Deferred { initial_write_count: u64 },
}

/// Asks for a table, or one of its fights, to be loaded off the worker thread.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LoadRequest {
    pub(super) table_id: TableId,
    /// `None` for the table with its current fight.
    pub(super) other_fight: Option<FightKey>,
    pub(super) requested_at: Instant,
}

/// A fight that is about to become a table's current one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct FightKey {
    pub fight_id: FightId,
    pub start_revision: Revision,
}

impl LoadRequest {
    pub(super) fn new(table_id: TableId, other_fight: Option<FightKey>) -> Self {
        Self {
            table_id,
            other_fight,
            requested_at: Instant::now(),
        }
    }
}

impl LoadPolicy {
    /// Returns the deferring policy for a job that starts now.
    pub fn defer_from(store: &Store) -> Self {
        Self::Deferred {
            initial_write_count: store.get_write_count(),
        }
    }

    pub fn should_defer(self, store: &Store) -> bool {
        match self {
            Self::Inline => false,
            Self::Deferred {
                initial_write_count,
            } => initial_write_count == store.get_write_count(),
        }
    }
}
