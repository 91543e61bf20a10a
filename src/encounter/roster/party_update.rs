//! Bringing a paused fight's party up to date with the party of the fight that was played since.
//!
//! Members are added and changed, but never removed: a party can split between two fights.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::combatant::Combatant;
use super::naming::SuffixPolicy;
use crate::dice::{Roller, Seeded};
use crate::encounter::combat::party_state::PartyVersions;
use crate::encounter::error::{Refusal, return_error};
use crate::encounter::events::data::EventData;
use crate::encounter::ids::{CombatantId, TurnSlotId};
use crate::encounter::state::Encounter;
use crate::rules::{InitiativeMethod, Side};

/// One member of the party in both encounters.
#[derive(Clone, Copy)]
struct MemberIds {
    own_id: CombatantId,
    new_id: CombatantId,
}

impl Encounter {
    /// Whether [`Command::UpdateParty`](crate::Command::UpdateParty) with `party` would change
    /// nothing.
    pub fn has_same_party(&self, party: &Self) -> bool {
        let mut encounter = self.clone();
        // An update rolls no dice, so the seed is arbitrary.
        let result = encounter.update_party(party, &mut Seeded::new(0));
        result.is_ok() && encounter.events.is_empty()
    }

    pub(in crate::encounter) fn update_party(
        &mut self,
        party: &Self,
        roller: &mut dyn Roller,
    ) -> Result<(), Refusal> {
        let old_party = self.build_party_encounter();
        let mut versions = PartyVersions {
            old: &old_party,
            new: party,
            own_ids: Default::default(),
        };
        self.copy_custom_entries(party)?;
        let members = self.match_or_insert_members(&mut versions)?;
        let renamed_ids = self.copy_names(&members, party);

        let mut subjects = Vec::new();
        for MemberIds { own_id, new_id } in members {
            let is_newcomer = old_party.find_combatant(own_id).is_none();
            let has_new_statistics = self.copy_statistics(own_id, party, new_id)?;
            let has_new_state = self.update_member_state(own_id, new_id, &versions, roller)?;
            if is_newcomer {
                let subjects = vec![self.build_subject(own_id)];
                self.emit_event(EventData::CombatantsAdded { subjects });
            }
            if is_newcomer || has_new_statistics || has_new_state || renamed_ids.contains(&own_id) {
                self.queue_refresh(own_id);
                subjects.push(self.build_subject(own_id));
            }
        }
        if !subjects.is_empty() {
            self.emit_event(EventData::PartyUpdated { subjects });
            // A step's first event is its undo label.
            self.events.rotate_right(1);
        }
        Ok(())
    }

    /// Copies the entries that `define` added to the rules of `party`, which its sheets may use.
    fn copy_custom_entries(&mut self, party: &Self) -> Result<(), Refusal> {
        if self.rules == party.rules || self.rules.get_id() != party.rules.get_id() {
            return Ok(());
        }
        let Some(rules) = self.rules.with_custom_entries_from(&party.rules) else {
            return Ok(());
        };
        let has_new_entry = rules
            .list_entries()
            .any(|entry| self.rules.find_entry(&entry.name) != Some(entry));
        if has_new_entry {
            self.update_catalogue(&Arc::new(rules))?;
        }
        Ok(())
    }

    /// Fills in `versions.own_ids`, and inserts a nameless combatant for each member that is new.
    fn match_or_insert_members(
        &mut self,
        versions: &mut PartyVersions<'_>,
    ) -> Result<Vec<MemberIds>, Refusal> {
        let party = versions.new;
        let mut new_ids = party.roster.list_ids();
        new_ids.retain(|&new_id| party.is_lasting_party_member(new_id));
        // An owner precedes its companions.
        new_ids.sort_by_key(|&new_id| party.get_combatant(new_id).owner_id.is_some());

        let mut unmatched_ids = versions.old.roster.list_ids();
        let mut members = Vec::new();
        for new_id in new_ids {
            let member = party.get_combatant(new_id);
            let owner_id = member
                .owner_id
                .and_then(|owner_id| versions.own_ids.get(&owner_id).copied());
            let matching_id = match member.side {
                Side::Pc => self.find_same_character(member, party, &unmatched_ids),
                _ if owner_id.is_none() => continue,
                _ => self.find_same_companion(new_id, party, owner_id, &unmatched_ids),
            };
            let own_id = match matching_id {
                // A PC that is an NPC in this fight stays one.
                Some(own_id) if !self.is_lasting_party_member(own_id) => continue,
                Some(own_id) => own_id,
                None => self.insert_newcomer(member, owner_id)?,
            };
            unmatched_ids.retain(|&other_id| other_id != own_id);
            versions.own_ids.insert(new_id, own_id);
            members.push(MemberIds { own_id, new_id });
        }
        Ok(members)
    }

    /// Finds the combatant with the claim key of `member`, or else the PC that `member` has
    /// replaced under the same name.
    fn find_same_character(
        &self,
        member: &Combatant,
        party: &Self,
        unmatched_ids: &[CombatantId],
    ) -> Option<CombatantId> {
        let find_by_key = |encounter: &Self, key: &str| {
            let mut combatants = encounter.list_combatants();
            combatants.find_map(|(id, other)| (other.claim_key == key).then_some(id))
        };
        find_by_key(self, &member.claim_key).or_else(|| {
            unmatched_ids.iter().copied().find(|&own_id| {
                let own = self.get_combatant(own_id);
                own.side == Side::Pc
                    && own.get_folded_name() == member.get_folded_name()
                    && find_by_key(party, &own.claim_key).is_none()
            })
        })
    }

    /// Finds the companion of `owner_id` with the name of `new_id`, or else with its id. Ids that
    /// were allocated before the fights parted are the same in both.
    fn find_same_companion(
        &self,
        new_id: CombatantId,
        party: &Self,
        owner_id: Option<CombatantId>,
        unmatched_ids: &[CombatantId],
    ) -> Option<CombatantId> {
        let mut companion_ids = unmatched_ids
            .iter()
            .copied()
            .filter(|&own_id| self.get_combatant(own_id).owner_id == owner_id);
        let name = party.get_combatant(new_id).get_folded_name();
        companion_ids
            .clone()
            .find(|&own_id| self.get_combatant(own_id).get_folded_name() == name)
            .or_else(|| companion_ids.find(|&own_id| own_id == new_id))
    }

    fn insert_newcomer(
        &mut self,
        member: &Combatant,
        owner_id: Option<CombatantId>,
    ) -> Result<CombatantId, Refusal> {
        self.check_capacity(1)?;
        let own_id = self.metadata.edit().allocate_id();
        let newcomer = Combatant {
            side: member.side,
            hidden: member.hidden,
            owner_id,
            ..Combatant::default()
        };
        self.roster.insert(own_id, newcomer);
        self.assign_handle(own_id);
        self.turn_order.append_slot(own_id.into());
        if !member.hidden {
            self.reveal_setup();
        }
        Ok(own_id)
    }

    /// Returns the members whose name differs. A name that is taken here gets a number.
    fn copy_names(&mut self, members: &[MemberIds], party: &Self) -> FxHashSet<CombatantId> {
        let mut renamed_members = members.to_vec();
        renamed_members.retain(|ids| self.get_name(ids.own_id) != party.get_name(ids.new_id));
        let renamed_ids: FxHashSet<_> = renamed_members.iter().map(|ids| ids.own_id).collect();
        // The old names are released first, because one member can take another's.
        let mut name_index = self.build_name_index();
        name_index.retain(|_, combatant_id| !renamed_ids.contains(combatant_id));
        for MemberIds { own_id, new_id } in renamed_members {
            let name = party.get_name(new_id);
            self.assign_unique_name(own_id, name, SuffixPolicy::IfTaken, &mut name_index);
        }
        renamed_ids
    }

    /// Copies what belongs to the character and not to a fight. Returns whether any of it differs.
    fn copy_statistics(
        &mut self,
        own_id: CombatantId,
        party: &Self,
        new_id: CombatantId,
    ) -> Result<bool, Refusal> {
        let old = self.get_combatant(own_id).clone();
        let member = party.get_combatant(new_id).clone();
        let details = party.get_details(new_id);
        let mut new = Combatant {
            sheet: member.sheet,
            ac: member.ac,
            flat_ac: member.flat_ac,
            note: member.note,
            extra_turns: member.extra_turns,
            defences: member.defences,
            counters: member.counters,
            attacks: member.attacks,
            alias: member.alias,
            claim_key: member.claim_key,
            ..old.clone()
        };
        if new == old && details == self.get_details(own_id) {
            return Ok(false);
        }
        new.profile = self.build_profile(Some(own_id), &new);
        if self.get_phase().is_running()
            && let InitiativeMethod::Blocked(reason) = &new.profile.method
        {
            return_error!(BadValue, "{} {reason}", new.name);
        }
        let turn_count = new.get_turn_count();
        self.check_capacity(turn_count.saturating_sub(old.get_turn_count()))?;
        let old_group = self.get_roll_group(own_id).map(str::to_owned);
        let old_slots: Vec<TurnSlotId> = self.list_slots(own_id).collect();
        self.roster.insert(own_id, new);
        self.roster.set_details(own_id, details);
        self.update_slots(own_id, &old_slots);
        self.update_initiative_after_edit(own_id, &old, old_group.as_deref());
        Ok(true)
    }
}
