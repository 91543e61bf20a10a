//! The `manifests` table, which records what must exist. A row that it lists and that a query does
//! not find is therefore damage, whether the row was lost or a damaged B-tree hides it.

use std::fmt;

use rusqlite::params;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::connection::{Store, get_text_column};
use super::error::{Error, Result};
use super::id_set::{IdSet, RecordState};
use super::ids::TableId;

/// The `table_id` of the manifests that belong to no table.
const DATABASE_TABLE_ID: TableId = TableId::new(0);
/// The SQL tables that each hold a copy of every manifest.
pub(super) const MANIFEST_TABLES: [&str; 2] = ["manifests", "spare_manifests"];

/// Identifies a manifest, and determines the type of its contents.
#[derive(Debug, Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Manifest {
    /// An [`IdSet`].
    Tables,
    /// An [`IdSet`].
    Library,
    /// An [`IdSet`].
    Fights(TableId),
    /// The number of claims.
    Claims(TableId),
    /// The keys of all settings.
    Settings,
    /// A [`LastIds`].
    LastIds,
}

/// The highest id that each kind of record has ever had.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LastIds {
    pub table: i64,
    pub fight: i64,
    pub item: i64,
}

impl Manifest {
    fn get_table_id(self) -> TableId {
        match self {
            Self::Fights(table_id) | Self::Claims(table_id) => table_id,
            Self::Tables | Self::Library | Self::Settings | Self::LastIds => DATABASE_TABLE_ID,
        }
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tables => write!(formatter, "the list of tables"),
            Self::Library => write!(formatter, "the list of library items"),
            Self::Fights(table_id) => write!(formatter, "the list of fights of table {table_id}"),
            Self::Claims(table_id) => write!(formatter, "the claim count of table {table_id}"),
            Self::Settings => write!(formatter, "the list of settings"),
            Self::LastIds => write!(formatter, "the id counters"),
        }
    }
}

impl Store {
    /// Returns the contents of the first intact copy of `manifest`.
    pub(super) fn load_manifest<T: DeserializeOwned>(&self, manifest: Manifest) -> Result<T> {
        let [primary_table, spare_table] = MANIFEST_TABLES;
        let result = match self.load_manifest_copy(primary_table, manifest) {
            Err(error) if error.is_corrupt() => self.load_manifest_copy(spare_table, manifest),
            result => result,
        };
        result.map_err(|error| error.with_subject(manifest))
    }

    pub(super) fn save_manifest(
        &mut self,
        manifest: Manifest,
        contents: &impl Serialize,
    ) -> Result<()> {
        let json = serde_json::to_string(contents)
            .map_err(|error| Error::from_encode_error(&manifest.to_string(), error))?;
        let kind: &str = manifest.into();
        for sql_table in MANIFEST_TABLES {
            self.write_checked_row(
                &format!("REPLACE INTO {sql_table} VALUES (?, ?, ?, ?)"),
                params![manifest.get_table_id(), kind, json],
            )?;
        }
        Ok(())
    }

    pub(super) fn load_id_set(&self, manifest: Manifest) -> Result<IdSet> {
        self.load_manifest(manifest)
    }

    pub(super) fn set_record_state(
        &mut self,
        manifest: Manifest,
        id: i64,
        state: RecordState,
    ) -> Result<()> {
        let mut ids = self.load_id_set(manifest)?;
        ids.set_state(id, state);
        self.save_manifest(manifest, &ids)
    }

    /// Increments the counter that `select_counter` returns, and returns its new value.
    pub(super) fn allocate_id(
        &mut self,
        select_counter: impl FnOnce(&mut LastIds) -> &mut i64,
    ) -> Result<i64> {
        let mut last_ids = self.load_manifest(Manifest::LastIds)?;
        let counter = select_counter(&mut last_ids);
        let id = counter.saturating_add(1);
        *counter = id;
        self.save_manifest(Manifest::LastIds, &last_ids)?;
        Ok(id)
    }

    fn load_manifest_copy<T: DeserializeOwned>(
        &self,
        sql_table: &str,
        manifest: Manifest,
    ) -> Result<T> {
        let sql = format!("SELECT * FROM {sql_table} WHERE table_id = ? AND kind = ?");
        let table_id = manifest.get_table_id();
        let kind: &str = manifest.into();
        self.query_checked_row(&sql, params![table_id, kind], |row| {
            // A seek in a damaged B-tree can end on an intact row with another key.
            if row.get::<_, TableId>("table_id")? != table_id
                || get_text_column(row, "kind")? != kind
            {
                return Err(Error::from_missing_row());
            }
            serde_json::from_str(get_text_column(row, "contents")?)
                .map_err(|error| Error::from_decode_error("its JSON", error))
        })
    }
}
