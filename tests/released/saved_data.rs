//! The format-1 fixture with every saved field and variant loads as it did in the released binary.

use ondeck::encounter::Step;
use serde_json::{Value, json};

use crate::support::process::run_ondeck_in;
use crate::support::saved_data::{
    convert_to_version_1, copy_fixture_directory, query_strings, read_fixture_export,
    read_fixture_steps, resolve_fixture,
};
use crate::support::server::TestServer;
use crate::support::snapshot::{JsonDiff, assert_snapshot, format_json};

const MAX_UNDO_STEPS: usize = 200;

/// Logs in with the GM link and returns the HTML of the page at `path`.
fn get_page(server: &TestServer, path: &str) -> String {
    let login_path = format!("/gm/{}", server.get_gm_token());
    let login = server.send_request("GET", &login_path, &[], "");
    server
        .send_request("GET", path, &[("cookie", login.get_cookie_pair())], "")
        .body
}

/// Returns the text of a page's `main` element, which does not depend on markup or CSS classes.
fn extract_page_text(html: &str) -> String {
    let main_element = &html[html.find("<main").unwrap()..html.find("</main>").unwrap()];
    let text_nodes = main_element
        .split('<')
        .filter_map(|part| Some(part.split_once('>')?.1));
    let words: Vec<&str> = text_nodes.flat_map(str::split_whitespace).collect();
    words.join(" ")
}

/// Records the GM's and the table's views of the current fight, and how each `undo` changes them.
fn record_undo_history(server: &TestServer, table_path: &str) -> String {
    let links = server.get_json(&format!("{table_path}/links"));
    let watch_token = links["watch_token"].as_str().unwrap();
    let get_views = || {
        let public_state = server
            .send_with_token(watch_token, "GET", table_path, "")
            .parse_json();
        json!({"gm": server.get_json(table_path)["view"], "table": public_state["view"]})
    };
    let commands_path = format!("{table_path}/commands");
    let send_line = |line: &str| server.post_json(&commands_path, &json!({ "line": line }));

    let initial_views = get_views();
    let mut diff = JsonDiff::default();
    let mut transcript = diff.format_changes(&initial_views);
    for undo_count in 0..MAX_UNDO_STEPS {
        let response = send_line("undo");
        if response.status != 200 {
            for _ in 0..undo_count {
                send_line("redo").assert_status(200);
            }
            assert_eq!(get_views(), initial_views);
            return transcript + &format!("> undo: {}\n", response.body);
        }
        transcript += &format!("> undo: {}\n", response.parse_json()["events"]);
        transcript += &diff.format_changes(&get_views());
    }
    panic!("the undo history of {table_path} has more than {MAX_UNDO_STEPS} steps");
}

/// Records the log and report of each fight, and the undo history of each unfinished one.
fn record_table(server: &TestServer, table_id: &Value) -> String {
    let table_path = format!("/api/tables/{table_id}");
    let fights = server.get_json(&format!("{table_path}/fights"));
    let mut transcript = format!("## Fights\n{}", format_json(&fights));
    for fight in fights.as_array().unwrap() {
        let fight_id = &fight["id"];
        let log = server.get_text(&format!("{table_path}/fights/{fight_id}/log"));
        let report = extract_page_text(&get_page(
            server,
            &format!("/t/{table_id}/fights/{fight_id}"),
        ));
        transcript += &format!("\n## Log\n{log}\n## Report\n{report}\n");
    }
    for fight in fights.as_array().unwrap() {
        if fight["phase"] == "ended" {
            continue;
        }
        if fight["current"] == false {
            let path = format!("{table_path}/fights/{}/resume", fight["id"]);
            assert!(server.send_as_gm("POST", &path, "").status < 300, "{path}");
        }
        transcript += "\n## Undo history\n";
        transcript += &record_undo_history(server, &table_path);
    }
    transcript
}

/// Compares the data on `server` with snapshots that the database and the export tests share.
fn assert_fixture_contents(server: &TestServer) {
    let mut library = server.get_json("/api/library");
    for item in library["items"].as_array_mut().unwrap() {
        // An export has no item ids.
        item["id"] = "[id]".into();
    }
    assert_snapshot("saved-library", &format_json(&library));

    for table in server.get_json("/api/tables").as_array().unwrap() {
        let table_name = table["name"].as_str().unwrap().to_lowercase();
        assert_snapshot(
            &format!("saved-table-{table_name}"),
            &record_table(server, &table["id"]),
        );
    }
}

#[test]
fn every_saved_step_round_trips() {
    let saved_steps = read_fixture_steps();
    assert!(saved_steps.len() > 100);
    for saved_step in saved_steps {
        let step: Step = serde_json::from_value(saved_step.clone()).unwrap();
        assert_eq!(serde_json::to_value(&step).unwrap(), saved_step);
    }
}

#[test]
fn database_opens_with_all_its_contents() {
    assert_fixture_contents(&TestServer::start_in(copy_fixture_directory()));
}

#[test]
fn export_imports_with_all_its_contents() {
    let directory = tempfile::tempdir().unwrap();
    let export_path = resolve_fixture("export.json");
    run_ondeck_in(
        directory.path(),
        &["import", export_path.to_str().unwrap()],
        "",
    )
    .assert_success();
    let export = run_ondeck_in(directory.path(), &["export"], "").parse_json();
    assert_eq!(convert_to_version_1(export), read_fixture_export());
    assert_fixture_contents(&TestServer::start_in(directory));
}

#[test]
fn export_of_the_database_is_unchanged() {
    let directory = copy_fixture_directory();
    let export = run_ondeck_in(directory.path(), &["export"], "").parse_json();
    assert_eq!(convert_to_version_1(export), read_fixture_export());
}

#[test]
fn saved_tokens_claims_and_idempotency_keys_still_apply() {
    let directory = copy_fixture_directory();
    let run_query = |sql| query_strings(directory.path(), sql);
    let player_token = run_query("SELECT token FROM claims").remove(0);
    let watch_token = run_query("SELECT watch_token FROM tables WHERE id = 1").remove(0);
    let setting_values = run_query("SELECT value FROM settings");
    let server = TestServer::start_in(directory);

    assert!(setting_values.contains(&server.get_gm_token().to_owned()));
    assert_eq!(server.get_view(&player_token)["you"][0]["name"], "Zoë");
    assert_eq!(server.get_view(&watch_token)["rules"], "house");

    let original_view = server.get_gm_view();
    let repeated_request = json!({"line": "damage Zoë 5", "key": "first-hit"});
    server.send_gm_command(&repeated_request).assert_status(200);
    assert_eq!(server.get_gm_view(), original_view);
    assert_snapshot(
        "saved-tables",
        &format_json(&server.get_json("/api/tables")),
    );
}
