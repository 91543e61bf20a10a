//! The dialog that adds a combatant with more than the screen's form has room for.

use axum::extract::State;
use maud::{Markup, html};

use crate::api::paths::AddCombatantDialogPath;
use crate::limits;
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::pages::components::ability_fields::AbilitySections;
use crate::web::pages::components::add_form::{
    build_add_template, list_basic_stats, render_basic_fields, render_side_choice,
};
use crate::web::pages::layout::render_dialog;
use crate::web::state::SharedState;

pub async fn show_dialog(
    AddCombatantDialogPath { table_id }: AddCombatantDialogPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
) -> Result<Markup> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    let rules = snapshot.get_rules();
    let basic_stat_keys: Vec<&str> = list_basic_stats(rules)
        .map(|stat| stat.key.as_str())
        .collect();
    let sections = AbilitySections {
        encounter: snapshot.get_encounter(),
        combatant: None,
        expires: None,
        displayed_stat_keys: &basic_stat_keys,
    };
    let content = html! {
        form #add-details .add-form data-line=(build_add_template()) data-continues="add-combatant" {
            (render_side_choice())
            div.field-row {
                label.field.field-wide {
                    span { "Name" }
                    input
                        name="name"
                        required
                        autofocus
                        maxlength=(limits::MAX_NAME_CHARS)
                        autocomplete="off";
                }
                (render_basic_fields(rules))
            }
            (sections)
            div.field-row.dialog-actions {
                button.button-primary.align-end { "Add to the fight" }
            }
        }
    };
    Ok(render_dialog("Add a combatant", content))
}
