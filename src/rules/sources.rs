//! Merging a combatant's sheet entries and effects into one list of sources.
//!
//! A name is one source, whether it is in `[catalogue]`, in `[effects]` or in both, and however
//! many times it was given.

use super::ability::{Ability, MODIFIER_SUFFIX};
use super::catalogue::{CatalogueEntry, ConditionalEffect};
use super::effects::{EffectDefinition, VALUE_VARIABLE};
use super::number_change::{NumberChange, Target};
use super::ruleset::Ruleset;
use super::sheet::{Sheet, SheetInputs};
use super::side::Side;

/// The value of an effect that has no other.
const DEFAULT_VALUE: i32 = 1;

/// One application of an effect to a combatant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct AppliedEffect<'a> {
    pub label: &'a str,
    pub value: Option<i32>,
}

/// A catalogue entry, an effect or both, that a combatant has.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub name: &'a str,
    entry: Option<&'a CatalogueEntry>,
    pub definition: Option<&'a EffectDefinition>,
    pub value: i32,
    /// The name on the sheet. After a change of ruleset, it may be spelled unlike `name`.
    stored_name: Option<&'a str>,
    /// Whether the combatant has it as an effect, or through one, and not only on its sheet.
    pub is_applied: bool,
    /// The name of the source that stops this one from counting.
    pub replaced_by: Option<&'a str>,
}

impl<'a> Source<'a> {
    /// Returns the source that the sheet's entry `name` is, if the ruleset knows it.
    fn from_name(inputs: SheetInputs<'a>, name: &str) -> Option<Self> {
        let entry = inputs.ruleset.find_entry(name);
        let full_name = entry.map_or(name, |entry| &entry.name);
        let definition = inputs.ruleset.effects.find_definition(full_name);
        let default_value = definition.and_then(|definition| {
            let stat_key = definition.rules.value_stat.as_deref();
            let stat_value = stat_key.and_then(|key| inputs.resolve_stat(key));
            stat_value.or(definition.rules.value)
        });
        let is_switched_off = entry.is_some_and(|entry| inputs.sources.is_switched_off(entry));
        Some(Self {
            name: match entry {
                Some(entry) => &entry.name,
                None => &definition?.label,
            },
            entry,
            definition: definition.filter(|_| !is_switched_off),
            value: default_value.unwrap_or(DEFAULT_VALUE),
            stored_name: None,
            is_applied: false,
            replaced_by: None,
        })
    }

    pub fn get_stored_name(&self) -> &'a str {
        self.stored_name.unwrap_or(self.name)
    }

    pub fn list_entry_effects(&self) -> &'a [ConditionalEffect] {
        self.entry.map_or(&[], |entry| &entry.effects)
    }

    /// Lists the changes of the effect that apply at its value.
    pub fn list_changes(&self) -> impl Iterator<Item = &'a NumberChange> + use<'a> {
        let value = self.value;
        self.definition
            .into_iter()
            .flat_map(|definition| &definition.changes)
            .filter(move |change| change.min_value.is_none_or(|minimum| value >= minimum))
    }

    fn list_implied_labels(&self) -> &'a [String] {
        self.definition
            .map_or(&[], |definition| &definition.rules.implies)
    }

    fn list_replaced_names(&self) -> impl Iterator<Item = &'a String> + use<'a> {
        let entry_names = self.entry.into_iter().flat_map(|entry| &entry.replaces);
        let labels = self
            .definition
            .into_iter()
            .flat_map(|definition| &definition.rules.replaces);
        entry_names.chain(labels)
    }

    fn has_name(&self, name: &str) -> bool {
        self.name == name
            || self
                .definition
                .is_some_and(|definition| definition.label == name)
    }

    /// Resolves a variable of the catalogue entry. An applied effect's value overrides its stat.
    pub fn resolve_entry_variable(&self, inputs: SheetInputs<'_>, key: &str) -> Option<i32> {
        let value_stat = self
            .definition
            .and_then(|definition| definition.rules.value_stat.as_deref());
        if self.is_applied && value_stat == Some(key) {
            return Some(self.value);
        }
        inputs.resolve_stat(key)
    }

    /// Resolves a variable of one of the effect's changes.
    ///
    /// Scores are those before any effect, so that no change depends on itself.
    pub fn resolve_effect_variable(&self, inputs: SheetInputs<'_>, key: &str) -> Option<i32> {
        if key == VALUE_VARIABLE {
            return Some(self.value);
        }
        let ability = key
            .strip_suffix(MODIFIER_SUFFIX)
            .and_then(|score_key| inputs.ruleset.find_ability_index(score_key))
            .and_then(|index| inputs.ruleset.abilities.get(index));
        match ability {
            Some(ability) => Some(resolve_base_modifier(inputs, ability).unwrap_or(0)),
            None => inputs.resolve_stat(key),
        }
    }

    pub fn describe_replacement(&self) -> Option<String> {
        self.replaced_by.map(|name| format!("{name} replaces it"))
    }

    /// Returns the reason why `effect` of the catalogue entry does not apply, if there is one.
    pub fn find_exclusion_reason(
        &self,
        inputs: SheetInputs<'_>,
        effect: &ConditionalEffect,
    ) -> Option<String> {
        if self.replaced_by.is_some() {
            return self.describe_replacement();
        }
        if let Some(circumstance) = &effect.circumstance
            && !inputs.sources.is_switch_enabled(self.entry?, circumstance)
        {
            return Some("switched off".into());
        }
        let (key, minimum) = effect.minimum_stats.iter().find(|(key, minimum)| {
            self.resolve_entry_variable(inputs, key)
                .is_some_and(|value| value < *minimum)
        })?;
        let label = inputs.ruleset.get_label(key);
        Some(format!("not before {label} {minimum}"))
    }
}

/// Returns the modifier of `ability` before any effect, or `None` if its score is unknown.
pub(super) fn resolve_base_modifier(inputs: SheetInputs<'_>, ability: &Ability) -> Option<i32> {
    if inputs.has_explicit_stat(&ability.modifier_key) {
        return inputs.resolve_stat(&ability.modifier_key);
    }
    let score = inputs.resolve_stat(&ability.key)?;
    Some(ability.compute_modifier(score))
}

/// Lists the sheet's entries, then `effects`, then what they imply. Replaced sources are marked.
pub(super) fn collect_sources<'a>(
    inputs: SheetInputs<'a>,
    effects: &[AppliedEffect<'_>],
) -> Vec<Source<'a>> {
    let mut sources = Vec::new();
    for stored_name in &inputs.sources.entry_names {
        if let Some(mut source) = Source::from_name(inputs, stored_name) {
            source.stored_name = Some(stored_name);
            merge_source(&mut sources, source);
        }
    }
    // In a ruleset without `[effects]`, such as that of an older saved fight, a label is only text.
    let has_effects = !inputs.ruleset.effects.is_empty();
    for effect in effects.iter().filter(|_| has_effects) {
        if let Some(mut source) = Source::from_name(inputs, effect.label) {
            source.value = effect.value.unwrap_or(source.value);
            source.is_applied = true;
            merge_source(&mut sources, source);
        }
    }
    // The first pass keeps a replaced source from implying others.
    mark_replaced(&mut sources);
    if add_implied_sources(inputs, &mut sources) {
        mark_replaced(&mut sources);
    }
    sources
}

fn merge_source<'a>(sources: &mut Vec<Source<'a>>, source: Source<'a>) {
    match sources.iter_mut().find(|other| other.name == source.name) {
        Some(existing) => {
            existing.value = existing.value.max(source.value);
            existing.is_applied |= source.is_applied;
        }
        None => sources.push(source),
    }
}

/// Appends what `sources` imply, directly or not. Returns whether they imply anything.
fn add_implied_sources<'a>(inputs: SheetInputs<'a>, sources: &mut Vec<Source<'a>>) -> bool {
    let given_count = sources.len();
    let mut index = 0;
    while let Some(&implying) = sources.get(index) {
        index += 1;
        if implying.replaced_by.is_some() {
            continue;
        }
        for label in implying.list_implied_labels() {
            if let Some(mut source) = Source::from_name(inputs, label) {
                source.is_applied = implying.is_applied;
                merge_source(sources, source);
            }
        }
    }
    sources.len() > given_count
}

fn mark_replaced(sources: &mut [Source<'_>]) {
    for index in 0..sources.len() {
        let replacing = sources[index];
        for name in replacing.list_replaced_names() {
            if let Some(replaced) = sources.iter_mut().find(|other| other.has_name(name)) {
                replaced.replaced_by.get_or_insert(replacing.name);
            }
        }
    }
}

impl Ruleset {
    /// Returns whether an effect with `label` can change its bearer's initiative profile.
    pub(crate) fn affects_initiative(&self, label: &str) -> bool {
        let sheet = Sheet::default();
        // The highest value reaches every change that has a minimum value.
        let effects = [AppliedEffect {
            label,
            value: Some(i32::MAX),
        }];
        let sources = collect_sources(sheet.to_inputs(self, Side::Pc), &effects);
        sources.iter().any(|source| {
            source.entry.is_some()
                || source.list_replaced_names().next().is_some()
                || source
                    .list_changes()
                    .any(|change| self.is_initiative_target(change.target))
        })
    }

    /// Returns whether `target` is initiative, or the score that its modifier is computed from.
    pub(super) fn is_initiative_target(&self, target: Target) -> bool {
        match target {
            Target::Initiative => true,
            Target::Score(index) => self.find_initiative_ability_index() == Some(index),
            _ => false,
        }
    }

    /// Returns the index of the ability that the initiative modifier is computed from.
    pub(super) fn find_initiative_ability_index(&self) -> Option<usize> {
        self.find_ability_index(self.get_score_key()?)
    }

    pub(crate) fn find_ability_index(&self, key: &str) -> Option<usize> {
        self.abilities.iter().position(|ability| ability.key == key)
    }
}
