//! The HTTP API: stale commands, idempotency keys, claims and WebSockets.

use std::thread;

use serde_json::json;

use crate::support::assertions::assert_contains;
use crate::support::json::list_field_values;
use crate::support::process::{run_ondeck, run_ondeck_in, run_repl};
use crate::support::server::TestServer;

const PARTY_SCRIPT: &str = "add pc Ana hp=10; add pc Bram; add pc Cyd; add pc Dara; start";

#[test]
fn repeated_next_at_one_revision_advances_once() {
    let server = TestServer::start_empty();
    let watch_token = server.create_table("pathfinder", PARTY_SCRIPT);
    let player_token = server.claim_character(&watch_token, "Ana");
    let revision = server.run_script("roll Ana 20; roll Bram 15; roll Cyd 10; roll Dara 5");
    server.run_script("damage Ana 1");

    let request = json!({"line": "next", "revision": revision});
    server
        .send_command(&player_token, &request)
        .assert_status(200);
    server
        .send_command(&player_token, &request)
        .assert_status(409);
    server.send_gm_command(&request).assert_status(409);
    assert_eq!(server.get_view(&watch_token)["active"], "Bram");
}

#[test]
fn concurrent_rolls_all_apply_and_a_retry_never_resolves_a_tie_roll() {
    let mut server = TestServer::start_empty();
    let watch_token = server.create_table("pathfinder", PARTY_SCRIPT);
    let rolls = ["Ana", "Bram", "Cyd", "Dara"].map(|name| {
        let player_token = server.claim_character(&watch_token, name);
        let request = json!({"line": format!("roll {name} 12"), "revision": 5});
        (player_token, request)
    });
    thread::scope(|scope| {
        for (player_token, request) in &rolls {
            scope.spawn(|| {
                server
                    .send_command(player_token, request)
                    .assert_status(200)
            });
        }
    });

    server.restart_process();
    for (player_token, request) in &rolls {
        server
            .send_command(player_token, request)
            .assert_status(409);
    }
    let purposes = list_field_values(&server.get_view(&watch_token)["owed"], "for");
    assert_eq!(
        purposes.iter().filter(|purpose| *purpose == "tie").count(),
        4
    );

    // A restart alone makes no command stale.
    server.run_script("roll Ana 3");
    server.restart_process();
    let (bram_token, _) = &rolls[1];
    let request = json!({"line": "roll Bram 4", "revision": 9});
    server.send_command(bram_token, &request).assert_status(200);
}

#[test]
fn undo_is_stale_after_any_change_and_increments_the_revision() {
    let server = TestServer::start_empty();
    server.create_table("defilar", "add pc Ana; add pc Bram");
    let send_undo =
        |revision: i64| server.send_gm_command(&json!({"line": "undo", "revision": revision}));
    send_undo(1).assert_status(409);
    assert_eq!(send_undo(2).parse_json()["revision"], 3);
}

#[test]
fn idempotency_key_survives_a_restart_and_is_scoped_to_its_sender() {
    let mut server = TestServer::start_empty();
    let watch_token = server.create_table("pathfinder", PARTY_SCRIPT);
    let player_token = server.claim_character(&watch_token, "Ana");
    let request = json!({"line": "damage Ana 3", "key": "k"});
    server.send_gm_command(&request).assert_status(200);

    server.restart_process();
    let gm_response = server.send_gm_command(&request).parse_json();
    assert_eq!(gm_response["view"]["order"][0]["hp"], 7);
    let player_response = server.send_command(&player_token, &request).parse_json();
    assert_eq!(player_response["view"]["you"][0]["hp"], 4);
}

#[test]
fn hidden_turn_neither_notifies_a_player_nor_makes_its_command_stale() {
    let server = TestServer::start_empty();
    let script = "add enemy Stalker hidden=yes hp=50; add pc Ana; add pc Bram; start; \
                  roll Stalker 20; roll Ana 10; roll Bram 5";
    let watch_token = server.create_table("pathfinder auto=none", script);
    let player_token = server.claim_character(&watch_token, "Ana");
    let mut socket = server.open_view_socket(&player_token);
    let first_message = socket.read_json();
    assert_eq!(first_message["view"]["active"], "Ana");

    let request = json!({"line": "next", "revision": first_message["revision"]});
    let response = server.send_command(&player_token, &request).parse_json();
    assert_eq!(response["error"]["message"], "the GM is not ready");

    server.run_script("damage Stalker 7; next");
    server
        .send_command(&player_token, &request)
        .assert_status(200);
    assert_eq!(socket.read_json()["view"]["active"], "Bram");
}

#[test]
fn claim_survives_renames_restarts_and_later_fights() {
    let mut server = TestServer::start_empty();
    let watch_token = server.create_table("defilar", "add pc Ana; add enemy Orc; start");
    let player_token = server.claim_character(&watch_token, "ana");
    for name in ["Ana", "Orc", "Nobody"] {
        assert_eq!(server.send_claim(&watch_token, name).status, 422, "{name}");
    }

    server.run_script("rename Ana Anna; end; add pc Ana; start");
    server.restart_process();
    let send_line = |line: &str| server.send_command(&player_token, &json!({ "line": line }));
    send_line("roll Ana 3").assert_status(403);
    send_line("roll Anna 3").assert_status(200);
}

#[test]
fn revoking_a_token_closes_its_sockets() {
    let server = TestServer::start_empty();
    let watch_token = server.create_table("defilar", "add pc Ana; add pc Bram");
    let ana_token = server.claim_character(&watch_token, "Ana");
    let bram_token = server.claim_character(&watch_token, "Bram");
    let revocations: [(&str, &str, &[&str]); 3] = [
        ("DELETE", "/api/tables/1/claims/Ana", &[&ana_token]),
        ("POST", "/api/tables/1/links", &[&bram_token, &watch_token]),
        ("POST", "/api/token", &[server.get_gm_token()]),
    ];
    for (method, path, revoked_tokens) in revocations {
        let mut sockets = Vec::new();
        for token in revoked_tokens {
            let mut socket = server.open_view_socket(token);
            assert!(socket.read_text().is_some());
            sockets.push(socket);
        }
        server.send_as_gm(method, path, "").assert_status(200);
        for socket in &mut sockets {
            assert_eq!(socket.read_text(), None, "{path}");
        }
        for token in revoked_tokens {
            server
                .send_with_token(token, "GET", "/api/tables/1", "")
                .assert_status(401);
        }
    }
}

#[test]
fn repl_shares_a_fight_with_a_running_server() {
    let server = TestServer::start_empty();
    let watch_token = server.create_table("defilar", "add enemy Orc; add enemy Rat score=1; start");
    let mut socket = server.open_view_socket(&watch_token);
    assert_eq!(socket.read_json()["view"]["active"], "Orc");
    let output = run_repl(server.get_data_directory(), "next\n");
    assert_contains(&output.stdout, "Rat is up");
    assert_eq!(socket.read_json()["view"]["active"], "Rat");
}

#[test]
fn data_directory_or_port_in_use_is_reported() {
    let server = TestServer::start_empty();
    let arguments = ["serve", "--bind", "127.0.0.1:0", "--no-open"];
    let output = run_ondeck_in(server.get_data_directory(), &arguments, "");
    output.assert_failure("another ondeck is using");
    output.assert_failure(server.get_url());

    let arguments = ["serve", "--bind", server.get_address(), "--no-open"];
    run_ondeck(&arguments, "").assert_failure("is in use; pick another with --bind");
}
