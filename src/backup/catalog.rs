//! The description of each backup, from its manifest.

use std::cmp::Reverse;
use std::path::Path;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::store::{self, BackupDirectory};

/// The UTC time in a backup's id. It has no colons, which Windows forbids in file names.
const ID_TIME_FORMAT: &str = "%Y%m%d-%H%M%S";

/// The occasion on which a backup was taken.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum BackupReason {
    #[strum(to_string = "before an import")]
    BeforeImport,
    #[strum(to_string = "before a house rule was replaced")]
    BeforeHouseRule,
    #[strum(to_string = "before a restore")]
    BeforeRestore,
    #[default]
    #[serde(other)]
    #[strum(to_string = "automatic")]
    Automatic,
}

/// One backup, as the API and `ondeck backups list` show it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Backup {
    /// The name of its directory.
    pub id: String,
    pub created_at: Timestamp,
    pub reason: BackupReason,
    #[serde(rename = "bytes")]
    pub size_bytes: u64,
    /// A description of each damaged part. A backup without any is good.
    pub damage: Vec<String>,
}

/// The contents of a backup's `backup.json`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Manifest {
    #[serde(flatten)]
    pub backup: Backup,
    /// The fingerprint of the data directory just before it was copied.
    pub fingerprint: String,
}

impl Backup {
    pub fn is_good(&self) -> bool {
        self.damage.is_empty()
    }

    /// Formats the size, as in "86 kB" or "12 MB".
    pub fn format_size(&self) -> String {
        match self.size_bytes.div_ceil(1000) {
            kilobytes @ ..10_000 => format!("{kilobytes} kB"),
            kilobytes => format!("{} MB", kilobytes / 1000),
        }
    }
}

impl Manifest {
    /// Returns `None` if `id` is a directory that ondeck did not create.
    pub fn load_by_id(directory: &BackupDirectory, id: &str) -> Option<Self> {
        let created_at = parse_id(id)?;
        let bytes = directory.read_manifest(id).unwrap_or_default();
        // A backup with a damaged manifest is still offered, because a restore verifies it again.
        let mut manifest: Self = serde_json::from_slice(&bytes).unwrap_or_else(|error| {
            tracing::warn!(id, %error, "invalid backup manifest");
            let mut manifest = Self::default();
            manifest.backup.created_at = created_at;
            manifest
        });
        id.clone_into(&mut manifest.backup.id);
        manifest.backup.size_bytes = directory.measure_backup(id);
        Some(manifest)
    }

    pub fn encode_json(&self) -> store::Result<Vec<u8>> {
        serde_json::to_vec_pretty(self)
            .map_err(|error| store::Error::from_encode_error("a backup manifest", error))
    }
}

/// Returns the backups of `data_directory`, newest first.
pub fn list_backups(data_directory: &Path) -> Vec<Backup> {
    let directory = BackupDirectory::new(data_directory);
    let ids = directory.list_ids();
    let manifests = ids
        .iter()
        .filter_map(|id| Manifest::load_by_id(&directory, id));
    let mut backups: Vec<Backup> = manifests.map(|manifest| manifest.backup).collect();
    backups.sort_by_key(|backup| Reverse(backup.created_at));
    backups
}

pub fn find_last_good_backup(data_directory: &Path) -> Option<Backup> {
    let backups = list_backups(data_directory);
    backups.into_iter().find(Backup::is_good)
}

/// Formats `time` in this computer's time zone, as in "Fri 8 Jan 2027, 19:05 EST".
pub fn format_local_time(time: Timestamp) -> String {
    let local_time = time.to_zoned_datetime(TimeZone::system());
    local_time.strftime("%a %-d %b %Y, %H:%M %Z").to_string()
}

/// Returns an id for a backup taken at `time`, which no existing backup has.
pub(super) fn generate_id(directory: &BackupDirectory, time: Timestamp) -> String {
    let base_id = time.strftime(ID_TIME_FORMAT).to_string();
    let mut id = base_id.clone();
    let mut suffix = 1;
    while directory.get_backup_path(&id).exists() {
        suffix += 1;
        id = format!("{base_id}_{suffix}");
    }
    id
}

fn parse_id(id: &str) -> Option<Timestamp> {
    let (time_text, suffix) = id.split_once('_').unwrap_or((id, "1"));
    suffix.parse::<u32>().ok()?;
    let time = DateTime::strptime(ID_TIME_FORMAT, time_text).ok()?;
    TimeZone::UTC.to_timestamp(time).ok()
}
