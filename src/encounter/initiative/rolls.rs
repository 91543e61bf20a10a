//! Resolving pending rolls with real dice or the program's, and discarding a roll.

use super::cursor::Phase;
use super::entry::{CountSource, InitiativeCount, InitiativeEntry, MoveReason, SharedRoll};
use super::pending_roll::{PendingRoll, RollRequirement};
use super::roll_groups::PARTY_GROUP;
use super::turn_state::TurnStatus;
use crate::dice::{Roll, Roller};
use crate::encounter::command::RollInput;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::settings::AutoRollMode;
use crate::encounter::state::Encounter;

/// Fair dice resolve any tie long before this. The bound stops a roller that repeats one face.
const MAX_TIEBREAK_PASSES: usize = 100;

struct RollResult {
    /// Empty if only the total was entered.
    faces: Vec<i32>,
    total: i32,
}

impl Encounter {
    pub(in crate::encounter) fn roll_for_combatant(
        &mut self,
        combatant_id: CombatantId,
        input: &RollInput,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let pending_rolls = self.list_pending_rolls();
        let own_rolls = pending_rolls
            .iter()
            .filter(|pending_roll| self.is_roller_of(pending_roll, combatant_id));
        // A player who names a PC with two pending rolls means the one that it can see.
        match own_rolls.min_by_key(|pending_roll| pending_roll.is_secret) {
            Some(pending_roll) => self.resolve_pending_roll(pending_roll, input, roller),
            None => self.refuse_unexpected_roll(combatant_id),
        }
    }

    /// `pc_ids` restricts the command to the public rolls of those combatants.
    pub(in crate::encounter) fn roll_all(
        &mut self,
        pc_ids: Option<&[CombatantId]>,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let is_selected = |encounter: &Self, pending_roll: &PendingRoll| {
            pc_ids.is_none_or(|pc_ids| {
                !pending_roll.is_secret
                    && pc_ids
                        .iter()
                        .any(|&pc_id| encounter.is_roller_of(pending_roll, pc_id))
            })
        };
        if !self.resolve_selected_rolls(is_selected, roller) {
            return_error!(NotOwed, "no roll is owed");
        }
        Ok(())
    }

    /// Resolves the rolls that the `auto` option covers.
    pub(in crate::encounter) fn roll_automatically(&mut self, roller: &mut dyn Roller) {
        if self.settings.auto == AutoRollMode::None || !self.get_phase().is_running() {
            return;
        }
        // Players may draw real cards, so the program waits and deals from those that are left.
        let must_wait = self.rules.get_deck().is_some()
            && self.list_pending_rolls().iter().any(|pending_roll| {
                !pending_roll.is_secret && !self.is_automatic_roll(pending_roll)
            });
        if !must_wait {
            self.resolve_selected_rolls(Self::is_automatic_roll, roller);
        }
    }

    fn is_automatic_roll(&self, pending_roll: &PendingRoll) -> bool {
        let is_pc_roll = self.is_party_member(pending_roll.slot.combatant_id);
        let is_party_roll =
            self.rules.order.by_side && pending_roll.group.as_deref() == Some(PARTY_GROUP);
        self.settings.auto == AutoRollMode::All || !(is_pc_roll || is_party_roll)
    }

    /// Rolls for the selected rolls and for the ties that result. Returns whether there were any.
    fn resolve_selected_rolls(
        &mut self,
        is_selected: impl Fn(&Self, &PendingRoll) -> bool,
        roller: &mut dyn Roller,
    ) -> bool {
        let mut has_rolled = false;
        for _ in 0..MAX_TIEBREAK_PASSES {
            let mut pending_rolls = self.list_pending_rolls();
            pending_rolls.retain(|pending_roll| is_selected(self, pending_roll));
            if pending_rolls.is_empty() {
                break;
            }
            for pending_roll in &pending_rolls {
                // This fails only if the roller returns an impossible face.
                if self
                    .resolve_pending_roll(pending_roll, &RollInput::Program, roller)
                    .is_err()
                {
                    return has_rolled;
                }
            }
            self.assign_fixed_counts();
            has_rolled = true;
        }
        has_rolled
    }

    fn resolve_pending_roll(
        &mut self,
        pending_roll: &PendingRoll,
        input: &RollInput,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let slot = pending_roll.slot;
        let mut entry = match &pending_roll.requirement {
            RollRequirement::Cards(draw_rule) => {
                self.draw_initiative(pending_roll, *draw_rule, input, roller)?
            }
            RollRequirement::Dice(roll) => {
                let subject = self.build_roller_subject(pending_roll);
                let result = resolve_faces(&subject.name, roll, input, roller)?;
                let total = result.total;
                if pending_roll.tie_depth.is_some() {
                    self.emit_event(EventData::TieRolled { subject, total });
                    self.record_tie_roll(pending_roll, total);
                    return Ok(());
                }
                let entry = self.build_rolled_entry(slot, roll, result);
                let explanation = entry.explanation.clone();
                self.emit_event(EventData::InitiativeRolled {
                    subject,
                    total,
                    explanation,
                });
                entry
            }
        };
        if !self.is_order_set()
            && !self.is_hidden(slot)
            && let Some(group) = &pending_roll.group
        {
            self.discard_hidden_group_roll(group);
        }
        entry.source = CountSource::Roll;
        entry.shared_roll = pending_roll.group.clone().map(|group| SharedRoll {
            group,
            leader_id: slot.combatant_id,
        });
        self.assign_entry(slot, entry);
        Ok(())
    }

    fn build_rolled_entry(
        &self,
        slot: TurnSlotId,
        roll: &Roll,
        result: RollResult,
    ) -> InitiativeEntry {
        let terms = &self.get_combatant(slot.combatant_id).profile.terms;
        let explanation = format!("{} {terms}", format_faces(roll, &result));
        InitiativeEntry {
            count: Some(InitiativeCount::At(result.total)),
            explanation: explanation.trim_end().to_owned(),
            faces: result.faces,
            ..InitiativeEntry::default()
        }
    }

    pub(crate) fn check_reroll(&self, combatant_id: CombatantId) -> Result<(), Refusal> {
        if !self.get_combatant(combatant_id).profile.method.is_random()
            || self.find_owner_slot(combatant_id.into()).is_some()
        {
            return self.refuse_unexpected_roll(combatant_id);
        }
        let has_roll = self.list_slots(combatant_id).any(|slot| {
            let entry = self.get_initiative_entry(slot);
            entry.count.is_some() && entry.move_reason != Some(MoveReason::Carried)
        });
        if !has_roll {
            return_error!(
                NotNow,
                "{} has no roll to throw out",
                self.get_name(combatant_id)
            );
        }
        Ok(())
    }

    pub(in crate::encounter) fn discard_roll(
        &mut self,
        combatant_id: CombatantId,
    ) -> Result<(), Refusal> {
        self.check_reroll(combatant_id)?;
        let subject = self.build_subject(combatant_id);
        self.emit_event(EventData::RollDiscarded { subject });
        // The last pending roll starts the round. If nobody has acted yet, the round waits again,
        // so that a mistyped roll can be corrected.
        if self.get_active_slot().is_some()
            && self.metadata.is_round_unmodified
            && self.is_group_visible(combatant_id.into())
        {
            self.return_to_rolling();
        }
        let slots: Vec<TurnSlotId> = self
            .list_slots(combatant_id)
            .flat_map(|slot| self.list_group_slots(slot))
            .collect();
        for slot in slots {
            self.return_cards_to_deck(slot);
            self.clear_initiative(slot);
        }
        Ok(())
    }

    fn return_to_rolling(&mut self) {
        let cursor = self.turn_order.edit_cursor();
        cursor.phase = Phase::Rolling;
        cursor.active_slot = None;
        cursor.last_visible_slot = None;
        cursor.last_pick = None;
        self.metadata.edit().is_order_set = false;
        for slot in self.get_order().to_vec() {
            // A hidden turn leaves the round unmodified, and is not taken again.

            let state = self.turn_order.edit_turn_state(slot);
            state.status = if state.has_acted && state.status == TurnStatus::Done {
                TurnStatus::Done
            } else if state.is_carried {
                TurnStatus::Holding
            } else {
                TurnStatus::Waiting
            };
            state.position_count = None;
        }
    }
}

/// Validates `input` against `roll`, or rolls the program's dice.
fn resolve_faces(
    roller_name: &str,
    roll: &Roll,
    input: &RollInput,
    roller: &mut dyn Roller,
) -> Result<RollResult, Refusal> {
    let faces = match input {
        RollInput::Faces(faces) => faces.clone(),
        RollInput::Program => roll.roll_faces(roller),
        RollInput::Total(total) => {
            let range = roll.range();
            if !range.contains(total) {
                let (min, max) = range.into_inner();
                return_error!(
                    BadValue,
                    "{roller_name} rolls {roll}, which makes {min} to {max}, never {total}"
                );
            }
            return Ok(RollResult {
                faces: Vec::new(),
                total: *total,
            });
        }
        RollInput::Cards(_) => {
            return_error!(BadValue, "{roller_name} rolls {roll}, and draws no card")
        }
    };
    match roll.total(&faces) {
        Ok(total) => Ok(RollResult { faces, total }),
        Err(error) => {
            let dice = roll.format_dice();
            return_error!(
                BadValue,
                "{roller_name} rolls {dice}: {error} (for a total, use total=N)"
            )
        }
    }
}

/// Formats a result as "d8 (7)" or "2d6 (3, 4)".
fn format_faces(roll: &Roll, result: &RollResult) -> String {
    let faces = if result.faces.is_empty() {
        (result.total - roll.modifier).to_string()
    } else {
        let faces: Vec<String> = result.faces.iter().map(i32::to_string).collect();
        faces.join(", ")
    };
    let dice = roll.format_dice();
    match dice.strip_prefix("1d") {
        Some(sides) => format!("d{sides} ({faces})"),
        None => format!("{dice} ({faces})"),
    }
}
