//! The handle that starts and stops the server.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::acceptor::Acceptor;
use super::invitation::restore_invitation;
use super::router::build_router;
use super::state::{AppState, SharedState};
use crate::backup::{RestoreOutcome, RestoreSource};
use crate::table::{TableService, Token};

/// Lets the response to a restore request reach its client before the connection is closed.
const RESPONSE_GRACE_PERIOD: Duration = Duration::from_millis(100);

/// The web server for one data directory. Dropping it closes its listeners and connections.
#[derive(Debug)]
pub struct Server {
    state: SharedState,
    shutdown_guard: DropGuard,
}

impl Server {
    /// Creates a server that does not listen yet.
    ///
    /// `hosts` lists the names to accept in a `Host` header, besides IP addresses and `localhost`.
    ///
    /// # Errors
    ///
    /// Fails if the table worker's thread cannot be spawned.
    pub fn new(mut service: TableService, hosts: Vec<String>) -> io::Result<Self> {
        if let Err(error) = service.run_transaction(|transaction| transaction.purge_expired_items())
        {
            tracing::warn!(%error, "cannot purge expired deletions");
        }
        Ok(Self {
            state: Arc::new(AppState::new(service, hosts)?),
            shutdown_guard: CancellationToken::new().drop_guard(),
        })
    }

    /// Returns the current token of the GM.
    pub fn get_gm_token(&self) -> Token {
        self.state.get_gm_token()
    }

    /// Waits until the GM asks for a restore, and returns its source. The caller must then drop the
    /// server and its runtime, restore, and start another server.
    pub async fn wait_for_restore_request(&self) -> Option<RestoreSource> {
        let source = self.state.backups.wait_for_restore_request().await;
        tokio::time::sleep(RESPONSE_GRACE_PERIOD).await;
        source
    }

    /// Sets the outcome of the restore that preceded this server, which the GM is then shown.
    pub fn set_restore_outcome(&self, outcome: RestoreOutcome) {
        self.state.backups.set_restore_outcome(outcome);
    }

    /// Returns all routes as a service, for a client in this process.
    pub fn get_router(&self) -> Router {
        build_router(&self.state)
    }

    /// Starts to serve on `address` and returns the bound address, which differs for port 0.
    ///
    /// An unexpired invitation from an earlier run is reopened.
    ///
    /// # Errors
    ///
    /// Fails if `address` cannot be bound.
    pub async fn listen(&self, address: SocketAddr) -> io::Result<SocketAddr> {
        let shutdown = self.shutdown_guard.token().clone();
        let acceptor = Acceptor::spawn(self.get_router(), shutdown);
        let bound_address = self.state.listeners.bind_primary(acceptor, address)?;
        restore_invitation(&self.state).await;
        Ok(bound_address)
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[tokio::test]
    async fn dropping_a_listening_server_frees_its_state() {
        let directory = tempfile::tempdir().unwrap();
        let service = TableService::open(directory.path()).unwrap();
        let server = Server::new(service, Vec::new()).unwrap();
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
        server.listen(address).await.unwrap();
        let state = Arc::downgrade(&server.state);

        drop(server);

        let wait_until_freed = async {
            while state.strong_count() > 0 {
                tokio::task::yield_now().await;
            }
        };
        let timeout = Duration::from_secs(10);
        assert!(
            tokio::time::timeout(timeout, wait_until_freed)
                .await
                .is_ok()
        );
    }
}
