//! A combatant's current saves, attacks and hit points, from its sheet and its effects.

use super::ability::MODIFIER_SUFFIX;
use super::ability_score::AbilityScore;
use super::current_number::CurrentNumber;
use super::number_change::{AttackRange, Target};
use super::number_terms::{
    Addend, NumberTerms, clamp_number, find_variable, subtract_addends, sum_addends,
};
use super::ruleset::Ruleset;
use super::schema::{EffectRules, RuleFormula};
use super::sheet::{Sheet, SheetInputs};
use super::side::Side;
use super::sources::{self, AppliedEffect, Source};
use crate::dice::Roll;

/// The variable by which a change to hit points refers to the printed maximum.
pub(super) const MAX_HP_VARIABLE: &str = "max_hp";

/// An effect that counts for a combatant, however it was given.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ActiveEffect<'a> {
    pub label: &'a str,
    pub rules: &'a EffectRules,
    /// The highest value given, or else the default.
    pub value: i32,
}

/// What a combatant's effects add to its hit points.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct HitPointChange {
    /// The change to the current and the maximum hit points.
    pub both: CurrentNumber,
    /// The further change to the maximum.
    pub max_only: CurrentNumber,
}

/// The sources that count for one combatant: its sheet's entries and its effects.
pub(crate) struct ModifierSet<'a> {
    pub(super) inputs: SheetInputs<'a>,
    pub(super) sheet: &'a Sheet,
    pub(super) sources: Vec<Source<'a>>,
}

/// What a [`ModifierSet`] does to one number.
pub(super) struct Contribution<'a> {
    pub addends: Vec<Addend<'a>>,
    pub terms: NumberTerms<'a>,
}

impl<'a> ModifierSet<'a> {
    pub fn new(
        ruleset: &'a Ruleset,
        side: Side,
        sheet: &'a Sheet,
        effects: &[AppliedEffect<'_>],
    ) -> Self {
        Self::from_inputs(sheet.to_inputs(ruleset, side), sheet, effects)
    }

    fn from_inputs(
        inputs: SheetInputs<'a>,
        sheet: &'a Sheet,
        effects: &[AppliedEffect<'_>],
    ) -> Self {
        let mut sources = sources::collect_sources(inputs, effects);
        sources.retain(|source| source.replaced_by.is_none());
        Self {
            inputs,
            sheet,
            sources,
        }
    }

    /// Lists the `[effects]` entries that count, including those that others imply.
    pub fn list_effects(&self) -> impl Iterator<Item = ActiveEffect<'a>> {
        self.sources.iter().filter_map(|source| {
            let definition = source.definition?;
            Some(ActiveEffect {
                label: &definition.label,
                rules: &definition.rules,
                value: source.value,
            })
        })
    }

    /// Substitutes `variables` and the current stats. Returns `None` if a stat is unknown.
    pub fn build_roll(&self, formula: &RuleFormula, variables: &[(&str, i32)]) -> Option<Roll> {
        let lookup =
            |key: &str| find_variable(variables, key).or_else(|| self.resolve_variable(key));
        formula.build_roll(&lookup).ok()
    }

    /// Evaluates `formula` as [`Self::build_roll`] does, without its dice.
    pub fn evaluate(&self, formula: &RuleFormula, variables: &[(&str, i32)]) -> Option<i32> {
        Some(self.build_roll(formula, variables)?.modifier)
    }

    /// Returns the current value of a stat or of an ability's modifier.
    ///
    /// The modifier of an unknown score is the sum of its changes.
    fn resolve_variable(&self, key: &str) -> Option<i32> {
        let ruleset = self.inputs.ruleset;
        if let Some(index) = ruleset.find_ability_index(key) {
            return self.compute_ability(index).score;
        }
        let score_key = key.strip_suffix(MODIFIER_SUFFIX);
        match score_key.and_then(|key| ruleset.find_ability_index(key)) {
            Some(index) => Some(self.compute_ability(index).compute_modifier()),
            None => self.inputs.resolve_stat(key),
        }
    }

    /// Returns whether the save `kind` was given, or follows from a score that was.
    pub fn is_save_known(&self, kind: &str) -> bool {
        let Some(save) = self.inputs.ruleset.combat.saves.get(kind) else {
            return false;
        };
        let has_score = |key: &str| self.inputs.has_explicit_stat(key);
        self.inputs.resolve_stat(&save.stat).is_some()
            || (save.from_score && save.ability.as_deref().is_some_and(has_score))
    }

    /// Computes the save `kind`. One that was not given starts from its ability's modifier.
    pub fn compute_save(&self, kind: &str) -> CurrentNumber {
        let Some((index, _, save)) = self.inputs.ruleset.combat.saves.get_full(kind) else {
            return self.compute_general_save();
        };
        let target = Target::Save(index);
        let printed = self.inputs.resolve_stat(&save.stat);
        if let Some(value) = printed
            && self.is_unchanged()
        {
            return CurrentNumber {
                value,
                ..CurrentNumber::default()
            };
        }
        let current = self.compute_contribution(target);
        let (start, included) = match printed {
            Some(printed) if self.inputs.has_explicit_stat(&save.stat) => {
                let baseline = self.build_baseline_set(&save.stat);
                (printed, baseline.compute_contribution(target).addends)
            }
            _ => {
                let modifiers = self.list_base_modifiers(target);
                (
                    printed.unwrap_or_else(|| sum_addends(&modifiers)),
                    modifiers,
                )
            }
        };
        let addends = subtract_addends(current.addends, included);
        current
            .terms
            .into_number(Some(Addend::new("", start)), &addends)
    }

    /// Computes what changes all saves, from 0.
    pub fn compute_general_save(&self) -> CurrentNumber {
        let Contribution { addends, terms } = self.compute_contribution(Target::AllSaves);
        terms.into_number(None, &addends)
    }

    /// Computes the change to a printed attack bonus, from 0.
    pub fn compute_attack(&self, range: AttackRange) -> CurrentNumber {
        self.compute_change(Target::Attack(range))
    }

    /// Computes the change to printed damage, from 0.
    pub fn compute_damage(&self, range: AttackRange) -> CurrentNumber {
        self.compute_change(Target::Damage(range))
    }

    /// Computes what the sources add to `target`, which includes the scores but no source.
    fn compute_change(&self, target: Target) -> CurrentNumber {
        if self.sources.is_empty() {
            return CurrentNumber::default();
        }
        let current = self.compute_contribution(target);
        let addends = subtract_addends(current.addends, self.list_base_modifiers(target));
        current.terms.into_number(None, &addends)
    }

    /// Computes what the effects add to hit points. `max_hp` already includes the sheet's entries.
    pub fn compute_hit_points(&self, max_hp: i32) -> HitPointChange {
        if !self.sources.iter().any(|source| source.is_applied) {
            return HitPointChange::default();
        }
        let sheet_set = Self::from_inputs(self.inputs, self.sheet, &[]);
        let compute_change = |target, max_hp| {
            let current = self.compute_hit_point_contribution(target, max_hp);
            let included = sheet_set.compute_hit_point_contribution(target, max_hp);
            let addends = subtract_addends(current.addends, included.addends);
            current.terms.into_number(None, &addends)
        };
        let both = compute_change(Target::HitPoints, max_hp);
        let changed_max_hp = clamp_number(max_hp.saturating_add(both.value));
        let max_only = compute_change(Target::MaxHitPoints, changed_max_hp);
        HitPointChange { both, max_only }
    }

    fn compute_hit_point_contribution(&self, target: Target, max_hp: i32) -> Contribution<'a> {
        let variables = [(MAX_HP_VARIABLE, max_hp)];
        let mut terms = NumberTerms::collect(self.inputs, &self.sources, target, &variables);
        let mut addends = terms.take_addends(self.inputs);
        for (index, ability) in self.inputs.ruleset.abilities.iter().enumerate() {
            let (Target::HitPoints, Some(formula)) = (target, &ability.hp_per_point) else {
                continue;
            };
            for change in self.compute_ability(index).changes {
                match formula.evaluate_constant(&|key| self.resolve_variable(key)) {
                    Ok(hp) => {
                        addends.push(Addend::new(change.label, change.value.saturating_mul(hp)))
                    }
                    Err(error) => terms.add_error(&change.label, &error),
                }
            }
        }
        Contribution { addends, terms }
    }

    /// Returns whether every printed number is certain to be current.
    pub(super) fn is_unchanged(&self) -> bool {
        self.sources.is_empty() && self.sheet.baselines.is_empty()
    }

    /// Builds the set that the printed number `key` includes.
    pub(super) fn build_baseline_set(&self, key: &str) -> Self {
        let mut inputs = self.inputs;
        if let Some(baseline) = self.sheet.baselines.get(key) {
            inputs.stats = &baseline.stats;
            inputs.sources = &baseline.sources;
        }
        Self::from_inputs(inputs, self.sheet, &[])
    }

    pub(super) fn compute_ability(&self, index: usize) -> AbilityScore<'a> {
        AbilityScore::compute(self.inputs, &self.sources, index)
    }

    pub(super) fn compute_contribution(&self, target: Target) -> Contribution<'a> {
        let terms = NumberTerms::collect(self.inputs, &self.sources, target, &[]);
        self.resolve_terms(target, terms)
    }

    /// Stacks `terms`, and adds the modifier of each ability that `target` includes.
    pub(super) fn resolve_terms(
        &self,
        target: Target,
        mut terms: NumberTerms<'a>,
    ) -> Contribution<'a> {
        let mut addends = terms.take_addends(self.inputs);
        for index in self.list_ability_indices(target) {
            let ability = self.compute_ability(index);
            addends.push(Addend::new(ability.label, ability.base_modifier));
            addends.extend(ability.changes);
            for reminder in ability.reminders {
                terms.add_reminder(format!("{reminder} ({})", ability.label));
            }
        }
        Contribution { addends, terms }
    }

    /// Lists the modifier, before any change, of each ability that `target` includes.
    pub(super) fn list_base_modifiers(&self, target: Target) -> Vec<Addend<'a>> {
        self.list_ability_indices(target)
            .map(|index| AbilityScore::compute(self.inputs, &[], index))
            .map(|ability| Addend::new(ability.label, ability.base_modifier))
            .collect()
    }

    pub(super) fn list_ability_indices(&self, target: Target) -> impl Iterator<Item = usize> {
        let abilities = self.inputs.ruleset.abilities.iter().enumerate();
        abilities
            .filter_map(move |(index, ability)| ability.targets.contains(&target).then_some(index))
    }
}
