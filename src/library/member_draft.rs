//! One member of a party or an encounter, as the fields of the builder.

use serde::Deserialize;

use super::key_list::KeyList;
use super::name::validate_display_name;
use crate::creature::{Details, GroupMember};
use crate::dice::Amount;
use crate::encounter::{Refusal, return_error};
use crate::language::{GroupMemberRecord, parse_stat_block};
use crate::limits::MAX_COMBATANTS;
use crate::rules::{CombatantKey, Side};
use crate::strings::{equals_ignore_case, parse_integer};
use crate::syntax::{format_boolean, format_key, keywords};

/// A member and the GM's changes to it. Only a field that differs from `original` is applied, so
/// that whatever the builder has no field for is kept.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct MemberDraft {
    /// Identifies the member's row while the draft is edited.
    pub row_id: u32,
    pub original: GroupMemberRecord,
    pub name: String,
    /// A number or dice, as typed.
    #[serde(default)]
    pub copies: String,
    #[serde(default)]
    pub side: Side,
    #[serde(default)]
    pub is_hidden: bool,
    #[serde(default)]
    pub has_rolled_hit_points: bool,
    /// The initiative count of an event, as typed.
    #[serde(default)]
    pub event_count: String,
}

impl MemberDraft {
    /// Creates a draft that leaves `member` unchanged.
    pub fn new(row_id: u32, member: &GroupMember) -> Self {
        let original = GroupMemberRecord::from(member);
        let keys = KeyList::parse(&original.creature.keys);
        let hit_points = keys.find_value(CombatantKey::Hp);
        Self {
            row_id,
            name: member.creature.name.clone(),
            copies: member.copies.as_ref().map_or("1".into(), Amount::to_string),
            side: member.creature.side,
            is_hidden: is_hidden(&keys),
            has_rolled_hit_points: hit_points.is_some_and(is_roll_keyword),
            event_count: keys.find_value(CombatantKey::Count).unwrap_or("").into(),
            original,
        }
    }

    /// Returns whether the member is an event, which has a count and no side.
    pub fn is_event(&self) -> bool {
        self.original.creature.side == Side::Event
    }

    /// Returns the printed details of the member's creature.
    pub fn get_details(&self) -> Option<&Details> {
        self.original.creature.details.as_deref()
    }

    /// Applies the fields to the original member.
    ///
    /// # Errors
    ///
    /// Fails if the name, the number of copies or an event's count is invalid.
    pub fn build_member(&self) -> Result<GroupMember, Refusal> {
        let unchanged = Self::new(self.row_id, &self.original.clone().into());
        let mut record = self.original.clone();
        record.creature.name = validate_display_name(&self.name)?.into();
        record.creature.keys = self.build_keys(&unchanged)?;
        if !self.is_event() {
            record.creature.side = self.side;
        }
        let mut member = GroupMember::from(record);
        if !self.is_event() && self.copies.trim() != unchanged.copies {
            member.copies = parse_copies(&self.copies)?;
        }
        Ok(member)
    }

    fn build_keys(&self, unchanged: &Self) -> Result<String, Refusal> {
        let mut keys = KeyList::parse(&self.original.creature.keys);
        match (unchanged.is_hidden, self.is_hidden) {
            (false, true) => keys.set_value(CombatantKey::Hidden, format_boolean(true)),
            (true, false) => keys.remove_values(CombatantKey::Hidden, |_| true),
            _ => {}
        }
        match (unchanged.has_rolled_hit_points, self.has_rolled_hit_points) {
            (false, true) => keys.append_value(CombatantKey::Hp, keywords::HP_ROLL),
            (true, false) => keys.remove_values(CombatantKey::Hp, is_roll_keyword),
            _ => {}
        }
        if self.is_event() && self.event_count != unchanged.event_count {
            let Some(count) = parse_integer(self.event_count.trim()) else {
                return_error!(BadValue, "an event's count is a whole number")
            };
            keys.set_value(CombatantKey::Count, &count.to_string());
        }
        keys.into_text()
    }
}

/// Returns `member` with its owner renamed from `old_name` to `new_name`, if that is its owner.
pub(super) fn rename_owner(
    member: &GroupMember,
    old_name: &str,
    new_name: &str,
) -> Option<GroupMember> {
    let mut record = GroupMemberRecord::from(member);
    let mut keys = KeyList::parse(&record.creature.keys);
    let owner_name = keys.find_value(CombatantKey::Owner)?;
    // The owner can be one numbered copy of the member, such as "Goblin 2".
    let suffix = match owner_name.rsplit_once(' ') {
        _ if equals_ignore_case(owner_name, old_name) => String::new(),
        Some((base_name, number))
            if equals_ignore_case(base_name, old_name) && parse_integer(number).is_some() =>
        {
            format!(" {number}")
        }
        _ => return None,
    };
    keys.set_value(CombatantKey::Owner, &format!("{new_name}{suffix}"));
    record.creature.keys = keys.into_text().ok()?;
    Some(record.into())
}

fn is_hidden(keys: &KeyList<'_>) -> bool {
    let key = CombatantKey::Hidden;
    let parse_value = |value| parse_stat_block(&format_key(key, value)).is_hidden;
    keys.find_value(key).and_then(parse_value) == Some(true)
}

fn is_roll_keyword(value: &str) -> bool {
    value.eq_ignore_ascii_case(keywords::HP_ROLL)
}

/// A single copy is `None`, so that its name gets no number.
fn parse_copies(text: &str) -> Result<Option<Amount>, Refusal> {
    let is_in_range =
        |count| usize::try_from(count).is_ok_and(|count| (1..=MAX_COMBATANTS).contains(&count));
    match text.trim().parse::<Amount>() {
        Ok(amount) if amount.get_constant() == Some(1) => Ok(None),
        Ok(amount) if amount.get_constant().is_none_or(is_in_range) => Ok(Some(amount)),
        _ => return_error!(
            BadValue,
            "how many is a number from 1 to {MAX_COMBATANTS}, or dice such as 1d4+1"
        ),
    }
}
