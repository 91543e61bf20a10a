//! Checking what belongs to no single table or library item, and salvaging a damaged structure.

use rusqlite::Connection;

use super::connection::Store;
use super::damage::{Damage, DamageScope};
use super::error::Result;
use super::manifests::{LastIds, Manifest};
use super::salvage::salvage_rows;
use super::schema::{MIGRATIONS, WHOLE_DATABASE, check_integrity};

impl Store {
    /// Lists the damage to the files, their B-trees and indexes, the id counters and the settings.
    pub(crate) fn find_database_damage(&self) -> Result<Vec<Damage>> {
        let scope = DamageScope::Database;
        let mut damage_list = Vec::new();
        for damage in &self.file_damage {
            let description = damage.description.clone();
            damage_list.push(Damage { scope, description });
        }
        scope.collect_damage(self.check_structure(), &mut damage_list)?;
        let last_ids = self.load_manifest::<LastIds>(Manifest::LastIds);
        scope.collect_damage(last_ids, &mut damage_list)?;
        let keys = scope.collect_damage(self.list_setting_keys(), &mut damage_list)?;
        for key in keys.unwrap_or_default() {
            scope.collect_damage(self.get_setting(&key), &mut damage_list)?;
        }
        Ok(damage_list)
    }

    /// Names the data that damage to the files may have removed without a trace.
    pub(crate) fn list_untraceable_losses(&self) -> impl Iterator<Item = &'static str> {
        self.file_damage
            .iter()
            .filter_map(|damage| damage.lost_part)
    }

    /// Returns a temporary copy with every intact row, if damaged B-trees may hide some here.
    pub(crate) fn salvage_if_damaged(&self) -> Result<Option<Self>> {
        match check_integrity(&self.connection, WHOLE_DATABASE) {
            Err(error) if error.is_corrupt() => self.salvage(MIGRATIONS.len()).map(Some),
            result => result.map(|()| None),
        }
    }

    /// Returns a temporary store of the latest format with the intact rows of this one, which is
    /// of `format_version`.
    pub(super) fn salvage(&self, format_version: usize) -> Result<Self> {
        let mut store = self.wrap_copy(salvage_rows(&self.connection, format_version)?);
        store.begin_transaction()?;
        store.rebuild_library_indexes()?;
        store.commit_transaction()?;
        Ok(store)
    }

    /// Returns a store for `connection`, which holds a temporary copy of this one.
    pub(super) fn wrap_copy(&self, connection: Connection) -> Self {
        Self::new(connection, self.get_data_directory(), None)
    }

    fn check_structure(&self) -> Result<()> {
        check_integrity(&self.connection, WHOLE_DATABASE)?;
        self.check_library_indexes()
    }
}
