//! Lists the commands that the GM or a player can give now.

use super::action::{ActionList, MAX_ALTERNATIVES};
use super::audience::OrderVisibility;
use super::authorization::can_pick_next;
use super::builder::ViewBuilder;
use super::combatant_ref::CombatantRef;
use super::model::AvailableActions;
use super::pending_rolls::{can_resolve_roll, list_visible_pending_rolls};
use crate::encounter::{CandidateFilter, CombatantId, Command, GoTiming, Phase, TurnSlotId};
use crate::rules::Side;
use crate::rules::schema::{HoldKeyword, TurnSelection};

impl ViewBuilder<'_> {
    pub fn list_gm_actions(self) -> AvailableActions {
        let encounter = self.encounter;
        let mut actions = ActionList::new(encounter);
        let is_running = encounter.get_phase().is_running();
        if !is_running && encounter.check_start().is_ok() {
            actions.push("Start", &Command::Start);
        }
        if !encounter.list_pending_rolls().is_empty() {
            self.add_roll_action(&mut actions, "the rest");
        }
        self.add_turn_actions(&mut actions, "Next turn");
        let candidates = self.build_candidate_filter();
        for (combatant_id, _) in encounter.list_combatants() {
            self.add_combatant_actions(&mut actions, combatant_id, candidates.as_ref());
        }
        if is_running {
            actions.push("End the fight", &Command::End);
        }
        AvailableActions {
            actions: actions.into_actions(),
            ties: self.list_choosable_ties(|_| true),
        }
    }

    pub fn list_player_actions(
        self,
        character_ids: &[CombatantId],
        order_visibility: OrderVisibility,
    ) -> AvailableActions {
        let encounter = self.encounter;
        let mut actions = ActionList::new(encounter);
        let has_pending_roll = list_visible_pending_rolls(encounter, self.audience)
            .any(|roll| can_resolve_roll(encounter, character_ids, &roll));
        if has_pending_roll {
            self.add_roll_action(&mut actions, "for me");
        }
        match order_visibility {
            OrderVisibility::Visible => self.add_player_turn_actions(&mut actions, character_ids),
            // During a round, the available actions would reveal whose turn it is.
            OrderVisibility::Secret if encounter.get_phase() == Phase::Turn => {}
            OrderVisibility::Secret => {
                for &character_id in character_ids {
                    self.add_combatant_actions(&mut actions, character_id, None);
                }
            }
        }
        let is_own_tie = |tied_ids: &[CombatantId]| {
            let is_pc = |&id: &CombatantId| encounter.get_combatant(id).side == Side::Pc;
            order_visibility == OrderVisibility::Visible
                && tied_ids.iter().all(is_pc)
                && tied_ids.iter().any(|id| character_ids.contains(id))
        };
        AvailableActions {
            actions: actions.into_actions(),
            ties: self.list_choosable_ties(is_own_tie),
        }
    }

    fn add_player_turn_actions(self, actions: &mut ActionList<'_>, character_ids: &[CombatantId]) {
        let encounter = self.encounter;
        let active_id = encounter.get_active_id();
        if active_id.is_some_and(|id| character_ids.contains(&id)) {
            self.add_turn_actions(actions, "End my turn");
        }
        let mut candidates = None;
        if can_pick_next(encounter, character_ids) {
            candidates = self.build_candidate_filter();
        }
        // Where the next combatant is named, a player picks among everyone and not only its PCs.
        if encounter.get_rules().order.next == TurnSelection::Named
            && let Some(nominees) = candidates.take()
        {
            self.add_nomination_actions(actions, &nominees);
        }
        for &character_id in character_ids {
            self.add_combatant_actions(actions, character_id, candidates.as_ref());
        }
    }

    fn add_nomination_actions(self, actions: &mut ActionList<'_>, candidates: &CandidateFilter) {
        for (combatant_id, combatant) in self.encounter.list_combatants() {
            if self.encounter.check_pick(combatant_id, candidates).is_ok() {
                let command = Command::Go {
                    combatant_id,
                    timing: GoTiming::Now,
                };
                actions.push(format!("{} next", combatant.name), &command);
            }
        }
    }

    fn add_roll_action(self, actions: &mut ActionList<'_>, label_suffix: &str) {
        let label = match self.encounter.get_rules().get_deck() {
            Some(_) => format!("Deal {label_suffix}"),
            None => format!("Roll {label_suffix}"),
        };
        actions.push(label, &Command::RollAll(None));
    }

    /// Adds the actions of the active combatant.
    fn add_turn_actions(self, actions: &mut ActionList<'_>, next_label: &str) {
        let encounter = self.encounter;
        let rules = encounter.get_rules();
        let Some(active_slot) = encounter.get_active_slot() else {
            return;
        };
        let turn = encounter.get_turn_state(active_slot);
        if encounter.check_next().is_ok() {
            actions.push(next_label, &Command::Next);
        }
        if let Some(hold_rules) = &rules.hold
            && encounter.check_hold().is_ok()
        {
            let label = match hold_rules.word {
                _ if turn.is_last_call => "Give up the turn",
                HoldKeyword::Pass => "Pass",
                HoldKeyword::Delay => "Delay",
                HoldKeyword::Hold => "Hold",
            };
            actions.push(label, &Command::Hold);
        }
        if rules.order.ready.is_some() && encounter.check_ready().is_ok() {
            actions.push("Ready", &Command::Ready(String::new()));
        }
        if rules.order.swap && encounter.check_swap().is_ok() {
            self.add_swap_actions(actions, active_slot);
        }
        if encounter.follows_order() && !turn.has_acted {
            actions.push("Has acted", &Command::Act);
        }
    }

    fn add_swap_actions(self, actions: &mut ActionList<'_>, active_slot: TurnSlotId) {
        let encounter = self.encounter;
        let swappable_slots = encounter
            .get_order()
            .iter()
            .filter(|&&slot| encounter.is_swappable(active_slot, slot));
        for &slot in swappable_slots.take(MAX_ALTERNATIVES) {
            let Some(count) = self.get_numeric_count(slot) else {
                continue;
            };
            let other_name = encounter.get_name(slot.combatant_id);
            let command = Command::Swap {
                other_id: slot.combatant_id,
                count: Some(count),
            };
            actions.push(format!("{count}: {other_name}"), &command);
        }
    }

    /// Lists the ties that `choose` can settle and whose members satisfy `is_permitted`.
    fn list_choosable_ties(
        self,
        is_permitted: impl Fn(&[CombatantId]) -> bool,
    ) -> Vec<Vec<CombatantRef>> {
        let mut ties = Vec::new();
        for tie in self.encounter.list_ties() {
            let tied_ids: Vec<CombatantId> =
                tie.slots.iter().map(|slot| slot.combatant_id).collect();
            // Names cannot order two turns of one combatant, so that tie is left to the dice.
            let has_distinct_names = tied_ids.windows(2).all(|pair| pair[0] != pair[1]);
            let has_valid_size = (2..=MAX_ALTERNATIVES).contains(&tied_ids.len());
            if has_valid_size && has_distinct_names && is_permitted(&tied_ids) {
                let references = tied_ids.iter().map(|&id| self.build_roller_reference(id));
                ties.push(references.collect());
            }
        }
        ties
    }

    /// Refers to a combatant that shares a roll by the name of its group.
    fn build_roller_reference(self, combatant_id: CombatantId) -> CombatantRef {
        let combatant = self.encounter.get_combatant(combatant_id);
        let entry = self.encounter.get_initiative_entry(combatant_id.into());
        let name = entry.get_group().unwrap_or(&combatant.name);
        CombatantRef {
            name: name.into(),
            id: combatant.format_handle(),
        }
    }
}
