//! The part of a combatant that does not change from turn to turn. Part of the saved format.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::creature::{Attack, Counter, Defences};
use crate::encounter::ids::{CombatantId, DetailsId};
use crate::limits::MAX_NAME_CHARS;
use crate::rules::{Bonus, InitiativeProfile, Sheet, Side};
use crate::strings::{self, is_default};

/// How a turn after a combatant's first gets its count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExtraTurn {
    /// From a roll of its own.
    Own,
    /// From the first turn's count plus this offset.
    Offset(i32),
}

/// A PC, an NPC or a scheduled event.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Combatant {
    /// Unique in the encounter, ignoring case.
    pub name: String,
    pub side: Side,
    /// The stats, catalogue entries and bonuses that the ruleset reads.
    #[serde(skip_serializing_if = "is_default")]
    pub sheet: Sheet,
    #[serde(skip_serializing_if = "is_default")]
    pub ac: Option<i32>,
    /// The printed flat-footed armour class.
    #[serde(skip_serializing_if = "is_default")]
    pub flat_ac: Option<i32>,
    /// The group that the GM assigned. The `npc-rolls` option can override it.
    #[serde(skip_serializing_if = "is_default")]
    pub group: Option<String>,
    /// Whether the combatant is hidden from the table.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub surprised: bool,
    /// The GM's private note.
    #[serde(skip_serializing_if = "is_default")]
    pub note: String,
    /// The turns that follow the first in each round.
    #[serde(skip_serializing_if = "is_default")]
    pub extra_turns: Vec<ExtraTurn>,
    #[serde(skip_serializing_if = "is_default")]
    pub defences: Defences,
    #[serde(skip_serializing_if = "is_default")]
    pub counters: Vec<Counter>,
    #[serde(skip_serializing_if = "is_default")]
    pub attacks: Vec<Attack>,
    #[serde(rename = "details", skip_serializing_if = "is_default")]
    pub(super) details_id: Option<DetailsId>,
    /// The combatant that this one is a companion of. It is never a companion itself.
    #[serde(rename = "owner", skip_serializing_if = "is_default")]
    pub owner_id: Option<CombatantId>,
    /// The name by which the table knows an NPC, if it is not `name`.
    #[serde(skip_serializing_if = "is_default")]
    pub alias: Option<String>,
    /// Identifies a PC in a player's claim. It survives renames and later fights.
    #[serde(rename = "seat", skip_serializing_if = "is_default")]
    pub(crate) claim_key: String,
    /// Negative until the table has seen the combatant.
    pub(super) handle: i32,
    /// The base name of a hidden combatant that has a temporary letter ("Goblin" for "Goblin A").
    #[serde(rename = "lettered", skip_serializing_if = "is_default")]
    pub(super) unnumbered_name: Option<String>,
    /// The GM overrode the count, so the combatant no longer shares its group's roll.
    #[serde(rename = "apart", skip_serializing_if = "is_default")]
    pub(in crate::encounter) is_detached_from_group: bool,
    pub(crate) profile: InitiativeProfile,
    #[serde(skip)]
    pub(super) folded_name: FoldedTextCache,
    #[serde(skip)]
    pub(super) folded_group: FoldedTextCache,
}

/// Case-folded text, computed on first use. Every `add` compares its name and group with all others.
#[derive(Debug, Clone, Default)]
pub(super) struct FoldedTextCache(OnceLock<Arc<str>>);

impl PartialEq for FoldedTextCache {
    /// The cache is derived from another field, so it takes no part in equality.
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Combatant {
    pub(crate) fn get_folded_name(&self) -> &Arc<str> {
        self.folded_name
            .0
            .get_or_init(|| strings::fold_case(&self.name).into())
    }

    /// Returns the name by which the table knows the combatant.
    pub fn get_public_name(&self) -> &str {
        self.alias.as_deref().unwrap_or(&self.name)
    }

    pub(super) fn set_name(&mut self, name: String) {
        self.name = name;
        self.folded_name = FoldedTextCache::default();
    }

    pub(super) fn get_folded_group(&self) -> Option<&str> {
        let group = self.group.as_deref()?;
        Some(
            self.folded_group
                .0
                .get_or_init(|| strings::fold_case(group).into()),
        )
    }

    pub(super) fn set_group(&mut self, group: Option<String>) {
        self.group = group;
        self.folded_group = FoldedTextCache::default();
        self.is_detached_from_group = false;
    }

    /// Formats the token, such as `@3`, that names the combatant in commands whatever its name.
    pub fn format_handle(&self) -> String {
        format!("@{}", self.handle)
    }

    /// Returns the name without the number or letter that distinguishes copies.
    pub fn get_base_name(&self) -> &str {
        if let Some(name) = &self.unnumbered_name {
            return name;
        }
        NumberedName::parse(&self.name).map_or(&self.name, |name| name.base)
    }

    pub(crate) fn has_handle(&self, handle: i32) -> bool {
        self.handle == handle
    }

    /// Whether the combatant has been visible at any time.
    pub(super) fn is_known_to_table(&self) -> bool {
        self.handle > 0
    }

    /// Returns the number of turns in each round.
    pub(in crate::encounter) fn get_turn_count(&self) -> usize {
        1 + self.extra_turns.len()
    }

    /// Estimates the memory of the combatant, for the limit on a fight's history.
    pub(in crate::encounter) fn estimate_size(&self) -> usize {
        let texts = [&self.name, &self.note, &self.profile.terms]
            .into_iter()
            .chain(self.attacks.iter().map(|attack| &attack.rider))
            .chain(&self.profile.reminders)
            .chain(self.sheet.list_entries());
        let text_size: usize = texts.map(|text| size_of::<String>() + text.len()).sum();
        let bonus_size = self.sheet.list_bonuses().len() * (size_of::<Bonus>() + MAX_NAME_CHARS);
        let defences = &self.defences;
        let ability_count = self.counters.len()
            + self.attacks.len()
            + defences.immunities.len()
            + defences.resistances.len()
            + defences.vulnerabilities.len()
            + defences.reductions.len();
        size_of::<Self>()
            + text_size
            + bonus_size
            + ability_count * (size_of::<Attack>() + MAX_NAME_CHARS)
    }

    /// Returns `None` for the first turn.
    pub(in crate::encounter) fn get_extra_turn(&self, turn_index: u8) -> Option<ExtraTurn> {
        let index = turn_index.checked_sub(1)?;
        self.extra_turns.get(usize::from(index)).copied()
    }
}

/// A name that ends in a number, such as "Goblin 2".
pub(crate) struct NumberedName<'a> {
    pub base: &'a str,
    pub number: u32,
}

impl<'a> NumberedName<'a> {
    pub fn parse(name: &'a str) -> Option<Self> {
        let (base, suffix) = name.rsplit_once(' ')?;
        // A signed suffix, as in "Sword +1", is part of the name.
        if !suffix.starts_with(|character: char| character.is_ascii_digit()) {
            return None;
        }
        let number = strings::parse_integer(suffix)?.unsigned_abs();
        Some(Self { base, number })
    }
}
