//! Combines all routes and middleware.

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::middleware::{from_fn, from_fn_with_state, map_response};
use tower_http::compression::CompressionLayer;

use super::error::HttpError;
use super::extractors::MAX_BODY_BYTES;
use super::middleware::{guard_request, trace_request};
use super::state::SharedState;
use super::yielding_body::yield_between_chunks;
use super::{assets, endpoints, pages, websocket};
use crate::api::ApiErrorCode;

pub fn build_router(state: &SharedState) -> Router {
    let damage_layer = from_fn_with_state(Arc::clone(state), pages::explain_damage);
    let compressed_routes = pages::build_router()
        .layer(damage_layer.clone())
        .merge(assets::build_router())
        .layer(map_response(yield_between_chunks))
        .layer(CompressionLayer::new());
    compressed_routes
        .merge(endpoints::build_router().layer(damage_layer))
        .merge(websocket::build_router())
        .fallback(reject_unknown_path)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn_with_state(Arc::clone(state), guard_request))
        .layer(from_fn(trace_request))
        .with_state(Arc::clone(state))
}

async fn reject_unknown_path() -> HttpError {
    HttpError::new(
        StatusCode::NOT_FOUND,
        ApiErrorCode::NotFound,
        "there is nothing at this address",
    )
}
