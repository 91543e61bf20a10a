//! The handlers that serve the first render of each screen.

use axum::extract::State;

use super::client_fragments::render_client_fragments;
use super::{gm, phone, tv};
use crate::api::paths::{GmScreenPath, PhoneScreenPath, Screen, ScreenSocketPath, TvScreenPath};
use crate::library::{LibraryItemKind, SearchQuery, SearchResults};
use crate::store::TableId;
use crate::table::Tokens;
use crate::web::auth::ScreenSnapshot;
use crate::web::fragments::ClientFragments;
use crate::web::pages::error::PageResult;
use crate::web::pages::layout::{SocketConfig, render_screen_page};
use crate::web::state::SharedState;

pub async fn show_gm_screen(
    GmScreenPath { table_id }: GmScreenPath,
    State(state): State<SharedState>,
    tokens: Tokens,
) -> PageResult {
    show_screen(&state, table_id, Screen::Gm, tokens).await
}

pub async fn show_phone_screen(
    PhoneScreenPath { table_id }: PhoneScreenPath,
    State(state): State<SharedState>,
    tokens: Tokens,
) -> PageResult {
    show_screen(&state, table_id, Screen::Phone, tokens).await
}

pub async fn show_tv_screen(
    TvScreenPath { table_id }: TvScreenPath,
    State(state): State<SharedState>,
    tokens: Tokens,
) -> PageResult {
    show_screen(&state, table_id, Screen::Tv, tokens).await
}

async fn show_screen(
    state: &SharedState,
    table_id: TableId,
    screen: Screen,
    tokens: Tokens,
) -> PageResult {
    let role_snapshot = state.get_role_snapshot(table_id, tokens.clone()).await?;
    let snapshot = ScreenSnapshot::authorize(screen, role_snapshot.clone(), &tokens)?;
    let mut encounters = SearchResults::default();
    if let ScreenSnapshot::Gm(_) = snapshot {
        record_latest_table(state, table_id).await;
        encounters = state
            .search_library(SearchQuery {
                kind: Some(LibraryItemKind::Encounter),
                table_id: Some(table_id),
                ..SearchQuery::default()
            })
            .await?;
    }
    let render_cache = state.render_caches.get_or_create(table_id);
    let task = state.render_snapshot(role_snapshot, move |_| {
        let fragments = render_client_fragments(&render_cache, &snapshot);
        let body = match &fragments {
            ClientFragments::Gm(fragments) => gm::render_body(table_id, fragments, &encounters),
            ClientFragments::Phone { shared, panel } => phone::render_body(shared, panel),
            ClientFragments::Tv(fragments) => tv::render_body(fragments),
        };
        let socket = SocketConfig {
            path: ScreenSocketPath { table_id, screen },
            digest: fragments.compute_digest(),
            revision: snapshot.get_revision(),
        };
        render_screen_page(snapshot.get_table_name(), &socket, body)
    });
    Ok(task.await?)
}

/// Makes `table_id` the table that the GM's link opens. A failure is only logged, because a
/// read-only data directory must not prevent the GM from reading the fight.
async fn record_latest_table(state: &SharedState, table_id: TableId) {
    let result = state
        .worker
        .run_job(move |transaction| transaction.set_latest_table(table_id))
        .await;
    if let Err(error) = result {
        tracing::warn!(%table_id, %error, "failed to record the latest table");
    }
}
