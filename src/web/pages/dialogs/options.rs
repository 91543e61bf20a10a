//! The dialog that edits a table's options, ruleset and name.

use axum::extract::State;
use maud::{Markup, html};

use crate::api::paths::{OptionsDialogPath, RulesPagePath, TablePath};
use crate::encounter::{AutoRollMode, Encounter, NpcRolls};
use crate::limits;
use crate::rules::{RulesetMetadata, Shelf, TableOptionKey};
use crate::store::TableId;
use crate::syntax::{CommandKind, CommandLine};
use crate::table::GmSnapshot;
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::pages::commands::build_field_template;
use crate::web::pages::components::fields::{render_checkbox, render_submit_row};
use crate::web::pages::components::recovery::DeleteButton;
use crate::web::pages::components::rulesets::{render_rules_summary, render_ruleset_select};
use crate::web::pages::components::select::Select;
use crate::web::pages::layout::render_dialog;
use crate::web::pages::urls::{FollowUp, format_tool_url};
use crate::web::state::SharedState;

pub async fn show_dialog(
    OptionsDialogPath { table_id }: OptionsDialogPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
) -> Result<Markup> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    let rulesets = state
        .read_rulesets(|directory| directory.list_metadata())
        .await?;
    let content = html! {
        (render_options_form(snapshot.get_encounter()))
        (render_ruleset_section(&snapshot, &rulesets))
        (render_table_section(table_id, snapshot.get_table_name()))
    };
    Ok(render_dialog("Options", content))
}

fn render_options_form(encounter: &Encounter) -> Markup {
    let settings = encounter.get_settings();
    let auto_roll_select = Select::new("ondeck rolls for", TableOptionKey::Auto)
        .with_option(AutoRollMode::None, "nobody")
        .with_option(AutoRollMode::Npcs, "NPCs")
        .with_option(AutoRollMode::All, "everyone")
        .with_selected(settings.auto);
    let npc_rolls_select = Select::new("NPCs roll", TableOptionKey::NpcRolls)
        .with_option(NpcRolls::Each, "each, or by group")
        .with_option(NpcRolls::Side, "once a side")
        .with_option(NpcRolls::All, "once for all")
        .with_selected(settings.npc_rolls);
    let secret_label = "Keep the order secret until the first action";
    html! {
        form #options data-line=(CommandLine::new(CommandKind::Option)) data-changes {
            div.field-row {
                (auto_roll_select)
                (npc_rolls_select)
            }
            (render_checkbox(secret_label, TableOptionKey::Secret, settings.secret))
            @for (key, description) in encounter.get_rules().list_options() {
                (render_checkbox(description, key, settings.enabled_options.contains(key)))
            }
            (render_submit_row("Save"))
        }
    }
}

fn render_ruleset_section(snapshot: &GmSnapshot, rulesets: &[RulesetMetadata]) -> Markup {
    let rules = snapshot.get_rules();
    let select_label = "Another game (returns to setup)";
    let house_rules_url = format_tool_url(RulesPagePath, Some(snapshot.get_table_id()));
    html! {
        section #ruleset-options data-stay {
            h3 { (rules.get_name()) }
            (render_rules_summary(&rules.summary()))
            form.field-row data-line=(build_field_template(CommandKind::Rules, "rules")) {
                (render_ruleset_select(select_label, "rules", rules.get_id(), rulesets))
                button { "Change" }
                a.button href=(house_rules_url) { "House rules" }
            }
        }
    }
}

fn render_table_section(table_id: TableId, table_name: &str) -> Markup {
    let table_path = TablePath { table_id };
    // The values are seconds. The script keeps the choice in the browser's local storage.
    let timer_select = Select::new("Turn timer on this screen", "timer")
        .with_option(0, "off")
        .with_option(30, "30 seconds")
        .with_option(60, "1 minute")
        .with_option(120, "2 minutes")
        .with_option(300, "5 minutes")
        .with_selected(0);
    let delete_button = DeleteButton {
        path: &table_path,
        label: "Delete this table",
        name: table_name,
        follow_up: Some(FollowUp::OpenHomePage),
        undo_follow_up: FollowUp::OpenTable(table_id),
    };
    html! {
        section #table-options {
            h3 { "This table" }
            div.field-row data-remember { (timer_select) }
            form.field-row data-patch=(table_path) {
                label.field.field-wide {
                    span { "Name" }
                    input
                        name="name"
                        value=(table_name)
                        required
                        maxlength=(limits::MAX_NAME_CHARS);
                }
                button { "Rename" }
            }
            div.field-row { (delete_button) }
        }
    }
}
