//! A turn's initiative count and its origin. Part of the saved format.

use serde::{Deserialize, Serialize};

use crate::encounter::command::Placement;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::rules::Card;
use crate::rules::schema::FixedPosition;
use crate::strings::is_default;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum InitiativeCount {
    /// Before every numeric count.
    First,
    At(i32),
    /// After every numeric count.
    Last,
}

impl InitiativeCount {
    pub fn to_number(self) -> Option<i32> {
        match self {
            Self::At(number) => Some(number),
            Self::First | Self::Last => None,
        }
    }
}

impl From<FixedPosition> for InitiativeCount {
    fn from(position: FixedPosition) -> Self {
        match position {
            FixedPosition::First => Self::First,
            FixedPosition::Last => Self::Last,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CountSource {
    #[default]
    Sheet,
    Roll,
    Gm,
    /// From the combatant that this one is a companion of.
    Owner,
}

/// The result of one pass at resolving a tie. The derived order is the turn order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Tiebreak {
    /// The tick at which the turn was chosen.
    Chosen(u32),
    /// `key` is `total` as an ascending sort key.
    Rolled { key: i64, total: i32 },
}

/// Why a turn is not at the position that its count alone gives it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum MoveReason {
    /// The combatant joined after the order was set.
    Late,
    LastCall,
    /// The turn was held in an earlier round, and has no count.
    Carried,
    Swapped {
        other: CombatantId,
    },
    /// A held turn was taken next to `other`.
    SteppedIn {
        #[serde(rename = "after", with = "placement_as_bool")]
        placement: Placement,
        other: CombatantId,
    },
    /// The turn was taken ahead of `other` in an open tie.
    TookTie {
        other: CombatantId,
    },
    /// A readied action fired during the turn of `other`.
    Triggered {
        other: CombatantId,
    },
    /// The combatant fell during the turn of `other`.
    Felled {
        other: CombatantId,
    },
    ByGm {
        #[serde(rename = "after", with = "placement_as_bool")]
        placement: Placement,
        other: TurnSlotId,
        tick: u32,
    },
    Lowered {
        to: i32,
        tick: u32,
    },
}

/// Saves [`Placement::After`] as `true`.
mod placement_as_bool {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::encounter::command::Placement;

    pub fn serialize<S: Serializer>(
        placement: &Placement,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.serialize_bool(*placement == Placement::After)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Placement, D::Error> {
        let is_after = bool::deserialize(deserializer)?;
        Ok(if is_after {
            Placement::After
        } else {
            Placement::Before
        })
    }
}

/// Identifies a roll that the members of a group share.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "(String, CombatantId)", into = "(String, CombatantId)")]
pub(crate) struct SharedRoll {
    pub group: String,
    /// The member that made the roll.
    pub leader_id: CombatantId,
}

impl From<(String, CombatantId)> for SharedRoll {
    fn from((group, leader_id): (String, CombatantId)) -> Self {
        Self { group, leader_id }
    }
}

impl From<SharedRoll> for (String, CombatantId) {
    fn from(roll: SharedRoll) -> Self {
        (roll.group, roll.leader_id)
    }
}

/// The state of a turn that persists across rounds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct InitiativeEntry {
    /// `None` until it is rolled. Zero is an ordinary count.
    #[serde(skip_serializing_if = "is_default")]
    pub count: Option<InitiativeCount>,
    #[serde(rename = "basis", skip_serializing_if = "is_default")]
    pub source: CountSource,
    /// How the count was computed, such as "d8 (7) + 1 Swashbuckler".
    #[serde(rename = "origin", skip_serializing_if = "is_default")]
    pub explanation: String,
    #[serde(skip_serializing_if = "is_default")]
    pub faces: Vec<i32>,
    /// The card that was kept, then any others that were drawn.
    #[serde(skip_serializing_if = "is_default")]
    pub cards: Vec<Card>,
    /// A copy of the profile's keys, so that a later edit does not reopen a resolved tie.
    #[serde(skip_serializing_if = "is_default")]
    pub tie_keys: Vec<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub tiebreaks: Vec<Tiebreak>,
    /// The index of the first of `tiebreaks` that was against hidden combatants only.
    #[serde(rename = "secret_from", skip_serializing_if = "is_default")]
    pub secret_tiebreak_index: Option<usize>,
    #[serde(rename = "shared", skip_serializing_if = "is_default")]
    pub shared_roll: Option<SharedRoll>,
    /// The reason for a move that lasts beyond this round.
    #[serde(rename = "moved", skip_serializing_if = "is_default")]
    pub move_reason: Option<MoveReason>,
}

impl InitiativeEntry {
    pub fn get_group(&self) -> Option<&str> {
        self.shared_roll.as_ref().map(|roll| roll.group.as_str())
    }

    pub fn get_leader_id(&self) -> Option<CombatantId> {
        self.shared_roll.as_ref().map(|roll| roll.leader_id)
    }

    pub fn get_numeric_count(&self) -> Option<i32> {
        self.count?.to_number()
    }

    pub(in crate::encounter) fn estimate_size(&self) -> usize {
        size_of::<Self>() + self.explanation.len() + size_of_val(self.tiebreaks.as_slice())
    }

    pub fn get_public_tiebreaks(&self) -> &[Tiebreak] {
        let public_tiebreaks = self
            .secret_tiebreak_index
            .and_then(|index| self.tiebreaks.get(..index));
        public_tiebreaks.unwrap_or(&self.tiebreaks)
    }

    pub(super) fn truncate_tiebreaks(&mut self, length: usize) {
        self.tiebreaks.truncate(length);
        self.secret_tiebreak_index.take_if(|index| *index >= length);
    }

    /// Whether both entries come from the same group's roll.
    pub fn shares_roll_with(&self, other: &Self) -> bool {
        self.shared_roll.is_some() && self.shared_roll == other.shared_roll
    }
}
