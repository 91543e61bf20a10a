//! The form that adds a combatant, with a field for each stat of the ruleset.
//!
//! The stylesheet displays a `.field-group` only while a side that it applies to is selected.

use maud::{Markup, html};
use strum::VariantArray;

use crate::api::paths::{AddCombatantDialogPath, LibraryPickerPath};
use crate::web::pages::features::has_turn_rules;

use super::fields::{Signedness, render_checkbox, render_number_field};
use super::text_field::TextField;
use crate::limits;
use crate::rules::schema::StatScope;
use crate::rules::{CombatantKey, Ruleset, Side, Stat};
use crate::store::TableId;
use crate::syntax::{CommandKind, CommandLine};
use crate::web::pages::commands::{Placeholder, build_field_template};
use crate::web::pages::text::get_side_label;

/// Renders the one-line form of the GM's screen.
pub fn render_add_form(table_id: TableId, rules: &Ruleset) -> Markup {
    html! {
        form #add-combatant .add-form.panel
            data-line=(build_add_template())
            aria-label="Add a combatant"
        {
            div.field-row {
                (render_side_choice())
                @if has_turn_rules(rules) {
                    button type="button" data-open=(AddCombatantDialogPath { table_id }) data-key="m" {
                        "With more…"
                    }
                }
                button type="button" data-open=(LibraryPickerPath { table_id }) data-key="l" {
                    "From the library"
                }
            }
            div.field-row {
                label.field.field-wide {
                    span { "Name" }
                    input
                        name="name"
                        data-key="a"
                        required
                        maxlength=(limits::MAX_NAME_CHARS)
                        autocomplete="off";
                }
                (render_basic_fields(rules))
                button.button-primary { "Add" }
            }
        }
    }
}

pub fn build_add_template() -> CommandLine {
    build_field_template(CommandKind::Add, "side").with_argument(Placeholder::Quoted("name"))
}

/// Lists the stats that [`render_basic_fields`] has a field for.
pub fn list_basic_stats(rules: &Ruleset) -> impl Iterator<Item = &Stat> {
    rules.list_stats().filter(|stat| !stat.on_request)
}

pub fn render_side_choice() -> Markup {
    html! {
        fieldset.segmented-control {
            legend.visually-hidden { "Side" }
            @for &side in Side::VARIANTS {
                label {
                    input type="radio" name="side" value=(side) checked[side == Side::Pc] data-kept;
                    span { (get_side_label(side)) }
                }
            }
        }
    }
}

pub fn render_basic_fields(rules: &Ruleset) -> Markup {
    html! {
        @for stat in list_basic_stats(rules) {
            (render_stat_group(stat))
        }
        (render_built_in_groups())
    }
}

fn render_stat_group(stat: &Stat) -> Markup {
    let scope_class = match stat.scope {
        StatScope::All => "field-group-creature",
        StatScope::Pc => "field-group-pc",
        StatScope::Npc => "field-group-npc",
    };
    html! {
        div class={ "field-group " (scope_class) } {
            (render_number_field(&stat.label, &stat.key, None, Signedness::from_stat(stat)))
        }
    }
}

/// Renders the fields that every ruleset has.
fn render_built_in_groups() -> Markup {
    html! {
        div.field-group.field-group-event {
            (render_number_field("Count", CombatantKey::Count, None, Signedness::Signed))
        }
        div.field-group.field-group-creature {
            (TextField::for_formula("HP", CombatantKey::Hp))
            (render_number_field("AC", CombatantKey::Ac, None, Signedness::Unsigned))
        }
        div.field-group.field-group-npc {
            label.field.field-narrow {
                span { "How many" }
                input name="copies" data-prefix="x" inputmode="numeric" autocomplete="off";
            }
            (render_checkbox("Hidden", CombatantKey::Hidden, false))
        }
    }
}
