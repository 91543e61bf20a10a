//! Builds the views of pending rolls.

use super::audience::Audience;
use super::builder::ViewBuilder;
use super::model::{PendingRollView, RollPurpose};
use crate::encounter::{CombatantId, Encounter, PendingRoll, RollRequirement};
use crate::rules::Side;

/// Lists the pending rolls that `audience` may know of.
pub(crate) fn list_visible_pending_rolls(
    encounter: &Encounter,
    audience: Audience,
) -> impl Iterator<Item = PendingRoll> {
    encounter
        .list_pending_rolls()
        .into_iter()
        .filter(move |roll| audience == Audience::Gm || !roll.is_secret)
}

/// Returns whether one of `character_ids` can resolve `roll`, alone or for a group.
pub(super) fn can_resolve_roll(
    encounter: &Encounter,
    character_ids: &[CombatantId],
    roll: &PendingRoll,
) -> bool {
    character_ids
        .iter()
        .any(|&id| encounter.is_roller_of(roll, id))
}

impl ViewBuilder<'_> {
    pub fn build_pending_roll_view(self, roll: &PendingRoll) -> PendingRollView {
        let roller = self.encounter.get_combatant(roll.slot.combatant_id);
        let mut view = PendingRollView {
            roller_name: self.encounter.get_roller_name(roll).into(),
            dice: None,
            purpose: match roll.tie_depth {
                Some(_) => RollPurpose::Tie,
                None => RollPurpose::Initiative,
            },
            id: roller.format_handle(),
            sides: Vec::new(),
            modifier: None,
        };
        if !self.can_see_dice(roll) {
            return view;
        }
        match &roll.requirement {
            RollRequirement::Dice(dice) => {
                view.dice = Some(dice.format_dice());
                view.sides = dice.list_die_sides().collect();
                if self.can_see_numbers(roll.slot.combatant_id) {
                    view.modifier = Some(dice.modifier);
                }
            }
            RollRequirement::Cards(draw_rule) => view.dice = Some(draw_rule.to_string()),
        }
        view
    }

    /// The table may know the dice of a roll that a PC makes or shares.
    fn can_see_dice(self, roll: &PendingRoll) -> bool {
        let encounter = self.encounter;
        let is_shared_with_pc = || {
            encounter.list_combatants().any(|(id, combatant)| {
                combatant.side == Side::Pc && encounter.is_roller_of(roll, id)
            })
        };
        self.can_see_numbers(roll.slot.combatant_id)
            || (roll.group.is_some() && is_shared_with_pc())
    }
}
