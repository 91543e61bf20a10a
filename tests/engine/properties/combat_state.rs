//! The bounds of hit points, counters and checks, and what looking at a fight leaves alone.

use ondeck::Encounter;
use ondeck::encounter::Life;
use ondeck::limits::MAX_NUMBER_MAGNITUDE;
use ondeck::rules::Ruleset;
use ondeck::view::{GmRow, GmView, Row};
use proptest::test_runner::TestCaseResult;
use proptest::{prop_assert, prop_assert_eq};
use serde_json::{Value, json};

use crate::support::encounter::list_party_handles;
use crate::support::random_fights::{StepContext, check_random_fights};

/// Returns the hit points of the combatant with `handle`, if `encounter` has it.
fn find_hit_points(encounter: &Encounter, handle: &str) -> Option<i32> {
    let mut combatants = encounter.list_combatants();
    let (id, _) = combatants.find(|(_, combatant)| combatant.format_handle() == handle)?;
    encounter.get_health(id).hp
}

fn check_hit_points(context: &StepContext, row: &GmRow) -> TestCaseResult {
    let (Some(hp), Some(max_hp)) = (row.hp, row.max_hp) else {
        return Ok(());
    };
    let ruleset = context.fight.encounter().get_rules();
    let falling = ruleset.get_combat_rules().falling.as_ref();
    // Only a number that the GM gave, or that another game left, can be below a game's floor of 0.
    let is_given = context.line.contains(" hp=-")
        || ["undo", "redo"].contains(&context.line)
        || find_hit_points(context.previous, &row.id) == Some(hp);
    let min_hp = match falling {
        Some(falling) if !falling.below_zero && !is_given => 0,
        _ => -MAX_NUMBER_MAGNITUDE,
    };
    prop_assert!((min_hp..=max_hp).contains(&hp), "{:?}", row);
    prop_assert!((0..=MAX_NUMBER_MAGNITUDE).contains(&max_hp), "{:?}", row);
    prop_assert!(row.temp_hp.is_none_or(|temp| temp > 0), "{:?}", row);
    prop_assert!(row.nonlethal.is_none_or(|tally| tally >= 0), "{:?}", row);
    let is_life_possible = match row.life.unwrap() {
        Life::Ok => hp > 0 || falling.is_none(),
        Life::Disabled | Life::Dying | Life::Stable => hp <= 0 && falling.is_some(),
        Life::Unconscious | Life::Dead => falling.is_some(),
    };
    prop_assert!(is_life_possible, "{:?}", row);
    Ok(())
}

/// Checks that no check has outlived its roller or its cause.
fn check_pending_checks(ruleset: &Ruleset, view: &GmView, row: &GmRow) -> TestCaseResult {
    let falling = ruleset.get_combat_rules().falling.as_ref();
    let dying_kind = falling.and_then(|falling| falling.check.as_deref());
    for check in view.checks.iter().filter(|check| check.id == row.id) {
        let has_cause = match check.kind.as_str() {
            "concentration" => row.concentrating.is_some(),
            "recharge" => row
                .counters
                .iter()
                .any(|counter| counter.left < counter.max),
            "flat" => row.effects.iter().any(|effect| !effect.triggers.is_empty()),
            kind if Some(kind) == dying_kind => row.life == Some(Life::Dying),
            kind => ruleset.get_combat_rules().saves.contains_key(kind),
        };
        prop_assert!(has_cause, "{:?} has no cause", check);
        prop_assert!(row.life != Some(Life::Dead), "{:?} is a dead one's", check);
    }
    Ok(())
}

#[test]
fn hit_points_counters_and_checks_stay_within_bounds() {
    check_random_fights(16, |(): &mut (), context| {
        let ruleset = context.fight.encounter().get_rules();
        let view = context.fight.view();
        for row in &view.order {
            check_hit_points(&context, row)?;
            check_pending_checks(ruleset, &view, row)?;
            for counter in &row.counters {
                prop_assert!((0..=counter.max).contains(&counter.left), "{:?}", counter);
            }
        }
        Ok(())
    });
}

fn collect_trigger_results(row: &Row) -> Value {
    json!([
        row.hp,
        row.temp_hp,
        row.nonlethal,
        row.life,
        row.dying,
        row.death_failures,
        row.counters
    ])
}

/// The table's view runs ahead of the real state during hidden turns.
#[test]
fn the_view_of_the_table_fires_no_trigger() {
    check_random_fights(12, |(): &mut (), context| {
        let encounter = context.fight.encounter();
        let gm_view = context.fight.view();
        let party_handles = list_party_handles(encounter);
        for row in &encounter.table_view().order {
            let gm_row = gm_view
                .order
                .iter()
                .find(|other| other.id == row.id)
                .unwrap();
            // The table takes the companion of a hidden PC for an NPC.
            let has_hidden_owner = gm_row.owner.is_some() && row.owner.is_none();
            if party_handles.contains(&row.id) && !has_hidden_owner {
                prop_assert_eq!(
                    collect_trigger_results(row),
                    collect_trigger_results(gm_row)
                );
            }
        }
        Ok(())
    });
}
