//! What `play` prints about a turn.

use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::process::{run_ondeck, run_repl};

const SCRIPT: &str = r#"rules pathfinder auto=none
add pc Ana hp=10 ac=18 con=14 count=20
add enemy Troll hp=63 ac=16 will=3 regeneration=5:fire counter=Roar:2:fight attack=Bite:+8:1d8+5 count=10
start
damage Troll 20
damage Ana 13
effect Troll Stunned
effect Troll Heroism
effect Troll Marked value=2
next
ask Troll will dc=15
"#;

#[test]
fn resumed_table_shows_the_turn() {
    let directory = tempfile::tempdir().unwrap();
    run_repl(directory.path(), SCRIPT).assert_success();
    let stdout = run_repl(directory.path(), "").stdout;
    for expected in [
        "(48/63)",
        "dying",
        "Marked 2",
        "Roar 2/2",
        "Troll cannot act (Stunned)",
        "Bite +10 (1d8+5)",
        "AC 14: 16 - 2 Stunned",
        "Check: Will save DC 15: Troll 1d20+5",
        "Now: check Troll FACE",
    ] {
        assert_contains(&stdout, expected);
    }
}

#[test]
fn show_prints_one_combatant() {
    let directory = tempfile::tempdir().unwrap();
    run_repl(directory.path(), SCRIPT);
    let output = run_repl(directory.path(), "show tro\nshow Nobody");
    assert_contains(&output.stdout, "  will +5\n");
    output.assert_failure("nobody in the fight is called `Nobody`");
}

#[test]
fn help_lists_only_what_the_game_has() {
    let stdout = run_ondeck(&["play"], "rules defilar\nhelp").stdout;
    assert_contains(&stdout, "use NAME COUNTER");
    for unexpected in ["ask NAME", "attack NAME", "stabilize", "resist", "crit"] {
        assert_not_contains(&stdout, unexpected);
    }
}
