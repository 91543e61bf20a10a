//! Saving part of a fight to the library from a page, with a question if the name is taken.

use axum::Json;
use axum::extract::{Query, State};
use maud::{Markup, html};
use serde::Serialize;

use crate::api::SaveToLibraryRequest;
use crate::api::paths::{LibrarySaveDialogPath, SavesPath, format_url};
use crate::library::{ConflictPolicy, NameConflict, UpsertPlan, capture_item};
use crate::store::{self, TableId};
use crate::table::Tokens;
use crate::web::error::Result;
use crate::web::extractors::{JsonBody, RequireGm};
use crate::web::pages::layout::render_dialog;
use crate::web::pages::urls::FollowUp;
use crate::web::state::SharedState;

#[derive(Serialize)]
pub struct SaveResponse {
    /// The dialog that the script opens, if nothing was saved.
    #[serde(rename = "dialog")]
    dialog_url: Option<String>,
}

/// The result of each choice about a taken name.
struct SaveAlternatives {
    numbered_name: String,
    replaced_name: Option<String>,
}

/// Saves the item, unless its name is taken.
pub async fn save_or_ask(
    path: LibrarySaveDialogPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
    JsonBody(request): JsonBody<SaveToLibraryRequest>,
) -> Result<Json<SaveResponse>> {
    let table_id = path.table_id;
    if find_alternatives(&state, table_id, tokens, &request)
        .await?
        .is_some()
    {
        let dialog_url = Some(format_url(&path, &request));
        return Ok(Json(SaveResponse { dialog_url }));
    }
    // Another request may take the name in the meantime.
    let policy = Some(ConflictPolicy::KeepBoth);
    let SaveToLibraryRequest { kind, name, .. } = request;
    state
        .worker
        .run_job(move |transaction| transaction.save_to_library(table_id, kind, &name, policy))
        .await?;
    Ok(Json(SaveResponse { dialog_url: None }))
}

pub async fn show_dialog(
    LibrarySaveDialogPath { table_id }: LibrarySaveDialogPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
    Query(request): Query<SaveToLibraryRequest>,
) -> Result<Markup> {
    let alternatives = find_alternatives(&state, table_id, tokens, &request).await?;
    let content = html! {
        form.stack-layout data-post=(SavesPath { table_id }) data-then=(FollowUp::Reload) {
            input type="hidden" name="kind" value=(request.kind);
            input type="hidden" name="name" value=(request.name);
            @match &alternatives {
                Some(alternatives) => (render_question(alternatives)),
                None => div.field-row { (render_keep_button("Save")) },
            }
        }
    };
    Ok(render_dialog("Save to the library", content))
}

async fn find_alternatives(
    state: &SharedState,
    table_id: TableId,
    tokens: Tokens,
    request: &SaveToLibraryRequest,
) -> Result<Option<SaveAlternatives>> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    let (kind, name) = (request.kind, request.name.clone());
    let read = state.read_store(move |store| {
        let items = [capture_item(
            snapshot.get_encounter(),
            table_id,
            kind,
            &name,
        )?];
        let find_conflict = |policy| -> store::Result<Option<NameConflict>> {
            let plan = UpsertPlan::new(store, &items, |_| Some(policy))?;
            Ok(plan.list_conflicts().pop())
        };
        let Some(conflict) = find_conflict(ConflictPolicy::KeepBoth)? else {
            return Ok(None);
        };
        let replacement = find_conflict(ConflictPolicy::Replace)?.filter(|_| conflict.can_replace);
        Ok(Some(SaveAlternatives {
            numbered_name: conflict.saved_name,
            replaced_name: replacement.map(|replacement| replacement.saved_name),
        }))
    });
    read.await
}

fn render_question(alternatives: &SaveAlternatives) -> Markup {
    html! {
        p {
            "The library has something else of that name. Keeping both saves this one as "
            strong { (alternatives.numbered_name) } "."
        }
        div.field-row {
            @if let Some(name) = &alternatives.replaced_name {
                button name="on_conflict" value=(ConflictPolicy::Replace) { "Replace " (name) }
            }
            (render_keep_button("Keep both"))
        }
    }
}

fn render_keep_button(label: &str) -> Markup {
    html! {
        button.button-primary.align-end name="on_conflict" value=(ConflictPolicy::KeepBoth) autofocus {
            (label)
        }
    }
}
