//! A player's own character, and the form that claims one.

use maud::{Markup, html};

use crate::api::paths::{ClaimPath, ClaimsPath};
use crate::rules::{CombatantKey, Ruleset};
use crate::store::TableId;
use crate::syntax::CommandKind;
use crate::syntax::keywords::EffectKey;
use crate::view::{AvailableAction, CombatantRef, Row, RowStatus};
use crate::web::pages::commands::{
    build_clear_command, build_combatant_command, build_combatant_template,
};
use crate::web::pages::components::actions::render_combatant_actions;
use crate::web::pages::components::counters::render_counters;
use crate::web::pages::components::effects::render_effect_summaries;
use crate::web::pages::components::fields::{Signedness, render_name_field, render_number_field};
use crate::web::pages::components::life::{is_dying, render_cannot_act_notice, render_life_tags};
use crate::web::pages::components::numbers::{
    render_armor_class, render_explanations, render_saves,
};
use crate::web::pages::components::order_row::render_hit_points;
use crate::web::pages::components::text_field::TextField;
use crate::web::pages::features::has_turn_rules;
use crate::web::pages::urls::FollowUp;

/// Renders `character`, with buttons for those of the player's `actions` that apply to it.
pub fn render_character(
    character: &Row,
    rules: &Ruleset,
    actions: &[AvailableAction],
    claim_controls: Option<Markup>,
) -> Markup {
    let character_actions: Vec<&AvailableAction> = actions
        .iter()
        .filter(|action| action.id.as_ref() == Some(&character.id))
        .collect();
    html! {
        div.panel.is-dying[is_dying(character)] id={ "character" (character.id) } {
            (render_header(character))
            (render_condition(character, rules))
            (render_combatant_actions(&character_actions, &character.name))
            @if has_turn_rules(rules) && !character.explanations.is_empty() {
                details.own-explanations {
                    summary { "Why the numbers differ" }
                    (render_explanations(character))
                }
            }
            details {
                summary { "Hit points and effects" }
                @if character.hp.is_some() {
                    (render_damage_form(&character.id))
                } @else {
                    (render_track_hit_points_form(&character.id))
                }
                (render_effect_controls(character, rules))
            }
            @if let Some(controls) = claim_controls {
                details {
                    summary { "Change character" }
                    (controls)
                }
            }
        }
    }
}

/// Renders the life state, the saves, the counters and what each effect does.
fn render_condition(character: &Row, rules: &Ruleset) -> Markup {
    html! {
        div.own-condition {
            div.number-line {
                (render_saves(character, rules))
                (render_life_tags(character))
            }
            (render_cannot_act_notice(character))
            (render_counters(character))
            (render_effect_summaries(character, rules))
        }
    }
}

/// The response sets the player's cookie, so the page reloads to open its socket with that.
pub fn render_claim_form(table_id: TableId, unclaimed_characters: &[CombatantRef]) -> Markup {
    html! {
        form.claim-form data-post=(ClaimsPath { table_id }) data-then=(FollowUp::Reload) {
            @for character in unclaimed_characters {
                button name="name" value=(character.id) { "Play " (character.name) }
            }
            @if unclaimed_characters.is_empty() {
                p.help-text { "No character is free. The GM can add one, or release a claim." }
            }
        }
    }
}

pub fn render_release_form(table_id: TableId, character: &Row) -> Markup {
    let claim_path = ClaimPath {
        table_id,
        name: character.id.clone(),
    };
    html! {
        form.field-row data-delete=(claim_path) data-then=(FollowUp::Reload) {
            button { "I am not " (character.name) }
        }
    }
}

fn render_header(character: &Row) -> Markup {
    html! {
        div.own-character {
            h2 {
                (character.name)
                @if let Some(owner) = &character.owner {
                    " "
                    small { (owner.name) "'s companion" }
                }
            }
            @if character.status == RowStatus::Holding {
                span.tag.tag-state { "holding" }
            }
            @if let Some(points) = character.ap {
                span.tag.tag-state { (points) " AP" }
            }
            (render_armor_class(character))
            (render_hit_points(character))
        }
    }
}

fn render_damage_form(handle: &str) -> Markup {
    let build_template = |kind| build_combatant_template(kind, handle, "n");
    html! {
        form.field-row data-line=(build_template(CommandKind::Damage)) {
            label.field.field-narrow {
                span { "Amount" }
                input name="n" inputmode="numeric" required autocomplete="off";
            }
            button.text-danger { "Damage" }
            button data-line=(build_template(CommandKind::Heal)) { "Heal" }
            button data-line=(build_template(CommandKind::Temp)) { "Temp" }
        }
    }
}

fn render_track_hit_points_form(handle: &str) -> Markup {
    html! {
        form.field-row data-line=(build_combatant_command(CommandKind::Set, handle)) {
            (render_number_field("Hit points", CombatantKey::Hp, None, Signedness::Unsigned))
            button { "Track them" }
        }
    }
}

fn render_effect_controls(character: &Row, rules: &Ruleset) -> Markup {
    let template = build_combatant_template(CommandKind::Effect, &character.id, "label");
    html! {
        form.field-row data-line=(template) {
            (render_name_field("Effect", "label", None))
            (TextField::for_number("Rounds", EffectKey::Rounds))
            @if has_turn_rules(rules) {
                (TextField::for_number("Value", EffectKey::Value))
            }
            button { "Add" }
        }
        div.field-row {
            @for effect in &character.effects {
                button data-line=(build_clear_command(&character.id, &effect.label)) {
                    "End " (effect.label)
                }
            }
        }
    }
}
