//! `--help`, the REPL's `help` and the ruleset schema, which derive from Rust names and docs.

use crate::support::process::run_ondeck;
use crate::support::snapshot::{assert_snapshot, record_invocation};

#[test]
fn help_of_every_subcommand_is_unchanged() {
    let subcommands = [
        "",
        "serve",
        "play",
        "run",
        "odds",
        "modifier",
        "export",
        "import",
        "bestiary",
        "bestiary install",
        "library show",
        "backups",
        "backups list",
        "backups restore",
        "rules",
        "rules list",
        "rules show",
        "rules check",
        "rules schema",
        "completions",
    ];
    let mut transcript = String::new();
    for subcommand in subcommands {
        let arguments: Vec<&str> = subcommand.split_whitespace().chain(["--help"]).collect();
        transcript += &record_invocation(&arguments, "");
    }
    assert_snapshot("help-subcommands", &transcript);
}

#[test]
fn repl_help_is_unchanged() {
    let mut input =
        String::from("table Help\nhelp\nhelp add\nhelp roll\nhelp effect\nhelp nonsense\n");
    for ruleset in [
        "pathfinder-core",
        "defilar",
        "immortal-passive",
        "savage-worlds",
        "dragonbane",
    ] {
        input += &format!("rules {ruleset}\nhelp\n");
    }
    assert_snapshot("help-prompt", &record_invocation(&["play"], &input));
}

#[test]
fn ruleset_schema_is_unchanged() {
    assert_snapshot(
        "ruleset-schema",
        &run_ondeck(&["rules", "schema"], "").stdout,
    );
}
