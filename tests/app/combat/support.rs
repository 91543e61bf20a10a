//! Helpers for the tests of this directory.

use serde_json::{Value, json};

use crate::support::http::HttpResponse;
use crate::support::json::{find_row, list_field_values};
use crate::support::server::TestServer;

pub fn send_line(server: &TestServer, token: &str, line: &str) -> HttpResponse {
    server.send_command(token, &json!({ "line": line }))
}

/// Sends `line` with the `revision` that its sender saw, and returns the HTTP status.
pub fn send_at_revision(server: &TestServer, token: &str, line: &str, revision: i64) -> u16 {
    let request = json!({"line": line, "revision": revision});
    server.send_command(token, &request).status
}

pub fn get_table(server: &TestServer, token: &str) -> Value {
    server
        .send_with_token(token, "GET", "/api/tables/1", "")
        .parse_json()
}

#[track_caller]
pub fn get_gm_row(server: &TestServer, name: &str) -> Value {
    find_row(&server.get_gm_view(), name).expect(name).clone()
}

pub fn list_names(server: &TestServer) -> Vec<Value> {
    list_field_values(&server.get_gm_view()["order"], "name")
}

/// Joins the texts of the JSON array `events`, which is absent if there are none.
pub fn join_event_texts(events: &Value) -> String {
    let events = events.as_array().into_iter().flatten();
    let texts: Vec<&str> = events
        .map(|event| event["text"].as_str().unwrap())
        .collect();
    texts.join("\n")
}
