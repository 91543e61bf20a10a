//! Requests that the tests of this directory share. They address table 1.

use serde_json::{Value, json};

use crate::support::server::TestServer;

pub const FIGHTS_PATH: &str = "/api/tables/1/fights";

/// Starts a server with a table that has run `script`, and the encounter Ambush in its library.
pub fn start_server(rules: &str, script: &str) -> TestServer {
    let server = TestServer::start_empty();
    server.create_table(rules, script);
    let item = json!({"name": "Ambush", "members": "enemy Goblin x2 hp=6"});
    server.post_json("/api/library", &item).assert_status(201);
    server
}

#[track_caller]
pub fn start_ambush(server: &TestServer) {
    let response = server.post_json(FIGHTS_PATH, &json!({"prepared": "ambush"}));
    response.assert_status(200);
}

#[track_caller]
pub fn resume_fight(server: &TestServer, fight_id: u32) -> Value {
    let response = server.post_json(&format!("{FIGHTS_PATH}/{fight_id}/resume"), &json!({}));
    response.assert_status(200);
    response.parse_json()
}

/// Returns the values of `field` in `objects`, as a JSON array.
pub fn get_column(objects: &Value, field: &str) -> Value {
    let objects = objects.as_array().unwrap().iter();
    objects.map(|object| object[field].clone()).collect()
}

pub fn list_sorted_names(server: &TestServer) -> Vec<String> {
    let names = get_column(&server.get_gm_view()["order"], "name");
    let mut names: Vec<String> = serde_json::from_value(names).unwrap();
    names.sort();
    names
}

#[track_caller]
pub fn get_row(server: &TestServer, name: &str) -> Value {
    let view = server.get_gm_view();
    let mut rows = view["order"].as_array().unwrap().iter();
    let row = rows.find(|row| row["name"] == name);
    row.unwrap_or_else(|| panic!("{name} is not in {view}"))
        .clone()
}

pub fn list_effect_labels(server: &TestServer, name: &str) -> Value {
    get_column(&get_row(server, name)["effects"], "label")
}

/// Imports `text` with the URL-encoded `parameters`, and returns the report.
#[track_caller]
pub fn import_text(server: &TestServer, parameters: &[(&str, &str)], text: &str) -> Value {
    let response = server.send_as_gm("POST", &format_import_url("/api/import", parameters), text);
    response.assert_status(200);
    response.parse_json()
}

pub fn format_import_url(path: &str, parameters: &[(&str, &str)]) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    format!("{path}?{}", query.extend_pairs(parameters).finish())
}

/// Adds the library's creature `name`, and returns its hit points. The fight stays as it was.
#[track_caller]
pub fn get_library_hit_points(server: &TestServer, name: &str) -> Value {
    server.run_script(&format!("add {name}"));
    let hit_points = get_row(server, name)["hp"].take();
    server.run_script("undo");
    hit_points
}
