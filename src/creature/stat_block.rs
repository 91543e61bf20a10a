//! The game-neutral statistics of a creature.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::attack::Attack;
use super::counter::Counter;
use super::defences::Defences;
use super::details::Details;
use crate::dice::Amount;
use crate::rules::Bonus;
use crate::rules::schema::FixedPosition;
use crate::strings::is_default;

/// The statistics of a creature. A field that is `None` or empty is unspecified.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct StatBlock {
    /// The stats that rulesets define, such as `dex`, by key.
    pub stats: BTreeMap<String, StatValue>,
    pub hit_points: HitPoints,
    /// The formula that is rolled for each copy, in place of `hit_points.current`.
    pub rolled_hit_points: Option<Amount>,
    pub armor_class: ArmorClass,
    pub defences: Defences,
    pub counters: Vec<Counter>,
    pub attacks: Vec<Attack>,
    /// The text and the other printed values, which have no keys. `None` stands for empty details.
    pub details: Option<Arc<Details>>,
    /// The names of catalogue entries, such as feats and conditions.
    pub entries: Vec<String>,
    pub switches: Vec<EntrySwitch>,
    /// Initiative bonuses that come from no catalogue entry.
    pub bonuses: Vec<Bonus>,
    pub fixed_position: Option<FixedPosition>,
    /// A fixed initiative count, which an event requires.
    pub count: Option<i32>,
    /// The number of turns per round, each with its own roll.
    pub turn_count: Option<usize>,
    /// The name of the group whose initiative roll the creature shares.
    pub group: Option<String>,
    /// The name of the combatant that the creature is a companion of.
    pub owner: Option<String>,
    /// The number of rounds after which the creature is removed.
    pub expires: Option<Amount>,
    /// The name by which the table knows the creature.
    pub alias: Option<String>,
    pub note: Option<String>,
    pub is_hidden: Option<bool>,
    pub is_surprised: Option<bool>,
    pub is_out: Option<bool>,
    /// Keys that the fields above cannot represent, such as `hp=`, in command syntax. They are
    /// applied after those fields.
    pub unparsed_keys: Vec<String>,
    /// Blocks that are applied after this one, in order. A printed initiative total includes the
    /// entries and bonuses of its own block, whereas those of an override are added to it.
    pub overrides: Vec<StatBlock>,
    pub source_text: SourceText,
}

impl StatBlock {
    /// Returns whether the block specifies nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Returns the value of the stat `key` after the overrides are applied.
    pub fn get_stat(&self, key: &str) -> Option<i32> {
        self.overrides
            .iter()
            .rev()
            .find_map(|block| block.get_stat(key))
            .or_else(|| Some(self.stats.get(key)?.value))
    }

    /// Returns the name of the owner after the overrides are applied.
    pub fn get_owner(&self) -> Option<&str> {
        self.overrides
            .iter()
            .rev()
            .find_map(Self::get_owner)
            .or(self.owner.as_deref())
    }

    /// Replaces the details, and keeps the spelling of the keys.
    pub fn set_details(&mut self, details: Option<Arc<Details>>) {
        let details = details.filter(|details| !is_default(&**details));
        if details == self.details {
            return;
        }
        let text = self.get_source_text().map(String::from);
        self.details = details;
        if let Some(text) = text {
            self.set_source_text(text);
        }
    }

    /// Returns whether `other` specifies every value that this block specifies.
    pub fn is_subset_of(&self, other: &Self) -> bool {
        // The pattern is exhaustive so that a new field cannot be left out of the comparison.
        let Self {
            stats,
            hit_points,
            rolled_hit_points,
            armor_class,
            defences,
            counters,
            attacks,
            details,
            entries,
            switches,
            bonuses,
            fixed_position,
            count,
            turn_count,
            group,
            owner,
            expires,
            alias,
            note,
            is_hidden,
            is_surprised,
            is_out,
            unparsed_keys,
            overrides,
            source_text: _,
        } = self;
        let mut override_pairs = overrides.iter().zip(&other.overrides);
        contains_all(&other.stats, stats)
            && contains_all(&other.hit_points.current, &hit_points.current)
            && contains_all(&other.hit_points.maximum, &hit_points.maximum)
            && contains_all(&other.hit_points.temporary, &hit_points.temporary)
            && contains_all(&other.armor_class.normal, &armor_class.normal)
            && contains_all(&other.armor_class.flat_footed, &armor_class.flat_footed)
            && contains_all(&other.rolled_hit_points, rolled_hit_points)
            && has_all_defences(&other.defences, defences)
            && contains_all(&other.counters, counters)
            && contains_all(&other.attacks, attacks)
            && contains_all(&other.details, details)
            && contains_all(&other.owner, owner)
            && contains_all(&other.expires, expires)
            && contains_all(&other.alias, alias)
            && contains_all(&other.entries, entries)
            && contains_all(&other.switches, switches)
            && contains_all(&other.bonuses, bonuses)
            && contains_all(&other.fixed_position, fixed_position)
            && contains_all(&other.count, count)
            && contains_all(&other.turn_count, turn_count)
            && contains_all(&other.group, group)
            && contains_all(&other.note, note)
            && contains_all(&other.is_hidden, is_hidden)
            && contains_all(&other.is_surprised, is_surprised)
            && contains_all(&other.is_out, is_out)
            && contains_all(&other.unparsed_keys, unparsed_keys)
            && overrides.len() <= other.overrides.len()
            && override_pairs.all(|(block, other_block)| block.is_subset_of(other_block))
    }

    /// Records `text` as the spelling of the current field values.
    pub(crate) fn set_source_text(&mut self, text: String) {
        self.source_text = SourceText {
            text: Some(text),
            field_hash: self.compute_field_hash(),
        };
    }

    /// Returns the recorded spelling, unless a field has changed since it was recorded.
    pub(crate) fn get_source_text(&self) -> Option<&str> {
        if self.source_text.field_hash != self.compute_field_hash() {
            return None;
        }
        self.source_text.text.as_deref()
    }

    fn compute_field_hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

fn has_all_defences(superset: &Defences, subset: &Defences) -> bool {
    let Defences {
        immunities,
        resistances,
        vulnerabilities,
        reductions,
        fast_healing,
        regeneration,
    } = subset;
    contains_all(&superset.immunities, immunities)
        && contains_all(&superset.resistances, resistances)
        && contains_all(&superset.vulnerabilities, vulnerabilities)
        && contains_all(&superset.reductions, reductions)
        && [0, superset.fast_healing].contains(fast_healing)
        && contains_all(&superset.regeneration, regeneration)
}

/// Returns whether every element of `subset` is in `superset`. An `Option` has at most one.
fn contains_all<Collection>(superset: Collection, subset: Collection) -> bool
where
    Collection: IntoIterator<Item: PartialEq> + Copy,
{
    subset
        .into_iter()
        .all(|element| superset.into_iter().any(|other| other == element))
}

/// The value of one stat.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct StatValue {
    pub value: i32,
    /// The totals of further turns in each round, such as the -8 of "Init +12/-8".
    pub extra_turn_values: Vec<i32>,
}

impl From<i32> for StatValue {
    fn from(value: i32) -> Self {
        Self {
            value,
            extra_turn_values: Vec::new(),
        }
    }
}

/// The hit points with which a creature joins a fight.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct HitPoints {
    /// Defaults to `maximum`.
    pub current: Option<i32>,
    /// Defaults to `current`.
    pub maximum: Option<i32>,
    pub temporary: Option<i32>,
}

/// The armour classes that a stat block prints.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ArmorClass {
    pub normal: Option<i32>,
    pub flat_footed: Option<i32>,
}

/// The state of a catalogue entry's circumstantial effect, such as a bonus that applies in forests.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct EntrySwitch {
    pub entry_name: String,
    /// The 1-based number of the switch. `None` selects every switch of the entry.
    pub switch_number: Option<usize>,
    pub is_enabled: bool,
}

/// The text from which a [`StatBlock`] was parsed, so that saving it keeps the author's spelling.
///
/// Spelling carries no meaning, so all values of this type are equal and hash alike.
#[derive(Debug, Clone, Default)]
pub struct SourceText {
    text: Option<String>,
    /// The hash of the stat block when `text` was recorded, which detects later changes.
    field_hash: u64,
}

impl PartialEq for SourceText {
    fn eq(&self, _other: &Self) -> bool {
        true
    }
}

impl Eq for SourceText {}

impl Hash for SourceText {
    fn hash<H: Hasher>(&self, _hasher: &mut H) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_block(dexterity: i32) -> StatBlock {
        StatBlock {
            stats: BTreeMap::from([("dex".into(), dexterity.into())]),
            ..StatBlock::default()
        }
    }

    #[test]
    fn last_override_determines_stat() {
        let mut block = build_block(10);
        block.overrides = vec![build_block(12), build_block(14), StatBlock::default()];
        assert_eq!(block.get_stat("dex"), Some(14));
        assert_eq!(block.get_stat("init"), None);
    }

    #[test]
    fn subset_requires_equal_values_in_specified_fields() {
        let mut superset = build_block(10);
        superset.hit_points.current = Some(6);
        assert!(build_block(10).is_subset_of(&superset));
        assert!(!build_block(12).is_subset_of(&superset));
        assert!(!superset.is_subset_of(&build_block(10)));
    }

    #[test]
    fn changing_a_field_invalidates_source_text() {
        let mut block = build_block(10);
        block.set_source_text("DEX=+10".into());
        assert_eq!(block, build_block(10));
        assert_eq!(block.get_source_text(), Some("DEX=+10"));
        block.count = Some(20);
        assert_eq!(block.get_source_text(), None);
    }
}
