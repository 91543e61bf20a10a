//! The dialog that lists a table's fights.

use axum::extract::State;
use maud::{Markup, html};

use crate::api::paths::{
    FightPagePath, FightPath, FightsDialogPath, FightsPath, LibrarySaveDialogPath, ResumeFightPath,
};
use crate::encounter::Phase;
use crate::library::LibraryItemKind;
use crate::store::TableId;
use crate::table::FightListing;
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::pages::components::fields::render_name_field;
use crate::web::pages::components::recovery::{
    DeleteButton, render_deleted_items_link, render_time,
};
use crate::web::pages::layout::render_dialog;
use crate::web::pages::urls::FollowUp;
use crate::web::state::SharedState;

pub async fn show_dialog(
    FightsDialogPath { table_id }: FightsDialogPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Markup> {
    let fights = state.worker.list_fights(table_id).await?;
    let render = move || Ok(render_fights_dialog(table_id, &fights));
    state.run_blocking_task(render).await
}

fn render_fights_dialog(table_id: TableId, fights: &[FightListing]) -> Markup {
    let (past_fights, open_fights): (Vec<_>, Vec<_>) = fights
        .iter()
        .rev()
        .partition(|fight| fight.summary.phase == Phase::Ended && !fight.current);
    let content = html! {
        (render_fight_list(table_id, &open_fights))
        form.field-row data-post=(FightsPath { table_id }) {
            button { "Pause this fight and set up another" }
        }
        h3 { "Save to the library" }
        form.field-row data-post=(LibrarySaveDialogPath { table_id }) data-then=(FollowUp::Reload) {
            (render_name_field("Under the name", "name", None))
            button name="kind" value=(LibraryItemKind::Encounter) { "Save the NPCs" }
            button name="kind" value=(LibraryItemKind::Party) { "Save the party" }
        }
        @if !past_fights.is_empty() {
            h3 { "Past fights" }
            (render_fight_list(table_id, &past_fights))
        }
        div.field-row.separated-row { (render_deleted_items_link(Some(table_id))) }
    };
    render_dialog("Fights", content)
}

fn render_fight_list(table_id: TableId, fights: &[&FightListing]) -> Markup {
    html! {
        ul.result-list {
            @for fight in fights {
                (render_fight(table_id, fight))
            }
        }
    }
}

fn render_fight(table_id: TableId, fight: &FightListing) -> Markup {
    let fight_id = fight.id;
    let title = fight.summary.get_title();
    let delete_button = DeleteButton {
        path: &FightPath { table_id, fight_id },
        label: "Delete",
        name: title,
        follow_up: None,
        undo_follow_up: FollowUp::OpenFightsDialog(table_id),
    };
    html! {
        li.result-item id={ "fight-" (fight_id) } {
            div {
                a href=(FightPagePath { table_id, fight_id }) { (title) }
                small {
                    @if let Ok(created_at) = fight.began.parse() {
                        (render_time(created_at)) " · "
                    }
                    (fight.summary.format_progress())
                    @if fight.summary.name.is_some() && !fight.summary.npc_description.is_empty() {
                        " · " (fight.summary.npc_description)
                    }
                }
            }
            @if fight.current {
                span.tag.tag-active { "now" }
            } @else if fight.summary.phase != Phase::Ended {
                form data-post=(ResumeFightPath { table_id, fight_id }) {
                    button.button-primary aria-label={ "Resume: " (title) } { "Resume" }
                }
            }
            span data-stay { (delete_button) }
        }
    }
}
