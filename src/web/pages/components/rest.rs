//! The controls that let time pass between fights.

use maud::{Markup, html};
use strum::VariantArray;

use crate::encounter::{RestKind, TimeUnit};
use crate::syntax::{CommandKind, CommandLine};
use crate::web::pages::commands::{Placeholder, build_field_template};

pub fn render_rest_controls() -> Markup {
    let wait_template = build_field_template(CommandKind::Wait, "duration")
        .with_argument(Placeholder::Quoted("unit"));
    let build_rest_command = |kind| CommandLine::new(CommandKind::Rest).with_argument(kind);
    html! {
        details #wait .dropdown {
            summary data-key="w" { "Wait" }
            form data-line=(wait_template) {
                input
                    name="duration"
                    inputmode="numeric"
                    required
                    autocomplete="off"
                    aria-label="How long to wait"
                    placeholder="10";
                select name="unit" data-kept aria-label="Unit of time" {
                    @for &unit in TimeUnit::VARIANTS {
                        option selected[unit == TimeUnit::Minutes] { (unit) }
                    }
                }
                button.button-primary { "Let it pass" }
            }
        }
        button #short-rest data-line=(build_rest_command(RestKind::Short)) { "Short rest" }
        button #long-rest data-line=(build_rest_command(RestKind::Long)) { "Long rest" }
    }
}
