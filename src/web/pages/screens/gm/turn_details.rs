//! The lower part of the GM's turn panel: the GM's rolls, the pending checks, what has just
//! happened, and what applies to the active combatant.

use maud::{Markup, html};

use super::row::list_notes;
use super::turn_rolls::render_turn_rolls;
use crate::encounter::{CombatEvent, Event, EventData, EventKind};
use crate::table::GmSnapshot;
use crate::view::{GmRow, RowStatus};
use crate::web::pages::components::checks::render_check_list;
use crate::web::pages::components::counters::render_counters;
use crate::web::pages::components::effects::render_effect_summaries;
use crate::web::pages::components::life::render_cannot_act_notice;
use crate::web::pages::components::numbers::render_explanations;
use crate::web::pages::features::{has_stat_panel, has_turn_rules};

/// The log has the rest.
const MAX_LISTED_EVENTS: usize = 20;

pub fn render_turn_details(snapshot: &GmSnapshot) -> Markup {
    let view = snapshot.get_gm_view();
    let mut rows = view.order.iter();
    let active_row = rows.find(|row| row.status == RowStatus::Active);
    let active_details = active_row.map(|row| render_active_combatant(row, snapshot));
    let active_details = active_details.unwrap_or_default();
    let content = html! {
        (render_turn_rolls(snapshot))
        (render_check_list(&view.checks, snapshot.get_rules()))
        (render_events(snapshot))
        @if !active_details.0.is_empty() {
            div #active-details .stack-layout role="group" aria-label="Who is up" tabindex="0" {
                (active_details)
            }
        }
    };
    html! {
        @if !content.0.is_empty() {
            div #turn-details { (content) }
        }
    }
}

fn render_active_combatant(row: &GmRow, snapshot: &GmSnapshot) -> Markup {
    html! {
        (render_cannot_act_notice(row))
        @if !has_stat_panel(snapshot) {
            (render_counters(row))
        }
        (render_effect_summaries(row, snapshot.get_rules()))
        @if has_turn_rules(snapshot.get_rules()) {
            (render_explanations(row))
            @for note in list_notes(row) {
                p.note-text { (note) }
            }
        }
    }
}

/// Renders what has fired or ended in this turn, and the last command's hints.
fn render_events(snapshot: &GmSnapshot) -> Markup {
    let mut events: Vec<&Event> = snapshot.get_turn_events().iter().collect();
    events.retain(|event| !is_check_request(event) && !is_turn_roll(event, snapshot));
    for event in snapshot.get_command_events() {
        if event.get_kind() == EventKind::Hint && !events.contains(&event) {
            events.push(event);
        }
    }
    let omitted_count = events.len().saturating_sub(MAX_LISTED_EVENTS);
    html! {
        @if !events.is_empty() {
            div #turn-events .notice role="group" aria-label="What just happened" tabindex="0" {
                ol {
                    @for event in events.iter().skip(omitted_count) {
                        li { (event) }
                    }
                }
            }
        }
    }
}

/// Such an event is in the list of rolls.
fn is_turn_roll(event: &Event, snapshot: &GmSnapshot) -> bool {
    let mut rolls = snapshot.get_turn_rolls().iter();
    rolls.any(|roll| roll.event.get_data() == event.get_data())
}

/// A request is already in the list of checks, or else is followed by its result.
fn is_check_request(event: &Event) -> bool {
    let EventData::Combat { event, .. } = event.get_data() else {
        return false;
    };
    matches!(event, CombatEvent::CheckRequested { .. })
}
