//! A party or an encounter while it is edited.
//!
//! A draft holds whole copies of its members, so nothing that happens to the library changes it.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::member_draft::{MemberDraft, rename_owner};
use super::name::validate_display_name;
use crate::creature::{Creature, CreatureGroup, GroupMember, StatBlock};
use crate::encounter::{Refusal, return_error};
use crate::limits::MAX_COMBATANTS;
use crate::rules::Side;
use crate::store::ItemId;

const NEW_EVENT_NAME: &str = "Event";
const NEW_EVENT_COUNT: i32 = 20;

/// The fields of the builder.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct GroupDraft {
    pub name: String,
    /// The ruleset that the group is saved for.
    pub ruleset_id: String,
    /// `None` until the draft has been saved.
    pub origin: Option<DraftOrigin>,
    pub members: Vec<MemberDraft>,
}

/// The saved version from which a draft was made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DraftOrigin {
    pub item_id: ItemId,
    /// In hexadecimal, because JavaScript would round a 64-bit number.
    pub(super) content_hash: String,
}

impl DraftOrigin {
    /// Records that the item `item_id` holds `group`.
    pub fn new(item_id: ItemId, group: &CreatureGroup) -> Self {
        Self {
            item_id,
            content_hash: Self::compute_hash(group),
        }
    }

    pub(super) fn compute_hash(group: &CreatureGroup) -> String {
        format!("{:x}", FxBuildHasher.hash_one(group))
    }

    pub(super) fn is_version(&self, group: &CreatureGroup) -> bool {
        self.content_hash == Self::compute_hash(group)
    }
}

impl GroupDraft {
    /// Creates a draft of `group` that has no origin.
    pub fn from_group(group: &CreatureGroup, ruleset_id: String) -> Self {
        let members = (1..).zip(&group.members);
        Self {
            name: group.name.clone(),
            ruleset_id,
            origin: None,
            members: members
                .map(|(row_id, member)| MemberDraft::new(row_id, member))
                .collect(),
        }
    }

    /// Checks the number of members.
    ///
    /// # Errors
    ///
    /// Fails if there are more than a fight can hold.
    pub fn check_size(&self) -> Result<(), Refusal> {
        check_member_count(self.members.len())
    }

    /// Returns whether saving would change the library.
    pub fn has_unsaved_changes(&self) -> bool {
        match (&self.origin, self.build_group()) {
            (Some(origin), Ok(group)) => !origin.is_version(&group),
            (Some(_), Err(_)) => true,
            (None, _) => !self.name.is_empty() || !self.members.is_empty(),
        }
    }

    /// Adds `member`, or one more copy if a member is the same creature with a fixed number.
    ///
    /// # Errors
    ///
    /// Fails if the draft is full.
    pub fn add_member(&mut self, member: &GroupMember) -> Result<(), Refusal> {
        let row_ids = self.members.iter().map(|draft| draft.row_id);
        let row_id = row_ids.max().unwrap_or(0).saturating_add(1);
        for draft in &mut self.members {
            if let Some(count) = count_copies_of(draft, member) {
                draft.copies = count.saturating_add(1).to_string();
                // A page keeps what was typed into a row, unless the row is a new one.
                draft.row_id = row_id;
                return Ok(());
            }
        }
        check_member_count(self.members.len() + 1)?;
        self.members.push(MemberDraft::new(row_id, member));
        Ok(())
    }

    /// Adds an event for the GM to name.
    ///
    /// # Errors
    ///
    /// Fails if the draft is full.
    pub fn add_event(&mut self) -> Result<(), Refusal> {
        let creature = Creature {
            name: NEW_EVENT_NAME.into(),
            side: Side::Event,
            stat_block: StatBlock {
                count: Some(NEW_EVENT_COUNT),
                ..StatBlock::default()
            },
        };
        self.add_member(&GroupMember {
            creature,
            copies: None,
        })
    }

    /// Builds each member. A companion follows the renaming of its owner.
    pub fn build_members(&self) -> Vec<Result<GroupMember, Refusal>> {
        let mut results: Vec<_> = self.members.iter().map(MemberDraft::build_member).collect();
        for (index, result) in results.iter_mut().enumerate() {
            if let Ok(member) = result
                && let Some(renamed_member) = self.follow_owner(member, index)
            {
                *member = renamed_member;
            }
        }
        results
    }

    /// Builds the group to save.
    pub(super) fn build_group(&self) -> Result<CreatureGroup, Refusal> {
        let name = validate_display_name(&self.name)?.to_owned();
        let mut members = Vec::new();
        for (draft, result) in self.members.iter().zip(self.build_members()) {
            members.push(result.map_err(|refusal| Refusal {
                code: refusal.code,
                message: format!("{}: {refusal}", draft.original.creature.name),
            })?);
        }
        Ok(CreatureGroup { name, members })
    }

    /// Returns `member`, which is at `index`, with the current name of its owner. That is the
    /// nearest earlier member that had the owner's name.
    fn follow_owner(&self, member: &GroupMember, index: usize) -> Option<GroupMember> {
        let earlier_members = self.members.get(..index)?;
        let is_renamed = |draft: &MemberDraft| draft.name.trim() != draft.original.creature.name;
        member.creature.stat_block.get_owner()?;
        let owner = earlier_members.iter().rev().find_map(|draft| {
            let old_name = &draft.original.creature.name;
            let renamed_member = rename_owner(member, old_name, draft.name.trim())?;
            Some(is_renamed(draft).then_some(renamed_member))
        });
        owner.flatten()
    }
}

/// Returns the number of copies in `draft`, if it is fixed and `member` can be one more of them.
fn count_copies_of(draft: &MemberDraft, member: &GroupMember) -> Option<i32> {
    let existing = draft.build_member().ok()?;
    let is_repeatable = member.creature.side.is_npc() && member.copies.is_none();
    if !is_repeatable || existing.creature != member.creature {
        return None;
    }
    existing
        .copies
        .map_or(Some(1), |copies| copies.get_constant())
}

fn check_member_count(member_count: usize) -> Result<(), Refusal> {
    if member_count > MAX_COMBATANTS {
        return_error!(
            Limit,
            "an encounter holds at most {MAX_COMBATANTS} combatants"
        );
    }
    Ok(())
}
