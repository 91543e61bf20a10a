//! Groups of combatants that share one initiative roll.
//!
//! A hidden member follows the roll of the visible members. A visible member never follows a hidden
//! one's, because the table would see it get a count without a roll.

use rustc_hash::FxHashMap;

use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::settings::NpcRolls;
use crate::encounter::state::Encounter;
use crate::rules::Side;

// The names of the automatic groups. Users type them in `roll`, and they are saved.
pub(super) const PARTY_GROUP: &str = "party";
const ALLIES_GROUP: &str = "allies";
const ENEMIES_GROUP: &str = "enemies";
const NPCS_GROUP: &str = "npcs";

impl Encounter {
    /// Returns the group whose roll a combatant shares. A count that is not rolled is never shared.
    pub(crate) fn get_roll_group(&self, combatant_id: CombatantId) -> Option<&str> {
        let combatant = self.get_combatant(combatant_id);
        if combatant.is_detached_from_group
            || combatant.owner_id.is_some()
            || !combatant.extra_turns.is_empty()
            || !combatant.profile.method.is_random()
        {
            return None;
        }
        let rolls_by_side = self.rules.order.by_side;
        match (combatant.side, self.settings.npc_rolls) {
            (Side::Pc | Side::Ally, _) if rolls_by_side => Some(PARTY_GROUP),
            (Side::Enemy, _) if rolls_by_side => Some(ENEMIES_GROUP),
            (Side::Pc | Side::Event, _) => None,
            (_, NpcRolls::All) => Some(NPCS_GROUP),
            (Side::Ally, NpcRolls::Side) => Some(ALLIES_GROUP),
            (Side::Enemy, NpcRolls::Side) => Some(ENEMIES_GROUP),
            (_, NpcRolls::Each) => combatant.group.as_deref(),
        }
    }

    /// Lists the turns whose count comes from the roll of `group`.
    pub(in crate::encounter) fn list_slots_sharing_roll(
        &self,
        group: &str,
    ) -> impl Iterator<Item = TurnSlotId> {
        self.get_order()
            .iter()
            .copied()
            .filter(move |&slot| self.get_initiative_entry(slot).get_group() == Some(group))
    }

    /// Lists `slot` together with all turns that share its roll.
    pub(crate) fn list_group_slots(&self, slot: TurnSlotId) -> Vec<TurnSlotId> {
        let entry = self.get_initiative_entry(slot);
        if entry.shared_roll.is_none() {
            return vec![slot];
        }
        self.collect_slots(|other_slot| {
            entry.shares_roll_with(self.get_initiative_entry(other_slot))
        })
    }

    /// Whether the table sees `slot` or any turn that shares its roll.
    pub(super) fn is_group_visible(&self, slot: TurnSlotId) -> bool {
        !self.is_hidden(slot)
            || self
                .list_group_slots(slot)
                .into_iter()
                .any(|member_slot| !self.is_hidden(member_slot))
    }

    /// Maps each group that has rolled to a member that holds the roll, a visible one if possible.
    pub(super) fn find_roll_holders(&self) -> FxHashMap<String, TurnSlotId> {
        let mut holders: FxHashMap<String, TurnSlotId> = FxHashMap::default();
        for &slot in self.get_order() {
            if let Some(group) = self.get_initiative_entry(slot).get_group()
                && holders
                    .get(group)
                    .is_none_or(|&holder| self.is_hidden(holder))
            {
                holders.insert(group.to_owned(), slot);
            }
        }
        holders
    }

    /// Clears the roll that hidden members made before `group` had a visible one, so that they
    /// follow the visible members' roll.
    pub(super) fn discard_hidden_group_roll(&mut self, group: &str) {
        let slots: Vec<TurnSlotId> = self.list_slots_sharing_roll(group).collect();
        for slot in slots {
            self.clear_initiative(slot);
        }
    }
}
