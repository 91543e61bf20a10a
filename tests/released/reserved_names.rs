//! A saved ruleset keeps loading when a later version reserves one of its keys.
//!
//! `ac` and `secret`, which are reserved already, represent such keys.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::assertions::assert_contains;
use crate::support::json::find_row;
use crate::support::process::run_ondeck_in;
use crate::support::server::TestServer;

const RULESET: &str = r#"
[options]
secret = "The ruleset's own option"

[stats]
ac = { label = "Action count" }

[order]
pc = "ac"
npc = "ac"
"#;

fn create_data_directory() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("rulesets")).unwrap();
    fs::write(directory.path().join("rulesets/older.toml"), RULESET).unwrap();
    directory
}

/// Starts a server on which a fight uses the ruleset, and returns it with the table's watch token.
fn start_fight() -> (TestServer, String) {
    let server = TestServer::start_in(create_data_directory());
    let script = "add pc Ana ac=7; add enemy Ogre ac=3; start";
    let watch_token = server.create_table("older secret=on", script);
    (server, watch_token)
}

fn assert_own_stat_applies(server: &TestServer) {
    server.run_script("set Ogre ac=9");
    let view = server.get_gm_view();
    let ogre = find_row(&view, "Ogre").unwrap();
    assert_eq!(ogre["count"], 9);
    assert_eq!(ogre["ac"], Value::Null);
}

#[test]
fn file_in_the_rulesets_directory_loads_and_its_keys_take_precedence() {
    let (server, watch_token) = start_fight();
    assert_eq!(server.get_view(&watch_token)["secret"], false);
    server.run_script("define Lucky note=lucky");
    assert_own_stat_applies(&server);
}

#[test]
fn ruleset_in_the_database_loads() {
    let (mut server, _) = start_fight();
    fs::remove_dir_all(server.get_data_directory().join("rulesets")).unwrap();
    server.restart_process();
    assert_own_stat_applies(&server);
}

#[test]
fn ruleset_in_an_export_loads() {
    let (source, _) = start_fight();
    let destination = TestServer::start_empty();
    let response = destination.post_json("/api/import", &source.get_json("/api/export"));
    assert!(response.status < 300, "{}", response.body);
    assert_own_stat_applies(&destination);
    assert_contains(&destination.get_text("/api/rulesets"), "older");
}

#[test]
fn check_and_upload_reject_reserved_names() {
    let directory = create_data_directory();
    let output = run_ondeck_in(directory.path(), &["rules", "check", "older"], "");
    let response = TestServer::start_empty().send_as_gm("POST", "/api/rulesets", RULESET);
    response.assert_status(422);
    for expected in ["`ac` cannot be a stat's key", "an option needs a new name"] {
        output.assert_failure(expected);
        assert_contains(&response.body, expected);
    }
}
