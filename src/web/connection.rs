//! Serves one TCP connection, and limits the number of connections from one address.

use std::error::Error;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use rustc_hash::FxHashMap;
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

const MAX_CONNECTIONS_PER_ADDRESS: usize = 100;
const MAX_HEADER_BYTES: usize = 64 << 10;
const HEADER_READ_TIMEOUT: Duration = Duration::from_secs(30);

/// The client of a connection, which each of its requests carries as an extension.
///
/// The connection counts towards its address's limit until the last clone is dropped, so a
/// WebSocket must keep one after the upgrade.
#[derive(Debug, Clone)]
pub struct Peer {
    pub address: IpAddr,
    /// Cancelled when the listener that accepted the connection closes.
    pub shutdown: CancellationToken,
    _permit: Arc<OwnedSemaphorePermit>,
}

/// Counts the open connections of each address.
#[derive(Debug, Default)]
pub struct ConnectionLimiter {
    permits_by_address: FxHashMap<IpAddr, Arc<Semaphore>>,
}

impl ConnectionLimiter {
    /// Admits a connection from `address`, or returns `None` if that address is at its limit.
    pub fn admit_peer(&mut self, address: IpAddr, shutdown: &CancellationToken) -> Option<Peer> {
        // Each permit references its semaphore, so a count of 1 means no open connections.
        self.permits_by_address
            .retain(|_, permits| Arc::strong_count(permits) > 1);
        let permits = self
            .permits_by_address
            .entry(address)
            .or_insert_with(|| Arc::new(Semaphore::new(get_connection_limit(address))));
        let permit = Arc::clone(permits).try_acquire_owned().ok()?;
        Some(Peer {
            address,
            shutdown: shutdown.clone(),
            _permit: Arc::new(permit),
        })
    }
}

/// Loopback is unlimited, because bots and reverse proxies connect from this machine.
fn get_connection_limit(address: IpAddr) -> usize {
    if address.is_loopback() {
        Semaphore::MAX_PERMITS
    } else {
        MAX_CONNECTIONS_PER_ADDRESS
    }
}

/// Serves HTTP/1 requests on `stream` until it closes, is upgraded, or its listener closes.
pub async fn serve_connection(stream: TcpStream, router: Router, peer: Peer) {
    let address = peer.address;
    let shutdown = peer.shutdown.clone();

    // An update is one small write, which Nagle's algorithm would delay.
    if let Err(error) = stream.set_nodelay(true) {
        tracing::debug!(%address, %error, "failed to set TCP_NODELAY");
    }

    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(peer.clone());
        router.clone().oneshot(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_READ_TIMEOUT)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    if let Some(Err(error)) = shutdown.run_until_cancelled(connection).await {
        // Not a warning: idle browsers time out and phones drop connections all the time.
        tracing::debug!(%address, error = &error as &dyn Error, "connection failed");
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    const REMOTE_ADDRESS: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 1);

    fn admit_peers(limiter: &mut ConnectionLimiter, address: Ipv4Addr, count: usize) -> Vec<Peer> {
        let shutdown = CancellationToken::new();
        (0..count)
            .filter_map(|_| limiter.admit_peer(address.into(), &shutdown))
            .collect()
    }

    #[test]
    fn remote_address_is_limited_until_a_connection_closes() {
        let mut limiter = ConnectionLimiter::default();
        let mut peers = admit_peers(&mut limiter, REMOTE_ADDRESS, 150);
        assert_eq!(peers.len(), 100);
        peers.pop();
        assert_eq!(admit_peers(&mut limiter, REMOTE_ADDRESS, 2).len(), 1);
    }

    #[test]
    fn loopback_is_unlimited() {
        let mut limiter = ConnectionLimiter::default();
        let peers = admit_peers(&mut limiter, Ipv4Addr::LOCALHOST, 150);
        assert_eq!(peers.len(), 150);
    }
}
