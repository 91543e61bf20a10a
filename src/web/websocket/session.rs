//! The message loop of one open WebSocket.

use std::convert::Infallible;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::ws::{CloseFrame, Message, WebSocket};
use tokio::sync::watch;
use tokio::time::{self, Instant};

use super::screen_encoder::{Acknowledgement, ScreenEncoder};
use super::view_encoder::ViewEncoder;
use crate::api::paths::Screen;
use crate::table::{self, CommandRequest, RoleSnapshot, Snapshot, Tokens};
use crate::web::auth::ScreenSnapshot;
use crate::web::connection::Peer;
use crate::web::error::Result;
use crate::web::rate_limit::create_message_limiter;
use crate::web::state::SharedState;

const PING_INTERVAL: Duration = Duration::from_secs(30);
const IDLE_TIMEOUT: Duration = Duration::from_secs(75);
const SEND_TIMEOUT: Duration = Duration::from_secs(15);

/// The close code for a revoked token or a deleted table.
const CLOSE_CODE_UNAUTHORIZED: u16 = 4401;

/// A page sends this to test its socket, because scripts cannot send WebSocket pings.
const HEARTBEAT_MESSAGE: &str = "{}";

/// The format of the messages that a socket sends.
#[expect(
    clippy::large_enum_variant,
    reason = "each socket has one encoder, so the unused bytes are negligible"
)]
pub enum Encoder {
    View(ViewEncoder),
    Screen(ScreenEncoder),
}

impl Encoder {
    /// Fails with 401 or 403 unless `tokens` may receive `snapshot` in this format.
    pub fn check_access(&self, snapshot: &Arc<Snapshot>, tokens: &Tokens) -> Result<()> {
        match self {
            Self::View(_) => authorize_view(snapshot, tokens).map(drop),
            Self::Screen(encoder) => authorize_screen(encoder.screen, snapshot, tokens).map(drop),
        }
    }

    /// Encodes `snapshot`. Access is checked again, because tokens can be revoked.
    fn encode_update(
        &mut self,
        snapshot: &Arc<Snapshot>,
        tokens: &Tokens,
        acknowledgement: Option<Acknowledgement>,
    ) -> Result<Option<String>, Disconnect> {
        match self {
            Self::View(encoder) => {
                let snapshot =
                    authorize_view(snapshot, tokens).map_err(|_| Disconnect::Unauthorized)?;
                Ok(encoder.encode_update(&snapshot)?)
            }
            Self::Screen(encoder) => {
                let snapshot = authorize_screen(encoder.screen, snapshot, tokens)
                    .map_err(|_| Disconnect::Unauthorized)?;
                Ok(encoder.encode_update(&snapshot, acknowledgement)?)
            }
        }
    }
}

/// Why a session ended.
#[derive(Debug, thiserror::Error)]
enum Disconnect {
    #[error("the client closed the socket")]
    ClosedByClient,
    #[error("the token was revoked or the table was deleted")]
    Unauthorized,
    #[error("the client exceeded the message rate")]
    RateLimited,
    #[error("no message arrived for {IDLE_TIMEOUT:?}")]
    IdleTimeout,
    #[error("a message could not be sent within {SEND_TIMEOUT:?}")]
    SendTimeout,
    #[error("the render task failed")]
    RenderFailed,
    #[error("transport error: {0}")]
    Transport(#[from] axum::Error),
    #[error("failed to serialize a message: {0}")]
    Serialization(#[from] serde_json::Error),
}

/// The state of one client's subscription to a table.
pub struct SocketSession {
    pub state: SharedState,
    pub peer: Peer,
    pub tokens: Tokens,
    pub snapshots: watch::Receiver<Arc<Snapshot>>,
    pub encoder: Encoder,
}

impl SocketSession {
    /// Serves `socket` until the client disconnects, loses access, or its listener closes.
    pub async fn run(mut self, mut socket: WebSocket) {
        let address = self.peer.address;
        let shutdown = self.peer.shutdown.clone();
        tracing::debug!(%address, "socket opened");
        let message_loop = self.exchange_messages(&mut socket);
        let Some(Err(reason)) = shutdown.run_until_cancelled(message_loop).await else {
            return;
        };
        tracing::debug!(%address, %reason, "socket closed");
        match reason {
            Disconnect::Unauthorized => send_unauthorized_close(&mut socket).await,
            Disconnect::RateLimited => {
                let rate_limiter = &self.state.rate_limiter;
                rate_limiter.log_exceeded_limit(address, "socket message rate");
            }
            Disconnect::Serialization(error) => {
                tracing::error!(%error, "failed to serialize a socket message");
            }
            Disconnect::ClosedByClient
            | Disconnect::IdleTimeout
            | Disconnect::SendTimeout
            | Disconnect::RenderFailed
            | Disconnect::Transport(_) => {}
        }
    }

    async fn exchange_messages(
        &mut self,
        socket: &mut WebSocket,
    ) -> Result<Infallible, Disconnect> {
        let message_limiter = create_message_limiter();
        let mut last_received_at = Instant::now();
        let mut ping_timer = time::interval_at(last_received_at + PING_INTERVAL, PING_INTERVAL);
        let mut outgoing = self.encode_update(None).await?;
        loop {
            if let Some(message) = outgoing {
                send_message(socket, message).await?;
            }
            outgoing = tokio::select! {
                // Updates come first, so that a revocation applies before any further command.
                biased;
                change = self.snapshots.changed() => {
                    // The sender is dropped when the table is deleted.
                    change.map_err(|_| Disconnect::Unauthorized)?;
                    self.encode_update(None).await?
                }
                incoming = socket.recv() => {
                    last_received_at = Instant::now();
                    let message = incoming.ok_or(Disconnect::ClosedByClient)??;
                    if message_limiter.check().is_err() && !self.state.is_gm(&self.tokens) {
                        return Err(Disconnect::RateLimited);
                    }
                    self.handle_message(message).await?
                }
                _ = ping_timer.tick() => {
                    if last_received_at.elapsed() >= IDLE_TIMEOUT {
                        return Err(Disconnect::IdleTimeout);
                    }
                    Some(Message::Ping(Bytes::new()))
                }
            };
        }
    }

    /// Acknowledges every text message from a page, and ignores all other messages.
    async fn handle_message(&mut self, message: Message) -> Result<Option<Message>, Disconnect> {
        let (Message::Text(text), Encoder::Screen(encoder)) = (message, &self.encoder) else {
            return Ok(None);
        };
        let mut acknowledgement = Acknowledgement::default();
        if let Some(request) = parse_command_request(&text) {
            acknowledgement.key = request.key.clone().unwrap_or_default();
            if !request.line.is_empty() {
                let result = self.execute_command(encoder.screen, request).await;
                acknowledgement.error = result.err().map(Into::into);
            }
        }
        if let Ok(false) = self.snapshots.has_changed() {
            let revision = self.snapshots.borrow().get_revision();
            return Ok(Some(acknowledgement.encode_message(revision)?.into()));
        }
        self.encode_update(Some(acknowledgement)).await
    }

    /// Executes `request` with the role of `screen`, so that a phone screen in the GM's browser has
    /// only a player's permissions.
    async fn execute_command(&self, screen: Screen, request: CommandRequest) -> Result<()> {
        let snapshot = authorize_screen(screen, &self.snapshots.borrow(), &self.tokens)?;
        let table_id = snapshot.get_table_id();
        let tokens = match snapshot {
            ScreenSnapshot::Gm(_) => self.tokens.clone(),
            ScreenSnapshot::Phone(snapshot) | ScreenSnapshot::Tv(snapshot) => snapshot
                .get_player_token()
                .cloned()
                .ok_or(table::Error::Forbidden("claim a character first"))?
                .into(),
        };
        self.state
            .worker
            .execute_command(table_id, tokens, request)
            .await?;
        Ok(())
    }

    /// Encodes the latest snapshot, off the async thread if the table is large.
    async fn encode_update(
        &mut self,
        acknowledgement: Option<Acknowledgement>,
    ) -> Result<Option<Message>, Disconnect> {
        let snapshot = Arc::clone(&self.snapshots.borrow_and_update());
        let tokens = self.tokens.clone();
        // The session ends if the task does not return the encoder, so the placeholder is not used.
        let mut encoder = mem::replace(&mut self.encoder, Encoder::View(ViewEncoder::default()));
        let task = self.state.render_snapshot(snapshot, move |snapshot| {
            let result = encoder.encode_update(&snapshot, &tokens, acknowledgement);
            (encoder, result)
        });
        let (encoder, result) = task.await.map_err(|_| Disconnect::RenderFailed)?;
        self.encoder = encoder;
        Ok(result?.map(Message::from))
    }
}

fn authorize_view(snapshot: &Arc<Snapshot>, tokens: &Tokens) -> Result<RoleSnapshot> {
    RoleSnapshot::authorize(snapshot, tokens).ok_or_else(|| table::Error::Unauthorised.into())
}

fn authorize_screen(
    screen: Screen,
    snapshot: &Arc<Snapshot>,
    tokens: &Tokens,
) -> Result<ScreenSnapshot> {
    ScreenSnapshot::authorize(screen, authorize_view(snapshot, tokens)?, tokens)
}

/// Returns `None` for a heartbeat or a malformed message.
fn parse_command_request(text: &str) -> Option<CommandRequest> {
    if text == HEARTBEAT_MESSAGE {
        return None;
    }
    match serde_json::from_str(text) {
        Ok(request) => Some(request),
        Err(error) => {
            // The text of `error` can quote the client's message, so only its position is logged.
            tracing::debug!(
                category = ?error.classify(),
                line = error.line(),
                column = error.column(),
                "malformed socket message"
            );
            None
        }
    }
}

async fn send_message(socket: &mut WebSocket, message: Message) -> Result<(), Disconnect> {
    match time::timeout(SEND_TIMEOUT, socket.send(message)).await {
        Ok(result) => Ok(result?),
        Err(_) => Err(Disconnect::SendTimeout),
    }
}

async fn send_unauthorized_close(socket: &mut WebSocket) {
    let frame = CloseFrame {
        code: CLOSE_CODE_UNAUTHORIZED,
        reason: "this link is no longer valid".into(),
    };
    if let Err(reason) = send_message(socket, Message::Close(Some(frame))).await {
        tracing::debug!(%reason, "failed to send the close frame");
    }
}
