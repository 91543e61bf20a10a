//! Who owns whom, and combatants that last only for some rounds.

use super::combatant::Combatant;
use crate::dice::{Amount, Roller};
use crate::encounter::combat::effect::{Effect, EffectExpiry};
use crate::encounter::combat_commands::{EffectDuration, TimeSpan, TimeUnit};
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::combat::CombatEvent;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::rules::Side;
use crate::strings::equals_ignore_case;

impl Encounter {
    /// Whether a combatant is a PC or a PC's companion.
    pub fn is_party_member(&self, combatant_id: CombatantId) -> bool {
        let combatant = self.get_combatant(combatant_id);
        let is_pc = |combatant: &Combatant| combatant.side == Side::Pc;
        is_pc(combatant)
            || combatant
                .owner_id
                .and_then(|owner_id| self.find_combatant(owner_id))
                .is_some_and(is_pc)
    }

    /// Lists the companions of `owner_id` in the order added.
    pub(crate) fn list_companion_ids(&self, owner_id: CombatantId) -> Vec<CombatantId> {
        self.roster
            .list_ids_where(|combatant| combatant.owner_id == Some(owner_id))
    }

    /// Lists `claimed_ids`, then their companions.
    pub fn list_controlled_ids(&self, claimed_ids: &[CombatantId]) -> Vec<CombatantId> {
        let mut controlled_ids = claimed_ids.to_vec();
        for &owner_id in claimed_ids {
            controlled_ids.extend(self.list_companion_ids(owner_id));
        }
        controlled_ids
    }

    /// Returns the owner to store for `owner=`. A companion's companion belongs to the same owner.
    pub(super) fn resolve_owner(&self, owner_id: CombatantId) -> Result<CombatantId, Refusal> {
        let Some(owner) = self.find_combatant(owner_id) else {
            return_error!(UnknownName, "that combatant is no longer in the fight")
        };
        if owner.side == Side::Event {
            return_error!(BadValue, "an event has no companions");
        }
        Ok(owner.owner_id.unwrap_or(owner_id))
    }

    /// Finds the last combatant added that is called `name`, or is a numbered copy of that name.
    pub(super) fn resolve_owner_by_name(&self, name: &str) -> Result<CombatantId, Refusal> {
        let matching_ids = self.roster.list_ids_where(|combatant| {
            equals_ignore_case(&combatant.name, name)
                || equals_ignore_case(combatant.get_base_name(), name)
        });
        match matching_ids.last() {
            Some(&owner_id) => self.resolve_owner(owner_id),
            None => return_error!(UnknownName, "the owner {name} is not in the fight"),
        }
    }

    /// Checks that `combatant_id` can have the owner that `edited` gives it.
    pub(super) fn check_new_owner(
        &self,
        combatant_id: CombatantId,
        edited: &Combatant,
    ) -> Result<(), Refusal> {
        if edited.owner_id == Some(combatant_id) {
            return_error!(BadValue, "{} cannot be its own companion", edited.name);
        }
        if edited.owner_id.is_some() && !self.list_companion_ids(combatant_id).is_empty() {
            return_error!(
                BadValue,
                "{} has companions, so it cannot be one",
                edited.name
            );
        }
        Ok(())
    }

    /// Makes the companions of a removed combatant independent. They keep their counts.
    pub(super) fn release_companions(&mut self, owner_id: CombatantId) {
        for companion_id in self.list_companion_ids(owner_id) {
            self.roster.edit(companion_id).owner_id = None;
            self.queue_refresh(companion_id);
        }
    }

    /// Returns the moment at which a combatant is removed.
    pub(crate) fn find_removal_time(&self, combatant_id: CombatantId) -> Option<&EffectExpiry> {
        let mut effects = self.get_effects(combatant_id).iter();
        Some(&effects.find(|effect| effect.removes_bearer)?.expiry)
    }

    /// The timer is stored as an effect, so that it runs out exactly when an effect would.
    pub(super) fn set_removal_time(
        &mut self,
        combatant_id: CombatantId,
        rounds: Option<&Amount>,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let mut effects = self.get_effects(combatant_id).to_vec();
        effects.retain(|effect| !effect.removes_bearer);
        if let Some(rounds) = rounds {
            if self.get_combatant(combatant_id).side == Side::Pc {
                return_error!(BadValue, "a PC cannot expire");
            }
            let span = TimeSpan {
                amount: rounds.clone(),
                unit: TimeUnit::Rounds,
            };
            let (expiry, explanation) = self.build_expiry(&EffectDuration::After(span), roller)?;
            if !explanation.is_empty() {
                let topic = "lasts".into();
                self.emit_combat_event(
                    combatant_id,
                    CombatEvent::Reminder {
                        topic,
                        text: explanation,
                    },
                );
            }
            effects.push(Effect {
                removes_bearer: true,
                ..Effect::new("", expiry)
            });
        }
        *self.combatant_states.edit_effects(combatant_id) = effects;
        Ok(())
    }

    pub(in crate::encounter) fn remove_expired_combatant(&mut self, combatant_id: CombatantId) {
        if self.get_combatant(combatant_id).side != Side::Pc {
            self.emit_combat_event(combatant_id, CombatEvent::Expired);
            self.delete_combatant(combatant_id);
        }
    }
}
