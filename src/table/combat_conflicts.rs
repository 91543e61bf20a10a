//! Records when each combatant's oldest check and each of its counters last changed.

use rustc_hash::FxHashMap;

use super::versioned::Versioned;
use crate::encounter::{CombatantId, Encounter, PendingCheck};
use crate::store::Revision;
use crate::strings;
use crate::view::Audience;

/// The part of conflict tracking that `check` and `use` depend on, as one audience sees it.
#[derive(Debug, Clone)]
pub(super) struct CombatConflicts {
    audience: Audience,
    /// Changes before this revision are unknown, so they are assumed to have happened at it.
    first_revision: Revision,
    /// The value is `None` for a combatant whose last check has been answered.
    oldest_checks: FxHashMap<CombatantId, Versioned<Option<PendingCheck>>>,
    counters: FxHashMap<CombatantId, Vec<TrackedCounter>>,
}

#[derive(Debug, Clone)]
struct TrackedCounter {
    label: String,
    uses_left: Versioned<i32>,
}

impl CombatConflicts {
    pub fn new(audience: Audience, encounter: &Encounter, revision: Revision) -> Self {
        let mut conflicts = Self {
            audience,
            first_revision: revision,
            oldest_checks: FxHashMap::default(),
            counters: FxHashMap::default(),
        };
        conflicts.record_revision(encounter, revision);
        conflicts
    }

    /// Records that `encounter`, without the combatants that the audience cannot see, is the state
    /// at `revision`.
    pub fn record_revision(&mut self, encounter: &Encounter, revision: Revision) {
        for (combatant_id, _) in encounter.list_combatants() {
            if self.audience == Audience::Gm || encounter.is_party_member(combatant_id) {
                self.record_check(encounter, combatant_id, revision);
                self.record_counters(encounter, combatant_id, revision);
            }
        }
    }

    pub fn get_last_check_change(&self, combatant_id: CombatantId) -> Revision {
        let check = self.oldest_checks.get(&combatant_id);
        check.map_or(self.first_revision, |check| check.changed_at)
    }

    /// Returns when the counter that `label` names or abbreviates last changed.
    pub fn get_last_counter_change(&self, combatant_id: CombatantId, label: &str) -> Revision {
        let prefix = strings::fold_case(label.trim());
        let counters = self.counters.get(&combatant_id).into_iter().flatten();
        counters
            .filter(|counter| strings::fold_case(&counter.label).starts_with(&prefix))
            // An exact match is the shortest.
            .min_by_key(|counter| counter.label.len())
            .map_or(self.first_revision, |counter| counter.uses_left.changed_at)
    }

    fn record_check(
        &mut self,
        encounter: &Encounter,
        combatant_id: CombatantId,
        revision: Revision,
    ) {
        let check = encounter.find_oldest_check(combatant_id, self.audience.get_visibility());
        let tracked_check = self.oldest_checks.get(&combatant_id);
        if check != tracked_check.and_then(|tracked| tracked.value.as_ref()) {
            self.oldest_checks
                .insert(combatant_id, Versioned::new(check.cloned(), revision));
        }
    }

    fn record_counters(
        &mut self,
        encounter: &Encounter,
        combatant_id: CombatantId,
        revision: Revision,
    ) {
        let counters = &encounter.get_combatant(combatant_id).counters;
        if counters.is_empty() {
            self.counters.remove(&combatant_id);
            return;
        }
        let tracked_counters = self.counters.entry(combatant_id).or_default();
        tracked_counters.retain(|tracked| {
            counters
                .iter()
                .any(|counter| counter.label == tracked.label)
        });
        for counter in counters {
            let uses_left = encounter.count_uses_left(combatant_id, counter);
            match tracked_counters
                .iter_mut()
                .find(|tracked| tracked.label == counter.label)
            {
                Some(tracked) => tracked.uses_left.update_value(uses_left, revision),
                None => tracked_counters.push(TrackedCounter {
                    label: counter.label.clone(),
                    uses_left: Versioned::new(uses_left, revision),
                }),
            }
        }
    }
}
