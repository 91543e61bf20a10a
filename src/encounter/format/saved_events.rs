//! The saved form of a step's events: their kind, their text, and their text for the table.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::encounter::events::data::{EventData, EventKind};
use crate::encounter::events::event::Event;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedEvent {
    kind: EventKind,
    text: String,
    /// Absent if the event is for the GM alone, and empty if the table sees `text` itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    public: Option<String>,
}

impl From<&Event> for SavedEvent {
    fn from(event: &Event) -> Self {
        let text = event.to_string();
        let mut public = event.get_public_data().map(EventData::to_string);
        if let Some(public_text) = &mut public
            && *public_text == text
        {
            public_text.clear();
        }
        Self {
            kind: event.get_kind(),
            text,
            public,
        }
    }
}

impl From<SavedEvent> for Event {
    fn from(SavedEvent { kind, text, public }: SavedEvent) -> Self {
        let public_data = public.map(|public_text| EventData::Text {
            kind,
            text: if public_text.is_empty() {
                text.clone()
            } else {
                public_text
            },
        });
        Self::new(EventData::Text { kind, text }, public_data)
    }
}

pub(super) fn serialize<S: Serializer>(events: &[Event], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(events.iter().map(SavedEvent::from))
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Box<[Event]>, D::Error> {
    let saved_events = Vec::<SavedEvent>::deserialize(deserializer)?;
    Ok(saved_events.into_iter().map(Event::from).collect())
}
