//! A validated entry of the `[abilities]` table.

use super::number_change::Target;
use crate::dice::Formula;

/// What follows an ability's key in the variable for its modifier, as in `con_mod`.
pub(super) const MODIFIER_SUFFIX: &str = "_mod";

/// The variable by which an ability's `modifier` formula refers to the score.
pub(super) const SCORE_VARIABLE: &str = "score";

/// The score whose modifier is 0, by the default formula.
const AVERAGE_SCORE: i32 = 10;

/// The points of a score for each point of its modifier, by the default formula.
const POINTS_PER_STEP: i32 = 2;

/// A stat whose changes move other numbers.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Ability {
    /// The key of the stat that holds the score.
    pub key: String,
    /// The variable for the modifier. A stat with this key overrides the score's modifier.
    pub modifier_key: String,
    pub modifier_formula: Option<Formula>,
    /// The highest value of the stat that is a modifier and not a score.
    pub max_direct_modifier: Option<i32>,
    /// The numbers that include the modifier, among them the saves that name this ability.
    pub targets: Vec<Target>,
    pub hp_per_point: Option<Formula>,
    /// The case-folded bonus type that stacks, and that a flat-footed combatant loses.
    pub dodge_type: Option<String>,
}

impl Ability {
    /// Returns the modifier of a combatant whose stat is `value`.
    pub fn compute_modifier(&self, value: i32) -> i32 {
        match self.max_direct_modifier {
            Some(maximum) if value <= maximum => value,
            _ => self.evaluate_formula(value),
        }
    }

    /// Converts a change of `points` in the score to a change in the modifier.
    ///
    /// It rounds toward zero, and does not depend on the parity of the score.
    pub fn convert_change(&self, points: i32) -> i32 {
        let magnitude = self.evaluate_formula(points.saturating_abs()) - self.evaluate_formula(0);
        points.signum() * magnitude
    }

    fn evaluate_formula(&self, score: i32) -> i32 {
        match &self.modifier_formula {
            Some(formula) => formula.evaluate_constant(&|_| Some(score)).unwrap_or(0),
            None => score
                .saturating_sub(AVERAGE_SCORE)
                .div_euclid(POINTS_PER_STEP),
        }
    }
}
