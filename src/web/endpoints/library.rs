//! Endpoints for the library of creatures, parties and encounters.

use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::{Json, Router};
use axum_extra::routing::RouterExt;

use super::responses::{build_deletion_response, build_json_response};
use crate::api::paths::{LibraryItemPath, LibraryPath, SavesPath};
use crate::api::{
    DeletionResponse, EmptyResponse, SaveToLibraryRequest, SearchQuery, SearchResponse,
    SearchResult,
};
use crate::library::{self, LibraryItemInput, UpsertSummary};
use crate::store::Store;
use crate::table::DeletedItemKind;
use crate::web::error::Result;
use crate::web::extractors::{JsonBody, RequireGm};
use crate::web::state::SharedState;

/// Fits an encounter with the maximum number of combatants.
const MAX_ITEM_BODY_BYTES: usize = 1 << 20;

pub fn build_router() -> Router<SharedState> {
    let item_input_routes = Router::new()
        .typed_post(create_item)
        .typed_patch(update_item)
        .layer(DefaultBodyLimit::max(MAX_ITEM_BODY_BYTES));
    Router::new()
        .typed_get(search_items)
        .merge(item_input_routes)
        .typed_delete(delete_item)
        .typed_post(save_from_table)
}

async fn search_items(
    _: LibraryPath,
    State(state): State<SharedState>,
    _: RequireGm,
    Query(mut query): Query<SearchQuery>,
) -> Result<Response> {
    query.limit = query.limit.map(|limit| limit.min(SearchQuery::MAX_LIMIT));
    let read = move |store: &Store| Ok(build_json_response(&load_matches(store, &query)?));
    state.read_store(read).await?
}

/// Returns the matches of `query` with their whole contents.
fn load_matches(store: &Store, query: &SearchQuery) -> library::Result<SearchResponse> {
    let results = library::search_items(store, query)?;
    let mut response = SearchResponse {
        total: results.total,
        items: Vec::new(),
        is_approximate: results.is_approximate,
        damaged: results.damaged,
    };
    for row in results.rows {
        match library::load_item(store, row.reference) {
            Ok(item) => response.items.push(SearchResult {
                id: row.reference,
                kind: row.kind,
                table_id: row.table_id,
                summary: row.summary,
                item,
            }),
            // Another process has just removed the pack.
            Err(library::Error::NotFound) => {}
            Err(library::Error::Store(error)) if !error.is_corrupt() => return Err(error.into()),
            Err(error) => response.damaged.push(error.to_string()),
        }
    }
    Ok(response)
}

async fn create_item(
    _: LibraryPath,
    State(state): State<SharedState>,
    _: RequireGm,
    JsonBody(input): JsonBody<LibraryItemInput>,
) -> Result<(StatusCode, Json<EmptyResponse>)> {
    let item = state
        .read_store(move |store| Ok(input.parse_item(store)?))
        .await?;
    state
        .worker
        .run_job(move |transaction| Ok(transaction.get_library().create_item(&item)?))
        .await?;
    Ok((StatusCode::CREATED, Json(EmptyResponse {})))
}

async fn update_item(
    LibraryItemPath { item_id }: LibraryItemPath,
    State(state): State<SharedState>,
    _: RequireGm,
    JsonBody(input): JsonBody<LibraryItemInput>,
) -> Result<Json<EmptyResponse>> {
    let item = state
        .read_store(move |store| Ok(input.parse_replacement(store, item_id)?))
        .await?;
    state
        .worker
        .run_job(move |transaction| Ok(transaction.get_library().update_item(item_id, &item)?))
        .await?;
    Ok(Json(EmptyResponse {}))
}

async fn delete_item(
    LibraryItemPath { item_id }: LibraryItemPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Json<DeletionResponse>> {
    state
        .worker
        .run_job(move |transaction| Ok(transaction.get_library().delete_item(item_id)?))
        .await?;
    state.backups.invalidate_damage();
    Ok(build_deletion_response(
        DeletedItemKind::LibraryItem,
        item_id.get_value(),
    ))
}

async fn save_from_table(
    SavesPath { table_id }: SavesPath,
    State(state): State<SharedState>,
    _: RequireGm,
    JsonBody(request): JsonBody<SaveToLibraryRequest>,
) -> Result<Json<UpsertSummary>> {
    let SaveToLibraryRequest {
        kind,
        name,
        on_conflict,
    } = request;
    let summary = state
        .worker
        .run_job(move |transaction| transaction.save_to_library(table_id, kind, &name, on_conflict))
        .await?;
    Ok(Json(summary))
}
