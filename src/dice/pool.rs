//! A pool of identical dice, such as `2d20kh1`.

use std::fmt;
use std::ops::RangeInclusive;

use crate::limits::MAX_DIE_SIDES;

const MIN_DIE_SIDES: u32 = 2;

/// The dice of a pool that count toward its total.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Keep {
    /// This many of the highest faces.
    Highest(u32),
    /// This many of the lowest faces.
    Lowest(u32),
}

/// Identical dice that are rolled together, such as `2d20kh1`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Dice {
    pub(crate) count: u32,
    pub(crate) sides: u32,
    /// `None` keeps every die.
    pub(crate) keep: Option<Keep>,
    pub(crate) is_subtracted: bool,
}

impl Dice {
    /// Creates a single die.
    pub(crate) fn from_sides(sides: u32) -> Self {
        Self {
            count: 1,
            sides,
            keep: None,
            is_subtracted: false,
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        (MIN_DIE_SIDES..=MAX_DIE_SIDES).contains(&self.sides)
            && (1..=self.count).contains(&self.get_kept_count())
    }

    pub(super) fn get_kept_count(&self) -> u32 {
        match self.keep {
            Some(Keep::Highest(kept_count) | Keep::Lowest(kept_count)) => kept_count,
            None => self.count,
        }
    }

    /// Returns the range of the pool's contribution to a total, which is negative if subtracted.
    pub(super) fn get_range(&self) -> RangeInclusive<i32> {
        let min_sum = self.get_kept_count().cast_signed();
        let max_sum = (self.get_kept_count() * self.sides).cast_signed();
        if self.is_subtracted {
            -max_sum..=-min_sum
        } else {
            min_sum..=max_sum
        }
    }

    /// Returns the pool's contribution to a total, given one face for each die.
    pub(super) fn sum_faces(&self, mut faces: Vec<i32>) -> i32 {
        faces.sort_unstable();
        if matches!(self.keep, Some(Keep::Highest(_))) {
            faces.reverse();
        }
        let sum: i32 = faces.iter().take(self.get_kept_count() as usize).sum();
        if self.is_subtracted { -sum } else { sum }
    }
}

/// Formats the pool without its sign.
impl fmt::Display for Dice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}d{}", self.count, self.sides)?;
        match self.keep {
            Some(Keep::Highest(kept_count)) => write!(formatter, "kh{kept_count}"),
            Some(Keep::Lowest(kept_count)) => write!(formatter, "kl{kept_count}"),
            None => Ok(()),
        }
    }
}
