//! Sources of random die faces.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A source of die faces. The engine has no randomness of its own, so callers supply one.
pub trait Roller {
    /// Returns a uniformly distributed number in `1..=sides`.
    fn roll(&mut self, sides: u32) -> u32;
}

/// A deterministic [`Roller`]: one seed yields the same faces on every platform.
#[derive(Debug, Clone)]
pub struct Seeded(ChaCha8Rng);

impl Seeded {
    /// Creates the roller for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }
}

impl Roller for Seeded {
    fn roll(&mut self, sides: u32) -> u32 {
        self.0.random_range(1..=sides.max(1))
    }
}
