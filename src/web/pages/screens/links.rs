//! The links that grant access to a screen.
//!
//! Each moves its token into a cookie and redirects, so that the token does not stay in the
//! address bar of a screen that other people can see.

use std::fmt::Display;

use axum::extract::State;
use axum::response::{IntoResponse, Redirect, Response};

use crate::api::paths::{
    GmLinkPath, GmScreenPath, HomePagePath, JoinLinkPath, PhoneScreenPath, TvLinkPath, TvScreenPath,
};
use crate::store::TableId;
use crate::table::{Error, Token, Tokens};
use crate::web::auth::{build_gm_cookie, build_watch_cookie};
use crate::web::pages::error::PageResult;
use crate::web::state::SharedState;

/// Redirects the GM to the table that was played last, or else to the home page.
pub async fn open_gm_link(
    GmLinkPath { token }: GmLinkPath,
    State(state): State<SharedState>,
) -> PageResult<Response> {
    let token = Token::from(token);
    if !state.is_gm(&Tokens::from(token.clone())) {
        let reason = "this link has been replaced; ondeck prints the current one when it starts";
        return Err(Error::Forbidden(reason).into());
    }
    let tables = state
        .worker
        .run_job(|transaction| transaction.list_tables())
        .await;
    // The GM must be signed in even if that failed, and the home page then explains why.
    let tables = tables.unwrap_or_default();
    let destination = match tables.iter().find(|table| table.latest) {
        Some(table) => GmScreenPath { table_id: table.id }.to_string(),
        None => HomePagePath.to_string(),
    };
    Ok((build_gm_cookie(&state, &token), Redirect::to(&destination)).into_response())
}

pub async fn open_join_link(
    JoinLinkPath { table_id, token }: JoinLinkPath,
    State(state): State<SharedState>,
) -> PageResult<Response> {
    let destination = PhoneScreenPath { table_id };
    open_watch_link(&state, table_id, token.into(), destination).await
}

pub async fn open_tv_link(
    TvLinkPath { table_id, token }: TvLinkPath,
    State(state): State<SharedState>,
) -> PageResult<Response> {
    let destination = TvScreenPath { table_id };
    open_watch_link(&state, table_id, token.into(), destination).await
}

/// Accepts any valid `token`, but stores only the table's watch token in the cookie.
async fn open_watch_link(
    state: &SharedState,
    table_id: TableId,
    token: Token,
    destination: impl Display,
) -> PageResult<Response> {
    let snapshot = state.get_role_snapshot(table_id, token.into()).await?;
    let cookie = build_watch_cookie(state, table_id, snapshot.get_watch_token());
    Ok((cookie, Redirect::to(&destination.to_string())).into_response())
}
