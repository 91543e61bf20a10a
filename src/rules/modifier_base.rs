//! The base of the modifier: the score that it is computed from, and the effects on that score.

use super::modifier_term::{BASE_TYPE, ModifierTerm};
use super::ruleset::Ruleset;
use crate::dice::{Formula, VariableLookup};
use crate::limits::MAX_NUMBER_MAGNITUDE;

/// The key and label of the score when the base formula is a constant.
const CONSTANT_BASE_KEY: &str = "base";

/// The effects of a combatant's entries on the base.
pub(super) struct BaseEffects {
    /// The changes to the score, in score points, with stacking already resolved.
    pub score_changes: Vec<ModifierTerm>,
    /// A score that replaces both the stat's value and `score_changes`.
    pub score_override: Option<i32>,
    /// The alternatives to the base formula. The highest that counts is used.
    pub replacements: Vec<ModifierTerm>,
}

pub(super) struct ModifierBase {
    /// The base, then the score changes in modifier points, then the replacements.
    pub terms: Vec<ModifierTerm>,
    /// The score after all changes.
    pub score: i32,
    /// The base that the changed score yields, ignoring replacements.
    pub score_bonus: i32,
}

/// Evaluates a ruleset's base formula for one combatant.
pub(super) struct BaseCalculator<'a> {
    formula: &'a Formula,
    score_key: &'a str,
    score_label: &'a str,
    min_score: i32,
    lookup_stat: VariableLookup<'a>,
}

impl<'a> BaseCalculator<'a> {
    pub fn new(
        ruleset: &'a Ruleset,
        formula: &'a Formula,
        lookup_stat: VariableLookup<'a>,
    ) -> Self {
        let score_key = ruleset.get_score_key().unwrap_or(CONSTANT_BASE_KEY);
        let min_score = match ruleset.find_stat(score_key) {
            Some(stat) => *stat.range.start(),
            None => -MAX_NUMBER_MAGNITUDE,
        };
        Self {
            formula,
            score_key,
            score_label: ruleset.get_label(score_key),
            min_score,
            lookup_stat,
        }
    }

    pub fn calculate_base(&self, effects: BaseEffects) -> ModifierBase {
        let label = self.score_label;
        let initial_score = effects
            .score_override
            .or_else(|| (self.lookup_stat)(self.score_key))
            .unwrap_or(0);
        let initial_base = self.evaluate_base(initial_score).unwrap_or(0);
        let source = if self.formula.to_string() == self.score_key {
            label.into()
        } else {
            format!("{label} {initial_score}")
        };
        let mut terms = vec![ModifierTerm::new(source, initial_base, BASE_TYPE)];

        // Penalties cannot take the base below that of the minimum score.
        let min_base_change = match self.evaluate_base(self.min_score) {
            Some(min_base) => min_base - initial_base,
            None => -MAX_NUMBER_MAGNITUDE,
        };
        let convert_net_change = |points| self.convert_score_change(points).max(min_base_change);
        let mut net_points = 0_i32;
        for mut term in effects.score_changes {
            if effects.score_override.is_some() {
                term.mark_excluded(format!("{label} counts as {initial_score}"));
            }
            if let Some(points) = term.value {
                // Rounding applies to the running total, so that two changes of +1 equal one of +2.
                let previous_net_points = net_points;
                net_points = net_points.saturating_add(term.get_contribution());
                term.value = Some(if term.is_counted {
                    convert_net_change(net_points) - convert_net_change(previous_net_points)
                } else {
                    self.convert_score_change(points)
                });
                term.note
                    .get_or_insert_with(|| format!("{points:+} to {label}"));
            }
            terms.push(term);
        }

        let score_bonus = terms.iter().map(ModifierTerm::get_contribution).sum();
        append_replacements(&mut terms, effects.replacements);
        ModifierBase {
            terms,
            score: initial_score.saturating_add(net_points).max(self.min_score),
            score_bonus,
        }
    }

    fn evaluate_base(&self, score: i32) -> Option<i32> {
        let lookup = |key: &str| {
            if key == self.score_key {
                Some(score)
            } else {
                (self.lookup_stat)(key)
            }
        };
        self.formula.evaluate_constant(&lookup).ok()
    }

    /// Converts a change of `points` in the score to a change in the base, rounding toward zero.
    ///
    /// The change is measured from a score of 0, so it does not depend on the parity of the score.
    fn convert_score_change(&self, points: i32) -> i32 {
        let base_at_zero = self.evaluate_base(0).unwrap_or(0);
        let base_at_points = self.evaluate_base(points.abs()).unwrap_or(0);
        points.signum() * (base_at_points - base_at_zero)
    }
}

/// Appends `replacements` to `terms`. If any counts, excludes every term but the highest of them.
fn append_replacements(terms: &mut Vec<ModifierTerm>, replacements: Vec<ModifierTerm>) {
    let highest = replacements
        .iter()
        .filter(|term| term.is_counted)
        .max_by_key(|term| term.value)
        .cloned();
    terms.extend(replacements);
    let Some(highest) = highest else {
        return;
    };
    for term in terms {
        if *term != highest {
            term.mark_excluded(format!("{} is used instead", highest.source));
        }
    }
}
