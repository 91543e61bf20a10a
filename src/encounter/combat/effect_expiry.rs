//! Ending effects as turns and rounds pass.
//!
//! Expiry is part of a transition and not a trigger, because the table's view must show the effects
//! as they are after the hidden turns that it skips.

use std::cmp::Ordering;

use super::effect::EffectExpiry;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::initiative::cursor::Phase;
use crate::encounter::initiative::entry::InitiativeCount;
use crate::encounter::initiative::turn_state::TurnStatus;
use crate::encounter::state::Encounter;

impl Encounter {
    /// Ends the effects whose position in the order is reached when `slot` is.
    pub(in crate::encounter) fn expire_effects_before(&mut self, slot: TurnSlotId) {
        self.expire_effects(|encounter, expiry| match expiry {
            EffectExpiry::Position {
                round,
                count,
                ahead,
            } => {
                *round <= encounter.get_round()
                    && encounter.is_position_reached(slot, *count, ahead)
            }
            _ => false,
        });
    }

    /// Whether `slot` is at or past the position on `count` that follows the slots in `ahead`.
    fn is_position_reached(
        &self,
        slot: TurnSlotId,
        count: InitiativeCount,
        ahead: &[TurnSlotId],
    ) -> bool {
        let position_key = self.to_order_key(Some(count));
        let is_still_ahead = |&other_slot: &TurnSlotId| {
            let state = self.get_turn_state(other_slot);
            let is_starting = other_slot == slot && !state.has_started;
            let is_waiting = state.status == TurnStatus::Waiting && !state.was_held;
            (is_starting || is_waiting)
                && self.can_influence(other_slot, slot)
                && self.get_round_key(other_slot) == position_key
        };
        match self.get_round_key(slot).cmp(&position_key) {
            Ordering::Less => false,
            Ordering::Equal => !ahead.iter().any(is_still_ahead),
            Ordering::Greater => true,
        }
    }

    pub(in crate::encounter) fn expire_effects_at_turn_start(&mut self, slot: TurnSlotId) {
        self.expire_effects_ending_at_turn(slot);
        self.combatant_states.replace_expiries(|expiry| {
            (*expiry == EffectExpiry::NextEnd(slot.combatant_id)).then_some(EffectExpiry::End(slot))
        });
    }

    /// Ends the effects that last until `slot` comes up.
    pub(in crate::encounter) fn expire_effects_ending_at_turn(&mut self, slot: TurnSlotId) {
        self.expire_effects(|encounter, expiry| match expiry {
            EffectExpiry::Start(combatant_id) => *combatant_id == slot.combatant_id,
            EffectExpiry::Turn {
                round,
                slot: anchor_slot,
            } => *anchor_slot == slot && *round <= encounter.get_round(),
            _ => false,
        });
    }

    pub(in crate::encounter) fn expire_effects_at_turn_end(&mut self, slot: TurnSlotId) {
        self.expire_effects(|_, expiry| *expiry == EffectExpiry::End(slot));
    }

    pub(in crate::encounter) fn expire_effects_at_round_end(&mut self) {
        let round = self.get_round();
        self.expire_effects(|_, expiry| {
            matches!(expiry, EffectExpiry::End(_))
                || expiry
                    .get_last_round()
                    .is_some_and(|last_round| last_round <= round)
        });
    }

    fn expire_effects(&mut self, is_expired: impl Fn(&Self, &EffectExpiry) -> bool) {
        let combatant_ids = self
            .combatant_states
            .list_ids_with_effect(|effect| is_expired(self, &effect.expiry));
        for combatant_id in combatant_ids {
            let (expired, remaining) = self
                .get_effects(combatant_id)
                .iter()
                .cloned()
                .partition(|effect| is_expired(self, &effect.expiry));
            *self.combatant_states.edit_effects(combatant_id) = remaining;
            self.handle_ended_effects(combatant_id, &expired);
        }
    }

    /// Makes the effects that wait for a removed combatant's turn end with this round.
    pub(in crate::encounter) fn detach_effects_from_combatant(
        &mut self,
        combatant_id: CombatantId,
    ) {
        let round = self.get_round();
        self.combatant_states.replace_expiries(|expiry| {
            (expiry.get_anchor_id() == Some(combatant_id)).then_some(EffectExpiry::RoundEnd(round))
        });
    }

    /// Converts each expiry to a number of rounds left, before the order is discarded.
    pub(in crate::encounter) fn detach_effects_from_order(&mut self) {
        let completed_rounds = match self.get_phase() {
            Phase::Setup | Phase::Ended => 0,
            _ => self.get_round().saturating_sub(1),
        };
        self.combatant_states.replace_expiries(|expiry| {
            let rounds_left = match expiry {
                EffectExpiry::End(slot) => return Some(EffectExpiry::NextEnd(slot.combatant_id)),
                EffectExpiry::RoundEnd(round) => round.saturating_sub(completed_rounds),
                _ => expiry
                    .get_last_round()?
                    .saturating_sub(completed_rounds + 1),
            };
            Some(EffectExpiry::RoundEnd(rounds_left.max(1)))
        });
    }
}
