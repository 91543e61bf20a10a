//! Values that higher modules derive from a data directory, and keep between reads.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

/// At most one value of each type. A clone refers to the same values.
#[derive(Debug, Clone, Default)]
pub(super) struct SharedCaches(Arc<Mutex<Vec<Arc<dyn Any + Send + Sync>>>>);

impl SharedCaches {
    /// Returns the value of type `T`, which is created on first use.
    pub fn get_cache<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut caches = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cache) = caches
            .iter()
            .find_map(|cache| Arc::clone(cache).downcast().ok())
        {
            return cache;
        }
        let cache = Arc::new(T::default());
        caches.push(cache.clone());
        cache
    }
}
