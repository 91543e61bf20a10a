//! A combatant's effects, as tags and as a list that says what each does.

use maud::{Markup, html};

use crate::rules::Ruleset;
use crate::view::{EffectView, Row};

/// Renders the label and the value of `effect`, and the time that it has left.
pub fn render_effect_name(effect: &EffectView) -> Markup {
    html! {
        (effect.label)
        @if let Some(value) = effect.value { " " (value) }
        @if effect.gm_only { " (GM only)" }
        @if let Some(remaining) = &effect.remaining {
            " "
            small { (remaining) }
        }
    }
}

/// Renders those effects of `row` that have a summary in `rules` or a trigger, and what the
/// combatant concentrates on.
pub fn render_effect_summaries(row: &Row, rules: &Ruleset) -> Markup {
    let mut items = Vec::new();
    for effect in &row.effects {
        let summary = rules.find_effect(&effect.label);
        let summary = summary.map_or("", |effect| &effect.rules.summary);
        if !summary.is_empty() || !effect.triggers.is_empty() {
            items.push(render_summary_item(effect, summary));
        }
    }
    if let Some(label) = &row.concentrating {
        items.push(html! {
            li { b { "Concentrating" } " on " (label) }
        });
    }
    html! {
        @if !items.is_empty() {
            ul.effect-summaries {
                @for item in items { (item) }
            }
        }
    }
}

fn render_summary_item(effect: &EffectView, summary: &str) -> Markup {
    html! {
        li {
            b { (render_effect_name(effect)) }
            " — " (summary)
            @for trigger in &effect.triggers {
                " "
                span.tag { (trigger) }
            }
        }
    }
}
