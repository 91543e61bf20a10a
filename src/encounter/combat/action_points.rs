//! Action points, which refill each round.

use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::CombatantId;
use crate::encounter::state::Encounter;
use crate::strings::format_count;

impl Encounter {
    /// Returns the action points left in this round, or `None` if the combatant has no such stat.
    pub(crate) fn get_points_left(&self, combatant_id: CombatantId) -> Option<i32> {
        let points = self.get_combatant(combatant_id).profile.action_points?;
        let spent_points = self.get_turn_state(combatant_id.into()).spent_points;
        Some(points.saturating_sub(spent_points).max(0))
    }

    pub(crate) fn check_spend(
        &self,
        combatant_id: CombatantId,
        points: i32,
    ) -> Result<(), Refusal> {
        let name = self.get_name(combatant_id);
        let Some(points_left) = self.get_points_left(combatant_id) else {
            match &self.rules.order.points {
                Some(key) => return_error!(
                    NotNow,
                    "{name} has no action points; give it some with {key}=N"
                ),
                None => return_error!(
                    UnknownWord,
                    "{} has no action points",
                    self.rules.get_name()
                ),
            }
        };
        self.require_round_in_progress()?;
        self.require_not_out(combatant_id)?;
        if !self
            .list_slots(combatant_id)
            .any(|slot| self.get_turn_state(slot).has_started)
        {
            return_error!(
                NotNow,
                "{name} cannot spend points before its turn has come up"
            );
        }
        if points < 1 {
            return_error!(BadValue, "spend at least 1 point");
        }
        if points > points_left {
            return_error!(
                BadValue,
                "{name} has only {} left",
                format_count(points_left, "action point")
            );
        }
        Ok(())
    }

    pub(in crate::encounter) fn spend_points(
        &mut self,
        combatant_id: CombatantId,
        points: i32,
    ) -> Result<(), Refusal> {
        self.check_spend(combatant_id, points)?;
        let subject = self.build_subject(combatant_id);
        self.emit_event(EventData::PointsSpent { subject, points });
        self.turn_order
            .edit_turn_state(combatant_id.into())
            .spent_points += points;
        // Spending out of turn does not count as acting.
        if let Some(active_slot) = self.get_active_slot()
            && active_slot.combatant_id == combatant_id
        {
            self.mark_acted(active_slot);
        }
        Ok(())
    }
}
