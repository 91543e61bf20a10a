//! The serialized form of creatures, in which a stat block is its keys as text, and its details.
//!
//! The database, exports of format 1 and the HTTP API all use these types, so their field and
//! variant names are frozen.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::creature_format::format_stat_block;
use super::stat_block_parser::parse_stat_block;
use crate::creature::{Creature, CreatureGroup, Details, GroupMember, LibraryContent};
use crate::dice::Amount;
use crate::rules::Side;
use crate::strings::is_default;

/// The serialized form of a [`Creature`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CreatureRecord {
    pub name: String,
    pub side: Side,
    /// The keys of `add`, such as `dex=15 init=+6 hp=6`.
    pub keys: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub details: Option<Arc<Details>>,
}

impl From<&Creature> for CreatureRecord {
    fn from(creature: &Creature) -> Self {
        Self {
            name: creature.name.clone(),
            side: creature.side,
            keys: format_stat_block(&creature.stat_block),
            details: creature.stat_block.details.clone(),
        }
    }
}

impl From<CreatureRecord> for Creature {
    fn from(record: CreatureRecord) -> Self {
        let mut stat_block = parse_stat_block(&record.keys);
        stat_block.set_details(record.details);
        Self {
            name: record.name,
            side: record.side,
            stat_block,
        }
    }
}

/// The serialized form of a [`GroupMember`].
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupMemberRecord {
    pub creature: CreatureRecord,
    pub copies: Option<u32>,
    /// The number of copies if it is rolled, in which case `copies` is `None`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub copies_formula: Option<Amount>,
}

impl From<&GroupMember> for GroupMemberRecord {
    fn from(member: &GroupMember) -> Self {
        let constant = member.copies.as_ref().and_then(Amount::get_constant);
        Self {
            creature: CreatureRecord::from(&member.creature),
            copies: constant.map(|count| count.try_into().unwrap_or(0)),
            copies_formula: member.copies.clone().filter(|_| constant.is_none()),
        }
    }
}

impl From<GroupMemberRecord> for GroupMember {
    fn from(record: GroupMemberRecord) -> Self {
        let constant = record
            .copies
            .map(|count| i32::try_from(count).unwrap_or(i32::MAX));
        Self {
            creature: record.creature.into(),
            copies: record.copies_formula.or(constant.map(Amount::from)),
        }
    }
}

/// The serialized form of a [`CreatureGroup`].
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CreatureGroupRecord {
    pub name: String,
    pub members: Vec<GroupMemberRecord>,
}

impl From<&CreatureGroup> for CreatureGroupRecord {
    fn from(group: &CreatureGroup) -> Self {
        Self {
            name: group.name.clone(),
            members: group.members.iter().map(Into::into).collect(),
        }
    }
}

impl From<CreatureGroupRecord> for CreatureGroup {
    fn from(record: CreatureGroupRecord) -> Self {
        Self {
            name: record.name,
            members: record.members.into_iter().map(Into::into).collect(),
        }
    }
}

/// The serialized form of [`LibraryContent`].
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LibraryContentRecord {
    #[serde(rename = "creature")]
    Creature(CreatureRecord),
    #[serde(rename = "prepared")]
    Group(CreatureGroupRecord),
}

impl From<&LibraryContent> for LibraryContentRecord {
    fn from(content: &LibraryContent) -> Self {
        match content {
            LibraryContent::Creature(creature) => Self::Creature(creature.into()),
            LibraryContent::Group(group) => Self::Group(group.into()),
        }
    }
}

impl From<LibraryContentRecord> for LibraryContent {
    fn from(record: LibraryContentRecord) -> Self {
        match record {
            LibraryContentRecord::Creature(creature) => Self::Creature(creature.into()),
            LibraryContentRecord::Group(group) => Self::Group(group.into()),
        }
    }
}
