//! The state of each combatant that changes from turn to turn.

use super::activity::CombatantActivity;
use super::check::PendingCheck;
use super::counter_usage::CounterUsage;
use super::effect::{Effect, EffectExpiry};
use super::health::Health;
use crate::encounter::format::patch::impl_patchable;
use crate::encounter::ids::CombatantId;
use crate::encounter::tracking::TrackedMap;

/// Invariant: a removed combatant has no state in any map.
///
/// The maps are separate so that a step stores only the kind of state that changed.
#[derive(Debug, Clone, Default, PartialEq)]
pub(in crate::encounter) struct CombatantStates {
    health: TrackedMap<CombatantId, Health>,
    activities: TrackedMap<CombatantId, CombatantActivity>,
    effects: TrackedMap<CombatantId, Vec<Effect>>,
    checks: TrackedMap<CombatantId, Vec<PendingCheck>>,
    counter_usages: TrackedMap<CombatantId, Vec<CounterUsage>>,
}

impl_patchable!(CombatantStates {
    tracked: [health, activities, effects, checks, counter_usages]
});

impl CombatantStates {
    pub fn remove(&mut self, combatant_id: CombatantId) {
        let Self {
            health,
            activities,
            effects,
            checks,
            counter_usages,
        } = self;
        health.remove(&combatant_id);
        activities.remove(&combatant_id);
        effects.remove(&combatant_id);
        checks.remove(&combatant_id);
        counter_usages.remove(&combatant_id);
    }

    pub fn get_health(&self, combatant_id: CombatantId) -> &Health {
        self.health.get(&combatant_id)
    }

    pub(super) fn set_health(&mut self, combatant_id: CombatantId, health: Health) {
        *self.health.edit(combatant_id) = health;
    }

    pub fn get_activity(&self, combatant_id: CombatantId) -> &CombatantActivity {
        self.activities.get(&combatant_id)
    }

    pub fn edit_activity(&mut self, combatant_id: CombatantId) -> &mut CombatantActivity {
        self.activities.edit(combatant_id)
    }

    pub fn clear_activities(&mut self) {
        self.activities.clear();
    }

    pub fn get_effects(&self, combatant_id: CombatantId) -> &[Effect] {
        self.effects.get(&combatant_id)
    }

    pub fn edit_effects(&mut self, combatant_id: CombatantId) -> &mut Vec<Effect> {
        self.effects.edit(combatant_id)
    }

    pub fn clear_effects(&mut self) {
        self.effects.clear();
    }

    /// Lists the combatants that have an effect that satisfies `predicate`.
    pub(in crate::encounter) fn list_ids_with_effect(
        &self,
        predicate: impl Fn(&Effect) -> bool,
    ) -> Vec<CombatantId> {
        self.effects
            .list_keys_where(|effects| effects.iter().any(&predicate))
    }

    /// Replaces each expiry for which `get_replacement` returns a value.
    pub(super) fn replace_expiries(
        &mut self,
        get_replacement: impl Fn(&EffectExpiry) -> Option<EffectExpiry>,
    ) {
        for combatant_id in
            self.list_ids_with_effect(|effect| get_replacement(&effect.expiry).is_some())
        {
            for effect in self.effects.edit(combatant_id) {
                if let Some(expiry) = get_replacement(&effect.expiry) {
                    effect.expiry = expiry;
                }
            }
        }
    }

    /// Returns a combatant's pending checks, oldest first.
    pub(super) fn get_checks(&self, combatant_id: CombatantId) -> &[PendingCheck] {
        self.checks.get(&combatant_id)
    }

    pub(super) fn edit_checks(&mut self, combatant_id: CombatantId) -> &mut Vec<PendingCheck> {
        self.checks.edit(combatant_id)
    }

    pub(super) fn retain_checks(
        &mut self,
        combatant_id: CombatantId,
        should_keep: impl Fn(&PendingCheck) -> bool,
    ) {
        if !self.get_checks(combatant_id).iter().all(&should_keep) {
            self.checks.edit(combatant_id).retain(should_keep);
        }
    }

    pub(super) fn list_ids_with_checks(&self) -> Vec<CombatantId> {
        self.checks.list_keys_where(|checks| !checks.is_empty())
    }

    pub(super) fn get_counter_usages(&self, combatant_id: CombatantId) -> &[CounterUsage] {
        self.counter_usages.get(&combatant_id)
    }

    pub(super) fn edit_counter_usages(
        &mut self,
        combatant_id: CombatantId,
    ) -> &mut Vec<CounterUsage> {
        self.counter_usages.edit(combatant_id)
    }

    pub(super) fn list_ids_with_counter_usages(&self) -> Vec<CombatantId> {
        self.counter_usages
            .list_keys_where(|usages| !usages.is_empty())
    }
}
