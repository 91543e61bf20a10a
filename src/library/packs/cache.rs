//! Reading each installed pack once, and again when any process has replaced its file.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::error::PackDamage;
use super::installed_pack::InstalledPack;
use super::pack_id::PackId;
use crate::store::{FileVersion, PackDirectory, Store};

/// `Ok(None)` means that the pack is not installed.
type LoadResult = Result<Option<Arc<InstalledPack>>, PackDamage>;

/// The packs that have been read from one data directory.
#[derive(Debug, Default)]
pub(in crate::library) struct PackCache(Mutex<FxHashMap<PackId, CachedPack>>);

#[derive(Debug)]
struct CachedPack {
    file_version: FileVersion,
    result: Result<Arc<InstalledPack>, PackDamage>,
}

impl PackCache {
    /// Returns the pack `pack_id` of the data directory of `store`.
    pub fn load_from_store(store: &Store, pack_id: PackId) -> LoadResult {
        let directory = PackDirectory::new(store.get_data_directory());
        store.get_cache::<Self>().load_pack(&directory, pack_id)
    }

    /// Returns those of `pack_ids` that are installed and not damaged.
    pub fn list_intact_packs(store: &Store, pack_ids: &[PackId]) -> Vec<Arc<InstalledPack>> {
        let load_pack = |pack_id: &PackId| Self::load_from_store(store, *pack_id).ok()?;
        pack_ids.iter().filter_map(load_pack).collect()
    }

    pub(super) fn load_pack(&self, directory: &PackDirectory, pack_id: PackId) -> LoadResult {
        let mut packs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(file_version) = directory.find_file_version(pack_id.into()) else {
            packs.remove(&pack_id);
            return Ok(None);
        };
        if let Some(pack) = packs.get(&pack_id)
            && pack.file_version == file_version
        {
            return pack.result.clone().map(Some);
        }
        // A failed read is not cached, because its cause can end while the file stays the same.
        let bytes = directory
            .read_file(pack_id.into())
            .map_err(|error| PackDamage {
                pack_id,
                reason: format!("its file cannot be read ({error})"),
            })?;
        let result = InstalledPack::decode_file(pack_id, bytes).map(Arc::new);
        let cached_pack = CachedPack {
            file_version,
            result: result.clone(),
        };
        packs.insert(pack_id, cached_pack);
        result.map(Some)
    }
}
