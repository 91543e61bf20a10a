//! An in-process `TableService`, for tests that compare whole encounters instead of views.

use std::path::Path;

use ondeck::store::TableId;
use ondeck::table::{CommandRequest, GmSnapshot, Result, TableService, Tokens, Transaction};

/// Runs `line` on the table `table_id` and returns the GM's snapshot after it.
pub fn execute_line(
    transaction: &mut Transaction,
    table_id: TableId,
    gm_tokens: &Tokens,
    line: &str,
) -> Result<GmSnapshot> {
    let request = CommandRequest {
        line: line.into(),
        ..CommandRequest::default()
    };
    transaction.execute_command(table_id, gm_tokens, &request)?;
    transaction.get_gm_snapshot(table_id, gm_tokens)
}

/// Calls a `TableService` with the GM's token, in one transaction per call.
pub struct GmClient {
    pub service: TableService,
    pub tokens: Tokens,
}

impl GmClient {
    pub fn open(data_directory: &Path) -> Self {
        let service = TableService::open(data_directory).unwrap();
        let tokens = Tokens::from(service.get_gm_token().clone());
        Self { service, tokens }
    }

    pub fn create_table(&mut self, name: &str, script: &[&str]) -> TableId {
        let snapshot = self
            .service
            .run_transaction(|transaction| transaction.create_table(name, script));
        snapshot.unwrap().get_table_id()
    }

    pub fn execute_line(&mut self, table_id: TableId, line: &str) -> Result<GmSnapshot> {
        self.service
            .run_transaction(|transaction| execute_line(transaction, table_id, &self.tokens, line))
    }

    pub fn get_snapshot(&mut self, table_id: TableId) -> GmSnapshot {
        self.service
            .run_transaction(|transaction| transaction.get_gm_snapshot(table_id, &self.tokens))
            .unwrap()
    }
}
