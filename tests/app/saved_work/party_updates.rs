//! A resumed fight gets what the party has gained in another.

use serde_json::json;

use super::support::{
    FIGHTS_PATH, get_row, list_effect_labels, list_sorted_names, resume_fight, start_ambush,
    start_server,
};
use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::server::TestServer;

const FIRST_FIGHT_SCRIPT: &str = "add pc Ana hp=20 dex=10 count=15 counter=Wand:5:never; \
    add ally Owl owner=Ana hp=4; add pc Bram hp=12 count=10; add enemy Orc hp=9 count=5; start";

/// Pauses the fight of [`FIRST_FIGHT_SCRIPT`] after `first_script`, for one without NPCs.
fn pause_first_fight(first_script: &str) -> TestServer {
    let server = start_server("pathfinder", FIRST_FIGHT_SCRIPT);
    server.run_script(first_script);
    server.post_json(FIGHTS_PATH, &json!({})).assert_status(200);
    server
}

#[test]
fn gains_outlast_the_end_of_the_resumed_fight_and_one_undo_takes_them_back() {
    let mut server = start_server("pathfinder", FIRST_FIGHT_SCRIPT);
    let paused_view = server.get_gm_view();
    start_ambush(&server);
    server.run_script(
        "add pc Cleo hp=7 turns=2; add ally Cat owner=Cleo; define Hunch bonus=3; \
         set Ana with=\"Improved Initiative\" with=Hunch; damage Ana Owl 3; use Ana Wand 2; \
         rename Owl Hoot; effect Bram Cursed; end",
    );
    let response = resume_fight(&server, 1);
    assert_contains(&response["events"].to_string(), "came back changed");
    assert_eq!(response["view"]["active"], "Ana");
    assert_eq!(response["view"]["owed"][0]["who"], "Cleo");

    server.restart_process();
    server.run_script("undo");
    assert_eq!(server.get_gm_view(), paused_view);
    server.run_script("redo; end");
    let mut names = list_sorted_names(&server);
    names.dedup();
    assert_eq!(names, ["Ana", "Bram", "Cat", "Cleo", "Hoot"]);
    let row = get_row(&server, "Ana");
    assert_eq!((&row["hp"], &row["modifier"]), (&json!(17), &json!(7)));
    assert_eq!(row["counters"][0]["left"], 3);
    assert_eq!(get_row(&server, "Hoot")["hp"], 1);
    assert_eq!(get_row(&server, "Cat")["owner"]["name"], "Cleo");
    assert_eq!(list_effect_labels(&server, "Bram"), json!(["Cursed"]));
}

#[test]
fn switching_back_and_forth_counts_nothing_twice() {
    let server = pause_first_fight("damage Ana 1");
    server.run_script("damage Ana 2; add pc Cleo");
    for (fight_id, expected_hit_points) in [(1, 17), (2, 16), (1, 15)] {
        resume_fight(&server, fight_id);
        assert_eq!(get_row(&server, "Ana")["hp"], expected_hit_points);
        server.run_script("damage Ana 1");
    }
    assert_eq!(
        list_sorted_names(&server),
        ["Ana", "Bram", "Cleo", "Orc", "Owl"]
    );
}

#[test]
fn member_who_sat_out_the_other_fight_stays_as_it_was_left() {
    let server = pause_first_fight("damage Bram 5");
    server.run_script("remove Bram");
    assert_eq!(resume_fight(&server, 1)["events"], json!(null));
    assert_eq!(get_row(&server, "Bram")["hp"], 7);
}

#[test]
fn only_the_effects_that_changed_are_replaced() {
    let server = pause_first_fight(
        "effect Ana Marked until=start:Orc; effect Ana Poisoned; effect Bram Bless rounds=5",
    );
    server.run_script("clear Ana Poisoned; effect Ana Warded rounds=2");
    resume_fight(&server, 1);
    assert_eq!(
        list_effect_labels(&server, "Ana"),
        json!(["Marked", "Warded"])
    );
    assert_eq!(get_row(&server, "Ana")["effects"][1]["left"], "2 rounds");
    assert_eq!(get_row(&server, "Bram")["effects"][0]["left"], "5 rounds");
    server.run_script("next; next; next");
    assert_eq!(list_effect_labels(&server, "Ana"), json!(["Warded"]));
}

#[test]
fn player_keeps_a_character_that_joined_in_the_other_fight() {
    let server = pause_first_fight("add enemy Cleo hidden=yes count=1");
    server.run_script("add pc Cleo hp=9; add pc Spy hidden=yes; effect Cleo Doomed hidden=yes");
    let links = server.get_json("/api/tables/1/links");
    let player_token = server.claim_character(links["watch_token"].as_str().unwrap(), "Cleo");
    resume_fight(&server, 1);

    let response = server.send_command(&player_token, &json!({"line": "roll Cleo 12"}));
    response.assert_status(200);
    for secret in ["Spy", "Doomed", "Cleo A", "Cleo 2"] {
        assert_not_contains(&response.body, secret);
    }
}

#[test]
fn fight_resumes_as_it_was_left_if_its_game_cannot_take_a_newcomer() {
    let server = start_server(
        "call-of-cthulhu",
        "add pc Vera dex=50; add enemy Ghoul dex=60; start",
    );
    let paused_view = server.get_gm_view();
    server.post_json(FIGHTS_PATH, &json!({})).assert_status(200);
    server.run_script("rules freeform; add pc Hal");
    let response = resume_fight(&server, 1);
    assert_eq!(response["view"], paused_view);
    assert_contains(&response["events"].to_string(), "because Hal needs");
}
