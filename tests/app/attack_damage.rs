//! A rolled attack offers its damage once.

use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::http::HttpResponse;
use crate::support::json::find_row;
use crate::support::server::TestServer;

/// Only a natural 1 makes the attack miss, and a critical hit does not multiply its damage.
const SCRIPT: &str = "add pc Ana hp=500 resist=fire:2 count=5; add pc Bram hp=500 count=4; \
    add enemy Imp count=9 attack=\"Zap:+3:7:touch:x1:cold:plus 3 fire\"; start";

fn start_fight() -> TestServer {
    let server = TestServer::start_empty();
    server.create_table("pathfinder", SCRIPT);
    server
}

fn get_gm_screen(server: &TestServer) -> String {
    server.get_text("/t/1")
}

/// Runs the attack `line` until it does not miss, and returns the URL that deals its damage.
fn roll_until_hit(server: &TestServer, line: &str) -> String {
    for _ in 0..20 {
        let url = format!("/t/1/attacks/{}/0/damage", server.run_script(line));
        if get_gm_screen(server).contains(&url) {
            return url;
        }
    }
    panic!("`{line}` offered no damage in 20 rolls");
}

fn deal_damage(server: &TestServer, url: &str, body: &str) -> HttpResponse {
    server.send_as_gm("POST", url, body)
}

fn get_hit_points(server: &TestServer, name: &str) -> i64 {
    let view = server.get_gm_view();
    find_row(&view, name).unwrap()["hp"].as_i64().unwrap()
}

#[test]
fn damage_meets_the_targets_defences_and_is_dealt_once() {
    let server = start_fight();
    let url = roll_until_hit(&server, "attack Imp Zap Ana");
    deal_damage(&server, &url, "").assert_status(200);
    assert_contains(&deal_damage(&server, &url, "").body, "dealt already");
    assert_eq!(get_hit_points(&server, "Ana"), 492);
    assert_not_contains(&get_gm_screen(&server), &url);
}

#[test]
fn offer_follows_undo_and_redo() {
    let server = start_fight();
    let url = roll_until_hit(&server, "attack Imp Zap Ana");
    deal_damage(&server, &url, "").assert_status(200);
    for (script, is_offered) in [
        ("damage Bram 1; undo", false),
        ("undo", true),
        ("dice d6; redo", false),
        ("undo; damage Bram 1; damage Bram 1", true),
        ("next", false),
        ("undo", true),
    ] {
        server.run_script(script);
        assert_eq!(
            get_gm_screen(&server).contains(&url),
            is_offered,
            "{script}"
        );
    }
    deal_damage(&server, &url, "").assert_status(200);
    assert_eq!(get_hit_points(&server, "Ana"), 492);
}

#[test]
fn attack_without_a_target_needs_one() {
    let server = start_fight();
    let url = roll_until_hit(&server, "attack Imp Zap");
    assert_contains(&deal_damage(&server, &url, "").body, "choose a target");
    deal_damage(&server, &url, r#"{"target": "Bram"}"#).assert_status(200);
    assert_eq!(get_hit_points(&server, "Bram"), 490);
}

#[test]
fn removed_target_is_not_confused_with_a_later_combatant() {
    let server = start_fight();
    server.run_script("add ally Cat hp=50 count=1");
    let url = roll_until_hit(&server, "attack Imp Zap Cat");
    server.run_script("undo; add ally Dog hp=50 count=1");
    deal_damage(&server, &url, "").assert_status(422);
    assert_eq!(get_hit_points(&server, "Dog"), 50);
}

#[test]
fn damage_is_not_dealt_again_after_a_restart() {
    let mut server = start_fight();
    let url = roll_until_hit(&server, "attack Imp Zap Ana");
    deal_damage(&server, &url, "").assert_status(200);
    server.restart_process();
    deal_damage(&server, &url, "").assert_status(422);
    assert_eq!(get_hit_points(&server, "Ana"), 492);
}
