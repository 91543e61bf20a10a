//! The choice of a ruleset, and its summary.

use maud::{Markup, Render, html};

use super::select::Select;
use crate::rules::RulesetMetadata;

/// Renders a `<select>` of `rulesets`. It includes `selected_id` even if that file was deleted.
pub fn render_ruleset_select(
    label: &str,
    name: &str,
    selected_id: &str,
    rulesets: &[RulesetMetadata],
) -> Markup {
    let mut select = Select::new(label, name).with_selected(selected_id);
    for ruleset in rulesets {
        select.add_option(&ruleset.id, format_ruleset_label(ruleset, rulesets));
    }
    select.with_selected_option().render()
}

/// Returns the name of `ruleset`, with its id if another of `rulesets` has that name too.
pub fn format_ruleset_label(ruleset: &RulesetMetadata, rulesets: &[RulesetMetadata]) -> String {
    let RulesetMetadata { id, name, .. } = ruleset;
    if rulesets
        .iter()
        .any(|other| other.name == *name && other.id != *id)
    {
        format!("{name} ({id})")
    } else {
        name.clone()
    }
}

pub fn render_rules_summary(sentences: &[String]) -> Markup {
    html! {
        ul.rules-summary {
            @for sentence in sentences {
                li { (sentence) }
            }
        }
    }
}
