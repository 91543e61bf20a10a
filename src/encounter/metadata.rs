//! Encounter-wide state that changes rarely. These types are part of the saved format.

use serde::{Deserialize, Serialize};

use super::ids::CombatantId;
use super::initiative::cursor::Team;
use crate::rules::schema::HoldWarning;
use crate::strings::is_default;

/// Flags and id counters.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct EncounterMetadata {
    /// A round has begun on this order, so it now changes by insertion and is never sorted.
    #[serde(rename = "sorted")]
    pub is_order_set: bool,
    /// The order was set for this round, and no turn command has been applied since.
    #[serde(rename = "untouched")]
    pub is_round_unmodified: bool,
    /// A visible combatant has acted, which reveals a secret order.
    #[serde(rename = "revealed")]
    pub has_first_action: bool,
    /// Where turns are picked, the team that took the first turn.
    #[serde(rename = "starter", skip_serializing_if = "is_default")]
    pub starting_team: Option<Team>,
    /// This is a surprise round that only hidden combatants cause, and only they take turns in.
    #[serde(rename = "concealed", skip_serializing_if = "is_default")]
    pub is_round_concealed: bool,
    /// Such a round is over, so there can be no other surprise round.
    #[serde(rename = "was_concealed", skip_serializing_if = "is_default")]
    pub has_had_concealed_round: bool,
    /// Only hidden combatants have been added since the last fight ended in this round, so the
    /// table still sees that fight as over.
    #[serde(rename = "concealed_setup", skip_serializing_if = "is_default")]
    pub publicly_ended_round: Option<u32>,
    /// The name of the prepared encounter that the fight came from.
    #[serde(rename = "name", skip_serializing_if = "is_default")]
    pub fight_name: Option<String>,
    last_id: u32,
    last_handles: HandleCounters,
}

/// Visible combatants count up from 1 and hidden ones down from -1, so that a gap in the visible
/// handles never reveals a hidden combatant.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
struct HandleCounters {
    visible: i32,
    hidden: i32,
}

impl From<[i32; 2]> for HandleCounters {
    fn from([visible, hidden]: [i32; 2]) -> Self {
        Self { visible, hidden }
    }
}

impl From<HandleCounters> for [i32; 2] {
    fn from(counters: HandleCounters) -> Self {
        [counters.visible, counters.hidden]
    }
}

impl EncounterMetadata {
    pub fn allocate_id(&mut self) -> CombatantId {
        self.last_id = self.last_id.saturating_add(1);
        CombatantId(self.last_id)
    }

    pub fn is_allocated(&self, combatant_id: CombatantId) -> bool {
        combatant_id.0 <= self.last_id
    }

    pub fn allocate_visible_handle(&mut self) -> i32 {
        self.last_handles.visible = self.last_handles.visible.saturating_add(1);
        self.last_handles.visible
    }

    pub fn allocate_hidden_handle(&mut self) -> i32 {
        self.last_handles.hidden = self.last_handles.hidden.saturating_sub(1);
        self.last_handles.hidden
    }

    /// Clears the flags. The counters stay, because ids and handles are never reused.
    pub fn reset_flags(&mut self) {
        *self = Self {
            last_id: self.last_id,
            last_handles: self.last_handles,
            ..Self::default()
        };
    }
}

/// Whether a turn was first held, or taken when it came up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TurnUsage {
    Taken,
    Held,
}

/// How often the PCs hold their turns, for a ruleset that has a [`HoldWarning`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct HoldStatistics {
    #[serde(rename = "turns")]
    turn_count: u32,
    #[serde(rename = "held")]
    held_count: u32,
    #[serde(rename = "hinted")]
    has_reached_threshold: bool,
}

impl HoldStatistics {
    pub fn has_reached_threshold(&self) -> bool {
        self.has_reached_threshold
    }

    pub fn record_turn(&mut self, usage: TurnUsage, warning: &HoldWarning) {
        self.turn_count = self.turn_count.saturating_add(1);
        if usage == TurnUsage::Held {
            self.held_count = self.held_count.saturating_add(1);
        }
        self.has_reached_threshold = self.turn_count >= warning.turns
            && self.held_count.saturating_mul(warning.one_in) >= self.turn_count;
    }
}
