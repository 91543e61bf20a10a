//! An item whose name is taken replaces the other or gets a number, and never blocks the name.

use serde_json::{Value, json};

use super::support::{get_library_hit_points, import_text, list_sorted_names, start_server};
use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::process::run_repl;
use crate::support::server::TestServer;

fn start_server_with_rat() -> TestServer {
    let server = start_server("pathfinder", "add pc Ana");
    import_text(&server, &[("source", "pests.csv")], "Name,HP\nRat,2");
    server
}

fn save_from_table(server: &TestServer, table_id: u32, request: &Value) -> Value {
    let response = server.post_json(&format!("/api/tables/{table_id}/saves"), request);
    response.assert_status(200);
    response.parse_json()
}

#[test]
fn by_default_both_are_kept_and_each_is_added_by_name() {
    let server = start_server_with_rat();
    for (source, hit_points, name) in [("", 3, "Rat (2)"), ("pests (1).csv", 4, "Rat (3)")] {
        let text = format!("Name,HP\nRat,{hit_points}");
        let preview = import_text(&server, &[("source", source), ("dry_run", "true")], &text);
        let expected =
            json!([{"item": 0, "resolution": "keep-both", "name": name, "can_replace": true}]);
        assert_eq!(preview["conflicts"], expected);
        let report = import_text(&server, &[("source", source)], &text);
        assert_eq!(report["conflicts"], expected);
        assert_contains(report["saved"].as_str().unwrap(), name);
        assert_eq!(get_library_hit_points(&server, name), hit_points);

        let report = import_text(&server, &[("source", source)], &text);
        assert_eq!(
            report["saved"],
            "Saved to the library: 0 new, 0 updated, 1 there already"
        );
    }
    assert_eq!(get_library_hit_points(&server, "Rat"), 2);
}

#[test]
fn choice_for_one_item_overrides_the_choice_for_all() {
    let server = start_server_with_rat();
    import_text(&server, &[], "Name,HP\nBat,1");
    let parameters = [
        ("on_conflict", "replace"),
        ("edits", r#"[{"item": 1, "on_conflict": "keep-both"}]"#),
    ];
    import_text(&server, &parameters, "Name,HP\nRat,5\nBat,6");
    for (name, expected) in [("Rat", 5), ("Bat", 1), ("Bat (2)", 6)] {
        assert_eq!(get_library_hit_points(&server, name), expected);
    }
}

#[test]
fn changed_file_updates_its_own_numbered_items() {
    let server = start_server_with_rat();
    let parameters = [("source", "more.csv")];
    import_text(&server, &parameters, "Name,HP\nRat,3\nRat,4\nRat (3),30");
    import_text(&server, &parameters, "Name,HP\nRat,3\nRat,5\nRat (3),30");
    for (name, expected) in [("Rat", 2), ("Rat (2)", 3), ("Rat (3)", 30), ("Rat (4)", 5)] {
        assert_eq!(get_library_hit_points(&server, name), expected);
    }
    assert_eq!(server.get_json("/api/library?kind=creature")["total"], 4);
}

#[test]
fn numbered_name_stays_within_the_length_limit() {
    let server = start_server_with_rat();
    let name = "é".repeat(100);
    import_text(&server, &[], &format!("Name,HP\n{name},3\n{name},4"));
    assert_eq!(
        get_library_hit_points(&server, &format!("{} (2)", "é".repeat(96))),
        4
    );
}

#[test]
fn creature_never_replaces_a_group() {
    let server = start_server_with_rat();
    let report = import_text(&server, &[("on_conflict", "replace")], "Name,HP\nAmbush,3");
    assert_eq!(report["conflicts"][0]["can_replace"], false);
    server.run_script("add ambush");
    assert_eq!(list_sorted_names(&server), ["Ana", "Goblin 1", "Goblin 2"]);
}

#[test]
fn saving_a_changed_combatant_leaves_its_original_addable() {
    let server = start_server_with_rat();
    server.run_script("add rat; set Rat hp=8");
    let output = run_repl(server.get_data_directory(), "save rat\n");
    assert_contains(&output.stdout, "in the library as Rat (2)");
    server.run_script("set Rat hp=9");
    let summary = save_from_table(&server, 1, &json!({"kind": "creature", "name": "Rat"}));
    assert_eq!(summary["updated"], json!(["Rat (2)"]));

    server.run_script("undo; undo; undo");
    assert_eq!(get_library_hit_points(&server, "Rat"), 2);
    assert_eq!(get_library_hit_points(&server, "Rat (2)"), 9);
}

#[test]
fn page_asks_before_it_saves_under_a_taken_name() {
    let server = start_server_with_rat();
    let request = json!({"kind": "party", "name": "Us"});
    let save_from_page = || server.post_json("/t/1/saves", &request).parse_json();
    assert_eq!(save_from_page()["dialog"], json!(null));
    server.run_script("add pc Bram");

    let dialog = server.get_text(save_from_page()["dialog"].as_str().unwrap());
    assert_contains(&dialog, "Replace Us<");
    assert_contains(&dialog, "Us (2)");
    assert_not_contains(&server.get_text("/api/library"), "Bram");
}

#[test]
fn encounter_never_replaces_that_of_another_table_or_a_shared_one() {
    let server = start_server("pathfinder", "add enemy Orc");
    server
        .post_json("/api/tables", &json!({"rules": "pathfinder"}))
        .assert_status(201);
    let command = json!({"line": "add enemy Troll"});
    server
        .post_json("/api/tables/2/commands", &command)
        .assert_status(200);
    for (table_id, name) in [(1, "Cave"), (2, "Cave"), (2, "Ambush")] {
        let request = json!({"kind": "encounter", "name": name, "on_conflict": "replace"});
        assert_eq!(save_from_table(&server, table_id, &request)["added"], 1);
    }
    server.run_script("add cave; add ambush");
    assert_eq!(
        list_sorted_names(&server),
        ["Goblin 1", "Goblin 2", "Orc", "Orc 2"]
    );
}

#[test]
fn typed_item_cannot_take_the_name_of_another() {
    let server = start_server_with_rat();
    let item = json!({"name": "Rat", "keys": "hp=7"});
    server.post_json("/api/library", &item).assert_status(201);
    assert_eq!(get_library_hit_points(&server, "Rat (2)"), 7);

    let response = server.send_as_gm("PATCH", "/api/library/3", &item.to_string());
    response.assert_status(422);
    assert_eq!(response.parse_json()["error"]["code"], "name_taken");
}
