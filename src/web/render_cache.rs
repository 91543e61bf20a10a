//! Caches each table's latest fragments, so that they are rendered once for all its clients.

use std::ops::Deref;
use std::sync::{Arc, Mutex, Weak};

use rustc_hash::FxHashMap;

use super::fragments::{GmFragments, PublicFragments};
use super::sync::lock_ignoring_poison;
use crate::store::TableId;
use crate::table::{GmSnapshot, PlayerSnapshot, Snapshot};

/// The latest fragments of one table, for each audience.
#[derive(Debug, Default)]
pub struct RenderCache {
    pub gm: CacheSlot<GmSnapshot, GmFragments>,
    pub public: CacheSlot<PlayerSnapshot, PublicFragments>,
}

/// Fragments, and the snapshot that they were rendered from.
#[derive(Debug)]
pub struct CachedRender<S, T> {
    pub snapshot: S,
    pub fragments: Arc<T>,
}

/// Holds the most recent [`CachedRender`] for one audience.
#[derive(Debug)]
pub struct CacheSlot<S, T>(Mutex<Option<CachedRender<S, T>>>);

impl<S, T> Default for CacheSlot<S, T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<S: Clone + Deref<Target = Snapshot>, T> CacheSlot<S, T> {
    /// Returns the fragments for `snapshot`, calling `render` if they are not cached.
    ///
    /// `render` receives the previous entry, so that it can reuse the fragments that are unchanged.
    /// All clients receive its result, so it must not use data that is private to one player.
    pub fn get_or_render(
        &self,
        snapshot: &S,
        render: impl FnOnce(Option<&CachedRender<S, T>>) -> T,
    ) -> Arc<T> {
        let mut entry = lock_ignoring_poison(&self.0);
        if let Some(cached) = entry.as_ref()
            && cached.snapshot.is_same_state(snapshot)
        {
            return Arc::clone(&cached.fragments);
        }
        let fragments = Arc::new(render(entry.as_ref()));
        *entry = Some(CachedRender {
            snapshot: snapshot.clone(),
            fragments: Arc::clone(&fragments),
        });
        fragments
    }
}

/// Finds the [`RenderCache`] of a table. A cache lives only while a socket or request holds it.
#[derive(Debug, Default)]
pub struct RenderCacheRegistry(Mutex<FxHashMap<TableId, Weak<RenderCache>>>);

impl RenderCacheRegistry {
    pub fn get_or_create(&self, table_id: TableId) -> Arc<RenderCache> {
        let mut caches = lock_ignoring_poison(&self.0);
        if let Some(cache) = caches.get(&table_id).and_then(Weak::upgrade) {
            return cache;
        }
        caches.retain(|_, cache| cache.strong_count() > 0);
        let cache = Arc::default();
        caches.insert(table_id, Arc::downgrade(&cache));
        cache
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{TableService, Tokens};

    type TestSlot = CacheSlot<GmSnapshot, String>;

    /// Returns the snapshots of one table before and after a rename, which keeps the revision.
    fn create_snapshots() -> [GmSnapshot; 2] {
        let directory = tempfile::tempdir().unwrap();
        let mut service = TableService::open(directory.path()).unwrap();
        let tokens = Tokens::from(service.get_gm_token().clone());
        let result = service.run_transaction(|transaction| {
            let before = transaction.create_table("Friday", &[])?;
            let table_id = before.get_table_id();
            transaction.rename_table(table_id, "Saturday")?;
            let after = transaction.get_gm_snapshot(table_id, &tokens)?;
            Ok([before, after])
        });
        result.unwrap()
    }

    #[test]
    fn same_snapshot_is_rendered_once() {
        let [snapshot, _] = create_snapshots();
        let slot = TestSlot::default();
        let first = slot.get_or_render(&snapshot, |_| "first".into());
        let second = slot.get_or_render(&snapshot.clone(), |_| "second".into());
        assert!(Arc::ptr_eq(&first, &second));
    }

    #[test]
    fn changed_snapshot_is_rendered_from_the_previous_entry() {
        let [before, after] = create_snapshots();
        let slot = TestSlot::default();
        slot.get_or_render(&before, |previous| {
            assert!(previous.is_none());
            "first".into()
        });
        let fragments = slot.get_or_render(&after, |previous| {
            let previous = previous.unwrap();
            assert_eq!(previous.snapshot.get_table_name(), "Friday");
            assert_eq!(*previous.fragments, "first");
            "second".into()
        });
        assert_eq!(*fragments, "second");
    }

    #[test]
    fn each_table_has_one_cache() {
        let registry = RenderCacheRegistry::default();
        let cache = registry.get_or_create(TableId::new(1));
        let same_table_cache = registry.get_or_create(TableId::new(1));
        let other_table_cache = registry.get_or_create(TableId::new(2));
        assert!(Arc::ptr_eq(&cache, &same_table_cache));
        assert!(!Arc::ptr_eq(&cache, &other_table_cache));
    }

    #[test]
    fn unused_caches_are_evicted() {
        let registry = RenderCacheRegistry::default();
        drop(registry.get_or_create(TableId::new(1)));
        let _cache = registry.get_or_create(TableId::new(2));
        assert_eq!(registry.0.lock().unwrap().len(), 1);
    }
}
