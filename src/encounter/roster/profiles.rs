//! Keeping a combatant's initiative profile in step with its sheet and its effects.

use super::combatant::Combatant;
use crate::encounter::combat_commands::Visibility;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::rules::{InitiativeMethod, InitiativeProfile, Sheet, Side};

impl Encounter {
    /// Builds the profile of `combatant`, with the effects of `combatant_id` if it has been added.
    pub(super) fn build_profile(
        &self,
        combatant_id: Option<CombatantId>,
        combatant: &Combatant,
    ) -> InitiativeProfile {
        // The table sees how a PC's count is made up.
        let visibility = match combatant.side {
            Side::Pc => Visibility::Public,
            Side::Ally | Side::Enemy | Side::Event => Visibility::All,
        };
        let effects = combatant_id.map_or_else(Vec::new, |combatant_id| {
            self.list_applied_effects(combatant_id, visibility)
        });
        let mut profile = if combatant.surprised {
            self.rules
                .build_surprised_profile(combatant.side, &combatant.sheet, &effects)
        } else {
            self.rules
                .build_profile(combatant.side, &combatant.sheet, &effects)
        };
        // A companion needs no stats for a count, because it takes its owner's.
        if combatant.owner_id.is_some() && matches!(profile.method, InitiativeMethod::Blocked(_)) {
            profile.method = InitiativeMethod::Fixed(0);
        }
        profile
    }

    /// Returns a copy in which a combatant has `side` and `sheet`, for odds of a fresh order.
    pub(crate) fn copy_with_sheet(
        &self,
        combatant_id: CombatantId,
        side: Side,
        sheet: &Sheet,
    ) -> Self {
        let mut encounter = self.clone();
        let combatant = encounter.roster.edit(combatant_id);
        combatant.side = side;
        combatant.sheet = sheet.clone();
        encounter.rebuild_profile(combatant_id);
        encounter
    }

    /// Rebuilds a profile, and leaves the counts as they are.
    pub(in crate::encounter) fn rebuild_profile(&mut self, combatant_id: CombatantId) {
        let combatant = self.get_combatant(combatant_id);
        let profile = self.build_profile(Some(combatant_id), combatant);
        if profile != combatant.profile {
            self.roster.edit(combatant_id).profile = profile;
        }
    }

    /// Rebuilds a profile, and updates the counts that come directly from it.
    pub(in crate::encounter) fn refresh_profile(&mut self, combatant_id: CombatantId) {
        let old = self.get_combatant(combatant_id).clone();
        let old_group = self.get_roll_group(combatant_id).map(str::to_owned);
        self.rebuild_profile(combatant_id);
        if self.get_combatant(combatant_id).profile != old.profile {
            self.update_initiative_after_edit(combatant_id, &old, old_group.as_deref());
        }
    }
}
