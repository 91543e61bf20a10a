//! Unique names and handles, assigned so that they reveal no hidden combatant.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::collection::SuffixKind;
use super::combatant::NumberedName;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::rules::Side;
use crate::strings::fold_case;

/// The combatants by case-folded name.
pub(super) type NameIndex = FxHashMap<Arc<str>, CombatantId>;

/// When a name gets a suffix.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SuffixPolicy {
    Always,
    IfTaken,
}

impl Encounter {
    pub(super) fn build_name_index(&self) -> NameIndex {
        let mut name_index = NameIndex::default();
        name_index.reserve(self.get_order().len());
        for (combatant_id, combatant) in self.list_combatants() {
            name_index.insert(Arc::clone(combatant.get_folded_name()), combatant_id);
        }
        name_index
    }

    /// Gives a combatant `requested_name`, with a number or a letter if it needs one.
    ///
    /// A visible combatant takes a name from one that the table has never seen, which is renamed.
    pub(super) fn assign_unique_name(
        &mut self,
        combatant_id: CombatantId,
        requested_name: &str,
        policy: SuffixPolicy,
        name_index: &mut NameIndex,
    ) {
        let combatant = self.get_combatant(combatant_id);
        let is_known = combatant.is_known_to_table();
        let is_pc = combatant.side == Side::Pc;
        let is_in_use = name_index
            .get(fold_case(requested_name).as_str())
            .is_some_and(|&other_id| !is_known || self.get_combatant(other_id).is_known_to_table());
        let is_reserved = !is_pc && self.roster.is_name_reserved(requested_name);
        let base_name = match policy {
            SuffixPolicy::Always => requested_name,
            SuffixPolicy::IfTaken => self.find_series_name(requested_name, is_known),
        };

        let mut unnumbered_name = None;
        let name = if policy == SuffixPolicy::IfTaken && !is_in_use && !is_reserved {
            requested_name.to_owned()
        } else if is_known {
            if is_in_use {
                // The combatant that has the name without a number counts as the first.
                self.roster.reserve_suffix(base_name, SuffixKind::Number, 1);
            }
            self.allocate_suffixed_name(base_name, SuffixKind::Number, name_index)
        } else {
            unnumbered_name = Some(base_name.to_owned());
            self.allocate_suffixed_name(base_name, SuffixKind::Letter, name_index)
        };
        if is_known && !is_pc {
            self.roster.reserve_name(&name);
        }

        let combatant = self.roster.edit(combatant_id);
        combatant.set_name(name);
        let displaced_id = name_index.insert(Arc::clone(combatant.get_folded_name()), combatant_id);
        combatant.unnumbered_name = unnumbered_name;
        if let Some(displaced_id) = displaced_id {
            let displaced_name = self.get_name(displaced_id).to_owned();
            self.assign_unique_name(
                displaced_id,
                &displaced_name,
                SuffixPolicy::IfTaken,
                name_index,
            );
        }
    }

    /// Returns "Goblin" for "Goblin 2", but "Sentry Mk 2" whole if there has been a "Sentry Mk 2 1".
    fn find_series_name<'a>(&self, name: &'a str, is_known: bool) -> &'a str {
        let Some(numbered_name) = NumberedName::parse(name) else {
            return name;
        };
        let has_numbered_copy = self.roster.is_name_reserved(&format!("{name} 1"));
        let has_lettered_copy = self.roster.get_last_suffix(name, SuffixKind::Letter) > 0;
        if has_numbered_copy || (has_lettered_copy && !is_known) {
            name
        } else {
            numbered_name.base
        }
    }

    fn allocate_suffixed_name(
        &mut self,
        base_name: &str,
        kind: SuffixKind,
        name_index: &NameIndex,
    ) -> String {
        let mut suffix = self.roster.get_last_suffix(base_name, kind);
        loop {
            suffix = suffix.wrapping_add(1).max(1);
            let name = match kind {
                SuffixKind::Number => format!("{base_name} {suffix}"),
                SuffixKind::Letter => format!("{base_name} {}", format_letters(suffix)),
            };
            let is_available = name_index
                .get(fold_case(&name).as_str())
                .is_none_or(|&other_id| {
                    kind == SuffixKind::Number && !self.get_combatant(other_id).is_known_to_table()
                });
            if is_available {
                self.roster.reserve_suffix(base_name, kind, suffix);
                return name;
            }
        }
    }

    /// Rejects `name` if a combatant other than `except_id` has it.
    pub(super) fn require_unused_name(
        &self,
        name: &str,
        except_id: Option<CombatantId>,
    ) -> Result<(), Refusal> {
        let folded_name = fold_case(name);
        for (combatant_id, combatant) in self.list_combatants() {
            if Some(combatant_id) != except_id && **combatant.get_folded_name() == *folded_name {
                return_error!(NameTaken, "{} is in the fight already", combatant.name);
            }
        }
        Ok(())
    }

    pub(super) fn assign_handle(&mut self, combatant_id: CombatantId) {
        let handle = if self.get_combatant(combatant_id).hidden {
            self.metadata.edit().allocate_hidden_handle()
        } else {
            self.metadata.edit().allocate_visible_handle()
        };
        self.roster.edit(combatant_id).handle = handle;
    }

    /// Gives a combatant that the table sees for the first time a visible handle and its number.
    pub(super) fn reveal_combatant(&mut self, combatant_id: CombatantId) {
        let mut name_index = self.build_name_index();
        name_index.remove(self.get_combatant(combatant_id).get_folded_name());
        self.assign_handle(combatant_id);
        let combatant = self.get_combatant(combatant_id);
        let (name, policy) = match &combatant.unnumbered_name {
            Some(base_name) => (base_name.clone(), SuffixPolicy::Always),
            None => (combatant.name.clone(), SuffixPolicy::IfTaken),
        };
        self.assign_unique_name(combatant_id, &name, policy, &mut name_index);
    }
}

/// Formats 1 as "A", 26 as "Z" and 27 as "AA".
fn format_letters(number: u32) -> String {
    const LETTER_COUNT: u32 = 26;
    let mut letters = String::new();
    let mut remainder = number;
    while remainder > 0 {
        let offset = (remainder - 1) % LETTER_COUNT;
        letters.insert(0, char::from(b'A' + offset as u8));
        remainder = (remainder - 1) / LETTER_COUNT;
    }
    letters
}

#[cfg(test)]
mod tests {
    use super::format_letters;

    #[test]
    fn letters_continue_past_z() {
        let letters = [1, 26, 27, 702, 703].map(format_letters);
        assert_eq!(letters, ["A", "Z", "AA", "ZZ", "AAA"]);
    }
}
