//! Which command lines are accepted.

use std::cell::RefCell;
use std::hint::black_box;

use ondeck::encounter::ErrorCode;
use ondeck::language::CommandKind;
use ondeck::view::{AvailableActions, PendingRollView, build_player_view};
use ondeck::{Fight, Seeded};
use proptest::{prop_assert, prop_assert_eq};
use strum::IntoEnumIterator;

use crate::support::coverage::Coverage;
use crate::support::encounter::{list_pc_ids, try_as_gm, try_as_player};
use crate::support::generator::format_choose_command;
use crate::support::random_fights::{
    StepContext, check_each_ruleset_until, check_fight, check_random_fights,
};

const MALFORMED_LINES_PER_STEP: usize = 4;

/// Lists a command line for each action, tie and pending roll that a view offers.
fn list_offered_lines(
    available: &AvailableActions,
    pending_rolls: &[PendingRollView],
) -> Vec<String> {
    let actions = available.actions.iter().map(|action| action.line.clone());
    let ties = available.ties.iter().map(format_choose_command);
    let rolls = pending_rolls.iter().map(|roll| format!("roll {}", roll.id));
    actions.chain(ties).chain(rolls).collect()
}

/// Without this test, the other properties could pass without ever running some kind of command.
#[test]
fn random_fights_accept_every_command_kind_and_combat_key() {
    let missing_kinds = RefCell::new(CommandKind::iter().collect::<Vec<_>>());
    let coverage = Coverage::default();
    let record_step = |(): &mut (), context: StepContext| {
        if context.refusal.is_none() {
            coverage.record_accepted_line(context.previous.get_rules(), context.line);
            let keyword = context.line.split(' ').next();
            missing_kinds
                .borrow_mut()
                .retain(|kind| Some(kind.get_keyword()) != keyword);
        }
        Ok(())
    };
    check_each_ruleset_until(
        16,
        |ruleset_id, seeds| check_fight(ruleset_id, seeds, record_step),
        |ruleset_id| coverage.list_missing_items(ruleset_id),
    );
    assert_eq!(
        missing_kinds.into_inner(),
        [],
        "these commands were never accepted"
    );
}

#[test]
fn every_available_action_is_accepted() {
    check_random_fights(8, |(): &mut (), context| {
        let encounter = context.fight.encounter();
        let gm_view = context.fight.view();
        for line in list_offered_lines(&gm_view.available, &gm_view.pending_rolls) {
            prop_assert_eq!(
                try_as_gm(encounter, &line),
                Ok(()),
                "`{}` from the GM",
                line
            );
        }
        for pc_id in list_pc_ids(encounter) {
            let player_view = build_player_view(encounter, &[pc_id]);
            for line in list_offered_lines(&player_view.available, &player_view.pending_rolls) {
                // A player's view does not reveal that a hidden combatant is active.
                if let Err(refusal) = try_as_player(encounter, &[pc_id], &line) {
                    let is_waiting_for_gm = refusal.code == ErrorCode::GmNotReady;
                    prop_assert!(
                        is_waiting_for_gm,
                        "`{}` from {:?}: {}",
                        line,
                        pc_id,
                        refusal
                    );
                }
            }
        }
        Ok(())
    });
}

#[test]
fn malformed_lines_never_panic() {
    check_random_fights(12, |(): &mut (), mut context| {
        let mut fight = Fight::from(context.fight.encounter().clone());
        let pc_ids = list_pc_ids(fight.encounter());
        for _ in 0..MALFORMED_LINES_PER_STEP {
            let line = context.generator.generate_malformed_line(fight.encounter());
            try_as_player(fight.encounter(), &pc_ids, &line).ok();
            fight.run(&line, &mut Seeded::new(1)).ok();
            prop_assert!(fight.encounter().is_consistent(), "after `{}`", line);
        }
        black_box(fight.view());
        black_box(fight.encounter().table_view());
        black_box(build_player_view(fight.encounter(), &pc_ids));
        Ok(())
    });
}
