//! Undo, redo and serialization.

use std::mem;

use ondeck::encounter::Step;
use ondeck::{Command, Encounter, Fight, Seeded};
use proptest::{prop_assert, prop_assert_eq};

use crate::support::encounter::MAX_LOG_LENGTH;
use crate::support::random_fights::check_random_fights;

/// Serializes and deserializes `step`. The store saves a ruleset separately, so that is copied.
fn round_trip_step(step: &Step) -> Step {
    let json = serde_json::to_string(step).unwrap();
    let mut deserialized: Step = serde_json::from_str(&json).unwrap();
    deserialized.rules = step.rules.clone();
    deserialized
}

fn is_roll_only(line: &str) -> bool {
    ["dice ", "attack ", "test "]
        .iter()
        .any(|keyword| line.starts_with(keyword))
}

#[test]
fn refused_command_changes_nothing_and_undo_and_redo_are_exact() {
    check_random_fights(30, |last_step_count: &mut usize, context| {
        let fight = context.fight;
        let current = fight.encounter().clone();
        let step_count = fight.list_command_events().len();
        let previous_step_count = mem::replace(last_step_count, step_count);
        if context.refusal.is_some() {
            prop_assert!(
                current == *context.previous,
                "a refused command changed the encounter"
            );
            prop_assert_eq!(step_count, previous_step_count);
        } else if is_roll_only(context.line) {
            prop_assert!(current == *context.previous, "a roll changed the encounter");
            prop_assert_eq!(step_count, previous_step_count + 1);
        } else if !context.line.starts_with("undo") {
            prop_assert_eq!(step_count, previous_step_count + 1);
            // An undo and a redo would move the command past any rolls in the log.
            let mut fight = fight.clone();
            fight.undo().unwrap();
            prop_assert!(
                fight.encounter() == context.previous,
                "undo did not restore the encounter"
            );
            fight.redo().unwrap();
            prop_assert!(
                *fight.encounter() == current,
                "redo did not restore the encounter"
            );
        }
        Ok(())
    });
}

#[test]
fn serialized_steps_reproduce_the_fight() {
    check_random_fights(16, |replica: &mut Fight, context| {
        if context.refusal.is_some() {
            return Ok(());
        }
        let fight = context.fight;
        match context.line.split(' ').next() {
            Some("undo") => prop_assert!(replica.undo().is_ok()),
            Some("redo") => prop_assert!(replica.redo().is_ok()),
            _ => replica.replay(round_trip_step(&fight.build_last_step().unwrap())),
        }

        let encounter = fight.encounter();
        prop_assert!(encounter.is_consistent());
        prop_assert!(encounter.build_party_encounter().is_consistent());
        prop_assert!(
            replica.encounter() == encounter,
            "the replayed encounter differs"
        );
        let has_same_events = replica
            .list_command_events()
            .eq(fight.list_command_events());
        prop_assert!(has_same_events, "the replayed events differ");
        prop_assert_eq!(
            replica.list_public_log(MAX_LOG_LENGTH),
            fight.list_public_log(MAX_LOG_LENGTH)
        );
        prop_assert_eq!(replica.list_turn_events(), fight.list_turn_events());
        let restored = Encounter::from_step(round_trip_step(&encounter.to_step()));
        prop_assert!(
            restored == *encounter,
            "the encounter differs when saved as one step"
        );
        Ok(())
    });
}

#[test]
fn party_of_a_later_state_updates_a_paused_fight_in_one_exact_step() {
    const PAUSE_INTERVAL: usize = 15;

    check_random_fights(2, |states: &mut Vec<Encounter>, context| {
        let encounter = context.fight.encounter();
        let party = encounter.build_party_encounter();
        prop_assert!(encounter.has_same_party(&party), "its own party differs");
        states.push(encounter.clone());
        let paused = &states[states.len().saturating_sub(PAUSE_INTERVAL)];

        let mut fight = Fight::from(paused.clone());
        let command = Command::UpdateParty(party.into());
        if fight.apply(&command, &mut Seeded::new(0)).is_ok() {
            prop_assert!(fight.encounter().is_consistent());
            let mut replica = Fight::from(paused.clone());
            replica.replay(round_trip_step(&fight.build_last_step().unwrap()));
            prop_assert!(
                replica.encounter() == fight.encounter(),
                "the replay differs"
            );
            fight.undo().unwrap();
        }
        prop_assert!(fight.encounter() == paused, "the paused fight changed");
        Ok(())
    });
}
