//! Custom ruleset files, and the pages of the manual about them.

use std::fs;

use serde_json::{Value, json};

use crate::support::assertions::assert_contains;
use crate::support::files::{encode_utf16, read_code_blocks, read_repository_file};
use crate::support::process::{build_command, run_command, run_ondeck, run_repl};
use crate::support::server::TestServer;

const CHECK_STDIN_ARGUMENTS: &[&str] = &["rules", "check", "-"];

#[test]
fn tutorial_commands_print_the_documented_output() {
    const PAGE_PATH: &str = "docs/house-rules.md";

    let directory = tempfile::tempdir().unwrap();
    let rulesets = read_code_blocks(PAGE_PATH, "toml");
    let scripts = read_code_blocks(PAGE_PATH, "text");
    assert!(rulesets[0].lines().count() <= 10);
    assert_eq!(rulesets[2].lines().count(), 3);
    let files = [
        ("ours.toml", &rulesets[0]),
        ("typo.toml", &rulesets[1]),
        ("hexed.toml", &rulesets[2]),
        ("gritty.toml", &rulesets[3]),
        ("trial.fight", &scripts[0]),
        ("gritty.fight", &scripts[1]),
    ];
    for (file_name, text) in files {
        fs::write(directory.path().join(file_name), text).unwrap();
    }

    for session in read_code_blocks(PAGE_PATH, "console") {
        let (command_line, expected_output) = session.split_once('\n').unwrap();
        let arguments: Vec<&str> = command_line
            .trim_start_matches("$ ondeck ")
            .split(' ')
            .collect();
        let mut command = build_command(directory.path(), &arguments);
        command.current_dir(directory.path());
        let actual_output = run_command(command, "").join_streams();
        for expected_part in expected_output.split("...\n") {
            assert_contains(&actual_output, expected_part);
        }
    }
}

#[test]
fn published_schema_matches_the_generated_schema() {
    let published: Value =
        serde_json::from_str(&read_repository_file("docs/ruleset.schema.json")).unwrap();
    assert_eq!(run_ondeck(&["rules", "schema"], "").parse_json(), published);
}

#[test]
fn reference_examples_are_valid() {
    for example in read_code_blocks("docs/rulesets.md", "toml") {
        run_ondeck(CHECK_STDIN_ARGUMENTS, example).assert_success();
    }
}

#[test]
fn all_conflicting_keys_are_reported() {
    let source = "[order]\nnext = 'named'\npc = 'd6'\nlower = true\nties = ['roll d6']\n\
                  [deck]\nranks = ['a', 'A']\nshuffle = 'after-joker'";
    let output = run_ondeck(CHECK_STDIN_ARGUMENTS, source);
    output.assert_failure("counts come from [deck]");
    output.assert_failure("needs turns that go in order");
    output.assert_failure("not rolled off");
    output.assert_failure("a name of its own");
    output.assert_failure("no `jokers`");
}

#[test]
fn fight_keeps_its_ruleset_when_the_file_changes_or_is_deleted() {
    let directory = tempfile::tempdir().unwrap();
    let run_script = |script| run_repl(directory.path(), script);
    let path = directory.path().join("rulesets/Ours.TOML.txt");
    fs::create_dir(path.parent().unwrap()).unwrap();
    fs::write(
        &path,
        encode_utf16("extends = 'defilar'\r\n[order]\r\npc = 'd10'"),
    )
    .unwrap();
    assert_contains(
        &run_script("rules ours\nadd pc Ana\nstart\n").stdout,
        "Ana 1d10",
    );

    fs::write(&path, "extends = 'defilar'\n[order]\npc = 'd4'").unwrap();
    run_script("rules ours\nroll Ana 10\n").assert_success();
    assert_contains(&run_script("end\nrules ours\nstart\n").stdout, "Ana 1d4");

    fs::remove_file(&path).unwrap();
    run_script("roll Ana 4\n").assert_success();
}

#[test]
fn repl_uploads_a_ruleset_file_and_the_server_never_opens_a_client_path() {
    let server = TestServer::start_empty();
    server.create_table("defilar", "add pc Ana");
    let client_directory = tempfile::tempdir().unwrap();
    let path = client_directory.path().join("Big Dice.toml");
    fs::write(&path, "extends = 'defilar'\n[order]\npc = 'd12'").unwrap();

    let line = format!(
        "rules {}",
        ondeck::language::quote_token(path.to_str().unwrap())
    );
    server
        .send_gm_command(&json!({ "line": line }))
        .assert_status(422);
    run_repl(server.get_data_directory(), &line).assert_success();
    let view = server.get_gm_view();
    assert_eq!(view["rules"], "big-dice");
    assert_eq!(view["owed"][0]["dice"], "1d12");

    let upload_ruleset =
        |source| server.send_as_gm("POST", "/api/rulesets?source=../../up.toml", source);
    upload_ruleset("extends = 'nothing'").assert_status(422);
    upload_ruleset("extends = 'defilar'").assert_status(201);
    assert!(
        server
            .get_data_directory()
            .join("rulesets/up.toml")
            .exists()
    );
}

#[test]
fn pc_lowers_to_the_same_count_when_npcs_win_ties() {
    let directory = tempfile::tempdir().unwrap();
    let ruleset = "extends = 'defilar'\n[order]\nties = ['npcs first']";
    fs::write(directory.path().join("ours.toml"), ruleset).unwrap();
    let script = "rules ours.toml\nadd pc Ana\nadd enemy Orc\nstart\nroll Ana 8\n\
                  lower Ana after Orc";
    let script_path = directory.path().join("trial.fight");
    fs::write(&script_path, script).unwrap();

    let output = run_ondeck(&["run", "--json", script_path.to_str().unwrap()], "");
    let last_result = output.parse_json_lines().pop().unwrap();
    assert_eq!(last_result["view"]["active"], "Orc");
    assert_eq!(last_result["view"]["order"][1]["count"], 4);
}

#[test]
fn unknown_base_ruleset_suppresses_other_diagnostics() {
    let source = "extends = 'ours'\n[order]\npc = 'd10 + speed'";
    let stderr = run_ondeck(CHECK_STDIN_ARGUMENTS, source).stderr;
    assert_eq!(stderr.matches("error:").count(), 1, "{stderr}");
    assert_contains(&stderr, "not a built-in");
}
