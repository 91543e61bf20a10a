//! Expressing an effect's change to initiative as the effect of a catalogue entry.

use super::catalogue::{ConditionalEffect, EntryEffect};
use super::number_change::{NumberChange, Operation, Target};
use super::number_terms::describe_operation;
use crate::dice::VariableLookup;

/// The number of rolls that advantage and disadvantage choose from.
const ATTEMPT_COUNT: u32 = 2;

/// Converts `change`, whose target is initiative or its score. Returns `None` if it does nothing.
pub(super) fn convert_change(
    change: &NumberChange,
    lookup: VariableLookup<'_>,
) -> Option<ConditionalEffect> {
    let effect = match (&change.circumstance, &change.operation) {
        (Some(circumstance), _) => {
            let description = describe_operation(change, lookup);
            EntryEffect::Note(format!("{description} {circumstance}"))
        }
        (None, Operation::Add(formula)) if change.target == Target::Initiative => {
            EntryEffect::Bonus(formula.clone())
        }
        (None, Operation::Add(formula)) => EntryEffect::Score(formula.clone()),
        (None, Operation::Set(formula)) => {
            EntryEffect::ScoreIs(formula.evaluate_constant(lookup).ok()?)
        }
        (None, Operation::Advantage) => EntryEffect::BestOf(ATTEMPT_COUNT),
        (None, Operation::Disadvantage) => EntryEffect::WorstOf(ATTEMPT_COUNT),
        (None, Operation::Note(note)) => EntryEffect::Note(note.clone()),
        (
            None,
            Operation::RaiseBase(_)
            | Operation::RaiseTotal(_)
            | Operation::Fail
            | Operation::FlatFooted,
        ) => return None,
    };
    Some(ConditionalEffect {
        effect,
        bonus_type: change.bonus_type.clone(),
        circumstance: None,
        minimum_stats: Vec::new(),
    })
}
