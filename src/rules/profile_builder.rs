//! Building an [`InitiativeProfile`] from a sheet, and the calculator's view of it.

use super::breakdown::ModifierBreakdown;
use super::deck::DrawRule;
use super::description::describe_fixed_position;
use super::modifier::calculate_modifier;
use super::modifier_term::{BASE_TYPE, ModifierTerm};
use super::profile::{InitiativeMethod, InitiativeProfile, NO_TIE_KEY};
use super::ruleset::{MODIFIER_VARIABLE, Ruleset};
use super::schema::{Direction, SurpriseRule};
use super::sheet::Sheet;
use super::side::Side;
use super::sources::AppliedEffect;
use super::special_effects::{Attempts, KeptResult};
use super::stat::Stat;
use super::ties::TieCriterion;
use crate::dice::{Formula, FormulaError, Keep, Roll};

/// The number of rolls of which a surprised combatant keeps the worst, under `worse-roll`.
const SURPRISED_ATTEMPT_COUNT: u32 = 2;

const FIXED_POSITION_REMINDER: &str =
    "the other benefits of an ability that sets its place are lost";
const MULTIPLE_DICE_REMINDER: &str = "rolling twice works only on a single die: roll it yourself";

impl Ruleset {
    /// Calculates the modifier of a combatant on `side` that has `sheet`.
    ///
    /// ```
    /// use ondeck::rules::{BuiltIn, Sheet, SheetEdit, Shelf, Side};
    ///
    /// let rules = BuiltIn.find("pathfinder")?;
    /// let edits = [
    ///     SheetEdit::Stat("dex".into(), Some(17)),
    ///     SheetEdit::With("Reactionary".into()),
    ///     SheetEdit::With("Tactician".into()),
    /// ];
    /// let sheet = Sheet::default().edited(&rules, Side::Pc, &edits)?;
    /// let breakdown = rules.calculate(Side::Pc, &sheet);
    /// assert_eq!(breakdown.total, 5);
    /// assert_eq!(breakdown.parts[2].note.as_deref(), Some("Reactionary is a higher trait bonus"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn calculate(&self, side: Side, sheet: &Sheet) -> ModifierBreakdown {
        let builder = ProfileBuilder::new(self, side, sheet, &[]);
        let profile = builder.build_profile();
        let mut breakdown = builder.breakdown;
        if !self.has_modifier(side) {
            // In a game without bonuses, the modifier is what the count formula adds to its dice.
            for term in list_formula_terms(self, side, sheet) {
                breakdown.total += term.get_contribution();
                breakdown.parts.push(term);
            }
        }
        breakdown.reminders = profile.reminders;
        breakdown.roll = describe_method(profile.method);
        breakdown
    }

    /// Builds the profile of a combatant on `side` that has `sheet` and `effects`.
    pub(crate) fn build_profile(
        &self,
        side: Side,
        sheet: &Sheet,
        effects: &[AppliedEffect<'_>],
    ) -> InitiativeProfile {
        ProfileBuilder::new(self, side, sheet, effects).build_profile()
    }

    pub(crate) fn build_surprised_profile(
        &self,
        side: Side,
        sheet: &Sheet,
        effects: &[AppliedEffect<'_>],
    ) -> InitiativeProfile {
        let mut builder = ProfileBuilder::new(self, side, sheet, effects);
        builder.apply_surprise();
        builder.build_profile()
    }
}

/// Lists the constant terms of the first count formula that `sheet` has the stats for.
fn list_formula_terms(ruleset: &Ruleset, side: Side, sheet: &Sheet) -> Vec<ModifierTerm> {
    let lookup_stat = |key: &str| sheet.resolve_stat(ruleset, side, key);
    ruleset
        .list_count_formulas(side)
        .iter()
        .find_map(|formula| formula.evaluate_terms(&lookup_stat).ok())
        .unwrap_or_default()
        .into_iter()
        .map(|term| {
            let source = term.name.map_or("base", |key| ruleset.get_label(key));
            ModifierTerm::new(source, term.value, BASE_TYPE)
        })
        .collect()
}

fn describe_method(method: InitiativeMethod) -> String {
    match method {
        InitiativeMethod::Roll(roll) => format!("rolls {roll}"),
        InitiativeMethod::Draw(draw_rule) => format!("draws {draw_rule}"),
        InitiativeMethod::Fixed(count) | InitiativeMethod::Taken(count) => {
            format!("acts on {count}")
        }
        InitiativeMethod::FixedPosition(position) => describe_fixed_position(position).into(),
        InitiativeMethod::Unordered => "has no count".into(),
        InitiativeMethod::Blocked(reason) => reason,
    }
}

/// One addend in the explanation of a count.
#[derive(Clone, Copy, Default)]
struct LabeledTerm<'a> {
    value: i32,
    /// Empty for a plain number.
    label: &'a str,
}

struct ProfileBuilder<'a> {
    ruleset: &'a Ruleset,
    side: Side,
    sheet: &'a Sheet,
    breakdown: ModifierBreakdown,
    score_key: Option<&'a str>,
}

impl<'a> ProfileBuilder<'a> {
    fn new(
        ruleset: &'a Ruleset,
        side: Side,
        sheet: &'a Sheet,
        effects: &[AppliedEffect<'_>],
    ) -> Self {
        Self {
            ruleset,
            side,
            sheet,
            breakdown: calculate_modifier(ruleset, side, sheet, effects),
            score_key: ruleset.get_score_key(),
        }
    }

    /// Applies the `worse-roll` surprise rule, unless an entry protects against surprise.
    fn apply_surprise(&mut self) {
        let effects = &mut self.breakdown.special_effects;
        if self.ruleset.opening.surprise == Some(SurpriseRule::WorseRoll)
            && effects.surprise_turn.is_none()
        {
            effects.worst_of.get_or_insert(SURPRISED_ATTEMPT_COUNT);
        }
    }

    fn build_profile(&self) -> InitiativeProfile {
        let points_key = self.ruleset.order.points.as_deref();
        let mut profile = InitiativeProfile {
            modifier: self.resolve_variable(MODIFIER_VARIABLE),
            flat_footed_ac_loss: self.get_flat_footed_ac_loss(),
            surprise: self.breakdown.special_effects.surprise_turn,
            leads_surprise_round: self.breakdown.special_effects.leads_surprise_round,
            action_points: points_key.and_then(|key| self.resolve_variable(key)),
            reminders: self.breakdown.reminders.clone(),
            ..InitiativeProfile::default()
        };
        self.set_method(&mut profile);
        profile.tie_keys = self.build_tie_keys(&profile.method);
        profile
    }

    /// Returns whether `key` names the total modifier. A saved ruleset's stat may shadow that name.
    fn is_modifier_variable(&self, key: &str) -> bool {
        key == MODIFIER_VARIABLE && self.ruleset.find_stat(key).is_none()
    }

    /// Returns the value of `key` in a count formula or a tie step, after all effects.
    fn resolve_variable(&self, key: &str) -> Option<i32> {
        if self.is_modifier_variable(key) {
            let has_modifier = self.ruleset.has_modifier(self.side);
            return has_modifier.then_some(self.breakdown.total);
        }
        match self.breakdown.special_effects.score {
            Some(score) if self.score_key == Some(key) => Some(score),
            _ => self.sheet.resolve_stat(self.ruleset, self.side, key),
        }
    }

    fn get_flat_footed_ac_loss(&self) -> Option<i32> {
        let effects = &self.breakdown.special_effects;
        let can_be_flat_footed = self.ruleset.opening.flat_footed
            && !effects.is_never_flat_footed
            && self.side != Side::Event;
        can_be_flat_footed.then_some(effects.score_bonus.max(0))
    }

    /// Sets `profile.method`, with the explanation and the reminders that belong to it.
    fn set_method(&self, profile: &mut InitiativeProfile) {
        if let Some(stat) = self.find_missing_required_stat() {
            profile.method = InitiativeMethod::Blocked(describe_required_stat(stat));
        } else if let Some(granted) = &self.breakdown.special_effects.granted_position {
            profile.method = InitiativeMethod::FixedPosition(granted.position);
            profile.terms = granted.entry_name.clone();
        } else if let Some(position) = self.sheet.get_fixed_position() {
            profile.method = InitiativeMethod::FixedPosition(position);
            profile.reminders.push(FIXED_POSITION_REMINDER.into());
        } else if self.ruleset.deck.is_some() && self.side != Side::Event {
            profile.method = InitiativeMethod::Draw(self.build_draw_rule());
        } else if let Some(formula) = self.select_count_formula()
            && let Err(error) = self.set_formula_method(formula, profile)
        {
            profile.method = InitiativeMethod::Blocked(match error {
                FormulaError::MissingValue(key) => format!("needs {key}=N"),
                error => format!("has no count: {error}"),
            });
        }
    }

    fn find_missing_required_stat(&self) -> Option<&'a Stat> {
        self.ruleset.list_stats().find(|stat| {
            stat.required
                && stat.applies_to(self.side)
                && self.resolve_variable(&stat.key).is_none()
        })
    }

    fn build_draw_rule(&self) -> DrawRule {
        let effects = &self.breakdown.special_effects;
        let attempts = effects.get_attempts().unwrap_or(Attempts::SINGLE);
        DrawRule {
            card_count: attempts.count,
            keeps_worst: attempts.kept_result == KeptResult::Worst,
            redraw_threshold: effects.redraw_threshold,
        }
    }

    /// Returns the first count formula whose variables all have values.
    ///
    /// Falls back to the last formula, whose evaluation then names the missing stat.
    fn select_count_formula(&self) -> Option<&'a Formula> {
        let formulas = self.ruleset.list_count_formulas(self.side);
        let is_resolvable = |formula: &&Formula| {
            formula
                .list_variables()
                .all(|key| self.resolve_variable(key).is_some())
        };
        formulas.iter().find(is_resolvable).or(formulas.last())
    }

    fn set_formula_method(
        &self,
        formula: &Formula,
        profile: &mut InitiativeProfile,
    ) -> Result<(), FormulaError> {
        let mut roll = formula.build_roll(&|key| self.resolve_variable(key))?;
        let mut terms = self.list_labeled_terms(formula)?.into_iter();
        let effects = &self.breakdown.special_effects;
        let mut explanation = String::new();
        if roll.dice.is_empty() {
            let first_term = terms.next().unwrap_or_default();
            explanation = format!("{} {}", first_term.label, first_term.value);
            profile.method = InitiativeMethod::Fixed(roll.modifier);
        } else if let Some(taken) = &effects.taken_result {
            let range = roll.range();
            let count = (taken.value + roll.modifier).clamp(*range.start(), *range.end());
            explanation = format!("takes {} ({})", count - roll.modifier, taken.entry_name);
            profile.method = InitiativeMethod::Taken(count);
        } else {
            if let Some(attempts) = effects.get_attempts() {
                match build_repeated_roll(&roll, attempts, self.ruleset.order.first) {
                    Some(repeated_roll) => roll = repeated_roll,
                    None => profile.reminders.push(MULTIPLE_DICE_REMINDER.into()),
                }
            }
            profile.modifier = Some(roll.modifier);
            profile.method = InitiativeMethod::Roll(roll);
        }
        for term in terms {
            append_term(&mut explanation, term);
        }
        profile.terms = explanation.trim().into();
        Ok(())
    }

    /// Lists the constant terms of `formula`, with the modifier expanded into its own terms.
    fn list_labeled_terms<'b>(
        &'b self,
        formula: &'b Formula,
    ) -> Result<Vec<LabeledTerm<'b>>, FormulaError> {
        let mut labeled_terms = Vec::new();
        for term in formula.evaluate_terms(&|key| self.resolve_variable(key))? {
            if term.name.is_some_and(|key| self.is_modifier_variable(key)) {
                let modifier_terms = self.breakdown.parts.iter().map(|part| LabeledTerm {
                    value: part.get_contribution(),
                    label: &part.source,
                });
                labeled_terms.extend(modifier_terms.filter(|term| term.value != 0));
            } else {
                labeled_terms.push(LabeledTerm {
                    value: term.value,
                    label: term.name.map_or("", |key| self.ruleset.get_label(key)),
                });
            }
        }
        Ok(labeled_terms)
    }

    fn build_tie_keys(&self, method: &InitiativeMethod) -> Vec<i32> {
        let tie_rules = match method {
            InitiativeMethod::FixedPosition(_) => &self.ruleset.end_ties,
            _ => &self.ruleset.ties,
        };
        tie_rules
            .steps
            .iter()
            .map(|step| self.compute_tie_key(&step.criterion))
            .collect()
    }

    /// Returns a key that is smaller for the combatant that `criterion` puts first.
    fn compute_tie_key(&self, criterion: &TieCriterion) -> i32 {
        match criterion {
            TieCriterion::PcsFirst => i32::from(self.side != Side::Pc),
            TieCriterion::NpcsFirst => i32::from(self.side == Side::Pc),
            TieCriterion::EnemiesFirst => i32::from(self.side != Side::Enemy),
            TieCriterion::Higher(key) => self
                .resolve_variable(key)
                .map_or(NO_TIE_KEY, |value| -value),
            TieCriterion::Lower(key) => self.resolve_variable(key).unwrap_or(NO_TIE_KEY),
        }
    }
}

fn describe_required_stat(stat: &Stat) -> String {
    let minimum = stat.range.start();
    let maximum = stat.range.end();
    format!(
        "needs {}=N, its {} from {minimum} to {maximum}",
        stat.key, stat.label
    )
}

/// Appends `term` to `explanation`, as in " + 1 Swashbuckler".
fn append_term(explanation: &mut String, term: LabeledTerm<'_>) {
    explanation.push_str(if term.value < 0 { " - " } else { " + " });
    explanation.push_str(&term.value.abs().to_string());
    if !term.label.is_empty() {
        explanation.push(' ');
        explanation.push_str(term.label);
    }
}

/// Turns a roll of one die into the best or worst of several: `d20` becomes `2d20kh1`.
///
/// Returns `None` if `roll` has more than one die, because dice notation cannot express the result.
fn build_repeated_roll(roll: &Roll, attempts: Attempts, direction: Direction) -> Option<Roll> {
    let &[mut dice] = roll.dice.as_slice() else {
        return None;
    };
    if dice.count != 1 {
        return None;
    }
    let is_high_face_better = match direction {
        Direction::Highest => !dice.is_subtracted,
        Direction::Lowest => dice.is_subtracted,
    };
    let keeps_high_face = match attempts.kept_result {
        KeptResult::Best => is_high_face_better,
        KeptResult::Worst => !is_high_face_better,
    };
    dice.count = attempts.count;
    dice.keep = Some(if keeps_high_face {
        Keep::Highest(1)
    } else {
        Keep::Lowest(1)
    });
    Some(Roll {
        dice: vec![dice],
        modifier: roll.modifier,
    })
}
