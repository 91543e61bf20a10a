//! Collecting what a list of sources does to one number, and explaining the result.

use std::borrow::Cow;
use std::fmt::Write;

use super::current_number::{CurrentNumber, MAX_D20_COUNT};
use super::modifier_term::{ModifierTerm, UNTYPED};
use super::number_change::{NumberChange, Operation, Target};
use super::sheet::SheetInputs;
use super::sources::Source;
use super::stacking::StackingInput;
use crate::dice::{Dice, Formula, FormulaError, Keep, VariableLookup};
use crate::limits::{MAX_DICE_PER_FORMULA, MAX_NUMBER_MAGNITUDE};

/// Leaves room for two d20s, because a saved roll must parse as a formula.
const MAX_BONUS_DICE: u32 = MAX_DICE_PER_FORMULA - MAX_D20_COUNT;

/// One addend of a number, or a value that replaces the number.
#[derive(Debug, Clone)]
pub(super) struct Addend<'a> {
    pub label: Cow<'a, str>,
    pub value: i32,
}

impl<'a> Addend<'a> {
    pub fn new(label: impl Into<Cow<'a, str>>, value: i32) -> Self {
        Self {
            label: label.into(),
            value,
        }
    }
}

/// What the sources do to one number, before stacking.
#[derive(Default)]
pub(super) struct NumberTerms<'a> {
    pub bonuses: Vec<ModifierTerm>,
    /// The lowest value that a source sets the number to.
    pub fixed_value: Option<Addend<'a>>,
    pub min_base: Option<Addend<'a>>,
    pub min_total: Option<Addend<'a>>,
    /// The name of the first source that makes the combatant flat-footed.
    pub flat_footed_by: Option<&'a str>,
    pub reminders: Vec<String>,
    bonus_dice: Vec<BonusDice<'a>>,
    advantage_from: Option<&'a str>,
    disadvantage_from: Option<&'a str>,
    failed_by: Option<&'a str>,
}

struct BonusDice<'a> {
    source_name: &'a str,
    dice: Dice,
}

impl<'a> NumberTerms<'a> {
    /// Collects the changes of `sources` to `target`. Their formulas can use `variables` too.
    pub fn collect(
        inputs: SheetInputs<'a>,
        sources: &[Source<'a>],
        target: Target,
        variables: &[(&str, i32)],
    ) -> Self {
        let mut terms = Self::default();
        for source in sources {
            let lookup = |key: &str| {
                find_variable(variables, key)
                    .or_else(|| source.resolve_effect_variable(inputs, key))
            };
            for change in source.list_changes() {
                if change.target.includes(target)
                    && let Err(error) = terms.add_change(source.name, change, &lookup)
                {
                    terms.add_error(source.name, &error);
                }
            }
        }
        terms
    }

    fn add_change(
        &mut self,
        name: &'a str,
        change: &NumberChange,
        lookup: VariableLookup<'_>,
    ) -> Result<(), FormulaError> {
        if let Some(circumstance) = &change.circumstance {
            let description = describe_operation(change, lookup);
            self.add_reminder(format!("{name}: {description} {circumstance}"));
            return Ok(());
        }
        let evaluate =
            |formula: &Formula| Ok(Addend::new(name, formula.evaluate_constant(lookup)?));
        match &change.operation {
            Operation::Add(formula) => {
                let roll = formula.build_roll(lookup)?;
                self.add_bonus(name, roll.modifier, change.bonus_type.as_deref());
                for dice in roll.dice {
                    self.add_dice(name, dice);
                }
            }
            Operation::Set(formula) => self.set_fixed_value(evaluate(formula)?),
            Operation::RaiseBase(formula) => keep_highest(&mut self.min_base, evaluate(formula)?),
            Operation::RaiseTotal(formula) => keep_highest(&mut self.min_total, evaluate(formula)?),
            Operation::Advantage => self.advantage_from = self.advantage_from.or(Some(name)),
            Operation::Disadvantage => {
                self.disadvantage_from = self.disadvantage_from.or(Some(name))
            }
            Operation::Fail => self.failed_by = self.failed_by.or(Some(name)),
            Operation::FlatFooted => self.flat_footed_by = self.flat_footed_by.or(Some(name)),
            Operation::Note(note) => self.add_reminder(format!("{name}: {note}")),
        }
        Ok(())
    }

    pub fn add_bonus(&mut self, name: &str, value: i32, bonus_type: Option<&str>) {
        if value != 0 {
            let term = ModifierTerm::new(name, value, bonus_type.unwrap_or(UNTYPED));
            self.bonuses.push(term);
        }
    }

    /// Sets the number to `candidate`, unless another source sets it to as little.
    pub fn set_fixed_value(&mut self, candidate: Addend<'a>) {
        if self
            .fixed_value
            .as_ref()
            .is_none_or(|fixed| candidate.value < fixed.value)
        {
            self.fixed_value = Some(candidate);
        }
    }

    fn add_dice(&mut self, source_name: &'a str, dice: Dice) {
        let die_count: u32 = self.bonus_dice.iter().map(|bonus| bonus.dice.count).sum();
        if die_count + dice.count <= MAX_BONUS_DICE {
            self.bonus_dice.push(BonusDice { source_name, dice });
        } else {
            self.add_reminder(format!(
                "{source_name}: its {dice} are too many dice to count"
            ));
        }
    }

    /// Adds a reminder that a change of the source `name` is not counted, because of `error`.
    pub fn add_error(&mut self, name: &str, error: &FormulaError) {
        self.add_reminder(match error {
            FormulaError::MissingValue(key) => format!("{name} needs {key}=N"),
            error => format!("{name}: {error}"),
        });
    }

    pub fn add_reminder(&mut self, reminder: String) {
        if !self.reminders.contains(&reminder) {
            self.reminders.push(reminder);
        }
    }

    /// Removes `bonuses`, and returns those that count under the ruleset's stacking.
    pub fn take_addends(&mut self, inputs: SheetInputs<'_>) -> Vec<Addend<'a>> {
        let input = StackingInput {
            named_terms: std::mem::take(&mut self.bonuses),
            anonymous_terms: Vec::new(),
        };
        let mut addends = Vec::new();
        for term in inputs.ruleset.stacking.resolve_terms(input) {
            let value = term.get_contribution();
            if value != 0 {
                addends.push(Addend::new(term.source, value));
            }
        }
        addends
    }

    /// Builds the number that is `start` plus `addends`. Without a start it is a change, from 0.
    pub fn into_number(self, start: Option<Addend<'_>>, addends: &[Addend<'_>]) -> CurrentNumber {
        let start_value = start.as_ref().map_or(0, |start| start.value);
        let mut why = String::new();
        for addend in addends.iter().filter(|addend| addend.value != 0) {
            let sign = if addend.value < 0 { '-' } else { '+' };
            let _ = write!(
                why,
                " {sign} {} {}",
                addend.value.unsigned_abs(),
                addend.label
            );
        }
        for BonusDice { source_name, dice } in &self.bonus_dice {
            let sign = if dice.is_subtracted { '-' } else { '+' };
            let _ = write!(why, " {sign} {dice} {source_name}");
        }
        self.append_remarks(&mut why);
        CurrentNumber {
            value: clamp_number(start_value.saturating_add(sum_addends(addends))),
            why: prepend_start(start, &why),
            keep: match (self.advantage_from, self.disadvantage_from) {
                (Some(_), None) => Some(Keep::Highest(1)),
                (None, Some(_)) => Some(Keep::Lowest(1)),
                (Some(_), Some(_)) | (None, None) => None,
            },
            fails: self.failed_by.map(String::from),
            bonus_dice: self.bonus_dice.iter().map(|bonus| bonus.dice).collect(),
            reminders: self.reminders,
        }
    }

    fn append_remarks(&self, why: &mut String) {
        let _ = match (self.failed_by, self.advantage_from, self.disadvantage_from) {
            (Some(name), _, _) => write!(why, ", fails ({name})"),
            (None, Some(name), None) => write!(why, ", advantage ({name})"),
            (None, None, Some(name)) => write!(why, ", disadvantage ({name})"),
            (None, Some(first), Some(second)) => write!(why, ", {first} and {second} cancel out"),
            (None, None, None) => Ok(()),
        };
    }
}

/// Completes an explanation whose `changes` each start with a separator.
fn prepend_start(start: Option<Addend<'_>>, changes: &str) -> String {
    match start {
        Some(Addend { label, value }) if !label.is_empty() => format!("{value} {label}{changes}"),
        _ if changes.is_empty() => String::new(),
        Some(Addend { value, .. }) => format!("{value}{changes}"),
        None => changes.trim_start_matches([' ', ',']).into(),
    }
}

fn keep_highest<'a>(highest: &mut Option<Addend<'a>>, candidate: Addend<'a>) {
    if highest
        .as_ref()
        .is_none_or(|highest| candidate.value > highest.value)
    {
        *highest = Some(candidate);
    }
}

pub(super) fn find_variable(variables: &[(&str, i32)], key: &str) -> Option<i32> {
    let (_, value) = variables.iter().find(|(name, _)| *name == key)?;
    Some(*value)
}

pub(super) fn clamp_number(number: i32) -> i32 {
    number.clamp(-MAX_NUMBER_MAGNITUDE, MAX_NUMBER_MAGNITUDE)
}

pub(super) fn sum_addends(addends: &[Addend<'_>]) -> i32 {
    let values = addends.iter().map(|addend| addend.value);
    clamp_number(values.fold(0, i32::saturating_add))
}

/// Returns `current` minus `included`, with one addend for each label.
pub(super) fn subtract_addends<'a>(
    current: Vec<Addend<'a>>,
    included: Vec<Addend<'a>>,
) -> Vec<Addend<'a>> {
    let mut differences: Vec<Addend<'a>> = Vec::new();
    for addend in current {
        match differences
            .iter_mut()
            .find(|other| other.label == addend.label)
        {
            Some(other) => other.value = other.value.saturating_add(addend.value),
            None => differences.push(addend),
        }
    }
    for addend in included {
        match differences
            .iter_mut()
            .find(|other| other.label == addend.label)
        {
            Some(other) => other.value = other.value.saturating_sub(addend.value),
            None => {
                let label = format!("without {}", addend.label);
                differences.push(Addend::new(label, addend.value.saturating_neg()));
            }
        }
    }
    differences
}

/// Describes what `change` does to its number, such as "+2 deflection" or "advantage".
pub(super) fn describe_operation(change: &NumberChange, lookup: VariableLookup<'_>) -> String {
    let format_value = |formula: &Formula| match formula.evaluate_constant(lookup) {
        Ok(value) if !formula.has_dice() => value.to_string(),
        _ => formula.to_string(),
    };
    match &change.operation {
        Operation::Add(formula) => {
            let amount = format_value(formula);
            let sign = if amount.starts_with('-') { "" } else { "+" };
            match &change.bonus_type {
                Some(bonus_type) => format!("{sign}{amount} {bonus_type}"),
                None => format!("{sign}{amount}"),
            }
        }
        Operation::Set(formula) => format!("counts as {}", format_value(formula)),
        Operation::RaiseBase(formula) => format!("starts from {}", format_value(formula)),
        Operation::RaiseTotal(formula) => format!("at least {}", format_value(formula)),
        Operation::Advantage => "advantage".into(),
        Operation::Disadvantage => "disadvantage".into(),
        Operation::Fail => "fails".into(),
        Operation::FlatFooted => "flat-footed".into(),
        Operation::Note(note) => note.clone(),
    }
}
