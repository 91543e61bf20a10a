//! The addresses that the server listens on: the primary one, and that of an invitation.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Mutex;

use super::acceptor::{Acceptor, Listener};
use super::network::list_interfaces;
use super::origin::parse_allowed_host;
use super::sync::lock_ignoring_poison;

/// Why the server cannot be opened to other devices.
#[derive(Debug, thiserror::Error)]
pub enum InvitationError {
    #[error("no server is listening")]
    NotListening,
    #[error("this computer is on no network; join the table's Wi-Fi first")]
    NoNetwork,
    #[error("cannot listen on {address}: {source}")]
    Bind { address: IpAddr, source: io::Error },
}

/// The server's open listeners.
#[derive(Debug)]
pub struct Listeners {
    /// The first `--host` name, which links use while there is no invitation.
    public_host: Option<String>,
    /// `None` until the server listens, and always for a server that is only called in process.
    active: Mutex<Option<ActiveListeners>>,
}

#[derive(Debug)]
struct ActiveListeners {
    acceptor: Acceptor,
    primary: Listener,
    invitation: Option<Invitation>,
}

#[derive(Debug)]
struct Invitation {
    address: IpAddr,
    /// `None` if the primary listener already accepts connections on `address`.
    _listener: Option<Listener>,
}

impl Listeners {
    pub fn new(public_host: Option<String>) -> Self {
        Self {
            public_host,
            active: Mutex::new(None),
        }
    }

    /// Opens the primary listener on `address`, and returns the address that was bound.
    pub fn bind_primary(&self, acceptor: Acceptor, address: SocketAddr) -> io::Result<SocketAddr> {
        let primary = acceptor.open_listener(address)?;
        let bound_address = primary.address;
        *lock_ignoring_poison(&self.active) = Some(ActiveListeners {
            acceptor,
            primary,
            invitation: None,
        });
        Ok(bound_address)
    }

    /// Listens on `requested_address`, or on a default if it is `None`, and returns that address.
    ///
    /// An invitation on another address is closed.
    pub fn bind_invitation(
        &self,
        requested_address: Option<IpAddr>,
    ) -> Result<IpAddr, InvitationError> {
        let mut guard = lock_ignoring_poison(&self.active);
        let active = guard.as_mut().ok_or(InvitationError::NotListening)?;
        let address = requested_address
            .or_else(|| active.select_default_address())
            .ok_or(InvitationError::NoNetwork)?;
        if active.get_invited_address() != Some(address) {
            let invitation = active
                .create_invitation(address)
                .map_err(|source| InvitationError::Bind { address, source })?;
            active.invitation = Some(invitation);
        }
        Ok(address)
    }

    /// Closes the invitation's listener and its connections.
    pub fn unbind_invitation(&self) {
        if let Some(active) = lock_ignoring_poison(&self.active).as_mut() {
            active.invitation = None;
        }
    }

    /// Returns the address of the open invitation.
    pub fn get_invited_address(&self) -> Option<IpAddr> {
        let guard = lock_ignoring_poison(&self.active);
        guard.as_ref()?.get_invited_address()
    }

    /// Returns the origin for links that other devices open, if the server is open to them.
    pub fn get_invitation_origin(&self) -> Option<String> {
        let guard = lock_ignoring_poison(&self.active);
        let active = guard.as_ref()?;
        let port = active.primary.address.port();
        if let Some(address) = active.get_invited_address() {
            return Some(format!("http://{}", SocketAddr::new(address, port)));
        }
        let host = self.public_host.as_ref()?;
        // `--host NAME:PORT` names an HTTPS proxy.
        if parse_allowed_host(host).is_some_and(|authority| authority.port().is_some()) {
            return Some(format!("https://{host}"));
        }
        Some(format!("http://{host}:{port}"))
    }
}

impl ActiveListeners {
    fn get_invited_address(&self) -> Option<IpAddr> {
        Some(self.invitation.as_ref()?.address)
    }

    fn select_default_address(&self) -> Option<IpAddr> {
        if let Some(address) = self.get_invited_address() {
            return Some(address);
        }
        let primary_address = self.primary.address.ip();
        if !primary_address.is_loopback() && !primary_address.is_unspecified() {
            return Some(primary_address);
        }
        Some(list_interfaces().first()?.address.into())
    }

    fn create_invitation(&self, address: IpAddr) -> io::Result<Invitation> {
        let primary_address = self.primary.address;
        let is_already_bound =
            primary_address.ip().is_unspecified() || primary_address.ip() == address;
        let listener = if is_already_bound {
            None
        } else {
            let socket_address = SocketAddr::new(address, primary_address.port());
            Some(self.acceptor.open_listener(socket_address)?)
        };
        Ok(Invitation {
            address,
            _listener: listener,
        })
    }
}
