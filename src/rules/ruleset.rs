//! A validated ruleset and its accessors.

use indexmap::IndexMap;

use super::ability::Ability;
use super::catalogue::{Catalogue, CatalogueEntry};
use super::combat_rules::CombatRules;
use super::deck::Deck;
use super::effects::{EffectDefinition, EffectTable, NamedEffect};
use super::encounter_rules::{DEFAULT_RATING_LABEL, EncounterRules};
use super::schema::{CombatStartRules, HoldRules, OrderRules};
use super::side::Side;
use super::stacking::StackingRules;
use super::stat::Stat;
use super::ties::TieRules;
use crate::dice::Formula;
use crate::strings;

/// The variable by which count formulas and tie steps refer to the total modifier.
pub(super) const MODIFIER_VARIABLE: &str = "modifier";

/// The validated `[modifier]` table.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ModifierRules {
    /// The modifier before any bonus, as a formula of the score.
    pub base: Option<Formula>,
    /// The key of the stat that holds a printed total.
    pub printed: Option<String>,
    pub(super) stacking: StackingRules,
}

impl ModifierRules {
    /// Returns the key of the score: the first stat in the `base` formula.
    pub fn get_score_key(&self) -> Option<&str> {
        self.base.as_ref()?.list_variables().next()
    }
}

/// The rules by which one game orders its turns.
///
/// Two rulesets are equal if they have the same id and the same source.
#[derive(Debug, Clone, Default)]
pub struct Ruleset {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) description: String,
    pub(super) source: String,
    pub(super) conditions: Vec<String>,
    /// The description of each option, by key.
    pub(super) options: IndexMap<String, String>,
    pub(super) stats: IndexMap<String, Stat>,
    pub(super) pc_count_formulas: Vec<Formula>,
    pub(super) npc_count_formulas: Vec<Formula>,
    pub(super) catalogue: Catalogue,
    pub(super) effects: EffectTable,
    /// The labels in the file's own `[effects]`, without those that it only inherits.
    pub(super) declared_effect_labels: Vec<String>,
    pub(super) abilities: Vec<Ability>,
    /// How bonuses to numbers other than initiative stack.
    pub(super) stacking: StackingRules,
    pub(crate) combat: CombatRules,
    pub(super) encounters: Option<EncounterRules>,
    pub(super) deck: Option<Deck>,
    pub(crate) modifier: Option<ModifierRules>,
    pub(crate) order: OrderRules,
    pub(crate) opening: CombatStartRules,
    pub(crate) hold: Option<HoldRules>,
    /// The tie rules among combatants on the same count.
    pub(crate) ties: TieRules,
    /// The tie rules among combatants that always act first, or always last.
    pub(crate) end_ties: TieRules,
}

impl PartialEq for Ruleset {
    fn eq(&self, other: &Self) -> bool {
        // Rulesets are usually shared, and the pointer test avoids comparing a long source.
        std::ptr::eq(self, other) || (self.id == other.id && self.source == other.source)
    }
}

impl Ruleset {
    /// Returns the argument that the `rules` command takes.
    pub fn get_id(&self) -> &str {
        &self.id
    }

    /// Returns the display name.
    pub fn get_name(&self) -> &str {
        &self.name
    }

    /// Returns the one-sentence description.
    pub fn get_description(&self) -> &str {
        &self.description
    }

    /// Returns the ruleset as one TOML file with `extends` resolved. A saved fight stores this.
    pub fn get_source(&self) -> &str {
        &self.source
    }

    /// Returns the rules for saves, damage, falling and time.
    pub fn get_combat_rules(&self) -> &CombatRules {
        &self.combat
    }

    /// Returns the rules for XP and difficulty, if the game has any.
    pub fn get_encounter_rules(&self) -> Option<&EncounterRules> {
        self.encounters.as_ref()
    }

    /// Returns what the game calls a creature's rating, such as "CR" or "Level".
    pub fn get_rating_label(&self) -> &str {
        self.get_encounter_rules()
            .map_or(DEFAULT_RATING_LABEL, |rules| &rules.rating_label)
    }

    /// Returns the `[effects]` entry whose label is `label`, ignoring case.
    pub fn find_effect(&self, label: &str) -> Option<NamedEffect<'_>> {
        self.effects
            .find_definition(label)
            .map(EffectDefinition::to_named)
    }

    /// Lists the `[effects]` entries in file order.
    pub fn list_effects(&self) -> impl Iterator<Item = NamedEffect<'_>> {
        self.effects
            .list_definitions()
            .map(EffectDefinition::to_named)
    }

    /// Lists the suggested labels for effects: `conditions`, then each effect that is no trait.
    pub fn list_conditions(&self) -> &[String] {
        &self.conditions
    }

    /// Lists the key and the description of each option that the ruleset defines.
    pub fn list_options(&self) -> impl Iterator<Item = (&str, &str)> {
        self.options
            .iter()
            .map(|(key, description)| (key.as_str(), description.as_str()))
    }

    /// Lists the stats in file order.
    pub fn list_stats(&self) -> impl Iterator<Item = &Stat> {
        self.stats.values()
    }

    /// Lists the saves, the ability scores and the other stats that the combat tables use.
    pub fn list_combat_stats(&self) -> Vec<&Stat> {
        self.list_stats()
            .filter(|stat| stat.is_used_in_combat)
            .collect()
    }

    /// Returns the stat whose key is exactly `key`.
    pub fn find_stat(&self, key: &str) -> Option<&Stat> {
        self.stats.get(key)
    }

    /// Returns the display name of the stat `key`, or `key` itself if there is no such stat.
    pub fn get_label<'a>(&'a self, key: &'a str) -> &'a str {
        self.find_stat(key).map_or(key, |stat| &stat.label)
    }

    /// Lists the catalogue in file order.
    pub fn list_entries(&self) -> impl Iterator<Item = &CatalogueEntry> {
        self.catalogue.list_entries()
    }

    /// Returns the catalogue entry called `name`, ignoring case.
    ///
    /// `name` may omit a parenthesized suffix if only one entry matches without it, unless it is
    /// then the label of an effect.
    pub fn find_entry(&self, name: &str) -> Option<&CatalogueEntry> {
        let entry = self.catalogue.find_entry(name)?;
        let is_shadowed = !strings::equals_ignore_case(&entry.name, name.trim())
            && self.effects.find_definition(name).is_some();
        (!is_shadowed).then_some(entry)
    }

    /// Returns the full name of the catalogue entry or effect that `with=NAME` gives.
    pub fn find_source_name(&self, name: &str) -> Option<&str> {
        match self.find_entry(name) {
            Some(entry) => Some(&entry.name),
            None => self.find_effect(name).map(|effect| effect.label),
        }
    }

    /// Lists every name that `with=` takes: the catalogue, then the effects that are not in it.
    pub fn list_source_names(&self) -> impl Iterator<Item = &str> {
        let entry_names = self.list_entries().map(|entry| entry.name.as_str());
        let labels = self.list_effects().map(|effect| effect.label);
        entry_names.chain(labels.filter(|label| self.find_entry(label).is_none()))
    }

    /// Lists the distinct kinds of catalogue entry, in order of first use.
    pub fn list_entry_kinds(&self) -> Vec<&str> {
        self.catalogue.list_kinds()
    }

    /// Returns the catalogue entries of `kind` whose name contains every word of `query`.
    ///
    /// An empty `kind` matches every entry. If no name matches, returns the most similar names.
    pub fn search_entries(&self, query: &str, kind: &str) -> Vec<&CatalogueEntry> {
        self.catalogue.search_entries(query, kind)
    }

    /// Returns the deck, if counts are drawn as cards.
    pub fn get_deck(&self) -> Option<&Deck> {
        self.deck.as_ref()
    }

    /// Returns whether bonuses change the count of a combatant on `side`.
    pub fn has_modifier(&self, side: Side) -> bool {
        self.list_count_formulas(side)
            .iter()
            .flat_map(Formula::list_variables)
            .any(|variable| variable == MODIFIER_VARIABLE)
    }

    /// Returns the key of the stat that holds a printed total modifier.
    pub(crate) fn get_printed_stat_key(&self) -> Option<&str> {
        self.modifier.as_ref()?.printed.as_deref()
    }

    /// Returns the key of the stat that the modifier's base is computed from.
    pub(super) fn get_score_key(&self) -> Option<&str> {
        self.modifier.as_ref()?.get_score_key()
    }

    /// Returns whether `other` is the same game with the same turn rules, whatever its catalogue.
    pub(crate) fn has_same_mechanisms(&self, other: &Self) -> bool {
        self.id == other.id
            && self.order == other.order
            && self.hold == other.hold
            && self.opening == other.opening
            && self.deck == other.deck
            && self.combat == other.combat
    }

    /// Lists the alternative count formulas for `side`, in order of preference.
    pub(crate) fn list_count_formulas(&self, side: Side) -> &[Formula] {
        match side {
            Side::Pc => &self.pc_count_formulas,
            Side::Ally | Side::Enemy => &self.npc_count_formulas,
            Side::Event => &[],
        }
    }
}
