//! An ability score after the changes of a list of sources.

use super::ability::Ability;
use super::catalogue::EntryEffect;
use super::number_change::Target;
use super::number_terms::{Addend, NumberTerms, clamp_number, sum_addends};
use super::sheet::SheetInputs;
use super::sources::{Source, resolve_base_modifier};
use crate::limits::MAX_NUMBER_MAGNITUDE;

/// One ability of one combatant.
pub(super) struct AbilityScore<'a> {
    /// The display name of the stat.
    pub label: &'a str,
    /// The score after all changes; `None` if it is unknown.
    pub score: Option<i32>,
    /// The modifier before any change; 0 if the score is unknown.
    pub base_modifier: i32,
    /// What each source adds to the modifier.
    pub changes: Vec<Addend<'a>>,
    pub reminders: Vec<String>,
}

impl<'a> AbilityScore<'a> {
    /// Computes the ability at `index` of the ruleset's abilities.
    pub fn compute(inputs: SheetInputs<'a>, sources: &[Source<'a>], index: usize) -> Self {
        let ability = &inputs.ruleset.abilities[index];
        let base_modifier = resolve_base_modifier(inputs, ability);
        let mut terms = NumberTerms::collect(inputs, sources, Target::Score(index), &[]);
        if !sources.is_empty() && inputs.ruleset.find_initiative_ability_index() == Some(index) {
            add_catalogue_changes(inputs, sources, &mut terms);
        }
        let mut result = Self {
            label: inputs.ruleset.get_label(&ability.key),
            score: inputs.resolve_stat(&ability.key),
            base_modifier: base_modifier.unwrap_or(0),
            changes: Vec::new(),
            reminders: std::mem::take(&mut terms.reminders),
        };
        if let Some(fixed) = terms.fixed_value.take() {
            result.score = Some(fixed.value);
            let change = ability.compute_modifier(fixed.value) - result.base_modifier;
            result.changes.push(Addend::new(fixed.label, change));
        } else if !terms.bonuses.is_empty() {
            let min_score = match inputs.ruleset.find_stat(&ability.key) {
                Some(stat) => *stat.range.start(),
                None => -MAX_NUMBER_MAGNITUDE,
            };
            result.apply_changes(ability, terms.take_addends(inputs), min_score);
        }
        result
    }

    pub fn compute_modifier(&self) -> i32 {
        clamp_number(self.base_modifier + sum_addends(&self.changes))
    }

    /// Applies `score_changes`, which cannot take the score below `min_score`.
    fn apply_changes(&mut self, ability: &Ability, score_changes: Vec<Addend<'a>>, min_score: i32) {
        let min_change = (ability.compute_modifier(min_score) - self.base_modifier).min(0);
        let convert_net_change = |points| ability.convert_change(points).max(min_change);
        let mut net_points = 0;
        for mut change in score_changes {
            // Rounding applies to the running total, so that two changes of +1 equal one of +2.
            let previous_points = net_points;
            net_points = clamp_number(net_points + change.value);
            change.value = convert_net_change(net_points) - convert_net_change(previous_points);
            self.changes.push(change);
        }
        self.score = self
            .score
            .map(|score| clamp_number(score + net_points).max(min_score));
    }
}

/// Adds the `score` and `score_is` keys of the catalogue entries among `sources` to `terms`.
fn add_catalogue_changes<'a>(
    inputs: SheetInputs<'a>,
    sources: &[Source<'a>],
    terms: &mut NumberTerms<'a>,
) {
    for source in sources {
        let lookup = |key: &str| source.resolve_entry_variable(inputs, key);
        for effect in source.list_entry_effects() {
            let applies = || {
                source.find_exclusion_reason(inputs, effect).is_none()
                    && effect
                        .minimum_stats
                        .iter()
                        .all(|(key, _)| lookup(key).is_some())
            };
            match &effect.effect {
                EntryEffect::Score(formula) if applies() => {
                    match formula.evaluate_constant(&lookup) {
                        Ok(points) => {
                            terms.add_bonus(source.name, points, effect.bonus_type.as_deref())
                        }
                        Err(error) => terms.add_error(source.name, &error),
                    }
                }
                EntryEffect::ScoreIs(score) if applies() => {
                    terms.set_fixed_value(Addend::new(source.name, *score));
                }
                _ => {}
            }
        }
    }
}
