//! The context that every part of a view is built from.

use super::audience::{Audience, OrderVisibility};
use crate::encounter::{
    CandidateFilter, Combatant, CombatantId, Encounter, InitiativeCount, Phase, TurnSlotId,
};

/// Builds the parts of a view of `encounter` that `audience` may see.
#[derive(Clone, Copy)]
pub(super) struct ViewBuilder<'a> {
    pub encounter: &'a Encounter,
    pub audience: Audience,
}

impl<'a> ViewBuilder<'a> {
    pub fn for_gm(encounter: &'a Encounter) -> Self {
        Self {
            encounter,
            audience: Audience::Gm,
        }
    }

    pub fn for_table(encounter: &'a Encounter) -> Self {
        Self {
            encounter,
            audience: Audience::Table,
        }
    }

    pub fn is_visible(self, combatant_id: CombatantId) -> bool {
        self.audience
            .can_see(self.encounter.get_combatant(combatant_id))
    }

    /// Returns whether the audience may know a combatant's modifier, dice, hit points and AC.
    pub fn can_see_numbers(self, combatant_id: CombatantId) -> bool {
        self.audience == Audience::Gm || self.encounter.is_party_member(combatant_id)
    }

    /// Returns `None` if the combatant is hidden from the audience or has been removed.
    pub fn find_visible_combatant(self, combatant_id: CombatantId) -> Option<&'a Combatant> {
        self.encounter
            .find_combatant(combatant_id)
            .filter(|combatant| self.audience.can_see(combatant))
    }

    /// Returns `None` if `slot` has no count, or always acts first or last.
    pub fn get_numeric_count(self, slot: TurnSlotId) -> Option<i32> {
        self.encounter
            .get_count(slot)
            .and_then(InitiativeCount::to_number)
    }

    pub fn is_order_secret(self) -> bool {
        self.audience.get_order_visibility(self.encounter) == OrderVisibility::Secret
    }

    /// Builds the filter of the combatants that can be picked to go next. Returns `None`
    /// unless a round is in progress in a game whose turns are picked.
    pub fn build_candidate_filter(self) -> Option<CandidateFilter> {
        let encounter = self.encounter;
        let is_picking = encounter.get_phase() == Phase::Turn && !encounter.follows_order();
        is_picking.then(|| encounter.build_candidate_filter())
    }
}
