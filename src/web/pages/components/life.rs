//! How close to death a combatant is, and whether it can act.

use maud::{Markup, html};

use crate::encounter::Life;
use crate::syntax::CommandKind;
use crate::view::{Row, RowStatus};
use crate::web::pages::commands::build_combatant_command;

/// Returns whether `row` is dying and still takes turns. An NPC that is out needs no alarm.
pub fn is_dying(row: &Row) -> bool {
    row.life == Some(Life::Dying) && row.status != RowStatus::Out
}

/// Renders the life state of `row` unless that is `ok`, and its nonlethal damage.
pub fn render_life_tags(row: &Row) -> Markup {
    html! {
        @match row.life {
            None | Some(Life::Ok) => {},
            Some(_) if is_dying(row) => {
                span.tag.tag-dying { "dying" (render_dying_progress(row)) }
            },
            Some(life) => span.tag.tag-life { (life) },
        }
        @if let Some(nonlethal @ 1..) = row.nonlethal {
            span.tag.tag-state { (nonlethal) " nonlethal" }
        }
    }
}

/// Renders a banner for each dying combatant among `rows`.
pub fn render_dying_alerts<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Markup {
    let dying_rows = rows
        .into_iter()
        .filter(|row| is_dying(row) && row.turn <= 1);
    let alerts: Vec<Markup> = dying_rows.map(render_dying_alert).collect();
    html! {
        @if !alerts.is_empty() {
            div.dying-alerts role="status" {
                @for alert in alerts { (alert) }
            }
        }
    }
}

fn render_dying_alert(row: &Row) -> Markup {
    html! {
        p { (row.name) " is dying" (render_dying_progress(row)) }
    }
}

/// Renders what follows the word "dying": the dying value or the tally of death saves, if any.
fn render_dying_progress(row: &Row) -> Markup {
    html! {
        @if let Some(value) = row.dying { " " (value) }
        @if let Some((success_count, failure_count)) = row.death_successes.zip(row.death_failures) {
            ": "
            span.death-save-tally { (success_count) " passed, " (failure_count) " failed" }
        }
    }
}

/// Renders the button for another's first aid, if `row` is dying.
pub fn render_stabilize_button(row: &Row) -> Markup {
    html! {
        @if row.life == Some(Life::Dying) {
            button.tag.tag-state
                data-line=(build_combatant_command(CommandKind::Stabilize, &row.id))
                aria-label={ "Stabilize " (row.name) }
            {
                "Stabilize"
            }
        }
    }
}

/// Renders why `row` cannot act, if it cannot.
pub fn render_cannot_act_notice(row: &Row) -> Markup {
    html! {
        @if let Some(condition) = &row.cannot_act {
            p.notice.cannot-act { (row.name) " cannot act: " (condition) }
        }
    }
}
