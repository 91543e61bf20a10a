//! The page that lists what was recently deleted.

use axum::extract::{Query, State};
use maud::{Markup, html};

use crate::api::paths::{DeletedItemsPagePath, UndeletePath};
use crate::table::{DELETION_RETENTION_DAYS, DeletedItem, DeletedItemKind, list_deleted_items};
use crate::web::pages::components::recovery::render_time;
use crate::web::pages::error::{GmAuthResult, PageResult};
use crate::web::pages::layout::render_tool_page;
use crate::web::pages::urls::{FollowUp, TableQuery};
use crate::web::state::SharedState;

const TITLE: &str = "Recently deleted";

pub async fn show_page(
    _: DeletedItemsPagePath,
    State(state): State<SharedState>,
    authorization: GmAuthResult,
    Query(TableQuery { table_id }): Query<TableQuery>,
) -> PageResult {
    authorization?;
    let items = state.read_store(list_deleted_items).await?;
    let content = html! {
        h1 { (TITLE) }
        p.page-intro {
            "Tables, fights, library items and house rules stay here for "
            (DELETION_RETENTION_DAYS) " days."
        }
        div.panel {
            ul.result-list {
                @for item in &items {
                    (render_item(item))
                }
                @if items.is_empty() {
                    li { "Nothing is here." }
                }
            }
        }
    };
    Ok(render_tool_page(TITLE, table_id, content))
}

fn render_item(item: &DeletedItem) -> Markup {
    let path = UndeletePath {
        kind: item.kind,
        id: item.id,
    };
    let kind_label = match item.kind {
        DeletedItemKind::Table => "Table",
        DeletedItemKind::Fight => "Fight",
        DeletedItemKind::LibraryItem => "Library item",
        DeletedItemKind::HouseRule => "House rule",
    };
    html! {
        li.result-item {
            div {
                strong { (item.name) }
                small {
                    (kind_label)
                    @if let Some(table_name) = &item.table_name { " at " (table_name) }
                    " · " (render_time(item.deleted_at))
                }
            }
            form data-post=(path) data-then=(FollowUp::Reload) {
                button aria-label={ "Bring back: " (item.name) } { "Bring back" }
            }
        }
    }
}
