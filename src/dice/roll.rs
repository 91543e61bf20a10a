//! A roll: dice plus a constant, with no variables.

use std::fmt;
use std::iter;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::error::{FaceError, FormulaError};
use super::expression::VariableLookup;
use super::formula::Formula;
use super::pool::Dice;
use super::roller::Roller;

/// Dice plus a constant, such as `2d6+3`.
///
/// Saved with fights as its `Display` text, which must therefore keep parsing.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Roll {
    pub(crate) dice: Vec<Dice>,
    pub(crate) modifier: i32,
}

impl Formula {
    /// Substitutes the values of the variables, which leaves a roll.
    ///
    /// # Errors
    ///
    /// Fails if `lookup` has no value for a variable, or if a value is out of range.
    pub fn build_roll(&self, lookup: VariableLookup<'_>) -> Result<Roll, FormulaError> {
        Ok(Roll {
            dice: self.dice.clone(),
            modifier: self.evaluate_constant(lookup)?,
        })
    }
}

impl Roll {
    /// Lists the number of sides of each die, in the order in which faces are given.
    pub fn list_die_sides(&self) -> impl Iterator<Item = u32> {
        self.dice
            .iter()
            .flat_map(|dice| iter::repeat_n(dice.sides, dice.count as usize))
    }

    /// Returns the range of possible totals.
    pub fn range(&self) -> RangeInclusive<i32> {
        let mut min_total = self.modifier;
        let mut max_total = self.modifier;
        for dice in &self.dice {
            let range = dice.get_range();
            min_total += range.start();
            max_total += range.end();
        }
        min_total..=max_total
    }

    /// Returns the total for `faces`, which are in the order of [`Self::list_die_sides`].
    ///
    /// # Errors
    ///
    /// Fails unless `faces` has exactly one possible face for each die.
    pub fn total(&self, faces: &[i32]) -> Result<i32, FaceError> {
        self.check_faces(faces)?;
        let mut remaining_faces = faces.iter().copied();
        let mut total = self.modifier;
        for dice in &self.dice {
            let pool_faces = remaining_faces.by_ref().take(dice.count as usize);
            total += dice.sum_faces(pool_faces.collect());
        }
        Ok(total)
    }

    /// Returns what the first pool contributes to the total for `faces`.
    pub(crate) fn sum_first_pool(&self, faces: &[i32]) -> Option<i32> {
        let dice = self.dice.first()?;
        Some(dice.sum_faces(faces.get(..dice.count as usize)?.to_vec()))
    }

    fn check_faces(&self, faces: &[i32]) -> Result<(), FaceError> {
        let die_count: u32 = self.dice.iter().map(|dice| dice.count).sum();
        if faces.len() != die_count as usize {
            return Err(FaceError::WrongCount {
                expected: die_count,
                actual: faces.len(),
            });
        }
        for (sides, &face) in self.list_die_sides().zip(faces) {
            if !(1..=sides.cast_signed()).contains(&face) {
                return Err(FaceError::OutOfRange { sides, face });
            }
        }
        Ok(())
    }

    /// Returns one face from `roller` for each die.
    pub fn roll_faces(&self, roller: &mut dyn Roller) -> Vec<i32> {
        self.list_die_sides()
            .map(|sides| roller.roll(sides).cast_signed())
            .collect()
    }

    /// Formats the dice without the constant: `2d6` for `2d6+3`.
    pub fn format_dice(&self) -> String {
        fmt::from_fn(|formatter| self.write_dice(formatter)).to_string()
    }

    fn write_dice(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, dice) in self.dice.iter().enumerate() {
            if dice.is_subtracted {
                formatter.write_str("-")?;
            } else if index > 0 {
                formatter.write_str("+")?;
            }
            write!(formatter, "{dice}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_dice(formatter)?;
        if self.modifier != 0 || self.dice.is_empty() {
            write!(formatter, "{:+}", self.modifier)?;
        }
        Ok(())
    }
}

impl FromStr for Roll {
    type Err = FormulaError;

    fn from_str(text: &str) -> Result<Self, FormulaError> {
        text.parse::<Formula>()?.build_roll(&|_| None)
    }
}

impl TryFrom<String> for Roll {
    type Error = FormulaError;

    fn try_from(text: String) -> Result<Self, FormulaError> {
        text.parse()
    }
}

impl From<Roll> for String {
    fn from(roll: Roll) -> Self {
        roll.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kept_and_subtracted_dice_are_totalled_and_formatted() {
        let roll: Roll = "2d20kh - d4 - 1".parse().unwrap();
        assert_eq!(roll.total(&[3, 17, 2]), Ok(14));
        assert_eq!(roll.range(), -4..=18);
        assert_eq!(roll.to_string(), "2d20kh1-1d4-1");
        assert_eq!(roll.to_string().parse(), Ok(roll));
    }

    #[test]
    fn impossible_faces_are_rejected() {
        let roll: Roll = "2d6".parse().unwrap();
        assert_eq!(
            roll.total(&[1]),
            Err(FaceError::WrongCount {
                expected: 2,
                actual: 1
            })
        );
        assert_eq!(
            roll.total(&[1, 0]),
            Err(FaceError::OutOfRange { sides: 6, face: 0 })
        );
    }
}
