//! Runs a script under a built-in ruleset.
//!
//! A refused command must change nothing, and undoing every command must restore the initial state.
#![no_main]

use std::hint::black_box;

use ondeck::language::CommandParser;
use ondeck::view::authorize_command;
use ondeck::{Command, Encounter, Fight, Refusal, Seeded};
use ondeck_fuzz::{check_views, split_ruleset_selector};

const PLAYER_PREFIX: char = '>';

libfuzzer_sys::fuzz_target!(|input: &[u8]| check_script(input));

fn check_script(input: &[u8]) {
    let Some((ruleset, script)) = split_ruleset_selector(input) else {
        return;
    };
    let script = String::from_utf8_lossy(script);
    let mut fight = Fight::new();
    let mut dice = Seeded::new(0);
    let select_ruleset = Command::Rules {
        ruleset,
        settings: Vec::new(),
    };
    fight.apply(&select_ruleset, &mut dice).unwrap();

    for line in script.lines() {
        let previous = fight.encounter().clone();
        if run_line(&mut fight, line, &mut dice).is_err() {
            assert!(
                *fight.encounter() == previous,
                "the refused line `{line}` changed the encounter"
            );
        }
    }
    check_views(&fight);
    check_parsers(fight.encounter(), script.lines().last().unwrap_or_default());

    while fight.undo().is_ok() {}
    assert!(
        fight.encounter() == Fight::new().encounter(),
        "undo did not restore the initial state"
    );
}

/// Runs a `line` that starts with `PLAYER_PREFIX` as the player of every PC, and any other as the GM.
fn run_line(fight: &mut Fight, line: &str, dice: &mut Seeded) -> Result<(), Refusal> {
    let Some(player_line) = line.strip_prefix(PLAYER_PREFIX) else {
        return fight.run(line, dice).map(|_| ());
    };
    let encounter = fight.encounter();
    let claimed_ids: Vec<_> = encounter.list_combatants().map(|(id, _)| id).collect();
    if let Some(command) = CommandParser::for_player(encounter).parse_line(player_line)? {
        let command = authorize_command(encounter, &claimed_ids, command)?;
        fight.apply(&command, dice)?;
    }
    Ok(())
}

/// Runs completion, and the player's parser, which resolves names differently from the GM's.
fn check_parsers(encounter: &Encounter, line: &str) {
    black_box(CommandParser::for_gm(encounter).complete_line(line));
    let player_parser = CommandParser::for_player(encounter);
    black_box(player_parser.parse_line(line).ok());
    black_box(player_parser.complete_line(line));
}
