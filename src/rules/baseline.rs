//! Recording what a printed AC or save includes, so that only later changes move it.
//!
//! A baseline is stored only while it differs from the sheet, and holds only what can move a
//! number.

use super::catalogue::EntryEffect;
use super::ruleset::Ruleset;
use super::sheet::{Baseline, Sheet};

/// A printed number that is stored outside the sheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PrintedNumber {
    Ac,
    /// The AC while flat-footed.
    FlatAc,
}

impl PrintedNumber {
    /// Returns the key of the number's baseline. Saved with fights: the keys are frozen.
    pub(super) fn get_key(self) -> &'static str {
        match self {
            Self::Ac => "ac",
            Self::FlatAc => "flat-ac",
        }
    }
}

/// Returns the part of `sheet` that can move a printed number.
pub(super) fn capture_baseline(ruleset: &Ruleset, sheet: &Sheet) -> Baseline {
    let mut baseline = Baseline::default();
    if ruleset.effects.is_empty() && ruleset.abilities.is_empty() {
        return baseline;
    }
    for name in sheet.list_entries() {
        if can_move_numbers(ruleset, name) {
            baseline.sources.entry_names.push(name.clone());
        }
    }
    for switch in &sheet.sources.toggled_switches {
        if can_move_numbers(ruleset, &switch.entry_name) {
            baseline.sources.toggled_switches.push(switch.clone());
        }
    }
    // The formulas of an entry can use any stat.
    let has_entries = !baseline.sources.entry_names.is_empty();
    for (key, value) in &sheet.stats {
        if is_ability_stat(ruleset, key) || (has_entries && !is_printed_stat(ruleset, key)) {
            baseline.stats.insert(key.clone(), *value);
        }
    }
    baseline
}

/// Updates the baselines of `sheet` after a group of edits that assigned `assigned_keys`.
///
/// `previous` is the result of [`capture_baseline`] before those edits.
pub(super) fn update_baselines(
    ruleset: &Ruleset,
    sheet: &mut Sheet,
    previous: &Baseline,
    assigned_keys: &[&str],
) {
    let current = capture_baseline(ruleset, sheet);
    if current == *previous && sheet.baselines.is_empty() {
        return;
    }
    let save_keys = ruleset.combat.saves.values().map(|save| save.stat.as_str());
    let mut printed_keys = vec![PrintedNumber::Ac.get_key(), PrintedNumber::FlatAc.get_key()];
    printed_keys.extend(save_keys.filter(|key| sheet.stats.contains_key(*key)));
    for key in printed_keys {
        let stored_baseline = sheet.baselines.remove(key);
        let mut baseline = stored_baseline.unwrap_or_else(|| previous.clone());
        adopt_new_scores(ruleset, &mut baseline, &current);
        if baseline != current {
            sheet.baselines.insert(key.into(), baseline);
        }
    }
    for key in assigned_keys {
        sheet.baselines.remove(*key);
    }
}

/// Makes `baseline` know the same scores as `current`: to give or unset one moves nothing.
fn adopt_new_scores(ruleset: &Ruleset, baseline: &mut Baseline, current: &Baseline) {
    baseline
        .stats
        .retain(|key, _| !is_ability_stat(ruleset, key) || current.stats.contains_key(key));
    for (key, value) in &current.stats {
        if is_ability_stat(ruleset, key) && !baseline.stats.contains_key(key) {
            baseline.stats.insert(key.clone(), *value);
        }
    }
}

fn can_move_numbers(ruleset: &Ruleset, name: &str) -> bool {
    let changes_score =
        |effect: &EntryEffect| matches!(effect, EntryEffect::Score(_) | EntryEffect::ScoreIs(_));
    ruleset.find_effect(name).is_some()
        || ruleset.find_entry(name).is_some_and(|entry| {
            !entry.replaces.is_empty()
                || entry
                    .effects
                    .iter()
                    .any(|effect| changes_score(&effect.effect))
        })
}

fn is_ability_stat(ruleset: &Ruleset, key: &str) -> bool {
    ruleset
        .abilities
        .iter()
        .any(|ability| ability.key == key || ability.modifier_key == key)
}

fn is_printed_stat(ruleset: &Ruleset, key: &str) -> bool {
    ruleset.get_printed_stat_key() == Some(key)
        || ruleset.combat.saves.values().any(|save| save.stat == key)
}
