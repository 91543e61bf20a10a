//! Adding and removing combatants.

use super::combatant::Combatant;
use super::naming::SuffixPolicy;
use crate::dice::{Amount, Roller};
use crate::encounter::command::CombatantEdit;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;
use crate::encounter::trigger::Trigger;
use crate::encounter::validation::validate_name;
use crate::limits::MAX_COMBATANTS;
use crate::rules::{InitiativeMethod, Side};

impl Encounter {
    pub(in crate::encounter) fn add_combatants(
        &mut self,
        side: Side,
        name: &str,
        copies: Option<&Amount>,
        edits: &[CombatantEdit],
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let name = validate_name("a name", name)?;
        let rolled_copies = copies.map(|copies| copies.roll(roller));
        let copy_count = match &rolled_copies {
            Some(rolled) if !rolled.explanation.is_empty() => rolled.total.max(1),
            Some(rolled) => rolled.total,
            None => 1,
        };
        let copy_count = usize::try_from(copy_count).unwrap_or(0);
        check_add(side, copy_count, edits)?;
        if side == Side::Pc && copies.is_none() {
            self.require_unused_name(name, None)?;
        }
        let blank = Combatant {
            name: name.into(),
            side,
            ..Combatant::default()
        };
        let template = self.build_edited_combatant(None, &blank, edits)?;
        if let InitiativeMethod::Blocked(reason) = &template.profile.method {
            return_error!(BadValue, "{name} {reason}");
        }

        self.check_capacity(copy_count.saturating_mul(template.get_turn_count()))?;
        if template.hidden {
            self.open_next_encounter_in_secret();
        } else {
            self.open_next_encounter();
        }
        let policy = match copies {
            Some(_) => SuffixPolicy::Always,
            None => SuffixPolicy::IfTaken,
        };
        let mut name_index = self.build_name_index();
        let mut public_names = template
            .alias
            .is_some()
            .then(|| self.collect_public_names(None));
        let first_event_index = self.events.len();
        let mut subjects = Vec::new();
        for _ in 0..copy_count {
            let combatant_id = self.metadata.edit().allocate_id();
            self.roster.insert(combatant_id, template.clone());
            self.assign_handle(combatant_id);
            self.assign_unique_name(combatant_id, name, policy, &mut name_index);
            if let Some(public_names) = &mut public_names {
                self.make_alias_unique(combatant_id, policy, public_names);
            }
            for slot in self.list_slots(combatant_id) {
                self.turn_order.append_slot(slot);
            }
            self.apply_state_edits(combatant_id, edits, roller)?;
            subjects.push(self.build_subject(combatant_id));
        }
        let first_id = subjects.first().map(|subject| subject.combatant_id);
        self.emit_event(EventData::CombatantsAdded { subjects });
        // A step's first event is its undo label.
        self.events[first_event_index..].rotate_right(1);
        if let (Some(first_id), Some(rolled)) = (first_id, rolled_copies) {
            self.emit_amount_rolled(first_id, "copies", &rolled);
        }
        Ok(())
    }

    /// The cost of a command grows with the turns in a round, so each extra turn counts too.
    pub(super) fn check_capacity(&self, added_turn_count: usize) -> Result<(), Refusal> {
        if added_turn_count > 0
            && self.get_order().len().saturating_add(added_turn_count) > MAX_COMBATANTS
        {
            return_error!(
                Limit,
                "an encounter holds at most {MAX_COMBATANTS} combatants, counting each extra turn as one"
            );
        }
        Ok(())
    }

    pub(in crate::encounter) fn remove_combatant(&mut self, combatant_id: CombatantId) {
        let subject = self.build_subject(combatant_id);
        self.emit_event(EventData::CombatantRemoved { subject });
        self.delete_combatant(combatant_id);
    }

    /// Removes a combatant with everything that refers to it.
    pub(super) fn delete_combatant(&mut self, combatant_id: CombatantId) {
        self.end_concentration(combatant_id, |_| true);
        for effect in self.get_effects(combatant_id).to_vec() {
            if let Some(combatant_id) = effect.concentrator_id {
                self.triggers
                    .push_back(Trigger::ConcentrationChanged { combatant_id });
            }
        }
        self.release_companions(combatant_id);
        for slot in self.list_slots(combatant_id) {
            self.remove_slot(slot);
        }
        self.detach_effects_from_combatant(combatant_id);
        self.roster.remove(combatant_id);
        self.combatant_states.remove(combatant_id);
    }

    /// Adds or removes slots, so that a combatant that had `old_slots` has one for each turn.
    pub(super) fn update_slots(&mut self, combatant_id: CombatantId, old_slots: &[TurnSlotId]) {
        for slot in self.list_slots(combatant_id).skip(old_slots.len()) {
            self.turn_order.append_slot(slot);
        }
        let turn_count = self.get_combatant(combatant_id).get_turn_count();
        for &slot in old_slots.iter().skip(turn_count) {
            self.remove_slot(slot);
        }
    }

    fn remove_slot(&mut self, slot: TurnSlotId) {
        self.turn_order.remove_slots(&[slot]);
        let readied = self.get_activity(slot.combatant_id).readied.as_ref();
        if readied.is_some_and(|action| action.turn_index == slot.turn_index) {
            self.combatant_states
                .edit_activity(slot.combatant_id)
                .readied = None;
        }
    }

    /// For the public state only: it emits no event, and leaves effects that wait for their turns.
    pub(in crate::encounter) fn remove_hidden_combatants(&mut self) {
        let hidden_slots = self.collect_slots(|slot| self.is_hidden(slot));
        self.turn_order.remove_slots(&hidden_slots);
        for slot in hidden_slots {
            self.roster.remove(slot.combatant_id);
            self.combatant_states.remove(slot.combatant_id);
        }
    }

    /// Whether a combatant is a PC, or a companion of one that does not expire.
    pub(in crate::encounter) fn is_lasting_party_member(&self, combatant_id: CombatantId) -> bool {
        self.get_combatant(combatant_id).side == Side::Pc
            || (self.is_party_member(combatant_id)
                && self.find_removal_time(combatant_id).is_none())
    }

    /// Removes everyone but the PCs and their lasting companions, at the end of a fight.
    pub(in crate::encounter) fn retain_party(&mut self) {
        self.retain_combatants(Self::is_lasting_party_member);
        if self.rules.combat.time.is_none() {
            self.combatant_states.clear_effects();
        }
    }

    /// Removes those who do not satisfy `should_keep`, and clears counts and surprise.
    pub(in crate::encounter) fn retain_combatants(
        &mut self,
        should_keep: fn(&Self, CombatantId) -> bool,
    ) {
        let (kept_ids, other_ids): (Vec<CombatantId>, Vec<CombatantId>) = self
            .roster
            .list_ids()
            .into_iter()
            .partition(|&combatant_id| should_keep(self, combatant_id));
        for &combatant_id in &other_ids {
            self.roster.remove(combatant_id);
            self.combatant_states.remove(combatant_id);
        }
        self.turn_order
            .reset_initiative(|slot| self.roster.contains(slot.combatant_id));
        self.roster.release_names();
        for combatant_id in kept_ids {
            self.end_effects(combatant_id, |effect| {
                effect
                    .concentrator_id
                    .is_some_and(|source_id| other_ids.binary_search(&source_id).is_ok())
            });
            let member = self.roster.edit(combatant_id);
            member.is_detached_from_group = false;
            member.surprised = false;
            self.queue_refresh(combatant_id);
        }
    }
}

fn check_add(side: Side, copy_count: usize, edits: &[CombatantEdit]) -> Result<(), Refusal> {
    if copy_count == 0 {
        return_error!(BadValue, "x0 would add nobody");
    }

    let has_count = edits
        .iter()
        .any(|edit| matches!(edit, CombatantEdit::Count(Some(_))));
    if side == Side::Event && !has_count {
        return_error!(
            BadValue,
            "an event needs count=N, the count on which it comes up"
        );
    }
    if edits
        .iter()
        .any(|edit| matches!(edit, CombatantEdit::Name(_) | CombatantEdit::Side(_)))
    {
        return_error!(
            Syntax,
            "`add` takes the side and the name as its first two words"
        );
    }
    Ok(())
}
