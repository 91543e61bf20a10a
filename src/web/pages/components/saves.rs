//! The fields that give a save and its DC.

use std::fmt::Display;

use maud::{Markup, html};

use super::text_field::TextField;
use crate::rules::Ruleset;
use crate::web::pages::commands::format_argument_template;

/// Renders the optional argument `key=KIND:DC`, if `rules` has saves.
pub fn render_save_fields(label: &str, key: impl Display, rules: &Ruleset) -> Markup {
    let saves = &rules.get_combat_rules().saves;
    let template = format_argument_template(key, &["save-kind", "save-dc"]);
    html! {
        @if !saves.is_empty() {
            div.argument-fields data-argument=(template) {
                label.field {
                    span { (label) }
                    select name="save-kind" data-missing="choose which save it is" {
                        option value="" { "none" }
                        @for (key, save) in saves {
                            option value=(key) { (save.label) }
                        }
                    }
                }
                (TextField::for_number("DC", "save-dc").with_missing_message("the save needs a DC"))
            }
        }
    }
}
