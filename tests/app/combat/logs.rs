//! The public log and the GM's turn events.

use super::support::{get_table, join_event_texts, send_line};
use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::process::run_ondeck;
use crate::support::server::TestServer;

const SETUP: &str = "add pc Ana hp=20 count=15; add enemy Troll hp=63 fast-healing=5 count=10 \
    counter=Roar:2:fight attack=Bite:+8:1d8+5; start";

fn start_fight() -> (TestServer, String) {
    let server = TestServer::start_empty();
    let watch_token = server.create_table("pathfinder", SETUP);
    (server, watch_token)
}

#[test]
fn table_gets_public_events_and_gm_gets_turn_events_across_a_restart() {
    let (mut server, watch_token) = start_fight();
    server.run_script("damage Ana 4; damage Troll 17; next");
    let public_table = get_table(&server, &watch_token);
    let log = join_event_texts(&public_table["log"]);
    assert_contains(&log, "Ana took 4 damage");
    assert_not_contains(&log, "17");
    assert!(public_table.get("turn_events").is_none());
    let gm_table = get_table(&server, server.get_gm_token());
    assert_contains(&join_event_texts(&gm_table["turn_events"]), "51/63");

    server.restart_process();
    assert_eq!(get_table(&server, &watch_token), public_table);
    assert_eq!(get_table(&server, server.get_gm_token()), gm_table);
}

#[test]
fn players_roll_is_answered_and_sent_to_the_table() {
    let (server, watch_token) = start_fight();
    let player_token = server.claim_character(&watch_token, "Ana");
    let mut socket = server.open_view_socket(&watch_token);
    socket.read_json();
    let response = send_line(&server, &player_token, "dice 3d8").parse_json();
    assert_contains(&join_event_texts(&response["events"]), "3d8");
    assert_contains(&join_event_texts(&socket.read_json()["log"]), "3d8");
}

#[test]
fn socket_sends_nothing_when_only_secrets_change() {
    let (server, watch_token) = start_fight();
    server.run_script("damage Troll 1");
    let player_token = server.claim_character(&watch_token, "Ana");
    let mut sockets = [&watch_token, &player_token].map(|token| server.open_view_socket(token));
    for socket in &mut sockets {
        socket.read_json();
    }
    for line in [
        "dice d20",
        "attack Troll Bite",
        "use Troll Roar",
        "damage Troll 2 save=ref:12",
        "ask Troll will",
        "set Troll dr=5",
        "effect Ana Shaken hidden=yes",
        "undo",
    ] {
        server.run_script(line);
        for socket in &mut sockets {
            assert_eq!(socket.read_until_pong(), [""; 0], "{line}");
        }
    }
}

#[test]
fn log_is_unchanged_when_a_hidden_combatant_opens_the_next_fight() {
    let (mut server, watch_token) = start_fight();
    server.run_script("damage Ana 4; end");
    let expected = get_table(&server, &watch_token)["log"].take();
    assert_contains(&join_event_texts(&expected), "Ana took 4 damage");
    server.run_script("add enemy Spy hidden=yes");
    assert_eq!(get_table(&server, &watch_token)["log"], expected);
    server.restart_process();
    assert_eq!(get_table(&server, &watch_token)["log"], expected);
}

#[test]
fn script_prints_only_public_events_for_the_table_and_a_player() {
    let script =
        format!("rules pathfinder; {SETUP}; damage Ana Troll 17; undo").replace("; ", "\n");
    for viewer in ["table", "Ana"] {
        for format_flags in [&["--json"][..], &[]] {
            let output = run_ondeck(
                &[&["run", "-", "--as", viewer], format_flags].concat(),
                &script,
            );
            assert_contains(&output.stdout, "Ana took 17 damage");
            assert_not_contains(&output.stdout, "Troll took");
        }
    }
}

#[test]
fn hidden_turn_does_not_delay_or_repeat_public_events() {
    let script = "add pc Ana count=15; add enemy Spy hidden=yes count=10; add pc Bram count=5; \
        start; effect Bram Dodging until=start:Bram";
    let server = TestServer::start_empty();
    let watch_token = server.create_table("pathfinder", script);
    let player_token = server.claim_character(&watch_token, "Ana");
    for (line, expected) in [
        ("next", "Dodging ended on Bram"),
        ("effect Ana Blessed", "Blessed began on Ana"),
    ] {
        let response = send_line(&server, &player_token, line).parse_json();
        assert_eq!(join_event_texts(&response["events"]), expected);
    }

    let script = format!("rules pathfinder; {script}; next; next").replace("; ", "\n");
    let results = run_ondeck(&["run", "-", "--json", "--as", "table"], script).parse_json_lines();
    assert_eq!(
        join_event_texts(&results[6]["events"]),
        "Dodging ended on Bram"
    );
    assert_eq!(join_event_texts(&results[7]["events"]), "");
}
