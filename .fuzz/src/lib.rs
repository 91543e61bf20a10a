//! Support code for the fuzz targets.

use std::hint::black_box;
use std::sync::Arc;

use ondeck::Fight;
use ondeck::import::{Error, ImportResult};
use ondeck::language::preview_creature;
use ondeck::rules::{BuiltIn, Ruleset, Shelf};
use ondeck::view::build_player_view;

const PUBLIC_LOG_LENGTH: usize = 30;

/// Returns the built-in ruleset that the first byte of `input` selects, and the remaining bytes.
pub fn split_ruleset_selector(input: &[u8]) -> Option<(Arc<Ruleset>, &[u8])> {
    let (&selector, remaining) = input.split_first()?;
    let ruleset_ids = BuiltIn.list_ids();
    let ruleset_id = &ruleset_ids[usize::from(selector) % ruleset_ids.len()];
    Some((BuiltIn.find(ruleset_id).unwrap(), remaining))
}

/// Asserts that `fight` is consistent, and builds every kind of view to detect panics.
pub fn check_views(fight: &Fight) {
    let encounter = fight.encounter();
    assert!(encounter.is_consistent());
    let combatant_ids: Vec<_> = encounter.list_combatants().map(|(id, _)| id).collect();
    black_box(fight.view());
    black_box(encounter.table_view());
    black_box(build_player_view(encounter, &combatant_ids));
    black_box(fight.list_public_log(PUBLIC_LOG_LENGTH));
    black_box(fight.list_turn_events());
}

/// Asserts that `result` is safe to print, and that a fight accepts each of its creatures.
pub fn check_import_result(result: Result<ImportResult, Error>, ruleset: &Arc<Ruleset>) {
    let check_text = |text: &str| {
        assert!(
            !text.contains(char::is_control),
            "{text:?} has a control character"
        )
    };
    let result = match result {
        Ok(result) => result,
        Err(error) => return check_text(&error.to_string()),
    };
    black_box(result.summary(ruleset).format_counts());
    for warning in &result.warnings {
        check_text(warning);
    }
    for creature in &result.creatures {
        check_text(&creature.name);
        // A table can leave out a stat that the ruleset requires, for the GM to type later.
        if creature.stat_block.details.is_some() && result.format_name != "table" {
            preview_creature(creature, ruleset).unwrap();
        }
    }
}
