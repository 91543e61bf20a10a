//! The dialog that deals one hit to several targets.

use axum::extract::State;
use maud::{Markup, html};

use crate::api::paths::DamageDialogPath;
use crate::rules::Ruleset;
use crate::syntax::CommandKind;
use crate::syntax::keywords::DamageKey;
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::pages::commands::Placeholder;
use crate::web::pages::components::fields::{render_checkbox, render_choice_chip};
use crate::web::pages::components::saves::render_save_fields;
use crate::web::pages::components::targets::{TargetPicker, build_targets_template};
use crate::web::pages::components::text_field::TextField;
use crate::web::pages::layout::render_dialog;
use crate::web::state::SharedState;

pub async fn show_dialog(
    DamageDialogPath { table_id }: DamageDialogPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
) -> Result<Markup> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    let rules = snapshot.get_rules();
    let template =
        build_targets_template(CommandKind::Damage).with_argument(Placeholder::Quoted("amount"));
    let target_picker = TargetPicker {
        offers_half: true,
        ..TargetPicker::new(snapshot.get_gm_view())
    };
    let content = html! {
        form #damage-form .stack-layout data-line=(template) data-continues="selection-form" {
            div.dialog-columns {
                div.stack-layout {
                    div.field-row {
                        (render_amount_field())
                        (render_save_fields("Save", DamageKey::Save, rules))
                    }
                    (render_type_fields(rules))
                }
                (target_picker)
            }
            div.field-row.dialog-actions {
                (render_checkbox("A critical hit, already multiplied", DamageKey::Crit, false))
                button.button-primary.align-end { "Deal the damage" }
            }
        }
    };
    Ok(render_dialog("Damage", content))
}

fn render_amount_field() -> Markup {
    html! {
        label.field.field-wide {
            span { "Amount" }
            input
                name="amount"
                placeholder="12, or 6d6+2"
                required
                autofocus
                autocapitalize="off"
                autocomplete="off";
        }
    }
}

fn render_type_fields(rules: &Ruleset) -> Markup {
    html! {
        div.stack-layout role="group" aria-labelledby="types-title" {
            p {
                strong #types-title { "Type" }
                " "
                small { "With one, each target's defences apply. With none, the amount is final." }
            }
            div.field-row.chip-list {
                @for damage_type in &rules.get_combat_rules().damage.types {
                    (render_choice_chip(DamageKey::Type, damage_type, None))
                }
            }
            div.field-row { (TextField::new("Other types", DamageKey::Type).into_list()) }
        }
    }
}
