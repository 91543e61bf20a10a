//! A combatant's current saves, and why its numbers differ from the printed ones.

use std::slice;

use maud::{Markup, html};

use crate::rules::Ruleset;
use crate::view::{NumberExplanation, Row};
use crate::web::pages::text::{capitalize_first_letter, format_signed};

const ARMOR_CLASS_KEY: &str = "ac";

/// Renders the known saves of `row`, in the order of `rules`.
pub fn render_saves(row: &Row, rules: &Ruleset) -> Markup {
    html! {
        @for key in rules.get_combat_rules().saves.keys() {
            @if let Some(&bonus) = row.saves.get(key) {
                span.save {
                    small { (capitalize_first_letter(key)) }
                    " "
                    b.is-changed[is_number_changed(row, key)] { (format_signed(bonus)) }
                    " "
                }
            }
        }
    }
}

pub fn render_armor_class(row: &Row) -> Markup {
    html! {
        @if let Some(armor_class) = row.ac {
            span.armor-class {
                small { "AC" }
                " "
                b.is-changed[is_number_changed(row, ARMOR_CLASS_KEY)] { (armor_class) }
            }
        }
    }
}

/// Renders the explanation of the armour class alone, which matters on other combatants' turns.
/// Being flat-footed is no reason to, because it has a tag and applies to everyone at first.
pub fn render_armor_class_explanation(row: &Row) -> Markup {
    let explanation = find_explanation(row, ARMOR_CLASS_KEY).filter(|explanation| {
        !row.flat_footed || !row.effects.is_empty() || !explanation.reminders.is_empty()
    });
    html! {
        @if let Some(explanation) = explanation {
            p.row-explanation { (render_explanation(row, slice::from_ref(explanation))) }
        }
    }
}

/// Renders each number of `row` that has changed or that has a reminder. Consecutive numbers with
/// the same explanation share a line.
pub fn render_explanations(row: &Row) -> Markup {
    let groups = row
        .explanations
        .chunk_by(|left, right| left.why == right.why && left.reminders == right.reminders);
    html! {
        @if !row.explanations.is_empty() {
            ul.number-explanations {
                @for group in groups {
                    li { (render_explanation(row, group)) }
                }
            }
        }
    }
}

/// Renders the labels of `group`, and the explanation that they share.
fn render_explanation(row: &Row, group: &[NumberExplanation]) -> Markup {
    let Some(explanation) = group.first() else {
        return Markup::default();
    };
    let labels: Vec<String> = group
        .iter()
        .map(|number| format_label(row, number))
        .collect();
    html! {
        b { (labels.join(", ")) }
        " " (explanation.why)
        @if !explanation.reminders.is_empty() {
            " "
            span.note-text { "(" (explanation.reminders.join("; ")) ")" }
        }
    }
}

/// A save's label can be the name of an ability score, so it is followed by "save".
fn format_label(row: &Row, number: &NumberExplanation) -> String {
    if row.saves.contains_key(&number.key) {
        format!("{} save", number.label)
    } else {
        number.label.clone()
    }
}

fn find_explanation<'a>(row: &'a Row, key: &str) -> Option<&'a NumberExplanation> {
    let mut explanations = row.explanations.iter();
    explanations.find(|explanation| explanation.key == key)
}

fn is_number_changed(row: &Row, key: &str) -> bool {
    find_explanation(row, key).is_some_and(|explanation| !explanation.why.is_empty())
}
