//! The turn order of rulesets in which turns follow a list.

use std::collections::BTreeMap;
use std::mem;

use ondeck::encounter::{CombatEvent, EventData, Phase};
use ondeck::rules::Ruleset;
use ondeck::rules::schema::{RulesetFile, TurnSelection};
use ondeck::view::{GmRow, GmView, RowStatus};
use ondeck::{Command, Encounter, Fight, Seeded};
use proptest::test_runner::TestCaseResult;
use proptest::{prop_assert, prop_assert_eq};

use crate::support::random_fights::{
    ROUND_INTERRUPTING_KEYWORDS, StepContext, check_random_fights,
};

/// Caches, by ruleset id, whether turns follow the list, because parsing a ruleset is slow.
#[derive(Default)]
struct TurnSelectionCache(BTreeMap<String, bool>);

impl TurnSelectionCache {
    fn is_in_order(&mut self, ruleset: &Ruleset) -> bool {
        *self.0.entry(ruleset.get_id().into()).or_insert_with(|| {
            let file: RulesetFile = toml::from_str(ruleset.get_source()).unwrap();
            file.order.next == TurnSelection::InOrder
        })
    }
}

/// Identifies one turn of one combatant within a round.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct TurnKey {
    handle: String,
    turn_number: u8,
}

impl TurnKey {
    fn from_row(row: &GmRow) -> Self {
        Self {
            handle: row.id.clone(),
            turn_number: row.turn,
        }
    }

    fn find_row<'a>(&self, view: &'a GmView) -> Option<&'a GmRow> {
        view.order.iter().find(|row| Self::from_row(row) == *self)
    }
}

/// Checks that each turn that is due in the current round starts exactly once.
#[derive(Default)]
struct RoundTracker {
    turn_selections: TurnSelectionCache,
    /// The turns of this round that have not started yet.
    remaining_turns: Vec<TurnKey>,
    previous_rows: Vec<GmRow>,
}

impl RoundTracker {
    fn check_step(&mut self, context: StepContext) -> TestCaseResult {
        let StepContext { previous, line, .. } = context;
        let encounter = context.fight.encounter();
        let view = context.fight.view();
        let previous_rows = mem::replace(&mut self.previous_rows, view.order.clone());
        let is_interrupted = ROUND_INTERRUPTING_KEYWORDS
            .iter()
            .any(|keyword| line.starts_with(keyword));
        if is_interrupted || !self.turn_selections.is_in_order(encounter.get_rules()) {
            self.remaining_turns.clear();
            return Ok(());
        }

        // A combatant that is removed, out or surprised loses its turn.
        self.remaining_turns.retain(|turn| {
            turn.find_row(&view)
                .is_some_and(|row| row.status != RowStatus::Out && !row.surprised)
        });
        // One who falls and moves ahead of the active turn waits for the next round.
        for event in context
            .fight
            .list_command_events()
            .next_back()
            .into_iter()
            .flatten()
        {
            if let EventData::Combat {
                subject,
                event: CombatEvent::MovedAhead,
            } = event.get_data()
                && let Some(combatant) = encounter.find_combatant(subject.combatant_id)
            {
                self.remaining_turns
                    .retain(|turn| turn.handle != combatant.format_handle());
            }
        }
        if is_order_rebuilt(previous, line, encounter) {
            self.remaining_turns = list_due_turns(encounter, &view);
            // A hidden turn that was taken before the order was rebuilt is not taken again.
            for row in previous_rows
                .iter()
                .filter(|row| row.hidden && row.status == RowStatus::Done)
            {
                self.remaining_turns
                    .retain(|turn| *turn != TurnKey::from_row(row));
            }
        } else if previous.get_round() != encounter.get_round() {
            if previous.get_phase() == Phase::Turn && line == "next" {
                let skipped_turns = &self.remaining_turns;
                prop_assert!(
                    skipped_turns.is_empty(),
                    "turns were skipped: {:?}",
                    skipped_turns
                );
            }
            self.remaining_turns = list_due_turns(encounter, &view);
        } else if encounter.get_phase() == Phase::Turn {
            check_no_turn_repeats(&previous_rows, &view)?;
        }

        for row in &view.order {
            // A readied action that is triggered in the next round counts as that round's turn.
            let is_triggered =
                line == format!("trigger {}", row.id) && row.status == RowStatus::Done;
            if row.status == RowStatus::Active || is_triggered {
                self.remaining_turns
                    .retain(|turn| *turn != TurnKey::from_row(row));
            }
        }
        Ok(())
    }
}

/// Returns whether `line` caused the order of the round to be sorted again.
fn is_order_rebuilt(previous: &Encounter, line: &str, current: &Encounter) -> bool {
    let is_same_round = previous.get_round() == current.get_round();
    let has_phase_changed = previous.get_phase() != current.get_phase();
    let has_active_changed = previous.get_active_id() != current.get_active_id();
    (is_same_round && has_phase_changed) || (line.starts_with("reroll") && has_active_changed)
}

/// Lists the turns that must start in the round that has just begun.
fn list_due_turns(encounter: &Encounter, view: &GmView) -> Vec<TurnKey> {
    if encounter.get_phase() != Phase::Turn {
        return Vec::new();
    }
    let mut due_turns = Vec::new();
    for row in &view.order {
        // A turn that is held from an earlier round may stay held.
        let is_inactive = matches!(
            row.status,
            RowStatus::Out | RowStatus::Rolling | RowStatus::Holding
        );
        let started_surprised = encounter
            .list_combatants()
            .any(|(_, combatant)| combatant.surprised && combatant.format_handle() == row.id);
        let is_lost_to_surprise = view.round <= 1
            && started_surprised
            && (row.surprised || row.status == RowStatus::Done);
        if !is_inactive && !is_lost_to_surprise {
            due_turns.push(TurnKey::from_row(row));
        }
    }
    due_turns
}

fn check_no_turn_repeats(previous_rows: &[GmRow], view: &GmView) -> TestCaseResult {
    for previous_row in previous_rows {
        if previous_row.status == RowStatus::Done
            && let Some(row) = TurnKey::from_row(previous_row).find_row(view)
        {
            let is_repeated = matches!(
                row.status,
                RowStatus::Waiting | RowStatus::Active | RowStatus::Holding
            );
            prop_assert!(!is_repeated, "{} gets a second turn", previous_row.name);
        }
    }
    Ok(())
}

#[test]
fn each_turn_starts_exactly_once_per_round() {
    check_random_fights(40, RoundTracker::check_step);
}

/// Whether a trigger of `lookahead` took anyone of `encounter` out or back in, other than felling
/// the one whose turn it started. Looking ahead fires no trigger, and cannot foresee that.
fn has_trigger_changed_the_order(encounter: &Encounter, lookahead: &Fight) -> bool {
    let result = lookahead.encounter();
    result.list_combatants().any(|(id, _)| {
        let is_felled_while_active = result.is_out(id) && result.get_active_id() == Some(id);
        result.is_out(id) != encounter.is_out(id) && !is_felled_while_active
    })
}

#[test]
fn on_deck_predicts_the_next_active_combatant() {
    check_random_fights(30, |turn_selections: &mut TurnSelectionCache, context| {
        let encounter = context.fight.encounter();
        let view = context.fight.view();
        let mut lookahead = Fight::from(encounter.clone());
        let mut dice = Seeded::new(1);
        if lookahead.apply(&Command::Next, &mut dice).is_err()
            || !turn_selections.is_in_order(encounter.get_rules())
        {
            return Ok(());
        }
        if view.on_deck.is_some() || lookahead.encounter().get_round() == view.round {
            if lookahead.encounter().get_phase() == Phase::Rolling {
                lookahead.run("roll", &mut dice).ok();
            }
            let active_name = lookahead.view().fight.active;
            if !has_trigger_changed_the_order(encounter, &lookahead) {
                prop_assert_eq!(&view.on_deck, &active_name);
            }
        }
        Ok(())
    });
}
