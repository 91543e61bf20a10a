//! A repeated request applies once, and independent requests all apply.

use std::thread;

use serde_json::json;

use super::support::{get_gm_row, send_at_revision};
use crate::support::json::list_field_values;
use crate::support::server::TestServer;

const PLAYER_NAMES: [&str; 4] = ["Ana", "Bram", "Cyd", "Dov"];

/// Starts a fight of four PCs and a dragon, and returns the server with its watch token.
fn start_fight() -> (TestServer, String) {
    let server = TestServer::start_empty();
    let dragon = "add enemy Dragon hp=90 count=20 counter=Legendary:3:turn counter=Breath:1:long";
    let watch_token = server.create_table("pathfinder auto=none", dragon);
    for (count, name) in (1..).zip(PLAYER_NAMES) {
        server.run_script(&format!(
            "add pc {name} hp=40 level=3 count={count} counter=Ki:3:long"
        ));
    }
    server.run_script("start");
    (server, watch_token)
}

#[test]
fn repeated_check_does_not_answer_the_next_check_even_after_a_restart() {
    let (mut server, watch_token) = start_fight();
    let player_token = server.claim_character(&watch_token, "Ana");
    let revision = server.run_script("damage Ana 10 save=ref:15; damage Ana 10 save=ref:15");
    assert_eq!(
        send_at_revision(&server, &player_token, "check Ana 2", revision),
        200
    );
    for _ in 0..2 {
        for token in [&player_token, server.get_gm_token()] {
            assert_eq!(
                send_at_revision(&server, token, "check Ana 2", revision),
                409
            );
        }
        server.restart_process();
    }
    assert_eq!(get_gm_row(&server, "Ana")["hp"], 30);
    assert_eq!(
        send_at_revision(&server, &player_token, "check Ana 2", revision + 1),
        200
    );
    assert_eq!(get_gm_row(&server, "Ana")["hp"], 20);
}

#[test]
fn checks_that_are_sent_together_all_apply() {
    let (server, watch_token) = start_fight();
    let revision = server.run_script("damage Ana Bram Cyd Dov 20 save=ref:15");
    // None of these changes which check is anyone's oldest.
    server.run_script("next; ask Ana will; effect Bram Shaken");
    thread::scope(|scope| {
        for name in PLAYER_NAMES {
            let token = server.claim_character(&watch_token, name);
            let line = format!("check {name} total=15");
            let server = &server;
            scope.spawn(move || assert_eq!(send_at_revision(server, &token, &line, revision), 200));
        }
    });
    let hit_points = list_field_values(&server.get_gm_view()["order"], "hp");
    assert_eq!(hit_points, [90, 30, 30, 30, 30]);
}

#[test]
fn check_that_replaced_the_one_seen_is_not_answered() {
    let (server, _) = start_fight();
    let revision = server.run_script("ask Ana will dc=10");
    server.run_script("ask Ana will dc=25");
    assert_eq!(
        send_at_revision(&server, server.get_gm_token(), "check Ana 12", revision),
        409
    );
}

#[test]
fn use_conflicts_only_with_the_same_counter() {
    let (server, _) = start_fight();
    let revision = server.run_script("next");
    for (line, expected) in [
        ("use Dragon Legendary", 200),
        ("use Dragon leg", 409),
        ("use Dragon Breath", 200),
        ("use Ana Ki", 200),
    ] {
        assert_eq!(
            send_at_revision(&server, server.get_gm_token(), line, revision),
            expected,
            "{line}"
        );
    }
    let counters = &get_gm_row(&server, "Dragon")["counters"];
    assert_eq!(list_field_values(counters, "left"), [2, 0]);
}

#[test]
fn secret_checks_and_counters_are_never_stale_for_a_player() {
    let (server, watch_token) = start_fight();
    let player_token = server.claim_character(&watch_token, "Ana");
    let revision = server.run_script("next");
    server.run_script("use Dragon Breath; ask Dragon will");
    for line in ["use Dragon Breath", "check Dragon 3"] {
        assert_eq!(
            send_at_revision(&server, &player_token, line, revision),
            403,
            "{line}"
        );
    }
}

#[test]
fn hidden_combatant_after_end_does_not_change_what_is_stale_for_a_player() {
    let (server, watch_token) = start_fight();
    let player_token = server.claim_character(&watch_token, "Ana");
    let revision = server.run_script("end");
    server.run_script("add enemy Spy hidden=yes; undo; redo");
    assert_eq!(
        send_at_revision(&server, &player_token, "use Ana Ki", revision),
        200
    );
    assert_eq!(
        send_at_revision(&server, &player_token, "use Ana Ki", revision),
        409
    );
}

#[test]
fn repeated_rest_or_wait_applies_once() {
    let (server, _) = start_fight();
    server.run_script("damage Ana 20; end");
    for line in ["rest", "wait 1 hour"] {
        let revision = server.run_script("dice d6");
        assert_eq!(
            send_at_revision(&server, server.get_gm_token(), line, revision),
            200
        );
        assert_eq!(
            send_at_revision(&server, server.get_gm_token(), line, revision),
            409
        );
    }
    assert_eq!(get_gm_row(&server, "Ana")["hp"], json!(23));
}
