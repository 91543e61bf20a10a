//! Maps a column's heading to the kind of value that the column holds.

use std::collections::HashMap;
use std::sync::Arc;

use super::printed_columns::{PRINTED_HEADINGS, PrintedColumn};
use crate::import::raw_creature::{DEX_KEY, INIT_KEY};
use crate::import::text::normalize_keyword;
use crate::limits;
use crate::rules::{BuiltIn, Ruleset, Shelf, Stat};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum ColumnKind {
    Name,
    Side,
    /// The name of a player, which makes the creature a PC. It can stand in for the name.
    Player,
    Initiative,
    Dex,
    HitPoints,
    ArmorClass,
    FlatFootedArmorClass,
    /// A list in which every item must be a catalogue entry.
    CatalogueEntries,
    /// A printed list of feats or abilities, of which only some affect initiative.
    Features,
    /// Any other line of a stat block.
    Printed(PrintedColumn),
    /// A stat of the selected ruleset.
    Stat(Stat),
    /// A stat that only other built-in rulesets define.
    ForeignStat(Stat),
}

impl ColumnKind {
    /// Returns the key of the stat that the column holds, if it holds one.
    pub fn get_stat_key(&self) -> Option<&str> {
        match self {
            Self::Initiative => Some(INIT_KEY),
            Self::Dex => Some(DEX_KEY),
            Self::Stat(stat) | Self::ForeignStat(stat) => Some(&stat.key),
            _ => None,
        }
    }
}

/// The normalized headings that apply under every ruleset, in order of precedence.
const HEADING_ALIASES: [(ColumnKind, &[&str]); 10] = [
    (
        ColumnKind::Name,
        &[
            "name",
            "charactername",
            "creaturename",
            "monstername",
            "character",
            "creature",
            "combatant",
            "monster",
        ],
    ),
    (ColumnKind::Side, &["side", "team"]),
    (
        ColumnKind::Player,
        &[
            "pc",
            "pcs",
            "pcname",
            "playercharacter",
            "player",
            "players",
            "playername",
        ],
    ),
    (
        ColumnKind::Initiative,
        &[
            "initmod",
            "initmodifier",
            "initbonus",
            "initiativemod",
            "initiativemodifier",
            "initiativebonus",
            "init",
            "initiative",
        ],
    ),
    (
        ColumnKind::Dex,
        &["dex", "dexterity", "dexscore", "dexterityscore"],
    ),
    (
        ColumnKind::HitPoints,
        &[
            "maxhp",
            "hpmax",
            "maxhitpoints",
            "hp",
            "hitpoints",
            "health",
            "currenthp",
        ],
    ),
    (ColumnKind::ArmorClass, &["ac", "armorclass", "armourclass"]),
    (
        ColumnKind::FlatFootedArmorClass,
        &[
            "flatac",
            "flatfooted",
            "flatfootedac",
            "acflatfooted",
            "ffac",
            "acff",
            "ff",
        ],
    ),
    (ColumnKind::CatalogueEntries, &["with"]),
    (
        ColumnKind::Features,
        &[
            "feats",
            "traits",
            "class",
            "gear",
            "equipment",
            "ability",
            "abilities",
            "defensiveabilities",
            "specialabilities",
            "specialqualities",
            "sq",
        ],
    ),
];

/// The normalized headings of stats, besides those that a ruleset defines, by stat key.
const STAT_ALIASES: [(&str, &[&str]); 6] = [
    ("int", &["intelligence"]),
    ("wis", &["wisdom"]),
    ("cha", &["charisma"]),
    ("fort", &["fortsave", "fortitudesave"]),
    ("ref", &["refsave", "reflexsave"]),
    ("will", &["willsave"]),
];

/// Qualifiers that make a heading refer to a different number: "Dex (mod)", "AC (touch)".
const DERIVED_VALUE_QUALIFIERS: [&str; 4] = ["mod", "bonus", "save", "touch"];

#[derive(Debug)]
pub(super) struct HeadingMatch {
    pub kind: ColumnKind,
    /// Unique to the heading. Of two columns of one kind, the one with the lower rank is used.
    pub rank: usize,
}

/// Every heading that is recognized under one ruleset.
pub(super) struct HeadingIndex<'a> {
    rules: &'a Ruleset,
    built_in_rulesets: Vec<Arc<Ruleset>>,
    matches_by_heading: HashMap<String, HeadingMatch>,
}

impl<'a> HeadingIndex<'a> {
    pub fn new(rules: &'a Ruleset) -> Self {
        let mut index = Self {
            rules,
            built_in_rulesets: BuiltIn.list_rulesets(),
            matches_by_heading: HashMap::new(),
        };
        // The ruleset's stats come first, because one of them may be called "health" or "class".
        for stat in rules.list_stats() {
            if ![INIT_KEY, DEX_KEY].contains(&stat.key.as_str()) {
                index.insert_headings(list_stat_headings(stat), &ColumnKind::Stat(stat.clone()));
            }
        }
        for (kind, aliases) in HEADING_ALIASES {
            index.insert_headings(aliases.iter().copied(), &kind);
            if let Some(stat) = kind.get_stat_key().and_then(|key| rules.find_stat(key)) {
                index.insert_headings(list_stat_headings(stat), &kind);
            }
        }
        for (key, aliases) in STAT_ALIASES {
            if let Some(stat) = rules.find_stat(key) {
                index.insert_headings(aliases.iter().copied(), &ColumnKind::Stat(stat.clone()));
            }
        }
        for (column, aliases) in PRINTED_HEADINGS {
            index.insert_headings(aliases.iter().copied(), &ColumnKind::Printed(column));
        }
        for other_rules in index.built_in_rulesets.clone() {
            for stat in other_rules.list_stats() {
                if rules.find_stat(&stat.key).is_none() {
                    let kind = ColumnKind::ForeignStat(stat.clone());
                    index.insert_headings(list_stat_headings(stat), &kind);
                }
            }
        }
        index
    }

    /// Maps each of `headings` that is not yet in the index to `kind`.
    fn insert_headings<'h>(&mut self, headings: impl Iterator<Item = &'h str>, kind: &ColumnKind) {
        for heading in headings {
            let rank = self.matches_by_heading.len();
            self.matches_by_heading
                .entry(normalize_keyword(heading))
                .or_insert_with(|| HeadingMatch {
                    kind: kind.clone(),
                    rank,
                });
        }
    }

    pub fn get_rules(&self) -> &'a Ruleset {
        self.rules
    }

    /// Looks up `cell`, and then `cell` without a qualifier such as "(max)".
    pub fn find_heading(&self, cell: &str) -> Option<&HeadingMatch> {
        if cell.len() > limits::MAX_NAME_CHARS {
            return None;
        }
        if let Some(exact_match) = self.matches_by_heading.get(&normalize_keyword(cell)) {
            return Some(exact_match);
        }
        let (heading, qualifier) = cell.split_once(['(', '['])?;
        let qualifier = normalize_keyword(qualifier);
        let is_derived_value = DERIVED_VALUE_QUALIFIERS
            .iter()
            .any(|prefix| qualifier.starts_with(prefix));
        if is_derived_value {
            return None;
        }
        self.matches_by_heading.get(&normalize_keyword(heading))
    }

    pub fn count_headings(&self, cells: &[&str]) -> usize {
        cells
            .iter()
            .filter_map(|cell| self.find_heading(cell))
            .count()
    }

    pub fn is_heading_of(&self, cell: &str, kind: &ColumnKind) -> bool {
        self.find_heading(cell)
            .is_some_and(|heading| heading.kind == *kind)
    }

    /// Lists the ids of the built-in rulesets that define the stat `stat_key`.
    pub fn list_rulesets_with_stat(&self, stat_key: &str) -> impl Iterator<Item = &str> {
        self.built_in_rulesets
            .iter()
            .filter(move |rules| rules.find_stat(stat_key).is_some())
            .map(|rules| rules.get_id())
    }
}

/// Lists the headings that a ruleset defines for `stat`, not normalized.
pub(super) fn list_stat_headings(stat: &Stat) -> impl Iterator<Item = &str> {
    [&stat.key, &stat.label]
        .into_iter()
        .chain(&stat.columns)
        .map(String::as_str)
}
