//! The state that the command handlers and the completer share.

use std::cell::Cell;

use crate::cli::client::ApiClient;
use crate::store::TableId;

pub(super) struct Session {
    pub client: ApiClient,
    /// A `Cell`, because the line editor borrows the session for as long as the REPL runs.
    table_id: Cell<TableId>,
}

impl Session {
    /// A table must be selected before any command is executed.
    pub fn new(client: ApiClient) -> Self {
        Self {
            client,
            table_id: Cell::default(),
        }
    }

    pub fn get_table_id(&self) -> TableId {
        self.table_id.get()
    }

    pub fn set_table_id(&self, table_id: TableId) {
        self.table_id.set(table_id);
    }
}
