//! Containers that record what a command changed.
//!
//! Undo history and the store therefore grow with the size of a change, not of the fight. A change
//! is applied by swapping it in, which leaves its inverse in its place.

use std::hash::Hash;
use std::mem;
use std::ops::Deref;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(super) trait TrackChanges {
    /// The default value means that nothing changed.
    type Change: Default + PartialEq;

    /// Returns the change that reverts all edits since the last call.
    fn take_change(&mut self) -> Self::Change;

    /// Applies `change`, and replaces it with its inverse.
    fn swap_change(&mut self, change: &mut Self::Change);

    /// Returns the change that turns an empty container into this one.
    fn to_change(&self) -> Self::Change;
}

pub(super) type ValueChange<T> = Option<Box<T>>;
pub(super) type MapChange<K, V> = Box<[(K, V)]>;
pub(super) type ListChange<T> = Option<Box<ListPatch<T>>>;

/// A value that is replaced as a whole.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct TrackedValue<T> {
    current: T,
    original: Option<Box<T>>,
}

impl<T: Clone> TrackedValue<T> {
    pub fn edit(&mut self) -> &mut T {
        if self.original.is_none() {
            self.original = Some(Box::new(self.current.clone()));
        }
        &mut self.current
    }
}

impl<T> Deref for TrackedValue<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.current
    }
}

impl<T: Clone + PartialEq> TrackChanges for TrackedValue<T> {
    type Change = ValueChange<T>;

    fn take_change(&mut self) -> Self::Change {
        self.original
            .take()
            .filter(|original| **original != self.current)
    }

    fn swap_change(&mut self, change: &mut Self::Change) {
        if let Some(value) = change {
            mem::swap(&mut self.current, value);
        }
    }

    fn to_change(&self) -> Self::Change {
        Some(Box::new(self.current.clone()))
    }
}

/// A map in which a missing key has the default value, so that a corrupt save cannot cause a panic.
#[derive(Debug, Clone)]
pub(super) struct TrackedMap<K, V> {
    current: FxHashMap<K, V>,
    /// The value before each edit, oldest first.
    originals: Vec<(K, V)>,
    default_value: V,
}

impl<K, V: Default> Default for TrackedMap<K, V> {
    fn default() -> Self {
        Self {
            current: FxHashMap::default(),
            originals: Vec::new(),
            default_value: V::default(),
        }
    }
}

impl<K: Eq + Hash, V: PartialEq> PartialEq for TrackedMap<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.current == other.current
    }
}

impl<K: Clone + Ord + Hash, V: Clone + Default + PartialEq> TrackedMap<K, V> {
    pub fn get(&self, key: &K) -> &V {
        self.current.get(key).unwrap_or(&self.default_value)
    }

    /// Whether `key` has a value other than the default.
    pub fn contains(&self, key: &K) -> bool {
        *self.get(key) != self.default_value
    }

    /// Returns the value of a missing key.
    pub fn get_default(&self) -> &V {
        &self.default_value
    }

    /// Lists the values in no particular order.
    pub fn list_values(&self) -> impl Iterator<Item = &V> {
        self.current.values()
    }

    pub fn edit(&mut self, key: K) -> &mut V {
        let entry = self.current.entry(key.clone());
        let value = entry.or_insert_with(|| self.default_value.clone());
        self.originals.push((key, value.clone()));
        value
    }

    pub fn remove(&mut self, key: &K) {
        if let Some(entry) = self.current.remove_entry(key) {
            self.originals.push(entry);
        }
    }

    pub fn clear(&mut self) {
        self.originals.extend(self.current.drain());
    }

    /// Lists the keys whose values satisfy `predicate`, in ascending order.
    pub fn list_keys_where(&self, predicate: impl Fn(&V) -> bool) -> Vec<K> {
        let mut keys = Vec::new();
        for (key, value) in &self.current {
            if predicate(value) {
                keys.push(key.clone());
            }
        }
        keys.sort_unstable();
        keys
    }

    /// Lists all keys in ascending order.
    pub fn list_keys(&self) -> Vec<K> {
        self.list_keys_where(|_| true)
    }
}

impl<K: Clone + Ord + Hash, V: Clone + Default + PartialEq> TrackChanges for TrackedMap<K, V> {
    type Change = MapChange<K, V>;

    fn take_change(&mut self) -> Self::Change {
        let mut originals = mem::take(&mut self.originals);
        // The sort is stable, so deduplication keeps the oldest value of each key.
        originals.sort_by(|(left, _), (right, _)| left.cmp(right));
        originals.dedup_by(|(left, _), (right, _)| left == right);
        originals.retain(|(key, original)| {
            // Default values are not stored, so that equal maps compare equal.
            if !self.contains(key) {
                self.current.remove(key);
            }
            self.get(key) != original
        });
        originals.into()
    }

    fn swap_change(&mut self, change: &mut Self::Change) {
        for (key, value) in change {
            let new_value = mem::take(value);
            let old_value = if new_value == self.default_value {
                self.current.remove(key)
            } else {
                self.current.insert(key.clone(), new_value)
            };
            if let Some(old_value) = old_value {
                *value = old_value;
            }
        }
    }

    fn to_change(&self) -> Self::Change {
        let mut entries = Vec::new();
        for key in self.list_keys() {
            let value = self.get(&key).clone();
            entries.push((key, value));
        }
        entries.into()
    }
}

/// A list whose change is the smallest single splice or move.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct TrackedList<T> {
    items: TrackedValue<Vec<T>>,
}

/// A change to a [`TrackedList`]. Part of the saved format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum ListPatch<T> {
    /// Moves one item. Its size does not depend on the distance.
    Shift { from: usize, to: usize },
    Splice {
        #[serde(rename = "at")]
        index: usize,
        #[serde(rename = "remove")]
        remove_count: usize,
        #[serde(rename = "insert")]
        new_items: Vec<T>,
    },
}

impl<T: Copy + PartialEq> ListPatch<T> {
    /// Computes the patch that turns `source` into `target`.
    fn from_difference(source: &[T], target: &[T]) -> Self {
        let index = count_equal_items(source.iter(), target.iter());
        let source = &source[index..];
        let target = &target[index..];
        let suffix_length = count_equal_items(source.iter().rev(), target.iter().rev());
        let source = &source[..source.len() - suffix_length];
        let target = &target[..target.len() - suffix_length];

        let last_index = index + source.len().saturating_sub(1);
        if is_rotated_left(target, source) {
            Self::Shift {
                from: last_index,
                to: index,
            }
        } else if is_rotated_left(source, target) {
            Self::Shift {
                from: index,
                to: last_index,
            }
        } else {
            Self::Splice {
                index,
                remove_count: source.len(),
                new_items: target.to_vec(),
            }
        }
    }
}

fn count_equal_items<T: PartialEq>(
    left: impl Iterator<Item = T>,
    right: impl Iterator<Item = T>,
) -> usize {
    left.zip(right)
        .take_while(|(left, right)| left == right)
        .count()
}

/// Whether `rotated` is `original` with its first item moved to the end.
fn is_rotated_left<T: PartialEq>(original: &[T], rotated: &[T]) -> bool {
    !original.is_empty() && original.split_first() == rotated.split_last()
}

impl<T> Default for TrackedList<T> {
    fn default() -> Self {
        Self {
            items: TrackedValue::default(),
        }
    }
}

impl<T: Copy + PartialEq> TrackedList<T> {
    pub fn edit(&mut self) -> &mut Vec<T> {
        self.items.edit()
    }

    pub fn find_index(&self, item: T) -> Option<usize> {
        self.iter().position(|&other| other == item)
    }

    pub fn replace_items(&mut self, items: &[T]) {
        if **self != *items {
            *self.edit() = items.to_vec();
        }
    }

    /// Moves `item` ahead of the item that is at `index` now, or to the end if there is none.
    pub fn move_to_index(&mut self, item: T, index: usize) {
        let Some(from) = self.find_index(item) else {
            return;
        };
        let to = if from < index {
            index.min(self.len()) - 1
        } else {
            index
        };
        let items = self.edit();
        items.remove(from);
        items.insert(to, item);
    }
}

impl<T> Deref for TrackedList<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: Copy + PartialEq> TrackChanges for TrackedList<T> {
    type Change = ListChange<T>;

    fn take_change(&mut self) -> Self::Change {
        let original = self.items.take_change()?;
        Some(Box::new(ListPatch::from_difference(self, &original)))
    }

    /// Ignores a patch that is out of bounds, which only a corrupt save can contain.
    fn swap_change(&mut self, change: &mut Self::Change) {
        let items = &mut self.items.current;
        match change.as_deref_mut() {
            Some(ListPatch::Shift { from, to }) if *from < items.len() && *to < items.len() => {
                let item = items.remove(*from);
                items.insert(*to, item);
                mem::swap(from, to);
            }
            Some(ListPatch::Splice {
                index,
                remove_count,
                new_items,
            }) if index.saturating_add(*remove_count) <= items.len() => {
                let range = *index..*index + *remove_count;
                *remove_count = new_items.len();
                *new_items = items.splice(range, mem::take(new_items)).collect();
            }
            _ => {}
        }
    }

    fn to_change(&self) -> Self::Change {
        Some(Box::new(ListPatch::Splice {
            index: 0,
            remove_count: 0,
            new_items: self.to_vec(),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_list_change_is_reverted_and_reapplied() {
        let lists: [&[u8]; 7] = [
            &[],
            &[1],
            &[1, 2, 3, 4],
            &[2, 3, 4, 1],
            &[4, 1, 2, 3],
            &[1, 3, 2, 4],
            &[1, 5, 4],
        ];
        for old_items in lists {
            for new_items in lists {
                let mut list = TrackedList::default();
                list.replace_items(old_items);
                list.take_change();
                list.replace_items(new_items);

                let mut change = list.take_change();
                list.swap_change(&mut change);
                assert_eq!(*list, *old_items);
                list.swap_change(&mut change);
                assert_eq!(*list, *new_items);
            }
        }
    }

    #[test]
    fn moving_an_item_far_is_one_shift() {
        let mut list = TrackedList::default();
        list.edit().extend(0..1000);
        list.take_change();
        list.move_to_index(999, 1);
        let expected = ListPatch::Shift { from: 1, to: 999 };
        assert_eq!(list.take_change(), Some(Box::new(expected)));
    }
}
