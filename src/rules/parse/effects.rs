//! Validating the `[effects]` table.

use indexmap::{IndexMap, IndexSet};

use super::formulas::{FormulaScope, FormulaValidator};
use super::number_changes::build_changes;
use crate::limits::{
    MAX_DAMAGE_TYPES, MAX_DIE_SIDES, MAX_EFFECT_DEFINITIONS, MAX_NAME_CHARS, MAX_PARTS_PER_EFFECT,
};
use crate::rules::effect_description::describe_effect_rules;
use crate::rules::effects::{EffectDefinition, EffectTable, VALUE_VARIABLE};
use crate::rules::number_change::NumberChange;
use crate::rules::schema::{EffectKind, EffectRules, TurnTableRow, UsualDuration};
use crate::rules::stat::MAX_STAT_MAGNITUDE;
use crate::strings;

const CONSTANT_SCOPE: FormulaScope = FormulaScope::without_dice(&[VALUE_VARIABLE]);
const ROLLED_SCOPE: FormulaScope = FormulaScope::with_dice(&[VALUE_VARIABLE]);

/// The sides of the smallest die that a turn table can roll.
const MIN_TABLE_SIDES: u32 = 2;

pub(super) fn build_effect_table(validator: &mut FormulaValidator<'_, '_>) -> EffectTable {
    let file = validator.file;
    let mut table = EffectTable::default();
    validator.check_length(&["effects"], file.effects.len(), MAX_EFFECT_DEFINITIONS);
    for (label, rules) in file.effects.iter().take(MAX_EFFECT_DEFINITIONS) {
        check_label(validator, label);
        check_values(validator, label, rules);
        check_references(validator, label, rules);
        check_turn_table(validator, label, &rules.turn_table);
        let mut definition = EffectDefinition {
            label: label.clone(),
            rules: rules.clone(),
            changes: build_all_changes(validator, label, rules),
        };
        if rules.summary.is_empty() {
            definition.rules.summary = describe_effect_rules(rules);
        }
        if let Some(other) = table.insert(definition) {
            let message = format!(
                "`{label}` is in [effects] already, spelled `{}`",
                other.label
            );
            validator
                .diagnostics
                .report_at_path(&["effects", label], message);
        }
    }
    table
}

/// Lists `conditions`, then each other label of `effects` that is no trait.
pub(super) fn list_suggested_labels(conditions: &[String], effects: &EffectTable) -> Vec<String> {
    let listed_labels: IndexSet<String> = conditions
        .iter()
        .map(|label| strings::fold_case(label))
        .collect();
    let mut labels = conditions.to_vec();
    for definition in effects.list_definitions() {
        let is_listed = listed_labels.contains(&strings::fold_case(&definition.label));
        if definition.rules.kind != EffectKind::Trait && !is_listed {
            labels.push(definition.label.clone());
        }
    }
    labels
}

fn build_all_changes(
    validator: &mut FormulaValidator<'_, '_>,
    label: &str,
    rules: &EffectRules,
) -> Vec<NumberChange> {
    let mut changes = build_changes(validator, &["effects", label], &rules.to_first_part());
    let also_path = ["effects", label, "also"];
    validator.check_length(&also_path, rules.also.len(), MAX_PARTS_PER_EFFECT);
    for part in rules.also.iter().take(MAX_PARTS_PER_EFFECT) {
        changes.extend(build_changes(validator, &also_path, part));
    }
    changes
}

fn check_label(validator: &mut FormulaValidator<'_, '_>, label: &str) {
    if label.is_empty() || label.trim() != label || label.chars().count() > MAX_NAME_CHARS {
        let message =
            format!("a label has 1 to {MAX_NAME_CHARS} characters, and no space at either end");
        validator
            .diagnostics
            .report_at_path(&["effects", label], message);
    }
}

fn check_values(validator: &mut FormulaValidator<'_, '_>, label: &str, rules: &EffectRules) {
    let build_path = |key| ["effects", label, key];
    validator.check_range(&build_path("value"), rules.value, 1..=MAX_STAT_MAGNITUDE);
    validator.check_range(
        &build_path("fades"),
        Some(rules.fades),
        0..=MAX_STAT_MAGNITUDE,
    );
    if let Some(key) = &rules.value_stat {
        validator.require_stat(&build_path("value_stat"), key);
    }
    let duration = match &rules.lasts {
        Some(
            UsualDuration::Rounds(formula)
            | UsualDuration::Minutes(formula)
            | UsualDuration::Hours(formula),
        ) => Some(formula),
        Some(UsualDuration::NextTurn) | None => None,
    };
    validator.check_formula(&build_path("lasts"), duration, ROLLED_SCOPE);
    validator.check_formula(&build_path("damage"), rules.damage.as_ref(), ROLLED_SCOPE);
    validator.check_formula(&build_path("temp"), rules.temp.as_ref(), ROLLED_SCOPE);
    validator.check_formula(
        &build_path("kills_at"),
        rules.kills_at.as_ref(),
        CONSTANT_SCOPE,
    );
    validator.check_formula(
        &build_path("dying_limit"),
        rules.dying_limit.as_ref(),
        CONSTANT_SCOPE,
    );
    validator.check_length(
        &build_path("resists"),
        rules.resists.len(),
        MAX_DAMAGE_TYPES,
    );
    validator.check_length(&build_path("immune"), rules.immune.len(), MAX_DAMAGE_TYPES);
}

fn check_references(validator: &mut FormulaValidator<'_, '_>, label: &str, rules: &EffectRules) {
    let effects = &validator.file.effects;
    let references = [
        ("implies", &rules.implies),
        ("replaces", &rules.replaces),
        ("dispels", &rules.dispels),
    ];
    for (key, other_labels) in references {
        let path = ["effects", label, key];
        validator.check_length(&path, other_labels.len(), MAX_PARTS_PER_EFFECT);
        for other_label in other_labels {
            validator.require_effect(&path, other_label);
            if other_label == label && key != "implies" {
                let message = format!("`{label}` cannot be in its own `{key}`");
                validator.diagnostics.report_at_path(&path, message);
            }
        }
    }
    for other_label in rules.replaces.iter().take(MAX_PARTS_PER_EFFECT) {
        let is_mutual = effects
            .get(other_label)
            .is_some_and(|other| other.replaces.iter().any(|name| name == label));
        if is_mutual && other_label != label {
            let message =
                format!("`{label}` and `{other_label}` replace each other, so neither would count");
            validator
                .diagnostics
                .report_at_path(&["effects", label, "replaces"], message);
        }
    }

    let implied_labels = list_implied_labels(effects, rules);
    let message = if implied_labels.contains(label) {
        format!("`{label}` implies itself, directly or through other effects")
    } else if implied_labels.len() > MAX_PARTS_PER_EFFECT {
        format!("an effect implies at most {MAX_PARTS_PER_EFFECT} others, directly or not")
    } else {
        return;
    };
    validator
        .diagnostics
        .report_at_path(&["effects", label, "implies"], message);
}

/// Lists the labels that `rules` implies, directly or not. Stops once there are too many.
fn list_implied_labels<'a>(
    effects: &'a IndexMap<String, EffectRules>,
    rules: &'a EffectRules,
) -> IndexSet<&'a str> {
    let list_direct_labels = |rules: &'a EffectRules| {
        rules
            .implies
            .iter()
            .take(MAX_PARTS_PER_EFFECT)
            .map(String::as_str)
    };
    let mut labels: IndexSet<&str> = list_direct_labels(rules).collect();
    for index in 0..MAX_PARTS_PER_EFFECT {
        if let Some(implied) = labels
            .get_index(index)
            .and_then(|label| effects.get(*label))
        {
            labels.extend(list_direct_labels(implied));
        }
    }
    labels
}

fn check_turn_table(validator: &mut FormulaValidator<'_, '_>, label: &str, rows: &[TurnTableRow]) {
    let Some(last_row) = rows.last() else {
        return;
    };
    let is_ascending = rows.is_sorted_by(|first, second| first.up_to < second.up_to);
    let has_invalid_row = rows
        .iter()
        .any(|row| row.up_to == 0 || row.result.is_empty());
    if !is_ascending
        || has_invalid_row
        || !(MIN_TABLE_SIDES..=MAX_DIE_SIDES).contains(&last_row.up_to)
    {
        let message = format!(
            "each row needs a `result` and a higher `up_to` than the row before; \
             the last is {MIN_TABLE_SIDES} to {MAX_DIE_SIDES}"
        );
        validator
            .diagnostics
            .report_at_path(&["effects", label, "turn_table"], message);
    }
}
