//! Applying [`CombatantEdit`]s, and updating the turn order to match.

use super::combatant::{Combatant, ExtraTurn};
use super::details::validate_details;
use super::naming::SuffixPolicy;
use crate::dice::Roller;
use crate::encounter::command::CombatantEdit;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::initiative::cursor::Phase;
use crate::encounter::initiative::entry::{CountSource, InitiativeCount, SharedRoll};
use crate::encounter::state::Encounter;
use crate::encounter::trigger::Trigger;
use crate::encounter::validation::{
    validate_name, validate_note, validate_number, validate_optional_number,
};
use crate::limits::MAX_TURNS_PER_ROUND;
use crate::rules::{InitiativeMethod, PrintedNumber, SheetEdit, Side};
use crate::strings::fold_case;

impl Encounter {
    pub(in crate::encounter) fn edit_combatant(
        &mut self,
        combatant_id: CombatantId,
        edits: &[CombatantEdit],
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let old = self.get_combatant(combatant_id).clone();
        let old_group = self.get_roll_group(combatant_id).map(str::to_owned);
        let mut new = self.build_edited_combatant(Some(combatant_id), &old, edits)?;
        self.check_new_owner(combatant_id, &new)?;
        // After a change of ruleset a combatant can lack several stats, which are set one by one.
        let was_blocked = matches!(old.profile.method, InitiativeMethod::Blocked(_));
        if !was_blocked && let InitiativeMethod::Blocked(reason) = &new.profile.method {
            return_error!(BadValue, "{} {reason}", old.name);
        }
        self.check_capacity(new.get_turn_count().saturating_sub(old.get_turn_count()))?;
        let is_renamed = new.name != old.name;
        if is_renamed {
            self.require_unused_name(&new.name, Some(combatant_id))?;
            new.unnumbered_name = None;
        }
        self.emit_event(self.describe_edit(combatant_id, &new));

        let is_first_reveal = !new.is_known_to_table() && !new.hidden;
        if is_renamed && new.is_known_to_table() && new.side != Side::Pc {
            self.roster.reserve_name(&new.name);
        }
        let old_slots: Vec<TurnSlotId> = self.list_slots(combatant_id).collect();
        self.roster.insert(combatant_id, new);
        if is_first_reveal {
            self.reveal_combatant(combatant_id);
        }
        if old.hidden && !self.get_combatant(combatant_id).hidden {
            self.reveal_cards(combatant_id);
            self.reveal_surprise_round();
            self.reveal_setup();
        }
        self.update_slots(combatant_id, &old_slots);
        if self.get_combatant(combatant_id).alias != old.alias {
            let mut public_names = self.collect_public_names(Some(combatant_id));
            self.make_alias_unique(combatant_id, SuffixPolicy::IfTaken, &mut public_names);
        }
        if self.get_combatant(combatant_id).side != old.side {
            for companion_id in self.list_companion_ids(combatant_id) {
                self.queue_refresh(companion_id);
            }
        }
        self.update_initiative_after_edit(combatant_id, &old, old_group.as_deref());
        self.apply_state_edits(combatant_id, edits, roller)
    }

    fn describe_edit(&self, combatant_id: CombatantId, new: &Combatant) -> EventData {
        let old = self.get_combatant(combatant_id);
        let subject = self.build_subject(combatant_id);
        if new.name != old.name {
            let new_name = new.name.clone();
            EventData::CombatantRenamed { subject, new_name }
        } else if old.hidden && !new.hidden {
            EventData::CombatantRevealed { subject }
        } else if !old.hidden && new.hidden {
            EventData::CombatantHidden { subject }
        } else {
            EventData::CombatantEdited { subject }
        }
    }

    /// Returns `old` with those of `edits` that are stored in the [`Combatant`] itself.
    pub(super) fn build_edited_combatant(
        &self,
        combatant_id: Option<CombatantId>,
        old: &Combatant,
        edits: &[CombatantEdit],
    ) -> Result<Combatant, Refusal> {
        let mut new = old.clone();
        let mut sheet_edits = Vec::new();
        for edit in edits {
            match edit {
                CombatantEdit::Sheet(sheet_edit) => sheet_edits.push(sheet_edit),
                CombatantEdit::Name(name) => new.set_name(validate_name("a name", name)?.into()),
                CombatantEdit::Side(side) => {
                    if (*side == Side::Event) != (old.side == Side::Event) {
                        return_error!(BadValue, "an event has no side to change");
                    }
                    new.side = *side;
                }
                CombatantEdit::Ac(ac) => {
                    new.ac = validate_optional_number(*ac)?;
                    sheet_edits.push(&SheetEdit::Printed(PrintedNumber::Ac));
                }
                CombatantEdit::FlatAc(ac) => {
                    new.flat_ac = validate_optional_number(*ac)?;
                    sheet_edits.push(&SheetEdit::Printed(PrintedNumber::FlatAc));
                }
                CombatantEdit::Ability(ability_edit) => new.apply_ability_edit(ability_edit)?,
                CombatantEdit::Owner(owner_id) => {
                    new.owner_id = owner_id
                        .map(|owner_id| self.resolve_owner(owner_id))
                        .transpose()?;
                }
                CombatantEdit::OwnerNamed(name) => {
                    new.owner_id = Some(self.resolve_owner_by_name(name)?)
                }
                CombatantEdit::Alias(alias) => {
                    let alias = alias
                        .as_deref()
                        .map(|alias| validate_name("an alias", alias));
                    new.alias = alias.transpose()?.map(Into::into);
                }
                CombatantEdit::Group(group) => {
                    if group.is_some() && !new.side.is_npc() {
                        return_error!(BadValue, "only NPCs share a roll in a group");
                    }
                    let group = group.as_deref().map(|name| self.normalize_group_name(name));
                    new.set_group(group.transpose()?);
                }
                CombatantEdit::Hidden(hidden) => new.hidden = *hidden,
                CombatantEdit::Surprised(surprised) => {
                    if *surprised && self.rules.opening.surprise.is_none() {
                        return_error!(
                            UnknownWord,
                            "{} has no rule for `surprised`",
                            self.rules.get_name()
                        );
                    }
                    new.surprised = *surprised;
                }
                CombatantEdit::Note(note) => new.note = validate_note(note)?.into(),
                CombatantEdit::ExtraTurns(extra_turns) => {
                    check_extra_turns(new.side, extra_turns)?;
                    new.extra_turns.clone_from(extra_turns);
                }
                CombatantEdit::Details(details) => validate_details(details)?,
                // `apply_state_edits` applies these.
                CombatantEdit::Count(_)
                | CombatantEdit::Hp(_)
                | CombatantEdit::MaxHp(_)
                | CombatantEdit::RolledHp
                | CombatantEdit::Temp(_)
                | CombatantEdit::Expires(_)
                | CombatantEdit::Out(_) => {}
            }
        }
        new.sheet = old.sheet.edited(&self.rules, new.side, sheet_edits)?;
        if !new.side.is_npc() && new.owner_id.is_some() {
            return_error!(BadValue, "only an ally or an enemy can have an owner");
        }
        if new.side == Side::Pc && new.alias.is_some() {
            return_error!(BadValue, "a PC has no alias, because its player knows it");
        }
        new.profile = self.build_profile(combatant_id, &new);
        let has_fixed_position = matches!(new.profile.method, InitiativeMethod::FixedPosition(_));
        if new.side == Side::Event && has_fixed_position {
            return_error!(
                BadValue,
                "an event comes up on its count; `move` can put it first or last"
            );
        }
        Ok(new)
    }

    /// Returns `name` in the letter case that the group's members already use.
    fn normalize_group_name(&self, name: &str) -> Result<String, Refusal> {
        let name = validate_name("a group's name", name)?;
        let folded_name = fold_case(name);
        let existing_name = self
            .list_combatants()
            .find(|(_, combatant)| combatant.get_folded_group() == Some(&folded_name))
            .and_then(|(_, member)| member.group.as_deref());
        Ok(existing_name.unwrap_or(name).into())
    }

    /// Applies the edits that need the combatant to be listed.
    pub(super) fn apply_state_edits(
        &mut self,
        combatant_id: CombatantId,
        edits: &[CombatantEdit],
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        self.assign_claim_key(combatant_id);
        for edit in edits {
            if let CombatantEdit::Details(details) = edit {
                self.roster.set_details(combatant_id, details);
            }
        }
        self.apply_health_edits(combatant_id, edits, roller)?;
        self.drop_edited_counter_usages(combatant_id, edits);
        for edit in edits {
            match edit {
                CombatantEdit::Count(count) => {
                    self.override_count(combatant_id, validate_optional_number(*count)?)?;
                }
                CombatantEdit::Expires(rounds) => {
                    self.set_removal_time(combatant_id, rounds.as_ref(), roller)?
                }
                _ => {}
            }
        }
        self.triggers
            .push_back(Trigger::StateChanged { combatant_id });
        Ok(())
    }

    fn assign_claim_key(&mut self, combatant_id: CombatantId) {
        let combatant = self.get_combatant(combatant_id);
        if combatant.side != Side::Pc || !combatant.claim_key.is_empty() {
            return;
        }
        let mut claim_key = fold_case(&combatant.name);
        if self
            .list_combatants()
            .any(|(_, other)| other.claim_key == claim_key)
        {
            // A name cannot contain a line break, so this cannot collide with another key.
            claim_key = format!("{claim_key}\n{}", combatant_id.0);
        }
        self.roster.edit(combatant_id).claim_key = claim_key;
    }

    /// A count that comes directly from the sheet follows an edit. A rolled count stays.
    pub(super) fn update_initiative_after_edit(
        &mut self,
        combatant_id: CombatantId,
        old: &Combatant,
        old_group: Option<&str>,
    ) {
        let new = self.get_combatant(combatant_id).clone();
        // An event's count comes from the GM, and the sheet could not restore it.
        let has_new_sheet_count = new.side != Side::Event
            && self.find_owner_slot(combatant_id.into()).is_none()
            && self.get_sheet_count(old) != self.get_sheet_count(&new);
        let has_new_owner = new.owner_id.is_some() && new.owner_id != old.owner_id;
        let group = self.get_roll_group(combatant_id).map(str::to_owned);
        let has_new_group = group.as_deref() != old_group;
        let joins_rolled_group = has_new_group
            && group.as_ref().is_some_and(|group| {
                self.list_slots_sharing_roll(group).any(|slot| {
                    slot.combatant_id != combatant_id
                        && self.can_influence(slot, combatant_id.into())
                })
            });

        for slot in self.list_slots(combatant_id) {
            let has_new_turn_rule =
                old.get_extra_turn(slot.turn_index) != new.get_extra_turn(slot.turn_index);
            if has_new_sheet_count || has_new_owner || joins_rolled_group || has_new_turn_rule {
                self.clear_initiative(slot);
                continue;
            }
            let entry = self.get_initiative_entry(slot);
            if entry.count.is_none() {
                continue;
            }
            let is_leader = entry
                .get_leader_id()
                .is_none_or(|leader_id| leader_id == combatant_id);
            if has_new_group && entry.source == CountSource::Roll {
                let shared_roll = group.clone().map(|group| SharedRoll {
                    group,
                    leader_id: combatant_id,
                });
                self.turn_order.edit_entry(slot).shared_roll = shared_roll;
            }
            if !self.is_order_set() && (is_leader || has_new_group) {
                for member_slot in self.list_group_slots(slot) {
                    let entry = self.turn_order.edit_entry(member_slot);
                    entry.tie_keys.clone_from(&new.profile.tie_keys);
                }
            }
        }
    }

    fn get_sheet_count(&self, combatant: &Combatant) -> Option<InitiativeCount> {
        match combatant.profile.method {
            InitiativeMethod::Fixed(count) => Some(InitiativeCount::At(count)),
            // Once the fight has started, a taken result counts as rolled.
            InitiativeMethod::Taken(count) if self.get_phase() == Phase::Setup => {
                Some(InitiativeCount::At(count))
            }
            InitiativeMethod::FixedPosition(position) => Some(position.into()),
            _ => None,
        }
    }
}

fn check_extra_turns(side: Side, extra_turns: &[ExtraTurn]) -> Result<(), Refusal> {
    if extra_turns.len() >= MAX_TURNS_PER_ROUND {
        return_error!(
            Limit,
            "a combatant has at most {MAX_TURNS_PER_ROUND} turns a round"
        );
    }
    if side == Side::Event && !extra_turns.is_empty() {
        return_error!(BadValue, "an event comes up once a round");
    }
    for extra_turn in extra_turns {
        if let ExtraTurn::Offset(offset) = extra_turn {
            validate_number(*offset)?;
        }
    }
    Ok(())
}
