//! The GM's overrides of a count or a position. They never give or cost a turn.

use super::entry::{CountSource, InitiativeCount, InitiativeEntry, MoveReason};
use super::insertion::InsertPosition;
use super::turn_order::RelativePosition;
use crate::encounter::command::Placement;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;
use crate::rules::{InitiativeMethod, Side};

impl Encounter {
    /// Sets a combatant's count, or with `None` removes an earlier override.
    pub(in crate::encounter) fn override_count(
        &mut self,
        combatant_id: CombatantId,
        count: Option<i32>,
    ) -> Result<(), Refusal> {
        let combatant = self.get_combatant(combatant_id);
        let is_event = combatant.side == Side::Event;
        if let Some(count) = count {
            if !is_event && combatant.profile.method == InitiativeMethod::Unordered {
                return_error!(UnknownWord, "{} has no counts", self.rules.get_name());
            }
            self.assign_gm_count(combatant_id, InitiativeCount::At(count), None);
            return Ok(());
        }
        if is_event {
            return_error!(BadValue, "an event must have a count");
        }
        if self.get_initiative_entry(combatant_id.into()).source != CountSource::Gm {
            return_error!(
                NotNow,
                "the count of {} was not set by the GM",
                combatant.name
            );
        }
        for slot in self.list_slots(combatant_id) {
            self.clear_initiative(slot);
        }
        Ok(())
    }

    pub(in crate::encounter) fn move_combatant(
        &mut self,
        combatant_id: CombatantId,
        placement: Placement,
        other_id: CombatantId,
    ) -> Result<(), Refusal> {
        let subject = self.build_subject(combatant_id);
        let other = self.build_subject(other_id);
        let anchor_slot = TurnSlotId::from(other_id);
        let Some(count) = self.get_count(anchor_slot) else {
            return_error!(NotNow, "{other} has no count to take")
        };
        if combatant_id == other_id {
            return_error!(BadValue, "{subject} cannot move beside itself");
        }
        self.require_not_ended()?;
        self.emit_event(EventData::CombatantMoved {
            subject,
            placement,
            other,
        });
        let position = RelativePosition {
            placement,
            anchor_slot,
        };
        self.assign_gm_count(combatant_id, count, Some(position));
        Ok(())
    }

    fn assign_gm_count(
        &mut self,
        combatant_id: CombatantId,
        count: InitiativeCount,
        position: Option<RelativePosition>,
    ) {
        let slot = TurnSlotId::from(combatant_id);
        if self.get_roll_group(combatant_id).is_some() {
            self.roster.edit(combatant_id).is_detached_from_group = true;
        }
        self.clear_initiative(slot);
        let tick = self.turn_order.advance_tick();
        let entry = InitiativeEntry {
            count: Some(count),
            source: CountSource::Gm,
            tie_keys: self.get_combatant(combatant_id).profile.tie_keys.clone(),
            move_reason: position.map(|position| MoveReason::ByGm {
                placement: position.placement,
                other: position.anchor_slot,
                tick,
            }),
            ..InitiativeEntry::default()
        };
        self.turn_order.set_entry(slot, entry);
        self.insert_slot(
            slot,
            position.map_or(InsertPosition::ByCount, InsertPosition::Relative),
        );
    }
}
