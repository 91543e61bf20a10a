//! Formats [`CombatantEdit`]s as the arguments of `add`, `set`, `unset` and `rename`.

use std::fmt::Display;

use super::abilities::{format_attack, format_counter, format_reductions};
use super::command_kind::CommandKind;
use super::command_line::CommandLine;
use super::keywords;
use crate::encounter::{AbilityEdit, CombatantEdit, CombatantId, Encounter, ExtraTurn};
use crate::rules::{CombatantKey, SheetEdit};

/// Returns the command that applies `edits` to an existing combatant.
pub(super) fn get_edit_command(edits: &[CombatantEdit]) -> CommandKind {
    match edits {
        [CombatantEdit::Name(_)] => CommandKind::Rename,
        _ if edits.iter().any(requires_unset) => CommandKind::Unset,
        _ => CommandKind::Set,
    }
}

fn requires_unset(edit: &CombatantEdit) -> bool {
    format_removal(edit).is_some()
}

/// Appends `edits` as the arguments of the command that [`get_edit_command`] returns.
pub(super) fn append_edits(
    mut line: CommandLine,
    edits: &[CombatantEdit],
    encounter: &Encounter,
) -> Option<CommandLine> {
    match edits {
        [CombatantEdit::Name(name)] => Some(line.with_argument(name)),
        _ if edits.iter().any(requires_unset) => {
            for edit in edits {
                let (key, value) = format_removal(edit)?;
                line = line.with_key(key, value);
            }
            Some(line)
        }
        _ => append_assignments(line, edits, encounter),
    }
}

/// Returns the key and the value of an edit that removes one item of a list, as only `unset` can.
fn format_removal(edit: &CombatantEdit) -> Option<(CombatantKey, String)> {
    use CombatantKey as Key;

    Some(match edit {
        CombatantEdit::Sheet(SheetEdit::Without(Some(name))) => (Key::With, name.clone()),
        CombatantEdit::Sheet(SheetEdit::RemoveBonus(Some(bonus))) => {
            (Key::Bonus, bonus.to_string())
        }
        CombatantEdit::Ability(edit) => match edit {
            AbilityEdit::RemoveImmunity(Some(name)) => (Key::Immune, name.to_string()),
            AbilityEdit::RemoveResistance(Some(name)) => (Key::Resist, name.to_string()),
            AbilityEdit::RemoveVulnerability(Some(name)) => (Key::Vulnerable, name.to_string()),
            AbilityEdit::RemoveCounter(Some(label)) => (Key::Counter, label.clone()),
            AbilityEdit::RemoveAttack(Some(name)) => (Key::Attack, name.clone()),
            _ => return None,
        },
        _ => return None,
    })
}

/// Appends `edits` as the `KEY=VALUE` arguments of `add` or `set`.
pub(super) fn append_assignments(
    mut line: CommandLine,
    mut edits: &[CombatantEdit],
    encounter: &Encounter,
) -> Option<CommandLine> {
    loop {
        match edits {
            [] => return Some(line),
            // One argument such as `init=12/-8` parses to two edits.
            [
                CombatantEdit::Sheet(SheetEdit::Stat(key, Some(total))),
                CombatantEdit::ExtraTurns(turns),
                remaining_edits @ ..,
            ] if matches!(turns.first(), Some(ExtraTurn::Offset(_))) => {
                line = line.with_key(key, format_turn_totals(*total, turns)?);
                edits = remaining_edits;
            }
            [edit, remaining_edits @ ..] => {
                line = append_assignment(line, edit, encounter)?;
                edits = remaining_edits;
            }
        }
    }
}

fn format_turn_totals(first_total: i32, turns: &[ExtraTurn]) -> Option<String> {
    let mut totals = vec![first_total.to_string()];
    for turn in turns {
        match turn {
            ExtraTurn::Offset(offset) => totals.push(first_total.checked_add(*offset)?.to_string()),
            ExtraTurn::Own => return None,
        }
    }
    Some(totals.join("/"))
}

fn append_assignment(
    line: CommandLine,
    edit: &CombatantEdit,
    encounter: &Encounter,
) -> Option<CommandLine> {
    use CombatantKey as Key;

    Some(match edit {
        CombatantEdit::Sheet(edit) => append_sheet_assignment(line, edit)?,
        CombatantEdit::Name(name) => line.with_key(Key::Name, name),
        CombatantEdit::Side(side) => line.with_key(Key::Side, side),
        CombatantEdit::Hp(value) => line.with_key(Key::Hp, format_optional(value.as_ref())),
        CombatantEdit::MaxHp(value) => line.with_key(Key::MaxHp, format_optional(value.as_ref())),
        CombatantEdit::RolledHp => line.with_key(Key::Hp, keywords::HP_ROLL),
        CombatantEdit::Details(_) => return None,
        CombatantEdit::Temp(value) => line.with_key(Key::Temp, value),
        CombatantEdit::Ac(value) => line.with_key(Key::Ac, format_optional(*value)),
        CombatantEdit::FlatAc(value) => line.with_key(Key::FlatAc, format_optional(*value)),
        CombatantEdit::Group(name) => line.with_key(Key::Group, format_optional(name.as_ref())),
        CombatantEdit::Hidden(value) => line.with_key(Key::Hidden, format_boolean(*value)),
        CombatantEdit::Surprised(value) => line.with_key(Key::Surprised, format_boolean(*value)),
        CombatantEdit::Note(note) => line.with_key(Key::Note, note),
        CombatantEdit::ExtraTurns(turns) => {
            if turns.iter().any(|turn| *turn != ExtraTurn::Own) {
                return None;
            }
            line.with_key(Key::Turns, turns.len() + 1)
        }
        CombatantEdit::Count(count) => line.with_key(Key::Count, format_optional(*count)),
        CombatantEdit::Out(value) => {
            line.with_key(Key::Out, format_optional(value.map(format_boolean)))
        }
        CombatantEdit::Ability(edit) => append_ability_assignment(line, edit)?,
        CombatantEdit::Owner(None) => line.with_key(Key::Owner, ""),
        CombatantEdit::Owner(Some(id)) => line.with_key(Key::Owner, format_handle(encounter, *id)?),
        CombatantEdit::OwnerNamed(name) => line.with_key(Key::Owner, name),
        CombatantEdit::Expires(value) => {
            line.with_key(Key::Expires, format_optional(value.as_ref()))
        }
        CombatantEdit::Alias(name) => line.with_key(Key::Alias, format_optional(name.as_ref())),
    })
}

fn append_ability_assignment(line: CommandLine, edit: &AbilityEdit) -> Option<CommandLine> {
    use CombatantKey as Key;

    Some(match edit {
        AbilityEdit::AddImmunity(damage_type) => line.with_key(Key::Immune, damage_type),
        AbilityEdit::AddResistance(adjustment) => line.with_key(Key::Resist, adjustment),
        AbilityEdit::AddVulnerability(adjustment) => line.with_key(Key::Vulnerable, adjustment),
        AbilityEdit::Reductions(reductions) => {
            line.with_key(Key::Dr, format_reductions(reductions))
        }
        AbilityEdit::FastHealing(points) => line.with_key(Key::FastHealing, points),
        AbilityEdit::Regeneration(value) => {
            line.with_key(Key::Regeneration, format_optional(value.as_ref()))
        }
        AbilityEdit::AddCounter(counter) => line.with_key(Key::Counter, format_counter(counter)),
        AbilityEdit::AddAttack(attack) => line.with_key(Key::Attack, format_attack(attack)),
        AbilityEdit::RemoveImmunity(None) => line.with_key(Key::Immune, ""),
        AbilityEdit::RemoveResistance(None) => line.with_key(Key::Resist, ""),
        AbilityEdit::RemoveVulnerability(None) => line.with_key(Key::Vulnerable, ""),
        AbilityEdit::RemoveCounter(None) => line.with_key(Key::Counter, ""),
        AbilityEdit::RemoveAttack(None) => line.with_key(Key::Attack, ""),
        AbilityEdit::RemoveImmunity(Some(_))
        | AbilityEdit::RemoveResistance(Some(_))
        | AbilityEdit::RemoveVulnerability(Some(_))
        | AbilityEdit::RemoveCounter(Some(_))
        | AbilityEdit::RemoveAttack(Some(_)) => return None,
    })
}

fn append_sheet_assignment(line: CommandLine, edit: &SheetEdit) -> Option<CommandLine> {
    use CombatantKey as Key;

    Some(match edit {
        SheetEdit::Stat(key, value) => line.with_key(key, format_optional(*value)),
        SheetEdit::With(entry_name) => line.with_key(Key::With, entry_name),
        SheetEdit::Without(None) => line.with_key(Key::With, ""),
        SheetEdit::Switch {
            entry_name,
            switch_number,
            is_enabled,
        } => line.with_key(
            get_switch_key(*is_enabled),
            format_switch_target(entry_name, *switch_number),
        ),
        SheetEdit::Bonus(bonus) => line.with_key(Key::Bonus, bonus),
        SheetEdit::RemoveBonus(None) => line.with_key(Key::Bonus, ""),
        SheetEdit::Acts(position) => line.with_key(Key::Acts, format_optional(*position)),
        SheetEdit::Separator => line.with_argument(keywords::SEPARATOR),
        SheetEdit::UnknownEntry(_)
        | SheetEdit::Printed(_)
        | SheetEdit::Without(Some(_))
        | SheetEdit::RemoveBonus(Some(_)) => return None,
    })
}

/// Returns `None` if `combatant_id` is not in `encounter`.
pub(super) fn format_handle(encounter: &Encounter, combatant_id: CombatantId) -> Option<String> {
    Some(encounter.find_combatant(combatant_id)?.format_handle())
}

pub(super) fn format_handles(encounter: &Encounter, ids: &[CombatantId]) -> Option<Vec<String>> {
    ids.iter().map(|&id| format_handle(encounter, id)).collect()
}

/// Formats `None` as the empty value, which unsets a key.
fn format_optional(value: Option<impl Display>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}

pub(crate) fn format_boolean(value: bool) -> &'static str {
    if value { "yes" } else { "no" }
}

/// Returns the key that sets a switch to `is_enabled`.
pub(crate) fn get_switch_key(is_enabled: bool) -> CombatantKey {
    if is_enabled {
        CombatantKey::On
    } else {
        CombatantKey::Off
    }
}

/// Formats the value of `on=` or `off=`: `ENTRY` for every switch, or `ENTRY:NUMBER` for one.
pub(crate) fn format_switch_target(entry_name: &str, switch_number: Option<usize>) -> String {
    match switch_number {
        Some(number) => format!("{entry_name}:{number}"),
        None => entry_name.into(),
    }
}
