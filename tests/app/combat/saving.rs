//! The state of a turn survives restarts, exports and pauses.

use serde_json::json;

use super::support::{get_gm_row, list_names};
use crate::support::assertions::assert_contains;
use crate::support::json::list_field_values;
use crate::support::server::TestServer;

/// Leaves a save against damage, a concentration check and a death save pending.
fn start_fight() -> TestServer {
    let server = TestServer::start_empty();
    let script = "add pc Ana hp=30 con=14 count=15; add pc Bram hp=8 count=10; \
        add ally Owl owner=Ana hp=4; add enemy Dragon hp=90 count=5 counter=Breath:1:recharge5; start; \
        effect Bram Owl Bless minutes=10 concentration=yes; use Dragon Breath; damage Ana Bram 9; \
        damage Ana 10 type=fire save=dex:15; next; next";
    server.create_table("dnd5e-2014 auto=none", script);
    let kinds = list_field_values(&server.get_gm_view()["checks"], "kind");
    assert_eq!(kinds, ["concentration", "dex", "death"]);
    server
}

fn assert_checks_have_their_consequences(server: &TestServer) {
    server.run_script("check Ana fail; check Ana total=15; check Bram 1");
    assert_eq!(get_gm_row(server, "Owl")["effects"], json!([]));
    assert_eq!(get_gm_row(server, "Ana")["hp"], 16);
    assert_eq!(get_gm_row(server, "Bram")["death_failures"], 2);
}

#[test]
fn pending_checks_survive_a_restart() {
    let mut server = start_fight();
    let expected = server.get_gm_view();
    server.restart_process();
    assert_eq!(server.get_gm_view(), expected);
    assert_checks_have_their_consequences(&server);
}

#[test]
fn pending_checks_and_rolls_survive_an_export() {
    let source = start_fight();
    source.run_script("dice 3d4");
    let destination = TestServer::start_empty();
    let response = destination.post_json("/api/import", &source.get_json("/api/export"));
    assert!(response.status < 300, "{}", response.body);
    assert_eq!(destination.get_gm_view(), source.get_gm_view());
    destination.run_script("undo");
    assert_eq!(destination.get_gm_view()["active"], "Owl");
    destination.run_script("redo");
    assert_checks_have_their_consequences(&destination);
}

#[test]
fn paused_fight_keeps_its_checks_and_the_new_one_has_the_companions() {
    let server = start_fight();
    let expected = server.get_gm_view();
    server
        .post_json("/api/tables/1/fights", &json!({}))
        .assert_status(200);
    assert_eq!(list_names(&server), ["Ana", "Owl", "Bram"]);
    assert_eq!(get_gm_row(&server, "Bram")["life"], "dying");
    assert_eq!(server.get_gm_view()["checks"], json!([]));

    // A fight that has only the party is not worth pausing.
    server
        .post_json("/api/tables/1/fights", &json!({}))
        .assert_status(200);
    let fights = server.get_json("/api/tables/1/fights");
    assert_eq!(list_field_values(&fights, "foes"), ["Dragon", ""]);

    server
        .post_json("/api/tables/1/fights/1/resume", &json!({}))
        .assert_status(200);
    assert_eq!(server.get_gm_view(), expected);
}

#[test]
fn prepared_fight_after_end_keeps_the_partys_effects() {
    let server = start_fight();
    let item = json!({"name": "Ambush", "members": "enemy Goblin x2"});
    server.post_json("/api/library", &item).assert_status(201);
    server.run_script("end");
    server
        .post_json("/api/tables/1/fights", &json!({"prepared": "Ambush"}))
        .assert_status(200);
    assert_eq!(get_gm_row(&server, "Owl")["effects"][0]["label"], "Bless");
    let fights = server.get_json("/api/tables/1/fights");
    assert_eq!(list_field_values(&fights, "foes"), ["Dragon", "2 × Goblin"]);
}

#[test]
fn new_fight_after_end_keeps_a_pending_save_against_damage() {
    let server = start_fight();
    server.run_script("end");
    server
        .post_json("/api/tables/1/fights", &json!({}))
        .assert_status(200);
    server.run_script("check Ana pass; check Ana total=15");
    assert_eq!(get_gm_row(&server, "Ana")["hp"], 16);
}

#[test]
fn report_names_the_state_of_the_fallen() {
    let server = start_fight();
    assert_contains(
        &server.get_text("/api/tables/1/fights/1/log"),
        "| Bram | pc | 0/8, dying |",
    );
}
