//! The manifest of one kind of record: which ids exist, and in which state.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// The state of a table, a fight or a library item.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum RecordState {
    Live,
    /// The record can be undeleted. `deleted_at` is an RFC 3339 timestamp in UTC.
    Deleted {
        deleted_at: String,
    },
    /// The record is being written or purged over several transactions.
    Incomplete,
    /// The record never existed, or has been purged.
    Absent,
}

/// Record ids by state. Its JSON is saved, so the keys are frozen.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct IdSet {
    /// Sorted, disjoint and inclusive ranges, so that 100,000 consecutive ids take a few bytes.
    live: Vec<[i64; 2]>,
    deleted: BTreeMap<i64, String>,
    incomplete: BTreeSet<i64>,
}

impl IdSet {
    pub fn is_live(&self, id: i64) -> bool {
        let range = self.live.get(self.find_range_index(id));
        range.is_some_and(|[first_id, _]| *first_id <= id)
    }

    pub fn get_state(&self, id: i64) -> RecordState {
        if self.is_live(id) {
            RecordState::Live
        } else if let Some(deleted_at) = self.deleted.get(&id).cloned() {
            RecordState::Deleted { deleted_at }
        } else if self.incomplete.contains(&id) {
            RecordState::Incomplete
        } else {
            RecordState::Absent
        }
    }

    pub fn set_state(&mut self, id: i64, state: RecordState) {
        self.remove_live_id(id);
        self.deleted.remove(&id);
        self.incomplete.remove(&id);
        match state {
            RecordState::Live => self.insert_live_id(id),
            RecordState::Deleted { deleted_at } => {
                self.deleted.insert(id, deleted_at);
            }
            RecordState::Incomplete => {
                self.incomplete.insert(id);
            }
            RecordState::Absent => {}
        }
    }

    /// Returns the live ids in ascending order.
    pub fn list_live_ids<Id: From<i64>>(&self) -> Vec<Id> {
        let ids = self.live.iter().flat_map(|[first, last]| *first..=*last);
        ids.map(Id::from).collect()
    }

    /// Returns the time of deletion by id.
    pub fn get_deleted_ids(&self) -> &BTreeMap<i64, String> {
        &self.deleted
    }

    pub fn get_incomplete_ids(&self) -> &BTreeSet<i64> {
        &self.incomplete
    }

    /// Returns the index of the first range that does not end before `id`.
    fn find_range_index(&self, id: i64) -> usize {
        self.live.partition_point(|[_, last_id]| *last_id < id)
    }

    fn insert_live_id(&mut self, id: i64) {
        self.live.insert(self.find_range_index(id), [id, id]);
        self.live.dedup_by(|[first_id, last_id], [_, previous_id]| {
            let is_adjacent = *previous_id == *first_id - 1;
            if is_adjacent {
                *previous_id = *last_id;
            }
            is_adjacent
        });
    }

    fn remove_live_id(&mut self, id: i64) {
        if !self.is_live(id) {
            return;
        }
        let index = self.find_range_index(id);
        let [first_id, last_id] = self.live.remove(index);
        if id < last_id {
            self.live.insert(index, [id + 1, last_id]);
        }
        if first_id < id {
            self.live.insert(index, [first_id, id - 1]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_split_and_merge() {
        let mut ids = IdSet::default();
        for id in [1, 2, 3, 5] {
            ids.set_state(id, RecordState::Live);
        }
        assert_eq!(ids.live, [[1, 3], [5, 5]]);
        ids.set_state(2, RecordState::Incomplete);
        assert_eq!(ids.list_live_ids::<i64>(), [1, 3, 5]);
        assert_eq!(ids.get_state(2), RecordState::Incomplete);
        assert_eq!(ids.get_state(4), RecordState::Absent);
        for id in [2, 4] {
            ids.set_state(id, RecordState::Live);
        }
        assert_eq!(ids.live, [[1, 5]]);
    }
}
