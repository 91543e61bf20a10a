//! The preview of an import, which is shown before anything is saved.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::raw_creature::{DEX_KEY, has_initiative_stat};
use super::result::ImportResult;
use crate::creature::{Attack, Creature, CreatureGroup};
use crate::dice::Amount;
use crate::language;
use crate::rules::{Ruleset, Sheet, Side};
use crate::strings::{self, is_default};

/// An [`ImportResult`] evaluated under one ruleset.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub creatures: Vec<CreatureSummary>,
    pub encounters: Vec<EncounterSummary>,
    pub warnings: Vec<String>,
    /// The name of the file's format, such as "Hero Lab XML".
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: String,
    /// The name of the encoding that the file was read in; `None` if it is not text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub encoding: Option<String>,
    /// Whether `encoding` was detected from statistics, and so may be wrong.
    #[serde(
        default,
        rename = "encoding_guessed",
        skip_serializing_if = "is_default"
    )]
    pub is_encoding_guessed: bool,
}

/// The main numbers of a creature. A number that the file lacks is `None`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CreatureSummary {
    pub name: String,
    pub side: Side,
    /// The initiative modifier; `None` if the ruleset uses nothing in the stat block.
    pub modifier: Option<i32>,
    pub dex: Option<i32>,
    pub hp: Option<i32>,
    pub ac: Option<i32>,
    /// The CR or the level, as printed.
    pub cr: Option<String>,
    /// The printed bonus of each save, by its key in the ruleset.
    pub saves: IndexMap<String, i32>,
    pub attacks: Vec<AttackSummary>,
}

/// The printed numbers of an attack.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AttackSummary {
    pub name: String,
    /// The 2 of "2 claws".
    pub count: u32,
    pub bonuses: Vec<i32>,
    /// Without any extra damage; `None` if a hit deals none.
    pub damage: Option<String>,
}

/// The name and size of an encounter.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct EncounterSummary {
    pub name: String,
    /// Counts every copy of each member.
    #[serde(rename = "combatants")]
    pub combatant_count: u32,
}

impl ImportResult {
    /// Builds the preview, with each creature's modifier calculated under `rules`.
    pub fn summary(&self, rules: &Ruleset) -> Summary {
        let summarize = |creature| CreatureSummary::new(creature, rules);
        Summary {
            creatures: self.creatures.iter().map(summarize).collect(),
            encounters: self.encounters.iter().map(summarize_encounter).collect(),
            warnings: self.warnings.clone(),
            format: self.format_name.into(),
            encoding: self.encoding.map(|encoding| encoding.to_string()),
            is_encoding_guessed: self.is_encoding_guessed,
        }
    }
}

impl Summary {
    /// Returns whether there is no creature and no encounter to save. There may be warnings.
    pub fn is_empty(&self) -> bool {
        self.creatures.is_empty() && self.encounters.is_empty()
    }

    /// Formats the nonzero counts: "3 creatures and 1 warning".
    pub fn format_counts(&self) -> String {
        let counts = [
            (self.creatures.len(), "creature"),
            (self.encounters.len(), "encounter"),
            (self.warnings.len(), "warning"),
        ];
        let phrases = counts
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| strings::format_count(count as i64, noun));
        strings::format_list(phrases, "and")
    }
}

impl CreatureSummary {
    /// Summarizes `creature`, with its modifier and saves as `rules` defines them.
    pub fn new(creature: &Creature, rules: &Ruleset) -> Self {
        let stat_block = &creature.stat_block;
        let details = stat_block.details.as_deref();
        let rating = details.and_then(|details| details.challenge_rating);
        let save_rules = rules.get_combat_rules().saves.iter();
        let saves = save_rules
            .filter_map(|(key, save)| Some((key.clone(), stat_block.get_stat(&save.stat)?)));
        Self {
            name: creature.name.clone(),
            side: creature.side,
            modifier: calculate_modifier(creature, rules),
            dex: stat_block.get_stat(DEX_KEY),
            hp: stat_block.hit_points.current,
            ac: stat_block.armor_class.normal,
            cr: rating.map(String::from),
            saves: saves.collect(),
            attacks: stat_block.attacks.iter().map(summarize_attack).collect(),
        }
    }
}

fn summarize_attack(attack: &Attack) -> AttackSummary {
    AttackSummary {
        name: attack.name.clone(),
        count: attack.count,
        bonuses: attack.bonuses.clone(),
        damage: attack.damage.as_ref().map(Amount::to_string),
    }
}

fn calculate_modifier(creature: &Creature, rules: &Ruleset) -> Option<i32> {
    let stat_block = &creature.stat_block;
    let mut entry_names = stat_block.entries.iter();
    let has_source = has_initiative_stat(stat_block, rules)
        || !stat_block.bonuses.is_empty()
        || entry_names.any(|name| rules.find_entry(name).is_some());
    let sheet = language::build_sheet(creature, rules).ok()?;
    if !has_source || sheet == Sheet::default() {
        return None;
    }
    Some(rules.calculate(creature.side, &sheet).total)
}

fn summarize_encounter(encounter: &CreatureGroup) -> EncounterSummary {
    let combatant_count = encounter
        .members
        .iter()
        .map(|member| member.copies.as_ref().and_then(Amount::get_constant))
        .map(|copy_count| copy_count.unwrap_or(1).unsigned_abs())
        .fold(0, u32::saturating_add);
    EncounterSummary {
        name: encounter.name.clone(),
        combatant_count,
    }
}
