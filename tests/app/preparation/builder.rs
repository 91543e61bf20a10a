//! The difficulty that the builder shows, and saving from it.

use serde_json::{Value, json};

use super::support::{list_between, start_server};
use crate::support::assertions::assert_contains;
use crate::support::http::HttpResponse;
use crate::support::server::TestServer;

const PARTY_SCRIPT: &str =
    "add pc Ana level=2; add pc Bo level=2; add pc Cy level=2; add pc Di level=3; add ally Mule";

/// Builds a member of a draft from the library creature `item_id`.
fn build_member(server: &TestServer, item_id: u32, copies: &str) -> Value {
    let html = post_draft(server, 1, &json!({}), json!({ "add": item_id })).body;
    let member_json = &list_between(&html, "data-member=\"", "\"")[0];
    let mut member: Value = serde_json::from_str(member_json).unwrap();
    member["name"] = member["original"]["creature"]["name"].clone();
    member["copies"] = copies.into();
    member
}

fn build_draft(name: &str, members: &[Value]) -> Value {
    json!({"name": name, "ruleset_id": "pathfinder", "members": members})
}

fn post_draft(server: &TestServer, table_id: u32, draft: &Value, action: Value) -> HttpResponse {
    let request = json!({"draft": draft, "action": action});
    server.post_json(&format!("/encounters?table={table_id}"), &request)
}

/// Saves `draft` at table 1, and records its new origin in it.
#[track_caller]
fn save_draft(server: &TestServer, draft: &mut Value) {
    let response = post_draft(server, 1, draft, json!("save"));
    response.assert_status(200);
    let origin_json = &list_between(&response.body, "data-origin=\"", "\"")[0];
    draft["origin"] = serde_json::from_str(origin_json).unwrap();
}

fn list_encounters(server: &TestServer, table_id: u32) -> Vec<Value> {
    let path = format!("/api/library?kind=encounter&table={table_id}");
    server.get_json(&path)["items"].as_array().unwrap().clone()
}

#[test]
fn difficulty_is_for_the_pcs_and_counts_rated_enemies_only() {
    let server = start_server("pathfinder", PARTY_SCRIPT);
    let mut members = vec![
        build_member(&server, 1, "1d4+1"),
        build_member(&server, 3, "1"),
    ];
    let html = post_draft(&server, 1, &build_draft("", &members), json!("refresh")).body;
    assert_contains(
        &html,
        "<strong>Challenging</strong><span>CR 3 · 872 XP · 218 XP each",
    );
    assert_contains(&html, "4 PCs of levels 2 to 3");

    members[1]["side"] = "ally".into();
    members.push(build_member(&server, 4, "1"));
    let html = post_draft(&server, 1, &build_draft("", &members), json!("refresh")).body;
    assert_contains(&html, "<strong>Easy or harder</strong><span>CR 1 · 472 XP");
    assert_contains(&html, "Not counted, with no CR: Guard #2.");
}

#[test]
fn unknown_level_is_asked_for_and_never_guessed() {
    let server = start_server("pathfinder2e", "add pc Ana level=1; add pc Bo");
    let draft = build_draft("", &[build_member(&server, 2, "1")]);
    let post_party = |party: Value| {
        let request = json!({"draft": draft, "party": party, "action": "refresh"});
        server.post_json("/encounters?table=1", &request).body
    };
    let html = post_party(json!({"size": "2"}));
    assert_contains(&html, "No level is known for Bo.");
    assert_contains(&html, "role=\"status\"><span></span>");
    let html = post_party(json!({"size": "4", "level": "1"}));
    assert_contains(&html, "<strong>Moderate</strong><span>80 XP · 80 XP each");
    let html = post_party(json!({"size": "4", "level": "-2"}));
    assert_contains(&html, "<strong>Beyond Extreme</strong>");
}

#[test]
fn game_without_the_table_shows_no_difficulty() {
    let server = start_server("defilar", "add pc Ana");
    let draft = build_draft("", &[build_member(&server, 2, "1")]);
    let html = post_draft(&server, 1, &draft, json!("refresh")).body;
    assert_contains(&html, "Ash Ogre");
    assert!(!html.contains("XP"), "{html}");
}

#[test]
fn name_is_unique_within_a_table_only() {
    let server = start_server("pathfinder", PARTY_SCRIPT);
    let table = json!({"name": "Other", "rules": "pathfinder"});
    server.post_json("/api/tables", &table).assert_status(201);
    let draft = build_draft("Ford", &[build_member(&server, 1, "2")]);
    post_draft(&server, 1, &draft, json!("save")).assert_status(200);
    assert_eq!(list_encounters(&server, 2).len(), 0);
    post_draft(&server, 2, &draft, json!("save")).assert_status(200);
    let response = post_draft(&server, 1, &draft, json!("save"));
    assert_contains(&response.body, "another encounter is called Ford");
    assert_eq!(list_encounters(&server, 1).len(), 1);
}

#[test]
fn save_never_replaces_a_version_that_it_has_not_seen() {
    let server = start_server("pathfinder", PARTY_SCRIPT);
    let mut draft = build_draft("Ford", &[build_member(&server, 1, "2")]);
    save_draft(&server, &mut draft);
    let mut stale_draft = draft.clone();
    draft["members"][0]["copies"] = "5".into();
    save_draft(&server, &mut draft);

    let response = post_draft(&server, 1, &stale_draft, json!("save"));
    assert_contains(&response.body, "was changed elsewhere");
    stale_draft["name"] = "Ford, small".into();
    post_draft(&server, 1, &stale_draft, json!("save_copy")).assert_status(200);
    let encounters = list_encounters(&server, 1);
    let copies = encounters
        .iter()
        .map(|item| &item["prepared"]["members"][0]["copies"]);
    assert_eq!(Vec::from_iter(copies), [5, 2]);
}

#[test]
fn draft_outlives_its_creatures_and_its_saved_version() {
    let server = start_server("pathfinder", PARTY_SCRIPT);
    let mut draft = build_draft("Ford", &[build_member(&server, 1, "2")]);
    save_draft(&server, &mut draft);
    for path in ["/api/library/1", "/api/library/5"] {
        server.send_as_gm("DELETE", path, "").assert_status(200);
    }
    save_draft(&server, &mut draft);
    server.run_script("add Ford");
    assert_contains(&server.get_gm_view().to_string(), "Mire Imp 2");
}

#[test]
fn invalid_draft_is_refused_and_saves_nothing() {
    let server = start_server("pathfinder", PARTY_SCRIPT);
    let build_members = |copies| [build_member(&server, 1, copies)];
    let crowd = [
        build_member(&server, 1, "400"),
        build_member(&server, 2, "400"),
    ];
    for (draft, expected) in [
        (build_draft(" ", &build_members("1")), "a name is one line"),
        (build_draft("Ford", &[]), "nobody to save"),
        (
            build_draft("Ford", &build_members("x")),
            "Mire Imp: how many",
        ),
        (build_draft("Ford", &crowd), "600"),
    ] {
        let response = post_draft(&server, 1, &draft, json!("save"));
        response.assert_status(422);
        assert_contains(&response.body, expected);
    }
    assert_eq!(list_encounters(&server, 1).len(), 0);
}
