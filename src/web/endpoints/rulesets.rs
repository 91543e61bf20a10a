//! Endpoints that list, upload, download and delete rulesets.

use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::StatusCode;
use axum::{Json, Router};
use axum_extra::routing::RouterExt;

use super::responses::{Download, build_deletion_response};
use crate::api::paths::{RulesetPath, RulesetsPath};
use crate::api::{DeletionResponse, RulesetResponse, RulesetUploadQuery};
use crate::rules::Shelf;
use crate::store::RulesetDirectory;
use crate::table::DeletedItemKind;
use crate::web::error::Result;
use crate::web::extractors::{RawBody, RequireGm};
use crate::web::state::SharedState;
use crate::{limits, table};

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .typed_get(list_rulesets)
        .typed_post(upload_ruleset)
        .typed_get(download_ruleset)
        .typed_delete(delete_ruleset)
        .layer(DefaultBodyLimit::max(limits::MAX_RULESET_BYTES))
}

async fn list_rulesets(
    _: RulesetsPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Json<Vec<RulesetResponse>>> {
    let rulesets = state
        .read_rulesets(|directory| directory.list_rulesets())
        .await?;
    let responses = rulesets
        .iter()
        .map(|ruleset| RulesetResponse::from(ruleset.as_ref()));
    Ok(Json(responses.collect()))
}

async fn upload_ruleset(
    _: RulesetsPath,
    State(state): State<SharedState>,
    _: RequireGm,
    Query(query): Query<RulesetUploadQuery>,
    RawBody(bytes): RawBody,
) -> Result<(StatusCode, Json<RulesetResponse>)> {
    let status = if query.dry_run {
        StatusCode::OK
    } else {
        StatusCode::CREATED
    };
    let response = state.save_ruleset(bytes, query).await?;
    Ok((status, Json(response)))
}

async fn download_ruleset(
    RulesetPath { ruleset_id }: RulesetPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Download> {
    let file_name = match RulesetDirectory::normalize_id(&ruleset_id) {
        Some(file_stem) if file_stem.is_ascii() => format!("{file_stem}.toml"),
        _ => "ruleset.toml".into(),
    };
    let text = state.read_ruleset_text(ruleset_id).await?;
    Ok(Download {
        content_type: "application/toml",
        file_name,
        contents: text.into(),
    })
}

async fn delete_ruleset(
    RulesetPath { ruleset_id }: RulesetPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Json<DeletionResponse>> {
    let Some(deleted_id) = state.delete_ruleset(ruleset_id).await? else {
        return Err(table::Error::NotFound.into());
    };
    Ok(build_deletion_response(
        DeletedItemKind::HouseRule,
        deleted_id,
    ))
}
