//! The validated `[effects]` table.

use indexmap::IndexMap;

use super::number_change::NumberChange;
use super::schema::EffectRules;
use crate::strings;

/// The variable by which an effect's formulas refer to its value.
pub(super) const VALUE_VARIABLE: &str = "value";

/// An `[effects]` entry, with its label as the ruleset spells it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NamedEffect<'a> {
    pub label: &'a str,
    pub rules: &'a EffectRules,
}

#[derive(Debug, Clone)]
pub(super) struct EffectDefinition {
    pub label: String,
    pub rules: EffectRules,
    /// The changes of all its parts, one for each number.
    pub changes: Vec<NumberChange>,
}

impl EffectDefinition {
    pub fn to_named(&self) -> NamedEffect<'_> {
        NamedEffect {
            label: &self.label,
            rules: &self.rules,
        }
    }
}

/// The effects of a ruleset, indexed by case-folded label.
#[derive(Debug, Clone, Default)]
pub(super) struct EffectTable {
    definitions: IndexMap<String, EffectDefinition>,
}

impl EffectTable {
    /// Adds `definition`. Returns the one that it replaces, whose label differs only in case.
    pub fn insert(&mut self, definition: EffectDefinition) -> Option<EffectDefinition> {
        let folded_label = strings::fold_case(&definition.label);
        self.definitions.insert(folded_label, definition)
    }

    pub fn is_empty(&self) -> bool {
        self.definitions.is_empty()
    }

    pub fn list_definitions(&self) -> impl Iterator<Item = &EffectDefinition> {
        self.definitions.values()
    }

    pub fn find_definition(&self, label: &str) -> Option<&EffectDefinition> {
        if self.is_empty() {
            return None;
        }
        self.definitions.get(&strings::fold_case(label.trim()))
    }
}
