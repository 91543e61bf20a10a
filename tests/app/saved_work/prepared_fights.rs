//! Starting a prepared fight: who joins it, its name, its date, and taking it back.

use serde_json::json;

use super::support::{
    FIGHTS_PATH, get_column, get_row, list_effect_labels, list_sorted_names, resume_fight,
    start_ambush, start_server,
};
use crate::support::assertions::{assert_contains, assert_not_contains, assert_starts_with};
use crate::support::process::{build_command, run_command};

const RUNNING_SCRIPT: &str = "add pc Ana hp=20 count=15; add enemy Orc hp=9 count=5; start";

#[test]
fn allies_of_a_setup_and_the_partys_effects_join() {
    for rules in ["pathfinder", "defilar"] {
        for other_line in ["add ally Mule", "add enemy Orc"] {
            let script = format!(
                "add pc Ana; add ally Guide; add ally Hound owner=Guide; {other_line}; \
                 effect Ana Cursed; effect Guide Inspired rounds=3"
            );
            let server = start_server(rules, &script);
            start_ambush(&server);
            assert_eq!(list_effect_labels(&server, "Ana"), json!(["Cursed"]));
            assert_eq!(list_effect_labels(&server, "Guide"), json!(["Inspired"]));
            assert_eq!(get_row(&server, "Hound")["owner"]["name"], "Guide");
            assert!(!list_sorted_names(&server).contains(&"Orc".to_owned()));
        }
    }
}

#[test]
fn effects_of_a_running_fight_join_with_the_rounds_that_they_have_left() {
    let server = start_server("pathfinder", RUNNING_SCRIPT);
    server.run_script("add ally Guide count=1; effect Ana Bless rounds=4; next; next; next");
    let expected = get_row(&server, "Ana")["effects"][0]["left"].take();
    assert_eq!(expected, "3 rounds");
    start_ambush(&server);
    assert_eq!(list_sorted_names(&server), ["Ana", "Goblin 1", "Goblin 2"]);
    assert_eq!(get_row(&server, "Ana")["effects"][0]["left"], expected);
}

#[test]
fn one_undo_takes_a_start_back_and_one_redo_repeats_it() {
    let scripts = [
        "add pc Ana".to_owned(),
        "add pc Ana; add enemy Orc".to_owned(),
        RUNNING_SCRIPT.to_owned(),
        format!("{RUNNING_SCRIPT}; end"),
    ];
    for script in scripts {
        let mut server = start_server("pathfinder", &script);
        let initial_view = server.get_gm_view();
        start_ambush(&server);
        let started_view = server.get_gm_view();

        server.run_script("dice 1d6; undo");
        assert_eq!(server.get_gm_view(), initial_view, "{script}");
        server.restart_process();
        server.run_script("redo");
        assert_eq!(server.get_gm_view(), started_view, "{script}");

        server.run_script("undo; add pc Bram");
        server
            .send_gm_command(&json!({"line": "redo"}))
            .assert_status(422);
        assert_not_contains(&server.get_text(FIGHTS_PATH), "Ambush");
    }
}

#[test]
fn playing_on_in_the_paused_fight_keeps_the_prepared_one() {
    let server = start_server("pathfinder", RUNNING_SCRIPT);
    start_ambush(&server);
    server.run_script("damage g1 2");
    resume_fight(&server, 1);
    server
        .send_gm_command(&json!({"line": "redo"}))
        .assert_status(422);
    server.run_script("next; end");

    resume_fight(&server, 2);
    assert_eq!(get_row(&server, "Goblin 1")["hp"], 4);
    // The fight that this one paused has ended, so undo stops at the setup.
    server.run_script("undo; undo");
    assert_eq!(server.get_gm_view()["phase"], "setup");
    server
        .send_gm_command(&json!({"line": "undo"}))
        .assert_status(422);
}

#[test]
fn taking_back_a_fight_keeps_the_one_that_it_has_paused_for() {
    let server = start_server("pathfinder", RUNNING_SCRIPT);
    start_ambush(&server);
    start_ambush(&server);
    resume_fight(&server, 2);
    server.run_script("undo; next");
    assert_eq!(
        get_column(&server.get_json(FIGHTS_PATH), "id"),
        json!([1, 3])
    );
}

#[test]
fn fight_keeps_the_encounters_name_and_players_never_see_it() {
    let server = start_server("pathfinder", "add pc Ana count=10");
    start_ambush(&server);
    let links = server.get_json("/api/tables/1/links");
    let watch_token = links["watch_token"].as_str().unwrap();
    for path in ["/api/tables/1", "/t/1/tv"] {
        let response = server.send_with_token(watch_token, "GET", path, "");
        assert_contains(&response.body, "Goblin 1");
        assert_not_contains(&response.body, "Ambush");
    }
    server.run_script("end; add enemy Orc; start; add ambush; end; add ambush; rules defilar");

    let fights = server.get_json(FIGHTS_PATH);
    assert_eq!(
        get_column(&fights, "name"),
        json!(["Ambush", null, "Ambush"])
    );
    assert_eq!(fights[0]["foes"], "2 × Goblin");
    assert_starts_with(
        &server.get_text("/api/tables/1/fights/1/log"),
        "# Test: Ambush\n",
    );
    assert_contains(&server.get_text("/t/1/fights/1"), "<h1>Ambush</h1>");
    assert_contains(&server.get_text("/t/1/fights"), ">Ambush</a>");
}

#[cfg(unix)]
#[test]
fn fights_are_dated_in_local_time() {
    let directory = tempfile::tempdir().unwrap();
    let run_in_zone = |time_zone: &str, arguments: &[&str], input: &str| {
        let mut command = build_command(directory.path(), arguments);
        command.env("TZ", time_zone);
        run_command(command, input).stdout
    };
    run_in_zone("UTC0", &["play"], "add pc Ana\n");
    let export: serde_json::Value = run_in_zone("UTC0", &["export"], "").parse().unwrap();
    let began = export["tables"][0]["fights"][0]["began"].as_str().unwrap();
    let began: jiff::Timestamp = began.parse().unwrap();

    // These zones are a day apart, so one of them is on another date than UTC.
    for (time_zone, offset_hours) in [("WEST12", -12), ("EAST-12", 12)] {
        let local_time = began + jiff::SignedDuration::from_hours(offset_hours);
        let expected = local_time.strftime("%F").to_string();
        assert_contains(&run_in_zone(time_zone, &["play"], "fights\n"), &expected);
        assert_contains(
            &run_in_zone(time_zone, &["export", "--log", "1"], ""),
            &expected,
        );
    }
}
