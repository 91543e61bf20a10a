//! The combined non-numeric effects of a combatant's catalogue entries.

use super::schema::{FixedPosition, SurpriseTurn};

/// A result that replaces the dice. Ordered by `value`, so that the maximum is the one to use.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TakenResult {
    pub value: i32,
    pub entry_name: String,
}

/// A fixed position, with the entry that grants it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct GrantedPosition {
    pub position: FixedPosition,
    pub entry_name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum KeptResult {
    Best,
    Worst,
}

/// Rolling or drawing `count` times and keeping one result.
#[derive(Debug, Clone, Copy)]
pub(super) struct Attempts {
    pub count: u32,
    pub kept_result: KeptResult,
}

impl Attempts {
    pub const SINGLE: Self = Self {
        count: 1,
        kept_result: KeptResult::Best,
    };
}

/// The effects of a combatant's entries other than adding to the modifier.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct SpecialEffects {
    /// The score that the modifier's base is computed from, after all changes to it.
    pub score: Option<i32>,
    /// The base that `score` yields, even if an entry replaces the base.
    pub score_bonus: i32,
    pub best_of: Option<u32>,
    pub worst_of: Option<u32>,
    pub redraw_threshold: Option<i32>,
    pub taken_result: Option<TakenResult>,
    pub is_never_flat_footed: bool,
    pub surprise_turn: Option<SurpriseTurn>,
    pub leads_surprise_round: bool,
    pub granted_position: Option<GrantedPosition>,
}

impl SpecialEffects {
    /// Returns the repeated attempts, if any. `best_of` and `worst_of` cancel each other.
    pub fn get_attempts(&self) -> Option<Attempts> {
        match (self.best_of, self.worst_of) {
            (Some(count), None) => Some(Attempts {
                count,
                kept_result: KeptResult::Best,
            }),
            (None, Some(count)) => Some(Attempts {
                count,
                kept_result: KeptResult::Worst,
            }),
            (Some(_), Some(_)) | (None, None) => None,
        }
    }

    /// Records `turn`, unless a better surprise turn is already recorded.
    pub fn grant_surprise_turn(&mut self, turn: SurpriseTurn) {
        if self.surprise_turn != Some(SurpriseTurn::OnCount) {
            self.surprise_turn = Some(turn);
        }
    }
}
