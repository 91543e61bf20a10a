//! The database connection: transactions, and the query helpers that the sibling modules use.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Params, Row, RowIndex};
use rustc_hash::FxHashMap;

use super::damage::FileDamage;
use super::error::Result;
use super::key_filter::KeyFilters;
use super::lock::DirectoryLock;
use super::ruleset_directory::RulesetDirectory;
use super::shared_caches::SharedCaches;
use crate::rules::Ruleset;

/// An open data directory. Methods that read take `&self`, and methods that write take `&mut self`.
#[derive(Debug)]
pub struct Store {
    pub(super) connection: Connection,
    /// Parsed rows of the `rulesets` table, by row id. An id depends only on the contents, so a
    /// rollback invalidates nothing.
    pub(super) ruleset_cache: RefCell<FxHashMap<i64, Arc<Ruleset>>>,
    pub(super) key_filters: RefCell<KeyFilters>,
    pub(super) shared_caches: SharedCaches,
    pub(super) file_damage: Vec<FileDamage>,
    data_directory: PathBuf,
    /// Declared after `connection`, so that it is released only after the database has closed.
    _lock: Option<DirectoryLock>,
}

impl Store {
    pub(super) fn new(
        connection: Connection,
        data_directory: &Path,
        lock: Option<DirectoryLock>,
    ) -> Self {
        Self {
            connection,
            ruleset_cache: RefCell::default(),
            key_filters: RefCell::default(),
            shared_caches: SharedCaches::default(),
            file_damage: Vec::new(),
            data_directory: data_directory.to_owned(),
            _lock: lock,
        }
    }

    /// Returns the path that this store was opened with.
    pub fn get_data_directory(&self) -> &Path {
        &self.data_directory
    }

    /// Returns the ruleset files of this data directory.
    pub fn get_ruleset_directory(&self) -> RulesetDirectory {
        RulesetDirectory::new(&self.data_directory)
    }

    /// Returns the cache of type `T`, which a writer shares with its readers.
    pub(crate) fn get_cache<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.shared_caches.get_cache()
    }

    pub(crate) fn begin_transaction(&mut self) -> Result<()> {
        self.execute_statement("BEGIN", [])
    }

    /// Commits the open transaction, and returns once it is on disk.
    pub(crate) fn commit_transaction(&mut self) -> Result<()> {
        self.execute_statement("COMMIT", [])
    }

    pub(crate) fn roll_back_transaction(&mut self) {
        // After some errors, such as a full disk, SQLite has already rolled back.
        if !self.connection.is_autocommit()
            && let Err(error) = self.execute_statement("ROLLBACK", [])
        {
            tracing::error!(?error, "rollback failed");
        }
    }

    pub(super) fn execute_statement(&mut self, sql: &str, parameters: impl Params) -> Result<()> {
        self.connection.prepare_cached(sql)?.execute(parameters)?;
        Ok(())
    }

    /// Returns the current time as an RFC 3339 timestamp in UTC.
    pub(super) fn get_current_timestamp(&self) -> Result<String> {
        let timestamp = self.query_value("SELECT strftime('%FT%TZ')", [])?;
        Ok(timestamp.unwrap_or_default())
    }

    /// Returns the first column of the first row, or `None` if the query matches no row.
    pub(super) fn query_value<T: FromSql>(
        &self,
        sql: &str,
        parameters: impl Params,
    ) -> Result<Option<T>> {
        let mut statement = self.connection.prepare_cached(sql)?;
        let value = statement.query_row(parameters, |row| row.get(0));
        Ok(value.optional()?)
    }

    /// Returns every row of the query, converted by `decode_row`.
    pub(super) fn query_rows<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        mut decode_row: impl FnMut(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.connection.prepare_cached(sql)?;
        let mut rows = statement.query(parameters)?;
        let mut decoded_rows = Vec::new();
        while let Some(row) = rows.next()? {
            decoded_rows.push(decode_row(row)?);
        }
        Ok(decoded_rows)
    }
}

/// Borrows a text column, which avoids the allocation of `Row::get` on large or numerous rows.
pub(super) fn get_text_column<'row>(row: &'row Row<'_>, index: impl RowIndex) -> Result<&'row str> {
    let text = row.get_ref(index)?.as_str();
    Ok(text.map_err(rusqlite::Error::from)?)
}
