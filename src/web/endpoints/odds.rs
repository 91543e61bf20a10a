//! The endpoint for the odds of the turn order.

use axum::Router;
use axum::extract::{Query, State};
use axum::response::Response;
use axum_extra::routing::RouterExt;

use super::responses::build_json_response;
use crate::api::OddsQuery;
use crate::api::paths::OddsPath;
use crate::odds::Moment;
use crate::table::{RoleSnapshot, Tokens};
use crate::web::error::{HttpError, Result};
use crate::web::state::SharedState;

pub fn build_router() -> Router<SharedState> {
    Router::new().typed_get(get_odds)
}

/// Returns the odds of all combatants to the GM, and those of the visible PCs to other clients.
async fn get_odds(
    OddsPath { table_id }: OddsPath,
    State(state): State<SharedState>,
    tokens: Tokens,
    Query(query): Query<OddsQuery>,
) -> Result<Response> {
    let snapshot = state.get_role_snapshot(table_id, tokens).await?;
    let moment = match query.fresh {
        Some(true) => Moment::Fresh,
        Some(false) | None => Moment::Now,
    };
    state
        .run_table_computation(table_id, move || {
            let odds = match snapshot {
                RoleSnapshot::Gm(snapshot) => snapshot.get_encounter().odds(moment),
                RoleSnapshot::Player(snapshot) => snapshot.compute_party_odds(),
            };
            build_json_response(&odds.map_err(HttpError::from_bad_value)?)
        })
        .await
}
