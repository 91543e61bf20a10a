//! The rolls that the encounter waits for. They are derived from the state, and never stored.

use rustc_hash::FxHashSet;

use super::cursor::Phase;
use crate::dice::Roll;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventSubject;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::roster::combatant::ExtraTurn;
use crate::encounter::state::Encounter;
use crate::rules::{DrawRule, InitiativeMethod};

/// What resolves a pending roll.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum RollRequirement {
    Dice(Roll),
    Cards(DrawRule),
}

impl RollRequirement {
    pub fn from_method(method: &InitiativeMethod) -> Option<Self> {
        match method {
            InitiativeMethod::Roll(roll) => Some(Self::Dice(roll.clone())),
            InitiativeMethod::Draw(draw_rule) => Some(Self::Cards(*draw_rule)),
            _ => None,
        }
    }
}

/// A roll or a draw for initiative or for a tie.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct PendingRoll {
    /// For a group, the slot of its first member.
    pub slot: TurnSlotId,
    pub group: Option<String>,
    pub requirement: RollRequirement,
    /// For a tie, the number of tiebreak passes that are complete.
    pub tie_depth: Option<usize>,
    /// Whether the roll is hidden from the table.
    pub is_secret: bool,
    /// Whether the roll would not be needed without hidden combatants.
    pub(super) is_caused_by_hidden: bool,
}

impl Encounter {
    /// Returns the offset from the first turn's count, for an extra turn that has one.
    pub(super) fn get_count_offset(&self, slot: TurnSlotId) -> Option<i32> {
        match self
            .get_combatant(slot.combatant_id)
            .get_extra_turn(slot.turn_index)?
        {
            ExtraTurn::Offset(offset) => Some(offset),
            ExtraTurn::Own => None,
        }
    }

    /// Whether a turn has no count until dice are rolled.
    pub(crate) fn is_awaiting_roll(&self, slot: TurnSlotId) -> bool {
        self.get_initiative_entry(slot).count.is_none()
            && self.get_combatant(slot.combatant_id).profile.method.is_random()
            && !self.is_out(slot.combatant_id)
&& self.find_owner_slot(slot).is_none()
            && self.get_phase() != Phase::Ended
            // Where turns are picked, counts decide only who starts.
            && (self.follows_order() || !self.is_order_set())
    }

    /// Lists the pending rolls in the order added. Tie rolls wait for the initiative rolls.
    pub(crate) fn list_pending_rolls(&self) -> Vec<PendingRoll> {
        let mut pending_rolls = self.list_pending_initiative_rolls();
        pending_rolls.extend(self.list_pending_tie_rolls());
        pending_rolls.sort_by_key(|pending_roll| pending_roll.slot);
        pending_rolls
    }

    fn list_pending_initiative_rolls(&self) -> Vec<PendingRoll> {
        let mut slots = self.collect_slots(|slot| {
            self.is_awaiting_roll(slot) && self.get_count_offset(slot).is_none()
        });
        // A group rolls as its first visible member.
        slots.sort_by_cached_key(|&slot| (self.is_hidden(slot), slot));

        let mut listed_groups = FxHashSet::default();
        let mut pending_rolls = Vec::new();
        for slot in slots {
            let combatant = self.get_combatant(slot.combatant_id);
            let group = self.get_roll_group(slot.combatant_id);
            if let Some(group) = group
                && !listed_groups.insert(group)
            {
                continue;
            }
            if let Some(requirement) = RollRequirement::from_method(&combatant.profile.method) {
                pending_rolls.push(PendingRoll {
                    slot,
                    group: group.map(str::to_owned),
                    requirement,
                    tie_depth: None,
                    is_secret: combatant.hidden,
                    is_caused_by_hidden: combatant.hidden,
                });
            }
        }
        pending_rolls
    }

    /// Whether `pending_roll` belongs to a combatant, alone or with its group.
    pub(crate) fn is_roller_of(
        &self,
        pending_roll: &PendingRoll,
        combatant_id: CombatantId,
    ) -> bool {
        let Some(group) = &pending_roll.group else {
            return pending_roll.slot.combatant_id == combatant_id;
        };
        if pending_roll.tie_depth.is_none() {
            return self.get_roll_group(combatant_id) == Some(group)
                && self.can_influence(pending_roll.slot, combatant_id.into());
        }
        let entry = self.get_initiative_entry(pending_roll.slot);
        entry.shares_roll_with(self.get_initiative_entry(combatant_id.into()))
    }

    /// Returns the name of the group, or else of the combatant.
    pub(crate) fn get_roller_name<'a>(&'a self, pending_roll: &'a PendingRoll) -> &'a str {
        match &pending_roll.group {
            Some(group) => group,
            None => self.get_name(pending_roll.slot.combatant_id),
        }
    }

    pub(super) fn build_roller_subject(&self, pending_roll: &PendingRoll) -> EventSubject {
        EventSubject {
            combatant_id: pending_roll.slot.combatant_id,
            name: self.get_roller_name(pending_roll).into(),
        }
    }

    /// Returns the error for a roll by a combatant that has no pending roll.
    pub(crate) fn refuse_unexpected_roll<T>(
        &self,
        combatant_id: CombatantId,
    ) -> Result<T, Refusal> {
        let name = self.get_name(combatant_id);
        if self.find_owner_slot(combatant_id.into()).is_some() {
            return_error!(NotOwed, "{name} takes its owner's count");
        }
        match &self.get_combatant(combatant_id).profile.method {
            InitiativeMethod::Roll(_) => return_error!(NotOwed, "{name} owes no roll"),
            InitiativeMethod::Draw(_) => return_error!(NotOwed, "{name} is due no card"),
            InitiativeMethod::Blocked(reason) => return_error!(NotOwed, "{name} {reason}"),
            _ => return_error!(NotOwed, "{name} does not roll for initiative"),
        }
    }
}
