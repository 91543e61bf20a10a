//! A player gets the same from a fight with secrets as from that fight without them.
//!
//! The one difference allowed is the wait while the GM takes hidden turns or makes secret rolls.
//! The triggers of the turn that the table is shown meanwhile fire when that wait is over.

use ondeck::encounter::{CombatantId, ErrorCode};
use ondeck::language::CommandParser;
use ondeck::odds::Odds;
use ondeck::view::{build_player_view, list_public_characters};
use ondeck::{Encounter, Refusal};
use proptest::prop_assert_eq;
use proptest::test_runner::{TestCaseError, TestCaseResult};
use serde_json::{Value, json};

use crate::support::coverage::Coverage;
use crate::support::encounter::{get_combatant_id, try_as_player};
use crate::support::generator::CommandGenerator;
use crate::support::random_fights::check_each_ruleset_until;
use crate::support::twin_fights::{ProgramDice, TwinFights};

/// Lines that a player sends in addition to random ones. Their errors depend on the turn or name
/// combatants.
const PROBE_LINES: &[&str] = &[
    "next",
    "act",
    "roll",
    "go q",
    "go Goblim",
    "go Whisper",
    "dice 1d6",
];

/// Lines about the player's own PC, whose handle replaces `PC`.
#[rustfmt::skip]
const OWN_PC_LINES: &[&str] = &[
    "check PC", "check PC 3", "check PC 3 4", "check PC total=22", "check PC total=-1",
    "check PC pass", "use PC Breath", "use PC Whispe", "clear PC Bless", "clear PC Whispe",
    "effect PC Bless concentration=yes", "effect PC Bless until=end:Whisper",
];

const COMPLETED_LINES: [&str; 7] = [
    "go ",
    "check ",
    "use @1 ",
    "use @2 ",
    "attack @2 ",
    "clear @1 ",
    "effect @1 Bless from=",
];

fn collect_views(encounter: &Encounter) -> Value {
    let characters = list_public_characters(encounter);
    let player_views: Vec<Value> = characters
        .iter()
        .map(|character| {
            json!([
                character.reference,
                build_player_view(encounter, &[character.combatant_id])
            ])
        })
        .collect();
    let parser = CommandParser::for_player(encounter);
    json!({
        "table": encounter.table_view(),
        "players": player_views,
        "odds": Odds::calculate_for_party(encounter).map_err(|error| error.to_string()),
        "completions": COMPLETED_LINES.map(|line| parser.complete_line(line)),
    })
}

/// Describes the first value in which two JSON documents differ.
fn find_difference(path: &str, plain: &Value, secret: &Value) -> Option<String> {
    match (plain, secret) {
        _ if plain == secret => None,
        (Value::Object(plain), Value::Object(secret)) if plain.len() == secret.len() => {
            plain.iter().find_map(|(key, value)| {
                find_difference(
                    &format!("{path}.{key}"),
                    value,
                    secret.get(key).unwrap_or(&Value::Null),
                )
            })
        }
        (Value::Array(plain), Value::Array(secret)) if plain.len() == secret.len() => {
            (0..plain.len()).find_map(|index| {
                find_difference(&format!("{path}[{index}]"), &plain[index], &secret[index])
            })
        }
        (Value::Array(plain), Value::Array(secret))
            if !plain.is_empty() && plain.first() == secret.first() =>
        {
            find_difference(path, &plain[1..].into(), &secret[1..].into())
        }
        _ => Some(format!(
            "{path} is {plain} without secrets, and {secret} with them"
        )),
    }
}

fn send_as_player(encounter: &Encounter, character_name: &str, line: &str) -> Result<(), Refusal> {
    let character_ids: [CombatantId; 1] = [get_combatant_id(encounter, character_name)];
    try_as_player(encounter, &character_ids, line)
}

fn check_answers(twins: &TwinFights, generator: &mut CommandGenerator) -> TestCaseResult {
    let plain = twins.plain.encounter();
    let Some(character) = generator.random.pick_item(list_public_characters(plain)) else {
        return Ok(());
    };
    let name = &character.reference.name;
    let handle = &character.reference.id;
    let offered_actions = build_player_view(plain, &[character.combatant_id])
        .available
        .actions;
    let lines = [
        generator.random.pick_from(PROBE_LINES).to_owned(),
        generator
            .random
            .pick_from(OWN_PC_LINES)
            .replace("PC", handle),
        generator.generate_well_formed_line(plain),
        format!(
            "{} {handle}",
            generator.random.pick_from(&["trigger", "go", "roll"])
        ),
        format!(
            "{} {handle} {}",
            generator.random.pick_from(&["roll", "draw"]),
            generator.random.pick_from(&["3", "2s", "3h"])
        ),
        generator
            .random
            .pick_item(offered_actions)
            .map(|action| action.line)
            .unwrap_or_default(),
    ];
    for line in lines {
        let plain_answer = send_as_player(plain, name, &line);
        let secret_answer = send_as_player(twins.secret.encounter(), name, &line);
        let must_wait = secret_answer
            .as_ref()
            .is_err_and(|refusal| refusal.code == ErrorCode::GmNotReady);
        // Where turns are picked, a round also waits for a hidden combatant that is yet to go.
        let is_pick = line.starts_with("go ") && plain.table_view().picks;
        if !(plain_answer.is_ok() && must_wait && (is_pick || !twins.is_in_step())) {
            prop_assert_eq!(plain_answer, secret_answer, "{} sent `{}`", name, line);
        }
    }
    Ok(())
}

fn check_twins(twins: &TwinFights, generator: &mut CommandGenerator) -> TestCaseResult {
    let secret = twins.secret.encounter();
    if twins.is_waiting_at_round_end() {
        let view = secret.table_view();
        let previous_view = twins.previous_plain.table_view();
        prop_assert_eq!(view.round, previous_view.round);
        if !previous_view.secret {
            prop_assert_eq!(view.active, previous_view.active);
        }
        return Ok(());
    }
    if twins.has_deferred_triggers() {
        return Ok(());
    }
    let [plain_log, secret_log] = twins.list_public_logs().map(|log| json!(log));
    if let Some(difference) = find_difference("log", &plain_log, &secret_log) {
        return Err(TestCaseError::fail(difference));
    }
    let plain_views = collect_views(twins.plain.encounter());
    if let Some(difference) = find_difference("", &plain_views, &collect_views(secret)) {
        return Err(TestCaseError::fail(difference));
    }
    check_answers(twins, generator)
}

#[test]
fn secrets_change_nothing_that_a_player_gets() {
    let coverage = Coverage::default();
    let check_fight = |ruleset_id: &str, seeds: &[u64]| {
        let mut twins = TwinFights::new(ruleset_id, ProgramDice::Fixed);
        for &seed in seeds {
            let mut generator = CommandGenerator::new(seed);
            let result = match twins.advance(&mut generator) {
                Ok(true) => check_twins(&twins, &mut generator),
                Ok(false) => Ok(()),
                Err(reason) => Err(TestCaseError::fail(reason)),
            };
            result.map_err(|error| {
                TestCaseError::fail(format!("{}{error}", twins.format_script()))
            })?;
        }
        for line in &twins.lines {
            coverage.record_accepted_line(twins.secret.encounter().get_rules(), &line.secret);
        }
        Ok(())
    };
    check_each_ruleset_until(12, check_fight, |ruleset_id| {
        coverage.list_missing_items(ruleset_id)
    });
}
