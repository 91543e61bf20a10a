//! Writing rows with their checksums, and reading them back verified.

use rusqlite::types::{ToSql, ToSqlOutput, ValueRef};
use rusqlite::{OptionalExtension, Params, Row, params_from_iter};

use super::checksum::{compute_checksum, verify_checksum};
use super::connection::Store;
use super::error::{Error, Result};

impl Store {
    /// Executes `sql`, whose parameters are `values` followed by their checksum. `values` must be
    /// all other columns of the row, in order.
    pub(super) fn write_checked_row(&mut self, sql: &str, values: &[&dyn ToSql]) -> Result<()> {
        let mut parameters = Vec::with_capacity(values.len() + 1);
        for value in values {
            parameters.push(value.to_sql()?);
        }
        let checksum = compute_checksum(parameters.iter().map(get_value_ref));
        parameters.push(checksum.into());
        self.execute_statement(sql, params_from_iter(parameters))
    }

    /// Returns the first row of the `SELECT *` query `sql`. Its absence is corruption too.
    pub(super) fn query_checked_row<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        decode_row: impl FnOnce(&Row<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut statement = self.connection.prepare_cached(sql)?;
        let result = statement.query_row(parameters, |row| {
            Ok(verify_checksum(row).and_then(|()| decode_row(row)))
        });
        result.optional()?.ok_or_else(Error::from_missing_row)?
    }
}

fn get_value_ref<'a>(output: &'a ToSqlOutput<'_>) -> ValueRef<'a> {
    match output {
        ToSqlOutput::Borrowed(value) => *value,
        ToSqlOutput::Owned(value) => value.into(),
        // The other variants are placeholders, which no saved type produces.
        _ => ValueRef::Null,
    }
}
