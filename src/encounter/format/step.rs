//! The unit of undo and of storage.

use std::mem;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::patch::{Patch, Patchable};
use crate::encounter::events::event::Event;
use crate::encounter::initiative::cursor::TurnCursor;
use crate::encounter::state::Encounter;
use crate::rules::Ruleset;
use crate::strings::is_default;

const TYPICAL_EVENT_BYTES: usize = size_of::<Event>() + 64;
/// A parsed ruleset is about this many times the size of its file.
const RULESET_BYTES_PER_SOURCE_BYTE: usize = 10;

/// The result of one command. It stores outcomes, so replaying it needs neither dice nor rules.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    #[serde(with = "super::saved_events", skip_serializing_if = "is_default")]
    events: Box<[Event]>,
    /// Whether the command only rolled dice, so that undo and redo pass over the step.
    #[serde(rename = "roll_only", skip_serializing_if = "is_default")]
    is_roll_only: bool,
    changes: Patch,
    /// The ruleset that the step selects. It is large and shared, so the caller saves it separately.
    #[serde(skip)]
    pub rules: Option<Arc<Ruleset>>,
}

impl Step {
    /// Collects the edits that a command made to `encounter`, as the step that reverts them.
    pub(in crate::encounter) fn take_from(
        encounter: &mut Encounter,
        previous_rules: Arc<Ruleset>,
    ) -> Self {
        let mut step = Self {
            events: mem::take(&mut encounter.events).into(),
            ..Self::default()
        };
        encounter.take_changes(&mut step.changes);
        if !Arc::ptr_eq(&previous_rules, &encounter.rules) {
            step.rules = Some(previous_rules);
        }
        step
    }

    /// Returns the events that the command emitted.
    pub fn get_events(&self) -> &[Event] {
        &self.events
    }

    /// Whether the command only rolled dice, so that undo and redo pass over the step.
    pub fn is_roll_only(&self) -> bool {
        self.is_roll_only && self.rules.is_none() && is_default(&self.changes)
    }

    pub(in crate::encounter) fn mark_roll_only(&mut self) {
        self.is_roll_only = true;
    }

    /// Returns the cursor that the step restores, if it changes the cursor.
    pub(in crate::encounter) fn get_cursor(&self) -> Option<&TurnCursor> {
        self.changes.cursor.as_deref()
    }

    /// Returns the step with `events` in place of its own.
    #[must_use]
    pub fn with_events(self, events: Vec<Event>) -> Self {
        let events = events.into();
        Self { events, ..self }
    }

    /// Estimates the memory of the step, for the limit on a fight's history.
    pub(in crate::encounter) fn estimate_size(&self) -> usize {
        let ruleset_size = self.rules.as_ref().map_or(0, |rules| {
            rules.get_source().len() * RULESET_BYTES_PER_SOURCE_BYTE
        });
        size_of::<Self>()
            + self.events.len() * TYPICAL_EVENT_BYTES
            + self.changes.estimate_size()
            + ruleset_size
    }

    /// Applies the step to `encounter`, and turns the step into its inverse.
    pub(in crate::encounter) fn swap_with(&mut self, encounter: &mut Encounter) {
        encounter.swap_changes(&mut self.changes);
        if let Some(rules) = &mut self.rules {
            mem::swap(rules, &mut encounter.rules);
        }
    }
}

impl Encounter {
    /// Returns the step that builds this encounter from an empty one.
    pub fn to_step(&self) -> Step {
        let mut step = Step {
            rules: Some(Arc::clone(&self.rules)),
            ..Step::default()
        };
        self.write_state(&mut step.changes);
        step
    }

    /// Rebuilds an encounter from the result of [`to_step`](Self::to_step).
    pub fn from_step(mut step: Step) -> Self {
        let mut encounter = Self::default();
        step.swap_with(&mut encounter);
        encounter
    }
}
