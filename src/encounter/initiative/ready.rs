//! Readied actions.

use super::entry::MoveReason;
use super::go::Interruption;
use super::turn_order::RelativePosition;
use crate::encounter::combat::activity::ReadiedAction;
use crate::encounter::command::Placement;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;
use crate::encounter::validation::validate_note;
use crate::rules::schema::ReadyRule;

impl Encounter {
    pub(crate) fn check_ready(&self) -> Result<TurnSlotId, Refusal> {
        if self.rules.order.ready.is_none() {
            return_error!(
                UnknownWord,
                "nobody can ready an action in {}",
                self.rules.get_name()
            );
        }
        self.require_active_fighter("ready an action")
    }

    pub(in crate::encounter) fn ready_action(&mut self, note: &str) -> Result<(), Refusal> {
        let slot = self.check_ready()?;
        let note = validate_note(note)?.to_owned();
        self.emit_event(EventData::ActionReadied {
            subject: self.build_subject(slot.combatant_id),
            note: note.clone(),
        });
        let turn_index = slot.turn_index;
        let activity = self.combatant_states.edit_activity(slot.combatant_id);
        activity.readied = Some(ReadiedAction { turn_index, note });
        self.mark_acted(slot);
        self.finish_turn(slot);
        Ok(())
    }

    /// Returns the turn in which the action was readied.
    pub(crate) fn check_trigger(&self, combatant_id: CombatantId) -> Result<TurnSlotId, Refusal> {
        let Some(action) = &self.get_activity(combatant_id).readied else {
            return_error!(
                NotNow,
                "{} has no readied action",
                self.get_name(combatant_id)
            )
        };
        let slot = TurnSlotId {
            combatant_id,
            turn_index: action.turn_index,
        };
        let active_slot = self.require_active_slot()?;
        self.require_not_out(combatant_id)?;
        if active_slot.combatant_id == combatant_id
            || self.get_initiative_entry(slot).count.is_none()
        {
            return_error!(
                NotNow,
                "a readied action fires during another's turn, and from a place in the order"
            );
        }
        Ok(slot)
    }

    pub(in crate::encounter) fn fire_readied_action(
        &mut self,
        combatant_id: CombatantId,
    ) -> Result<(), Refusal> {
        let slot = self.check_trigger(combatant_id)?;
        let active_slot = self.require_active_slot()?;
        let rule = self.rules.order.ready.unwrap_or_default();
        self.emit_event(EventData::ReadiedActionFired {
            subject: self.build_subject(combatant_id),
            active: self.build_subject(active_slot.combatant_id),
            rule,
        });
        self.combatant_states.edit_activity(combatant_id).readied = None;
        self.mark_round_modified(slot);
        if rule == ReadyRule::Stays {
            return Ok(());
        }

        let interruption = Interruption {
            active_slot,
            position: RelativePosition {
                placement: Placement::Before,
                anchor_slot: active_slot,
            },
            reason: MoveReason::Triggered {
                other: active_slot.combatant_id,
            },
            is_permanent: true,
        };
        self.interrupt_turn(slot, &interruption);
        // An action that fires in the next round replaces that round's turn.
        if self.get_turn_state(slot).is_waiting() {
            self.start_turn(slot);
            self.mark_acted(slot);
            self.finish_turn(slot);
        }
        Ok(())
    }

    pub(super) fn lapse_readied_action(&mut self, combatant_id: CombatantId) {
        if self.get_activity(combatant_id).readied.is_some() {
            self.combatant_states.edit_activity(combatant_id).readied = None;
            let subject = self.build_subject(combatant_id);
            self.emit_event(EventData::ReadiedActionLapsed { subject });
        }
    }
}
