//! The top level of a ruleset file.

use indexmap::IndexMap;
use serde::Deserialize;

use super::ability::AbilityFile;
use super::checks::{AttackRules, CheckRules, ConcentrationRules, SaveRules};
use super::combat_start::CombatStartRules;
use super::damage::DamageRules;
use super::deck::DeckFile;
use super::effect::EffectRules;
use super::encounters::EncountersFile;
use super::falling::FallingRules;
use super::hold::HoldRules;
use super::modifier::{EntryFile, ModifierFile};
use super::order::OrderRules;
use super::stat::StatFile;
use super::time::TimeRules;

/// An ondeck ruleset: how one game orders its turns.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "app", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[serde(rename = "RulesFile", expecting = "struct RulesFile")]
pub struct RulesetFile {
    /// The name that people see.
    pub name: Option<String>,
    /// One sentence for the list of games.
    pub about: String,
    /// The built-in ruleset that this one changes. Tables merge; other values replace.
    pub extends: Option<String>,
    /// Keys of the extended ruleset to leave out, such as "hold" or "stats.score".
    pub without: Vec<String>,
    /// Labels suggested for effects, besides those of `[effects]`.
    pub conditions: Vec<String>,
    /// Switches that a table can turn on, each with its description. Tie steps can name them.
    pub options: IndexMap<String, String>,
    /// The numbers that a combatant can have, by the key that `add` takes.
    pub stats: IndexMap<String, StatFile>,
    /// How the order is made and walked.
    pub order: OrderRules,
    /// What is special about the start of a fight.
    pub opening: CombatStartRules,
    /// Holding a turn to take it later. Without this table nobody can.
    pub hold: Option<HoldRules>,
    /// Cards that are drawn for counts, in place of `order.pc` and `order.npc`.
    pub deck: Option<DeckFile>,
    /// What `modifier` means in formulas. Without this table there are no bonuses.
    pub modifier: Option<ModifierFile>,
    /// Feats, items and the like, by the name that `with=` takes.
    pub catalogue: IndexMap<String, EntryFile>,
    /// The stats that are ability scores, by key.
    pub abilities: IndexMap<String, AbilityFile>,
    /// The saving throws, by the word that `ask` and `save=` take.
    pub saves: IndexMap<String, SaveRules>,
    /// The ability whose changes move each skill, by the name that stat blocks print.
    pub skills: IndexMap<String, String>,
    /// How a d20 is compared with a DC.
    pub checks: CheckRules,
    /// The check that damage asks of one who concentrates.
    pub concentration: ConcentrationRules,
    /// How attacks are rolled. Without this table there is no `attack` command.
    pub attacks: Option<AttackRules>,
    /// How typed damage meets defences.
    pub damage: DamageRules,
    /// What 0 hit points means. Without this table an NPC at 0 is out, and that is all.
    pub falling: Option<FallingRules>,
    /// What happens between fights. Without this table every effect ends with the fight.
    pub time: Option<TimeRules>,
    /// The XP of creatures, and the budgets of a party. Without this table no difficulty is shown.
    pub encounters: Option<EncountersFile>,
    /// Conditions, buffs and traits, by the label that `effect` and `with=` take.
    pub effects: IndexMap<String, EffectRules>,
}
