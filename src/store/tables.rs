//! The `tables` table: one row for each gaming table.

use rusqlite::params;

use super::connection::Store;
use super::damage::{Damage, DamageScope};
use super::error::Result;
use super::id_set::{IdSet, RecordState};
use super::ids::{FightId, Revision, TableId};
use super::manifests::Manifest;
use super::token::Token;

/// A saved table, without its fights and claims.
#[derive(Debug, Clone)]
pub(crate) struct TableRecord {
    pub id: TableId,
    pub name: String,
    /// The token that lets its holder watch the table and claim a player character.
    pub watch_token: Token,
    pub current_fight_id: FightId,
    /// The revision at which the current fight became current.
    pub fight_start_revision: Revision,
}

impl Store {
    /// Returns the id of every table, oldest first, including the damaged ones.
    pub(crate) fn list_table_ids(&self) -> Result<Vec<TableId>> {
        Ok(self.load_id_set(Manifest::Tables)?.list_live_ids())
    }

    /// Returns every table whose own row is intact, oldest first.
    pub(crate) fn list_tables(&self) -> Result<Vec<TableRecord>> {
        self.collect_tables(&mut Vec::new())
    }

    /// Describes the tables that [`Self::list_tables`] skips.
    ///
    /// # Errors
    ///
    /// Fails if the list of tables itself cannot be read.
    pub fn list_damaged_tables(&self) -> Result<Vec<Damage>> {
        let mut damage_list = Vec::new();
        self.collect_tables(&mut damage_list)?;
        Ok(damage_list)
    }

    /// Returns whether the table `table_id` exists, even if it is damaged.
    pub(crate) fn has_table(&self, table_id: TableId) -> Result<bool> {
        let table_ids = self.load_id_set(Manifest::Tables)?;
        Ok(table_ids.is_live(table_id.get_value()))
    }

    pub(crate) fn find_table(&self, table_id: TableId) -> Result<Option<TableRecord>> {
        if !self.has_table(table_id)? {
            return Ok(None);
        }
        self.load_table(table_id).map(Some)
    }

    /// Inserts a table without a fight. The caller must set `current_fight_id` with
    /// [`Self::update_table`] in the same transaction.
    pub(crate) fn insert_table(&mut self, name: &str, watch_token: Token) -> Result<TableRecord> {
        let table = self.insert_incomplete_table(name, watch_token)?;
        self.complete_table(table.id)?;
        Ok(table)
    }

    /// Inserts a table that no query returns until [`Self::complete_table`] is called.
    pub(crate) fn insert_incomplete_table(
        &mut self,
        name: &str,
        watch_token: Token,
    ) -> Result<TableRecord> {
        let table = TableRecord {
            id: TableId::new(self.allocate_id(|last_ids| &mut last_ids.table)?),
            name: name.to_owned(),
            watch_token,
            current_fight_id: FightId::default(),
            fight_start_revision: Revision::default(),
        };
        self.update_table(&table)?;
        self.save_manifest(Manifest::Fights(table.id), &IdSet::default())?;
        self.replace_claims(table.id, &[])?;
        self.set_table_state(table.id, RecordState::Incomplete)?;
        Ok(table)
    }

    pub(crate) fn complete_table(&mut self, table_id: TableId) -> Result<()> {
        self.set_table_state(table_id, RecordState::Live)
    }

    pub(crate) fn list_incomplete_table_ids(&self) -> Result<Vec<TableId>> {
        let table_ids = self.load_id_set(Manifest::Tables)?;
        let incomplete_ids = table_ids.get_incomplete_ids().iter().copied();
        Ok(incomplete_ids.map(TableId::new).collect())
    }

    /// Writes the row of `table`, which also replaces a damaged or missing one.
    pub(crate) fn update_table(&mut self, table: &TableRecord) -> Result<()> {
        self.write_checked_row(
            "REPLACE INTO tables VALUES (?, ?, ?, ?, ?, ?)",
            params![
                table.id,
                table.name,
                table.watch_token,
                table.current_fight_id,
                table.fight_start_revision,
            ],
        )
    }

    pub(super) fn set_table_state(&mut self, table_id: TableId, state: RecordState) -> Result<()> {
        self.set_record_state(Manifest::Tables, table_id.get_value(), state)
    }

    /// Reads the row of a table that must exist, in any state.
    pub(super) fn load_table(&self, table_id: TableId) -> Result<TableRecord> {
        let sql = "SELECT * FROM tables WHERE id = ?";
        let table = self.query_checked_row(sql, [table_id], |row| {
            Ok(TableRecord {
                id: row.get("id")?,
                name: row.get("name")?,
                watch_token: row.get("watch_token")?,
                current_fight_id: row.get("fight")?,
                fight_start_revision: row.get("revision")?,
            })
        });
        table.map_err(|error| error.with_subject(format_args!("table {table_id}")))
    }

    fn collect_tables(&self, damage_list: &mut Vec<Damage>) -> Result<Vec<TableRecord>> {
        let mut tables = Vec::new();
        for table_id in self.list_table_ids()? {
            let scope = DamageScope::Table(table_id);
            tables.extend(scope.collect_damage(self.load_table(table_id), damage_list)?);
        }
        Ok(tables)
    }
}
