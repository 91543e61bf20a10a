//! Endpoints that create, read, rename and delete tables.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use axum::{Json, Router};
use axum_extra::routing::RouterExt;

use super::responses::{build_deletion_response, build_link_response, render_view_response};
use crate::api::paths::{TablePath, TableRulesPath, TablesPath, VisitPath};
use crate::api::{
    CreateTableRequest, DeletionResponse, EmptyResponse, NameRequest, SelectRulesetRequest,
    TableLinkResponse,
};
use crate::table::{DeletedItemKind, NewTable, RoleSnapshot, TableOptions, TableSummary, Tokens};
use crate::web::error::Result;
use crate::web::extractors::{JsonBody, RequireGm};
use crate::web::state::SharedState;

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .typed_get(list_tables)
        .typed_post(create_table)
        .typed_get(get_table_view)
        .typed_patch(rename_table)
        .typed_delete(delete_table)
        .typed_post(set_latest_table)
        .typed_post(select_ruleset)
}

async fn list_tables(
    _: TablesPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Json<Vec<TableSummary>>> {
    let tables = state
        .worker
        .run_job(|transaction| transaction.list_tables())
        .await?;
    Ok(Json(tables))
}

async fn create_table(
    _: TablesPath,
    State(state): State<SharedState>,
    _: RequireGm,
    JsonBody(request): JsonBody<CreateTableRequest>,
) -> Result<(StatusCode, Json<TableLinkResponse>)> {
    let options = TableOptions {
        name: request.name,
        rules: request.rules,
        sample: request.sample,
    };
    let new_table = state
        .read_rulesets(move |directory| NewTable::from_options(&options, directory))
        .await??;
    let snapshot = state
        .worker
        .run_job(move |transaction| transaction.insert_table(&new_table))
        .await?;
    Ok((StatusCode::CREATED, build_link_response(&snapshot)))
}

async fn get_table_view(
    TablePath { table_id }: TablePath,
    State(state): State<SharedState>,
    tokens: Tokens,
) -> Result<Response> {
    let snapshot = state.get_role_snapshot(table_id, tokens).await?;
    render_view_response(&state, snapshot, Vec::new()).await
}

async fn rename_table(
    TablePath { table_id }: TablePath,
    State(state): State<SharedState>,
    _: RequireGm,
    JsonBody(request): JsonBody<NameRequest>,
) -> Result<Json<EmptyResponse>> {
    state
        .worker
        .run_job(move |transaction| transaction.rename_table(table_id, &request.name))
        .await?;
    Ok(Json(EmptyResponse {}))
}

async fn select_ruleset(
    TableRulesPath { table_id }: TableRulesPath,
    State(state): State<SharedState>,
    _: RequireGm,
    JsonBody(SelectRulesetRequest { ruleset_id }): JsonBody<SelectRulesetRequest>,
) -> Result<Response> {
    let snapshot = state.worker.select_ruleset(table_id, ruleset_id).await?;
    let events = snapshot.get_command_events().to_vec();
    render_view_response(&state, RoleSnapshot::Gm(snapshot), events).await
}

async fn delete_table(
    TablePath { table_id }: TablePath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Json<DeletionResponse>> {
    state
        .worker
        .run_job(move |transaction| transaction.delete_table(table_id))
        .await?;
    state.backups.invalidate_damage();
    Ok(build_deletion_response(
        DeletedItemKind::Table,
        table_id.get_value(),
    ))
}

async fn set_latest_table(
    VisitPath { table_id }: VisitPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Json<EmptyResponse>> {
    state
        .worker
        .run_job(move |transaction| transaction.set_latest_table(table_id))
        .await?;
    Ok(Json(EmptyResponse {}))
}
