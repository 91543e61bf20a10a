//! Validating the tables for abilities, saves, checks, damage, falling and time.

use super::formulas::{FormulaScope, FormulaValidator};
use super::number_changes::{is_common_target, resolve_targets};
use crate::limits::{MAX_DAMAGE_TYPES, MAX_SAVES, MAX_SKILLS};
use crate::rules::ability::{Ability, MODIFIER_SUFFIX, SCORE_VARIABLE};
use crate::rules::combat_rules::CombatRules;
use crate::rules::modifier_set::MAX_HP_VARIABLE;
use crate::rules::number_change::Target;
use crate::rules::schema::{AbilityFile, DyingRule, FallingRules, RestRules, SaveRules, TimeRules};
use crate::rules::stat::MAX_STAT_MAGNITUDE;
use crate::strings;

const STAT_SCOPE: FormulaScope = FormulaScope::without_dice(&[]);
const DAMAGE_SCOPE: FormulaScope = FormulaScope::without_dice(&["damage"]);
const FALLING_SCOPE: FormulaScope = FormulaScope::without_dice(&["hp", MAX_HP_VARIABLE, "dying"]);

/// A round lasts at least a second.
const MAX_ROUNDS_PER_MINUTE: i32 = 60;

/// The kinds of check that exist in every game.
const BUILT_IN_CHECK_KINDS: [&str; 3] = ["concentration", "flat", "recharge"];

pub(super) fn build_abilities(validator: &mut FormulaValidator<'_, '_>) -> Vec<Ability> {
    let definitions = &validator.file.abilities;
    validator.check_length(&["abilities"], definitions.len(), MAX_SAVES);
    definitions
        .iter()
        .take(MAX_SAVES)
        .map(|(key, definition)| build_ability(validator, key, definition))
        .collect()
}

fn build_ability(
    validator: &mut FormulaValidator<'_, '_>,
    key: &str,
    definition: &AbilityFile,
) -> Ability {
    let build_path = |name| ["abilities", key, name];
    require_number_stat(validator, &["abilities", key], key);
    if let Some(formula) = &definition.modifier
        && (formula.has_dice() || formula.list_variables().any(|name| name != SCORE_VARIABLE))
    {
        let message =
            format!("an ability's `modifier` can use only `{SCORE_VARIABLE}`, and no dice");
        validator
            .diagnostics
            .report_at_path(&build_path("modifier"), message);
    }
    let range = -MAX_STAT_MAGNITUDE..=MAX_STAT_MAGNITUDE;
    validator.check_range(
        &build_path("modifier_up_to"),
        definition.modifier_up_to,
        range,
    );
    validator.check_formula(
        &build_path("hp_per_point"),
        definition.hp_per_point.as_ref(),
        STAT_SCOPE,
    );

    let is_movable = |target| {
        matches!(
            target,
            Target::ArmorClass | Target::Attack(_) | Target::Damage(_)
        )
    };
    let mut targets = Vec::new();
    for name in &definition.moves {
        for target in resolve_targets(validator, &build_path("moves"), name, is_movable) {
            if !targets.contains(&target) {
                targets.push(target);
            }
        }
    }
    for (index, save) in validator.file.saves.values().enumerate() {
        if save.ability.as_deref() == Some(key) {
            targets.push(Target::Save(index));
        }
    }
    targets.extend(
        validator
            .file
            .abilities
            .get_index_of(key)
            .map(Target::AbilityChecks),
    );
    Ability {
        key: key.into(),
        modifier_key: format!("{key}{MODIFIER_SUFFIX}"),
        modifier_formula: definition.modifier.as_deref().cloned(),
        max_direct_modifier: definition.modifier_up_to,
        targets,
        hp_per_point: definition.hp_per_point.as_deref().cloned(),
        dodge_type: definition.dodge.as_deref().map(strings::fold_case),
    }
}

/// Reports an error unless `key` is a stat that effects can name without ambiguity.
fn require_number_stat(validator: &mut FormulaValidator<'_, '_>, path: &[&str], key: &str) {
    validator.require_stat(path, key);
    if is_common_target(key) {
        let message = format!("`{key}` already names a number that effects change");
        validator.diagnostics.report_at_path(path, message);
    }
}

pub(super) fn build_combat_rules(validator: &mut FormulaValidator<'_, '_>) -> CombatRules {
    let file = validator.file;
    validator.check_length(&["saves"], file.saves.len(), MAX_SAVES);
    for (kind, save) in file.saves.iter().take(MAX_SAVES) {
        check_save(validator, kind, save);
    }
    let margin_path = ["checks", "critical_margin"];
    validator.check_range(
        &margin_path,
        file.checks.critical_margin,
        1..=MAX_STAT_MAGNITUDE,
    );
    let min_damage = file.attacks.as_ref().map(|attacks| attacks.min_damage);
    validator.check_range(
        &["attacks", "min_damage"],
        min_damage,
        0..=MAX_STAT_MAGNITUDE,
    );
    check_skills(validator);
    check_concentration(validator);
    check_damage(validator);
    if let Some(falling) = &file.falling {
        check_falling_values(validator, falling);
        check_falling_conflicts(validator, falling);
    }
    if let Some(time) = &file.time {
        check_time(validator, time);
    }

    let mut saves = file.saves.clone();
    for (kind, save) in &mut saves {
        if save.label.is_empty() {
            save.label.clone_from(kind);
        }
    }
    CombatRules {
        saves,
        skills: file.skills.clone(),
        checks: file.checks.clone(),
        concentration: file.concentration.clone(),
        attacks: file.attacks.clone(),
        damage: file.damage.clone(),
        falling: file.falling.clone(),
        time: file.time.clone(),
    }
}

/// Reports an error unless `kind` is one word, and no built-in kind of check.
fn check_kind_name(validator: &mut FormulaValidator<'_, '_>, path: &[&str], kind: &str) {
    let is_word = kind.starts_with(|character: char| character.is_ascii_lowercase())
        && kind
            .chars()
            .all(|character| matches!(character, 'a'..='z' | '0'..='9' | '-'));
    let reason = if !is_word {
        "use small letters, digits and -"
    } else if BUILT_IN_CHECK_KINDS.contains(&kind) {
        "ondeck uses it already"
    } else {
        return;
    };
    let message = format!("`{kind}` cannot be the name of a check: {reason}");
    validator.diagnostics.report_at_path(path, message);
}

fn check_skills(validator: &mut FormulaValidator<'_, '_>) {
    let file = validator.file;
    validator.check_length(&["skills"], file.skills.len(), MAX_SKILLS);
    for (name, ability_key) in file.skills.iter().take(MAX_SKILLS) {
        if !file.abilities.contains_key(ability_key) {
            let message = format!("`{ability_key}` is not in `[abilities]`");
            validator
                .diagnostics
                .report_at_path(&["skills", name], message);
        }
    }
}

fn check_save(validator: &mut FormulaValidator<'_, '_>, kind: &str, save: &SaveRules) {
    let file = validator.file;
    check_kind_name(validator, &["saves", kind], kind);
    let stat_path = ["saves", kind, "stat"];
    let use_count = file
        .saves
        .values()
        .filter(|other| other.stat == save.stat)
        .count();
    if save.stat.is_empty() {
        let message = format!("`{kind}` needs `stat`, the key in [stats] that holds its bonus");
        validator.diagnostics.report_at_path(&stat_path, message);
    } else if use_count > 1 || file.abilities.contains_key(&save.stat) {
        let message = format!("`{}` holds another save or a score already", save.stat);
        validator.diagnostics.report_at_path(&stat_path, message);
    } else {
        require_number_stat(validator, &stat_path, &save.stat);
    }
    if let Some(ability) = &save.ability {
        validator.require_key(
            &["saves", kind, "ability"],
            ability,
            "abilities",
            file.abilities.keys(),
        );
    } else if save.from_score {
        let path = ["saves", kind, "from_score"];
        validator
            .diagnostics
            .report_at_path(&path, "`from_score` needs `ability`");
    }
}

fn check_concentration(validator: &mut FormulaValidator<'_, '_>) {
    let rules = &validator.file.concentration;
    validator.check_formula(&["concentration", "dc"], rules.dc.as_ref(), DAMAGE_SCOPE);
    validator.check_formula(
        &["concentration", "ongoing_dc"],
        rules.ongoing_dc.as_ref(),
        DAMAGE_SCOPE,
    );
    validator.check_formula(
        &["concentration", "bonus"],
        rules.bonus.as_ref(),
        STAT_SCOPE,
    );
    if let Some(kind) = &rules.save {
        validator.require_save(&["concentration", "save"], kind);
    }
    let has_other_keys =
        rules.ongoing_dc.is_some() || rules.save.is_some() || rules.bonus.is_some();
    if rules.save.is_some() && rules.bonus.is_some() {
        let message = "concentration has a `save` or a `bonus`, not both";
        validator
            .diagnostics
            .report_at_path(&["concentration", "bonus"], message);
    } else if rules.dc.is_none() && has_other_keys {
        let message = "[concentration] needs `dc`, such as dc = \"10 + damage\"";
        validator
            .diagnostics
            .report_at_path(&["concentration"], message);
    }
}

fn check_damage(validator: &mut FormulaValidator<'_, '_>) {
    let rules = &validator.file.damage;
    validator.check_formula(
        &["damage", "vulnerable"],
        rules.vulnerable.as_ref(),
        DAMAGE_SCOPE,
    );
    validator.check_range(
        &["damage", "ongoing_dc"],
        rules.ongoing_dc,
        1..=MAX_STAT_MAGNITUDE,
    );
    validator.check_length(
        &["damage", "ignores_dr"],
        rules.ignores_dr.len(),
        MAX_DAMAGE_TYPES,
    );
    validator.check_length(
        &["damage", "counts_as"],
        rules.counts_as.len(),
        MAX_DAMAGE_TYPES,
    );
    for (damage_type, other_types) in &rules.counts_as {
        validator.check_length(
            &["damage", "counts_as", damage_type],
            other_types.len(),
            MAX_DAMAGE_TYPES,
        );
    }
    for kind in &rules.evasion {
        validator.require_save(&["damage", "evasion"], kind);
    }
    let mut defences = rules.defences.iter().enumerate();
    if defences.any(|(index, defence)| rules.defences[..index].contains(defence)) {
        let message = "each of the `defences` applies once; list none twice";
        validator
            .diagnostics
            .report_at_path(&["damage", "defences"], message);
    }
}

fn check_falling_values(validator: &mut FormulaValidator<'_, '_>, rules: &FallingRules) {
    let formulas = [
        ("dead_at", &rules.dead_at),
        ("lethal_damage", &rules.lethal_damage),
        ("lethal_overflow", &rules.lethal_overflow),
        ("dc", &rules.dc),
        ("bonus", &rules.bonus),
        ("limit", &rules.limit),
        ("successes", &rules.successes),
    ];
    for (key, formula) in formulas {
        validator.check_formula(&["falling", key], formula.as_ref(), FALLING_SCOPE);
    }
    validator.check_range(
        &["falling", "knockout_hp"],
        Some(rules.knockout_hp),
        0..=MAX_STAT_MAGNITUDE,
    );
    if let Some(kind) = &rules.check {
        check_kind_name(validator, &["falling", "check"], kind);
    }
    let labels: [(&[&str], &Option<String>); 4] = [
        (&["falling", "wounded"], &rules.wounded),
        (&["falling", "effects", "disabled"], &rules.effects.disabled),
        (
            &["falling", "effects", "staggered"],
            &rules.effects.staggered,
        ),
        (
            &["falling", "effects", "unconscious"],
            &rules.effects.unconscious,
        ),
    ];
    for (path, label) in labels {
        if let Some(label) = label {
            validator.require_effect(path, label);
        }
    }
}

fn check_falling_conflicts(validator: &mut FormulaValidator<'_, '_>, rules: &FallingRules) {
    let mut report = |key, message| {
        validator
            .diagnostics
            .report_at_path(&["falling", key], message)
    };
    if rules.dying != DyingRule::HitPoints && rules.limit.is_none() {
        report(
            "dying",
            "this way of dying needs `limit`, at which a PC dies",
        );
    }
    if rules.dying == DyingRule::DeathSaves && rules.successes.is_none() {
        report(
            "dying",
            "death saves need `successes`, at which a PC is stable",
        );
    }
    if rules.dying == DyingRule::HitPoints && rules.check.is_some() && !rules.below_zero {
        report(
            "below_zero",
            "a failed check costs a hit point, which needs `below_zero`; or choose another `dying`",
        );
    }
    if rules.disabled_at_zero && !rules.below_zero {
        report(
            "below_zero",
            "`disabled_at_zero` needs `below_zero`, or nobody could fall",
        );
    }
}

fn check_time(validator: &mut FormulaValidator<'_, '_>, rules: &TimeRules) {
    let round_count = rules
        .rounds_per_minute
        .map(|count| i32::try_from(count).unwrap_or(i32::MAX));
    validator.check_range(
        &["time", "rounds_per_minute"],
        round_count,
        1..=MAX_ROUNDS_PER_MINUTE,
    );
    validator.check_formula(
        &["time", "nonlethal_per_hour"],
        rules.nonlethal_per_hour.as_ref(),
        STAT_SCOPE,
    );
    validator.check_formula(
        &["time", "wakes_after_hours"],
        rules.wakes_after_hours.as_ref(),
        FormulaScope::with_dice(&[]),
    );
    check_rest(validator, "short_rest", &rules.short_rest);
    check_rest(validator, "long_rest", &rules.long_rest);
}

fn check_rest(validator: &mut FormulaValidator<'_, '_>, rest_key: &str, rules: &RestRules) {
    let build_path = |key| ["time", rest_key, key];
    validator.check_formula(
        &build_path("heals"),
        rules.heals.as_ref(),
        FormulaScope::with_dice(&[MAX_HP_VARIABLE]),
    );
    let label_lists = [
        ("ends", &rules.ends),
        ("ends_if_unhurt", &rules.ends_if_unhurt),
        ("reduces", &rules.reduces),
    ];
    for (key, labels) in label_lists {
        for label in labels {
            validator.require_effect(&build_path(key), label);
        }
    }
    for (old_label, new_label) in &rules.turns_into {
        validator.require_effect(&build_path("turns_into"), old_label);
        validator.require_effect(&build_path("turns_into"), new_label);
    }
}
