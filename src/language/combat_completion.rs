//! The completions of the commands that run a turn: damage, effects and checks.

use indexmap::IndexSet;
use strum::VariantArray;

use super::checks::parse_save_kind;
use super::effect::list_effect_keys;
use super::hit_points::list_damage_keys;
use super::parser::CommandParser;
use crate::encounter::{CheckOutcome, Life, Visibility};
use crate::rules::Ruleset;
use crate::syntax::CommandKind;
use crate::syntax::keywords::{self, DamageKey, EffectKey, TurnBoundary};
use crate::view::{GmRow, GmView};

impl CommandParser<'_> {
    pub(super) fn list_damage_arguments(&self, arguments: &[String]) -> Vec<String> {
        if self.has_only_names(arguments) {
            return self.list_combatant_names();
        }
        to_key_prefixes(list_damage_keys(self.get_rules()))
    }

    pub(super) fn list_effect_arguments(&self, arguments: &[String]) -> Vec<String> {
        let rules = self.get_rules();
        // A label such as "Fire" can also abbreviate a name.
        let has_label = arguments
            .iter()
            .skip(1)
            .any(|token| rules.find_effect(token).is_some());
        if has_label || !self.has_only_names(&arguments[1..]) {
            return to_key_prefixes(list_effect_keys(rules));
        }
        let mut values = rules.list_conditions().to_vec();
        values.extend(self.list_other_names(arguments));
        values
    }

    pub(super) fn list_clear_arguments(&self, arguments: &[String]) -> Vec<String> {
        let (target_ids, None) = self.resolve_leading_names(arguments) else {
            return Vec::new();
        };
        let mut values = IndexSet::new();
        for target_id in target_ids {
            let effects = self.encounter.list_effects(target_id, Visibility::All);
            values.extend(effects.map(|effect| effect.label.to_string()));
        }
        values.extend(self.list_other_names(arguments));
        values.into_iter().collect()
    }

    pub(super) fn list_ask_arguments(&self, arguments: &[String]) -> Vec<String> {
        let rules = self.get_rules();
        let saves = &rules.get_combat_rules().saves;
        if let [_, .., last_token] = arguments
            && (saves.contains_key(last_token) || !self.has_only_names(arguments))
        {
            let has_save = parse_save_kind(rules, last_token).is_ok();
            return to_key_prefixes(has_save.then_some(keywords::ASK_DC));
        }
        let mut values: Vec<String> = saves.keys().cloned().collect();
        values.extend(self.list_other_names(arguments));
        values
    }

    pub(super) fn list_damage_key_values(&self, key: DamageKey) -> Vec<String> {
        match key {
            DamageKey::Type => self.get_rules().get_combat_rules().damage.types.clone(),
            DamageKey::Plus => Vec::new(),
            DamageKey::Half => self.list_combatant_names(),
            DamageKey::Save => list_save_prefixes(self.get_rules()),
            DamageKey::Crit => to_strings(["yes", "no"]),
        }
    }

    pub(super) fn list_effect_key_values(&self, key: EffectKey) -> Vec<String> {
        match key {
            EffectKey::Until => self.list_turn_boundaries(),
            EffectKey::From => self.list_combatant_names(),
            EffectKey::Save => list_save_prefixes(self.get_rules()),
            EffectKey::Concentration | EffectKey::Hidden => to_strings(["yes", "no"]),
            EffectKey::Rounds
            | EffectKey::Minutes
            | EffectKey::Hours
            | EffectKey::Value
            | EffectKey::Damage
            | EffectKey::Heal => Vec::new(),
        }
    }

    pub(super) fn list_combatant_names(&self) -> Vec<String> {
        self.list_other_names(&[])
    }

    /// Lists the names of the combatants that `arguments` do not name.
    fn list_other_names(&self, arguments: &[String]) -> Vec<String> {
        let (named_ids, _) = self.resolve_leading_names(arguments);
        self.list_visible_combatants()
            .filter(|(combatant_id, _)| !named_ids.contains(combatant_id))
            .map(|(_, combatant)| combatant.name.clone())
            .collect()
    }

    fn has_only_names(&self, arguments: &[String]) -> bool {
        let (_, name_error) = self.resolve_leading_names(arguments);
        name_error.is_none()
    }

    fn list_turn_boundaries(&self) -> Vec<String> {
        let mut values = Vec::new();
        for boundary in TurnBoundary::VARIANTS {
            for (_, combatant) in self.list_visible_combatants() {
                values.push(format!("{boundary}:{}", combatant.name));
            }
        }
        values
    }
}

/// Lists the combatants that can be the first argument of `kind`. Returns `None` unless `kind` is
/// `check`, `attack`, `use` or `stabilize`.
pub(super) fn list_subject_names(kind: CommandKind, view: &GmView) -> Option<Vec<String>> {
    let checks = &view.fight.checks;
    let is_subject: &dyn Fn(&GmRow) -> bool = match kind {
        CommandKind::Check => &|row| checks.iter().any(|check| check.id == row.id),
        CommandKind::Attack => &|row| !row.attacks.is_empty(),
        CommandKind::Use => &|row| !row.counters.is_empty(),
        CommandKind::Stabilize => &|row| row.life == Some(Life::Dying),
        _ => return None,
    };
    let rows = view
        .order
        .iter()
        .filter(|row| row.turn == 1 && is_subject(row));
    Some(rows.map(|row| row.name.clone()).collect())
}

pub(super) fn list_check_answers(rules: &Ruleset) -> Vec<String> {
    let mut outcomes = vec![CheckOutcome::Pass, CheckOutcome::Fail];
    if rules.get_combat_rules().checks.critical_margin.is_some() {
        outcomes.extend([CheckOutcome::CriticalPass, CheckOutcome::CriticalFail]);
    }
    let mut answers = to_key_prefixes([keywords::ROLL_TOTAL]);
    answers.extend(outcomes.iter().map(ToString::to_string));
    answers.push(keywords::CHECK_SKIP.into());
    answers
}

fn list_save_prefixes(rules: &Ruleset) -> Vec<String> {
    let kinds = rules.get_combat_rules().saves.keys();
    kinds.map(|kind| format!("{kind}:")).collect()
}

pub(super) fn to_strings<'a>(values: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    values.into_iter().map(Into::into).collect()
}

pub(super) fn to_key_prefixes<'a>(keys: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    keys.into_iter().map(|key| format!("{key}=")).collect()
}
