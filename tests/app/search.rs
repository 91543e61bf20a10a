//! Searching the library: matching, filters, sorting and paging, and the index's consistency.

use ondeck::library::{LibraryItemKind, SearchQuery};
use ondeck::table::Error;
use serde_json::json;

use crate::support::saved_data::copy_fixture_directory;
use crate::support::server::TestServer;
use crate::support::table_service::GmClient;

const CREATURES_CSV: &str = "Name,CR,Type,Init,HP,AC
Élodie,3,humanoid,2,30,15
Mal'gor,,,,,
Goblin,1/3,humanoid,6,6,16
Goblin Chief,2,humanoid,1,25,18
Hobgoblin,1/2,humanoid,2,17,16
Dire Wolf,3,animal,2,37,14
Adult Red Dragon,14,dragon,-1,212,29
Guard 12,1,humanoid,0,19,18";

fn start_server_with_creatures() -> TestServer {
    let server = TestServer::start_empty();
    server
        .send_as_gm("POST", "/api/import?rules=pathfinder", CREATURES_CSV)
        .assert_status(200);
    server
}

/// Returns the names that `query` finds, separated by commas.
fn search_names(server: &TestServer, query: &str) -> String {
    let results = server.get_json(&format!("/api/library?{query}"));
    let items = results["items"].as_array().unwrap().iter();
    Vec::from_iter(items.map(|item| item["summary"]["name"].as_str().unwrap())).join(", ")
}

#[test]
fn search_forgives_accents_punctuation_plurals_and_word_order() {
    let server = start_server_with_creatures();
    for (text, expected) in [
        ("elodie", "Élodie"),
        ("%C3%89LODIE", "Élodie"),
        ("malgor", "Mal'gor"),
        ("dragon,+red", "Adult Red Dragon"),
        ("wolves+dire", "Dire Wolf"),
        ("goblins", "Goblin, Goblin Chief, Hobgoblin"),
        ("olf", "Dire Wolf"),
        ("%25", ""),
        ("(", ""),
    ] {
        assert_eq!(
            search_names(&server, &format!("q={text}")),
            expected,
            "{text}"
        );
    }
    server.create_table("pathfinder", "add elodie; add wolf, dire");
}

#[test]
fn typos_are_forgiven_only_if_nothing_matches() {
    let server = start_server_with_creatures();
    for (text, expected) in [
        ("gobiln", "Goblin, Goblin Chief"),
        ("adlut+rde+dargo", "Adult Red Dragon"),
        ("hobgolbinn", "Hobgoblin"),
        ("guard+13", ""),
        ("unicorn", ""),
    ] {
        assert_eq!(
            search_names(&server, &format!("q={text}")),
            expected,
            "{text}"
        );
    }
    assert_eq!(server.get_json("/api/library?q=golf")["approximate"], true);
    server.post_json("/api/library", &json!({"name": "Golf"}));
    assert_eq!(search_names(&server, "q=golf"), "Golf");
}

#[test]
fn filters_sorting_and_paging_combine() {
    let server = start_server_with_creatures();
    server.post_json("/api/library", &json!({"name": "Bat", "rules": "defilar"}));
    server.post_json(
        "/api/library",
        &json!({"name": "Raid", "members": "2 goblins"}),
    );
    for (query, expected) in [
        (
            "limit=3&kind=&game=&type=&min_cr=&sort=&offset=",
            "Raid, Adult Red Dragon, Bat",
        ),
        ("kind=encounter", "Raid"),
        ("game=defilar", "Bat"),
        ("game=unknown", ""),
        ("type=Animal", "Dire Wolf"),
        (
            "min_cr=1/2&max_cr=2&sort=cr",
            "Hobgoblin, Guard 12, Goblin Chief",
        ),
        ("max_cr=1/3", "Goblin"),
        (
            "q=gob&sort=hp&direction=desc",
            "Goblin Chief, Hobgoblin, Goblin",
        ),
        ("sort=initiative&limit=2", "Adult Red Dragon, Guard 12"),
        (
            "sort=ac&direction=desc&offset=6",
            "Dire Wolf, Bat, Mal'gor, Raid",
        ),
        ("sort=name&offset=2&limit=3", "Dire Wolf, Élodie, Goblin"),
        ("sort=type&limit=2", "Dire Wolf, Adult Red Dragon"),
        ("sort=game&limit=1", "Bat"),
        ("offset=18446744073709551615", ""),
        ("limit=0", ""),
    ] {
        assert_eq!(search_names(&server, query), expected, "{query}");
    }
    assert_eq!(server.get_json("/api/library?limit=1")["total"], 10);
    for query in ["min_cr=high", "sort=size", "offset=-1"] {
        server
            .send_as_gm("GET", &format!("/api/library?{query}"), "")
            .assert_status(400);
    }
}

#[test]
fn search_follows_every_change() {
    let server = start_server_with_creatures();
    assert_eq!(search_names(&server, "q=wolf"), "Dire Wolf");
    server.send_as_gm("PATCH", "/api/library/6", r#"{"name": "Winter Wolf"}"#);
    assert_eq!(search_names(&server, "q=wolf"), "Winter Wolf");
    server.send_as_gm("DELETE", "/api/library/6", "");
    assert_eq!(search_names(&server, "q=wolf"), "");
    server.send_as_gm("POST", "/api/deleted/library_item/6/restore", "");
    assert_eq!(search_names(&server, "q=wolf"), "Winter Wolf");

    // These are more changes than the database records.
    let rows: String = (0..1_100)
        .map(|number| format!("Wolf {number},5\n"))
        .collect();
    server.send_as_gm("POST", "/api/import", &format!("Name,HP\n{rows}"));
    let results = server.get_json("/api/library?q=wolf&limit=999");
    assert_eq!(results["total"], 1_101);
    assert_eq!(
        results["items"].as_array().unwrap().len(),
        SearchQuery::MAX_LIMIT
    );
}

#[test]
fn search_forgets_a_change_that_was_rolled_back() {
    let directory = tempfile::tempdir().unwrap();
    let mut client = GmClient::open(directory.path());
    let table_id = client.create_table("Friday", &["add enemy Orc", "add enemy Elf"]);
    let mut save_and_search = |name: &str, outcome: Result<(), Error>| {
        let mut names = Vec::new();
        let _ = client.service.run_transaction(|transaction| {
            transaction.save_to_library(table_id, LibraryItemKind::Creature, name, None)?;
            let results = transaction
                .get_library()
                .search_items(&SearchQuery::from_text(name))?;
            names.extend(results.rows.into_iter().map(|row| row.summary.name));
            outcome
        });
        names
    };
    assert_eq!(save_and_search("Orc", Err(Error::Stale)), ["Orc"]);
    assert_eq!(save_and_search("Elf", Ok(())), ["Elf"]);
}

#[test]
fn items_of_format_1_have_their_columns() {
    let server = TestServer::start_in(copy_fixture_directory());
    let results = server.get_json("/api/library?sort=hp&direction=desc");
    assert!(
        results["items"][0]["summary"]["hp"].is_number(),
        "{results}"
    );
}
