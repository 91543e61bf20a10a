//! Comparing the `CREATE` statements that a database has saved with those of its format.

use std::sync::OnceLock;

use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, params};

use super::error::{Error, Result};
use super::schema::{MIGRATIONS, create_temporary_database};

/// A row of `sqlite_schema`, without its root page.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct SchemaObject {
    kind: String,
    pub name: String,
    table_name: String,
    sql: String,
}

impl SchemaObject {
    pub fn is_data_table(&self) -> bool {
        self.kind == "table"
    }
}

/// Returns the tables and indexes of `format_version`. Those whose text SQLite itself chooses are
/// left out, since it may differ between SQLite versions.
pub(super) fn list_expected_objects(format_version: usize) -> Result<Vec<SchemaObject>> {
    static LATEST_OBJECTS: OnceLock<Result<Vec<SchemaObject>>> = OnceLock::new();
    let build_objects = || {
        let mut objects = list_saved_objects(&create_temporary_database(format_version)?)?;
        objects.retain(|object| !object.name.starts_with("sqlite_"));
        Ok(objects)
    };
    if format_version == MIGRATIONS.len() {
        LATEST_OBJECTS.get_or_init(build_objects).clone()
    } else {
        build_objects()
    }
}

/// Fails unless the database has every table and index of `format_version`, unchanged.
pub(super) fn check_schema(connection: &Connection, format_version: usize) -> Result<()> {
    let saved_objects = list_saved_objects(connection)
        .map_err(|error| error.into_corruption().with_subject("its schema"))?;
    for object in list_expected_objects(format_version)? {
        if !saved_objects.contains(&object) {
            let reason = format!("its schema: the definition of {} has changed", object.name);
            return Err(Error::from_failed_check(reason));
        }
    }
    Ok(())
}

/// Replaces the schema of a scratch copy with the data tables of `format_version`, each on the root
/// page that it had. That makes their rows readable, whatever was damaged in their definitions.
pub(super) fn restore_data_tables(scratch_copy: &Connection, format_version: usize) -> Result<()> {
    scratch_copy.pragma_update(None, "writable_schema", true)?;
    let mut tables = list_expected_objects(format_version)?;
    tables.retain(SchemaObject::is_data_table);
    let mut found_tables: Vec<(SchemaObject, Value)> = Vec::new();
    for table in tables {
        let root_page = scratch_copy.query_row(
            "SELECT rootpage FROM sqlite_schema WHERE name = ? OR sql = ?",
            [&table.name, &table.sql],
            |row| row.get(0),
        );
        found_tables.extend(root_page.optional()?.map(|root_page| (table, root_page)));
    }
    scratch_copy.execute("DELETE FROM sqlite_schema", [])?;
    for (table, root_page) in found_tables {
        scratch_copy.execute(
            "INSERT INTO sqlite_schema VALUES ('table', ?1, ?1, ?2, ?3)",
            params![table.name, root_page, table.sql],
        )?;
    }
    // `RESET` reloads the schema. `ON` then lets SQLite read a truncated file.
    Ok(
        scratch_copy
            .execute_batch("PRAGMA writable_schema = RESET; PRAGMA writable_schema = ON")?,
    )
}

fn list_saved_objects(connection: &Connection) -> Result<Vec<SchemaObject>> {
    // A checkout on Windows may have put carriage returns into the migration files.
    let mut statement = connection.prepare(
        "SELECT type, name, tbl_name, replace(coalesce(sql, ''), char(13), '') FROM sqlite_schema",
    )?;
    let objects = statement.query_map([], |row| {
        let (kind, name, table_name, sql) = row.try_into()?;
        Ok(SchemaObject {
            kind,
            name,
            table_name,
            sql,
        })
    })?;
    Ok(objects.collect::<rusqlite::Result<_>>()?)
}
