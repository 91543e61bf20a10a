//! The routes of all pages and dialogs.

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum_extra::routing::RouterExt;

use super::dialogs::{
    add_combatant, combatant_editor, damage, effect, fights, help, import, invitation,
    library_item, library_picker, library_save, options, pack, ruleset_upload, save,
};
use super::screens::{deal_attack_damage, handlers, links, show_stat_panel};
use super::tools::{
    backups, calculator, creature_editor, deleted_items, encounter_builder, fight_report, home,
    house_rules, library, odds,
};
use crate::limits;
use crate::web::state::SharedState;

pub fn build_router() -> Router<SharedState> {
    Router::new()
        .merge(build_screen_router())
        .merge(build_tool_router())
        .merge(build_dialog_router())
}

fn build_screen_router() -> Router<SharedState> {
    Router::new()
        .typed_get(links::open_gm_link)
        .typed_get(links::open_join_link)
        .typed_get(links::open_tv_link)
        .typed_get(handlers::show_gm_screen)
        .typed_get(handlers::show_phone_screen)
        .typed_get(handlers::show_tv_screen)
        .typed_get(show_stat_panel)
        .typed_post(deal_attack_damage)
}

fn build_tool_router() -> Router<SharedState> {
    // A draft holds the whole stat block of each member.
    let draft_router = Router::new()
        .typed_post(encounter_builder::update_draft)
        .layer(DefaultBodyLimit::max(limits::MAX_DRAFT_BYTES));
    let creature_form_router = Router::new()
        .typed_post(creature_editor::submit_form)
        .layer(DefaultBodyLimit::max(creature_editor::MAX_FORM_BYTES));
    Router::new()
        .merge(creature_form_router)
        .typed_get(backups::show_page)
        .typed_get(backups::show_notices)
        .typed_get(calculator::show_page)
        .typed_get(creature_editor::show_page)
        .typed_get(deleted_items::show_page)
        .typed_get(encounter_builder::show_catalogue)
        .typed_get(encounter_builder::show_page)
        .merge(draft_router)
        .typed_get(fight_report::show_page)
        .typed_get(home::show_page)
        .typed_get(house_rules::show_page)
        .typed_get(library::show_page)
        .typed_get(odds::show_page)
}

fn build_dialog_router() -> Router<SharedState> {
    let ruleset_upload_router = Router::new()
        .typed_post(ruleset_upload::show_dialog)
        .layer(DefaultBodyLimit::max(limits::MAX_RULESET_BYTES));
    Router::new()
        .typed_get(add_combatant::show_dialog)
        .typed_get(combatant_editor::show_dialog)
        .typed_get(damage::show_dialog)
        .typed_get(effect::show_dialog)
        .typed_get(effect::show_group_dialog)
        .typed_get(fights::show_dialog)
        .typed_get(help::show_dialog)
        .typed_get(invitation::show_dialog)
        .typed_get(library_item::show_dialog)
        .typed_get(library_picker::show_dialog)
        .typed_get(library_save::show_dialog)
        .typed_post(library_save::save_or_ask)
        .typed_get(options::show_dialog)
        .typed_get(pack::show_dialog)
        .typed_get(save::show_dialog)
        .typed_post(import::show_dialog)
        .merge(ruleset_upload_router)
}
