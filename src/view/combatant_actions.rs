//! Lists the actions on a combatant's row, which do not require it to be active.
//!
//! This code runs for every combatant of every view. A failed `check_*` call formats an error
//! message, so each one is guarded by a cheaper test.

use super::action::{ActionList, MAX_ALTERNATIVES};
use super::builder::ViewBuilder;
use crate::encounter::{
    CandidateFilter, CombatantId, Command, GoTiming, LowerTarget, Phase, TurnEntryKind, TurnSlotId,
    TurnStatus,
};
use crate::limits::MAX_NUMBER_MAGNITUDE;
use crate::rules::Side;

/// The largest number of action points that one button spends.
const MAX_OFFERED_POINTS: i32 = 3;
/// The number of later counts that `lower` is offered for.
const OFFERED_LOWER_STEPS: i32 = 4;

impl ViewBuilder<'_> {
    /// `candidates` is the filter of those that the viewer may pick, if turns are being picked.
    pub fn add_combatant_actions(
        self,
        actions: &mut ActionList<'_>,
        combatant_id: CombatantId,
        candidates: Option<&CandidateFilter>,
    ) {
        let encounter = self.encounter;
        self.add_go_actions(actions, combatant_id, candidates);
        if encounter.get_activity(combatant_id).readied.is_some()
            && encounter.check_trigger(combatant_id).is_ok()
        {
            let command = Command::Trigger(combatant_id);
            actions.push_for_combatant(combatant_id, "Fire readied action", &command);
        }
        self.add_spend_actions(actions, combatant_id);
        self.add_lower_actions(actions, combatant_id);
    }

    fn add_go_actions(
        self,
        actions: &mut ActionList<'_>,
        combatant_id: CombatantId,
        candidates: Option<&CandidateFilter>,
    ) {
        let encounter = self.encounter;
        let mut add_action = |label: &str, timing| {
            let command = Command::Go {
                combatant_id,
                timing,
            };
            actions.push_for_combatant(combatant_id, label, &command);
        };
        if candidates.is_some_and(|filter| encounter.check_pick(combatant_id, filter).is_ok()) {
            add_action("Go", GoTiming::Now);
            return;
        }
        if !self.has_held_or_tied_turn(combatant_id) {
            return;
        }
        match encounter.check_go(combatant_id, GoTiming::Now) {
            Ok((_, TurnEntryKind::Held)) => {
                let active_slot = encounter.get_active_slot();
                if active_slot.is_none_or(|slot| !encounter.get_turn_state(slot).has_acted) {
                    add_action("Go now", GoTiming::Now);
                }
                add_action("Go next", GoTiming::Next);
            }
            Ok((_, TurnEntryKind::Tied)) => add_action("Go first", GoTiming::Now),
            Ok((_, TurnEntryKind::Picked)) | Err(_) => {}
        }
    }

    fn has_held_or_tied_turn(self, combatant_id: CombatantId) -> bool {
        let encounter = self.encounter;
        if encounter.get_phase() != Phase::Turn || !encounter.follows_order() {
            return false;
        }
        let active_slot = encounter.get_active_slot();
        encounter.list_slots(combatant_id).any(|slot| {
            let turn = encounter.get_turn_state(slot);
            let is_tied = active_slot.is_some_and(|active_slot| {
                active_slot != slot && encounter.get_count(active_slot) == encounter.get_count(slot)
            });
            turn.was_held || turn.status == TurnStatus::Holding || is_tied
        })
    }

    fn add_spend_actions(self, actions: &mut ActionList<'_>, combatant_id: CombatantId) {
        let remaining_points = self.encounter.get_points_left(combatant_id).unwrap_or(0);
        for points in 1..=remaining_points.min(MAX_OFFERED_POINTS) {
            if self.encounter.check_spend(combatant_id, points).is_err() {
                break;
            }
            let command = Command::Spend {
                combatant_id,
                points,
            };
            actions.push_for_combatant(combatant_id, format!("Spend {points}"), &command);
        }
    }

    fn add_lower_actions(self, actions: &mut ActionList<'_>, combatant_id: CombatantId) {
        let encounter = self.encounter;
        let is_pc = encounter.get_combatant(combatant_id).side == Side::Pc;
        if !encounter.get_rules().order.lower || !is_pc {
            return;
        }
        let Ok((slot, count)) = encounter.check_lower(combatant_id) else {
            return;
        };
        let mut add_action = |label: String, target| {
            let command = Command::Lower {
                combatant_id,
                target,
            };
            actions.push_for_combatant(combatant_id, label, &command);
        };
        if !self.is_order_secret() && self.has_later_count(count) {
            for other_id in self.list_lower_targets(slot).take(MAX_ALTERNATIVES) {
                let label = format!("after {}", encounter.get_name(other_id));
                add_action(label, LowerTarget::After(other_id));
            }
        }
        for step_count in 1..=OFFERED_LOWER_STEPS {
            let later_count = count.saturating_add(step_count * encounter.get_count_step());
            if (-MAX_NUMBER_MAGNITUDE..=MAX_NUMBER_MAGNITUDE).contains(&later_count) {
                add_action(format!("to {later_count}"), LowerTarget::To(later_count));
            }
        }
    }

    /// Lists the combatants after `slot` behind which it can be placed.
    fn list_lower_targets(self, slot: TurnSlotId) -> impl Iterator<Item = CombatantId> {
        let order = self.encounter.get_order().iter();
        let later_slots = order.skip_while(move |&&other| other != slot).skip(1);
        later_slots.filter_map(move |&other_slot| {
            let other_id = other_slot.combatant_id;
            let is_target = other_id != slot.combatant_id
                && !self.encounter.is_out(other_id)
                && self.has_later_count(self.get_numeric_count(other_slot)?);
            is_target.then_some(other_id)
        })
    }

    /// Returns whether the count after `count` is within the limit on numbers.
    fn has_later_count(self, count: i32) -> bool {
        count != MAX_NUMBER_MAGNITUDE * self.encounter.get_count_step()
    }
}
