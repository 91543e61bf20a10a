//! When ongoing damage fires, which stands for all triggers of a turn.

use std::collections::{BTreeMap, BTreeSet};

use ondeck::encounter::{CombatantId, EventData, Life, Phase};
use ondeck::view::{RowStatus, build_gm_view};
use ondeck::{Encounter, Fight, Seeded};
use proptest::prop_assert;
use proptest::test_runner::TestCaseResult;

use crate::support::combat_generator::ONGOING_DAMAGE_LABEL;
use crate::support::encounter::get_combatant_id;
use crate::support::random_fights::{
    ROUND_INTERRUPTING_KEYWORDS, StepContext, check_random_fights,
};

/// Counts, by round and bearer, how often the ongoing damage was dealt in the current encounter.
fn count_firings(fight: &Fight) -> BTreeMap<(u32, CombatantId), usize> {
    let mut firing_counts = BTreeMap::new();
    let mut current_round = 0;
    for event in fight.list_command_events().flatten() {
        match event.get_data() {
            EventData::FightStarted => firing_counts.clear(),
            EventData::RoundStarted { round } => current_round = *round,
            EventData::HealthChanged {
                subject,
                explanation,
                ..
            } if explanation.contains(ONGOING_DAMAGE_LABEL) => {
                *firing_counts
                    .entry((current_round, subject.combatant_id))
                    .or_default() += 1;
            }
            _ => {}
        }
    }
    firing_counts
}

/// Lists the living combatants that have hit points, a position and the ongoing damage, untimed.
fn list_bearer_ids(encounter: &Encounter) -> BTreeSet<CombatantId> {
    let mut bearer_ids = BTreeSet::new();
    for row in &build_gm_view(encounter).order {
        let has_effect = row.effects.iter().any(|effect| {
            effect.label == ONGOING_DAMAGE_LABEL
                && effect.remaining.is_none()
                && effect.triggers.concat().contains("damage")
        });
        let has_position = match row.status {
            RowStatus::Rolling => false,
            RowStatus::Out => row.count.is_some(),
            _ => true,
        };
        if has_effect && has_position && row.hp.is_some() && row.life != Some(Life::Dead) {
            bearer_ids.insert(get_combatant_id(encounter, &row.name));
        }
    }
    bearer_ids
}

/// `due_ids` holds those that have been bearers since before the current round began.
fn check_step(due_ids: &mut BTreeSet<CombatantId>, context: StepContext) -> TestCaseResult {
    let firing_counts = count_firings(context.fight);
    for (key, &firing_count) in &firing_counts {
        prop_assert!(firing_count == 1, "{:?} fired {} times", key, firing_count);
    }

    let encounter = context.fight.encounter();
    let previous = context.previous;
    let is_interrupted = ROUND_INTERRUPTING_KEYWORDS
        .iter()
        .any(|keyword| context.line.starts_with(keyword));
    if is_interrupted {
        due_ids.clear();
        return Ok(());
    }
    let bearer_ids = list_bearer_ids(encounter);
    due_ids.retain(|id| bearer_ids.contains(id));
    if previous.get_round() != encounter.get_round() {
        for &id in due_ids
            .iter()
            .filter(|_| previous.get_phase() == Phase::Turn)
        {
            let key = (previous.get_round(), id);
            prop_assert!(firing_counts.contains_key(&key), "{:?} did not fire", key);
        }
        *due_ids = &list_bearer_ids(previous) & &bearer_ids;
    }
    Ok(())
}

#[test]
fn ongoing_damage_fires_exactly_once_per_round() {
    check_random_fights(16, check_step);
}

#[test]
fn pick_that_ends_a_round_runs_its_triggers_before_the_next_round() {
    let script = "rules alternating\nadd pc Ana\nadd enemy Orc\nadd enemy Imp hp=9 out=yes\nstart\n\
                  effect Imp Drip damage=1\ngo Ana\ngo Orc\ngo Ana";
    let mut fight = Fight::new();
    for line in script.lines() {
        fight.run(line, &mut Seeded::new(1)).unwrap();
    }
    let events = fight.list_command_events().last().unwrap();
    let find_index = |text: &str| {
        let mut lines = events.iter().map(ToString::to_string);
        lines.position(|line| line.contains(text)).unwrap()
    };
    assert!(find_index("Drip") < find_index("Round 2"));
}
