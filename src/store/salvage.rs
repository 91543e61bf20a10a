//! Copying the intact rows of a structurally damaged database into a new one.
//!
//! Manifests and entry counts are copied like all other rows, so whatever is lost stays reported.

use rusqlite::types::ToSqlOutput;
use rusqlite::{Connection, Params, Row, params, params_from_iter};

use super::checksum::{CHECKSUM_COLUMN, verify_checksum};
use super::error::{Error, Result};
use super::schema::{
    MIGRATIONS, UNCHECKED_FORMAT_VERSION, apply_migrations, copy_pages, create_temporary_database,
    open_temporary_database,
};
use super::schema_objects::{list_expected_objects, restore_data_tables};

/// Bounds the search for rows between damaged pages, since a damaged id can be any number.
const MAX_PROBED_ID: i64 = 2_000_000;

/// Returns a temporary database of the latest format with every intact row of `source`, which is
/// of `format_version`. Its library indexes have yet to be rebuilt.
pub(super) fn salvage_rows(source: &Connection, format_version: usize) -> Result<Connection> {
    let mut scratch_copy = open_temporary_database()?;
    copy_pages(source, &mut scratch_copy)?;
    restore_data_tables(&scratch_copy, format_version)
        .map_err(|error| error.into_corruption().with_subject("its schema"))?;

    let mut destination = create_temporary_database(format_version)?;
    destination.execute_batch("BEGIN")?;
    for object in list_expected_objects(format_version)? {
        if object.is_data_table() {
            let copier = RowCopier {
                source: &scratch_copy,
                destination: &destination,
                sql_table: &object.name,
                format_version,
            };
            copier.copy_table()?;
        }
    }
    destination.execute_batch("COMMIT")?;
    apply_migrations(&mut destination, MIGRATIONS)?;
    Ok(destination)
}

/// Copies the rows of one SQL table.
struct RowCopier<'a> {
    source: &'a Connection,
    destination: &'a Connection,
    sql_table: &'a str,
    format_version: usize,
}

impl RowCopier<'_> {
    fn copy_table(&self) -> Result<()> {
        // A new database already has the manifests of an empty one.
        let delete_sql = format!("DELETE FROM {}", self.sql_table);
        self.destination.execute(&delete_sql, [])?;
        if self.copy_rows("", [])? {
            return Ok(());
        }
        // A scan ends at the first damaged page, but seeks still reach the pages after it.
        self.copy_rows("ORDER BY 1 DESC", [])?;
        match self.sql_table {
            "entries" => self.copy_each_journal(),
            "tables" | "fights" | "base_steps" | "library" => self.copy_each_id(),
            _ => Ok(()),
        }
    }

    /// The schema has `fights` before `entries`, so the fights have been copied.
    fn copy_each_journal(&self) -> Result<()> {
        let mut statement = self
            .destination
            .prepare("SELECT table_id, id FROM fights")?;
        for ids in statement.query_map([], |row| row.try_into())? {
            let (table_id, fight_id): (i64, i64) = ids?;
            let ids = params![table_id, fight_id];
            if !self.copy_rows("WHERE table_id = ? AND fight = ?", ids)? {
                self.insert_placeholder(
                    "INSERT INTO entries (table_id, fight, revision, entry)
                     SELECT ?1, ?2, min(coalesce(max(revision), 0), 1 << 62) + 1, ''
                     FROM entries WHERE table_id = ?1 AND fight = ?2",
                    ids,
                )?;
            }
        }
        Ok(())
    }

    fn copy_each_id(&self) -> Result<()> {
        let sql = format!("SELECT coalesce(max(id), 0) FROM {}", self.sql_table);
        let max_id: i64 = self.destination.query_row(&sql, [], |row| row.get(0))?;
        // One more id is probed, which finds damage at the end of the table.
        for id in 1..=max_id.min(MAX_PROBED_ID) + 1 {
            if !self.copy_rows("WHERE id = ?", [id])? && self.sql_table == "library" {
                let sql = "INSERT OR IGNORE INTO library VALUES (?, '', '', '', '', '')";
                self.insert_placeholder(sql, [id])?;
            }
        }
        Ok(())
    }

    /// Format 1 cannot show that a row is missing, so one that cannot be decoded replaces it.
    fn insert_placeholder(&self, sql: &str, parameters: impl Params) -> Result<()> {
        if self.format_version == UNCHECKED_FORMAT_VERSION {
            self.destination.execute(sql, parameters)?;
        }
        Ok(())
    }

    /// Copies the intact rows that `clauses` select, and returns whether all could be read.
    fn copy_rows(&self, clauses: &str, parameters: impl Params) -> Result<bool> {
        match self.try_copy_rows(clauses, parameters) {
            Err(Error::Corrupt { .. } | Error::Unexpected(_)) => Ok(false),
            result => result,
        }
    }

    fn try_copy_rows(&self, clauses: &str, parameters: impl Params) -> Result<bool> {
        let sql = format!("SELECT * FROM {} {clauses}", self.sql_table);
        let mut statement = self.source.prepare_cached(&sql)?;
        let has_checksum = statement.column_index(CHECKSUM_COLUMN).is_ok();
        let mut rows = statement.query(parameters)?;
        let mut is_complete = true;
        while let Some(row) = rows.next()? {
            if has_checksum && verify_checksum(row).is_err() {
                continue;
            }
            match insert_row_copy(self.destination, self.sql_table, row) {
                Err(Error::Unexpected(_)) => is_complete = false,
                result => result?,
            }
        }
        Ok(is_complete)
    }
}

/// Inserts `row`, which has every column of `sql_table`, unless a row has its key already.
fn insert_row_copy(destination: &Connection, sql_table: &str, row: &Row<'_>) -> Result<()> {
    let mut values = Vec::new();
    for index in 0..row.as_ref().column_count() {
        values.push(ToSqlOutput::Borrowed(row.get_ref(index)?));
    }
    let placeholders = vec!["?"; values.len()].join(", ");
    let sql = format!("INSERT INTO {sql_table} VALUES ({placeholders}) ON CONFLICT DO NOTHING");
    let mut statement = destination.prepare_cached(&sql)?;
    statement.execute(params_from_iter(values))?;
    Ok(())
}
