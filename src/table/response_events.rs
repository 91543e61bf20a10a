//! The events that are reported in response to a command.

use crate::encounter::{Command, Encounter, Event, EventKind};
use crate::view::get_undo_label;

/// Returns the events to report for `command`, given the `events` that applying it returned.
///
/// Undo and redo return the events of the command that they affected. One summary replaces those.
pub(crate) fn build_response_events(command: &Command, events: &[Event]) -> Vec<Event> {
    let action = match command {
        Command::Undo => "Undone",
        Command::Redo => "Redone",
        _ => return events.to_vec(),
    };
    let text = format!("{action}: {}", get_undo_label(events));
    vec![Event::from_text(EventKind::Setup, text)]
}

/// Returns what a command added to the public log, given its `events` and the `encounter` after it.
///
/// The table sees some events while a hidden turn delays them. Those are reported when it sees
/// them, so `reported_events` must be the anticipated events of the state before the command.
pub(crate) fn build_public_response_events(
    events: &[Event],
    encounter: &Encounter,
    reported_events: &[Event],
) -> Vec<Event> {
    let mut public_events: Vec<Event> = events.iter().filter_map(Event::to_public).collect();
    public_events.extend(encounter.list_anticipated_events());
    for reported_event in reported_events {
        if let Some(index) = public_events
            .iter()
            .position(|event| event == reported_event)
        {
            public_events.remove(index);
        }
    }
    public_events
}
