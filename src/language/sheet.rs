//! Converts between a [`Sheet`] and the keys of `add`, for the modifier calculator.

use super::combatant_keys::{parse_edits, parse_removals};
use super::creature_format::format_stat_block;
use crate::creature::{EntrySwitch, StatBlock};
use crate::encounter::{CombatantEdit, Refusal};
use crate::rules::{Ruleset, Sheet, Side};
use crate::syntax::{format_key, format_switch_target, get_switch_key};

/// Returns `sheet` with the `add` keys in `tokens` applied. Keys that do not affect initiative,
/// such as `hp`, are validated and ignored.
///
/// # Errors
///
/// Fails if a token is invalid in `rules`, or if the resulting sheet is.
pub fn apply_keys_to_sheet(
    rules: &Ruleset,
    side: Side,
    sheet: &Sheet,
    tokens: &[String],
) -> Result<Sheet, Refusal> {
    apply_edits_to_sheet(rules, side, sheet, &parse_edits(rules, tokens)?)
}

/// Returns `sheet` with the `unset` keys in `tokens` applied.
///
/// # Errors
///
/// Fails if a token is invalid in `rules`, or names an entry or a bonus that `sheet` lacks.
pub fn unset_keys_on_sheet(
    rules: &Ruleset,
    side: Side,
    sheet: &Sheet,
    tokens: &[String],
) -> Result<Sheet, Refusal> {
    apply_edits_to_sheet(rules, side, sheet, &parse_removals(rules, tokens)?)
}

pub(super) fn apply_edits_to_sheet(
    rules: &Ruleset,
    side: Side,
    sheet: &Sheet,
    edits: &[CombatantEdit],
) -> Result<Sheet, Refusal> {
    let sheet_edits = edits.iter().filter_map(|edit| match edit {
        CombatantEdit::Sheet(sheet_edit) => Some(sheet_edit),
        _ => None,
    });
    Ok(sheet.edited(rules, side, sheet_edits)?)
}

/// Formats the entries, switches, bonuses and fixed position of `sheet` as the keys of `add`.
pub fn format_modifier_sources(rules: &Ruleset, sheet: &Sheet) -> String {
    format_stat_block(&capture_modifier_sources(rules, sheet))
}

/// Formats the key that sets the switch at the 0-based `switch_index` of an entry to `is_enabled`.
pub fn format_switch(entry_name: &str, switch_index: usize, is_enabled: bool) -> String {
    let target = format_switch_target(entry_name, Some(switch_index + 1));
    format_key(get_switch_key(is_enabled), target)
}

/// Copies all of `sheet` except its stats. Omits the entries that `rules` lacks, and the switches
/// that are in their default state.
pub(super) fn capture_modifier_sources(rules: &Ruleset, sheet: &Sheet) -> StatBlock {
    let mut block = StatBlock {
        bonuses: sheet.list_bonuses().to_vec(),
        fixed_position: sheet.get_fixed_position(),
        ..StatBlock::default()
    };
    for entry_name in sheet.list_entries() {
        let Some(entry) = rules.find_entry(entry_name) else {
            block
                .entries
                .extend(rules.find_source_name(entry_name).map(Into::into));
            continue;
        };
        block.entries.push(entry.name.clone());
        for (switch_number, circumstance) in (1..).zip(entry.list_switches()) {
            let is_enabled = sheet.is_switch_enabled(entry, circumstance);
            if is_enabled != entry.is_enabled_by_default(circumstance) {
                block.switches.push(EntrySwitch {
                    entry_name: entry.name.clone(),
                    switch_number: Some(switch_number),
                    is_enabled,
                });
            }
        }
    }
    block
}
