//! Games in which the players pick who goes next, from candidates that the ruleset restricts.
//!
//! The GM can pick a hidden combatant at any time. Its turn does not change whose pick is next.

use super::cursor::{Pick, Team};
use super::turns::TriggerRunner;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::roster::combatant::Combatant;
use crate::encounter::state::Encounter;
use crate::rules::InitiativeMethod;
use crate::rules::schema::TurnSelection;

/// The restrictions on who can be picked after the active turn.
#[derive(Debug, Clone, Default)]
pub(crate) struct CandidateFilter {
    /// No turn is left in this round, so the pick opens the next.
    is_next_round: bool,
    /// Where sides alternate, the team that goes next.
    pub team: Option<Team>,
    /// A group that has begun, and finishes before the other team goes.
    group: Option<String>,
}

impl Encounter {
    fn is_unpicked(&self, slot: TurnSlotId) -> bool {
        self.get_turn_state(slot).is_waiting()
            && !self.is_out(slot.combatant_id)
            && !self.loses_turn_to_surprise(slot.combatant_id)
    }

    /// Whether the round must go on. Where anyone may go at any time, it waits for no hidden turn.
    pub(in crate::encounter) fn has_unpicked_turn(&self) -> bool {
        if self.rules.order.next == TurnSelection::Anyone {
            return self
                .list_slots_that_decide_rounds()
                .into_iter()
                .any(|slot| self.is_unpicked(slot));
        }
        self.get_order().iter().any(|&slot| self.is_unpicked(slot))
    }

    /// Where a roll decides who is first to pick, activates that turn. Returns whether it did.
    pub(in crate::encounter) fn activate_opening_turn(&mut self) -> bool {
        if self.rules.order.next != TurnSelection::Named || self.get_cursor().last_pick.is_some() {
            return false;
        }
        let has_count = |slot: &TurnSlotId| {
            self.get_combatant(slot.combatant_id).profile.method != InitiativeMethod::Unordered
                && self.get_initiative_entry(*slot).count.is_some()
        };
        if !self.get_order().iter().any(has_count) {
            return false;
        }
        self.activate_next_turn()
    }

    pub(super) fn record_pick(&mut self, slot: TurnSlotId) {
        let combatant_id = slot.combatant_id;
        if !self.follows_order()
            && !self.is_hidden(slot)
            && let Some(team) = Team::from_side(self.get_combatant(combatant_id).side)
        {
            self.turn_order.edit_cursor().last_pick = Some(Pick { combatant_id, team });
            self.metadata.edit().starting_team.get_or_insert(team);
        }
    }

    pub(crate) fn build_candidate_filter(&self) -> CandidateFilter {
        let is_next_round = !self.has_unpicked_turn();
        let mut filter = CandidateFilter {
            is_next_round,
            ..CandidateFilter::default()
        };
        let order_rules = &self.rules.order;
        if order_rules.next != TurnSelection::OtherSide {
            return filter;
        }

        let visible_slots = self.collect_slots(|slot| !self.is_hidden(slot));
        let candidates: Vec<&Combatant> = visible_slots
            .iter()
            .filter(|slot| !self.is_out(slot.combatant_id))
            .filter(|&&slot| is_next_round || self.is_unpicked(slot))
            .map(|slot| self.get_combatant(slot.combatant_id))
            .collect();
        let has_round_begun = !is_next_round
            && visible_slots
                .iter()
                .any(|&slot| self.get_turn_state(slot).has_started && !self.is_event(slot));
        let last_pick = self.get_cursor().last_pick;
        if has_round_begun && let Some(pick) = last_pick {
            let group = &self.get_combatant(pick.combatant_id).group;
            if candidates.iter().any(|candidate| candidate.group == *group) {
                filter.group.clone_from(group);
            }
        }

        let preferred_team = match last_pick {
            None if order_rules.either_side_starts => None,
            None => Some(Team::Party),
            Some(pick) if filter.group.is_some() => Some(pick.team),
            Some(_) if order_rules.same_side_opens && !has_round_begun => {
                self.metadata.starting_team
            }
            Some(pick) => Some(pick.team.get_opponent()),
        };
        let has_candidate = |team: &Team| {
            candidates
                .iter()
                .any(|candidate| Team::from_side(candidate.side) == Some(*team))
        };
        filter.team = preferred_team
            .and_then(|team| [team, team.get_opponent()].into_iter().find(has_candidate));
        filter
    }

    /// Returns the turn that a combatant takes if `filter` allows picking it.
    pub(crate) fn check_pick(
        &self,
        combatant_id: CombatantId,
        filter: &CandidateFilter,
    ) -> Result<TurnSlotId, Refusal> {
        self.require_not_out(combatant_id)?;
        let combatant = self.get_combatant(combatant_id);
        let is_unrestricted = self.rules.order.next == TurnSelection::Anyone;
        let unpicked_slot = self
            .list_slots(combatant_id)
            .find(|&slot| self.is_unpicked(slot));
        let has_turn_left = unpicked_slot.is_some() || filter.is_next_round;
        if self.get_active_id() == Some(combatant_id) && (is_unrestricted || !has_turn_left) {
            return_error!(NotNow, "{} is up already", combatant.name);
        }
        if !has_turn_left && !is_unrestricted {
            return_error!(NotNow, "{} has no turn left in this round", combatant.name);
        }
        if !combatant.hidden {
            filter.check_team_and_group(combatant)?;
        }
        Ok(unpicked_slot.unwrap_or(combatant_id.into()))
    }

    /// Finishes the active turn, and activates `slot`.
    pub(super) fn pick_turn(&mut self, slot: TurnSlotId, run_triggers: TriggerRunner<'_>) {
        if let Some(active_slot) = self.get_active_slot() {
            self.mark_acted(active_slot);
            self.finish_turn(active_slot);
            if !self.has_unpicked_turn() {
                self.end_round();
                // What the old round queued belongs to it, and can remove the picked combatant.
                run_triggers(self);
                self.begin_round();
            }
        }
        if !self.roster.contains(slot.combatant_id) {
            return;
        }
        let state = self.turn_order.edit_turn_state(slot);
        state.has_started = false;
        state.has_acted = false;

        let activation_index = self.events.len();
        self.activate_turn(slot);
        // A step's first event is its undo label, which must name the picked combatant.
        self.events[..=activation_index].rotate_right(1);
    }
}

impl CandidateFilter {
    fn check_team_and_group(&self, combatant: &Combatant) -> Result<(), Refusal> {
        // An event belongs to no team, and can be picked at any time.
        let Some(team) = Team::from_side(combatant.side) else {
            return Ok(());
        };
        if self.group.is_some() {
            if self.group != combatant.group {
                return_error!(NotNow, "a group that has begun finishes first");
            }
            return Ok(());
        }
        match self.team {
            Some(Team::Party) if team != Team::Party => {
                return_error!(NotNow, "one of the party goes next")
            }
            Some(Team::Enemies) if team != Team::Enemies => {
                return_error!(NotNow, "an enemy goes next")
            }
            _ => Ok(()),
        }
    }
}
