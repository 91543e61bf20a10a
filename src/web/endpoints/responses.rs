//! Responses that several endpoints return.

use axum::Json;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::api::paths::UndeletePath;
use crate::api::{DeletionResponse, TableLinkResponse, ViewContext, ViewResponse};
use crate::encounter::Event;
use crate::table::{DeletedItemKind, GmSnapshot, RoleSnapshot};
use crate::web::error::{HttpError, Result};
use crate::web::state::AppState;

pub const JSON_CONTENT_TYPE: &str = "application/json";

/// A response that a browser saves as a file.
pub struct Download {
    pub content_type: &'static str,
    /// Must be ASCII without quotes, because it is not escaped in the header.
    pub file_name: String,
    pub contents: Vec<u8>,
}

impl IntoResponse for Download {
    fn into_response(self) -> Response {
        let disposition = format!("attachment; filename=\"{}\"", self.file_name);
        let headers = [
            (header::CONTENT_TYPE, self.content_type),
            (header::CONTENT_DISPOSITION, disposition.as_str()),
        ];
        (headers, self.contents).into_response()
    }
}

/// Serializes `value` to JSON. Unlike [`Json`], this can run on a blocking thread, and it logs the
/// cause of a failure.
pub fn serialize_json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(HttpError::from_internal)
}

/// Builds a JSON response from `value`, which can borrow from the handler's variables.
pub fn build_json_response(value: &impl Serialize) -> Result<Response> {
    let headers = [(header::CONTENT_TYPE, JSON_CONTENT_TYPE)];
    Ok((headers, serialize_json(value)?).into_response())
}

/// Builds a [`ViewResponse`] with the view that the role of `snapshot` may see.
pub async fn render_view_response(
    state: &AppState,
    snapshot: RoleSnapshot,
    events: Vec<Event>,
) -> Result<Response> {
    let task = state.render_snapshot(snapshot, move |snapshot| {
        build_json_response(&ViewResponse {
            revision: snapshot.get_revision(),
            view: snapshot.get_view(),
            events,
            context: ViewContext::from(&snapshot),
        })
    });
    task.await?
}

pub fn build_link_response(snapshot: &GmSnapshot) -> Json<TableLinkResponse> {
    Json(TableLinkResponse {
        id: snapshot.get_table_id(),
        watch_token: snapshot.get_watch_token().expose_secret().into(),
    })
}

/// Builds the response that names the way to take back the deletion of `id`.
pub fn build_deletion_response(kind: DeletedItemKind, id: i64) -> Json<DeletionResponse> {
    Json(DeletionResponse {
        undo_url: UndeletePath { kind, id }.to_string(),
    })
}
