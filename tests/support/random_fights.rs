//! Checks a property after every line of random fights in each built-in ruleset.
//!
//! Each line is generated from its own seed and the current state of the fight, so proptest shrinks
//! a failing fight by removing seeds.

use std::env;

use ondeck::rules::{BuiltIn, Shelf};
use ondeck::{Encounter, Fight, Refusal};
use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::test_runner::{
    Config, RngSeed, TestCaseError, TestCaseResult, TestError, TestRunner,
};

use super::generator::CommandGenerator;

const MAX_LINES_PER_FIGHT: usize = 120;
const MAX_EXTRA_FIGHTS: u64 = 200;
const MAX_SHRINK_ITERATIONS: u32 = 400;

/// The commands after which a property stops tracking the current round.
pub const ROUND_INTERRUPTING_KEYWORDS: [&str; 4] = ["undo", "redo", "end", "rules"];

/// A fight immediately after one line.
pub struct StepContext<'a> {
    pub previous: &'a Encounter,
    pub line: &'a str,
    pub refusal: Option<Refusal>,
    pub fight: &'a mut Fight,
    /// For a property that needs more random lines.
    pub generator: CommandGenerator,
}

/// Calls `check_step` after each line of `fight_count` fights in each ruleset.
///
/// Each fight starts with a default `State`, in which `check_step` can keep data between lines.
/// The environment variable `ONDECK_FIGHTS` overrides `fight_count`, and `ONDECK_RULESETS`, a
/// comma-separated list of ids, selects the rulesets.
pub fn check_random_fights<State: Default>(
    fight_count: u32,
    check_step: impl Fn(&mut State, StepContext) -> TestCaseResult,
) {
    check_each_ruleset(fight_count, |ruleset_id, seeds| {
        check_fight(ruleset_id, seeds, &check_step)
    });
}

/// Calls `check_seeds` with `fight_count` lists of line seeds for each ruleset, and shrinks a failure.
pub fn check_each_ruleset(fight_count: u32, check_seeds: impl Fn(&str, &[u64]) -> TestCaseResult) {
    check_each_ruleset_until(fight_count, check_seeds, |_| Vec::new());
}

/// Like `check_each_ruleset`, but adds fights until `list_missing_items` is empty for the ruleset.
pub fn check_each_ruleset_until(
    fight_count: u32,
    check_seeds: impl Fn(&str, &[u64]) -> TestCaseResult,
    list_missing_items: impl Fn(&str) -> Vec<String>,
) {
    let fight_count = read_count("ONDECK_FIGHTS").unwrap_or(fight_count);
    let mut failures = Vec::new();
    for (first_seed, ruleset_id) in (0..).zip(BuiltIn.list_ids()) {
        if env::var("ONDECK_RULESETS").is_ok_and(|ids| !ids.split(',').any(|id| id == ruleset_id)) {
            continue;
        }
        let check_seeds = |seeds: &[u64]| check_seeds(&ruleset_id, seeds);
        let mut result = run_fights(first_seed, fight_count, check_seeds);
        let mut extra_seeds = (1..=MAX_EXTRA_FIGHTS).map(|index| index << 32 | first_seed);
        while result.is_ok() {
            let missing_items = list_missing_items(&ruleset_id);
            if missing_items.is_empty() {
                break;
            }
            result = match extra_seeds.next() {
                Some(seed) => run_fights(seed, 1, check_seeds),
                None => Err(format!("no fight of {ruleset_id} played {missing_items:?}")),
            };
        }
        failures.extend(result.err());
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

fn read_count(variable_name: &str) -> Option<u32> {
    Some(env::var(variable_name).ok()?.parse().unwrap())
}

/// `ONDECK_SHRINK_ITERATIONS` overrides the effort that goes into shortening a failing script.
fn run_fights(
    runner_seed: u64,
    fight_count: u32,
    check_seeds: impl Fn(&[u64]) -> TestCaseResult,
) -> Result<(), String> {
    let mut runner = TestRunner::new(Config {
        cases: fight_count,
        rng_seed: RngSeed::Fixed(runner_seed),
        failure_persistence: None,
        max_shrink_iters: read_count("ONDECK_SHRINK_ITERATIONS").unwrap_or(MAX_SHRINK_ITERATIONS),
        ..Config::default()
    });
    let line_seeds = vec(any::<u64>().no_shrink(), 0..MAX_LINES_PER_FIGHT);
    let result = runner.run(&line_seeds, |seeds| check_seeds(&seeds));
    result.map_err(|(TestError::Fail(reason, _) | TestError::Abort(reason))| reason.to_string())
}

/// Runs a `rules` command and one line for each of `seeds`. A failure includes the script so far.
pub fn check_fight<State: Default>(
    ruleset_id: &str,
    seeds: &[u64],
    check_step: impl Fn(&mut State, StepContext) -> TestCaseResult,
) -> TestCaseResult {
    let mut state = State::default();
    let mut script = String::new();
    let mut run_line = |fight: &mut Fight, line: &str, mut generator: CommandGenerator| {
        let previous = &fight.encounter().clone();
        let refusal = fight.run(line, generator.random.get_dice()).err();
        if refusal.is_some() {
            script += "# refused: ";
        }
        script += &format!("{line}\n");
        let context = StepContext {
            previous,
            line,
            refusal,
            fight,
            generator,
        };
        check_step(&mut state, context)
            .map_err(|error| TestCaseError::fail(format!("{script}{error}")))
    };

    let mut fight = Fight::new();
    run_line(
        &mut fight,
        &format!("rules {ruleset_id}"),
        CommandGenerator::new(0),
    )?;
    for &seed in seeds {
        let mut generator = CommandGenerator::new(seed);
        let line = generator.generate_next_line(&fight);
        run_line(&mut fight, &line, generator)?;
    }
    Ok(())
}
