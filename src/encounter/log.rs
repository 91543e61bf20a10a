//! The parts of a fight's log that the screens show.

use super::events::data::EventKind;
use super::events::event::Event;
use super::history::Fight;
use super::state::Encounter;

/// The number of commands that [`Fight::list_turn_events`] looks back.
const MAX_TURN_COMMANDS: usize = 50;

impl Encounter {
    /// Lists the public events that the table has seen ahead of the real state, such as the end
    /// of an effect at the turn that follows a hidden one.
    pub fn list_anticipated_events(&self) -> Vec<Event> {
        let public_state = self.to_public_state();
        public_state
            .events
            .iter()
            .filter_map(Event::to_public)
            .collect()
    }
}

impl Fight {
    /// Lists the last `limit` events that the table may see, oldest first.
    pub fn list_public_log(&self, limit: usize) -> Vec<Event> {
        // During a hidden turn, the table has seen the transitions that lead to the next visible one.
        let public_state = self.encounter().to_public_state();
        let events = self
            .list_command_events()
            .flatten()
            .chain(&public_state.events);
        let mut log: Vec<Event> = events
            .rev()
            .filter_map(Event::to_public)
            .take(limit)
            .collect();
        log.reverse();
        log
    }

    /// Lists what the program has done or rolled since the last turn ended, oldest first.
    ///
    /// A command whose only event repeats what was typed is left out.
    pub fn list_turn_events(&self) -> Vec<&Event> {
        let cursor = self.encounter().get_cursor();
        let mut turn_events = Vec::new();
        for step in self.list_undo_steps().iter().rev().take(MAX_TURN_COMMANDS) {
            let events = step.get_events();
            let is_only_echo = matches!(events, [event] if event.get_kind() != EventKind::Check);
            if !is_only_echo {
                turn_events.extend(events.iter().rev().filter(|event| {
                    use EventKind::*;
                    matches!(event.get_kind(), Health | Effect | Check | Hint)
                }));
            }
            if step
                .get_cursor()
                .is_some_and(|old_cursor| !old_cursor.is_at_same_turn(cursor))
            {
                break;
            }
        }
        turn_events.reverse();
        turn_events
    }
}
