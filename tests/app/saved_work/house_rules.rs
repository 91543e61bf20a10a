//! Saving, editing, selecting and deleting a house rule.

use serde_json::json;

use super::support::{import_text, start_server};
use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::process::run_repl;
use crate::support::server::TestServer;

fn build_file(name: &str, count: &str) -> String {
    format!("name = \"{name}\"\nextends = \"defilar\"\n\n[order]\npc = \"{count}\"\n")
}

/// Saves `text` as the House rules page does, and returns the dialog.
fn upload_from_page(server: &TestServer, query: &str, text: &str) -> String {
    let response = server.send_as_gm("POST", &format!("/rules/upload?{query}"), text);
    response.assert_status(200);
    response.body
}

#[test]
fn page_asks_before_it_takes_the_name_of_a_house_rule_or_a_built_in_game() {
    let server = TestServer::start_empty();
    upload_from_page(&server, "", &build_file("Ours", "d10"));
    for (name, id) in [("Ours", "ours"), ("Defilar", "defilar")] {
        let path = format!("/api/rulesets/{id}");
        let old_text = server.get_text(&path);
        let new_text = build_file(name, "d12");
        assert_contains(&upload_from_page(&server, "", &new_text), "Keep both");
        upload_from_page(&server, "on_conflict=keep-both", &new_text);
        assert_eq!(server.get_text(&path), old_text);
        assert_eq!(server.get_text(&format!("{path}-2")), new_text);

        upload_from_page(&server, "on_conflict=replace", &new_text);
        assert_eq!(server.get_text(&path), new_text);
    }
    assert_contains(&server.get_text("/"), "Ours (ours-2)");
}

#[test]
fn api_and_prompt_replace_only_by_file_name_and_say_so() {
    let server = TestServer::start_empty();
    let text = build_file("Defilar", "d12");
    let response = server
        .send_as_gm("POST", "/api/rulesets", &text)
        .parse_json();
    assert_eq!(
        (&response["id"], &response["replaces"]),
        (&json!("defilar-2"), &json!(null))
    );

    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("defilar.toml");
    let line = format!(
        "rules {}",
        ondeck::language::quote_token(path.to_str().unwrap())
    );
    for (count, expected_notice) in [
        ("d4", "built-in game `defilar`"),
        ("d6", "Recently deleted"),
    ] {
        std::fs::write(&path, build_file("Defilar", count)).unwrap();
        assert_contains(
            &run_repl(server.get_data_directory(), &line).stderr,
            expected_notice,
        );
    }
}

#[test]
fn edit_opens_the_form_that_was_saved_or_else_only_the_file() {
    let server = TestServer::start_empty();
    upload_from_page(&server, "", &build_file("Ours", "d10"));
    let page = server.get_text("/rules?edit=ours");
    assert_contains(&page, r#"name="name" value="Ours""#);
    assert_contains(&page, r#"name="pc" value="d10""#);
    assert_contains(&page, r#"value="defilar" selected"#);

    let commented_text = format!("# Since May\n{}", build_file("Renamed", "d12"));
    upload_from_page(&server, "edit=ours&source=ours", &commented_text);
    let page = server.get_text("/rules?edit=ours");
    assert_contains(&page, "# Since May");
    assert_not_contains(&page, "house-rule-form");

    // Editing one house rule does not permit replacing another.
    let dialog = upload_from_page(
        &server,
        "edit=other&source=ours.toml",
        &build_file("X", "d4"),
    );
    assert_contains(&dialog, "Keep both");
}

#[test]
fn rules_that_are_selected_during_a_fight_wait_for_its_end() {
    let mut server = start_server(
        "pathfinder",
        "add pc Ana count=9; add enemy Orc count=3; start",
    );
    let running_view = server.get_gm_view();
    let dialog = upload_from_page(&server, "table=1", &build_file("Ours", "d10"));
    assert_contains(&dialog, "Use them after this fight");
    let select_rules = |server: &TestServer| {
        server
            .post_json("/api/tables/1/rules", &json!({"rules": "ours"}))
            .assert_status(200);
    };
    select_rules(&server);
    assert_eq!(server.get_gm_view(), running_view);
    assert_not_contains(&server.get_text("/t/1"), "rules-offer");

    server.restart_process();
    server.run_script("end");
    assert_contains(&server.get_text("/t/1"), r#"data-line="rules ours""#);
    server.run_script("rules pathfinder");
    assert_not_contains(&server.get_text("/t/1"), "rules-offer");
    select_rules(&server);
    assert_eq!(server.get_gm_view()["rules"], "ours");
}

#[test]
fn deleting_a_house_rule_breaks_no_page_of_a_table_that_plays_it() {
    let server = TestServer::start_empty();
    upload_from_page(&server, "", &build_file("Ours", "d10"));
    server.create_table("ours", "add pc Ana; add enemy Orc hp=4");
    for (kind, name) in [("creature", "Orc"), ("encounter", "Cave")] {
        let request = json!({"kind": kind, "name": name});
        server
            .post_json("/api/tables/1/saves", &request)
            .assert_status(200);
    }
    server
        .send_as_gm("DELETE", "/api/rulesets/ours", "")
        .assert_status(200);

    let paths = [
        "/",
        "/t/1",
        "/t/1/options",
        "/t/1/library",
        "/t/1/fights",
        "/t/1/odds",
        "/calculator?table=1",
        "/rules?table=1&edit=ours",
        "/library?table=1",
        "/library/1?table=1",
        "/library/2?table=1",
        "/library/1",
        "/encounters?table=1",
        "/encounters?table=1&item=2",
        "/creature?table=1",
        "/creature?table=1&item=1",
    ];
    for path in paths {
        server.get_text(path);
    }
    import_text(&server, &[("table", "1")], "Name,HP\nRat,2");
    server.run_script("add orc; add cave; add rat");
}
