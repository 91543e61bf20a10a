//! Explains the order of two adjacent turns on the same count.

use std::cmp::Ordering;

use super::builder::ViewBuilder;
use crate::encounter::{CountSource, DecidingStep, MoveReason, Placement, Tiebreak, TurnSlotId};
use crate::rules::{NO_TIE_KEY, Side, TieCriterion};

/// The nearest turns that a row can be tied with. Hidden turns are skipped, so that they leave no gap.
#[derive(Clone, Copy, Default)]
pub(super) struct Neighbors {
    previous: Option<TurnSlotId>,
    next: Option<TurnSlotId>,
}

/// The rule that put the first of two tied turns ahead of the second.
enum TieReason<'a> {
    /// A rule that compares no numbers, as the text that follows the other combatant's name.
    Rule(&'static str),
    /// A comparison of the value called `label`. `values` is `None` if one side lacks the value.
    Comparison {
        label: &'a str,
        values: Option<ComparedValues>,
    },
    /// Either combatant may choose to go first.
    Open,
    Unresolved,
}

struct ComparedValues {
    first: i32,
    second: i32,
}

impl<'a> ViewBuilder<'a> {
    /// Finds the neighbors of `visible_slots[index]`. A turn on its owner's count is in no tie.
    pub fn find_neighbors(self, visible_slots: &[TurnSlotId], index: usize) -> Neighbors {
        let has_own_count = |&slot: &TurnSlotId| {
            self.encounter.get_initiative_entry(slot).source != CountSource::Owner
        };
        if !has_own_count(&visible_slots[index]) {
            return Neighbors::default();
        }
        Neighbors {
            previous: visible_slots[..index].iter().copied().rfind(has_own_count),
            next: visible_slots[index + 1..]
                .iter()
                .copied()
                .find(has_own_count),
        }
    }

    /// Explains the tie of `slot` with the next turn, or else with the previous one.
    pub fn explain_tie(self, slot: TurnSlotId, neighbors: Neighbors) -> Option<String> {
        neighbors
            .next
            .and_then(|next| self.explain_tie_with(slot, Placement::Before, next))
            .or_else(|| self.explain_tie_with(slot, Placement::After, neighbors.previous?))
    }

    /// Explains why `slot` has `placement` relative to `other`.
    fn explain_tie_with(
        self,
        slot: TurnSlotId,
        placement: Placement,
        other: TurnSlotId,
    ) -> Option<String> {
        let (reason, relation) = match placement {
            Placement::Before => (self.find_tie_reason(slot, other)?, "ahead of"),
            Placement::After => (self.find_tie_reason(other, slot)?, "behind"),
        };
        let other_name = self.encounter.get_name(other.combatant_id);
        let can_see_values =
            self.can_see_numbers(slot.combatant_id) && self.can_see_numbers(other.combatant_id);
        Some(match reason {
            TieReason::Rule(suffix) => format!("{relation} {other_name}{suffix}"),
            TieReason::Comparison {
                label,
                values: Some(ComparedValues { first, second }),
            } if can_see_values => {
                let values = match placement {
                    Placement::Before => format!("{first} to {second}"),
                    Placement::After => format!("{second} to {first}"),
                };
                format!("{relation} {other_name} on {label}, {values}")
            }
            TieReason::Comparison { label, .. } => format!("{relation} {other_name} on {label}"),
            TieReason::Open => format!("in an open tie with {other_name}"),
            TieReason::Unresolved => format!("tied with {other_name}"),
        })
    }

    /// Returns `None` if the turns are not tied, or if the tie rules did not put `first` ahead.
    fn find_tie_reason(self, first: TurnSlotId, second: TurnSlotId) -> Option<TieReason<'a>> {
        let encounter = self.encounter;
        if !self.is_ordered_by_tie_rules(first, second) {
            return None;
        }
        if encounter.get_combatant(second.combatant_id).side == Side::Event {
            return Some(TieReason::Rule(": an event loses ties"));
        }
        let first_suit_rank = encounter.get_suit_rank(first);
        match first_suit_rank.cmp(&encounter.get_suit_rank(second)) {
            Ordering::Less => return Some(TieReason::Rule(" on suit")),
            Ordering::Greater => return None,
            Ordering::Equal => {}
        }
        match encounter.find_deciding_step(first, second) {
            Some(step) if step.first_key > step.second_key => None,
            Some(step) => Some(self.get_step_reason(step)),
            None => Some(self.get_tiebreak_reason(first, second)),
        }
    }

    fn is_ordered_by_tie_rules(self, first: TurnSlotId, second: TurnSlotId) -> bool {
        let first_entry = self.encounter.get_initiative_entry(first);
        let second_entry = self.encounter.get_initiative_entry(second);
        let has_same_count = first_entry.count.is_some() && first_entry.count == second_entry.count;
        has_same_count
            && !first_entry.shares_roll_with(second_entry)
            && self.encounter.follows_order()
            && self.is_positioned_by_count(first)
            && self.is_positioned_by_count(second)
    }

    fn is_positioned_by_count(self, slot: TurnSlotId) -> bool {
        let entry = self.encounter.get_initiative_entry(slot);
        let turn = self.encounter.get_turn_state(slot);
        matches!(entry.move_reason, None | Some(MoveReason::Late))
            && turn.move_reason.is_none()
            && turn.position_count.is_none()
    }

    fn get_step_reason(self, deciding_step: DecidingStep<'a>) -> TieReason<'a> {
        let DecidingStep {
            step,
            first_key,
            second_key,
        } = deciding_step;
        let compare = |stat_key: &'a str, first, second| TieReason::Comparison {
            label: self.encounter.get_rules().get_label(stat_key),
            values: (second_key != NO_TIE_KEY).then_some(ComparedValues { first, second }),
        };
        match &step.criterion {
            TieCriterion::PcsFirst => TieReason::Rule(": PCs go first"),
            TieCriterion::NpcsFirst => TieReason::Rule(": NPCs go first"),
            TieCriterion::EnemiesFirst => TieReason::Rule(": enemies go first"),
            // Tie keys sort in ascending order, so these keys are the negated stat values.
            TieCriterion::Higher(stat_key) => compare(
                stat_key,
                first_key.saturating_neg(),
                second_key.saturating_neg(),
            ),
            TieCriterion::Lower(stat_key) => compare(stat_key, first_key, second_key),
        }
    }

    fn get_tiebreak_reason(self, first: TurnSlotId, second: TurnSlotId) -> TieReason<'a> {
        let first_tiebreaks = &self.encounter.get_initiative_entry(first).tiebreaks;
        let second_tiebreaks = &self.encounter.get_initiative_entry(second).tiebreaks;
        let deciding_pair = first_tiebreaks
            .iter()
            .zip(second_tiebreaks)
            .find(|(first_tiebreak, second_tiebreak)| first_tiebreak != second_tiebreak);
        match deciding_pair {
            Some((
                &Tiebreak::Rolled { total: first, .. },
                &Tiebreak::Rolled { total: second, .. },
            )) => TieReason::Comparison {
                label: "the tie roll",
                values: Some(ComparedValues { first, second }),
            },
            Some(_) => TieReason::Rule(" by choice"),
            None if self.encounter.is_open_tie(first, second) => TieReason::Open,
            None => TieReason::Unresolved,
        }
    }
}
