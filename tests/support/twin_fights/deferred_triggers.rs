//! Finds the triggers that the plain fight has fired and that the secret one has yet to reach.

use ondeck::Encounter;
use ondeck::encounter::Life;
use ondeck::view::{GmRow, RowStatus, build_gm_view};

/// Whether a turn that began or was passed between `previous` and `current` has a trigger.
pub fn has_turn_triggers(previous: &Encounter, current: &Encounter) -> bool {
    let previous_rows = build_gm_view(previous).fight.order;
    let current_rows = build_gm_view(current).fight.order;
    let is_passed = |row: &&GmRow| row.status == RowStatus::Out || row.surprised;
    let is_active = |row: &&GmRow| row.status == RowStatus::Active;
    let handles: Vec<&String> = (previous_rows.iter().chain(&current_rows).filter(is_passed))
        .chain(current_rows.iter().filter(is_active))
        .map(|row| &row.id)
        .collect();
    let is_any_triggered = |encounter, rows: &[GmRow]| {
        let mut reached_rows = rows.iter().filter(|row| handles.contains(&&row.id));
        reached_rows.any(|row| has_trigger(encounter, row))
    };
    is_any_triggered(previous, &previous_rows) || is_any_triggered(current, &current_rows)
}

/// Whether the start of a round can reset a counter of `encounter`.
pub fn has_round_triggers(encounter: &Encounter) -> bool {
    build_gm_view(encounter).order.iter().any(has_spent_counter)
}

fn has_spent_counter(row: &GmRow) -> bool {
    row.counters
        .iter()
        .any(|counter| counter.left < counter.max)
}

fn has_trigger(encounter: &Encounter, row: &GmRow) -> bool {
    let (_, combatant) = encounter
        .list_combatants()
        .find(|(_, combatant)| combatant.format_handle() == row.id)
        .unwrap();
    let heals = combatant.defences.fast_healing > 0 || combatant.defences.regeneration.is_some();
    let entry_labels = combatant.sheet.list_entries().iter();
    let labels = entry_labels.chain(row.effects.iter().map(|effect| &effect.label));
    let has_ruleset_trigger = labels
        .filter_map(|label| encounter.get_rules().find_effect(label))
        .map(|effect| effect.rules)
        .any(|rules| rules.fades > 0 || rules.damage.is_some() || !rules.turn_table.is_empty());
    heals
        || has_ruleset_trigger
        || has_spent_counter(row)
        || row
            .nonlethal
            .is_some_and(|tally| Some(tally) >= row.hp && tally > 0)
        || matches!(row.life, Some(Life::Dying | Life::Disabled))
        || row.effects.iter().any(|effect| !effect.triggers.is_empty())
}
