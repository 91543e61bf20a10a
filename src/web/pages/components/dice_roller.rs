//! The controls that roll dice for the log.

use maud::{Markup, html};

use crate::syntax::{CommandKind, CommandLine};
use crate::web::pages::commands::build_field_template;

const COMMON_DICE: [&str; 7] = ["d4", "d6", "d8", "d10", "d12", "d20", "d100"];

pub fn render_dice_roller() -> Markup {
    html! {
        div.dice-roller {
            form data-line=(build_field_template(CommandKind::Dice, "formula")) {
                input
                    name="formula"
                    required
                    autocomplete="off"
                    autocapitalize="off"
                    aria-label="Dice to roll"
                    placeholder="2d6+3";
                button.button-primary { "Roll them" }
            }
            @for die in COMMON_DICE {
                button data-line=(CommandLine::new(CommandKind::Dice).with_argument(die)) { (die) }
            }
        }
    }
}
