//! Endpoints that list what was deleted, and take a deletion back.

use axum::extract::{Query, State};
use axum::{Json, Router};
use axum_extra::routing::RouterExt;

use crate::api::paths::{DeletedItemsPath, UndeletePath};
use crate::api::{DeletedItemsResponse, EmptyResponse, UndeleteQuery};
use crate::store::FightId;
use crate::table::{DELETION_RETENTION_DAYS, DeletedItemKind, list_deleted_items};
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::state::SharedState;

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .typed_get(list_items)
        .typed_post(undelete_item)
}

async fn list_items(
    _: DeletedItemsPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Json<DeletedItemsResponse>> {
    Ok(Json(DeletedItemsResponse {
        retention_days: DELETION_RETENTION_DAYS,
        items: state.read_store(list_deleted_items).await?,
    }))
}

async fn undelete_item(
    UndeletePath { kind, id }: UndeletePath,
    State(state): State<SharedState>,
    _: RequireGm,
    Query(query): Query<UndeleteQuery>,
) -> Result<Json<EmptyResponse>> {
    if kind == DeletedItemKind::Fight && query.resume == Some(true) {
        state
            .worker
            .undelete_current_fight(FightId::new(id))
            .await?;
    } else {
        state
            .worker
            .run_job(move |transaction| transaction.undelete_item(kind, id))
            .await?;
    }
    state.backups.invalidate_damage();
    Ok(Json(EmptyResponse {}))
}
