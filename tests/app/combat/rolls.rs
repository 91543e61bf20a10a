//! `dice` and `attack` are saved in the log, and undo and redo pass over them.

use super::support::{
    get_gm_row, get_table, join_event_texts, list_names, send_at_revision, send_line,
};
use crate::support::assertions::assert_contains;
use crate::support::server::TestServer;

fn start_fight() -> TestServer {
    let server = TestServer::start_empty();
    let script = "add pc Ana hp=20 ac=15 count=5; add enemy Orc count=9 attack=Axe:+4:1d12; start";
    server.create_table("pathfinder", script);
    server
}

fn count_fights(server: &TestServer) -> usize {
    server
        .get_json("/api/tables/1/fights")
        .as_array()
        .unwrap()
        .len()
}

#[test]
fn undo_and_redo_pass_over_rolls_across_restarts() {
    let mut server = start_fight();
    server.run_script("damage Ana 3; dice 7d4; attack Orc Axe Ana");
    server.restart_process();
    let response = send_line(&server, server.get_gm_token(), "undo").parse_json();
    assert_contains(&join_event_texts(&response["events"]), "Undone: Ana took 3");
    server.run_script("dice 9d4");
    server.restart_process();
    assert_eq!(get_gm_row(&server, "Ana")["hp"], 20);
    server.run_script("redo");
    assert_eq!(get_gm_row(&server, "Ana")["hp"], 17);
    let log = server.get_text("/api/tables/1/fights/1/log");
    for expected in ["7d4", "Axe", "9d4"] {
        assert_contains(&log, expected);
    }
}

#[test]
fn roll_does_not_make_undo_stale() {
    let mut server = start_fight();
    let revision = server.run_script("damage Ana 3");
    server.run_script("dice d20");
    server.restart_process();
    assert_eq!(
        send_at_revision(&server, server.get_gm_token(), "undo", revision),
        200
    );
    assert_eq!(
        send_at_revision(&server, server.get_gm_token(), "undo", revision),
        409
    );
}

#[test]
fn undo_and_redo_cross_between_fights_past_rolls() {
    let mut server = start_fight();
    server.run_script("end; dice d6; add enemy Wolf; dice d6; undo; dice d6; undo; dice d6");
    server.restart_process();
    assert_eq!(list_names(&server), ["Orc", "Ana"]);
    assert_eq!(count_fights(&server), 1);
    server.run_script("redo; dice d6; redo");
    assert_eq!(get_gm_row(&server, "Wolf")["side"], "enemy");
    assert_eq!(count_fights(&server), 2);
}

#[test]
fn listing_fights_leaves_the_log_in_order() {
    let server = TestServer::start_empty();
    let script = "add pc Ana hp=9 level=1 count=5; start; damage Ana 3; end; rest";
    let watch_token = server.create_table("pathfinder", script);
    let player_token = server.claim_character(&watch_token, "Ana");
    let expected = send_line(&server, &player_token, "dice d6").parse_json()["log"].take();
    count_fights(&server);
    let response = send_line(&server, server.get_gm_token(), "set Ana note=tired");
    response.assert_status(200);
    assert_eq!(get_table(&server, &watch_token)["log"], expected);
}
