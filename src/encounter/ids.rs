//! Identifiers of combatants and of their turns. Both are part of the saved format.

use serde::{Deserialize, Serialize};

use crate::limits;

/// Identifies a combatant while it is in the encounter.
///
/// Ids increase in the order in which combatants are added, and are never reused.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct CombatantId(pub(super) u32);

/// Identifies the details of a stat block that combatants share. An unused id can be reused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct DetailsId(pub(super) u32);

/// One of a combatant's turns in a round. The turn order is a list of slots.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "u64", into = "u64")]
pub(crate) struct TurnSlotId {
    pub combatant_id: CombatantId,
    /// Zero for the combatant's first turn.
    pub turn_index: u8,
}

impl From<CombatantId> for TurnSlotId {
    /// Returns the slot of the combatant's first turn.
    fn from(combatant_id: CombatantId) -> Self {
        Self {
            combatant_id,
            turn_index: 0,
        }
    }
}

/// A slot is saved as one integer: `combatant_id * SLOT_RADIX + turn_index`.
const SLOT_RADIX: u64 = 10;
const _: () = assert!(limits::MAX_TURNS_PER_ROUND as u64 <= SLOT_RADIX);

impl From<TurnSlotId> for u64 {
    fn from(slot: TurnSlotId) -> Self {
        Self::from(slot.combatant_id.0) * SLOT_RADIX + Self::from(slot.turn_index)
    }
}

impl From<u64> for TurnSlotId {
    fn from(encoded: u64) -> Self {
        Self {
            combatant_id: CombatantId((encoded / SLOT_RADIX) as u32),
            turn_index: (encoded % SLOT_RADIX) as u8,
        }
    }
}
