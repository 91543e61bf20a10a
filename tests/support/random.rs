//! Seeded random choices.

use ondeck::{Roller, Seeded};

pub struct Random(Seeded);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Seeded::new(seed))
    }

    /// Returns the underlying generator, for commands that roll dice.
    pub fn get_dice(&mut self) -> &mut Seeded {
        &mut self.0
    }

    /// Returns a number in `0..bound`.
    pub fn pick_below(&mut self, bound: usize) -> usize {
        self.0.roll(bound as u32) as usize - 1
    }

    /// Returns `true` with a probability of `1 / denominator`.
    pub fn is_one_in(&mut self, denominator: usize) -> bool {
        self.pick_below(denominator) == 0
    }

    /// Returns one of `options`, which must not be empty.
    pub fn pick_from<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.pick_below(options.len())]
    }

    /// Returns one of `items`, or `None` if there are none.
    pub fn pick_item<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        if items.is_empty() {
            return None;
        }
        Some(items.swap_remove(self.pick_below(items.len())))
    }
}
