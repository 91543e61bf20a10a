//! Building a [`Ruleset`] from a deserialized file, and validating each value on its own.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use toml::Value;

use super::catalogue::build_catalogue;
use super::collector::DiagnosticCollector;
use super::combat::{build_abilities, build_combat_rules};
use super::effects::{build_effect_table, list_suggested_labels};
use super::encounters::build_encounter_rules;
use super::formulas::FormulaValidator;
use super::reserved_names::ReservedNames;
use crate::dice::Formula;
use crate::limits::{
    MAX_CATALOGUE_ENTRIES, MAX_EFFECT_DEFINITIONS, MAX_NUMBER_MAGNITUDE, MAX_SAVES, MAX_STATS,
};
use crate::rules::ability::Ability;
use crate::rules::deck::Deck;
use crate::rules::ruleset::{ModifierRules, Ruleset};
use crate::rules::schema::{RulesetFile, StatFile, StringOrList};
use crate::rules::stacking::StackingRules;
use crate::rules::stat::{MAX_STAT_MAGNITUDE, Stat};
use crate::rules::ties::TieRules;
use crate::strings;

/// Bounds the size of a combatant, which stores one key for each tie step.
const MAX_TIE_STEPS: usize = 20;

/// Builds the ruleset that `file` defines. The result is valid only if nothing was reported.
///
/// `source` is `file` as TOML text.
pub(super) fn build_ruleset(
    id: &str,
    source: String,
    file: &RulesetFile,
    reserved_names: ReservedNames,
    diagnostics: &mut DiagnosticCollector<'_>,
) -> Ruleset {
    let validator = &mut FormulaValidator {
        file,
        diagnostics,
        combat_variables: FxHashSet::default(),
    };
    let order = &file.order;
    let modifier = build_modifier_rules(validator);
    let abilities = build_abilities(validator);
    let effects = build_effect_table(validator);
    let combat = build_combat_rules(validator);
    let ruleset = Ruleset {
        stacking: build_stacking_rules(modifier.as_ref(), &abilities),
        conditions: list_suggested_labels(&file.conditions, &effects),
        combat,
        declared_effect_labels: validator.diagnostics.list_declared_keys("effects"),
        abilities,
        effects,
        id: id.into(),
        name: file.name.clone().unwrap_or_else(|| id.into()),
        description: file.about.clone(),
        source,
        stats: build_stats(validator, reserved_names),
        pc_count_formulas: build_count_formulas(validator, "pc", order.pc.as_ref()),
        npc_count_formulas: build_count_formulas(validator, "npc", order.npc.as_ref()),
        modifier,
        deck: file.deck.clone().map(|deck| Deck::new(deck, order.first)),
        encounters: build_encounter_rules(validator),
        catalogue: build_catalogue(validator),
        ties: build_tie_rules(validator, "ties", &order.ties),
        end_ties: build_end_tie_rules(validator),
        options: file.options.clone(),
        order: order.clone(),
        opening: file.opening.clone(),
        hold: file.hold.clone(),
    };
    if let Some(points_key) = &order.points {
        validator.require_stat(&["order", "points"], points_key);
    }
    check_table_sizes(&ruleset, diagnostics);
    check_option_keys(&ruleset, reserved_names, diagnostics);
    ruleset
}

/// Rejects control characters in every key and string, because they are printed to terminals.
pub(super) fn check_control_characters<'a>(
    value: &'a Value,
    path: &mut Vec<&'a str>,
    diagnostics: &mut DiagnosticCollector<'_>,
) {
    let has_control_character = |text: &str| text.contains(strings::is_control);
    let key = path.last().copied();
    if value.as_str().is_some_and(has_control_character) || key.is_some_and(has_control_character) {
        diagnostics.report_at_path(path, "text must be on one line, with no control characters");
    }
    match value {
        Value::Array(elements) => {
            for element in elements {
                check_control_characters(element, path, diagnostics);
            }
        }
        Value::Table(table) => {
            for (child_key, child) in table {
                path.push(child_key);
                check_control_characters(child, path, diagnostics);
                path.pop();
            }
        }
        _ => {}
    }
}

fn build_stats(
    validator: &mut FormulaValidator<'_, '_>,
    reserved_names: ReservedNames,
) -> IndexMap<String, Stat> {
    let mut stats = IndexMap::new();
    for (key, definition) in &validator.file.stats {
        check_stat_key(validator, key, reserved_names);
        stats.insert(key.clone(), build_stat(validator, key, definition));
    }
    stats
}

/// Returns whether the combat tables use the stat `key`. They must have been validated already.
fn is_combat_stat(validator: &FormulaValidator<'_, '_>, key: &str) -> bool {
    let file = validator.file;
    // A stat of a catalogue entry is asked for when that entry is added.
    let is_value_stat = file
        .effects
        .iter()
        .take(MAX_EFFECT_DEFINITIONS)
        .any(|(label, effect)| {
            effect.value_stat.as_deref() == Some(key) && !file.catalogue.contains_key(label)
        });
    is_value_stat
        || validator.combat_variables.contains(key)
        || file.abilities.contains_key(key)
        || is_save_stat(file, key)
}

fn is_save_stat(file: &RulesetFile, key: &str) -> bool {
    file.saves
        .values()
        .take(MAX_SAVES)
        .any(|save| save.stat == key)
}

fn check_stat_key(
    validator: &mut FormulaValidator<'_, '_>,
    key: &str,
    reserved_names: ReservedNames,
) {
    // No formula needs a save, so its key may have a hyphen.
    let is_save = is_save_stat(validator.file, key);
    let variable_name = if is_save {
        key.replace('-', "_")
    } else {
        key.into()
    };
    let is_variable_name = variable_name
        .parse::<Formula>()
        .is_ok_and(|formula| formula.list_variables().eq([variable_name.as_str()]));
    let reason = if !is_variable_name {
        "use small letters, digits and _"
    } else if reserved_names.rejects_stat_key(key) {
        "ondeck uses it already"
    } else {
        return;
    };
    let message = format!("`{key}` cannot be a stat's key: {reason}");
    validator
        .diagnostics
        .report_at_path(&["stats", key], message);
}

fn build_stat(validator: &mut FormulaValidator<'_, '_>, key: &str, definition: &StatFile) -> Stat {
    let minimum = definition.min.unwrap_or(-MAX_STAT_MAGNITUDE);
    let maximum = definition.max.unwrap_or(MAX_STAT_MAGNITUDE);
    if minimum > maximum || minimum < -MAX_NUMBER_MAGNITUDE || maximum > MAX_NUMBER_MAGNITUDE {
        let message =
            format!("`min` must not be above `max`, nor either past {MAX_NUMBER_MAGNITUDE}");
        validator
            .diagnostics
            .report_at_path(&["stats", key], message);
    }
    let range = minimum..=maximum;

    let default_path = ["stats", key, "default"];
    let default = validator.parse_amount(&default_path, definition.default.as_ref());
    if let Some(formula) = &default
        && let Ok(value) = formula.evaluate_constant(&|_| None)
        && !range.contains(&value)
    {
        let message = "the default is outside `min` and `max`";
        validator.diagnostics.report_at_path(&default_path, message);
    }

    Stat {
        key: key.into(),
        label: definition
            .label
            .clone()
            .unwrap_or_else(|| key.replace('_', " ")),
        scope: definition.scope,
        range,
        default,
        required: definition.required,
        // A house rule that requires a stat may have inherited `on_request` for it.
        on_request: definition.on_request && !definition.required,
        is_used_in_combat: is_combat_stat(validator, key),
        columns: definition.columns.clone(),
    }
}

/// Builds the formulas that the `[order]` key `order_key` holds as `texts`.
fn build_count_formulas(
    validator: &mut FormulaValidator<'_, '_>,
    order_key: &str,
    texts: Option<&StringOrList>,
) -> Vec<Formula> {
    texts
        .into_iter()
        .flat_map(StringOrList::as_slice)
        .filter_map(|text| validator.parse_count(&["order", order_key], text))
        .collect()
}

fn build_modifier_rules(validator: &mut FormulaValidator<'_, '_>) -> Option<ModifierRules> {
    let definition = validator.file.modifier.as_ref()?;
    if let Some(printed_key) = &definition.printed {
        validator.require_stat(&["modifier", "printed"], printed_key);
    }
    let stacking_types = definition.stacks.iter().flat_map(StringOrList::as_slice);
    Some(ModifierRules {
        base: validator.parse_amount(&["modifier", "base"], definition.base.as_ref()),
        printed: definition.printed.clone(),
        stacking: StackingRules::new(stacking_types.map(String::as_str)),
    })
}

/// Builds the stacking rules for numbers other than initiative.
fn build_stacking_rules(modifier: Option<&ModifierRules>, abilities: &[Ability]) -> StackingRules {
    let dodge_types = abilities
        .iter()
        .filter_map(|ability| ability.dodge_type.as_deref());
    match modifier {
        Some(modifier) => modifier.stacking.with_types(dodge_types),
        None => StackingRules::new(dodge_types),
    }
}

/// Builds the tie rules that the `[order]` key `order_key` holds as `step_texts`.
fn build_tie_rules(
    validator: &mut FormulaValidator<'_, '_>,
    order_key: &str,
    step_texts: &[String],
) -> TieRules {
    let path = ["order", order_key];
    if step_texts.len() > MAX_TIE_STEPS {
        let message = format!("a tie has at most {MAX_TIE_STEPS} steps");
        validator.diagnostics.report_at_path(&path, message);
    }
    let mut tie_rules = TieRules::default();
    for text in step_texts {
        if let Err(error) = tie_rules.append_step(text) {
            validator.diagnostics.report_at_path(&path, error);
        }
    }
    for step in &tie_rules.steps {
        if let Some(key) = step.criterion.get_stat_key() {
            validator.require_stat_or_modifier(&path, key);
        }
        if let Some(option) = &step.option
            && !validator.file.options.contains_key(option)
        {
            let message = format!("`{option}` is not in [options]");
            validator.diagnostics.report_at_path(&path, message);
        }
    }
    tie_rules
}

/// Builds `order.end_ties`, which defaults to `order.ties` without its roll-off.
fn build_end_tie_rules(validator: &mut FormulaValidator<'_, '_>) -> TieRules {
    let order = &validator.file.order;
    let Some(step_texts) = &order.end_ties else {
        return TieRules {
            roll_off: None,
            ..build_tie_rules(validator, "ties", &order.ties)
        };
    };
    let tie_rules = build_tie_rules(validator, "end_ties", step_texts);
    if tie_rules.roll_off.is_some() {
        let message = "those who always act first or last never roll";
        validator
            .diagnostics
            .report_at_path(&["order", "end_ties"], message);
    }
    tie_rules
}

fn check_table_sizes(ruleset: &Ruleset, diagnostics: &mut DiagnosticCollector<'_>) {
    let mut check_size = |table_name: &str, key_count: usize, limit: usize| {
        if key_count > limit {
            let message = format!("[{table_name}] has at most {limit} keys");
            diagnostics.report_at_path(&[table_name], message);
        }
    };
    check_size("stats", ruleset.stats.len(), MAX_STATS);
    check_size("options", ruleset.options.len(), MAX_STATS);
    check_size("catalogue", ruleset.catalogue.len(), MAX_CATALOGUE_ENTRIES);
}

fn check_option_keys(
    ruleset: &Ruleset,
    reserved_names: ReservedNames,
    diagnostics: &mut DiagnosticCollector<'_>,
) {
    for key in ruleset.options.keys() {
        let has_valid_characters = key
            .chars()
            .all(|character| matches!(character, 'a'..='z' | '0'..='9' | '-'));
        if key.is_empty() || !has_valid_characters || reserved_names.rejects_option_key(key) {
            let message = "an option needs a new name of small letters, digits and -";
            diagnostics.report_at_path(&["options", key], message);
        }
    }
}
