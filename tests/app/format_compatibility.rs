//! Data that a released version saved opens completely in every later version.
//!
//! The fixtures must never change.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::assertions::assert_contains;
use crate::support::files::resolve_path;
use crate::support::process::{run_ondeck_in, run_repl};
use crate::support::saved_data::{copy_fixture_directory, describe_damage};

/// Commands that continue the session in `made-with.txt`, each with a substring of its output.
const COMMANDS_AND_EXPECTED_OUTPUT: [(&str, &str); 15] = [
    ("table Sides", "one of the party goes next"),
    ("table Cards", "Ghoul is up"),
    ("go Ana", "Round 2: Ana is up"),
    ("table Friday", "lowered from 11 to 2"),
    ("rules ours", "Our Defilar"),
    ("fights", "ended in round 0  2 × Goblin, Hydra and Tide"),
    ("log 1", "- Goblin 1 took 9 damage (-3/6) and is out"),
    ("fight 2", "readied action fired"),
    ("redo", "20/20+4 hp"),
    ("roll Zoë", "owes no roll"),
    ("fight new", "Setting up (pathfinder)"),
    ("add bridge", "Under the bridge"),
    ("remove Zoë", "was removed"),
    ("add heroes", "Zoë joined"),
    ("roll Zoë 1", "+ 1 Lucky Coin"),
];

fn resolve_fixture(name: &str) -> PathBuf {
    resolve_path("tests/fixtures/format-1").join(name)
}

fn assert_session_continues(data_directory: &Path) {
    for (line, expected) in COMMANDS_AND_EXPECTED_OUTPUT {
        let output = run_repl(data_directory, line).join_streams();
        assert!(output.contains(expected), "`{line}` printed:\n{output}");
    }
}

#[test]
fn format_1_database_opens() {
    let directory = tempfile::tempdir().unwrap();
    let ruleset_directory = directory.path().join("rulesets");
    fs::create_dir(&ruleset_directory).unwrap();
    fs::copy(
        resolve_fixture("ondeck.db"),
        directory.path().join("ondeck.db"),
    )
    .unwrap();
    fs::copy(
        resolve_fixture("ours.toml"),
        ruleset_directory.join("ours.toml"),
    )
    .unwrap();
    assert_session_continues(directory.path());
    assert_eq!(describe_damage(directory.path()), "");
    assert!(directory.path().join("ondeck.format-1.db").exists());
    assert!(!directory.path().join("ondeck.damaged-1.db").exists());
}

#[test]
fn format_1_export_imports() {
    let directory = tempfile::tempdir().unwrap();
    let export_path = resolve_fixture("export.json");
    let output = run_ondeck_in(
        directory.path(),
        &["import", export_path.to_str().unwrap()],
        "",
    );
    assert_contains(
        &output.stdout,
        "Added 3 tables, 5 fights, 3 library items and 1 ruleset",
    );
    assert_session_continues(directory.path());
}

/// Asserts that `data_directory` holds exactly what the format-2 fixture does.
fn assert_format_2_contents(data_directory: &Path) {
    assert_eq!(describe_damage(data_directory), "");
    let expected_export = fs::read_to_string(resolve_path("tests/fixtures/format-2/export.json"));
    assert!(run_ondeck_in(data_directory, &["export"], "").stdout == expected_export.unwrap());
    run_ondeck_in(data_directory, &["play", "House"], "undo\nredo").assert_success();
}

#[test]
fn format_2_database_opens() {
    let directory = copy_fixture_directory();
    let fixture_path = resolve_path("tests/fixtures/format-2/ondeck.db");
    fs::copy(fixture_path, directory.path().join("ondeck.db")).unwrap();
    assert_format_2_contents(directory.path());
    assert!(!directory.path().join("ondeck.damaged-1.db").exists());
}

#[test]
fn format_2_export_imports() {
    let directory = tempfile::tempdir().unwrap();
    let export = fs::read(resolve_path("tests/fixtures/format-2/export.json")).unwrap();
    run_ondeck_in(directory.path(), &["import", "-"], export).assert_success();
    assert_format_2_contents(directory.path());
}
