//! Validating the `[encounters]` table.

use std::collections::BTreeMap;
use std::mem::discriminant;

use super::formulas::FormulaValidator;
use crate::limits::{MAX_COMBATANTS, MAX_DIFFICULTIES};
use crate::rules::challenge_rating::ChallengeRating;
use crate::rules::encounter_rules::{
    BudgetRule, DEFAULT_RATING_LABEL, DifficultyRule, EncounterRules,
};
use crate::rules::schema::{DifficultyFile, EncountersFile};

const TABLE_NAME: &str = "encounters";
const DEFAULT_LEVEL_KEY: &str = "level";

pub(super) fn build_encounter_rules(
    validator: &mut FormulaValidator<'_, '_>,
) -> Option<EncounterRules> {
    let file = validator.file.encounters.as_ref()?;
    let level_key = file.level.as_deref().unwrap_or(DEFAULT_LEVEL_KEY);
    validator.require_stat(&[TABLE_NAME, "level"], level_key);
    if file.party_size.is_some_and(|size| !is_party_size(size)) {
        let message = format!("`party_size` is 1 to {MAX_COMBATANTS}");
        report_error(validator, &["party_size"], &message);
    }
    Some(EncounterRules {
        rating_label: file
            .rating
            .as_deref()
            .unwrap_or(DEFAULT_RATING_LABEL)
            .into(),
        level_key: level_key.into(),
        xp_by_rating: build_xp_table(validator, file),
        is_relative: file.relative,
        standard_party_size: file.party_size,
        level_adjustments: build_level_adjustments(validator, file),
        difficulties: build_difficulties(validator, file),
        note: file.note.clone(),
    })
}

fn build_xp_table(
    validator: &mut FormulaValidator<'_, '_>,
    file: &EncountersFile,
) -> BTreeMap<ChallengeRating, u32> {
    if file.xp.is_empty() {
        let message = "[encounters] needs `xp`, such as { \"1/2\" = 100, 1 = 200 }";
        report_error(validator, &["xp"], message);
    }
    let mut xp_by_rating = BTreeMap::new();
    for (key, &xp) in &file.xp {
        match key.parse::<ChallengeRating>() {
            Ok(rating) if xp_by_rating.insert(rating, xp).is_none() => {}
            Ok(rating) => {
                let message = format!("`xp` has {rating} twice");
                report_error(validator, &["xp", key], &message);
            }
            Err(error) => report_error(validator, &["xp", key], &error.to_string()),
        }
    }
    if !xp_by_rating.values().is_sorted() {
        let message = "a higher rating cannot be worth less XP than a lower one";
        report_error(validator, &["xp"], message);
    }
    xp_by_rating
}

fn build_level_adjustments(
    validator: &mut FormulaValidator<'_, '_>,
    file: &EncountersFile,
) -> BTreeMap<u32, i32> {
    let mut adjustments = BTreeMap::new();
    for (key, &levels) in &file.level_by_size {
        match key.parse() {
            Ok(size) if is_party_size(size) => {
                adjustments.insert(size, levels);
            }
            _ => {
                let message = format!("a party's size is 1 to {MAX_COMBATANTS}, not `{key}`");
                report_error(validator, &["level_by_size", key], &message);
            }
        }
    }
    adjustments
}

fn build_difficulties(
    validator: &mut FormulaValidator<'_, '_>,
    file: &EncountersFile,
) -> Vec<DifficultyRule> {
    let path = [TABLE_NAME, "difficulties"];
    validator.check_length(&path, file.difficulties.len(), MAX_DIFFICULTIES);
    let mut rules: Vec<DifficultyRule> = Vec::new();
    for (label, difficulty) in file.difficulties.iter().take(MAX_DIFFICULTIES) {
        let result = build_budget_rule(file, difficulty).and_then(|budget| match rules.first() {
            Some(first) if discriminant(&first.budget) != discriminant(&budget) => {
                Err("all difficulties use the same one of `by_level`, `budget` and `steps`")
            }
            _ => Ok(budget),
        });
        match result {
            Ok(budget) => rules.push(DifficultyRule {
                label: label.clone(),
                budget,
            }),
            Err(message) => report_error(validator, &["difficulties", label], message),
        }
    }
    rules
}

fn build_budget_rule(
    file: &EncountersFile,
    difficulty: &DifficultyFile,
) -> Result<BudgetRule, &'static str> {
    if difficulty.per_character.is_some() && difficulty.budget.is_none() {
        return Err("`per_character` needs `budget`");
    }
    match (&difficulty.by_level, difficulty.budget, difficulty.steps) {
        (Some(xp_by_level), None, None) => Ok(BudgetRule::ByLevel(xp_by_level.clone())),
        (None, Some(_), None) if file.party_size.is_none() => {
            Err("`budget` needs `party_size` in [encounters]")
        }
        (None, Some(base), None) => Ok(BudgetRule::BySize {
            base,
            per_character: difficulty.per_character.unwrap_or(0),
        }),
        (None, None, Some(_)) if file.relative => Err("`steps` cannot be used with `relative`"),
        (None, None, Some(steps)) => Ok(BudgetRule::RatingSteps(steps)),
        _ => Err("a difficulty has exactly one of `by_level`, `budget` and `steps`"),
    }
}

fn is_party_size(size: u32) -> bool {
    usize::try_from(size).is_ok_and(|size| (1..=MAX_COMBATANTS).contains(&size))
}

/// Reports `message` at `keys`, a path inside the table.
fn report_error(validator: &mut FormulaValidator<'_, '_>, keys: &[&str], message: &str) {
    let path = [&[TABLE_NAME], keys].concat();
    validator.diagnostics.report_at_path(&path, message);
}
