//! The library and a table's list of fights, in the REPL and over HTTP.

use std::fs;

use serde_json::{Value, json};

use crate::support::assertions::{assert_contains, assert_starts_with};
use crate::support::json::list_field_values;
use crate::support::process::{run_ondeck_in, run_repl};
use crate::support::server::TestServer;

/// Starts a server with one PC at a Pathfinder table, and five library items.
fn start_server_with_library() -> TestServer {
    let server = TestServer::start_empty();
    server.create_table("pathfinder", "add pc Ana hp=20");
    for item in [
        json!({"name": "Goblin", "keys": "dex=15 init=+6 hp=6 ac=16"}),
        json!({"name": "Goblin", "rules": "defilar", "keys": "score=5"}),
        json!({"name": "Dire Wolf", "keys": "dex=15 hp=37"}),
        json!({"name": "Hobgoblin", "keys": "hp=17"}),
        json!({"name": "Ambush", "members": "2 goblins bonus=+1\n\nadd event Rockfall count=5"}),
    ] {
        server.post_json("/api/library", &item).assert_status(201);
    }
    server
}

/// Returns a JSON array with the value of `field` in each row of the GM's view.
fn get_column(server: &TestServer, field: &str) -> Value {
    list_field_values(&server.get_gm_view()["order"], field).into()
}

#[track_caller]
fn assert_refused(server: &TestServer, line: &str, expected_message: &str) {
    let response = server
        .send_gm_command(&json!({ "line": line }))
        .parse_json();
    assert_contains(
        response["error"]["message"].as_str().unwrap(),
        expected_message,
    );
}

#[test]
fn add_accepts_a_count_a_plural_a_name_prefix_and_extra_keys() {
    let server = start_server_with_library();
    server.run_script("add 2 goblins; add dire wolves x2; add 1 hob; add GOBLIN with=Deafened");
    let expected_names = [
        "Ana",
        "Goblin 1",
        "Goblin 2",
        "Dire Wolf 1",
        "Dire Wolf 2",
        "Hobgoblin",
        "Goblin 3",
    ];
    assert_eq!(get_column(&server, "name"), json!(expected_names));
    assert_eq!(
        get_column(&server, "modifier"),
        json!([0, 6, 6, 2, 2, 0, 2])
    );
    assert_refused(&server, "add gobiln", "did you mean `goblin`");
    assert_refused(&server, "add enemey Orc", "did you mean `enemy`");
    assert_refused(
        &server,
        "add gob",
        "could be @1 (creature Goblin, pathfinder) or",
    );
    assert_refused(&server, "add 2 ambush", "added whole");
}

#[test]
fn add_prefers_the_current_ruleset_and_uses_applicable_keys_from_others() {
    let server = start_server_with_library();
    server.run_script("rules defilar; add goblin; add dire wolf");
    assert_eq!(get_column(&server, "count"), json!([5, 4, null]));
    assert_eq!(get_column(&server, "hp"), json!([null, 37, 20]));
}

#[test]
fn invalid_item_is_rejected_with_its_line_number() {
    let server = start_server_with_library();
    let cases = [
        (
            json!({"name": "Rat", "keys": "dx=12"}),
            "did you mean `dex`",
        ),
        (json!({"name": "Rat", "keys": "x3"}), "kept once"),
        (
            json!({"name": "Bad", "members": "goblin\nunicorn"}),
            "line 2: the library has nothing called",
        ),
        (
            json!({"name": "Bad", "members": "2001 goblins"}),
            "at most 600",
        ),
        (
            json!({"name": "Bad", "members": "# nobody"}),
            "nobody to save",
        ),
    ];
    for (item, expected_message) in cases {
        let response = server.post_json("/api/library", &item);
        response.assert_status(422);
        assert_contains(&response.body, expected_message);
    }
    let search_results = server.get_json("/api/library");
    assert_eq!(search_results["total"], 5);
    assert_eq!(search_results["items"][0]["kind"], "encounter");
}

#[test]
fn paused_fight_is_unchanged_after_a_prepared_fight_and_a_restart() {
    const FIGHTS_PATH: &str = "/api/tables/1/fights";

    let mut server = start_server_with_library();
    let links = server.get_json("/api/tables/1/links");
    let player_token = server.claim_character(links["watch_token"].as_str().unwrap(), "Ana");
    let paused_revision = server.run_script(
        "add hobgoblin; set hob count=3; start; roll Ana 20; effect hob Bless rounds=3; next",
    );
    let paused_view = server.get_gm_view();

    server
        .post_json(FIGHTS_PATH, &json!({"prepared": "unicorn"}))
        .assert_status(422);
    assert_eq!(server.get_gm_view(), paused_view);

    let created = server
        .post_json(FIGHTS_PATH, &json!({"prepared": "ambush"}))
        .parse_json();
    assert_eq!(created["view"]["phase"], "rolling");
    assert_eq!(created["view"]["owed"][0]["who"], "Ana");
    assert!(
        get_column(&server, "modifier")
            .as_array()
            .unwrap()
            .contains(&json!(7))
    );
    server
        .send_command(&player_token, &json!({"line": "roll"}))
        .assert_status(200);
    server.run_script("damage g1 5; end");

    server.restart_process();
    let resume_fight =
        |fight_id: i64| server.send_as_gm("POST", &format!("{FIGHTS_PATH}/{fight_id}/resume"), "");
    assert_eq!(resume_fight(1).parse_json()["view"], paused_view);
    let stale_request = json!({"line": "next", "revision": paused_revision});
    server.send_gm_command(&stale_request).assert_status(409);
    server.run_script("undo");
    resume_fight(2).assert_status(422);

    let fights = server.get_json(FIGHTS_PATH);
    assert_eq!(fights[1]["foes"], "2 × Goblin and Rockfall");
    assert_eq!(fights[1]["phase"], "ended");
}

#[test]
fn repl_saves_a_party_and_an_encounter_and_exports_a_fight_log() {
    let directory = tempfile::tempdir().unwrap();
    let script = "rules defilar\nadd pc Ana speed=2\nadd enemy *Rat* x3 hp=2\nsave party Us\n\
                  save encounter Cellar\nsave *r1\ntable Other\nadd pc Ana\nadd us\n";
    let output = run_repl(directory.path(), script);
    assert_eq!(
        output.stderr,
        "line 9: everyone in Us is in the fight already\n"
    );

    let script = "table Third\nrules defilar\nadd us\nfight cellar\nroll Ana 8\nend\n\
                  add 2 *rat*\nfights\nlibrary\nforget @1\nadd us\n";
    let output = run_repl(directory.path(), script);
    assert_contains(&output.stdout, "Ana rolled 10");
    assert_contains(&output.stdout, "ended in round 1  Cellar");
    assert_starts_with(
        &output.stderr,
        "line 11: the library has nothing called `us`",
    );

    let log = run_ondeck_in(directory.path(), &["export", "--log", "3"], "").stdout;
    assert_starts_with(&log, "# Third: Cellar\n");
    assert_contains(&log, "| 4 | \\*Rat\\* 3 | enemy | 2/2 |");
    assert_contains(&log, "\n## Round 1\n\n- Ana is up\n");
}

#[test]
fn repeated_import_adds_no_duplicates_and_updates_only_items_from_the_same_file() {
    let source = tempfile::tempdir().unwrap();
    let imports = [
        (
            "a.csv",
            "Rat,2\nRat,9\nBat,1",
            "3 new, 0 updated, 0 there already; numbered because the name was taken: Rat (2)",
        ),
        (
            "a.csv",
            "Rat,2\nRat,9\nBat,1",
            "0 new, 0 updated, 3 there already",
        ),
        (
            "a.csv",
            "Rat,3\nRat,9",
            "0 new, 1 updated (Rat), 1 there already",
        ),
        (
            "b.csv",
            "Rat,4\nBat,1",
            "1 new, 0 updated, 1 there already; numbered because the name was taken: Rat (3)",
        ),
    ];
    for (file_name, rows, expected_summary) in imports {
        let path = source.path().join(file_name);
        fs::write(&path, format!("Name,HP\n{rows}")).unwrap();
        let arguments = ["import", path.to_str().unwrap(), "--json"];
        let report = run_ondeck_in(source.path(), &arguments, "").parse_json();
        assert_eq!(
            report["saved"],
            format!("Saved to the library: {expected_summary}")
        );
    }

    // A text editor may add indentation, a byte order mark and CRLF line endings.
    let export = run_ondeck_in(source.path(), &["export"], "");
    let reformatted = format!("\u{feff}{:#}", export.parse_json()).replace('\n', "\r\n");
    let destination = tempfile::tempdir().unwrap();
    let output = run_ondeck_in(destination.path(), &["import", "-"], reformatted);
    assert_contains(&output.stdout, "Added 0 tables, 0 fights, 4 library items");
    assert_eq!(
        run_ondeck_in(destination.path(), &["export"], "").stdout,
        export.stdout
    );
}

#[test]
fn upload_above_the_size_limit_is_rejected() {
    const MAX_UPLOAD_BYTES: usize = 32 << 20;

    let server = TestServer::start_empty();
    let response = server.send_as_gm("POST", "/api/import", &"a".repeat(MAX_UPLOAD_BYTES + 1));
    response.assert_status(413);
    assert_eq!(
        response.parse_json()["error"]["message"],
        "that file is larger than 32 MB"
    );
}

#[test]
fn saved_creature_keeps_a_number_in_its_name_and_warns_of_an_undefined_entry() {
    let directory = tempfile::tempdir().unwrap();
    let script = "rules pathfinder\ndefine Hunch bonus=3\nadd enemy \"Unit 7\" with=Hunch\n\
                  add enemy \"Unit 9\" hp=50\nsave u7\nsave u9\n\
                  table Other\nrules pathfinder\nadd unit 9\nadd unit 7\n";
    let output = run_repl(directory.path(), script);
    output.assert_success();
    assert_contains(&output.stdout, "Hunch does nothing in Pathfinder 1e");
}

#[test]
fn add_prefers_the_same_ruleset_family_and_then_the_most_complete_creature() {
    let directory = tempfile::tempdir().unwrap();
    let data_directory = directory.path();
    run_ondeck_in(data_directory, &["import", "-"], "Name,Dex,HP\nImp,15,6");
    let script = "rules savage-worlds\nadd 2 imps\nsave i1\nrules defilar\nadd imp\n";
    assert_eq!(run_repl(data_directory, script).stderr, "");

    let monsters = r#"[{"name": "Imp", "dexterity": 17, "hit_points": 10, "armor_class": 13}]"#;
    run_ondeck_in(data_directory, &["import", "-"], monsters);
    let output = run_repl(data_directory, "table A\nrules dnd5e-2024\nadd imp\n");
    assert_contains(&output.stdout, "10/10 hp");
    let output = run_repl(data_directory, "table B\nrules pathfinder-core\nadd imp\n");
    assert_contains(&output.stdout, "6/6 hp");
}

#[test]
fn missing_required_stat_is_reported_only_for_rows_with_an_empty_cell() {
    let directory = tempfile::tempdir().unwrap();
    let arguments = ["import", "-", "--rules", "call-of-cthulhu", "--json"];
    let csv = "Name,Dex,HP\nVera,50,9\nHal,,11";
    let report = run_ondeck_in(directory.path(), &arguments, csv).parse_json();
    assert_eq!(
        report["warnings"],
        json!(["line 3 (Hal): it needs DEX to join a fight"])
    );
}
