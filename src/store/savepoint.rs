//! Savepoints, with which one job of a transaction is rolled back alone.

use super::connection::Store;
use super::error::Result;

impl Store {
    /// Returns a counter that increases whenever this connection writes a row.
    pub(crate) fn get_write_count(&self) -> u64 {
        self.connection.total_changes()
    }

    pub(crate) fn begin_savepoint(&mut self) -> Result<()> {
        self.execute_statement("SAVEPOINT job", [])
    }

    /// Makes the changes since [`Self::begin_savepoint`] part of the enclosing transaction.
    pub(crate) fn release_savepoint(&mut self) -> Result<()> {
        self.execute_statement("RELEASE job", [])
    }

    /// Reverts the changes since [`Self::begin_savepoint`]. The transaction stays open.
    pub(crate) fn roll_back_savepoint(&mut self) -> Result<()> {
        self.execute_statement("ROLLBACK TO job", [])?;
        self.release_savepoint()
    }
}
