//! Finds the table that a token belongs to, before the request is routed.
//!
//! The result only selects a rate limit bucket and grants no access, so it may be out of date.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Mutex;

use sha2::{Digest, Sha256};

use super::sync::lock_ignoring_poison;
use crate::store::TableId;
use crate::table::{TableWorker, Token, Tokens};

/// A lookup by digest takes a time that reveals nothing about a stored token.
type TokenDigest = [u8; 32];

/// The watch and player tokens of the tables that have had requests.
#[derive(Debug, Default)]
pub struct TokenIndex {
    table_ids: Mutex<HashMap<TokenDigest, TableId>>,
    /// Limits a flood of invalid tokens to one job in the worker's queue.
    reload_lock: tokio::sync::Mutex<()>,
}

impl TokenIndex {
    /// Returns `requested_id` if one of `tokens` is valid for that table. For a request that names
    /// no table, returns the table of the first indexed token.
    pub async fn find_table_id(
        &self,
        worker: &TableWorker,
        tokens: &Tokens,
        requested_id: Option<TableId>,
    ) -> Option<TableId> {
        if tokens.is_empty() {
            return None;
        }
        let digests: Vec<TokenDigest> = tokens.list_tokens().iter().map(compute_digest).collect();
        if let Some(table_id) = self.find_indexed_table_id(&digests, requested_id) {
            return Some(table_id);
        }
        self.reload_table(worker, requested_id?).await;
        self.find_indexed_table_id(&digests, requested_id)
    }

    fn find_indexed_table_id(
        &self,
        digests: &[TokenDigest],
        requested_id: Option<TableId>,
    ) -> Option<TableId> {
        let table_ids = lock_ignoring_poison(&self.table_ids);
        digests
            .iter()
            .filter_map(|digest| table_ids.get(digest).copied())
            .find(|&table_id| requested_id.is_none_or(|id| id == table_id))
    }

    async fn reload_table(&self, worker: &TableWorker, table_id: TableId) {
        let _guard = self.reload_lock.lock().await;
        let result = worker
            .run_job(move |transaction| transaction.list_table_tokens(table_id))
            .await;
        match result {
            Ok(tokens) => self.replace_tokens(table_id, &tokens),
            // The request's handler reads the same rows, and reports the error.
            Err(error) => {
                let error: &dyn Error = &error;
                tracing::debug!(%table_id, error, "failed to index the tokens of a table");
            }
        }
    }

    fn replace_tokens(&self, table_id: TableId, tokens: &[Token]) {
        let mut table_ids = lock_ignoring_poison(&self.table_ids);
        table_ids.retain(|_, indexed_id| *indexed_id != table_id);
        table_ids.extend(tokens.iter().map(|token| (compute_digest(token), table_id)));
    }
}

fn compute_digest(token: &Token) -> TokenDigest {
    Sha256::digest(token.expose_secret()).into()
}
