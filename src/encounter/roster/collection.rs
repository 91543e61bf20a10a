//! The combatants by id, their shared details, and the name suffixes that have been used.

use std::sync::Arc;

use super::combatant::{Combatant, NumberedName};
use crate::creature::Details;
use crate::encounter::format::patch::impl_patchable;
use crate::encounter::ids::{CombatantId, DetailsId};
use crate::encounter::tracking::TrackedMap;
use crate::strings::fold_case;

/// How the copies of one name are distinguished.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SuffixKind {
    Number,
    /// For hidden combatants, because a gap in the numbers would reveal them.
    Letter,
}

/// Invariants: a name counter never decreases during a fight, so a suffix is never reused; and no
/// two stored details are equal, and each belongs to a combatant.
#[derive(Debug, Clone, Default, PartialEq)]
pub(in crate::encounter) struct Roster {
    combatants: TrackedMap<CombatantId, Arc<Combatant>>,
    /// The highest suffix given under each case-folded name.
    name_counters: TrackedMap<String, u32>,
    details: TrackedMap<DetailsId, Arc<Details>>,
}

impl_patchable!(Roster {
    tracked: [combatants, name_counters, details]
});

impl Roster {
    pub fn contains(&self, combatant_id: CombatantId) -> bool {
        self.combatants.contains(&combatant_id)
    }

    pub fn get(&self, combatant_id: CombatantId) -> &Combatant {
        self.combatants.get(&combatant_id)
    }

    /// Lists the ids in the order in which the combatants were added.
    pub fn list_ids(&self) -> Vec<CombatantId> {
        self.combatants.list_keys()
    }

    /// Like [`list_ids`](Self::list_ids), for the combatants that satisfy `predicate`.
    pub fn list_ids_where(&self, predicate: impl Fn(&Combatant) -> bool) -> Vec<CombatantId> {
        self.combatants
            .list_keys_where(|combatant| predicate(combatant))
    }

    pub fn edit(&mut self, combatant_id: CombatantId) -> &mut Combatant {
        Arc::make_mut(self.combatants.edit(combatant_id))
    }

    pub(super) fn insert(&mut self, combatant_id: CombatantId, combatant: Combatant) {
        *self.combatants.edit(combatant_id) = Arc::new(combatant);
    }

    pub(super) fn remove(&mut self, combatant_id: CombatantId) {
        let details_id = self.get(combatant_id).details_id;
        self.combatants.remove(&combatant_id);
        self.drop_unused_details(details_id);
    }

    /// Returns empty details if the combatant has none.
    pub fn get_details(&self, combatant_id: CombatantId) -> &Arc<Details> {
        match &self.get(combatant_id).details_id {
            Some(details_id) => self.details.get(details_id),
            None => self.details.get_default(),
        }
    }

    pub(super) fn set_details(&mut self, combatant_id: CombatantId, details: &Arc<Details>) {
        let old_id = self.get(combatant_id).details_id;
        let new_id = (details != self.details.get_default()).then(|| self.intern_details(details));
        self.edit(combatant_id).details_id = new_id;
        self.drop_unused_details(old_id);
    }

    fn intern_details(&mut self, details: &Arc<Details>) -> DetailsId {
        if let Some(&details_id) = self
            .details
            .list_keys_where(|other| other == details)
            .first()
        {
            return details_id;
        }
        let mut details_id = DetailsId(0);
        while self.details.contains(&details_id) {
            details_id.0 += 1;
        }
        *self.details.edit(details_id) = Arc::clone(details);
        details_id
    }

    fn drop_unused_details(&mut self, details_id: Option<DetailsId>) {
        let Some(details_id) = details_id else {
            return;
        };
        let is_user = |combatant: &Arc<Combatant>| combatant.details_id == Some(details_id);
        if !self.combatants.list_values().any(is_user) {
            self.details.remove(&details_id);
        }
    }

    pub(super) fn is_name_reserved(&self, name: &str) -> bool {
        self.name_counters.contains(&fold_case(name))
    }

    /// Records that the table has seen `name`, so that no later NPC gets it.
    pub(super) fn reserve_name(&mut self, name: &str) {
        self.reserve_suffix(name, SuffixKind::Number, 1);
        if let Some(NumberedName { base, number }) = NumberedName::parse(name) {
            self.reserve_suffix(base, SuffixKind::Number, number);
        }
    }

    pub(super) fn get_last_suffix(&self, base_name: &str, kind: SuffixKind) -> u32 {
        *self.name_counters.get(&build_counter_key(base_name, kind))
    }

    pub(super) fn reserve_suffix(&mut self, base_name: &str, kind: SuffixKind, suffix: u32) {
        let last_suffix = self.name_counters.edit(build_counter_key(base_name, kind));
        *last_suffix = suffix.max(*last_suffix);
    }

    /// Makes every name available again, for the next fight.
    pub(super) fn release_names(&mut self) {
        self.name_counters.clear();
    }
}

/// The key is saved. A name cannot contain a line break, so a letter's key never collides with one.
fn build_counter_key(base_name: &str, kind: SuffixKind) -> String {
    match kind {
        SuffixKind::Number => fold_case(base_name),
        SuffixKind::Letter => fold_case(base_name) + "\n",
    }
}
