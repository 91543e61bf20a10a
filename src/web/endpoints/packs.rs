//! Endpoints for the bestiary packs.

use std::sync::Arc;
use std::thread;

use axum::extract::State;
use axum::{Json, Router};
use axum_extra::routing::RouterExt;
use tokio::sync::oneshot;

use crate::api::paths::{PackLicencePath, PackPath, PacksPath};
use crate::library::{PackSource, PackStatus};
use crate::web::error::{HttpError, Result};
use crate::web::extractors::RequireGm;
use crate::web::state::SharedState;

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .typed_get(list_packs)
        .typed_post(install_pack)
        .typed_delete(remove_pack)
        .typed_get(get_licence)
}

async fn list_packs(
    _: PacksPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Json<Vec<PackStatus>>> {
    Ok(Json(state.list_packs().await?))
}

/// A client cannot choose the source, so the server requests no address that a client names.
async fn install_pack(
    PackPath { pack_id }: PackPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Json<PackStatus>> {
    let packs = Arc::clone(&state.packs);
    let (result_sender, result_receiver) = oneshot::channel();
    // A task of Tokio's blocking pool would delay a shutdown until the download ends.
    thread::Builder::new()
        .name("bestiary".to_owned())
        .spawn(move || {
            let result = packs.install_pack(pack_id, &PackSource::from_environment(), |_| {});
            // If the client has gone, the list of packs still shows the result.
            let _ = result_sender.send(result);
        })
        .map_err(HttpError::from_internal)?;
    let result = result_receiver.await.map_err(HttpError::from_internal)?;
    Ok(Json(result?))
}

async fn remove_pack(
    PackPath { pack_id }: PackPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Json<PackStatus>> {
    let packs = Arc::clone(&state.packs);
    let remove = move || Ok(Json(packs.remove_pack(pack_id)?));
    state.run_blocking_task(remove).await
}

async fn get_licence(
    PackLicencePath { pack_id }: PackLicencePath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<String> {
    let packs = Arc::clone(&state.packs);
    state
        .run_blocking_task(move || Ok(packs.format_licence(pack_id)))
        .await
}
