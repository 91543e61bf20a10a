//! An AC, a save or another number after all effects, with its explanation.

use crate::dice::{Dice, Keep, Roll};

const D20_SIDES: u32 = 20;

/// The number of d20s that advantage and disadvantage roll.
pub(super) const MAX_D20_COUNT: u32 = 2;

/// A number after all effects.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct CurrentNumber {
    pub value: i32,
    /// The parts of `value`, such as "18 + 1 Haste - 2 Entangled". Empty if nothing changes it.
    pub why: String,
    /// What is not counted, because it depends on a circumstance or on an unknown stat.
    pub reminders: Vec<String>,
    /// The name of the condition that makes the roll fail.
    pub fails: Option<String>,
    /// The dice that are added to `value`.
    pub(super) bonus_dice: Vec<Dice>,
    /// Which of two d20s counts; `None` if one is rolled.
    pub(super) keep: Option<Keep>,
}

impl CurrentNumber {
    /// Builds the roll of the bonus dice plus `value`, as for damage.
    pub fn build_bonus_roll(&self) -> Roll {
        Roll {
            dice: self.bonus_dice.clone(),
            modifier: self.value,
        }
    }

    /// Builds the roll of a d20, or of two with advantage, then the bonus dice, plus `value`.
    pub fn build_d20_roll(&self) -> Roll {
        let d20 = Dice {
            count: if self.keep.is_some() {
                MAX_D20_COUNT
            } else {
                1
            },
            sides: D20_SIDES,
            keep: self.keep,
            is_subtracted: false,
        };
        let mut roll = self.build_bonus_roll();
        roll.dice.insert(0, d20);
        roll
    }
}
