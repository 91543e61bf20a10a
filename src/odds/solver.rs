//! Summing over the cells to get the distribution of each participant's position.
//!
//! Give every participant a uniform random number `u` in `0..1` that breaks ties within a cell.
//! Given one participant's cell and `u`, each other participant is ahead of it independently, with
//! probability `P(earlier cell) + u * P(same cell)`. The number of combatants ahead is therefore a
//! sum of weighted Bernoulli trials, and each of its probabilities is a polynomial in `u`. With `n`
//! participants that can land in the cell, the degree is below `n`, so Gauss–Legendre quadrature
//! with `n / 2` nodes, rounded up, integrates over `u` exactly.
//!
//! Two things keep this fast. The participants that cannot land in the cell do not depend on `u`,
//! so their sum is built once for the cell. The sum of the others is built once for each node, and
//! each class then divides its own trial out of it.

use rustc_hash::FxHashMap;

use super::error::OddsError;
use super::quadrature::{self, QuadratureNode};
use super::sum_distribution::{SumDistribution, Trial};

/// The limit on the estimated number of multiplications: a few seconds of work.
const MAX_OPERATION_COUNT: f64 = 2e10;

/// Participants that have the same size and the same distribution over the cells.
pub(super) struct EquivalenceClass {
    pub participant_count: usize,
    /// The number of combatants in each participant.
    pub member_count: usize,
}

impl EquivalenceClass {
    fn get_combatant_count(&self) -> usize {
        self.participant_count * self.member_count
    }

    /// Returns the trial of whether one participant is ahead, which it is with `probability`.
    fn build_trial(&self, probability: f64) -> Trial {
        Trial {
            probability,
            weight: self.member_count,
        }
    }
}

/// The probability that one participant of a class lands in a cell.
pub(super) struct CellProbability {
    pub cell_index: usize,
    pub class_index: usize,
    pub probability: f64,
}

pub(super) struct Solution {
    /// At `[class][count]`, the probability that `count` combatants are ahead of a participant.
    pub position_probabilities: Vec<Vec<f64>>,
    /// At `[first][second]`, the probability that a participant of the first class is ahead of a
    /// different participant of the second.
    pub precedence_probabilities: Vec<Vec<f64>>,
}

/// The classes that can land in one cell.
struct Cell<'a> {
    entries: &'a [CellProbability],
    participant_count: usize,
    combatant_count: usize,
}

impl<'a> Cell<'a> {
    fn new(entries: &'a [CellProbability], classes: &[EquivalenceClass]) -> Self {
        let cell_classes = entries.iter().map(|entry| &classes[entry.class_index]);
        Self {
            entries,
            participant_count: cell_classes
                .clone()
                .map(|class| class.participant_count)
                .sum(),
            combatant_count: cell_classes
                .map(EquivalenceClass::get_combatant_count)
                .sum(),
        }
    }

    fn estimate_operation_count(&self, total_combatant_count: usize) -> f64 {
        let outside_cost = total_combatant_count.pow(2);
        let inside_cost = self.participant_count.pow(2) * self.combatant_count;
        (outside_cost + inside_cost) as f64
    }
}

/// Solves for every class. `cell_probabilities` must be sorted by cell, in turn order.
pub(super) fn solve_classes(
    classes: &[EquivalenceClass],
    cell_probabilities: &[CellProbability],
) -> Result<Solution, OddsError> {
    let combatant_count = classes
        .iter()
        .map(EquivalenceClass::get_combatant_count)
        .sum();
    let cells: Vec<Cell<'_>> = cell_probabilities
        .chunk_by(|first, second| first.cell_index == second.cell_index)
        .map(|entries| Cell::new(entries, classes))
        .collect();
    let operation_count: f64 = cells
        .iter()
        .map(|cell| cell.estimate_operation_count(combatant_count))
        .sum();
    if operation_count > MAX_OPERATION_COUNT {
        return Err(OddsError::TooLarge);
    }

    let mut solution = Solution {
        position_probabilities: vec![vec![0.0; combatant_count]; classes.len()],
        precedence_probabilities: vec![vec![0.0; classes.len()]; classes.len()],
    };
    let mut sweep = CellSweep::new(classes, cell_probabilities);
    for cell in &cells {
        sweep.enter_cell(cell);
        sweep.sum_outside_classes();
        sweep.integrate_inside_classes(cell);
        sweep.add_to_solution(cell, &mut solution);
        sweep.leave_cell(cell);
    }
    Ok(solution)
}

/// The state of one pass over the cells. The buffers are reused, to avoid allocating in each cell.
#[derive(Default)]
struct CellSweep<'a> {
    classes: &'a [EquivalenceClass],
    /// For each class, the probability of landing in a cell before the current one.
    earlier_probabilities: Vec<f64>,
    /// For each class, the probability of landing in the current cell.
    current_probabilities: Vec<f64>,
    /// For each class, the number of its cells that the sweep has not left.
    remaining_cell_counts: Vec<usize>,
    /// The number of combatants ahead, among the classes that cannot land in the current cell.
    outside_sum: SumDistribution,
    /// The number of combatants ahead at one quadrature node, among the classes that can.
    inside_sum: SumDistribution,
    /// `inside_sum` without one participant's own trial.
    competitor_sum: SumDistribution,
    /// `competitor_sum` integrated over `u`: one row of `combatant_count` for each cell entry.
    integrated_sums: Vec<f64>,
    /// The quadrature nodes, by their number.
    quadrature_cache: FxHashMap<usize, Vec<QuadratureNode>>,
}

impl<'a> CellSweep<'a> {
    fn new(classes: &'a [EquivalenceClass], cell_probabilities: &[CellProbability]) -> Self {
        let mut remaining_cell_counts = vec![0; classes.len()];
        for entry in cell_probabilities {
            remaining_cell_counts[entry.class_index] += 1;
        }
        Self {
            classes,
            earlier_probabilities: vec![0.0; classes.len()],
            current_probabilities: vec![0.0; classes.len()],
            remaining_cell_counts,
            ..Self::default()
        }
    }

    fn enter_cell(&mut self, cell: &Cell<'_>) {
        for entry in cell.entries {
            self.current_probabilities[entry.class_index] = entry.probability;
        }
    }

    /// Computes `outside_sum` for the current cell.
    fn sum_outside_classes(&mut self) {
        self.outside_sum.reset_to_zero();
        for (class_index, class) in self.classes.iter().enumerate() {
            if self.current_probabilities[class_index] == 0.0 {
                let trial = class.build_trial(self.earlier_probabilities[class_index]);
                self.outside_sum.add_trials(trial, class.participant_count);
            }
        }
    }

    /// Computes `integrated_sums` for `cell`.
    fn integrate_inside_classes(&mut self, cell: &Cell<'_>) {
        self.integrated_sums.clear();
        self.integrated_sums
            .resize(cell.entries.len() * cell.combatant_count, 0.0);
        let node_count = cell.participant_count.div_ceil(2);
        let nodes = self
            .quadrature_cache
            .entry(node_count)
            .or_insert_with(|| quadrature::compute_nodes(node_count));
        for node in nodes.iter() {
            let build_trial = |entry: &CellProbability| {
                let earlier_probability = self.earlier_probabilities[entry.class_index];
                let probability = earlier_probability + node.abscissa * entry.probability;
                self.classes[entry.class_index].build_trial(probability)
            };
            self.inside_sum.reset_to_zero();
            for entry in cell.entries {
                let participant_count = self.classes[entry.class_index].participant_count;
                self.inside_sum
                    .add_trials(build_trial(entry), participant_count);
            }
            let rows = self.integrated_sums.chunks_mut(cell.combatant_count);
            for (entry, row) in cell.entries.iter().zip(rows) {
                self.competitor_sum
                    .assign_without_trial(&self.inside_sum, build_trial(entry));
                self.competitor_sum.accumulate_into(row, 0, node.weight);
            }
        }
    }

    /// Adds the cases in which a participant lands in `cell` to `solution`.
    fn add_to_solution(&self, cell: &Cell<'_>, solution: &mut Solution) {
        let rows = self.integrated_sums.chunks(cell.combatant_count);
        for (entry, row) in cell.entries.iter().zip(rows) {
            // The number ahead is the inside sum plus the outside sum: a convolution.
            let positions = &mut solution.position_probabilities[entry.class_index];
            for (inside_count, inside_probability) in row.iter().enumerate() {
                let scale = entry.probability * inside_probability;
                self.outside_sum
                    .accumulate_into(positions, inside_count, scale);
            }

            // Another participant is behind if it lands later, and half the time if it lands here.
            let precedences = &mut solution.precedence_probabilities[entry.class_index];
            let other_classes = self
                .earlier_probabilities
                .iter()
                .zip(&self.current_probabilities);
            for (precedence, (earlier, current)) in precedences.iter_mut().zip(other_classes) {
                *precedence += entry.probability * (1.0 - earlier - current / 2.0);
            }
        }
    }

    fn leave_cell(&mut self, cell: &Cell<'_>) {
        for entry in cell.entries {
            let class_index = entry.class_index;
            self.current_probabilities[class_index] = 0.0;
            self.remaining_cell_counts[class_index] -= 1;
            if self.remaining_cell_counts[class_index] == 0 {
                // An exact 1 removes the rounding error, and makes each trial a plain shift.
                self.earlier_probabilities[class_index] = 1.0;
            } else {
                self.earlier_probabilities[class_index] += entry.probability;
            }
        }
    }
}
