//! Endpoints that list backups and restore one.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Json, Router};
use axum_extra::routing::RouterExt;

use crate::api::paths::{BackupsPath, RestoreBackupPath};
use crate::api::{BackupsResponse, EmptyResponse};
use crate::backup::{RestoreSource, list_backups};
use crate::web::error::{HttpError, Result};
use crate::web::extractors::RequireGm;
use crate::web::state::SharedState;

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .typed_get(get_backup_status)
        .typed_post(request_restore)
}

async fn get_backup_status(
    _: BackupsPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Json<BackupsResponse>> {
    let status = state.load_backup_status().await?;
    Ok(Json(BackupsResponse {
        backups: status.backups,
        damage: status.damage.iter().map(ToString::to_string).collect(),
        failure: status.failure,
        is_restoring: state.backups.is_restore_requested(),
        last_restore: state.backups.get_restore_outcome(),
    }))
}

async fn request_restore(
    RestoreBackupPath { source }: RestoreBackupPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<(StatusCode, Json<EmptyResponse>)> {
    let source = RestoreSource::from(source.as_str());
    let data_directory = state.data_directory.clone();
    let backups = state
        .run_blocking_task(move || Ok(list_backups(&data_directory)))
        .await?;
    source
        .list_candidates(backups)
        .map_err(HttpError::from_bad_value)?;
    state.backups.request_restore(source);
    Ok((StatusCode::ACCEPTED, Json(EmptyResponse {})))
}
