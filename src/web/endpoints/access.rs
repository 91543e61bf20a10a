//! Endpoints that control who has access: tokens, claims and the invitation.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Json, Router};
use axum_extra::extract::CookieJar;
use axum_extra::routing::RouterExt;

use super::responses::build_link_response;
use crate::api::paths::{ClaimPath, ClaimsPath, GmTokenPath, InvitationPath, LinksPath};
use crate::api::{
    EmptyResponse, InvitationRequest, InvitationResponse, NameRequest, TableLinkResponse,
    TokenResponse,
};
use crate::table::{Token, Tokens};
use crate::web::auth::{build_gm_cookie, build_player_cookie};
use crate::web::error::Result;
use crate::web::extractors::{JsonBody, RequireGm};
use crate::web::invitation;
use crate::web::state::SharedState;

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .typed_post(rotate_gm_token)
        .typed_get(get_watch_token)
        .typed_post(rotate_watch_token)
        .typed_post(claim_character)
        .typed_delete(release_character)
        .typed_post(open_invitation)
        .typed_delete(close_invitation)
}

async fn rotate_gm_token(
    _: GmTokenPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<(CookieJar, Json<TokenResponse>)> {
    let token = state.rotate_gm_token().await?;
    Ok((
        build_gm_cookie(&state, &token),
        build_token_response(&token),
    ))
}

async fn get_watch_token(
    LinksPath { table_id }: LinksPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
) -> Result<Json<TableLinkResponse>> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    Ok(build_link_response(&snapshot))
}

async fn rotate_watch_token(
    LinksPath { table_id }: LinksPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Json<TableLinkResponse>> {
    let snapshot = state
        .worker
        .run_job(move |transaction| transaction.rotate_watch_token(table_id))
        .await?;
    Ok(build_link_response(&snapshot))
}

async fn claim_character(
    ClaimsPath { table_id }: ClaimsPath,
    State(state): State<SharedState>,
    tokens: Tokens,
    JsonBody(request): JsonBody<NameRequest>,
) -> Result<(StatusCode, CookieJar, Json<TokenResponse>)> {
    let token = state
        .worker
        .run_job(move |transaction| transaction.claim_character(table_id, &tokens, &request.name))
        .await?;
    let cookie = build_player_cookie(&state, table_id, &token);
    Ok((StatusCode::CREATED, cookie, build_token_response(&token)))
}

async fn release_character(
    ClaimPath { table_id, name }: ClaimPath,
    State(state): State<SharedState>,
    tokens: Tokens,
) -> Result<Json<EmptyResponse>> {
    state
        .worker
        .run_job(move |transaction| transaction.release_character(table_id, &tokens, &name))
        .await?;
    Ok(Json(EmptyResponse {}))
}

async fn open_invitation(
    _: InvitationPath,
    State(state): State<SharedState>,
    _: RequireGm,
    JsonBody(request): JsonBody<InvitationRequest>,
) -> Result<Json<InvitationResponse>> {
    invitation::open_invitation(&state, request.address).await?;
    let url = state.listeners.get_invitation_origin();
    Ok(Json(InvitationResponse { url }))
}

async fn close_invitation(
    _: InvitationPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Json<EmptyResponse>> {
    invitation::close_invitation(&state).await?;
    Ok(Json(EmptyResponse {}))
}

fn build_token_response(token: &Token) -> Json<TokenResponse> {
    Json(TokenResponse {
        token: token.expose_secret().into(),
    })
}
