//! Sorting, filtering and paging on the library page, its preview, and the picker.

use serde_json::json;

use super::support::{list_between, start_server};
use crate::support::assertions::assert_contains;
use crate::support::server::TestServer;

fn list_names(server: &TestServer, query: &str) -> Vec<String> {
    let html = server.get_text(&format!("/library?table=1&{query}"));
    list_between(&html, "data-repeats><strong>", "</strong>")
}

#[test]
fn heading_sorts_and_then_reverses() {
    let server = start_server("pathfinder", "add pc Ana");
    let ascending = ["Mire Imp", "Guard #2", "Enemy Archer", "Ash Ogre"];
    assert_eq!(list_names(&server, "sort=name&sort_by=hp"), ascending);
    let descending = Vec::from_iter(ascending.into_iter().rev());
    assert_eq!(list_names(&server, "sort=hp&sort_by=hp"), descending);
}

#[test]
fn filters_combine_and_blank_ones_are_ignored() {
    let server = start_server("pathfinder", "add pc Ana");
    let query = "q=&kind=&game=pathfinder&type=humanoid&min_cr=1%2F2&max_cr=2";
    assert_eq!(list_names(&server, query), ["Enemy Archer"]);
    assert_eq!(list_names(&server, "game=defilar"), [""; 0]);
}

#[test]
fn pages_cover_every_item_once() {
    let server = start_server("pathfinder", "add pc Ana");
    let rows: String = (10..36).map(|number| format!("\nRat {number},4")).collect();
    let response = server.send_as_gm("POST", "/api/import", &format!("Name,HP{rows}"));
    response.assert_status(200);
    let mut names = list_names(&server, "sort=name");
    assert_eq!(names.len(), 25);
    names.extend(list_names(&server, "sort=name&offset=25"));
    assert_eq!(names.len(), 30);
    assert!(names.is_sorted_by(|left, right| left < right));
}

#[test]
fn rating_has_the_name_that_the_game_gives_it() {
    let server = start_server("pathfinder2e", "add pc Ana");
    assert_contains(&server.get_text("/library?table=1"), "Sort by Level");
    let filtered_page = server.get_text("/library?table=1&game=pathfinder");
    assert_contains(&filtered_page, "Sort by CR");
}

#[test]
fn pack_of_the_table_is_offered_until_its_game_has_creatures() {
    let list_offered_packs = |server: &TestServer, path| {
        let offer = list_between(&server.get_text(path), "id=\"pack-offer\"", "</section>");
        list_between(&offer[0], "data-install=\"/api/bestiaries/", "\"")
    };
    let server = TestServer::start_empty();
    server.create_table("pathfinder-core", "add pc Ana");
    assert_eq!(
        list_offered_packs(&server, "/library?table=1"),
        ["pathfinder"]
    );
    assert_eq!(list_offered_packs(&server, "/library").len(), 3);
    let server = start_server("dnd5e-2024", "add pc Ana");
    assert_eq!(
        list_offered_packs(&server, "/library?table=1"),
        ["dnd5e-2024"]
    );
    assert_eq!(list_offered_packs(&server, "/library"), [""; 0]);
}

#[test]
fn preview_of_a_group_is_in_words() {
    let server = start_server("pathfinder", "add pc Ana");
    let members = "1d4+1 mire imps\nenemy Worg hp=9 owner=Ana\nevent Flood count=10";
    let item = json!({"name": "Ford", "members": members});
    server.post_json("/api/library", &item).assert_status(201);
    let preview = server.get_text("/library/5?table=1");
    for expected in ["× Mire Imp", "9 hp · companion of Ana", "on count 10"] {
        assert_contains(&preview, expected);
    }
}

#[test]
fn picker_offers_the_exact_name_first_with_its_rating() {
    let server = start_server("pathfinder", "add pc Ana");
    for (text, expected_line) in [
        ("Enemy+Archer", "add @3"),
        ("2+Guard+%232+hidden%3Dyes", "add 2 @4 hidden=yes"),
    ] {
        let dialog = server.get_text(&format!("/t/1/library?q={text}"));
        assert_eq!(
            list_between(&dialog, "data-line=\"", "\"")[0],
            expected_line
        );
    }
    assert_contains(&server.get_text("/t/1/library?q=imp"), "CR 1/3");
}

#[test]
fn member_line_that_is_a_whole_name_means_that_creature() {
    let server = start_server("pathfinder", "add pc Ana hp=20");
    let members = "Enemy Archer\n2 Guard #2 hidden=yes\nenemy Scout hp=3 # a comment";
    let item = json!({"name": "Gate", "members": members});
    server.post_json("/api/library", &item).assert_status(201);
    server.run_script("add Gate");
    let view = server.get_gm_view();
    let rows = view["order"].as_array().unwrap().iter();
    let actual = Vec::from_iter(rows.map(|row| json!([row["name"], row["hp"]])));
    let expected = json!([
        ["Ana", 20],
        ["Enemy Archer", 11],
        ["Guard #2 A", 9],
        ["Guard #2 B", 9],
        ["Scout", 3]
    ]);
    assert_eq!(json!(actual), expected);
}
