//! The turns that surprise costs. A worse roll for surprise is part of a combatant's profile.

use super::cursor::Phase;
use super::entry::InitiativeCount;
use super::turn_order::OrderKind;
use super::turn_state::TurnStatus;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::roster::combatant::Combatant;
use crate::encounter::state::Encounter;
use crate::rules::schema::{SurpriseRule, SurpriseTurn};

const SURPRISE_ROUND: u32 = 0;
const FIRST_ROUND: u32 = 1;

impl Encounter {
    /// There is a surprise round if some visible fighters are surprised, but not all.
    pub(super) fn compute_first_round(&self) -> u32 {
        let has_surprise_round = self.rules.opening.surprise == Some(SurpriseRule::Round)
            && self.has_fighter_where(|fighter| !fighter.hidden && fighter.surprised)
            && self.has_fighter_where(|fighter| !fighter.hidden && !fighter.surprised);
        if has_surprise_round {
            SURPRISE_ROUND
        } else {
            FIRST_ROUND
        }
    }

    /// Returns the round that the table knows, to which a concealed surprise round is the first.
    pub(in crate::encounter) fn get_public_round(&self) -> u32 {
        if self.metadata.is_round_concealed {
            FIRST_ROUND
        } else {
            self.get_round()
        }
    }

    fn has_fighter_where(&self, predicate: impl Fn(&Combatant) -> bool) -> bool {
        self.list_combatants()
            .any(|(combatant_id, combatant)| predicate(combatant) && self.is_fighter(combatant_id))
    }

    fn has_had_turn(&self, slot: TurnSlotId) -> bool {
        self.get_activity(slot.combatant_id).turn_count > 0
    }

    /// Surprise can be set while the first round waits for rolls, so this runs until it begins.
    pub(in crate::encounter) fn update_first_round(&mut self) {
        let has_begun = self.get_round() > FIRST_ROUND
            || self.metadata.has_first_action
            || self.metadata.has_had_concealed_round
            || self
                .get_order()
                .iter()
                .any(|&slot| !self.is_hidden(slot) && self.has_had_turn(slot));
        if !has_begun {
            self.turn_order.edit_cursor().round = self.compute_first_round();
        }
    }

    /// If hidden fighters alone are aware, turns the first round into a surprise round that the
    /// table does not see.
    pub(super) fn begin_concealed_round_if_due(&mut self) {
        let is_due = self.get_round() == FIRST_ROUND
            && self.rules.opening.surprise == Some(SurpriseRule::Round)
            && !self.metadata.has_first_action
            && !self.get_order().iter().any(|&slot| self.has_had_turn(slot))
            && self.has_fighter_where(|fighter| !fighter.hidden && fighter.surprised)
            && self.has_fighter_where(|fighter| fighter.hidden && !fighter.surprised);
        if is_due {
            self.turn_order.edit_cursor().round = SURPRISE_ROUND;
            self.metadata.edit().is_round_concealed = true;
        }
    }

    /// The table has seen the first round begin, so the counts are retained for it, and no effect
    /// loses a round.
    pub(super) fn end_concealed_round(&mut self) {
        let metadata = self.metadata.edit();
        metadata.is_round_concealed = false;
        metadata.has_had_concealed_round = true;
        let cursor = self.turn_order.edit_cursor();
        cursor.phase = Phase::Rolling;
        cursor.round = FIRST_ROUND;
        cursor.active_slot = None;
        let carried_slots = self.list_holds_to_carry();
        self.turn_order.clear_turn_states();
        self.turn_order.reset_round_order();
        for slot in carried_slots {
            self.carry_hold(slot);
        }
    }

    /// Once a hidden combatant is revealed, a concealed round is an ordinary surprise round.
    pub(in crate::encounter) fn reveal_surprise_round(&mut self) {
        if self.metadata.is_round_concealed {
            self.metadata.edit().is_round_concealed = false;
        }
    }

    /// Whether a combatant is surprised, and has no ability that lets it act anyway.
    fn is_stopped_by_surprise(&self, combatant_id: CombatantId) -> bool {
        let combatant = self.get_combatant(combatant_id);
        combatant.surprised && combatant.profile.surprise.is_none()
    }

    pub(super) fn misses_surprise_round(&self, slot: TurnSlotId) -> bool {
        let is_excluded = self.metadata.is_round_concealed && !self.is_hidden(slot);
        self.get_round() == SURPRISE_ROUND
            && (is_excluded || self.is_stopped_by_surprise(slot.combatant_id))
    }

    /// Whether a combatant's turn is skipped when its position in the first round is reached.
    pub(super) fn loses_turn_to_surprise(&self, combatant_id: CombatantId) -> bool {
        self.get_round() == FIRST_ROUND
            && self.rules.opening.surprise == Some(SurpriseRule::LosesTurn)
            && self.is_stopped_by_surprise(combatant_id)
    }

    /// Whether a combatant is surprised, and that still affects this turn.
    pub(crate) fn is_surprised(&self, slot: TurnSlotId) -> bool {
        if !self.get_combatant(slot.combatant_id).surprised {
            return false;
        }
        let is_rolling_for_first_round = self.get_round() == FIRST_ROUND
            && self.get_phase() == Phase::Rolling
            && !self.metadata.has_first_action;
        let will_lose_turn = self.loses_turn_to_surprise(slot.combatant_id)
            && self.get_turn_state(slot).is_waiting();
        self.get_round() == SURPRISE_ROUND || is_rolling_for_first_round || will_lose_turn
    }

    /// In a surprise round, skips the surprised, except those that an ability lets act.
    pub(super) fn apply_surprise_round(&mut self) {
        if self.get_round() != SURPRISE_ROUND {
            return;
        }
        let mut leader_count = 0;
        for slot in self.get_order().to_vec() {
            let combatant = self.get_combatant(slot.combatant_id);
            if self.misses_surprise_round(slot) {
                self.turn_order.edit_turn_state(slot).status = TurnStatus::Done;
            } else if combatant.surprised && combatant.profile.surprise == Some(SurpriseTurn::Last)
            {
                self.turn_order.edit_turn_state(slot).position_count = Some(InitiativeCount::Last);
                self.turn_order.move_to_end(OrderKind::Round, slot);
            } else if combatant.profile.leads_surprise_round && slot.turn_index == 0 {
                self.turn_order.edit_turn_state(slot).position_count = Some(InitiativeCount::First);
                self.turn_order
                    .move_to_index(OrderKind::Round, slot, leader_count);
                leader_count += 1;
            }
        }
    }
}
