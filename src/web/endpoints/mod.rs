//! The handlers of the JSON API, one module for each resource. `docs/api.md` documents them.

mod access;
mod backups;
mod commands;
mod deleted_items;
mod fights;
mod import_export;
mod library;
mod odds;
mod packs;
mod responses;
mod rulesets;
mod stat_blocks;
mod tables;

use axum::Router;

use super::state::SharedState;

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .merge(access::build_router())
        .merge(backups::build_router())
        .merge(commands::build_router())
        .merge(deleted_items::build_router())
        .merge(fights::build_router())
        .merge(import_export::build_router())
        .merge(library::build_router())
        .merge(odds::build_router())
        .merge(packs::build_router())
        .merge(rulesets::build_router())
        .merge(stat_blocks::build_router())
        .merge(tables::build_router())
}
