//! What a player may do, and may learn from a refusal.

use super::support::{get_gm_row, send_line};
use crate::support::assertions::assert_not_contains;
use crate::support::json::list_field_values;
use crate::support::server::TestServer;

/// Returns the server with Ana's player token.
fn start_fight() -> (TestServer, String) {
    let server = TestServer::start_empty();
    let script = "add pc Ana hp=20 count=15; add pc Bram hp=20 count=10 counter=Ki:2:long; \
        add ally Wolf owner=Ana hp=13 counter=Howl:1:fight attack=Bite:+2:1d6; \
        add ally Cat owner=Bram hp=3; add enemy Vampire alias=Stranger hp=50 count=5; start";
    let watch_token = server.create_table("pathfinder", script);
    let player_token = server.claim_character(&watch_token, "Ana");
    (server, player_token)
}

#[test]
fn player_controls_its_companion() {
    let (server, player_token) = start_fight();
    server.run_script("damage Wolf Cat 4 save=ref:15");
    let view = server.get_view(&player_token);
    assert_eq!(list_field_values(&view["you"], "name"), ["Ana", "Wolf"]);
    assert_eq!(list_field_values(&view["your_checks"], "who"), ["Wolf"]);
    for line in [
        "check Wolf 2",
        "use Wolf Howl",
        "heal Wolf 1",
        "effect Ana Wolf Prone",
        "next",
        "next",
        "dice 2d6 + 1",
    ] {
        let response = send_line(&server, &player_token, line);
        assert_eq!(response.status, 200, "{line}: {}", response.body);
    }
    assert_eq!(get_gm_row(&server, "Wolf")["hp"], 10);
    assert_eq!(server.get_gm_view()["active"], "Bram");

    server.run_script("unset Wolf owner");
    send_line(&server, &player_token, "heal Wolf 1").assert_status(403);
}

#[test]
fn everything_else_is_forbidden() {
    let (server, player_token) = start_fight();
    server.run_script("ask Bram Cat Vampire will");
    for line in [
        "check Bram 9",
        "check Cat 9",
        "check Stranger 9",
        "use Bram Ki",
        "damage Ana Cat 1",
        "clear Ana Bram Prone",
        "ask Ana will",
        "attack Wolf Bite Stranger",
        "stabilize Ana",
        "wait 1 hour",
        "rest",
        "set Ana dr=5",
        "set Ana counter=Ki:9:turn",
        "set Wolf expires=9",
        "set Cat owner=Ana",
    ] {
        let response = send_line(&server, &player_token, line);
        assert_eq!(response.status, 403, "{line}: {}", response.body);
    }
}

#[test]
fn no_answer_has_the_true_name_of_a_disguised_npc() {
    let (server, player_token) = start_fight();
    let mut responses = vec![server.send_claim(&player_token, "Stranger")];
    for line in [
        "effect Ana Dodging until=start:Stranger",
        "effect Ana Charmed from=Stranger",
        "damage Vampyre 1",
        "go Stranger",
    ] {
        responses.push(send_line(&server, &player_token, line));
    }
    server.run_script("next; next; next; next");
    responses.push(send_line(&server, &player_token, "next"));
    for response in responses {
        assert_not_contains(&response.body, "Vampire");
    }
}
