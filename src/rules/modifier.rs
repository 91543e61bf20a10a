//! Calculating a combatant's modifier from its sheet.

use super::breakdown::ModifierBreakdown;
use super::catalogue::{ConditionalEffect, EntryEffect};
use super::initiative_change::convert_change;
use super::modifier_base::{BaseCalculator, BaseEffects};
use super::modifier_term::{BASE_TYPE, ModifierTerm, UNTYPED};
use super::number_change::NumberChange;
use super::ruleset::{ModifierRules, Ruleset};
use super::sheet::{Bonus, ModifierSources, Sheet, SheetInputs};
use super::side::Side;
use super::sources::{self, AppliedEffect, Source};
use super::special_effects::{GrantedPosition, TakenResult};
use super::stacking::StackingInput;
use crate::dice::{Formula, FormulaError, VariableLookup};
use crate::limits::MAX_NUMBER_MAGNITUDE;
use crate::strings;

/// Calculates the modifier of a combatant on `side`. Leaves [`ModifierBreakdown::roll`] empty.
pub(super) fn calculate_modifier(
    ruleset: &Ruleset,
    side: Side,
    sheet: &Sheet,
    effects: &[AppliedEffect<'_>],
) -> ModifierBreakdown {
    // Without a modifier, entries can still have non-numeric effects.
    let modifier_rules = match &ruleset.modifier {
        Some(modifier_rules) if ruleset.has_modifier(side) => modifier_rules,
        _ => &ModifierRules::default(),
    };
    let context = ModifierContext {
        ruleset,
        modifier_rules,
        side,
        sheet,
    };
    let mut breakdown = ModifierCalculator::new(context, &sheet.sources).calculate(effects);
    if let Some(printed_key) = &modifier_rules.printed
        && let Some(printed_total) = context.resolve_stat(printed_key)
    {
        let printed = ModifierCalculator::new(context, &sheet.printed_sources).calculate(&[]);
        breakdown.rebase_on_printed_total(printed_total, printed.parts);
        if let Some(reminder) = context.describe_assumed_score() {
            breakdown.reminders.push(reminder);
        }
    }
    breakdown.total = breakdown
        .parts
        .iter()
        .map(ModifierTerm::get_contribution)
        .fold(0, i32::saturating_add)
        .clamp(-MAX_NUMBER_MAGNITUDE, MAX_NUMBER_MAGNITUDE);
    breakdown
}

#[derive(Clone, Copy)]
struct ModifierContext<'a> {
    ruleset: &'a Ruleset,
    modifier_rules: &'a ModifierRules,
    side: Side,
    sheet: &'a Sheet,
}

impl ModifierContext<'_> {
    fn resolve_stat(&self, key: &str) -> Option<i32> {
        self.sheet.resolve_stat(self.ruleset, self.side, key)
    }

    /// Returns a reminder if the score has its default value and matters beyond the modifier.
    fn describe_assumed_score(&self) -> Option<String> {
        let key = self.modifier_rules.get_score_key()?;
        let has_other_uses =
            self.ruleset.opening.flat_footed || self.ruleset.ties.compares_stat(key);
        if !has_other_uses || self.sheet.get_explicit_stat(key).is_some() {
            return None;
        }
        let score = self.resolve_stat(key)?;
        Some(format!(
            "{} {score} is assumed",
            self.ruleset.get_label(key)
        ))
    }
}

/// Accumulates the effects of one set of modifier sources.
struct ModifierCalculator<'a> {
    context: ModifierContext<'a>,
    sources: &'a ModifierSources,
    breakdown: ModifierBreakdown,
    /// The bonuses to the modifier, and one valueless term for each non-numeric effect.
    modifier_terms: StackingInput,
    /// The changes to the score, in score points.
    score_changes: StackingInput,
    score_override: Option<i32>,
    base_replacements: Vec<ModifierTerm>,
}

impl<'a> ModifierCalculator<'a> {
    fn new(context: ModifierContext<'a>, sources: &'a ModifierSources) -> Self {
        Self {
            context,
            sources,
            breakdown: ModifierBreakdown::default(),
            modifier_terms: StackingInput::default(),
            score_changes: StackingInput::default(),
            score_override: None,
            base_replacements: Vec::new(),
        }
    }

    /// Returns the breakdown of the sources, without its total.
    fn calculate(mut self, effects: &[AppliedEffect<'_>]) -> ModifierBreakdown {
        let context = self.context;
        self.add_sources(effects);
        if context.ruleset.has_modifier(context.side) {
            self.modifier_terms.anonymous_terms =
                self.sources.bonuses.iter().map(build_bonus_term).collect();
        }

        let stacking = &context.modifier_rules.stacking;
        let mut breakdown = self.breakdown;
        if let Some(formula) = &context.modifier_rules.base {
            let lookup_stat = |key: &str| context.resolve_stat(key);
            let calculator = BaseCalculator::new(context.ruleset, formula, &lookup_stat);
            let base = calculator.calculate_base(BaseEffects {
                score_changes: stacking.resolve_terms(self.score_changes),
                score_override: self.score_override,
                replacements: self.base_replacements,
            });
            breakdown.parts = base.terms;
            breakdown.special_effects.score = Some(base.score);
            breakdown.special_effects.score_bonus = base.score_bonus;
        }
        breakdown
            .parts
            .extend(stacking.resolve_terms(self.modifier_terms));
        breakdown
    }

    fn get_inputs(&self) -> SheetInputs<'a> {
        let context = self.context;
        SheetInputs {
            sources: self.sources,
            ..context.sheet.to_inputs(context.ruleset, context.side)
        }
    }

    fn add_sources(&mut self, effects: &[AppliedEffect<'_>]) {
        let ruleset = self.context.ruleset;
        for stored_name in &self.sources.entry_names {
            if ruleset.find_source_name(stored_name).is_none() {
                let reminder = format!("{stored_name} does nothing in {}", ruleset.get_name());
                self.breakdown.add_entry_reminder(stored_name, reminder);
            }
        }
        for source in &sources::collect_sources(self.get_inputs(), effects) {
            for effect in source.list_entry_effects() {
                self.add_entry_effect(source, effect);
            }
            for change in source.list_changes() {
                self.add_change(source, change);
            }
        }
    }

    /// Adds `effect` of a catalogue entry, as an excluded term if it does not apply.
    fn add_entry_effect(&mut self, source: &Source<'a>, effect: &ConditionalEffect) {
        let exclusion_reason = source.find_exclusion_reason(self.get_inputs(), effect);
        let lookup = |key: &str| source.resolve_entry_variable(self.get_inputs(), key);
        let evaluation = evaluate_effect(effect, &lookup);
        self.add_evaluated_effect(source, effect, evaluation, exclusion_reason);
    }

    /// Adds `change` of an `[effects]` entry, if it concerns initiative.
    fn add_change(&mut self, source: &Source<'a>, change: &NumberChange) {
        let ruleset = self.context.ruleset;
        if !ruleset.is_initiative_target(change.target) {
            return;
        }
        let inputs = self.get_inputs();
        let lookup = |key: &str| source.resolve_effect_variable(inputs, key);
        let Some(effect) = convert_change(change, &lookup) else {
            return;
        };
        let evaluation = evaluate_effect(&effect, &lookup);
        self.add_evaluated_effect(source, &effect, evaluation, source.describe_replacement());
    }

    fn add_evaluated_effect(
        &mut self,
        source: &Source<'a>,
        effect: &ConditionalEffect,
        evaluation: Evaluation<'_>,
        exclusion_reason: Option<String>,
    ) {
        let mut term = ModifierTerm {
            source: source.name.into(),
            value: evaluation.result.clone().unwrap_or(None),
            bonus_type: effect.bonus_type.as_deref().unwrap_or(UNTYPED).into(),
            is_counted: true,
            note: None,
            circumstance: effect.circumstance.clone(),
        };
        if let Some(reason) =
            exclusion_reason.or_else(|| self.report_unknown_value(source, evaluation))
        {
            term.mark_excluded(reason);
        }
        self.add_effect(source, effect, term);
    }

    /// Adds a reminder and returns the reason if `evaluation` lacks a stat or failed.
    ///
    /// A missing stat is requested from the user; it is never assumed to be 0.
    fn report_unknown_value(
        &mut self,
        source: &Source<'a>,
        evaluation: Evaluation<'_>,
    ) -> Option<String> {
        let missing_keys = evaluation.missing_keys;
        let reason = if missing_keys.is_empty() {
            evaluation.result.err()?.to_string()
        } else {
            let assignments = missing_keys.iter().map(|key| format!("{key}=N"));
            format!("needs {}", strings::format_list(assignments, "and"))
        };
        let reminder = format!("{} {reason}", source.name);
        if !self.breakdown.reminders.contains(&reminder) {
            self.breakdown
                .add_entry_reminder(source.get_stored_name(), reminder);
        }
        for key in missing_keys {
            self.breakdown.add_missing_stat(key);
        }
        Some(reason)
    }

    /// Files `term` under the number that `effect` changes, or applies a non-numeric effect.
    fn add_effect(
        &mut self,
        source: &Source<'a>,
        effect: &ConditionalEffect,
        mut term: ModifierTerm,
    ) {
        match &effect.effect {
            EntryEffect::Bonus(_) => self.modifier_terms.named_terms.push(term),
            EntryEffect::Score(_) => self.score_changes.named_terms.push(term),
            EntryEffect::Base(_) => {
                term.bonus_type = BASE_TYPE.into();
                self.base_replacements.push(term);
            }
            special_effect => {
                if term.is_counted {
                    self.apply_special_effect(source, special_effect, &mut term);
                }
                let description = self.context.ruleset.describe_effect(effect);
                term.value = None;
                term.note = Some(match term.note {
                    Some(exclusion_reason) => format!("{description}: {exclusion_reason}"),
                    None => description,
                });
                self.modifier_terms.named_terms.push(term);
            }
        }
    }

    fn apply_special_effect(
        &mut self,
        source: &Source<'a>,
        effect: &EntryEffect,
        term: &mut ModifierTerm,
    ) {
        let entry_name = source.name;
        let effects = &mut self.breakdown.special_effects;
        match *effect {
            EntryEffect::Bonus(_) | EntryEffect::Score(_) | EntryEffect::Base(_) => {}
            EntryEffect::ScoreIs(score) => self.score_override = Some(score),
            EntryEffect::BestOf(count) => effects.best_of = effects.best_of.max(Some(count)),
            EntryEffect::WorstOf(count) => effects.worst_of = effects.worst_of.max(Some(count)),
            EntryEffect::Redraw(threshold) => effects.redraw_threshold = Some(threshold),
            EntryEffect::Take(_) => {
                let taken_result = TakenResult {
                    value: term.get_contribution(),
                    entry_name: entry_name.into(),
                };
                effects.taken_result = effects.taken_result.take().max(Some(taken_result));
            }
            EntryEffect::NeverFlatFooted => effects.is_never_flat_footed = true,
            EntryEffect::Surprise(turn) => effects.grant_surprise_turn(turn),
            EntryEffect::LeadsSurpriseRound => effects.leads_surprise_round = true,
            EntryEffect::Acts(position) => {
                effects.granted_position = Some(GrantedPosition {
                    position,
                    entry_name: entry_name.into(),
                });
            }
            EntryEffect::Note(ref note) => {
                let reminder = format!("{entry_name}: {note}");
                self.breakdown
                    .add_entry_reminder(source.get_stored_name(), reminder);
                // The players apply a note; the program does not.
                term.is_counted = false;
            }
        }
    }
}

/// The value of an effect's formula, and the stats that the effect lacks.
struct Evaluation<'a> {
    /// `Ok(None)` if the effect has no formula.
    result: Result<Option<i32>, FormulaError>,
    missing_keys: Vec<&'a str>,
}

fn evaluate_effect<'a>(
    effect: &'a ConditionalEffect,
    lookup: VariableLookup<'_>,
) -> Evaluation<'a> {
    let formula = effect.effect.get_formula();
    let formula_keys = formula.into_iter().flat_map(Formula::list_variables);
    let minimum_keys = effect.minimum_stats.iter().map(|(key, _)| key.as_str());
    let mut missing_keys: Vec<&str> = formula_keys
        .chain(minimum_keys)
        .filter(|key| lookup(key).is_none())
        .collect();
    missing_keys.dedup();
    Evaluation {
        result: formula
            .map(|formula| formula.evaluate_constant(lookup))
            .transpose(),
        missing_keys,
    }
}

fn build_bonus_term(bonus: &Bonus) -> ModifierTerm {
    let source = if bonus.value < 0 { "penalty" } else { "bonus" };
    let bonus_type = bonus.bonus_type.as_deref().unwrap_or(UNTYPED);
    ModifierTerm::new(source, bonus.value, bonus_type)
}
