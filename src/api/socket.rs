//! The parameters and messages of the WebSockets.

use serde::{Deserialize, Serialize};

use super::error::ApiError;
use crate::store::Revision;

/// The query string of a WebSocket handshake. It has no `Debug`, because it can hold a token.
#[derive(Deserialize)]
pub struct SocketQuery {
    /// The token for a view socket, because a browser cannot set a WebSocket's headers.
    pub token: Option<String>,
    /// For a screen socket, the digest of the HTML that the page already shows.
    #[serde(rename = "seen")]
    pub digest: Option<String>,
}

/// The first line of a message on a screen socket. The rest of the message is HTML.
#[derive(Debug, Serialize)]
pub struct ScreenMessageHeader<'a> {
    pub revision: Revision,
    /// The id of every row, if the sequence of rows changed.
    #[serde(rename = "rows", skip_serializing_if = "Option::is_none")]
    pub row_ids: Option<Vec<&'a str>>,
    /// The idempotency key of the command that this message acknowledges.
    #[serde(rename = "ack", skip_serializing_if = "Option::is_none")]
    pub acknowledged_key: Option<String>,
    /// Why the acknowledged command was not applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ApiError>,
    /// Sent in the first message. A page that loaded another version of the assets reloads.
    #[serde(rename = "assets", skip_serializing_if = "Option::is_none")]
    pub asset_version: Option<&'a str>,
}
