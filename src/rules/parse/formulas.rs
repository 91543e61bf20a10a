//! Validating the formulas and stat references in a ruleset file.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::collector::DiagnosticCollector;
use crate::dice::Formula;
use crate::rules::ability::MODIFIER_SUFFIX;
use crate::rules::ruleset::MODIFIER_VARIABLE;
use crate::rules::schema::{NumberOrFormula, RuleFormula, RulesetFile};
use crate::strings;

#[derive(Clone, Copy, PartialEq, Eq)]
enum FormulaKind {
    /// An initiative count, which may roll dice and use the modifier.
    Count,
    /// Any other formula, which may use only stats.
    Amount,
}

/// What a formula in one of the combat tables may use, besides stats and ability modifiers.
#[derive(Clone, Copy)]
pub(super) struct FormulaScope {
    pub variables: &'static [&'static str],
    pub allows_dice: bool,
}

impl FormulaScope {
    pub const fn without_dice(variables: &'static [&'static str]) -> Self {
        Self {
            variables,
            allows_dice: false,
        }
    }

    pub const fn with_dice(variables: &'static [&'static str]) -> Self {
        Self {
            variables,
            allows_dice: true,
        }
    }
}

/// Checks values against the definitions in `file`. Each `path` locates the value in the file.
pub(super) struct FormulaValidator<'a, 'text> {
    pub file: &'a RulesetFile,
    pub diagnostics: &'a mut DiagnosticCollector<'text>,
    /// The variables of the formulas that [`Self::check_formula`] has seen.
    pub combat_variables: FxHashSet<String>,
}

impl FormulaValidator<'_, '_> {
    /// Reports an error unless `key` is in `[stats]`.
    pub fn require_stat(&mut self, path: &[&str], key: &str) {
        if self.file.stats.contains_key(key) || self.diagnostics.is_full() {
            return;
        }
        let known_keys = self.file.stats.keys().map(String::as_str);
        let suggestions = strings::format_suggestions(key, known_keys);
        let message = format!("`{key}` is not in [stats]{suggestions}");
        self.diagnostics.report_at_path(path, message);
    }

    /// Reports an error unless `key` is in `[stats]`, or names a modifier that the file defines.
    pub fn require_stat_or_modifier(&mut self, path: &[&str], key: &str) {
        if key != MODIFIER_VARIABLE {
            self.require_stat(path, key);
        } else if self.file.modifier.is_none() {
            self.diagnostics
                .report_at_path(path, "`modifier` needs a [modifier] table");
        }
    }

    /// Reports an error unless `name` is one of `known_names`, the keys of the table `table_name`.
    pub fn require_key<'a>(
        &mut self,
        path: &[&str],
        name: &str,
        table_name: &str,
        known_names: impl Iterator<Item = &'a String> + Clone,
    ) {
        if self.diagnostics.is_full() || known_names.clone().any(|known_name| known_name == name) {
            return;
        }
        let suggestions = strings::format_suggestions(name, known_names.map(String::as_str));
        let message = format!("`{name}` is not in [{table_name}]{suggestions}");
        self.diagnostics.report_at_path(path, message);
    }

    /// Reports an error unless `label` is in `[effects]`, in the same letter case.
    pub fn require_effect(&mut self, path: &[&str], label: &str) {
        let effects = &self.file.effects;
        if !effects.contains_key(label) {
            self.require_key(path, label, "effects", effects.keys());
        }
    }

    /// Reports an error unless `kind` is in `[saves]`.
    pub fn require_save(&mut self, path: &[&str], kind: &str) {
        self.require_key(path, kind, "saves", self.file.saves.keys());
    }

    /// Reports an error if `number`, the value of the last key of `path`, is outside `range`.
    pub fn check_range(&mut self, path: &[&str], number: Option<i32>, range: RangeInclusive<i32>) {
        if let Some(number) = number
            && let Some(key) = path.last()
            && !range.contains(&number)
        {
            let message = format!(
                "`{key}` is {} to {}, not {number}",
                range.start(),
                range.end()
            );
            self.diagnostics.report_at_path(path, message);
        }
    }

    /// Reports an error if the value of the last key of `path` has more than `limit` elements.
    pub fn check_length(&mut self, path: &[&str], length: usize, limit: usize) {
        if length > limit
            && let Some(key) = path.last()
        {
            let message = format!("`{key}` holds at most {limit} entries, not {length}");
            self.diagnostics.report_at_path(path, message);
        }
    }

    /// Reports the variables and the dice of `formula` that `scope` does not allow.
    pub fn check_formula(
        &mut self,
        path: &[&str],
        formula: Option<&RuleFormula>,
        scope: FormulaScope,
    ) {
        let Some(formula) = formula else {
            return;
        };
        for variable in formula.list_variables() {
            self.require_variable(path, variable, scope);
            if !scope.variables.contains(&variable) {
                self.combat_variables.insert(variable.into());
            }
        }
        if formula.has_dice() && !scope.allows_dice {
            let message = format!("`{}` rolls dice, which this key cannot", **formula);
            self.diagnostics.report_at_path(path, message);
        }
        self.check_constant(path, formula);
    }

    fn require_variable(&mut self, path: &[&str], variable: &str, scope: FormulaScope) {
        let is_ability_modifier = variable
            .strip_suffix(MODIFIER_SUFFIX)
            .is_some_and(|key| self.file.abilities.contains_key(key));
        let is_known = is_ability_modifier
            || scope.variables.contains(&variable)
            || self.file.stats.contains_key(variable);
        if is_known || self.diagnostics.is_full() {
            return;
        }
        let stat_keys = self.file.stats.keys().map(String::as_str);
        let known_names = scope.variables.iter().copied().chain(stat_keys);
        let mut advice = strings::format_suggestions(variable, known_names);
        if advice.is_empty() && !scope.variables.is_empty() {
            let names = scope.variables.iter().map(|name| format!("`{name}`"));
            advice = format!(
                "; this key can also use {}",
                strings::format_list(names, "and")
            );
        }
        let message = format!("`{variable}` is not in [stats]{advice}");
        self.diagnostics.report_at_path(path, message);
    }

    /// Reports an error if `formula` has no variables and cannot be evaluated.
    fn check_constant(&mut self, path: &[&str], formula: &Formula) {
        let is_constant = formula.list_variables().next().is_none();
        if is_constant && let Err(error) = formula.evaluate_constant(&|_| None) {
            self.diagnostics.report_at_path(path, error);
        }
    }

    /// Parses the formula for an initiative count. Returns `None` after a syntax error.
    pub fn parse_count(&mut self, path: &[&str], text: &str) -> Option<Formula> {
        self.parse_formula(path, text, FormulaKind::Count)
    }

    /// Parses a formula without dice. Returns `None` if it is absent or has a syntax error.
    pub fn parse_amount(
        &mut self,
        path: &[&str],
        amount: Option<&NumberOrFormula>,
    ) -> Option<Formula> {
        match amount? {
            NumberOrFormula::Number(number) => {
                self.parse_formula(path, &number.to_string(), FormulaKind::Amount)
            }
            NumberOrFormula::Formula(text) => self.parse_formula(path, text, FormulaKind::Amount),
        }
    }

    fn parse_formula(&mut self, path: &[&str], text: &str, kind: FormulaKind) -> Option<Formula> {
        let formula: Formula = match text.parse() {
            Ok(formula) => formula,
            Err(error) => {
                self.diagnostics.report_at_path(path, error);
                return None;
            }
        };
        for variable in formula.list_variables() {
            match kind {
                FormulaKind::Count => self.require_stat_or_modifier(path, variable),
                FormulaKind::Amount => self.require_stat(path, variable),
            }
        }
        if formula.has_dice() && kind != FormulaKind::Count {
            self.diagnostics
                .report_at_path(path, "only a count can roll dice");
        }
        self.check_constant(path, &formula);
        Some(formula)
    }
}
