//! The form for the common house rules, and the preview of the ruleset that it produces.

use maud::{Markup, html};

use crate::api::paths::{RulesPagePath, RulesetUploadDialogPath};
use crate::limits;
use crate::rules::{BuiltIn, HouseRuleForm, Ruleset, Shelf, Side};
use crate::store::TableId;
use crate::web::pages::components::fields::{render_submit_row, render_table_field};
use crate::web::pages::components::rulesets::{render_rules_summary, render_ruleset_select};
use crate::web::pages::components::select::Select;
use crate::web::pages::text::format_sentence;

/// The id under which the preview is parsed. The saved ruleset gets its id from its name.
const PREVIEW_RULESET_ID: &str = "house-rules";

/// What every form of the page sends along with its own fields.
#[derive(Clone, Copy)]
pub struct FormContext<'a> {
    pub table_id: Option<TableId>,
    pub edited_ruleset_id: Option<&'a str>,
}

impl FormContext<'_> {
    fn render_page_fields(self) -> Markup {
        html! {
            (render_table_field(self.table_id))
            @if let Some(ruleset_id) = self.edited_ruleset_id {
                input type="hidden" name="edit" value=(ruleset_id);
            }
        }
    }

    /// An edited ruleset keeps its id, whatever it is called.
    pub fn render_upload_fields(self) -> Markup {
        html! {
            (self.render_page_fields())
            @if let Some(ruleset_id) = self.edited_ruleset_id {
                input type="hidden" name="source" value=(ruleset_id);
            }
        }
    }
}

pub fn render_house_rule_form(
    context: FormContext<'_>,
    base: &Ruleset,
    form: &HouseRuleForm,
) -> Markup {
    let built_in_rulesets = BuiltIn.list_metadata();
    let default_name = format!("Our {}", base.get_name());
    let pc_count = base.describe_count(Side::Pc);
    let npc_count = base.describe_count(Side::Enemy);
    html! {
        form #house-rule-form .panel action=(RulesPagePath) data-refresh {
            (context.render_page_fields())
            div.field-row {
                (render_ruleset_select("Start from", "extends", base.get_id(), &built_in_rulesets))
                (render_text_field("Call it", "name", &form.name, &default_name))
            }
            div.field-row {
                (render_text_field("A PC's count", "pc", &form.pc, &pc_count))
                (render_text_field("An NPC's count", "npc", &form.npc, &npc_count))
            }
            div.field-row {
                @for select in build_rule_selects(form) {
                    (select.with_selected_option())
                }
            }
        }
    }
}

fn render_text_field(label: &str, name: &str, value: &str, placeholder: &str) -> Markup {
    html! {
        label.field.field-wide {
            span { (label) }
            input
                name=(name)
                value=(value)
                placeholder=(placeholder)
                maxlength=(limits::MAX_NAME_CHARS)
                autocomplete="off"
                autocapitalize="off";
        }
    }
}

fn build_rule_selects(form: &HouseRuleForm) -> Vec<Select<'static>> {
    // An empty value leaves the rule as the base ruleset has it.
    let build_select = |label, name: &str, selected_value: &str| {
        Select::new(label, name)
            .with_selected(selected_value)
            .with_option("", "as in the game")
    };
    vec![
        build_select("First goes", "first", &form.first)
            .with_option("highest", "the highest")
            .with_option("lowest", "the lowest"),
        build_select("Counts are rolled", "rolled", &form.rolled)
            .with_option("once", "once a fight")
            .with_option("each-round", "every round"),
        build_select("Ties", "ties", &form.ties)
            .with_option("pcs first", "PCs win")
            .with_option("npcs first", "NPCs win")
            .with_option("roll d20", "a d20 each"),
        build_select("Holding a turn", "hold", &form.hold)
            .with_option("none", "is not allowed")
            .with_option("last-call", "until the round ends")
            .with_option("lapses", "until your next turn")
            .with_option("carries", "until it is used"),
        build_select("A readied action", "ready", &form.ready)
            .with_option("none", "is not allowed")
            .with_option("moves", "moves you")
            .with_option("stays", "leaves your place"),
        build_select("Surprise", "surprise", &form.surprise)
            .with_option("none", "does nothing")
            .with_option("round", "is a round of its own")
            .with_option("loses-turn", "costs the first turn")
            .with_option("worse-roll", "is a worse roll"),
    ]
}

/// This form is itself the preview, so `data-shown` makes the script save it without a dry run.
pub fn render_house_rule_preview(
    context: FormContext<'_>,
    base: &Ruleset,
    form: &HouseRuleForm,
) -> Markup {
    let file_text = form.build_ruleset_file(base);
    html! {
        form #house-rule-preview .panel
            data-refreshed
            data-upload=(RulesetUploadDialogPath)
            data-shown
        {
            (context.render_upload_fields())
            input #house-rule-text type="hidden" name="text" value=(file_text);
            @match Ruleset::parse(PREVIEW_RULESET_ID, &file_text) {
                Ok(rules) => {
                    h2 { (rules.get_name()) }
                    (render_rules_summary(&rules.summary()))
                    details {
                        summary { "As a file" }
                        pre { (file_text) }
                    }
                    (render_submit_row("Save these rules"))
                },
                Err(diagnostics) => {
                    div role="alert" {
                        @for diagnostic in &diagnostics.0 {
                            p.notice.text-danger { (format_sentence(&diagnostic.message)) }
                        }
                    }
                },
            }
        }
    }
}
