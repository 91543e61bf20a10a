//! Named creatures and groups of them.

use rustc_hash::FxHashSet;

use super::stat_block::StatBlock;
use crate::dice::Amount;
use crate::rules::Side;
use crate::strings;

/// The template from which a combatant is added to a fight.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Creature {
    pub name: String,
    pub side: Side,
    pub stat_block: StatBlock,
}

impl Creature {
    /// Returns whether `other` has the same name and side, and every value of this stat block.
    pub fn is_subset_of(&self, other: &Self) -> bool {
        self.name == other.name
            && self.side == other.side
            && self.stat_block.is_subset_of(&other.stat_block)
    }
}

/// One line of a party or a prepared encounter.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct GroupMember {
    pub creature: Creature,
    /// The number of numbered copies to add. `None` adds one combatant without a number.
    pub copies: Option<Amount>,
}

impl GroupMember {
    fn format_label(&self) -> String {
        match &self.copies {
            Some(copies) => format!("{copies} × {}", self.creature.name),
            None => self.creature.name.clone(),
        }
    }
}

/// A party or a prepared encounter.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CreatureGroup {
    pub name: String,
    pub members: Vec<GroupMember>,
}

impl CreatureGroup {
    /// Returns whether every member is a PC, or a companion of an earlier member.
    pub fn is_party(&self) -> bool {
        let mut folded_names = FxHashSet::default();
        for GroupMember { creature, .. } in &self.members {
            let owner_name = creature.stat_block.get_owner().map(strings::fold_case);
            let is_companion = owner_name.is_some_and(|name| folded_names.contains(&name));
            if creature.side != Side::Pc && !is_companion {
                return false;
            }
            folded_names.insert(strings::fold_case(&creature.name));
        }
        true
    }

    /// Formats the members as a phrase, such as "3 × Goblin and Ogre".
    pub fn format_member_list(&self) -> String {
        strings::format_list(self.members.iter().map(GroupMember::format_label), "and")
    }
}

/// The value that a library stores under a name.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[expect(
    clippy::large_enum_variant,
    reason = "nearly every library item is a creature, so boxing would only add allocations"
)]
pub enum LibraryContent {
    Creature(Creature),
    Group(CreatureGroup),
}

impl LibraryContent {
    /// Returns the name of the creature or the group.
    pub fn get_name(&self) -> &str {
        match self {
            Self::Creature(creature) => &creature.name,
            Self::Group(group) => &group.name,
        }
    }

    /// Renames the creature or the group.
    pub fn set_name(&mut self, name: &str) {
        match self {
            Self::Creature(creature) => creature.name = name.into(),
            Self::Group(group) => group.name = name.into(),
        }
    }

    /// Lists the members of a group. A creature is its own only member.
    pub fn list_members(&self) -> Vec<GroupMember> {
        match self {
            Self::Creature(creature) => vec![GroupMember {
                creature: creature.clone(),
                copies: None,
            }],
            Self::Group(group) => group.members.clone(),
        }
    }
}
