//! What a combatant has done in this encounter. Part of the saved format.

use serde::{Deserialize, Serialize};

use crate::strings::is_default;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CombatantActivity {
    /// The number of turns that have started.
    #[serde(rename = "turns")]
    pub turn_count: u32,
    #[serde(rename = "acted")]
    pub has_acted: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub readied: Option<ReadiedAction>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "(u8, String)", into = "(u8, String)")]
pub(crate) struct ReadiedAction {
    /// The turn in which the action was readied.
    pub turn_index: u8,
    pub note: String,
}

impl From<(u8, String)> for ReadiedAction {
    fn from((turn_index, note): (u8, String)) -> Self {
        Self { turn_index, note }
    }
}

impl From<ReadiedAction> for (u8, String) {
    fn from(action: ReadiedAction) -> Self {
        (action.turn_index, action.note)
    }
}
