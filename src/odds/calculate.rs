//! The entry points, which run the stages of the calculation.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::cells;
use super::error::OddsError;
use super::model::{Moment, OddsModel};
use super::report::{CombatantOdds, Odds};
use super::solver::{self, EquivalenceClass, Solution};
use crate::encounter::{CombatantId, Encounter};
use crate::rules::{Sheet, Side};

impl Odds {
    /// Calculates the odds of every combatant. They reveal NPCs' numbers, so they are for the GM.
    ///
    /// An open tie counts as fair. A combatant with several turns is placed by its first.
    ///
    /// # Errors
    ///
    /// Fails if the order does not depend on independent dice alone, or if the fight is too large.
    pub fn calculate(encounter: &Encounter, moment: Moment) -> Result<Self, OddsError> {
        let model = OddsModel::from_encounter(encounter, moment, |_| true)?;
        solve_model(&model)
    }

    /// Calculates the odds that players may see: those of a fresh order among the visible PCs.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::calculate`] does.
    pub fn calculate_for_party(encounter: &Encounter) -> Result<Self, OddsError> {
        let is_visible_pc = |combatant_id| {
            let combatant = encounter.get_combatant(combatant_id);
            combatant.side == Side::Pc && !combatant.hidden
        };
        let model = OddsModel::from_encounter(encounter, Moment::Fresh, is_visible_pc)?;
        solve_model(&model)
    }
}

impl Encounter {
    /// Calculates the odds of every combatant; see [`Odds::calculate`].
    ///
    /// # Errors
    ///
    /// Fails as [`Odds::calculate`] does.
    pub fn odds(&self, moment: Moment) -> Result<Odds, OddsError> {
        Odds::calculate(self, moment)
    }
}

/// Calculates the probability that a character with `sheet` would go first in a fresh order.
///
/// The character takes the place of `replaced_id`, with its effects, its group and its companions.
/// Without one, it competes with every combatant of `encounter`.
///
/// # Errors
///
/// Fails as [`Odds::calculate`] does, or if `sheet` lacks a stat that its count needs.
pub fn calculate_first_turn_probability(
    encounter: &Encounter,
    side: Side,
    sheet: &Sheet,
    replaced_id: Option<CombatantId>,
) -> Result<f64, OddsError> {
    let is_in_order = |&id: &CombatantId| {
        encounter.find_combatant(id).is_some() && side != Side::Event && !encounter.is_out(id)
    };
    if let Some(combatant_id) = replaced_id.filter(is_in_order) {
        let encounter = encounter.copy_with_sheet(combatant_id, side, sheet);
        let model = OddsModel::from_encounter(&encounter, Moment::Fresh, |_| true)?;
        let name_index = model.combatant_ids.partition_point(|&id| id < combatant_id);
        return solve_first_position(&model, name_index);
    }
    let mut model = OddsModel::from_encounter(encounter, Moment::Fresh, |_| true)?;
    let name_index = model.names.len();
    model.add_hypothetical_character(&encounter.get_rules().build_profile(side, sheet, &[]))?;
    solve_first_position(&model, name_index)
}

/// Returns the probability that the combatant at `name_index` of `model` goes first.
fn solve_first_position(model: &OddsModel<'_>, name_index: usize) -> Result<f64, OddsError> {
    let odds = solve_model(model)?;
    let combatant = odds.combatants.get(name_index);
    let probability = combatant.and_then(|combatant| combatant.places.first());
    Ok(probability.copied().unwrap_or(0.0))
}

/// The location of one combatant in the solver's input.
#[derive(Clone, Copy, Default)]
struct Membership {
    participant_index: usize,
    class_index: usize,
    /// The number of members of the same participant that go earlier.
    member_index: usize,
}

fn solve_model(model: &OddsModel<'_>) -> Result<Odds, OddsError> {
    let mut classes_by_key = IndexMap::with_hasher(FxBuildHasher);
    let mut memberships = vec![Membership::default(); model.names.len()];
    for (participant_index, participant) in model.participants.iter().enumerate() {
        let member_count = participant.members.len();
        let entry = classes_by_key.entry((&participant.key, member_count));
        let class_index = entry.index();
        let class = entry.or_insert(EquivalenceClass {
            participant_count: 0,
            member_count,
        });
        class.participant_count += 1;
        for (member_index, &name_index) in participant.members.iter().enumerate() {
            memberships[name_index] = Membership {
                participant_index,
                class_index,
                member_index,
            };
        }
    }

    let class_keys: Vec<_> = classes_by_key.keys().map(|&(key, _)| key).collect();
    let classes: Vec<_> = classes_by_key.into_values().collect();
    let cell_probabilities = cells::list_cell_probabilities(model.encounter, &class_keys)?;
    let solution = solver::solve_classes(&classes, &cell_probabilities)?;

    let mut combatants = Vec::with_capacity(memberships.len());
    for (&name, &membership) in model.names.iter().zip(&memberships) {
        combatants.push(CombatantOdds {
            name: name.into(),
            places: list_position_probabilities(&solution, membership, memberships.len()),
            before: memberships
                .iter()
                .map(|&other| get_precedence_probability(&solution, membership, other))
                .collect(),
        });
    }
    Ok(Odds { combatants })
}

/// Shifts the distribution of a participant's position by the member's index within it.
fn list_position_probabilities(
    solution: &Solution,
    membership: Membership,
    combatant_count: usize,
) -> Vec<f64> {
    std::iter::repeat_n(&0.0, membership.member_index)
        .chain(&solution.position_probabilities[membership.class_index])
        .take(combatant_count)
        .map(|probability| probability.clamp(0.0, 1.0))
        .collect()
}

/// Returns the probability that `first` goes before `second`.
fn get_precedence_probability(solution: &Solution, first: Membership, second: Membership) -> f64 {
    if first.participant_index != second.participant_index {
        solution.precedence_probabilities[first.class_index][second.class_index].clamp(0.0, 1.0)
    } else if first.member_index < second.member_index {
        1.0
    } else {
        0.0
    }
}
