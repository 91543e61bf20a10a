//! Taking one backup: copy, verify, publish, and then rotate.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use super::catalog::{Backup, BackupReason, Manifest, generate_id, list_backups};
use super::damage::find_damage_in;
use super::retention::select_expired_backups;
use crate::store::{self, BackupDirectory, Store};

/// Backs up the data directory, unless it is empty or the newest backup has the same contents.
///
/// A copy with damage is kept too, since it holds the newest version of everything else.
pub(super) fn back_up_if_changed(
    directory: &BackupDirectory,
    reason: BackupReason,
) -> store::Result<Option<Backup>> {
    let data_directory = directory.get_data_directory();
    let fingerprint = directory.compute_fingerprint();
    let mut created_at = Timestamp::now();
    let newest_backup = list_backups(data_directory).into_iter().next();
    if let Some(mut manifest) =
        newest_backup.and_then(|backup| Manifest::load_by_id(directory, &backup.id))
    {
        if manifest.fingerprint == fingerprint {
            if reason != BackupReason::Automatic {
                // The reason makes rotation keep the backup for longer.
                manifest.backup.reason = reason;
                directory.write_manifest(&manifest.backup.id, &manifest.encode_json()?)?;
            }
            return Ok(None);
        }
        // Rotation relies on the order of the times, even if the clock was set back.
        let min_time = manifest
            .backup
            .created_at
            .checked_add(SignedDuration::from_nanos(1));
        created_at = created_at.max(min_time.unwrap_or(created_at));
    }
    if is_empty(data_directory)? {
        return Ok(None);
    }

    let staging_directory = directory.create_staging_directory()?;
    staging_directory.snapshot_database(data_directory)?;
    staging_directory.copy_rulesets(data_directory)?;
    let damaged_parts = find_damage_in(staging_directory.get_path())?;
    let id = generate_id(directory, created_at);
    let backup = Backup {
        id: id.clone(),
        created_at,
        reason,
        size_bytes: staging_directory.measure_size(),
        damage: damaged_parts.iter().map(ToString::to_string).collect(),
    };
    let manifest = Manifest {
        backup,
        fingerprint,
    };
    directory.persist_backup(staging_directory, &id, &manifest.encode_json()?)?;
    tracing::info!(id, %reason, "took a backup");
    remove_expired_backups(directory);
    Ok(Some(manifest.backup))
}

/// An empty directory is not backed up, so that it never becomes the last good backup after
/// `ondeck.db` was lost.
fn is_empty(data_directory: &Path) -> store::Result<bool> {
    if !Store::exists_in(data_directory) {
        return Ok(true);
    }
    let store = Store::open_read_only(data_directory)?;
    Ok(store.list_all_table_ids()?.is_empty()
        && store.list_library_ids()?.is_empty()
        && store.get_ruleset_directory().list_files().is_empty())
}

fn remove_expired_backups(directory: &BackupDirectory) {
    let backups = list_backups(directory.get_data_directory());
    for backup in select_expired_backups(&backups) {
        if let Err(error) = directory.remove_backup(&backup.id) {
            tracing::warn!(id = backup.id, %error, "cannot remove an expired backup");
        }
    }
}
