//! The state of a fight at one moment, and read access to it.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::combat::activity::CombatantActivity;
use super::combat::combatant_states::CombatantStates;
use super::combat::effect::Effect;
use super::combat::health::Health;
use super::error::{Refusal, return_error};
use super::events::event::Event;
use super::format::patch::impl_patchable;
use super::ids::{CombatantId, TurnSlotId};
use super::initiative::cursor::{Phase, TurnCursor};
use super::initiative::deck_state::DeckState;
use super::initiative::entry::InitiativeEntry;
use super::initiative::turn_order::TurnOrder;
use super::initiative::turn_state::TurnState;
use super::metadata::{EncounterMetadata, HoldStatistics};
use super::roster::collection::Roster;
use super::roster::combatant::Combatant;
use super::settings::Settings;
use super::tracking::TrackedValue;
use super::trigger::Trigger;
use crate::limits;
use crate::rules::Ruleset;

/// A fight at one moment. It changes only through [`Fight::apply`](super::Fight::apply).
///
/// Each part has private fields and maintains its own invariants. The rules that span several parts
/// are methods of this type, with one mechanism in each file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Encounter {
    pub(super) rules: Arc<Ruleset>,
    pub(super) settings: TrackedValue<Settings>,
    pub(super) metadata: TrackedValue<EncounterMetadata>,
    pub(super) hold_statistics: TrackedValue<HoldStatistics>,
    pub(super) roster: Roster,
    pub(super) combatant_states: CombatantStates,
    pub(super) turn_order: TurnOrder,
    pub(super) deck_state: DeckState,
    /// The events of the command in progress. Empty between commands.
    pub(super) events: Vec<Event>,
    /// The triggers of the command in progress. Empty between commands.
    pub(super) triggers: VecDeque<Trigger>,
}

impl_patchable!(Encounter {
    tracked: [settings, metadata, hold_statistics],
    parts: [roster, combatant_states, turn_order, deck_state],
    unsaved: [rules, events, triggers]
});

impl Encounter {
    pub fn get_rules(&self) -> &Arc<Ruleset> {
        &self.rules
    }

    pub fn get_settings(&self) -> &Settings {
        &self.settings
    }

    pub fn get_phase(&self) -> Phase {
        self.get_cursor().phase
    }

    /// Returns the round being played or rolled for: 0 before the start and in a surprise round.
    pub fn get_round(&self) -> u32 {
        self.get_cursor().round
    }

    /// Returns the combatant whose turn it is.
    pub fn get_active_id(&self) -> Option<CombatantId> {
        self.get_active_slot().map(|slot| slot.combatant_id)
    }

    /// Lists all combatants in this round's order.
    pub fn list_combatants(&self) -> impl Iterator<Item = (CombatantId, &Combatant)> {
        self.get_order()
            .iter()
            .filter(|slot| slot.turn_index == 0)
            .map(|slot| (slot.combatant_id, self.get_combatant(slot.combatant_id)))
    }

    /// Returns `None` if the combatant has been removed.
    pub fn find_combatant(&self, combatant_id: CombatantId) -> Option<&Combatant> {
        self.roster
            .contains(combatant_id)
            .then(|| self.get_combatant(combatant_id))
    }

    pub fn get_health(&self, combatant_id: CombatantId) -> Health {
        *self.combatant_states.get_health(combatant_id)
    }

    /// Whether the order is still hidden from the table.
    pub fn is_secret(&self) -> bool {
        self.settings.secret && !self.metadata.has_first_action && self.get_phase() != Phase::Ended
    }

    /// Whether a round has begun on this order, which then changes only by insertion.
    pub fn is_order_set(&self) -> bool {
        self.metadata.is_order_set
    }

    /// Whether the parts agree with each other. Commands keep this true; a corrupt save may not.
    pub fn is_consistent(&self) -> bool {
        let combatant_ids = self.roster.list_ids();
        if combatant_ids.len() > limits::MAX_SAVED_COMBATANTS {
            return false;
        }
        let mut slots = FxHashSet::default();
        for combatant_id in combatant_ids {
            let turn_count = self.get_combatant(combatant_id).get_turn_count();
            if !self.metadata.is_allocated(combatant_id) || turn_count > limits::MAX_TURNS_PER_ROUND
            {
                return false;
            }
            slots.extend(self.list_slots(combatant_id));
        }
        self.turn_order.has_exactly(&slots)
    }

    pub(crate) fn get_cursor(&self) -> &TurnCursor {
        self.turn_order.get_cursor()
    }

    pub(crate) fn get_active_slot(&self) -> Option<TurnSlotId> {
        self.get_cursor().active_slot
    }

    /// Returns this round's order.
    pub(crate) fn get_order(&self) -> &[TurnSlotId] {
        self.turn_order.get_round_order()
    }

    /// Returns a default combatant if `combatant_id` has been removed.
    pub(crate) fn get_combatant(&self, combatant_id: CombatantId) -> &Combatant {
        self.roster.get(combatant_id)
    }

    pub(crate) fn get_name(&self, combatant_id: CombatantId) -> &str {
        &self.get_combatant(combatant_id).name
    }

    pub(in crate::encounter) fn is_hidden(&self, slot: TurnSlotId) -> bool {
        self.get_combatant(slot.combatant_id).hidden
    }

    /// Whether `other_slot` may affect where `slot` goes. A hidden turn never affects a visible one.
    pub(in crate::encounter) fn can_influence(
        &self,
        other_slot: TurnSlotId,
        slot: TurnSlotId,
    ) -> bool {
        !self.is_hidden(other_slot) || self.is_hidden(slot)
    }

    pub(crate) fn get_activity(&self, combatant_id: CombatantId) -> &CombatantActivity {
        self.combatant_states.get_activity(combatant_id)
    }

    pub(crate) fn get_effects(&self, combatant_id: CombatantId) -> &[Effect] {
        self.combatant_states.get_effects(combatant_id)
    }

    /// Rejects a list of targets that is empty or has a combatant twice.
    pub(super) fn check_targets(&self, target_ids: &[CombatantId]) -> Result<(), Refusal> {
        if target_ids.is_empty() {
            return_error!(Syntax, "name at least one combatant");
        }
        let mut seen_ids = FxHashSet::default();
        for &target_id in target_ids {
            if !seen_ids.insert(target_id) {
                return_error!(BadValue, "{} is named twice", self.get_name(target_id));
            }
        }
        Ok(())
    }

    pub(crate) fn get_initiative_entry(&self, slot: TurnSlotId) -> &InitiativeEntry {
        self.turn_order.get_entry(slot)
    }

    pub(crate) fn get_turn_state(&self, slot: TurnSlotId) -> &TurnState {
        self.turn_order.get_turn_state(slot)
    }

    /// Lists a combatant's turns in a round.
    pub(crate) fn list_slots(
        &self,
        combatant_id: CombatantId,
    ) -> impl Iterator<Item = TurnSlotId> + use<> {
        let turn_count = self.get_combatant(combatant_id).get_turn_count();
        (0..=u8::MAX)
            .take(turn_count)
            .map(move |turn_index| TurnSlotId {
                combatant_id,
                turn_index,
            })
    }

    /// Collects the slots that satisfy `predicate`, in this round's order.
    pub(super) fn collect_slots(&self, predicate: impl Fn(TurnSlotId) -> bool) -> Vec<TurnSlotId> {
        self.get_order()
            .iter()
            .copied()
            .filter(|&slot| predicate(slot))
            .collect()
    }
}
