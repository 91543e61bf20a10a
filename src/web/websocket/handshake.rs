//! Authorizes a WebSocket handshake and starts the socket's session.

use axum::extract::ws::WebSocketUpgrade;
use axum::extract::{Query, State};
use axum::response::Response;
use axum::{Extension, Router};
use axum_extra::routing::RouterExt;
use tracing::{Instrument, Span};

use super::screen_encoder::ScreenEncoder;
use super::session::{Encoder, SocketSession};
use super::view_encoder::ViewEncoder;
use crate::api::SocketQuery;
use crate::api::paths::{ScreenSocketPath, ViewSocketPath};
use crate::store::TableId;
use crate::table::{Token, Tokens};
use crate::web::connection::Peer;
use crate::web::error::{HttpError, Result};
use crate::web::extractors::MAX_BODY_BYTES;
use crate::web::state::SharedState;

/// Above this number of sockets at one table, only the GM can open another.
const MAX_SOCKETS_PER_TABLE: usize = 200;

/// Clients send only short commands, and the default of 128 KiB is allocated for every socket.
const READ_BUFFER_BYTES: usize = 512;

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .typed_get(open_view_socket)
        .typed_get(open_screen_socket)
}

async fn open_view_socket(
    ViewSocketPath { table_id }: ViewSocketPath,
    State(state): State<SharedState>,
    Query(query): Query<SocketQuery>,
    Extension(peer): Extension<Peer>,
    header_tokens: Tokens,
    upgrade: WebSocketUpgrade,
) -> Result<Response> {
    let tokens = match query.token {
        Some(token) => Token::from(token).into(),
        None => header_tokens,
    };
    let encoder = Encoder::View(ViewEncoder::default());
    let session = create_session(state, table_id, peer, tokens, encoder).await?;
    Ok(start_session(upgrade, session))
}

async fn open_screen_socket(
    ScreenSocketPath { table_id, screen }: ScreenSocketPath,
    State(state): State<SharedState>,
    Query(query): Query<SocketQuery>,
    Extension(peer): Extension<Peer>,
    tokens: Tokens,
    upgrade: WebSocketUpgrade,
) -> Result<Response> {
    let render_cache = state.render_caches.get_or_create(table_id);
    let encoder = Encoder::Screen(ScreenEncoder::new(screen, render_cache, query.digest));
    let session = create_session(state, table_id, peer, tokens, encoder).await?;
    Ok(start_session(upgrade, session))
}

/// Subscribes to the table, if `tokens` permit it and the table is below its socket limit.
async fn create_session(
    state: SharedState,
    table_id: TableId,
    peer: Peer,
    tokens: Tokens,
    encoder: Encoder,
) -> Result<SocketSession> {
    let job_tokens = tokens.clone();
    let subscription = state
        .worker
        .run_job(move |transaction| transaction.subscribe(table_id, &job_tokens))
        .await?;
    encoder.check_access(&subscription.receiver.borrow(), &tokens)?;
    if subscription.subscriber_count > MAX_SOCKETS_PER_TABLE && !state.is_gm(&tokens) {
        let rate_limiter = &state.rate_limiter;
        rate_limiter.log_exceeded_limit(peer.address, "sockets per table");
        return Err(HttpError::from_rate_limit());
    }
    Ok(SocketSession {
        state,
        peer,
        tokens,
        snapshots: subscription.receiver,
        encoder,
    })
}

/// Returns the 101 response. The session runs in its own task, inside the request's span.
fn start_session(upgrade: WebSocketUpgrade, session: SocketSession) -> Response {
    let span = Span::current();
    upgrade
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(0)
        .max_message_size(MAX_BODY_BYTES)
        .max_frame_size(MAX_BODY_BYTES)
        .on_failed_upgrade(|error| tracing::debug!(%error, "WebSocket upgrade failed"))
        .on_upgrade(move |socket| session.run(socket).instrument(span))
}
