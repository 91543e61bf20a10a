//! The controls that answer pending checks.

use std::hash::BuildHasher;

use maud::{Markup, html};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::encounter::CheckOutcome;
use crate::rules::Ruleset;
use crate::syntax::{CommandKind, CommandLine, keywords};
use crate::view::CheckView;
use crate::web::pages::commands::{Placeholder, build_combatant_command};
use crate::web::pages::text::format_signed;

/// The number of combatants whose checks the GM's list shows. It bounds the size of the fragment.
const MAX_LISTED_ROLLERS: usize = 30;

/// One combatant's checks. Only the oldest can be answered.
struct CheckQueue<'a> {
    oldest: &'a CheckView,
    later: Vec<&'a CheckView>,
}

/// Renders the GM's list of `checks`, with one line of controls for each combatant.
pub fn render_check_list(checks: &[CheckView], rules: &Ruleset) -> Markup {
    let queues = group_checks_by_roller(checks);
    html! {
        @if !queues.is_empty() {
            div #checks role="group" aria-label="Checks" {
                @for (index, queue) in queues.iter().take(MAX_LISTED_ROLLERS).enumerate() {
                    (render_check_entry(queue, rules, (index == 0).then_some("p")))
                }
                @if queues.len() > MAX_LISTED_ROLLERS {
                    p.help-text { "And " (queues.len() - MAX_LISTED_ROLLERS) " more." }
                }
            }
        }
    }
}

/// Renders a player's `checks`, with a button for each face. Only the first panel starts open.
pub fn render_check_pickers(checks: &[CheckView], rules: &Ruleset) -> Markup {
    html! {
        @for (index, queue) in group_checks_by_roller(checks).iter().enumerate() {
            @let check = queue.oldest;
            details.panel.check-picker id=(format_check_id(check)) open[index == 0] {
                summary { (render_description(queue)) }
                div.face-picker {
                    @for face in 1..=check.sides {
                        button data-line=(build_check_command(check).with_argument(face)) { (face) }
                    }
                }
                div.check-answers {
                    form.check-form data-line=(build_check_command(check)) {
                        (render_total_input(check))
                        (render_submit_button(check, "Roll for me"))
                    }
                    (render_outcome_buttons(check, rules))
                }
            }
        }
    }
}

fn group_checks_by_roller(checks: &[CheckView]) -> Vec<CheckQueue<'_>> {
    let mut queues: Vec<CheckQueue<'_>> = Vec::new();
    let mut indices_by_handle = FxHashMap::default();
    for check in checks {
        let index = *indices_by_handle.entry(&check.id).or_insert(queues.len());
        match queues.get_mut(index) {
            Some(queue) => queue.later.push(check),
            None => queues.push(CheckQueue {
                oldest: check,
                later: Vec::new(),
            }),
        }
    }
    queues
}

/// The id differs for another cause, so that a half-typed die never answers the wrong check.
fn format_check_id(check: &CheckView) -> String {
    let hash = FxBuildHasher.hash_one((&check.kind, &check.cause));
    format!("check{}-{hash:x}", check.id)
}

fn build_check_command(check: &CheckView) -> CommandLine {
    build_combatant_command(CommandKind::Check, &check.id)
}

fn render_check_entry(queue: &CheckQueue<'_>, rules: &Ruleset, key: Option<&str>) -> Markup {
    let check = queue.oldest;
    let template = build_check_command(check).with_argument(Placeholder::Raw("faces"));
    html! {
        div.check-entry id=(format_check_id(check)) {
            (render_description(queue))
            div.check-answers {
                form.check-form data-line=(template) {
                    span data-either="give the die or the total, not both" {
                        input
                            name="faces"
                            data-digits
                            data-key=[key]
                            inputmode="numeric"
                            autocomplete="off"
                            aria-label={ "Die for " (check.roller_name) "'s check" }
                            placeholder="die";
                        (render_total_input(check))
                    }
                    (render_submit_button(check, "Roll"))
                }
                (render_outcome_buttons(check, rules))
            }
        }
    }
}

fn render_description(queue: &CheckQueue<'_>) -> Markup {
    let check = queue.oldest;
    html! {
        span.check-description {
            strong {
                (check.roller_name) ": " (check.label)
                @if let Some(dc) = check.dc { ", DC " (dc) }
            }
            " "
            small {
                (check.dice)
                @if check.modifier != 0 { (format_signed(check.modifier)) }
                @if !check.cause.is_empty() { " · " (check.cause) }
                @if let Some(next_check) = queue.later.first() { " · then " (next_check.label) }
                @if queue.later.len() > 1 { " and " (queue.later.len() - 1) " more" }
            }
        }
    }
}

fn render_total_input(check: &CheckView) -> Markup {
    html! {
        input
            name="total"
            data-digits
            inputmode="numeric"
            autocomplete="off"
            aria-label={ "Total for " (check.roller_name) "'s check" }
            placeholder="total";
    }
}

/// One button sends a typed number or else asks for the program's die, so that the program's die
/// can never replace a typed one. The stylesheet displays the label that applies.
fn render_submit_button(check: &CheckView, roll_label: &str) -> Markup {
    html! {
        button.check-submit {
            span.when-empty { (roll_label) }
            span.when-typed { "Enter" }
            span.visually-hidden { ": " (check.roller_name) }
        }
    }
}

fn render_outcome_buttons(check: &CheckView, rules: &Ruleset) -> Markup {
    let has_degrees = rules.get_combat_rules().checks.critical_margin.is_some();
    let render_button = |label: &str, answer: &str| {
        html! {
            button
                data-line=(build_check_command(check).with_argument(answer))
                aria-label={ (label) ": " (check.roller_name) }
            {
                (label)
            }
        }
    };
    html! {
        (render_button("Pass", CheckOutcome::Pass.into()))
        (render_button("Fail", CheckOutcome::Fail.into()))
        @if has_degrees {
            (render_button("Crit pass", CheckOutcome::CriticalPass.into()))
            (render_button("Crit fail", CheckOutcome::CriticalFail.into()))
        }
        (render_button("Skip", keywords::CHECK_SKIP))
    }
}
