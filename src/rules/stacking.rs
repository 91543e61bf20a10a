//! Bonus stacking: which of several bonuses to one number count.
//!
//! Two terms compete if they have the same sign, and either come from the same named source or
//! have the same non-stacking type. Of competing terms only the one with the largest magnitude
//! counts, or the earliest of those. A bonus and a penalty therefore never exclude each other.
//!
//! Nothing here depends on which number the terms modify: callers make one call for each.

use std::cmp::Reverse;

use super::modifier_term::{ModifierTerm, UNTYPED};
use crate::strings;

/// The element of `modifier.stacks` that makes every bonus type stack.
const ALL_TYPES_KEYWORD: &str = "all";

/// The bonus types that add up in a game.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct StackingRules {
    /// Case-folded, like the types of bonuses.
    stacking_types: Vec<String>,
}

/// The bonuses and penalties to one number.
#[derive(Debug, Default)]
pub(super) struct StackingInput {
    /// Terms whose `source` identifies them, such as a catalogue entry. A source counts once.
    pub named_terms: Vec<ModifierTerm>,
    /// Terms that were entered as plain numbers. Each is a source of its own.
    pub anonymous_terms: Vec<ModifierTerm>,
}

impl StackingRules {
    pub fn new<'a>(stacking_types: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            stacking_types: stacking_types.into_iter().map(strings::fold_case).collect(),
        }
    }

    /// Returns a copy of the rules in which bonuses of `bonus_types` stack too.
    pub fn with_types<'a>(&self, bonus_types: impl IntoIterator<Item = &'a str>) -> Self {
        let mut rules = Self::new(bonus_types);
        rules.stacking_types.extend_from_slice(&self.stacking_types);
        rules
    }

    /// Returns the named and then the anonymous terms, with those that do not stack excluded.
    pub fn resolve_terms(&self, input: StackingInput) -> Vec<ModifierTerm> {
        let named_term_count = input.named_terms.len();
        let mut terms = input.named_terms;
        terms.extend(input.anonymous_terms);
        let mut resolver = StackingResolver {
            rules: self,
            terms,
            named_term_count,
        };
        for index in 0..resolver.terms.len() {
            resolver.resolve_term(index);
        }
        resolver.terms
    }

    pub fn is_stacking_type(&self, bonus_type: &str) -> bool {
        bonus_type == UNTYPED
            || self
                .stacking_types
                .iter()
                .any(|listed_type| listed_type == ALL_TYPES_KEYWORD || listed_type == bonus_type)
    }
}

struct StackingResolver<'a> {
    rules: &'a StackingRules,
    /// The named terms, followed by the anonymous ones.
    terms: Vec<ModifierTerm>,
    named_term_count: usize,
}

impl StackingResolver<'_> {
    /// Excludes the term at `index` if a competing term is stronger.
    fn resolve_term(&mut self, index: usize) {
        if let Some(strongest_index) = self.find_strongest_competitor(index)
            && strongest_index != index
        {
            let reason = self.explain_exclusion(index, strongest_index);
            self.terms[index].mark_excluded(reason);
        }
    }

    fn is_named(&self, index: usize) -> bool {
        index < self.named_term_count
    }

    /// Returns the index of the strongest term that competes with the one at `index`, or is it.
    fn find_strongest_competitor(&self, index: usize) -> Option<usize> {
        let term = &self.terms[index];
        let sign = term.get_contribution().signum();
        if sign == 0 {
            return None;
        }
        let is_stacking_type = self.rules.is_stacking_type(&term.bonus_type);
        let is_competitor = |other_index: usize, other: &ModifierTerm| {
            let shares_source =
                self.is_named(index) && self.is_named(other_index) && other.source == term.source;
            let shares_type = !is_stacking_type && other.bonus_type == term.bonus_type;
            (shares_source || shares_type) && other.get_contribution().signum() == sign
        };
        let (strongest_index, _) = self
            .terms
            .iter()
            .enumerate()
            .filter(|&(other_index, other)| is_competitor(other_index, other))
            .max_by_key(|&(other_index, other)| {
                (other.get_contribution().abs(), Reverse(other_index))
            })?;
        Some(strongest_index)
    }

    fn explain_exclusion(&self, index: usize, strongest_index: usize) -> String {
        let term = &self.terms[index];
        let strongest = &self.terms[strongest_index];
        let strongest_label = if self.is_named(strongest_index) {
            strongest.source.clone()
        } else {
            format!("{:+}", strongest.get_contribution())
        };
        if strongest_label == term.source {
            return "one source counts once".into();
        }
        let is_bonus = term.get_contribution() > 0;
        let comparison = if strongest.get_contribution() == term.get_contribution() {
            "an equal"
        } else if is_bonus {
            "a higher"
        } else {
            "a worse"
        };
        let noun = if is_bonus { "bonus" } else { "penalty" };
        format!(
            "{strongest_label} is {comparison} {} {noun}",
            term.bonus_type
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the exclusion reason of each term, or "" for a term that counts.
    fn list_reasons(stacking_types: &[&str], input: StackingInput) -> Vec<String> {
        StackingRules::new(stacking_types.iter().copied())
            .resolve_terms(input)
            .into_iter()
            .map(|term| term.note.unwrap_or_default())
            .collect()
    }

    fn build_luck_input() -> StackingInput {
        StackingInput {
            named_terms: vec![
                ModifierTerm::new("Charm", 1, "luck"),
                ModifierTerm::new("Curse", -2, "luck"),
            ],
            anonymous_terms: vec![ModifierTerm::new("bonus", 3, "luck")],
        }
    }

    #[test]
    fn highest_bonus_of_a_type_counts_beside_a_penalty() {
        let reasons = list_reasons(&[], build_luck_input());
        assert_eq!(reasons, ["+3 is a higher luck bonus", "", ""]);
    }

    #[test]
    fn listed_types_stack() {
        assert_eq!(list_reasons(&["Luck"], build_luck_input()), ["", "", ""]);
        assert_eq!(list_reasons(&["all"], build_luck_input()), ["", "", ""]);
    }

    #[test]
    fn only_named_sources_are_limited_to_one_term() {
        let input = StackingInput {
            named_terms: vec![ModifierTerm::new("Charm", 2, UNTYPED); 2],
            anonymous_terms: vec![ModifierTerm::new("bonus", 2, UNTYPED); 2],
        };
        let reasons = list_reasons(&[], input);
        assert_eq!(reasons, ["", "one source counts once", "", ""]);
    }
}
