//! Validating the keys of an `[effects]` entry that change numbers.

use indexmap::IndexMap;

use super::formulas::{FormulaScope, FormulaValidator};
use crate::dice::Formula;
use crate::limits::MAX_SAVES;
use crate::rules::effects::VALUE_VARIABLE;
use crate::rules::modifier_set::MAX_HP_VARIABLE;
use crate::rules::modifier_term::UNTYPED;
use crate::rules::number_change::{AttackRange, NumberChange, Operation, Target};
use crate::rules::schema::{EffectPart, RuleFormula};
use crate::strings;

const MELEE_ATTACK: Target = Target::Attack(AttackRange::Melee);
const RANGED_ATTACK: Target = Target::Attack(AttackRange::Ranged);
const MELEE_DAMAGE: Target = Target::Damage(AttackRange::Melee);
const RANGED_DAMAGE: Target = Target::Damage(AttackRange::Ranged);

/// What follows an ability's key in the name of its checks, as in `dex-checks`.
const CHECKS_SUFFIX: &str = "-checks";

/// The numbers that every ruleset has, by name.
const COMMON_TARGETS: [(&str, &[Target]); 13] = [
    ("ac", &[Target::ArmorClass]),
    ("attack", &[MELEE_ATTACK, RANGED_ATTACK]),
    ("melee", &[MELEE_ATTACK]),
    ("ranged", &[RANGED_ATTACK]),
    ("damage", &[MELEE_DAMAGE, RANGED_DAMAGE]),
    ("melee-damage", &[MELEE_DAMAGE]),
    ("ranged-damage", &[RANGED_DAMAGE]),
    ("saves", &[Target::AllSaves]),
    ("checks", &[Target::AllChecks]),
    ("dcs", &[Target::Dcs]),
    ("initiative", &[Target::Initiative]),
    ("hp", &[Target::HitPoints]),
    ("max-hp", &[Target::MaxHitPoints]),
];

/// Returns whether a key can name a number.
pub(super) type TargetFilter = fn(Target) -> bool;

/// Returns whether `name` is a number that every ruleset has.
pub(super) fn is_common_target(name: &str) -> bool {
    COMMON_TARGETS
        .iter()
        .any(|(common_name, _)| *common_name == name)
}

/// Resolves `name` to the numbers that it stands for, or reports that `filter` rejects it.
pub(super) fn resolve_targets(
    validator: &mut FormulaValidator<'_, '_>,
    path: &[&str],
    name: &str,
    filter: TargetFilter,
) -> Vec<Target> {
    let file = validator.file;
    let common_targets = COMMON_TARGETS
        .iter()
        .flat_map(|(name, targets)| targets.iter().map(|target| (*name, *target)));
    let saves = file
        .saves
        .values()
        .take(MAX_SAVES)
        .enumerate()
        .map(|(index, save)| (save.stat.as_str(), Target::Save(index)));
    let scores = file
        .abilities
        .keys()
        .take(MAX_SAVES)
        .enumerate()
        .map(|(index, key)| (key.as_str(), Target::Score(index)));
    let check_names: Vec<String> = scores
        .clone()
        .map(|(key, _)| format!("{key}{CHECKS_SUFFIX}"))
        .collect();
    let checks = check_names
        .iter()
        .enumerate()
        .map(|(index, name)| (name.as_str(), Target::AbilityChecks(index)));
    let candidates = common_targets
        .chain(saves)
        .chain(scores)
        .chain(checks)
        .filter(|(_, target)| filter(*target));
    let targets: Vec<Target> = candidates
        .clone()
        .filter_map(|(candidate, target)| (candidate == name).then_some(target))
        .collect();
    if targets.is_empty() && !validator.diagnostics.is_full() {
        let mut known_names: Vec<&str> = candidates.map(|(name, _)| name).collect();
        known_names.dedup();
        let mut advice = strings::format_suggestions(name, known_names.iter().copied());
        if advice.is_empty() {
            advice = format!(", only: {}", known_names.join(", "));
        }
        let message = format!("there is no number `{name}` here{advice}");
        validator.diagnostics.report_at_path(path, message);
    }
    targets
}

/// Builds the changes of `part`. `path` locates it: the effect, or the effect's `also`.
pub(super) fn build_changes(
    validator: &mut FormulaValidator<'_, '_>,
    path: &[&str],
    part: &EffectPart,
) -> Vec<NumberChange> {
    let is_armor_class: TargetFilter = |target| target == Target::ArmorClass;
    let is_settable: TargetFilter =
        |target| matches!(target, Target::ArmorClass | Target::Score(_));
    let is_save: TargetFilter = |target| matches!(target, Target::AllSaves | Target::Save(_));
    let is_d20_roll: TargetFilter = |target| {
        matches!(
            target,
            Target::Attack(_)
                | Target::AllSaves
                | Target::Save(_)
                | Target::AllChecks
                | Target::AbilityChecks(_)
                | Target::Initiative
        )
    };

    let mut builder = ChangeBuilder {
        validator,
        path,
        part,
        changes: Vec::new(),
    };
    builder.add_formulas("adds", &part.adds, |_| true, Operation::Add);
    builder.add_formulas("sets", &part.sets, is_settable, Operation::Set);
    builder.add_formulas("base", &part.base, is_armor_class, Operation::RaiseBase);
    builder.add_formulas(
        "at_least",
        &part.at_least,
        is_armor_class,
        Operation::RaiseTotal,
    );
    builder.add_names(
        "advantage",
        &part.advantage,
        is_d20_roll,
        &Operation::Advantage,
    );
    builder.add_names(
        "disadvantage",
        &part.disadvantage,
        is_d20_roll,
        &Operation::Disadvantage,
    );
    builder.add_names("fails", &part.fails, is_save, &Operation::Fail);
    if part.flat_footed {
        builder.add_change(Target::ArmorClass, Operation::FlatFooted);
    }
    for (name, note) in &part.notes {
        builder.add_names(
            "notes",
            std::slice::from_ref(name),
            |_| true,
            &Operation::Note(note.clone()),
        );
    }
    builder.changes
}

struct ChangeBuilder<'a, 'file, 'text> {
    validator: &'a mut FormulaValidator<'file, 'text>,
    path: &'a [&'a str],
    part: &'a EffectPart,
    changes: Vec<NumberChange>,
}

impl ChangeBuilder<'_, '_, '_> {
    fn add_formulas(
        &mut self,
        key: &str,
        formulas: &IndexMap<String, RuleFormula>,
        filter: TargetFilter,
        build_operation: fn(Formula) -> Operation,
    ) {
        for (name, formula) in formulas {
            let path = [self.path, &[key, name]].concat();
            for target in resolve_targets(self.validator, &path, name, filter) {
                self.validator
                    .check_formula(&path, Some(formula), get_formula_scope(target));
                self.add_change(target, build_operation(Formula::clone(formula)));
            }
        }
    }

    fn add_names(
        &mut self,
        key: &str,
        names: &[String],
        filter: TargetFilter,
        operation: &Operation,
    ) {
        for (index, name) in names.iter().enumerate() {
            let path = [self.path, &[key, name]].concat();
            if names[..index].contains(name) {
                let message = format!("`{name}` is in `{key}` twice");
                self.validator.diagnostics.report_at_path(&path, message);
            }
            if self.validator.diagnostics.is_full() {
                return;
            }
            for target in resolve_targets(self.validator, &path, name, filter) {
                self.add_change(target, operation.clone());
            }
        }
    }

    fn add_change(&mut self, target: Target, operation: Operation) {
        let bonus_type = self.part.bonus_type.as_deref().map(strings::fold_case);
        self.changes.push(NumberChange {
            target,
            operation,
            bonus_type: bonus_type.filter(|bonus_type| bonus_type != UNTYPED),
            circumstance: self.part.when.clone(),
            min_value: self.part.from_value,
        });
    }
}

fn get_formula_scope(target: Target) -> FormulaScope {
    match target {
        Target::Attack(_)
        | Target::Damage(_)
        | Target::AllSaves
        | Target::Save(_)
        | Target::AllChecks
        | Target::AbilityChecks(_) => FormulaScope::with_dice(&[VALUE_VARIABLE]),
        Target::HitPoints | Target::MaxHitPoints => {
            FormulaScope::without_dice(&[VALUE_VARIABLE, MAX_HP_VARIABLE])
        }
        Target::ArmorClass | Target::Score(_) | Target::Dcs | Target::Initiative => {
            FormulaScope::without_dice(&[VALUE_VARIABLE])
        }
    }
}
