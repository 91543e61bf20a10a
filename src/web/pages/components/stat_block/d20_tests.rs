//! The abilities, saves and skills of a stat block.

use maud::{Markup, html};

use super::context::Context;
use crate::syntax::CommandKind;
use crate::view::TestView;
use crate::web::pages::commands::build_combatant_command;
use crate::web::pages::text::format_signed;

pub(super) fn render_d20_tests(context: Context<'_>) -> Markup {
    let view = context.view;
    html! {
        @if !view.abilities.is_empty() {
            div.stat-abilities role="group" aria-label="Abilities" {
                @for ability in &view.abilities { (render_test(context, ability)) }
            }
        }
        @if !view.saves.is_empty() {
            p.stat-tests {
                strong { "Saves" }
                @for save in &view.saves { " " (render_test(context, save)) }
            }
        }
        @if !view.skills.is_empty() {
            p.stat-tests {
                strong { "Skills" }
                @for skill in &view.skills {
                    " " (render_test(context, skill))
                    @if !skill.reminders.is_empty() {
                        " " small { "(" (skill.reminders.join("; ")) ")" }
                    }
                }
            }
        }
        (render_explanations(context))
    }
}

fn render_test(context: Context<'_>, test: &TestView) -> Markup {
    let command =
        build_combatant_command(CommandKind::Test, &context.view.id).with_argument(&test.keyword);
    let content = html! {
        span {
            (test.label)
            @if let Some(score) = test.score { " " (score) }
        }
        " "
        b.is-changed[!test.why.is_empty()] { (format_signed(test.modifier)) }
    };
    context.render_roll(&command, &test.why, &content)
}

/// One condition can change every test, so the list is collapsed. A touch screen has no tooltips.
fn render_explanations(context: Context<'_>) -> Markup {
    let view = context.view;
    let mut lines = Vec::new();
    for save in &view.saves {
        lines.extend(format_explanation(
            &format!("{} save", save.label),
            save,
            &save.reminders,
        ));
    }
    for ability in &view.abilities {
        lines.extend(format_explanation(
            &ability.label,
            ability,
            &ability.reminders,
        ));
    }
    for skill in &view.skills {
        lines.extend(format_explanation(&skill.label, skill, &[]));
    }
    html! {
        @if !lines.is_empty() {
            details.stat-why {
                summary { "What changes these rolls" }
                ul { @for line in lines { li { (line) } } }
            }
        }
    }
}

/// Returns `None` if `test` is as printed and there are no `reminders`.
fn format_explanation(label: &str, test: &TestView, reminders: &[String]) -> Option<String> {
    let mut reasons = vec![test.why.as_str()];
    reasons.extend(reminders.iter().map(String::as_str));
    reasons.retain(|reason| !reason.is_empty());
    (!reasons.is_empty()).then(|| format!("{label}: {}", reasons.join("; ")))
}
