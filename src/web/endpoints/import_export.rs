//! Endpoints that import a file and export the data directory.

use axum::Router;
use axum::extract::State;
use axum::response::Response;
use axum_extra::routing::RouterExt;

use super::responses::{Download, JSON_CONTENT_TYPE, build_json_response, serialize_json};
use crate::api::ImportQuery;
use crate::api::paths::{ExportPath, ImportPath};
use crate::export::PartialExport;
use crate::store::Store;
use crate::web::error::Result;
use crate::web::extractors::{CheckedQuery, ImportBody, RequireGm};
use crate::web::state::SharedState;

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .typed_post(import_file)
        .typed_get(download_export)
}

async fn import_file(
    _: ImportPath,
    State(state): State<SharedState>,
    _: RequireGm,
    CheckedQuery(query): CheckedQuery<ImportQuery>,
    ImportBody(bytes): ImportBody,
) -> Result<Response> {
    let report = state.import_file(bytes, query).await?;
    // The report lists every creature, so it can be slow to serialize.
    let serialize = move || build_json_response(&report);
    state.run_blocking_task(serialize).await
}

async fn download_export(
    _: ExportPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Download> {
    let data_directory = state.data_directory.clone();
    let contents = state
        .run_bulk_task(move || {
            // With a separate connection, the export does not block the table worker.
            let store = Store::open_read_only(&data_directory)?;
            // The document names whatever damage keeps out of it.
            serialize_json(&PartialExport::from_store(&store)?.export)
        })
        .await?;
    Ok(Download {
        content_type: JSON_CONTENT_TYPE,
        file_name: "ondeck-export.json".into(),
        contents,
    })
}
