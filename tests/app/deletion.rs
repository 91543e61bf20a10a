//! Deleting tables, fights, library items and house rules, and taking that back.

use std::fs;

use serde_json::json;

use crate::support::assertions::assert_contains;
use crate::support::data_directory::{create_checkpointed_directory, run_on_table};
use crate::support::process::run_repl;
use crate::support::saved_data::open_database;
use crate::support::server::TestServer;

const FIGHT_SCRIPT: &str = "add pc Josh; add enemy Captain score=6; start; roll Josh 7";

/// Deletes `path` and returns the URL that takes the deletion back.
#[track_caller]
fn delete_resource(server: &TestServer, path: &str) -> String {
    let response = server.send_as_gm("DELETE", path, "");
    response.assert_status(200);
    response.parse_json()["undo"].as_str().unwrap().into()
}

#[track_caller]
fn undo_deletion(server: &TestServer, undo_url: &str) {
    server.send_as_gm("POST", undo_url, "").assert_status(200);
}

#[test]
fn undeleted_table_keeps_its_links_and_claims_across_a_restart() {
    let mut server = TestServer::start_empty();
    let watch_token = server.create_table("defilar", FIGHT_SCRIPT);
    let player_token = server.claim_character(&watch_token, "Josh");
    let expected_view = server.get_view(&player_token);
    let undo_url = delete_resource(&server, "/api/tables/1");
    assert!(server.get_view(&player_token).is_null());
    assert_contains(&server.send_as_gm("GET", "/t/1", "").body, "href=\"/\"");

    server.restart_process();
    let deleted = server.get_json("/api/deleted");
    assert_eq!(deleted["days"], 30);
    assert_eq!(deleted["items"][0]["name"], "Test");
    server
        .send_with_token(&watch_token, "POST", &undo_url, "")
        .assert_status(403);
    undo_deletion(&server, &undo_url);
    assert_eq!(server.get_view(&player_token), expected_view);
    server.send_as_gm("POST", &undo_url, "").assert_status(404);
}

#[test]
fn current_fight_is_replaced_by_its_party_and_undo_resumes_it() {
    let server = TestServer::start_empty();
    server.create_table("defilar", FIGHT_SCRIPT);
    let expected_view = server.get_gm_view();
    let undo_url = delete_resource(&server, "/api/tables/1/fights/1");
    assert_eq!(server.get_gm_view()["order"].as_array().unwrap().len(), 1);
    assert_eq!(
        server.get_json("/api/deleted")["items"][0]["name"],
        "Captain"
    );

    undo_deletion(&server, &undo_url);
    assert_eq!(server.get_gm_view(), expected_view);
    assert_eq!(
        server
            .get_json("/api/tables/1/fights")
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn undeleted_fight_does_not_displace_one_that_has_begun_since() {
    let server = TestServer::start_empty();
    server.create_table("defilar", FIGHT_SCRIPT);
    let undo_url = delete_resource(&server, "/api/tables/1/fights/1");
    server.run_script("add enemy Orc");
    undo_deletion(&server, &undo_url);
    let fights = server.get_json("/api/tables/1/fights");
    assert_eq!(fights[0]["current"], false);
    assert_eq!(fights[1]["foes"], "Orc");
}

#[test]
fn undo_command_stops_at_a_deleted_fight() {
    let server = TestServer::start_empty();
    server.create_table(
        "defilar",
        &format!("{FIGHT_SCRIPT}; end; add enemy Orc; undo"),
    );
    let undo_url = delete_resource(&server, "/api/tables/1/fights/1");
    server
        .send_gm_command(&json!({"line": "undo"}))
        .assert_status(422);
    undo_deletion(&server, &undo_url);
    server.run_script("undo");
    assert_eq!(server.get_gm_view()["phase"], "turn");
}

#[test]
fn deleted_and_replaced_house_rules_can_be_restored_until_they_expire() {
    let mut server = TestServer::start_empty();
    let texts = ["First", "Second"].map(|name| format!("extends = 'defilar'\nname = '{name}'"));
    server.send_as_gm("POST", "/api/rulesets?source=ours", &texts[0]);
    let undo_url = delete_resource(&server, "/api/rulesets/ours");
    server.send_as_gm("POST", "/api/rulesets?source=ours", &texts[1]);
    undo_deletion(&server, &undo_url);
    assert_eq!(server.get_text("/api/rulesets/ours"), texts[0]);

    let expired_path = server
        .get_data_directory()
        .join("rulesets/deleted/1-old.toml");
    fs::write(&expired_path, &texts[0]).unwrap();
    server.restart_process();
    assert!(!expired_path.exists());
    let items = server.get_json("/api/deleted")["items"].take();
    assert_eq!(items.as_array().unwrap().len(), 1);
    assert_eq!(items[0]["name"], "Second");
}

#[test]
fn forgotten_library_item_comes_back_at_the_prompt() {
    let directory = create_checkpointed_directory();
    let output = run_repl(
        directory.path(),
        "save Captain\nforget @1\nlibrary\nunforget @1\nlibrary\n",
    );
    output.assert_success();
    assert_contains(&output.stdout, "The library is empty");
    assert_contains(&output.stdout, "@1  Captain");
}

#[test]
fn damaged_table_and_library_item_can_be_deleted() {
    let directory = create_checkpointed_directory();
    run_on_table(directory.path(), "Friday", "save Captain\n");
    let sql = "UPDATE tables SET name = 'x'; UPDATE library SET stock = 'x'";
    open_database(directory.path()).execute_batch(sql).unwrap();
    let server = TestServer::start_in(directory);
    assert_eq!(
        server.get_json("/api/backups")["damage"]
            .as_array()
            .unwrap()
            .len(),
        2
    );

    delete_resource(&server, "/api/tables/1");
    delete_resource(&server, "/api/library/1");
    assert_eq!(server.get_json("/api/backups")["damage"], json!([]));
}
