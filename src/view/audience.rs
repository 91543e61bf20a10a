//! The rules of visibility.

use crate::encounter::{Combatant, CombatantId, Encounter, Visibility};
use crate::rules::Side;

/// The viewers for whom a view is built.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    Gm,
    /// The players and anyone else who watches.
    Table,
}

impl Audience {
    /// Returns whether the audience may know that `combatant` exists.
    pub fn can_see(self, combatant: &Combatant) -> bool {
        self == Self::Gm || !combatant.hidden
    }

    /// Returns which effects and checks the audience may know of.
    pub fn get_visibility(self) -> Visibility {
        match self {
            Self::Gm => Visibility::All,
            Self::Table => Visibility::Public,
        }
    }

    pub(super) fn get_order_visibility(self, encounter: &Encounter) -> OrderVisibility {
        if self == Self::Table && encounter.is_secret() {
            OrderVisibility::Secret
        } else {
            OrderVisibility::Visible
        }
    }
}

/// Whether an audience may know the turn order, and with it who is active.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum OrderVisibility {
    Visible,
    Secret,
}

/// Returns whether a player can control `combatant`.
pub(super) fn is_playable(combatant: &Combatant) -> bool {
    combatant.side == Side::Pc && Audience::Table.can_see(combatant)
}

/// Lists the claimed PCs and then their companions, without those that have since been hidden,
/// removed or made NPCs.
pub(super) fn list_playable_ids(
    encounter: &Encounter,
    claimed_ids: &[CombatantId],
) -> Vec<CombatantId> {
    let mut character_ids = claimed_ids.to_vec();
    character_ids.retain(|&id| encounter.find_combatant(id).is_some_and(is_playable));
    let mut controlled_ids = encounter.list_controlled_ids(&character_ids);
    controlled_ids.retain(|&id| Audience::Table.can_see(encounter.get_combatant(id)));
    controlled_ids
}
