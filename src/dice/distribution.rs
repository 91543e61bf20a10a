//! The exact probability of each total of a roll.

use super::pool::{Dice, Keep};
use super::roll::Roll;

/// A probability distribution over consecutive integers.
#[derive(Debug, Clone, PartialEq)]
pub struct Distribution {
    min_value: i32,
    /// The probability of `min_value + index`.
    probabilities: Vec<f64>,
}

impl Distribution {
    /// Creates the distribution in which `value` is certain.
    pub fn from_constant(value: i32) -> Self {
        Self {
            min_value: value,
            probabilities: vec![1.0],
        }
    }

    /// Iterates over each value and its probability, in ascending order of value.
    pub fn iter(&self) -> impl Iterator<Item = (i32, f64)> {
        (self.min_value..).zip(self.probabilities.iter().copied())
    }

    fn from_dice(dice: &Dice) -> Self {
        let mut probabilities = compute_highest_sum_probabilities(dice);
        // Keeping the lowest dice mirrors the distribution, and so does subtracting them.
        let keeps_lowest = matches!(dice.keep, Some(Keep::Lowest(_)));
        if keeps_lowest != dice.is_subtracted {
            probabilities.reverse();
        }
        Self {
            min_value: *dice.get_range().start(),
            probabilities,
        }
    }

    /// Returns the distribution of the sum of two independent variables.
    fn convolve_with(&self, other: &Self) -> Self {
        let value_count = self.probabilities.len() + other.probabilities.len() - 1;
        let mut probabilities = vec![0.0; value_count];
        for (offset, &weight) in self.probabilities.iter().enumerate() {
            add_scaled(&mut probabilities[offset..], &other.probabilities, weight);
        }
        Self {
            min_value: self.min_value + other.min_value,
            probabilities,
        }
    }
}

impl Roll {
    /// Computes the probability of each total.
    pub fn compute_distribution(&self) -> Distribution {
        let mut distribution = Distribution::from_constant(self.modifier);
        for dice in &self.dice {
            distribution = distribution.convolve_with(&Distribution::from_dice(dice));
        }
        distribution
    }
}

/// Adds `weight * source[index]` to each `target[index]`.
fn add_scaled(target: &mut [f64], source: &[f64], weight: f64) {
    for (sum, probability) in target.iter_mut().zip(source) {
        *sum += probability * weight;
    }
}

/// Returns the probability of each sum of the highest kept dice, starting at the minimum sum.
///
/// This is dynamic programming over the faces in descending order. Each step chooses how many of
/// the unassigned dice show that face, so the first dice to be assigned are those that are kept.
/// Faces are numbered from 0, which makes a sum its own index.
fn compute_highest_sum_probabilities(dice: &Dice) -> Vec<f64> {
    let die_count = dice.count as usize;
    let sides = dice.sides as usize;
    let kept_count = dice.get_kept_count() as usize;

    // Indexed by the number of assigned dice, then by the sum of the kept dice among them.
    let empty_table = vec![vec![0.0; kept_count * (sides - 1) + 1]; die_count + 1];
    let mut table = empty_table.clone();
    table[0][0] = 1.0;
    for face in (0..sides).rev() {
        let mut next_table = empty_table.clone();
        for (assigned_count, probabilities) in table.iter().enumerate() {
            let unassigned_count = die_count - assigned_count;
            // Invariant: weight = binomial(unassigned_count, face_count) / sides^face_count.
            let mut weight = 1.0;
            for face_count in 0..=unassigned_count {
                let added_sum = face * face_count.min(kept_count.saturating_sub(assigned_count));
                let target = &mut next_table[assigned_count + face_count][added_sum..];
                add_scaled(target, probabilities, weight);
                weight *=
                    (unassigned_count - face_count) as f64 / ((face_count + 1) * sides) as f64;
            }
        }
        table = next_table;
    }
    table.swap_remove(die_count)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lists every combination of faces that `roll` can produce.
    fn list_outcomes(roll: &Roll) -> Vec<Vec<i32>> {
        let mut outcomes = vec![Vec::new()];
        for sides in roll.list_die_sides() {
            let mut extended_outcomes = Vec::new();
            for faces in &outcomes {
                for face in 1..=sides.cast_signed() {
                    extended_outcomes.push([faces.as_slice(), &[face]].concat());
                }
            }
            outcomes = extended_outcomes;
        }
        outcomes
    }

    #[test]
    fn distributions_match_exhaustive_enumeration() {
        for text in [
            "d20+3",
            "3d6",
            "2d20kh1",
            "3d8kl1-2",
            "4d6kh3",
            "2d6kl1 - 2d4kh1",
        ] {
            let roll: Roll = text.parse().unwrap();
            let outcomes = list_outcomes(&roll);
            let distribution = roll.compute_distribution();
            assert!(
                distribution.iter().map(|(total, _)| total).eq(roll.range()),
                "{text}"
            );
            for (total, probability) in distribution.iter() {
                let match_count = outcomes
                    .iter()
                    .filter(|faces| roll.total(faces) == Ok(total))
                    .count();
                let expected = match_count as f64 / outcomes.len() as f64;
                assert!((probability - expected).abs() < 1e-15, "{text} = {total}");
            }
        }
    }
}
