//! The fields that add defences and healing to a combatant.

use maud::{Markup, html};

use super::text_field::TextField;
use crate::rules::{CombatantKey, Ruleset};
use crate::web::pages::commands::format_argument_template;

/// The id of the `<datalist>` that [`render_damage_type_datalist`] renders.
pub const DAMAGE_TYPES_ID: &str = "damage-types";

pub fn render_damage_type_datalist(rules: &Ruleset) -> Markup {
    html! {
        datalist id=(DAMAGE_TYPES_ID) {
            @for damage_type in &rules.get_combat_rules().damage.types {
                option value=(damage_type) {}
            }
        }
    }
}

/// Renders a group of fields for each defence that `rules` has.
pub fn render_defence_fields(rules: &Ruleset) -> Markup {
    let immunity_field = TextField::new("Immune to", CombatantKey::Immune)
        .with_suggestions(DAMAGE_TYPES_ID)
        .into_list();
    html! {
        div.field-row {
            @if CombatantKey::Resist.is_available(rules) {
                (render_adjustment_fields("Resists", CombatantKey::Resist))
            }
            @if CombatantKey::Vulnerable.is_available(rules) {
                (render_adjustment_fields("Vulnerable to", CombatantKey::Vulnerable))
            }
        }
        div.field-row {
            @if CombatantKey::Immune.is_available(rules) { (immunity_field) }
            @if CombatantKey::Dr.is_available(rules) { (render_reduction_fields()) }
        }
        div.field-row {
            @if CombatantKey::FastHealing.is_available(rules) {
                (TextField::for_number("Fast healing", CombatantKey::FastHealing))
            }
            @if CombatantKey::Regeneration.is_available(rules) { (render_regeneration_fields()) }
        }
    }
}

fn render_adjustment_fields(label: &str, key: CombatantKey) -> Markup {
    let type_name = format!("{key}-type");
    let points_name = format!("{key}-points");
    let type_field = TextField::new(label, &type_name)
        .with_suggestions(DAMAGE_TYPES_ID)
        .with_missing_message("give a type of damage");
    html! {
        div.argument-fields
            data-argument=(format_argument_template(key, &[&type_name, &points_name]))
        {
            (type_field)
            (TextField::for_number("Points", &points_name))
        }
    }
}

fn render_reduction_fields() -> Markup {
    let points_field =
        TextField::for_number("DR", "dr-points").with_missing_message("give the points of DR");
    html! {
        div.argument-fields data-argument={ (CombatantKey::Dr) "={dr-points}/{dr-bypass}" } {
            (points_field)
            (TextField::new("Bypassed by", "dr-bypass").with_example("magic and silver"))
        }
    }
}

fn render_regeneration_fields() -> Markup {
    let field_names = ["regeneration-points", "regeneration-types"];
    let [points_name, types_name] = field_names;
    let points_field = TextField::for_number("Regeneration", points_name)
        .with_missing_message("give the hit points that it regains");
    html! {
        div.argument-fields
            data-argument=(format_argument_template(CombatantKey::Regeneration, &field_names))
        {
            (points_field)
            (TextField::new("Stopped by", types_name).with_example("acid, fire"))
        }
    }
}
