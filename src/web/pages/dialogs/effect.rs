//! The dialog that adds an effect to one or more combatants.

use axum::extract::State;
use maud::{Markup, Render, html};
use strum::VariantArray;

use crate::api::paths::{EffectDialogPath, GroupEffectDialogPath};
use crate::encounter::{Combatant, Encounter, TimeUnit};
use crate::language::CommandParser;
use crate::rules::Ruleset;
use crate::syntax::CommandKind;
use crate::syntax::keywords::EffectKey;
use crate::web::pages::features::has_turn_rules;

use crate::table::GmSnapshot;
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::pages::commands::{Placeholder, format_argument_template};
use crate::web::pages::components::defence_fields::{DAMAGE_TYPES_ID, render_damage_type_datalist};
use crate::web::pages::components::effect_picker::render_effect_picker;
use crate::web::pages::components::fields::render_checkbox;
use crate::web::pages::components::saves::render_save_fields;
use crate::web::pages::components::select::Select;
use crate::web::pages::components::targets::{TargetPicker, build_targets_template};
use crate::web::pages::components::text_field::TextField;
use crate::web::pages::layout::render_dialog;
use crate::web::state::SharedState;

/// Shows the dialog with one target chosen.
pub async fn show_dialog(
    EffectDialogPath { table_id, handle }: EffectDialogPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
) -> Result<Markup> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    let encounter = snapshot.get_encounter();
    let target_id = CommandParser::for_gm(encounter).resolve_combatant(&handle)?;
    let target = encounter.get_combatant(target_id);
    Ok(render_effect_dialog(&snapshot, Some(target)))
}

/// Shows the dialog for the selected rows.
pub async fn show_group_dialog(
    GroupEffectDialogPath { table_id }: GroupEffectDialogPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
) -> Result<Markup> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    Ok(render_effect_dialog(&snapshot, None))
}

fn render_effect_dialog(snapshot: &GmSnapshot, target: Option<&Combatant>) -> Markup {
    let encounter = snapshot.get_encounter();
    let template =
        build_targets_template(CommandKind::Effect).with_argument(Placeholder::Quoted("label"));
    let handle = target.map(Combatant::format_handle);
    let target_picker = TargetPicker {
        initial_handle: handle.as_deref(),
        ..TargetPicker::new(snapshot.get_gm_view())
    };
    // A row's own button is about that row, whichever rows are selected.
    let continued_form_id = target.map_or("selection-form", |_| "");
    let content = html! {
        form #effect-form .stack-layout data-line=(template) data-continues=(continued_form_id) {
            @if has_turn_rules(encounter.get_rules()) {
                (render_full_fields(encounter, &target_picker))
            } @else {
                (render_plain_fields(encounter, &target_picker))
            }
            div.field-row.dialog-actions {
                (render_checkbox("Only I see it", EffectKey::Hidden, false))
                button.button-primary.align-end { "Add the effect" }
            }
        }
    };
    match target {
        Some(target) => render_dialog(&format!("An effect on {}", target.name), content),
        None => render_dialog("An effect", content),
    }
}

fn render_full_fields(encounter: &Encounter, target_picker: &TargetPicker<'_>) -> Markup {
    let rules = encounter.get_rules();
    html! {
        div.dialog-columns {
            div.stack-layout {
                (render_effect_picker(rules))
                (render_duration_fields(encounter))
                (render_source_fields(encounter))
            }
            div.stack-layout {
                (target_picker)
                details {
                    summary { "Damage, healing or a save each turn" }
                    (render_trigger_fields(rules))
                }
            }
        }
    }
}

/// Renders the label and the duration, with all else collapsed.
fn render_plain_fields(encounter: &Encounter, target_picker: &TargetPicker<'_>) -> Markup {
    let rules = encounter.get_rules();
    html! {
        (render_effect_picker(rules))
        (render_duration_fields(encounter))
        details {
            summary { "More" }
            div.stack-layout {
                (target_picker)
                (render_source_fields(encounter))
                (render_trigger_fields(rules))
            }
        }
    }
}

fn render_duration_fields(encounter: &Encounter) -> Markup {
    html! {
        div.field-row data-either="give a length of time or a turn, not both" {
            div.argument-fields data-argument="{unit*}={duration}" {
                (TextField::for_formula("Lasts", "duration"))
                select name="unit" data-unit aria-label="Unit of time" {
                    @for unit in TimeUnit::VARIANTS {
                        option { (unit) }
                    }
                }
            }
            (render_expiry_select(encounter))
        }
    }
}

fn render_expiry_select(encounter: &Encounter) -> Markup {
    let mut select = Select::new("Or until", EffectKey::Until).with_option("", "it is cleared");
    for (_, combatant) in encounter.list_combatants() {
        let handle = combatant.format_handle();
        let name = &combatant.name;
        select.add_option(
            format!("start:{handle}"),
            format!("{name}'s next turn starts"),
        );
        select.add_option(format!("end:{handle}"), format!("{name}'s next turn ends"));
    }
    select.render()
}

fn render_source_fields(encounter: &Encounter) -> Markup {
    let mut source_select =
        Select::new("Caused by", EffectKey::From).with_option("", "whoever is up");
    for (_, combatant) in encounter.list_combatants() {
        source_select.add_option(combatant.format_handle(), &combatant.name);
    }
    html! {
        div.field-row {
            (TextField::for_number("Value", EffectKey::Value))
            (source_select)
            (render_checkbox("Needs concentration", EffectKey::Concentration, false))
        }
    }
}

fn render_trigger_fields(rules: &Ruleset) -> Markup {
    let field_names = ["damage-amount", "damage-type"];
    let [amount_name, type_name] = field_names;
    let amount_field = TextField::for_formula("Damage", amount_name)
        .with_example("1d6")
        .with_missing_message("give the damage for each turn");
    html! {
        div.field-row {
            div.argument-fields
                data-argument=(format_argument_template(EffectKey::Damage, &field_names))
            {
                (amount_field)
                (TextField::for_formula("Type", type_name).with_suggestions(DAMAGE_TYPES_ID))
            }
            (TextField::for_formula("Healing", EffectKey::Heal))
            (render_save_fields("A save ends it", EffectKey::Save, rules))
        }
        (render_damage_type_datalist(rules))
    }
}
