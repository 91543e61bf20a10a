//! The false names by which the table knows disguised NPCs.

use rustc_hash::FxHashSet;

use super::naming::SuffixPolicy;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::strings::fold_case;

/// The case-folded names that the table sees.
pub(super) struct PublicNames {
    names: FxHashSet<String>,
    /// The last number that was appended to an alias.
    last_number: u32,
}

impl Encounter {
    /// Collects the public names of the visible combatants other than `except_id`.
    pub(super) fn collect_public_names(&self, except_id: Option<CombatantId>) -> PublicNames {
        let names = self
            .list_combatants()
            .filter(|(combatant_id, combatant)| {
                Some(*combatant_id) != except_id && !combatant.hidden
            })
            .map(|(_, combatant)| fold_case(combatant.get_public_name()))
            .collect();
        PublicNames {
            names,
            last_number: 0,
        }
    }

    /// Numbers a combatant's alias, if it has one and needs a number to be told from `public_names`.
    pub(super) fn make_alias_unique(
        &mut self,
        combatant_id: CombatantId,
        policy: SuffixPolicy,
        public_names: &mut PublicNames,
    ) {
        let Some(base_alias) = self.get_combatant(combatant_id).alias.clone() else {
            return;
        };
        if policy == SuffixPolicy::IfTaken {
            if public_names.names.insert(fold_case(&base_alias)) {
                return;
            }
            // The combatant that has the name without a number counts as the first.
            public_names.last_number = public_names.last_number.max(1);
        }
        loop {
            public_names.last_number += 1;
            let alias = format!("{base_alias} {}", public_names.last_number);
            if public_names.names.insert(fold_case(&alias)) {
                self.roster.edit(combatant_id).alias = Some(alias);
                return;
            }
        }
    }

    /// For the public state only: replaces each name that has an alias.
    pub(in crate::encounter) fn apply_aliases(&mut self) {
        for combatant_id in self
            .roster
            .list_ids_where(|combatant| combatant.alias.is_some())
        {
            let combatant = self.roster.edit(combatant_id);
            if let Some(alias) = combatant.alias.take() {
                combatant.set_name(alias);
            }
        }
    }
}
