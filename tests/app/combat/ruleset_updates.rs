//! A saved fight keeps its rules until the GM takes the current ones.

use std::fs;

use serde_json::json;

use super::support::{get_gm_row, get_table, send_line};
use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::files::resolve_path;
use crate::support::process::run_repl;
use crate::support::server::TestServer;

fn has_outdated_rules(server: &TestServer) -> bool {
    get_table(server, server.get_gm_token())["rules_outdated"] == true
}

#[test]
fn format_1_fight_keeps_its_rules_and_the_next_takes_the_current_ones() {
    let directory = tempfile::tempdir().unwrap();
    let fixture_path = resolve_path("tests/fixtures/format-1/ondeck.db");
    fs::copy(fixture_path, directory.path().join("ondeck.db")).unwrap();
    let server = TestServer::start_in(directory);
    server
        .post_json("/api/tables/1/fights/2/resume", &json!({}))
        .assert_status(200);
    let add_orc = "add enemy Orc hp=6 ac=13 count=1; effect Orc Blinded; damage Orc 6";

    server.run_script(&format!("rules pathfinder; {add_orc}"));
    assert_eq!(get_gm_row(&server, "Orc")["status"], "out");
    assert_eq!(get_gm_row(&server, "Orc")["ac"], 13);
    send_line(&server, server.get_gm_token(), "ask Orc will").assert_status(422);
    assert!(!has_outdated_rules(&server));

    server.run_script("end");
    assert!(has_outdated_rules(&server));
    let hint = "`rules pathfinder` takes the current ones";
    assert_contains(
        &run_repl(server.get_data_directory(), "table Friday").stdout,
        hint,
    );

    server.run_script(&format!("rules pathfinder; {add_orc}; ask Orc will"));
    assert_eq!(get_gm_row(&server, "Orc")["life"], "disabled");
    assert_eq!(get_gm_row(&server, "Orc")["ac"], 11);
    assert!(!has_outdated_rules(&server));
    assert_not_contains(
        &run_repl(server.get_data_directory(), "table Friday").stdout,
        hint,
    );
}

#[test]
fn edited_house_ruleset_is_offered_and_defined_entries_are_no_change() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("rulesets/ours.toml");
    fs::create_dir(path.parent().unwrap()).unwrap();
    fs::write(&path, "extends = \"defilar\"").unwrap();
    let server = TestServer::start_in(directory);
    server.create_table(
        "ours",
        "define Lucky bonus=1; define Alert bonus=2; define Lucky bonus=3",
    );
    assert!(!has_outdated_rules(&server));

    fs::write(&path, "not a ruleset").unwrap();
    assert!(!has_outdated_rules(&server));
    fs::write(&path, "extends = \"defilar\"\nname = \"Ours\"").unwrap();
    assert!(has_outdated_rules(&server));
    server.run_script("rules ours; add pc Ana with=Lucky");
    assert!(!has_outdated_rules(&server));
}
