//! The distribution of a sum of independent, weighted Bernoulli trials.
//!
//! The probabilities are the coefficients of a polynomial in `x`. Adding a trial multiplies it by
//! `(1 - probability) + probability * x^weight`, and removing the trial divides by the same.

/// Smaller probabilities cannot affect the twelfth decimal. Dropping them keeps large fights fast.
const MIN_PROBABILITY: f64 = 1e-25;

/// A random variable that is `weight` with `probability`, and otherwise 0.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub probability: f64,
    pub weight: usize,
}

/// The default value is an empty buffer, to be initialized by `reset_to_zero` or by an assignment.
#[derive(Default)]
pub(super) struct SumDistribution {
    /// Negative only after removing a trial, in which case the negative sums hold rounding error.
    min_sum: isize,
    /// The probability of `min_sum + index`.
    probabilities: Vec<f64>,
    scratch_buffer: Vec<f64>,
}

impl SumDistribution {
    /// Resets to the sum of no trials.
    pub fn reset_to_zero(&mut self) {
        self.min_sum = 0;
        self.probabilities.clear();
        self.probabilities.push(1.0);
    }

    /// Adds `trial_count` independent copies of `trial`.
    pub fn add_trials(&mut self, trial: Trial, trial_count: usize) {
        if trial.probability >= 1.0 {
            self.min_sum += (trial.weight * trial_count).cast_signed();
        } else if trial.probability > 0.0 {
            for _ in 0..trial_count {
                self.convolve_with(trial);
                self.trim_negligible_tails();
            }
        }
    }

    fn convolve_with(&mut self, trial: Trial) {
        let failure_probability = 1.0 - trial.probability;
        let result = &mut self.scratch_buffer;
        result.clear();
        result.extend(
            self.probabilities
                .iter()
                .map(|probability| probability * failure_probability),
        );
        result.resize(self.probabilities.len() + trial.weight, 0.0);
        for (target, probability) in result[trial.weight..].iter_mut().zip(&self.probabilities) {
            *target += probability * trial.probability;
        }
        std::mem::swap(&mut self.probabilities, result);
    }

    fn trim_negligible_tails(&mut self) {
        let is_negligible = |probability: &f64| *probability < MIN_PROBABILITY;
        while self.probabilities.last().is_some_and(is_negligible) {
            self.probabilities.pop();
        }
        let leading_count = self
            .probabilities
            .iter()
            .take_while(|probability| is_negligible(probability))
            .count();
        self.probabilities.drain(..leading_count);
        self.min_sum += leading_count.cast_signed();
    }

    /// Sets `self` to `source` without `trial`, which must be one of the trials in `source`.
    ///
    /// The synthetic division starts at the end that makes the trial's likelier outcome the
    /// divisor. Each step then scales the rounding error by a ratio of at most 1.
    pub fn assign_without_trial(&mut self, source: &Self, trial: Trial) {
        let Trial {
            probability,
            weight,
        } = trial;
        if probability > 0.5 {
            let divisor = probability.min(1.0);
            let ratio = (1.0 - probability).max(0.0) / divisor;
            self.assign_scaled(source, 1.0 / divisor);
            let quotient = self.probabilities.as_mut_slice();
            for index in (weight..quotient.len()).rev() {
                quotient[index - weight] -= ratio * quotient[index];
            }
            self.min_sum -= weight.cast_signed();
        } else {
            let divisor = 1.0 - probability;
            let ratio = probability / divisor;
            self.assign_scaled(source, 1.0 / divisor);
            let quotient = self.probabilities.as_mut_slice();
            for index in weight..quotient.len() {
                quotient[index] -= ratio * quotient[index - weight];
            }
        }
    }

    fn assign_scaled(&mut self, source: &Self, scale: f64) {
        self.min_sum = source.min_sum;
        self.probabilities.clear();
        self.probabilities.extend(
            source
                .probabilities
                .iter()
                .map(|probability| probability * scale),
        );
    }

    /// Adds `scale` times the probability of each sum to `totals[sum + offset]`, where that exists.
    pub fn accumulate_into(&self, totals: &mut [f64], offset: usize, scale: f64) {
        let start_index = self.min_sum + offset.cast_signed();
        let skipped_total_count = start_index.max(0).unsigned_abs();
        let skipped_sum_count = start_index.min(0).unsigned_abs();
        let totals = totals.get_mut(skipped_total_count..).unwrap_or_default();
        let probabilities = self
            .probabilities
            .get(skipped_sum_count..)
            .unwrap_or_default();
        for (total, probability) in totals.iter_mut().zip(probabilities) {
            *total += scale * probability;
        }
    }
}
