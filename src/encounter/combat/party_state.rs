//! Moving a party member's hit points, effects and counters from one fight to another.

use rustc_hash::FxHashMap;

use super::effect::{Effect, EffectExpiry};
use crate::dice::Roller;
use crate::encounter::combat_commands::{EffectDuration, TimeSpan, TimeUnit};
use crate::encounter::error::Refusal;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;

/// The expiry, in a setup, of an effect that waited for the turn of a combatant that is absent.
const FIRST_ROUND_END: EffectExpiry = EffectExpiry::RoundEnd(1);

/// Two versions of a party, each from [`Encounter::build_party_encounter`].
pub(in crate::encounter) struct PartyVersions<'a> {
    /// The party of the encounter that is being updated, with that encounter's ids.
    pub old: &'a Encounter,
    pub new: &'a Encounter,
    /// Maps the id of each member in `new` to its id in the encounter that is being updated.
    pub own_ids: FxHashMap<CombatantId, CombatantId>,
}

impl PartyVersions<'_> {
    /// Lists the effects of `new_id`, with the ids in them replaced through `own_ids`.
    fn list_new_effects(&self, new_id: CombatantId) -> Vec<Effect> {
        let find_own_id = |new_id| self.own_ids.get(&new_id).copied();
        let mut effects = self.new.get_effects(new_id).to_vec();
        for effect in &mut effects {
            effect.concentrator_id = effect.concentrator_id.and_then(find_own_id);
            if let Some(anchor_id) = effect.expiry.get_anchor_id() {
                effect.expiry = match (&effect.expiry, find_own_id(anchor_id)) {
                    (_, None) => FIRST_ROUND_END,
                    (EffectExpiry::Start(_), Some(own_id)) => EffectExpiry::Start(own_id),
                    (_, Some(own_id)) => EffectExpiry::NextEnd(own_id),
                };
            }
        }
        effects
    }
}

impl Encounter {
    /// Converts each expiry so that it has as many rounds left in a setup as it has now.
    pub(in crate::encounter) fn count_durations_from_setup(&mut self) {
        let clock = self.get_round_clock();
        self.combatant_states
            .replace_expiries(|expiry| match (expiry, expiry.get_anchor_id()) {
                (_, Some(anchor_id)) if !self.roster.contains(anchor_id) => Some(FIRST_ROUND_END),
                (EffectExpiry::End(slot), _) => Some(EffectExpiry::NextEnd(slot.combatant_id)),
                _ => {
                    let round_count = clock.count_rounds_left(expiry)?;
                    Some(EffectExpiry::RoundEnd(round_count.max(1)))
                }
            });
    }

    /// Gives `own_id` whatever differs between its old version and `new_id`. Returns whether
    /// anything does.
    pub(in crate::encounter) fn update_member_state(
        &mut self,
        own_id: CombatantId,
        new_id: CombatantId,
        versions: &PartyVersions<'_>,
        roller: &mut dyn Roller,
    ) -> Result<bool, Refusal> {
        let health = versions.new.get_health(new_id);
        let has_new_health = health != versions.old.get_health(own_id);
        if has_new_health {
            // What follows from falling or waking has happened in the other fight.
            self.combatant_states.set_health(own_id, health);
        }
        let has_new_counters = self.update_counter_usages(own_id, new_id, versions);
        // In a game that keeps no time, effects end with their fight, so each fight has its own.
        let shares_effects =
            self.rules.combat.time.is_some() || versions.old.find_combatant(own_id).is_none();
        let has_new_effects =
            shares_effects && self.update_effects(own_id, new_id, versions, roller)?;
        Ok(has_new_health || has_new_counters || has_new_effects)
    }

    fn update_counter_usages(
        &mut self,
        own_id: CombatantId,
        new_id: CombatantId,
        versions: &PartyVersions<'_>,
    ) -> bool {
        let counters = self.get_combatant(own_id).counters.clone();
        let old_usages = self.combatant_states.get_counter_usages(own_id).to_vec();
        let mut usages = Vec::new();
        for label in counters.iter().map(|counter| &counter.label) {
            let new_usage = versions.new.find_counter_usage(new_id, label);
            if new_usage == versions.old.find_counter_usage(own_id, label) {
                usages.extend(self.find_counter_usage(own_id, label).cloned());
            } else {
                usages.extend(new_usage.cloned());
            }
        }
        let is_changed = usages.len() != old_usages.len()
            || usages.iter().any(|usage| !old_usages.contains(usage));
        if is_changed {
            *self.combatant_states.edit_counter_usages(own_id) = usages;
        }
        is_changed
    }

    /// Replaces the applications of each effect that differs. The others keep their exact expiry.
    fn update_effects(
        &mut self,
        own_id: CombatantId,
        new_id: CombatantId,
        versions: &PartyVersions<'_>,
        roller: &mut dyn Roller,
    ) -> Result<bool, Refusal> {
        let old_effects = versions.old.get_effects(own_id);
        let new_effects = versions.list_new_effects(new_id);
        let is_changed = |effect: &Effect| {
            let is_application = |other: &&Effect| other.is_same_effect(effect);
            let old_applications = old_effects.iter().filter(is_application);
            old_applications.ne(new_effects.iter().filter(is_application))
        };
        let (mut changed_effects, mut effects): (Vec<Effect>, Vec<Effect>) = self
            .get_effects(own_id)
            .iter()
            .cloned()
            .partition(is_changed);
        for effect in new_effects.iter().filter(|effect| is_changed(effect)) {
            let mut effect = effect.clone();
            if let EffectExpiry::RoundEnd(round_count) = effect.expiry {
                let span = TimeSpan {
                    amount: round_count.cast_signed().into(),
                    unit: TimeUnit::Rounds,
                };
                (effect.expiry, _) = self.build_expiry(&EffectDuration::After(span), roller)?;
            }
            effects.push(effect.clone());
            changed_effects.push(effect);
        }
        if changed_effects.is_empty() {
            return Ok(false);
        }
        *self.combatant_states.edit_effects(own_id) = effects;
        for effect in &changed_effects {
            self.queue_effect_consequences(own_id, effect);
        }
        Ok(true)
    }
}
