//! Listing the cells that each class of participants can land in.
//!
//! A roll-off with equal dice is fair, so it normally needs no cells of its own. The exception is a
//! tie in which someone has already rolled off: the others' rolls are then enumerated to the same
//! depth, so that they can be compared with the known results.

use rustc_hash::{FxHashMap, FxHashSet};

use super::error::OddsError;
use super::model::{InitialCount, ParticipantKey};
use super::solver::CellProbability;
use crate::dice::{Dice, Distribution, Roll};
use crate::encounter::{Encounter, InitiativeCount, OrderKey, Tiebreak};

/// Bounds the memory that dice with many totals can take.
const MAX_OUTCOMES: usize = 200_000;

/// The derived ordering is turn order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Cell {
    order_key: OrderKey,
    /// The rank of the participant's tie keys among those of all classes.
    tie_rank: usize,
    tiebreaks: Vec<Tiebreak>,
}

struct Outcome {
    cell: Cell,
    class_index: usize,
    probability: f64,
}

/// Lists the probability of each class landing in each cell, with the cells in turn order.
pub(super) fn list_cell_probabilities(
    encounter: &Encounter,
    class_keys: &[&ParticipantKey],
) -> Result<Vec<CellProbability>, OddsError> {
    let mut enumerator = OutcomeEnumerator::new(encounter, class_keys);
    for (class_index, key) in class_keys.iter().enumerate() {
        enumerator.add_class(class_index, key)?;
    }
    let mut outcomes = enumerator.outcomes;
    outcomes.sort_unstable_by(|first, second| first.cell.cmp(&second.cell));
    check_roll_offs_are_fair(&outcomes, class_keys)?;

    let mut cell_probabilities = Vec::with_capacity(outcomes.len());
    let cells = outcomes.chunk_by(|first, second| first.cell == second.cell);
    for (cell_index, cell_outcomes) in cells.enumerate() {
        for outcome in cell_outcomes {
            cell_probabilities.push(CellProbability {
                cell_index,
                class_index: outcome.class_index,
                probability: outcome.probability,
            });
        }
    }
    Ok(cell_probabilities)
}

/// Fails if two classes that can tie would roll off with different dice.
fn check_roll_offs_are_fair(
    sorted_outcomes: &[Outcome],
    class_keys: &[&ParticipantKey],
) -> Result<(), OddsError> {
    let get_roll_off = |outcome: &Outcome| &class_keys[outcome.class_index].roll_off;
    for [first, second] in sorted_outcomes.array_windows() {
        let is_tie = first.cell.order_key == second.cell.order_key
            && first.cell.tie_rank == second.cell.tie_rank;
        if is_tie && get_roll_off(first) != get_roll_off(second) {
            let reason = "some who can tie would roll off with different dice";
            return Err(OddsError::Inexact(reason.into()));
        }
    }
    Ok(())
}

struct OutcomeEnumerator<'a> {
    encounter: &'a Encounter,
    /// The distinct tie keys, sorted. An index into this list is a [`Cell::tie_rank`].
    sorted_tie_keys: Vec<&'a [i32]>,
    /// The cells beyond which some participant has already made a further tiebreak.
    subdivided_cells: FxHashSet<Cell>,
    /// The distribution of each set of dice without a modifier, which many classes share.
    distribution_cache: FxHashMap<&'a [Dice], Distribution>,
    outcomes: Vec<Outcome>,
}

impl<'a> OutcomeEnumerator<'a> {
    fn new(encounter: &'a Encounter, class_keys: &[&'a ParticipantKey]) -> Self {
        let mut sorted_tie_keys: Vec<&[i32]> = class_keys
            .iter()
            .map(|key| key.tie_keys.as_slice())
            .collect();
        sorted_tie_keys.sort_unstable();
        sorted_tie_keys.dedup();
        let mut enumerator = Self {
            encounter,
            sorted_tie_keys,
            subdivided_cells: FxHashSet::default(),
            distribution_cache: FxHashMap::default(),
            outcomes: Vec::new(),
        };
        for key in class_keys {
            enumerator.mark_subdivided_cells(key);
        }
        enumerator
    }

    fn get_tie_rank(&self, key: &ParticipantKey) -> usize {
        self.sorted_tie_keys
            .partition_point(|&tie_keys| tie_keys < key.tie_keys.as_slice())
    }

    fn mark_subdivided_cells(&mut self, key: &ParticipantKey) {
        let InitialCount::Fixed(order_key) = key.initial_count else {
            return;
        };
        for depth in 0..key.tiebreaks.len() {
            self.subdivided_cells.insert(Cell {
                order_key,
                tie_rank: self.get_tie_rank(key),
                tiebreaks: key.tiebreaks[..depth].to_vec(),
            });
        }
    }

    fn add_class(&mut self, class_index: usize, key: &'a ParticipantKey) -> Result<(), OddsError> {
        let mut pending_outcomes = self.list_initial_outcomes(class_index, key);
        while let Some(outcome) = pending_outcomes.pop() {
            if let Some(roll_off) = &key.roll_off
                && self.subdivided_cells.contains(&outcome.cell)
            {
                pending_outcomes.extend(self.list_roll_off_outcomes(&outcome, roll_off));
            } else {
                self.outcomes.push(outcome);
            }
            if self.outcomes.len() > MAX_OUTCOMES {
                return Err(OddsError::TooLarge);
            }
        }
        Ok(())
    }

    /// Lists one outcome for each count that the class can have.
    fn list_initial_outcomes(
        &mut self,
        class_index: usize,
        key: &'a ParticipantKey,
    ) -> Vec<Outcome> {
        let tie_rank = self.get_tie_rank(key);
        let build_outcome = |order_key, probability| Outcome {
            cell: Cell {
                order_key,
                tie_rank,
                tiebreaks: key.tiebreaks.clone(),
            },
            class_index,
            probability,
        };
        let roll = match &key.initial_count {
            InitialCount::Fixed(order_key) => return vec![build_outcome(*order_key, 1.0)],
            InitialCount::Roll(roll) => roll,
        };
        let dice_distribution = self
            .distribution_cache
            .entry(&roll.dice)
            .or_insert_with(|| {
                let unmodified_roll = Roll {
                    dice: roll.dice.clone(),
                    modifier: 0,
                };
                unmodified_roll.compute_distribution()
            });
        dice_distribution
            .iter()
            .map(|(dice_total, probability)| {
                let count = InitiativeCount::At(dice_total + roll.modifier);
                build_outcome(self.encounter.to_order_key(Some(count)), probability)
            })
            .collect()
    }

    /// Splits `outcome` into one outcome for each total of `roll_off`.
    fn list_roll_off_outcomes(&self, outcome: &Outcome, roll_off: &Roll) -> Vec<Outcome> {
        let direction = self.encounter.get_tie_direction();
        let mut outcomes = Vec::new();
        for (total, probability) in roll_off.compute_distribution().iter() {
            let mut cell = outcome.cell.clone();
            cell.tiebreaks.push(Tiebreak::Rolled {
                key: direction.get_sort_key(total),
                total,
            });
            outcomes.push(Outcome {
                cell,
                class_index: outcome.class_index,
                probability: outcome.probability * probability,
            });
        }
        outcomes
    }
}
