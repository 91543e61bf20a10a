//! The endpoint for a stat block with its current numbers.

use axum::extract::State;
use axum::{Json, Router};
use axum_extra::routing::RouterExt;

use crate::api::paths::NamedStatBlockPath;
use crate::encounter::ErrorCode;
use crate::language::{CommandParser, preview_creature};
use crate::library::{self, NameResolver};
use crate::store::Store;
use crate::table::{GmSnapshot, Tokens};
use crate::view::{StatBlockView, build_stat_block_view};
use crate::web::error::Result;
use crate::web::state::SharedState;

pub fn build_router() -> Router<SharedState> {
    Router::new().typed_get(get_stat_block)
}

async fn get_stat_block(
    NamedStatBlockPath { table_id, name }: NamedStatBlockPath,
    State(state): State<SharedState>,
    tokens: Tokens,
) -> Result<Json<StatBlockView>> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    let read = move |store: &Store| Ok(Json(resolve_stat_block(store, &snapshot, &name)?));
    state.read_store(read).await
}

/// Looks in the library only if no combatant is called `name`.
fn resolve_stat_block(
    store: &Store,
    snapshot: &GmSnapshot,
    name: &str,
) -> library::Result<StatBlockView> {
    let encounter = snapshot.get_encounter();
    let combatant_refusal = match CommandParser::for_gm(encounter).resolve_combatant(name) {
        Ok(id) => return build_stat_block_view(encounter, id).ok_or(library::Error::NotFound),
        Err(refusal) if refusal.code == ErrorCode::UnknownName => refusal,
        Err(refusal) => return Err(refusal.into()),
    };
    let rules = encounter.get_rules();
    let resolver = NameResolver::new(store, rules.get_id(), Some(snapshot.get_table_id()));
    match resolver.resolve_creature(name) {
        Ok(resolved) => Ok(preview_creature(&resolved.creature, rules)?),
        Err(library::Error::Refused(refusal)) if refusal.code == ErrorCode::UnknownName => {
            Err(combatant_refusal.into())
        }
        Err(error) => Err(error),
    }
}
