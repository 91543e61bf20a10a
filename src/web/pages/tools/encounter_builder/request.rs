//! What the builder's script posts.

use serde::{Deserialize, Serialize};

use crate::library::{GroupDraft, ItemReference};
use crate::limits::MAX_COMBATANTS;
use crate::rules::PartyLevels;
use crate::strings::parse_integer;

#[derive(Deserialize)]
pub struct DraftRequest {
    pub draft: GroupDraft,
    #[serde(default)]
    pub party: PartyFields,
    pub action: DraftAction,
}

/// What to do with a draft before it is rendered.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DraftAction {
    Refresh,
    Add(ItemReference),
    AddEvent,
    Save,
    SaveCopy,
}

impl DraftAction {
    /// Formats the value of a button's `data-action`.
    pub fn format_json(self) -> String {
        serde_json::to_string(&self).unwrap_or_default()
    }
}

/// The party that the GM describes if the table does not know its levels, as typed.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct PartyFields {
    pub size: String,
    pub level: String,
}

impl PartyFields {
    /// Returns `None` unless both fields are valid.
    pub fn parse_levels(&self) -> Option<PartyLevels> {
        let size = self.size.trim().parse().ok();
        let size = size.filter(|&size| size <= MAX_COMBATANTS)?;
        PartyLevels::new(vec![parse_integer(self.level.trim())?; size])
    }
}
