//! Prepared encounters that belong to a table.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::assertions::assert_contains;
use crate::support::data_directory::run_on_table;
use crate::support::json::{find_row, list_field_values};
use crate::support::process::run_ondeck_in;
use crate::support::saved_data::{describe_damage, query_strings};
use crate::support::server::TestServer;

/// Starts a server whose tables 1 and 2 each have an encounter called Ambush.
fn start_server_with_encounters() -> TestServer {
    let server = TestServer::start_empty();
    server.create_table("pathfinder", "add pc Ana");
    server.post_json(
        "/api/tables",
        &json!({"name": "Other", "rules": "pathfinder"}),
    );
    for item in [
        json!({"name": "Ambush", "members": "enemy Orc", "table": 1}),
        json!({"name": "Ambush", "members": "enemy Elf", "table": 2}),
        json!({"name": "Bridge", "members": "enemy Troll", "table": 2}),
    ] {
        server.post_json("/api/library", &item).assert_status(201);
    }
    server
}

fn list_item_ids(server: &TestServer, query: &str) -> Vec<Value> {
    list_field_values(
        &server.get_json(&format!("/api/library?{query}"))["items"],
        "id",
    )
}

fn export_data(data_directory: &Path) -> Value {
    run_ondeck_in(data_directory, &["export"], "").parse_json()
}

#[test]
fn encounter_is_listed_only_at_its_table_and_needs_its_whole_name_elsewhere() {
    let server = start_server_with_encounters();
    server.post_json(
        "/api/library",
        &json!({"name": "Ambush", "members": "enemy Imp"}),
    );
    assert_eq!(list_item_ids(&server, "table=1"), [1, 4]);
    assert_eq!(list_item_ids(&server, "table=2&kind=encounter"), [2, 4, 3]);
    assert_eq!(list_item_ids(&server, ""), [1, 2, 4, 3]);

    server.run_script("add ambush");
    assert!(find_row(&server.get_gm_view(), "Orc").is_some());
    server
        .send_gm_command(&json!({"line": "add brid"}))
        .assert_status(422);
    server.run_script("add bridge");
    let completions = server.get_json("/api/tables/1/completions?line=add+bri");
    assert_eq!(completions["words"], json!([]));
}

#[test]
fn only_an_encounter_belongs_to_a_table_and_an_edit_keeps_that() {
    let server = start_server_with_encounters();
    server.run_script("add enemy Rat");
    for (kind, name) in [
        ("party", "Us"),
        ("creature", "Rat"),
        ("encounter", "Cellar"),
    ] {
        server.post_json("/api/tables/1/saves", &json!({"kind": kind, "name": name}));
    }
    let edit = json!({"name": "Trap", "members": "enemy Ogre"}).to_string();
    server
        .send_as_gm("PATCH", "/api/library/1", &edit)
        .assert_status(200);
    assert_eq!(list_item_ids(&server, "table=2&sort=name"), [2, 3, 5, 4]);

    let item = json!({"name": "Lost", "members": "enemy Orc", "table": 9});
    server.post_json("/api/library", &item).assert_status(404);
}

#[test]
fn encounters_are_deleted_and_restored_with_their_table() {
    let server = start_server_with_encounters();
    server.send_as_gm("DELETE", "/api/library/3", "");
    server.send_as_gm("DELETE", "/api/tables/2", "");
    assert_eq!(list_item_ids(&server, ""), [1]);
    server
        .send_gm_command(&json!({"line": "add @2"}))
        .assert_status(422);
    assert_eq!(
        list_field_values(&server.get_json("/api/deleted")["items"], "kind"),
        ["table"]
    );
    assert_eq!(server.get_json("/api/export")["library"], json!([]));

    server.send_as_gm("POST", "/api/deleted/table/2/restore", "");
    server.send_as_gm("POST", "/api/deleted/library_item/3/restore", "");
    assert_eq!(list_item_ids(&server, "table=2"), [2, 3]);
}

#[test]
fn export_carries_encounters_to_the_new_id_of_their_table() {
    let export = start_server_with_encounters().get_text("/api/export");
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path();
    run_on_table(path, "Earlier", "add pc Bram\n");
    let import_export = || run_ondeck_in(path, &["import", "-"], &export).stdout;
    assert_contains(
        &import_export(),
        "Added 2 tables, 2 fights, 3 library items",
    );
    assert_contains(
        &import_export(),
        "Added 0 tables, 0 fights, 0 library items",
    );

    let sql = "SELECT folded || table_id FROM library ORDER BY id";
    assert_eq!(query_strings(path, sql), ["ambush2", "ambush3", "bridge3"]);
    let output = run_ondeck_in(path, &["play", "Other"], "add ambush");
    assert_contains(&output.stdout, "Elf joined");
    let changed_export = export.replace("Troll", "Droll");
    run_ondeck_in(path, &["import", "-"], changed_export).assert_failure("table 2 (Other)");
}

#[test]
fn encounter_follows_a_table_that_a_restore_renumbers() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path();
    run_on_table(path, "Friday", "add enemy Orc\nsave encounter Ambush\n");
    let backups = run_ondeck_in(path, &["backups", "list", "--json"], "").parse_json();
    fs::remove_file(path.join("ondeck.db")).unwrap();
    run_on_table(path, "Sunday", "add enemy Elf\nsave encounter Ambush\n");

    let backup_id = backups[0]["id"].as_str().unwrap();
    run_ondeck_in(path, &["backups", "restore", backup_id], "").assert_success();
    assert_eq!(describe_damage(path), "");
    let tables = &export_data(path)["tables"];
    for (table_index, expected_name) in ["Orc", "Elf"].into_iter().enumerate() {
        let encounters = tables[table_index]["encounters"].as_array().unwrap();
        assert_eq!(encounters.len(), 1);
        assert_eq!(
            encounters[0]["prepared"]["members"][0]["creature"]["name"],
            expected_name
        );
    }
}
