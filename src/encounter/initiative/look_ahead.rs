//! Predicting turns by running transitions on a copy of the encounter. No turn's triggers run
//! here.

use rustc_hash::FxHashSet;

use super::cursor::Phase;
use super::ordering::OrderKey;
use super::turn_order::OrderKind;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;
use crate::encounter::trigger::Trigger;
use crate::rules::schema::{RollFrequency, UnusedHoldPolicy};

impl Encounter {
    /// Finds the turn that follows the active one, if it is known yet.
    pub(crate) fn find_on_deck(&self) -> Option<TurnSlotId> {
        let slot = self.find_next_turn()?;
        if self.find_removal_time(slot.combatant_id).is_none() {
            return Some(slot);
        }
        let expiring_ids = self.list_expiring_ids();
        let mut remaining = self.clone();
        let expiring_slots = self.collect_slots(|slot| expiring_ids.contains(&slot.combatant_id));
        remaining.turn_order.remove_slots(&expiring_slots);
        remaining.find_next_turn()
    }

    /// Lists the combatants whose time is up by the start of the next turn.
    fn list_expiring_ids(&self) -> FxHashSet<CombatantId> {
        let mut simulated = self.clone();
        if let Some(active_slot) = self.get_active_slot() {
            simulated.finish_turn(active_slot);
        }
        simulated.simulate_auto_transitions(&mut |_| {});
        let mut expiring_ids = FxHashSet::default();
        for trigger in simulated.triggers {
            if let Trigger::CombatantExpired { combatant_id } = trigger {
                expiring_ids.insert(combatant_id);
            }
        }
        expiring_ids
    }

    fn find_next_turn(&self) -> Option<TurnSlotId> {
        if self.get_phase() != Phase::Turn || !self.follows_order() {
            return None;
        }
        let is_candidate = |slot: &TurnSlotId| !self.is_out(slot.combatant_id);
        let next_in_round = self.find_next_in_round(|slot| {
            self.is_announced(*slot)
                || (is_candidate(slot) && !self.loses_turn_to_surprise(slot.combatant_id))
        });
        if next_in_round.is_some() {
            return next_in_round;
        }

        let holds_carry = self.get_unused_hold_policy() == UnusedHoldPolicy::Carries;
        if holds_carry
            && self
                .list_slots_that_decide_rounds()
                .into_iter()
                .all(|slot| self.get_turn_state(slot).is_holding())
        {
            // The next round releases these holds, and sorts them anew.
            return None;
        }
        let can_open_round = |slot: &TurnSlotId| {
            is_candidate(slot) && !(holds_carry && self.get_turn_state(*slot).is_holding())
        };
        if self.rules.order.rolled != RollFrequency::EachRound {
            return self.find_round_opener(can_open_round);
        }
        // The next round is sorted again, which can revert this round's insertions.
        let mut simulated = self.clone();
        simulated.end_round();
        simulated.assign_fixed_counts();
        simulated.find_round_opener(can_open_round)
    }

    fn find_next_in_round(&self, is_candidate: impl Fn(&TurnSlotId) -> bool) -> Option<TurnSlotId> {
        let order = self.get_order();
        if !order
            .iter()
            .any(|&slot| self.get_turn_state(slot).is_holding())
        {
            return order
                .iter()
                .copied()
                .find(|slot| self.is_turn_due(*slot) && is_candidate(slot));
        }
        // Last call reorders the turns, so the round is simulated.
        let mut simulated = self.clone();
        while simulated.activate_next_turn() {
            if let Some(slot) = simulated.get_active_slot()
                && is_candidate(&slot)
            {
                return Some(slot);
            }
        }
        None
    }

    /// Finds the first candidate in the base order, unless a pending roll can still displace it.
    fn find_round_opener(&self, is_candidate: impl Fn(&TurnSlotId) -> bool) -> Option<TurnSlotId> {
        let base_order = self.turn_order.get_order(OrderKind::Base);
        let opener = base_order.iter().copied().find(&is_candidate)?;
        let opener_key = self.get_base_key(opener);
        if opener_key == OrderKey::First {
            return Some(opener);
        }
        for slot in base_order.iter().copied().filter(&is_candidate) {
            let needs_roll_off = !self.is_order_set()
                && slot != opener
                && self.get_base_key(slot) == opener_key
                && self.get_tie_roll(slot.combatant_id).is_some();
            if needs_roll_off || self.is_awaiting_roll(slot) {
                return None;
            }
        }
        Some(opener)
    }

    /// Returns a copy in which the hidden turns before the next visible one are over.
    pub(in crate::encounter) fn simulate_hidden_turns(&self) -> Self {
        let mut simulated = self.clone();
        let Some(active_slot) = self.get_active_slot().filter(|&slot| self.is_hidden(slot)) else {
            return simulated;
        };
        simulated.finish_turn(active_slot);
        simulated.run_expiry_triggers();
        if !self.follows_order() || simulated.simulate_next_visible_turn() {
            return simulated;
        }
        // Only hidden turns are left in the round, so the last visible turn appears to continue.
        if let Some(last_visible_slot) = self.get_cursor().last_visible_slot
            && !self.is_hidden(last_visible_slot)
        {
            simulated = self.clone();
            simulated.turn_order.edit_cursor().active_slot = Some(last_visible_slot);
        }
        simulated
    }

    /// Activates the next visible turn of this round, and returns whether there was one.
    fn simulate_next_visible_turn(&mut self) -> bool {
        let is_visible = |encounter: &Self, slot| !encounter.is_hidden(slot);
        while self.activate_next_turn_where(is_visible, &mut Self::run_expiry_triggers) {
            // The combatant can expire as its turn comes up.
            self.run_expiry_triggers();
            if self.get_active_slot().is_some() {
                return true;
            }
        }
        false
    }
}
