//! The request and response that open the server to other devices.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

/// Opens the server to other devices.
#[derive(Debug, Serialize, Deserialize)]
pub struct InvitationRequest {
    /// The local address to listen on. `None` lets the server select one.
    pub address: Option<IpAddr>,
}

/// Where other devices reach the server.
#[derive(Debug, Serialize, Deserialize)]
pub struct InvitationResponse {
    /// The scheme, host and port of the players' links.
    pub url: Option<String>,
}
