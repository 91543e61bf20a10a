//! Listing, installing and removing the packs of a data directory.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::cache::PackCache;
use super::catalogue::CatalogueEntry;
use super::error::PackError;
use super::installed_pack::InstalledPack;
use super::pack_id::PackId;
use super::source::PackSource;
use crate::import;
use crate::rules::{BuiltIn, Shelf};
use crate::store::{self, PackDirectory, Store};

/// A pack, and its state in one data directory.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackStatus {
    pub id: PackId,
    pub title: String,
    /// The id of the ruleset that the creatures are written for.
    pub game: String,
    #[serde(rename = "creatures")]
    pub creature_count: usize,
    pub download_bytes: u64,
    pub licence: String,
    pub licence_url: String,
    pub credit: String,
    /// The web page of the repository that the files come from.
    pub source_url: String,
    /// Whether the pack's creatures can be used, which they also can while it is installed again.
    #[serde(rename = "installed")]
    pub is_installed: bool,
    #[serde(flatten)]
    pub state: PackState,
}

/// How far the installation of a pack has come.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum PackState {
    Available,
    Installing {
        received_bytes: u64,
    },
    Installed,
    /// The installed file cannot be read, and the pack's creatures are missing from the library.
    Damaged {
        message: String,
    },
    /// The pack is not installed, and the latest attempt of this process failed.
    Failed {
        message: String,
    },
}

/// The packs of one data directory. It needs no lock on the directory, and its methods block.
#[derive(Debug)]
pub struct PackManager {
    directory: PackDirectory,
    cache: Arc<PackCache>,
    /// The installations of this process that are running or have failed.
    attempts: Mutex<FxHashMap<PackId, PackState>>,
}

impl PackManager {
    /// Creates a manager for `data_directory`, which need not exist. Nothing is read yet.
    pub fn new(data_directory: &Path) -> Self {
        Self {
            directory: PackDirectory::new(data_directory),
            cache: Arc::default(),
            attempts: Mutex::default(),
        }
    }

    /// Creates a manager that shares the packs in memory with the searches of `store`.
    pub(crate) fn from_store(store: &Store) -> Self {
        Self {
            cache: store.get_cache(),
            ..Self::new(store.get_data_directory())
        }
    }

    /// Returns the status of every pack.
    ///
    /// # Errors
    ///
    /// Fails if the environment names an invalid catalogue.
    pub fn list_statuses(&self) -> Result<Vec<PackStatus>, PackError> {
        let pack_ids = PackId::VARIANTS.iter();
        pack_ids.map(|pack_id| self.get_status(*pack_id)).collect()
    }

    /// Returns the status of the pack `pack_id`.
    ///
    /// # Errors
    ///
    /// Fails if the environment names an invalid catalogue.
    pub fn get_status(&self, pack_id: PackId) -> Result<PackStatus, PackError> {
        let description = pack_id.get_description();
        // An installation ends after its file is written, so the file is examined second.
        let attempt = self.lock_attempts().get(&pack_id).cloned();
        let load_result = self.cache.load_pack(&self.directory, pack_id);
        let state = match (attempt, &load_result) {
            (Some(state @ PackState::Installing { .. }), _) => state,
            (_, Ok(Some(_))) => PackState::Installed,
            (_, Err(damage)) => PackState::Damaged {
                message: damage.to_string(),
            },
            (attempt, Ok(None)) => attempt.unwrap_or(PackState::Available),
        };
        let pack = load_result.ok().flatten();
        Ok(PackStatus {
            id: pack_id,
            title: description.title.to_owned(),
            game: pack_id.get_ruleset_id().to_owned(),
            is_installed: pack.is_some(),
            creature_count: pack.map_or(description.creature_count, |pack| {
                pack.list_creatures().len()
            }),
            download_bytes: CatalogueEntry::load_for_pack(pack_id)?.get_total_size(),
            licence: description.licence.to_owned(),
            licence_url: description.licence_url.to_owned(),
            credit: description.credit.to_owned(),
            source_url: format!("https://github.com/{}", description.repository),
            state,
        })
    }

    /// Formats the pack's credit and licence, with the licence's text if that is installed with it.
    pub fn format_licence(&self, pack_id: PackId) -> String {
        let description = pack_id.get_description();
        let mut text = format!(
            "{}\n{}\nLicence: {} ({})\n",
            description.title, description.credit, description.licence, description.licence_url
        );
        if let Ok(Some(pack)) = self.cache.load_pack(&self.directory, pack_id)
            && let Some(licence_text) = pack.get_licence_text()
        {
            text.extend(["\n", licence_text, "\n"]);
        }
        text
    }

    /// Fetches, verifies and installs a pack, replacing any earlier copy. `report_progress` receives
    /// the number of bytes that have arrived.
    ///
    /// # Errors
    ///
    /// Fails if a file does not arrive as it is pinned, or if the pack cannot be written. The data
    /// directory is then unchanged.
    pub fn install_pack(
        &self,
        pack_id: PackId,
        source: &PackSource,
        mut report_progress: impl FnMut(u64),
    ) -> Result<PackStatus, PackError> {
        self.begin_attempt(pack_id)?;
        let result = self.fetch_and_write_pack(pack_id, source, |received_bytes| {
            let state = PackState::Installing { received_bytes };
            self.lock_attempts().insert(pack_id, state);
            report_progress(received_bytes);
        });
        if let Err(error) = result {
            let message = error.to_string();
            self.lock_attempts()
                .insert(pack_id, PackState::Failed { message });
            return Err(error);
        }
        self.lock_attempts().remove(&pack_id);
        self.get_status(pack_id)
    }

    /// Removes a pack, which may be damaged. Fights and saved items keep their own copies.
    ///
    /// # Errors
    ///
    /// Fails if the pack is not installed, or if its file cannot be removed.
    pub fn remove_pack(&self, pack_id: PackId) -> Result<PackStatus, PackError> {
        if !self.directory.remove_file(pack_id.into())? {
            return Err(PackError::NotInstalled(pack_id));
        }
        self.lock_attempts().retain(|attempted_id, state| {
            *attempted_id != pack_id || matches!(state, PackState::Installing { .. })
        });
        self.get_status(pack_id)
    }

    fn begin_attempt(&self, pack_id: PackId) -> Result<(), PackError> {
        let mut attempts = self.lock_attempts();
        if let Some(PackState::Installing { .. }) = attempts.get(&pack_id) {
            return Err(PackError::AlreadyInstalling(pack_id));
        }
        attempts.insert(pack_id, PackState::Installing { received_bytes: 0 });
        Ok(())
    }

    fn fetch_and_write_pack(
        &self,
        pack_id: PackId,
        source: &PackSource,
        mut report_progress: impl FnMut(u64),
    ) -> Result<(), PackError> {
        let entry = CatalogueEntry::load_for_pack(pack_id)?;
        if *source == PackSource::Origin && !entry.is_built_in {
            return Err(PackError::MirrorRequired(pack_id));
        }
        let mut files = Vec::new();
        let mut completed_bytes = 0;
        for pinned_file in &entry.files {
            let mut report_size = |size| report_progress(completed_bytes + size);
            files.push(source.fetch_file(pack_id, pinned_file, &mut report_size)?);
            completed_bytes += pinned_file.size;
        }
        let rules = BuiltIn.find(pack_id.get_ruleset_id())?;
        let result = import::read_pack(pack_id.get_description().format, &files, &rules)?;
        for warning in &result.warnings {
            tracing::debug!(%pack_id, warning, "a record of the pack is incomplete");
        }
        if result.creatures.is_empty() {
            return Err(import::Error::Empty.into());
        }
        let licence_text = import::read_pack_licence(&files);
        let contents = InstalledPack::encode_file(pack_id, &result.creatures, licence_text)
            .map_err(|error| store::Error::from_encode_error("the pack", error))?;
        Ok(self
            .directory
            .write_file(pack_id.into(), contents.as_bytes())?)
    }

    fn lock_attempts(&self) -> MutexGuard<'_, FxHashMap<PackId, PackState>> {
        self.attempts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
