//! Endpoints for a table's fights.

use axum::extract::State;
use axum::response::Response;
use axum::{Json, Router};
use axum_extra::routing::RouterExt;

use super::responses::{Download, build_json_response, render_view_response};
use crate::api::paths::{
    FightLogPath, FightPath, FightsPath, ResumeFightPath, UndeletePath, format_url,
};
use crate::api::{CreateFightRequest, DeletionResponse, UndeleteQuery};
use crate::table::{DeletedItemKind, FightReport, RoleSnapshot};
use crate::web::error::Result;
use crate::web::extractors::{JsonBody, RequireGm};
use crate::web::state::SharedState;

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .typed_get(list_fights)
        .typed_post(create_fight)
        .typed_delete(delete_fight)
        .typed_post(resume_fight)
        .typed_get(download_fight_log)
}

async fn list_fights(
    FightsPath { table_id }: FightsPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Response> {
    let fights = state.worker.list_fights(table_id).await?;
    state
        .run_blocking_task(move || build_json_response(&fights))
        .await
}

async fn create_fight(
    FightsPath { table_id }: FightsPath,
    State(state): State<SharedState>,
    _: RequireGm,
    JsonBody(request): JsonBody<CreateFightRequest>,
) -> Result<Response> {
    let snapshot = state
        .worker
        .create_fight(table_id, request.prepared)
        .await?;
    render_view_response(&state, RoleSnapshot::Gm(snapshot), Vec::new()).await
}

async fn delete_fight(
    FightPath { table_id, fight_id }: FightPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Json<DeletionResponse>> {
    let was_current = state
        .worker
        .run_job(move |transaction| transaction.delete_fight(table_id, fight_id))
        .await?;
    state.backups.invalidate_damage();
    let undo_path = UndeletePath {
        kind: DeletedItemKind::Fight,
        id: fight_id.get_value(),
    };
    let query = UndeleteQuery {
        resume: was_current.then_some(true),
    };
    Ok(Json(DeletionResponse {
        undo_url: format_url(&undo_path, &query),
    }))
}

async fn resume_fight(
    ResumeFightPath { table_id, fight_id }: ResumeFightPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Response> {
    let snapshot = state
        .worker
        .run_job(move |transaction| transaction.resume_fight(table_id, fight_id))
        .await?;
    let events = snapshot.get_command_events().to_vec();
    render_view_response(&state, RoleSnapshot::Gm(snapshot), events).await
}

async fn download_fight_log(
    FightLogPath { table_id, fight_id }: FightLogPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Download> {
    let markdown = state
        .read_store(
            move |store| Ok(FightReport::load(store, table_id, fight_id)?.format_markdown()),
        )
        .await?;
    Ok(Download {
        content_type: "text/markdown; charset=utf-8",
        file_name: format!("fight-{fight_id}.md"),
        contents: markdown.into(),
    })
}
