//! Restoring a backup. The new database is built in a staging directory, and replaces the old one
//! only once it is complete.

use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::catalog::{Backup, BackupReason, Manifest, format_local_time, list_backups};
use super::create::back_up_if_changed;
use super::damage::find_damage_in;
use super::merge::{add_newer_work, merge_damaged_store};
use super::restore_source::{RestoreError, RestoreSource};
use crate::store::{
    self, BackupDirectory, DamageScope, DatabaseReplacement, RulesetDirectory, StagingDirectory,
    Store,
};
use crate::table::TableService;

type Result<T> = std::result::Result<T, RestoreError>;

/// What a restore did, as sentences without their final full stop.
#[derive(Debug)]
pub struct RestoreReport(Vec<String>);

/// The result of a restore, as the GM is told it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RestoreOutcome {
    #[serde(rename = "restored")]
    pub is_restored: bool,
    pub message: String,
}

/// A verified copy of a backup, or an empty directory if `backup` is `None`.
struct StagedBackup {
    backup: Option<Backup>,
    directory: StagingDirectory,
}

impl From<Result<RestoreReport>> for RestoreOutcome {
    fn from(result: Result<RestoreReport>) -> Self {
        Self {
            is_restored: result.is_ok(),
            message: match result {
                Ok(RestoreReport(sentences)) => sentences.join(". "),
                Err(error) => error.to_string(),
            },
        }
    }
}

/// Restores `source` in `data_directory`. If the database is damaged, only its damaged rows come
/// from the backup. Otherwise everything goes back, and newer work is kept beside it.
///
/// # Errors
///
/// Fails if the directory is locked or cannot be written, or if `source` is not a good backup.
pub fn restore_backup(data_directory: &Path, source: &RestoreSource) -> Result<RestoreReport> {
    if !data_directory.is_dir() {
        return Err(RestoreError::NoDataDirectory(data_directory.to_owned()));
    }
    let replacement = DatabaseReplacement::lock_directory(data_directory)?;
    let directory = BackupDirectory::new(data_directory);
    let staged = stage_backup(&directory, source)?;
    let mut sentences = vec![match &staged.backup {
        Some(backup) => format!(
            "Restored the backup of {}",
            format_local_time(backup.created_at)
        ),
        None => "Started a new database with everything that could be read".to_owned(),
    }];
    // Reading a damaged database can change its files, so only a copy is read.
    let working_copy = directory.create_staging_directory()?;
    working_copy.copy_database_files(data_directory)?;
    working_copy.copy_rulesets(data_directory)?;
    if is_damaged(working_copy.get_path())? {
        sentences.extend(prepare_repair(
            &directory,
            &staged,
            working_copy.get_path(),
        )?);
        let kept_path = replacement.keep_damaged_files(Timestamp::now())?;
        sentences.push(format!(
            "The damaged file is kept in {}",
            kept_path.display()
        ));
    } else {
        sentences.extend(prepare_rollback(&directory, &staged)?);
    }
    replacement.install_database(&staged.directory)?;
    Ok(RestoreReport(sentences))
}

/// Verifies the candidates again, because a backup can have been damaged since it was taken.
fn stage_backup(directory: &BackupDirectory, source: &RestoreSource) -> Result<StagedBackup> {
    if *source == RestoreSource::NoBackup {
        return Ok(StagedBackup {
            backup: None,
            directory: directory.create_staging_directory()?,
        });
    }
    for backup in source.list_candidates(list_backups(directory.get_data_directory()))? {
        let staging_directory = directory.create_staging_directory()?;
        staging_directory.copy_database_files(&directory.get_backup_path(&backup.id))?;
        if !is_damaged(staging_directory.get_path())? {
            // This migrates the copy, and reverts an import that was in progress when it was taken.
            TableService::open(staging_directory.get_path())?;
            return Ok(StagedBackup {
                backup: Some(backup),
                directory: staging_directory,
            });
        }
        if let Some(mut manifest) = Manifest::load_by_id(directory, &backup.id) {
            manifest.backup.damage = vec!["the backup's own file".to_owned()];
            directory.write_manifest(&backup.id, &manifest.encode_json()?)?;
        }
    }
    Err(source.build_no_candidate_error())
}

fn is_damaged(data_directory: &Path) -> store::Result<bool> {
    if !Store::has_files_in(data_directory) {
        return Ok(false);
    }
    match find_damage_in(data_directory) {
        Ok(parts) => Ok(!parts.is_empty()),
        // The version number has no checksum, so it may be the damaged part.
        Err(store::Error::UnsupportedVersion { .. }) => Ok(true),
        Err(_) if !Store::exists_in(data_directory) => Ok(true),
        Err(error) => Err(error),
    }
}

/// Adds everything that is intact in the database at `damaged_path` to `staged`.
fn prepare_repair(
    directory: &BackupDirectory,
    staged: &StagedBackup,
    damaged_path: &Path,
) -> Result<Vec<String>> {
    let data_directory = directory.get_data_directory();
    let staging_path = staged.directory.get_path();
    let mut notes = Vec::new();
    let mut newer_store = Store::open_read_only(damaged_path).ok();
    if newer_store.is_none() {
        // A backup with damage may still hold more than the last good one.
        let newest_backup = list_backups(data_directory).into_iter().next();
        newer_store = newest_backup
            .filter(|backup| !backup.is_good())
            .and_then(|backup| Store::open_read_only(&directory.get_backup_path(&backup.id)).ok());
        notes.push(
            "Nothing could be read from the damaged file, so any later play is missing".to_owned(),
        );
    }
    notes.extend(update_staged_database(
        staging_path,
        |restored| match &newer_store {
            Some(newer_store) => merge_damaged_store(restored, newer_store),
            None => Ok(Vec::new()),
        },
    )?);
    notes.extend(repair_remaining_damage(staging_path)?);
    if notes.is_empty() {
        notes.push("Everything that was damaged is repaired".to_owned());
    }
    Ok(notes)
}

/// Deals with damage to rows that are newer than the backup, so that everything opens again.
fn repair_remaining_damage(staging_path: &Path) -> Result<Vec<String>> {
    let mut service = TableService::open(staging_path)?;
    let mut notes = Vec::new();
    for part in find_damage_in(staging_path)? {
        let title = &part.title;
        match part.scope {
            DamageScope::Table(table_id) => {
                let changes =
                    service.run_transaction(|transaction| transaction.repair_table(table_id))?;
                notes.push(format!("The backup did not have all of {title}"));
                notes.extend(
                    changes
                        .iter()
                        .map(|change| change.trim_end_matches('.').to_owned()),
                );
            }
            DamageScope::Fight { table_id, fight_id } => {
                service
                    .run_transaction(|transaction| transaction.delete_fight(table_id, fight_id))?;
                notes.push(format!(
                    "The backup did not have {title}, which is now in Recently deleted"
                ));
            }
            DamageScope::LibraryItem(_) | DamageScope::Database => {
                notes.push(format!("The backup did not repair {title}"));
            }
        }
    }
    Ok(notes)
}

/// Backs up the intact database, adds its newer work to `staged`, and restores the house rules.
fn prepare_rollback(directory: &BackupDirectory, staged: &StagedBackup) -> Result<Vec<String>> {
    let data_directory = directory.get_data_directory();
    let backup_rulesets = match &staged.backup {
        Some(backup) => RulesetDirectory::new(&directory.get_backup_path(&backup.id)).read_all(),
        None => Vec::new(),
    };
    back_up_if_changed(directory, BackupReason::BeforeRestore)?;
    let mut notes = update_staged_database(staged.directory.get_path(), |restored| {
        if !Store::exists_in(data_directory) {
            return Ok(Vec::new());
        }
        add_newer_work(restored, &Store::open_read_only(data_directory)?)
    })?;
    if !notes.is_empty() {
        notes.push("The state before this restore is a backup of its own".to_owned());
    }
    store::checkpoint_database(data_directory)?;
    let ruleset_directory = RulesetDirectory::new(data_directory);
    for (file, text) in backup_rulesets {
        if ruleset_directory.would_replace(&file.id, &text) {
            notes.push(format!(
                "The newer house rule {} is in Recently deleted",
                file.id
            ));
        }
        ruleset_directory.save_ruleset(&file.id, &text)?;
    }
    Ok(notes)
}

/// Runs `update` in one transaction.
fn update_staged_database<T>(
    staging_path: &Path,
    update: impl FnOnce(&mut Store) -> store::Result<T>,
) -> store::Result<T> {
    let mut store = Store::open(staging_path)?;
    store.begin_transaction()?;
    let value = update(&mut store)?;
    store.commit_transaction()?;
    Ok(value)
}
