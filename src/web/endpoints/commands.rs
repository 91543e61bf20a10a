//! Endpoints that execute, list and complete commands.

use axum::extract::{Query, State};
use axum::response::Response;
use axum::{Json, Router};
use axum_extra::routing::RouterExt;

use super::responses::render_view_response;
use crate::api::CompletionQuery;
use crate::api::paths::{CommandsPath, CompletionsPath};
use crate::language::{self, Completions, Usage};
use crate::table::{CommandRequest, Tokens};
use crate::web::error::Result;
use crate::web::extractors::{JsonBody, RequireGm};
use crate::web::state::SharedState;

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .typed_get(list_commands)
        .typed_post(execute_command)
        .typed_get(complete_line)
}

async fn list_commands(
    CommandsPath { table_id }: CommandsPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
) -> Result<Json<Vec<Usage>>> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    Ok(Json(language::list_command_usages(snapshot.get_rules())))
}

async fn execute_command(
    CommandsPath { table_id }: CommandsPath,
    State(state): State<SharedState>,
    tokens: Tokens,
    JsonBody(request): JsonBody<CommandRequest>,
) -> Result<Response> {
    let response = state
        .worker
        .execute_command(table_id, tokens, request)
        .await?;
    render_view_response(&state, response.snapshot, response.events).await
}

async fn complete_line(
    CompletionsPath { table_id }: CompletionsPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
    Query(query): Query<CompletionQuery>,
) -> Result<Json<Completions>> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    let completions = state
        .read_store(move |store| Ok(snapshot.complete_line(store, &query.line)))
        .await?;
    Ok(Json(completions))
}
