//! Binds listening sockets and accepts their connections.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::connection::{ConnectionLimiter, serve_connection};

/// `accept` usually fails for lack of file descriptors, which an immediate retry would not fix.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);

/// Opens listeners that all serve one router.
///
/// The router references the shared state, and the shared state holds this handle so that a
/// request can open a listener. A background task owns the router, to avoid an `Arc` cycle.
#[derive(Debug)]
pub struct Acceptor {
    socket_sender: mpsc::UnboundedSender<BoundSocket>,
    shutdown: CancellationToken,
}

/// An open listening address. Dropping it closes the socket and all its connections.
#[derive(Debug)]
pub struct Listener {
    pub address: SocketAddr,
    _shutdown_guard: DropGuard,
}

struct BoundSocket {
    socket: TcpListener,
    shutdown: CancellationToken,
}

impl Acceptor {
    /// Spawns the task that owns `router`. Cancelling `shutdown` ends it and closes every listener.
    pub fn spawn(router: Router, shutdown: CancellationToken) -> Self {
        let (socket_sender, mut socket_receiver) = mpsc::unbounded_channel();
        tokio::spawn(shutdown.clone().run_until_cancelled_owned(async move {
            while let Some(bound_socket) = socket_receiver.recv().await {
                tokio::spawn(accept_connections(bound_socket, router.clone()));
            }
        }));
        Self {
            socket_sender,
            shutdown,
        }
    }

    /// Binds `address` and starts to accept connections on it.
    pub fn open_listener(&self, address: SocketAddr) -> io::Result<Listener> {
        let socket = std::net::TcpListener::bind(address)?;
        socket.set_nonblocking(true)?;
        let bound_address = socket.local_addr()?;
        let shutdown = self.shutdown.child_token();
        let bound_socket = BoundSocket {
            socket: TcpListener::from_std(socket)?,
            shutdown: shutdown.clone(),
        };
        if self.socket_sender.send(bound_socket).is_err() {
            return Err(io::Error::other("the server has shut down"));
        }
        tracing::debug!(address = %bound_address, "listening");
        Ok(Listener {
            address: bound_address,
            _shutdown_guard: shutdown.drop_guard(),
        })
    }
}

async fn accept_connections(BoundSocket { socket, shutdown }: BoundSocket, router: Router) {
    let mut limiter = ConnectionLimiter::default();
    while let Some(result) = shutdown.run_until_cancelled(socket.accept()).await {
        match result {
            Ok((stream, remote_address)) => {
                let address = remote_address.ip().to_canonical();
                if let Some(peer) = limiter.admit_peer(address, &shutdown) {
                    tokio::spawn(serve_connection(stream, router.clone(), peer));
                } else {
                    tracing::debug!(%address, "client exceeded the connection limit");
                }
            }
            Err(error) => {
                tracing::warn!(%error, "failed to accept a connection");
                tokio::time::sleep(ACCEPT_RETRY_DELAY).await;
            }
        }
    }
}
