//! An event with its version for the table, and its serialized forms.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::data::{EventData, EventKind};

/// One line of the log. `Display` formats its text.
///
/// Only the kind and the text are serialized, and events are equal if those are. A deserialized
/// event has [`EventData::Text`].
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "EventRecord", into = "EventRecord")]
pub struct Event {
    data: EventData,
    /// What the table learns of the event, if anything.
    public_data: Option<Box<EventData>>,
}

impl Event {
    pub(in crate::encounter) fn new(data: EventData, public_data: Option<EventData>) -> Self {
        let public_data = public_data.map(Box::new);
        Self { data, public_data }
    }

    /// Creates an event for the GM that has no typed content.
    pub fn from_text(kind: EventKind, text: impl Into<String>) -> Self {
        let text = text.into();
        Self::new(EventData::Text { kind, text }, None)
    }

    pub fn get_data(&self) -> &EventData {
        &self.data
    }

    pub fn into_data(self) -> EventData {
        self.data
    }

    pub fn get_kind(&self) -> EventKind {
        self.data.get_kind()
    }

    /// Returns the event as the table may see it, or `None` if it is for the GM alone.
    pub fn to_public(&self) -> Option<Self> {
        Some(Self {
            data: self.public_data.as_deref()?.clone(),
            public_data: self.public_data.clone(),
        })
    }

    pub(in crate::encounter) fn get_public_data(&self) -> Option<&EventData> {
        self.public_data.as_deref()
    }
}

impl fmt::Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.data.fmt(formatter)
    }
}

impl PartialEq for Event {
    fn eq(&self, other: &Self) -> bool {
        self.get_kind() == other.get_kind() && self.to_string() == other.to_string()
    }
}

impl Eq for Event {}

/// The JSON form of an [`Event`].
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EventRecord {
    kind: EventKind,
    text: String,
}

impl From<Event> for EventRecord {
    fn from(event: Event) -> Self {
        Self {
            kind: event.get_kind(),
            text: event.to_string(),
        }
    }
}

impl From<EventRecord> for Event {
    fn from(record: EventRecord) -> Self {
        Self::from_text(record.kind, record.text)
    }
}
