//! The result of a modifier calculation.

use serde::Serialize;

use super::modifier_term::{BASE_TYPE, ModifierTerm};
use super::special_effects::SpecialEffects;

/// A modifier, with every term that was considered and whether it counted.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct ModifierBreakdown {
    /// The sum of the `parts` that count.
    pub total: i32,
    /// A phrase for how the count is determined, such as "rolls 2d20kh1+6".
    pub roll: String,
    /// The terms, starting with the base.
    pub parts: Vec<ModifierTerm>,
    /// The keys of the stats that some term needs and the sheet lacks.
    #[serde(rename = "needs")]
    pub missing_stats: Vec<String>,
    /// The rules that the players must apply, and the values that they must supply.
    pub reminders: Vec<String>,
    /// The sheet's names for the entries that `reminders` are about.
    #[serde(skip)]
    pub(super) entries_with_reminders: Vec<String>,
    #[serde(skip)]
    pub(super) special_effects: SpecialEffects,
}

impl ModifierBreakdown {
    /// Returns whether any of the `reminders` is about the sheet's entry `entry_name`.
    pub fn has_reminder_for(&self, entry_name: &str) -> bool {
        self.entries_with_reminders
            .iter()
            .any(|name| name == entry_name)
    }

    pub(super) fn add_entry_reminder(&mut self, entry_name: &str, reminder: String) {
        self.entries_with_reminders.push(entry_name.into());
        self.reminders.push(reminder);
    }

    pub(super) fn add_missing_stat(&mut self, key: &str) {
        if !self
            .missing_stats
            .iter()
            .any(|missing_key| missing_key == key)
        {
            self.missing_stats.push(key.into());
        }
    }

    /// Makes `printed_total` the base, in place of the `printed_terms` that it already includes.
    ///
    /// A printed term that no longer applies is subtracted again.
    pub(super) fn rebase_on_printed_total(
        &mut self,
        printed_total: i32,
        mut printed_terms: Vec<ModifierTerm>,
    ) {
        printed_terms.retain(|term| term.is_counted && term.value.is_some());
        for term in &mut self.parts {
            if let Some(index) = printed_terms.iter().position(|printed| printed == term) {
                printed_terms.remove(index);
                term.mark_excluded("already in the printed total");
            }
        }
        let base = ModifierTerm::new("as printed", printed_total, BASE_TYPE);
        self.parts.insert(0, base);
        for lapsed_term in printed_terms {
            if lapsed_term.get_contribution() != 0 {
                self.parts.push(ModifierTerm {
                    value: Some(-lapsed_term.get_contribution()),
                    note: Some("in the printed total, but no longer counts".into()),
                    ..lapsed_term
                });
            }
        }
    }
}
