//! Compares the odds with the result of running the engine on every possible roll.

use ondeck::dice::Roll;
use ondeck::odds::{CombatantOdds, Moment};
use ondeck::rules::{BuiltIn, Ruleset, Shelf, Side};
use ondeck::view::{GmRow, GmView, RollPurpose};
use ondeck::{Fight, Roller, Seeded};

use crate::support::assertions::assert_close;
use crate::support::generator::format_choose_command;

const FIGHTS_PER_RULESET: u64 = 8;
const ADD_COMMANDS_PER_FIGHT: usize = 4;
/// The number of outcomes is exponential in the number of pending rolls.
const MAX_PENDING_ROLLS: usize = 2;

/// One way to resolve the next pending roll or tie.
struct Branch {
    line: String,
    probability: f64,
}

/// One final turn order.
struct Outcome {
    names: Vec<String>,
    probability: f64,
}

impl Outcome {
    fn find_position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|other| other == name)
    }
}

fn list_permutations<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    if items.is_empty() {
        return vec![Vec::new()];
    }
    let mut permutations = Vec::new();
    for index in 0..items.len() {
        let mut remaining = items.to_vec();
        let first = remaining.remove(index);
        for mut permutation in list_permutations(&remaining) {
            permutation.insert(0, first.clone());
            permutations.push(permutation);
        }
    }
    permutations
}

/// Lists the results of the next initiative roll or tie. The list is empty if the order is final.
fn list_branches(view: &GmView) -> Vec<Branch> {
    let mut branches = Vec::new();
    if let Some(pending_roll) = view.pending_rolls.first()
        && pending_roll.purpose == RollPurpose::Initiative
    {
        let formula = format!(
            "{}{:+}",
            pending_roll.describe_dice(),
            pending_roll.modifier.unwrap()
        );
        let roll: Roll = formula.parse().unwrap();
        for (total, probability) in roll.compute_distribution().iter() {
            let line = format!("roll {} total={total}", pending_roll.id);
            branches.push(Branch { line, probability });
        }
    } else if let Some(tie) = view.available.ties.first() {
        let orders = list_permutations(tie);
        let probability = 1.0 / orders.len() as f64;
        for order in &orders {
            let line = format_choose_command(order);
            branches.push(Branch { line, probability });
        }
    }
    branches
}

/// Lists the orders that result from permuting each open tie in `rows`. A group moves as a unit.
fn list_open_tie_orders(rows: &[GmRow]) -> Vec<Vec<String>> {
    let is_same_group =
        |first: &GmRow, second: &GmRow| first.group.is_some() && first.group == second.group;
    let is_open_tie = |first: &&[GmRow], second: &&[GmRow]| {
        let suffix = format!("open tie with {}", second[0].name);
        first.last().unwrap().why.ends_with(&suffix)
    };
    let units: Vec<&[GmRow]> = rows.chunk_by(is_same_group).collect();

    let mut orders = vec![Vec::new()];
    for tied_units in units.chunk_by(is_open_tie) {
        let mut extended_orders = Vec::new();
        for permutation in list_permutations(tied_units) {
            let tied_rows = permutation.into_iter().flatten();
            let names: Vec<String> = tied_rows.map(|row| row.name.clone()).collect();
            for order in &orders {
                extended_orders.push([order.as_slice(), &names].concat());
            }
        }
        orders = extended_orders;
    }
    orders
}

/// Lists every order that `fight` can reach. Their probabilities add up to `total_probability`.
fn list_outcomes(fight: &mut Fight, total_probability: f64) -> Vec<Outcome> {
    let view = fight.view();
    let branches = list_branches(&view);
    if branches.is_empty() {
        let orders = list_open_tie_orders(&view.order);
        let probability = total_probability / orders.len() as f64;
        return orders
            .into_iter()
            .map(|names| Outcome { names, probability })
            .collect();
    }
    let mut outcomes = Vec::new();
    for branch in branches {
        fight.run(&branch.line, &mut Seeded::new(0)).unwrap();
        outcomes.extend(list_outcomes(fight, total_probability * branch.probability));
        fight.undo().unwrap();
    }
    outcomes
}

/// Generates an `add` command whose stats are close enough to tie with those of other combatants.
fn generate_add_line(ruleset: &Ruleset, index: usize, dice: &mut Seeded) -> String {
    let side = if dice.roll(2) == 1 {
        Side::Pc
    } else {
        Side::Enemy
    };
    let mut line = format!("add {side} N{index}");
    for stat in ruleset.list_stats() {
        if stat.applies_to(side) && !stat.on_request && (stat.required || dice.roll(2) == 1) {
            line += &format!(" {}={}", stat.key, 1 + dice.roll(2));
        }
    }
    match dice.roll(10) {
        1 => line += " acts=first",
        2 => line += " acts=last",
        3 | 4 => {
            let advantage_entry = ruleset
                .list_entries()
                .find(|entry| ruleset.describe_entry(entry).starts_with("best of 2"));
            if let Some(entry) = advantage_entry {
                line += &format!(" with=\"{}\"", entry.name);
            }
        }
        _ if index == 0 && side != Side::Pc => line += " x2 group=Pack",
        _ => {}
    }
    line
}

fn generate_fight(ruleset_id: &str, seed: u64) -> Fight {
    let ruleset = BuiltIn.find(ruleset_id).unwrap();
    let mut fight = Fight::new();
    let mut dice = Seeded::new(seed);
    fight
        .run(&format!("rules {ruleset_id}"), &mut dice)
        .unwrap();
    for (option, _) in ruleset.list_options() {
        let value = if dice.roll(2) == 1 { "on" } else { "off" };
        fight
            .run(&format!("option {option}={value}"), &mut dice)
            .unwrap();
    }
    for index in 0..ADD_COMMANDS_PER_FIGHT {
        let line = generate_add_line(&ruleset, index, &mut dice);
        fight.run(&line, &mut dice).unwrap();
    }
    loop {
        let view = fight.view();
        let rolls = &view.pending_rolls;
        if rolls.len() <= MAX_PENDING_ROLLS || rolls[0].purpose != RollPurpose::Initiative {
            return fight;
        }
        fight
            .run(&format!("roll {}", rolls[0].id), &mut dice)
            .unwrap();
    }
}

fn sum_probabilities(outcomes: &[Outcome], predicate: impl Fn(&Outcome) -> bool) -> f64 {
    let matching = outcomes.iter().filter(|outcome| predicate(outcome));
    matching.map(|outcome| outcome.probability).sum()
}

fn assert_odds_match(combatants: &[CombatantOdds], outcomes: &[Outcome], fight_description: &str) {
    for combatant in combatants {
        let name = &combatant.name;
        for (index, other) in combatants.iter().enumerate() {
            let description = format!("{fight_description}, {name}, index {index}");
            let expected_at_index =
                sum_probabilities(outcomes, |outcome| outcome.names[index] == *name);
            assert_close(combatant.places[index], expected_at_index, &description);
            let expected_before = sum_probabilities(outcomes, |outcome| {
                outcome.find_position(name) < outcome.find_position(&other.name)
            });
            assert_close(combatant.before[index], expected_before, &description);
        }
    }
}

#[test]
fn odds_match_exhaustive_enumeration_in_each_ruleset() {
    let mut compared_count = 0;
    for ruleset_id in BuiltIn.list_ids() {
        for seed in 0..FIGHTS_PER_RULESET {
            let description = format!("{ruleset_id}, seed {seed}");
            let mut fight = generate_fight(&ruleset_id, seed);
            match fight.encounter().odds(Moment::Now) {
                Ok(odds) => {
                    let outcomes = list_outcomes(&mut fight, 1.0);
                    assert_odds_match(&odds.combatants, &outcomes, &description);
                    compared_count += 1;
                }
                Err(error) => {
                    let message = error.to_string();
                    let is_unsupported = message.contains("pick") || message.contains("cards");
                    assert!(is_unsupported, "{description}: {message}");
                }
            }
        }
    }
    assert!(compared_count >= 32);
}
