//! Feats, traits, spells and items: their effects, and lookup by name.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use super::schema::{FixedPosition, SurpriseTurn};
use crate::dice::Formula;
use crate::strings;

/// A feat, item or other option that `with=` gives to a combatant.
#[derive(Debug, Clone, PartialEq)]
pub struct CatalogueEntry {
    pub name: String,
    /// The case-folded category, such as "feat" or "spell".
    pub kind: String,
    /// The book that the entry is printed in.
    pub book: Option<String>,
    /// The names of the entries that do not count for a combatant that also has this one.
    pub replaces: Vec<String>,
    pub effects: Vec<ConditionalEffect>,
}

/// One effect of a [`CatalogueEntry`], with the conditions under which it applies.
#[derive(Debug, Clone, PartialEq)]
pub struct ConditionalEffect {
    pub effect: EntryEffect,
    /// The type of a bonus or of a score change; `None` if it is untyped.
    pub bonus_type: Option<String>,
    /// The circumstance in which the effect applies. Each circumstance is a switch.
    pub circumstance: Option<String>,
    /// The key and the minimum value of each stat that the effect requires.
    pub minimum_stats: Vec<(String, i32)>,
}

/// A change that a catalogue entry makes to initiative.
#[derive(Debug, Clone, PartialEq)]
pub enum EntryEffect {
    /// Adds to the modifier.
    Bonus(Formula),
    /// Adds to the score that the modifier's base is computed from.
    Score(Formula),
    /// Overrides that score.
    ScoreIs(i32),
    /// Replaces the modifier's base.
    Base(Formula),
    /// Rolls or draws this many times and keeps the best result.
    BestOf(u32),
    /// Rolls or draws this many times and keeps the worst result.
    WorstOf(u32),
    /// Draws again for a card of this count or a later one.
    Redraw(i32),
    /// Replaces the result of the dice.
    Take(Formula),
    /// Prevents being flat-footed before the first turn.
    NeverFlatFooted,
    /// Grants a turn in a surprise round.
    Surprise(SurpriseTurn),
    /// Goes first in a surprise round, without changing the count.
    LeadsSurpriseRound,
    /// Acts first or last in every round.
    Acts(FixedPosition),
    /// A reminder of a rule that the program cannot apply.
    Note(String),
}

impl EntryEffect {
    /// Returns the formula for the effect's value, if it has one.
    pub(super) fn get_formula(&self) -> Option<&Formula> {
        match self {
            Self::Bonus(formula)
            | Self::Score(formula)
            | Self::Base(formula)
            | Self::Take(formula) => Some(formula),
            Self::ScoreIs(_)
            | Self::BestOf(_)
            | Self::WorstOf(_)
            | Self::Redraw(_)
            | Self::NeverFlatFooted
            | Self::Surprise(_)
            | Self::LeadsSurpriseRound
            | Self::Acts(_)
            | Self::Note(_) => None,
        }
    }
}

impl CatalogueEntry {
    /// Lists the circumstance of each switch. Adjacent effects can share a switch.
    pub fn list_switches(&self) -> Vec<&str> {
        let mut switches: Vec<&str> = self
            .effects
            .iter()
            .filter_map(|effect| effect.circumstance.as_deref())
            .collect();
        switches.dedup();
        switches
    }

    /// Returns whether the switch for `circumstance` starts enabled.
    ///
    /// Adding an entry implies that its first effect applies; every other switch starts disabled.
    pub fn is_enabled_by_default(&self, circumstance: &str) -> bool {
        self.effects
            .first()
            .is_some_and(|effect| effect.circumstance.as_deref() == Some(circumstance))
    }

    /// Returns whether the entry is of `kind`, which is case-folded and may be plural or empty.
    fn matches_kind(&self, kind: &str) -> bool {
        kind.is_empty() || kind == self.kind || kind.strip_suffix('s') == Some(&self.kind)
    }
}

/// The entries of a ruleset, indexed by case-folded name.
#[derive(Debug, Clone, Default)]
pub(super) struct Catalogue {
    entries: IndexMap<String, CatalogueEntry>,
    /// The keys of `entries`, for prefix lookups without a scan.
    sorted_names: BTreeSet<String>,
}

impl Catalogue {
    /// Adds `entry`, replacing any entry whose name differs only in case.
    pub fn insert(&mut self, entry: CatalogueEntry) {
        let folded_name = strings::fold_case(&entry.name);
        self.sorted_names.insert(folded_name.clone());
        self.entries.insert(folded_name, entry);
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn list_entries(&self) -> impl Iterator<Item = &CatalogueEntry> {
        self.entries.values()
    }

    pub fn list_kinds(&self) -> Vec<&str> {
        let kinds: IndexSet<&str> = self
            .list_entries()
            .map(|entry| entry.kind.as_str())
            .collect();
        kinds.into_iter().collect()
    }

    pub fn find_entry(&self, name: &str) -> Option<&CatalogueEntry> {
        let folded_name = strings::fold_case(name.trim());
        self.entries
            .get(&folded_name)
            .or_else(|| self.find_by_unique_prefix(folded_name + " ("))
    }

    fn find_by_unique_prefix(&self, prefix: String) -> Option<&CatalogueEntry> {
        let mut matching_names = self
            .sorted_names
            .range(prefix.clone()..)
            .take_while(|name| name.starts_with(&prefix));
        let name = matching_names.next()?;
        if matching_names.next().is_some() {
            return None;
        }
        self.entries.get(name)
    }

    pub fn search_entries(&self, query: &str, kind: &str) -> Vec<&CatalogueEntry> {
        let query = strings::fold_case(query.trim());
        let kind = strings::fold_case(kind);
        let candidates = self
            .entries
            .iter()
            .filter(|(_, entry)| entry.matches_kind(&kind));
        let mut matches: Vec<_> = candidates
            .clone()
            .filter(|(name, _)| query.split_whitespace().all(|word| name.contains(word)))
            .collect();
        if matches.is_empty() {
            return strings::find_similar(&query, candidates.map(|(name, _)| name.as_str()))
                .into_iter()
                .filter_map(|name| self.find_entry(name))
                .collect();
        }
        // Names that start with the query come first.
        matches.sort_by_key(|(name, _)| (!name.starts_with(&query), *name));
        matches.into_iter().map(|(_, entry)| entry).collect()
    }
}
