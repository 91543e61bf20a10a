//! A creature that a parser is still filling in, and its validation.

use std::iter;
use std::sync::Arc;

use super::record_error::RecordError;
use super::text::{normalize_keyword, normalize_line, normalize_paragraph};
use crate::creature::{Attack, Counter, Creature, Details, Paragraph, StatBlock, StatValue};
use crate::encounter::{Ability, validate_defences, validate_details, validate_name};
use crate::language::{self, KeyStyle};
use crate::limits;
use crate::rules::{CatalogueEntry, CombatantKey, Ruleset, Side, Stat};
use crate::strings::{equals_ignore_case, is_default};
use crate::syntax::tokenize_keys;

/// The stat key of the Dexterity score.
pub(super) const DEX_KEY: &str = "dex";
/// The stat key of the printed initiative total.
pub(super) const INIT_KEY: &str = "init";

/// The keys that come first when an imported stat block is shown as text.
const LEADING_KEYS: [&str; 5] = [DEX_KEY, INIT_KEY, "hp", "ac", "flat-ac"];
const UNCANNY_DODGE: &str = "Uncanny Dodge";
/// Books mark bonus and mythic feats with a superscript letter: "DodgeB", "Dodge[M]".
const FEAT_MARKERS: [char; 5] = ['B', 'M', '[', ']', ' '];

/// A creature as a file describes it, not yet validated.
#[derive(Debug, Default)]
pub(super) struct RawCreature {
    pub name: String,
    pub side: Side,
    pub stat_block: StatBlock,
    /// They replace those of `stat_block`.
    pub details: Details,
    /// The printed initiative total of each turn; empty if the file gives none.
    pub initiative_totals: Vec<i32>,
    /// Reasons to check the creature, each of which follows its name in a warning.
    pub warnings: Vec<String>,
    /// The keys of ruleset stats and catalogue entries, in the order in which they were set.
    trailing_keys: Vec<String>,
}

impl RawCreature {
    pub fn new(name: impl Into<String>, side: Side) -> Self {
        Self {
            name: name.into(),
            side,
            ..Self::default()
        }
    }

    /// Sets the Dexterity score, unless `score` is `None`.
    pub fn set_dex(&mut self, score: Option<i32>) {
        if let Some(score) = score {
            self.stat_block.stats.insert(DEX_KEY.into(), score.into());
        }
    }

    pub fn set_stat(&mut self, stat: &Stat, value: i32) {
        self.set_stat_value(&stat.key, value);
    }

    /// Sets the stat `key`, which the ruleset of the import need not have.
    pub fn set_stat_value(&mut self, key: &str, value: i32) {
        let previous_value = self.stat_block.stats.insert(key.into(), value.into());
        if previous_value.is_none() && key != DEX_KEY {
            self.trailing_keys.push(key.into());
        }
    }

    /// Normalizes `paragraph` and appends it under `heading`, unless it is blank.
    pub fn add_paragraph(&mut self, heading: &str, mut paragraph: Paragraph) {
        paragraph.label = normalize_line(&paragraph.label);
        paragraph.text = normalize_paragraph(&paragraph.text);
        if !is_default(&paragraph) {
            self.details.add_paragraph(heading, paragraph);
        }
    }

    /// Adds the trait or catalogue entry `name`, if `rules` defines it.
    pub fn add_trait(&mut self, name: &str, rules: &Ruleset) {
        if let Some(entry_name) = rules.find_source_name(name) {
            self.add_entry(entry_name);
        }
    }

    /// Adds the catalogue entry `entry_name`, unless the creature has it already.
    pub fn add_entry(&mut self, entry_name: &str) {
        let entries = &mut self.stat_block.entries;
        if entries.is_empty() {
            self.trailing_keys.push(CombatantKey::With.to_string());
        }
        if !entries.iter().any(|name| name == entry_name) {
            entries.push(entry_name.into());
        }
    }

    /// Adds `attack` under a name that no other has, and returns that name for a paragraph to link.
    ///
    /// Returns `None`, adding nothing, if a fight would refuse the attack.
    pub fn add_attack(&mut self, mut attack: Attack) -> Option<String> {
        let attacks = &mut self.stat_block.attacks;
        if let Some(equal_attack) = attacks.iter().find(|other| **other == attack) {
            return Some(equal_attack.name.clone());
        }
        let is_taken = |name: &str| {
            attacks
                .iter()
                .any(|other| equals_ignore_case(&other.name, name))
        };
        let has_melee_twin = attacks
            .iter()
            .any(|other| !other.is_ranged && other.name == attack.name);
        if attack.is_ranged && has_melee_twin {
            attack.name += " (ranged)";
        }
        attack.name = find_unused_name(&attack.name, is_taken)?;
        add_ability(attacks, attack)
    }

    /// Like [`Self::add_attack`], for a counter and its label.
    pub fn add_counter(&mut self, mut counter: Counter) -> Option<String> {
        let counters = &mut self.stat_block.counters;
        let is_taken = |label: &str| {
            counters
                .iter()
                .any(|other| equals_ignore_case(&other.label, label))
        };
        counter.label = find_unused_name(&counter.label, is_taken)?;
        add_ability(counters, counter)
    }

    /// Adds Uncanny Dodge if `ability_list` names it. No printed total can express its effect.
    pub fn detect_uncanny_dodge(&mut self, ability_list: &str) {
        if normalize_keyword(ability_list).contains("uncannydodge") {
            self.add_entry(UNCANNY_DODGE);
        }
    }

    /// Adds the unconditional catalogue entries that `feat_list` names.
    ///
    /// Does nothing if the creature has a printed initiative total, which includes them already.
    pub fn detect_feats(&mut self, feat_list: &str, rules: &Ruleset) {
        if !self.initiative_totals.is_empty() {
            return;
        }
        for feat in feat_list.split([',', ';']).map(normalize_line) {
            let entry = rules
                .find_entry(&feat)
                .or_else(|| rules.find_entry(feat.trim_end_matches(FEAT_MARKERS)));
            if let Some(entry) = entry
                && is_unconditional(entry)
            {
                self.add_entry(&entry.name);
            }
        }
    }

    /// Returns the creature if a fight under `rules` would accept it.
    pub fn into_validated(self, rules: &Ruleset) -> Result<Creature, RecordError> {
        let name = parse_name(&self.name)?;
        self.validate_stats(rules)?;
        validate_details(&self.details)?;
        if !is_default(&self.stat_block.defences) {
            validate_defences(&self.stat_block.defences)?;
        }
        let creature = Creature {
            name,
            side: self.side,
            stat_block: self.into_stat_block(),
        };
        // The library saves a stat block's keys as text, which must be within its limit.
        tokenize_keys(&language::format_stat_block(&creature.stat_block))?;
        // Building a sheet is slow, and only catalogue entries can conflict with each other.
        if !creature.stat_block.entries.is_empty() {
            language::build_sheet(&creature, rules)?;
        }
        Ok(creature)
    }

    /// Checks the stats that parsers set without consulting the ruleset.
    fn validate_stats(&self, rules: &Ruleset) -> Result<(), RecordError> {
        if self.initiative_totals.len() > limits::MAX_TURNS_PER_ROUND {
            return Err(RecordError::TooManyTurns);
        }
        for (key, stat_value) in &self.stat_block.stats {
            if let Some(stat) = rules.find_stat(key) {
                stat.check_value(stat_value.value)?;
            }
        }
        if let Some(stat) = rules.find_stat(INIT_KEY) {
            for &total in &self.initiative_totals {
                stat.check_value(total)?;
            }
        }
        Ok(())
    }

    /// Moves the initiative totals into the stat block, and sets how it is shown as text.
    fn into_stat_block(self) -> StatBlock {
        let mut stat_block = self.stat_block;
        if !is_default(&self.details) {
            stat_block.details = Some(Arc::new(self.details));
        }
        let mut key_order = LEADING_KEYS.to_vec();
        let mut signed_stats = Vec::new();
        // A column of another ruleset, such as Perception, can also set `init`, and then wins.
        if stat_block.stats.contains_key(INIT_KEY) {
            key_order.retain(|key| *key != INIT_KEY);
        } else if let Some((&value, extra_turn_values)) = self.initiative_totals.split_first() {
            let initiative = StatValue {
                value,
                extra_turn_values: extra_turn_values.to_vec(),
            };
            stat_block.stats.insert(INIT_KEY.into(), initiative);
            signed_stats.push(INIT_KEY);
        }
        key_order.extend(self.trailing_keys.iter().map(String::as_str));
        let style = KeyStyle {
            key_order: &key_order,
            signed_stats: &signed_stats,
        };
        language::apply_key_style(&mut stat_block, &style);
        stat_block
    }
}

/// Returns whether `stat_block` has a printed initiative, or a stat that `rules` derives one from.
pub(super) fn has_initiative_stat(stat_block: &StatBlock, rules: &Ruleset) -> bool {
    let mut initiative_stats = rules.list_stats().filter(|stat| !stat.on_request);
    stat_block.get_stat(INIT_KEY).is_some()
        || initiative_stats.any(|stat| stat_block.get_stat(&stat.key).is_some())
}

/// Returns `name`, or else `name` with the first number that makes it unused.
fn find_unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> Option<String> {
    let numbered_names =
        (2..=limits::MAX_ABILITIES_PER_COMBATANT).map(|number| format!("{name} ({number})"));
    iter::once(name.to_owned())
        .chain(numbered_names)
        .find(|name| !is_taken(name))
}

fn add_ability<T: Ability>(abilities: &mut Vec<T>, ability: T) -> Option<String> {
    if abilities.len() >= limits::MAX_ABILITIES_PER_COMBATANT || ability.validate().is_err() {
        return None;
    }
    let name = ability.get_name().to_owned();
    abilities.push(ability);
    Some(name)
}

/// Normalizes and validates the name of a creature or an encounter.
pub(super) fn parse_name(text: &str) -> Result<String, RecordError> {
    let name = normalize_line(text);
    if name.is_empty() {
        return Err(RecordError::MissingName);
    }
    Ok(validate_name("a name", &name)?.into())
}

fn is_unconditional(entry: &CatalogueEntry) -> bool {
    let first_effect = entry.effects.first();
    first_effect.is_some_and(|effect| effect.circumstance.is_none())
}
