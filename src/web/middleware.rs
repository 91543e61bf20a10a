//! Processing that applies to every request: tracing, the `Host`, `Origin` and rate checks, and
//! the security headers.

use std::time::Instant;

use axum::extract::{FromRequestParts, MatchedPath, Path, Query, Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum_extra::routing::TypedPath;
use serde::Deserialize;
use tracing::Instrument;

use super::auth::read_tokens;
use super::connection::Peer;
use super::error::{HttpError, Result};
use super::origin::{TokenSource, check_host, check_origin};
use super::state::{AppState, SharedState};
use crate::api::paths::ViewSocketPath;
use crate::api::{ApiErrorCode, SocketQuery};
use crate::store::TableId;
use crate::table::Token;

const API_PATH_PREFIX: &str = "/api/";

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; \
    frame-ancestors 'none'";

/// Added to every response, unless its handler set the same header.
const SECURITY_HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// The parameters, in any route, that identify the client.
#[derive(Default, Deserialize)]
struct PathParameters {
    table_id: Option<TableId>,
    token: Option<String>,
}

/// Runs the request in a span that names its route pattern, such as `/gm/{token}`.
///
/// The URI is never logged, because its path or query string can contain a token.
pub async fn trace_request(request: Request, next: Next) -> Response {
    let matched_path = request.extensions().get::<MatchedPath>();
    let route = matched_path.map_or("(unmatched)", MatchedPath::as_str);
    // At the error level, the span is enabled whenever any event inside it is.
    let span = tracing::error_span!("request", method = %request.method(), route);
    let started_at = Instant::now();
    let response = next.run(request).instrument(span.clone()).await;
    tracing::debug!(
        parent: &span,
        status = response.status().as_u16(),
        elapsed = ?started_at.elapsed(),
        "request finished"
    );
    response
}

/// Rejects foreign and excessive requests, and adds the security headers to every response.
pub async fn guard_request(
    State(state): State<SharedState>,
    request: Request,
    next: Next,
) -> Response {
    let is_api_request = request.uri().path().starts_with(API_PATH_PREFIX);
    let (mut parts, body) = request.into_parts();
    let mut response = match check_request(&state, &mut parts).await {
        Ok(()) => next.run(Request::from_parts(parts, body)).await,
        Err(error) => error.into_response(),
    };
    if is_api_request {
        response = convert_rejection_to_json(response);
    }
    for (name, value) in SECURITY_HEADERS {
        let entry = response.headers_mut().entry(name);
        entry.or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn check_request(state: &AppState, request: &mut Parts) -> Result<()> {
    let host = check_host(&request.headers, &state.allowed_hosts)?;
    let query_token = read_query_token(request);
    let token_source = match query_token {
        Some(_) => TokenSource::Query,
        None => TokenSource::Headers,
    };
    check_origin(&request.headers, &host, &state.allowed_hosts, token_source)?;
    check_rate(state, request, query_token).await
}

/// Only the view socket takes `?token=`, and it then ignores the request's cookies.
fn read_query_token(request: &Parts) -> Option<Token> {
    if request.extensions.get::<MatchedPath>()?.as_str() != ViewSocketPath::PATH {
        return None;
    }
    let Query(query) = Query::<SocketQuery>::try_from_uri(&request.uri).ok()?;
    query.token.map(Token::from)
}

/// The GM is exempt, and so is a client in this process, whose requests have no [`Peer`].
async fn check_rate(
    state: &AppState,
    request: &mut Parts,
    query_token: Option<Token>,
) -> Result<()> {
    let Some(address) = request.extensions.get::<Peer>().map(|peer| peer.address) else {
        return Ok(());
    };
    let path_parameters = Path::<PathParameters>::from_request_parts(request, &())
        .await
        .map_or_else(|_| PathParameters::default(), |Path(parameters)| parameters);
    let tokens = match query_token.or(path_parameters.token.map(Token::from)) {
        Some(token) => token.into(),
        None => read_tokens(&request.headers),
    };
    if state.is_gm(&tokens) {
        return Ok(());
    }
    let table_id = state
        .rate_limiter
        .token_index
        .find_table_id(&state.worker, &tokens, path_parameters.table_id)
        .await;
    state.rate_limiter.check_request(address, table_id)
}

/// Replaces axum's plain-text rejections, because every error of the API has the same JSON shape.
fn convert_rejection_to_json(response: Response) -> Response {
    let status = response.status();
    let content_type = response.headers().get(header::CONTENT_TYPE);
    let is_json = content_type.is_some_and(|value| value == "application/json");
    if is_json || !status.is_client_error() {
        return response;
    }
    let message = status.canonical_reason().unwrap_or_default();
    HttpError::new(status, ApiErrorCode::BadRequest, message).into_response()
}
