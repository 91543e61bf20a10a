//! The owner of a data directory's tables, and the transaction boundary.

use std::path::Path;

use super::cache::TableCache;
use super::error::Result;
use super::publisher::Publisher;
use super::restore::clean_up_imports;
use super::transaction::Transaction;
use crate::dice::Seeded;
use crate::library::PackManager;
use crate::store::{RulesetDirectory, Store, StoreReader, Token};

/// All tables of a data directory, which stays locked until this value is dropped.
#[derive(Debug)]
pub struct TableService {
    store: Store,
    gm_token: Token,
    roller: Seeded,
    cache: TableCache,
    publisher: Publisher,
}

impl TableService {
    /// Opens `data_directory`. On first use, creates it and generates the GM's token.
    ///
    /// # Errors
    ///
    /// Fails with [`Error::Store`](super::Error::Store) if the directory is locked or not
    /// writable, or if its database is corrupt or of a later format version.
    pub fn open(data_directory: &Path) -> Result<Self> {
        let mut store = Store::open(data_directory)?;
        let gm_token = load_or_create_gm_token(&mut store)?;
        let mut service = Self {
            store,
            gm_token,
            roller: Seeded::new(rand::random()),
            cache: TableCache::default(),
            publisher: Publisher::default(),
        };
        // The tables stay usable after a failure, and the next import tries again.
        if let Err(error) = service.run_transaction(|transaction| clean_up_imports(transaction)) {
            tracing::warn!(%error, "failed to revert an interrupted import");
        }
        Ok(service)
    }

    /// Returns the token that grants the GM's role at every table.
    pub fn get_gm_token(&self) -> &Token {
        &self.gm_token
    }

    pub fn get_data_directory(&self) -> &Path {
        self.store.get_data_directory()
    }

    pub fn get_ruleset_directory(&self) -> RulesetDirectory {
        self.store.get_ruleset_directory()
    }

    pub(crate) fn create_pack_manager(&self) -> PackManager {
        PackManager::from_store(&self.store)
    }

    pub(super) fn create_store_reader(&self) -> StoreReader {
        StoreReader::from_writer(&self.store)
    }

    /// Runs `operation` and commits its changes. Subscribers see them only once they are on disk.
    ///
    /// # Errors
    ///
    /// Returns the error of `operation` or of the commit. In either case, all changes are reverted,
    /// both in the database and in memory.
    pub fn run_transaction<T>(
        &mut self,
        operation: impl FnOnce(&mut Transaction<'_>) -> Result<T>,
    ) -> Result<T> {
        let committed_gm_token = self.gm_token.clone();
        let initial_write_count = self.store.get_write_count();
        self.cache.begin_transaction();
        let result = self.run_and_commit(operation);
        let Err(error) = &result else {
            self.publisher.publish_changes();
            return result;
        };

        let is_interrupted = error.can_interrupt_change();
        if is_interrupted {
            tracing::error!(?error, "transaction failed and is rolled back");
        }
        self.store.roll_back_transaction();
        // Tables in memory may be ahead of the database, in which case they must be loaded again.
        if is_interrupted || self.store.get_write_count() != initial_write_count {
            self.cache.evict_transaction_tables();
        }
        self.publisher.discard_changes_from(0);
        self.gm_token = committed_gm_token;
        result
    }

    fn run_and_commit<T>(
        &mut self,
        operation: impl FnOnce(&mut Transaction<'_>) -> Result<T>,
    ) -> Result<T> {
        self.store.begin_transaction()?;
        let value = operation(&mut Transaction {
            store: &mut self.store,
            gm_token: &mut self.gm_token,
            roller: &mut self.roller,
            cache: &mut self.cache,
            publisher: &mut self.publisher,
        })?;
        self.store.commit_transaction()?;
        Ok(value)
    }
}

/// A damaged token is replaced, because the GM could not reach any table without one.
fn load_or_create_gm_token(store: &mut Store) -> Result<Token> {
    match store.get_gm_token() {
        Ok(Some(token)) => return Ok(token),
        Ok(None) => {}
        Err(error) if error.is_corrupt() => {
            tracing::error!(%error, "the GM's token is damaged and is replaced");
        }
        Err(error) => return Err(error.into()),
    }
    let token = Token::generate();
    store.begin_transaction()?;
    store.set_gm_token(&token)?;
    store.commit_transaction()?;
    Ok(token)
}

#[cfg(test)]
mod tests {
    use super::super::error::Error;
    use super::super::tokens::Tokens;
    use super::*;

    #[test]
    fn failed_transaction_reverts_tables_and_the_gm_token() {
        let data_directory = tempfile::tempdir().unwrap();
        let mut service = TableService::open(data_directory.path()).unwrap();
        let tokens = Tokens::from(service.get_gm_token().clone());
        let table_id = service
            .run_transaction(|transaction| transaction.create_table("Friday", &[]))
            .unwrap()
            .get_table_id();

        let result: Result<()> = service.run_transaction(|transaction| {
            transaction.rename_table(table_id, "Sunday")?;
            transaction.rotate_gm_token()?;
            Err(Error::Stale)
        });
        assert!(matches!(result, Err(Error::Stale)));

        let snapshot = service
            .run_transaction(|transaction| transaction.get_gm_snapshot(table_id, &tokens))
            .unwrap();
        assert_eq!(snapshot.get_table_name(), "Friday");
    }
}
