//! A combatant's counters, as pips that spend a use when they are pressed.

use maud::{Markup, html};

use crate::syntax::{CommandKind, CommandLine};
use crate::view::{CounterView, Row};
use crate::web::pages::commands::build_combatant_command;

/// A counter with more uses is shown as a fraction.
const MAX_PIP_COUNT: i32 = 8;

/// The combatant that counters belong to.
#[derive(Clone, Copy)]
pub struct CounterOwner<'a> {
    pub handle: &'a str,
    pub name: &'a str,
}

impl<'a> From<&'a Row> for CounterOwner<'a> {
    fn from(row: &'a Row) -> Self {
        Self {
            handle: &row.id,
            name: &row.name,
        }
    }
}

/// Renders `counter` as a tag that spends one use.
pub fn render_counter_tag(row: &Row, counter: &CounterView) -> Markup {
    render_use_button(row.into(), counter, Some("tag tag-state"))
}

pub fn render_counters(row: &Row) -> Markup {
    render_counter_list(row.into(), &row.counters)
}

/// Renders each of `counters` with its reset, and buttons that spend and return one use.
pub fn render_counter_list(owner: CounterOwner<'_>, counters: &[CounterView]) -> Markup {
    html! {
        @if !counters.is_empty() {
            ul.counter-list {
                @for counter in counters {
                    li {
                        (render_use_button(owner, counter, None))
                        button.button-icon
                            data-line=(build_use_command(owner, counter).with_argument(-1))
                            disabled[counter.left >= counter.max]
                            aria-label={ "Give back " (counter.label) ": " (owner.name) }
                            title="Give one back"
                        {
                            "+"
                        }
                        small { (counter.reset) }
                    }
                }
            }
        }
    }
}

pub fn render_pips(counter: &CounterView) -> Markup {
    let CounterView { left, max, .. } = *counter;
    html! {
        span.pips {
            @if max > MAX_PIP_COUNT {
                (left) "/" (max)
            } @else {
                @for index in 0..max {
                    (if index < left { "●" } else { "○" })
                }
            }
        }
    }
}

fn build_use_command(owner: CounterOwner<'_>, counter: &CounterView) -> CommandLine {
    build_combatant_command(CommandKind::Use, owner.handle).with_argument(&counter.label)
}

fn render_use_button(
    owner: CounterOwner<'_>,
    counter: &CounterView,
    class: Option<&str>,
) -> Markup {
    let CounterView { left, max, .. } = *counter;
    html! {
        button
            class=[class]
            data-line=(build_use_command(owner, counter))
            disabled[left <= 0]
            aria-label={ "Use " (counter.label) ", " (left) " of " (max) " left: " (owner.name) }
        {
            (counter.label)
            (render_pips(counter))
        }
    }
}
