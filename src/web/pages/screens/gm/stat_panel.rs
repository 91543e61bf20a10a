//! The panel beside the GM's turn order that shows one combatant's stat block.
//!
//! It is not a fragment of the screen. The script fetches it after each update, so that ending a
//! turn never waits for it, and each of the GM's devices can show a different combatant.

use axum::extract::{Query, State};
use maud::{Markup, html};
use serde::Deserialize;

use crate::api::paths::StatPanelPath;
use crate::encounter::{CombatantId, Encounter};
use crate::rules::Side;
use crate::strings::is_default;
use crate::table::GmSnapshot;
use crate::view::{GmRow, GmView, RowStatus, build_stat_block_view};
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::pages::components::effects::render_effect_summaries;
use crate::web::pages::components::life::render_cannot_act_notice;
use crate::web::pages::components::stat_block::{
    ATTACK_FORM_ID, StatBlockMode, TARGET_FIELD_NAME, build_attack_template, render_stat_block,
};
use crate::web::pages::urls::{CreatureSource, format_creature_editor_url};
use crate::web::state::SharedState;

#[derive(Deserialize)]
pub struct StatPanelQuery {
    /// The handle of the combatant that the GM has picked. An unknown one is ignored.
    #[serde(rename = "who", default)]
    picked_handle: String,
}

pub async fn show_stat_panel(
    StatPanelPath { table_id }: StatPanelPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
    Query(query): Query<StatPanelQuery>,
) -> Result<Markup> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    let task = state.render_snapshot(snapshot, move |snapshot| {
        render_contents(&snapshot, &query.picked_handle).unwrap_or_else(render_empty_contents)
    });
    task.await
}

/// Renders the panel, into which the script patches the name and the content.
pub fn render_stat_panel() -> Markup {
    html! {
        section #stat-panel .panel aria-label="Stat block" hidden {
            button #stat-panel-toggle .button-quiet data-key="b" {
                span { "Stat block: " strong #stat-panel-name {} }
            }
            (render_empty_contents())
        }
    }
}

fn render_empty_contents() -> Markup {
    html! {
        div #stat-panel-content {}
    }
}

/// Returns `None` if the fight has no combatants.
fn render_contents(snapshot: &GmSnapshot, picked_handle: &str) -> Option<Markup> {
    let encounter = snapshot.get_encounter();
    let view = snapshot.get_gm_view();
    let picked_id = find_by_handle(encounter, picked_handle);
    let combatant_id = picked_id.or_else(|| find_default_combatant(encounter))?;
    let stat_block = build_stat_block_view(encounter, combatant_id)?;
    let row = view.order.iter().find(|row| row.id == stat_block.id)?;
    let table_id = snapshot.get_table_id();
    let editor_url = format_creature_editor_url(Some(table_id), CreatureSource::Combatant(&row.id));
    Some(html! {
        strong #stat-panel-name { (row.name) }
        div #stat-panel-content data-picked=[picked_id.map(|_| &row.id)] {
            div.stat-panel-controls {
                (render_combatant_select(view))
                @if snapshot.get_rules().get_combat_rules().attacks.is_some() {
                    (render_attack_form(row, view))
                }
            }
            // The id makes the script start each combatant's stat block at its top.
            div.stat-panel-scroll
                id={ "stat-block" (row.id) }
                role="group"
                aria-label=(row.name)
                tabindex="0"
            {
                // The turn panel has these for whoever is up.
                @if row.status != RowStatus::Active {
                    (render_cannot_act_notice(row))
                    (render_effect_summaries(row, snapshot.get_rules()))
                }
                (render_stat_block(&stat_block, StatBlockMode::Interactive(table_id)))
                a.button href=(editor_url) { "Edit a copy for the library" }
            }
        }
    })
}

fn find_by_handle(encounter: &Encounter, handle: &str) -> Option<CombatantId> {
    let mut combatants = encounter.list_combatants();
    let (combatant_id, _) = combatants.find(|(_, other)| other.format_handle() == handle)?;
    Some(combatant_id)
}

/// Returns whoever is up. Between turns, it prefers an enemy, and then a whole stat block.
fn find_default_combatant(encounter: &Encounter) -> Option<CombatantId> {
    if let Some(slot) = encounter.get_active_slot() {
        return Some(slot.combatant_id);
    }
    let (combatant_id, _) = encounter.list_combatants().min_by_key(|(id, combatant)| {
        let has_no_details = is_default(&**encounter.get_details(*id));
        (combatant.side != Side::Enemy, has_no_details, *id)
    })?;
    Some(combatant_id)
}

fn list_creature_rows(view: &GmView) -> impl Iterator<Item = &GmRow> {
    let rows = view.order.iter();
    rows.filter(|row| row.turn == 1 && row.side != Side::Event)
}

fn render_combatant_select(view: &GmView) -> Markup {
    html! {
        select #stat-panel-choice data-key="v" aria-label="Whose stat block" {
            option value="" { "Follow the turn" }
            @for row in list_creature_rows(view) {
                option id={ "choice" (row.id) } value=(row.id) { (row.name) }
            }
        }
    }
}

fn render_attack_form(attacker: &GmRow, view: &GmView) -> Markup {
    let targets = list_creature_rows(view)
        .filter(|row| row.id != attacker.id && row.status != RowStatus::Out);
    html! {
        form id=(ATTACK_FORM_ID) data-line=(build_attack_template(&attacker.id)) {
            // The ids keep a chosen target through a change of order, but not of attacker.
            select
                id={ "targets" (attacker.id) }
                name=(TARGET_FIELD_NAME)
                data-kept
                data-key="t"
                aria-label="Target of the attack"
            {
                option value="" { "No target" }
                @for target in targets {
                    option id={ "target" (target.id) } value=(target.id) { "At " (target.name) }
                }
            }
        }
    }
}
