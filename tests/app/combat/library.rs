//! Saving combatants to the library and adding them back loses nothing.

use serde_json::{Value, json};

use super::support::{get_gm_row, list_names};
use crate::support::assertions::assert_contains;
use crate::support::json::list_field_values;
use crate::support::server::TestServer;

const TROLL: &str = r#"add enemy Troll hp=63 ac=16 flat-ac=14 dex=14 con=23 fort=11 ref=4 alias=Shape
    with=Ferocity dr="5/cold iron or good;2/-" resist=cold:10 vulnerable=fire immune=poison
    fast-healing=1 regeneration=5:acid,fire counter=Roar:2:1d4 attack=Claw:+8/+8:1d6+5:19-20:slashing"#;

fn save_to_library(server: &TestServer, kind: &str, name: &str) {
    let response = server.post_json("/api/tables/1/saves", &json!({"kind": kind, "name": name}));
    assert!(response.status < 300, "{}", response.body);
}

/// Returns the fields of a row that come from its stat block.
fn get_statistics(server: &TestServer, name: &str) -> Vec<Value> {
    let row = get_gm_row(server, name);
    let fields = [
        "hp", "max_hp", "ac", "saves", "modifier", "counters", "defences", "attacks",
    ];
    fields.iter().map(|field| row[field].clone()).collect()
}

fn get_owner_name(server: &TestServer, name: &str) -> Value {
    get_gm_row(server, name)["owner"]["name"].take()
}

#[test]
fn creature_keeps_its_abilities_and_what_its_numbers_include() {
    let server = TestServer::start_empty();
    server.create_table("pathfinder", &TROLL.replace('\n', " "));
    let printed = get_statistics(&server, "Troll");
    server.run_script("set Troll with=Haste with=Blinded");
    let expected = get_statistics(&server, "Troll");
    assert_ne!(expected, printed);

    server.run_script("effect Troll Shaken; effect Troll Rage; use Troll Roar; damage Troll 9");
    save_to_library(&server, "creature", "Troll");
    server.run_script("remove Troll; add Troll; rename Troll Copy");
    assert_eq!(get_statistics(&server, "Copy"), expected);
    assert_eq!(get_gm_row(&server, "Copy")["alias"], "Shape");
    server.run_script("unset Copy with=Haste with=Blinded");
    assert_eq!(get_statistics(&server, "Copy"), printed);
    server.run_script("damage Copy 65");
    assert_eq!(get_gm_row(&server, "Copy")["life"], "disabled");
}

#[test]
fn party_has_its_companions_but_no_summons_and_is_added_once() {
    let server = TestServer::start_empty();
    let script = "add ally Wolf hp=13; add pc Ana; set Wolf owner=Ana; add ally Rat x2 owner=Ana; \
        add ally Eagle owner=Ana expires=3; add enemy Orc";
    server.create_table("pathfinder", script);
    save_to_library(&server, "party", "Heroes");
    save_to_library(&server, "encounter", "Lair");
    let items = server.get_json("/api/library")["items"].take();
    assert_eq!(list_field_values(&items, "kind"), ["party", "encounter"]);
    assert_eq!(items[1]["prepared"]["members"].as_array().unwrap().len(), 1);

    server.run_script("remove Wolf; remove Eagle; add Heroes");
    assert_eq!(list_names(&server).len(), 5);
    server.run_script("remove r1; remove r2; remove Wolf; remove Ana; add Heroes");
    for name in list_names(&server)
        .iter()
        .map(|name| name.as_str().unwrap())
    {
        let expected = if ["Ana", "Orc"].contains(&name) {
            Value::Null
        } else {
            json!("Ana")
        };
        assert_eq!(get_owner_name(&server, name), expected, "{name}");
    }
    assert_eq!(list_names(&server).len(), 5);
}

#[test]
fn each_copy_of_an_encounter_has_its_own_owners() {
    let server = TestServer::start_empty();
    let script = "add enemy Rider; add enemy Goblin x3; add enemy Worg owner=Rider; \
        set g2 owner=g1; set g3 owner=g1";
    server.create_table("pathfinder", script);
    save_to_library(&server, "encounter", "Patrol");
    server.run_script("add Patrol");
    assert_eq!(get_owner_name(&server, "Worg 2"), "Rider 2");
    for name in ["Goblin 5", "Goblin 6"] {
        assert_eq!(get_owner_name(&server, name), "Goblin 4");
    }
}

#[test]
fn creature_without_its_owner_joins_alone() {
    let server = TestServer::start_empty();
    server.create_table(
        "pathfinder",
        "add pc Ana; add ally Eagle owner=Ana expires=3",
    );
    save_to_library(&server, "creature", "Eagle");
    server
        .run_script("remove Eagle; add Eagle; rename Eagle First; rename Ana Anabel; add Eagle; rename Eagle Second");
    assert_eq!(get_owner_name(&server, "First"), "Anabel");
    assert_eq!(get_owner_name(&server, "Second"), Value::Null);
}

#[test]
fn typed_encounter_keeps_its_formulas_and_needs_owners_first() {
    let server = TestServer::start_empty();
    server.create_table("pathfinder", "add pc Ana");
    let item = json!({"name": "Nest", "members": "enemy Rat x1d2+2 hp=1d2+10"});
    server.post_json("/api/library", &item).assert_status(201);
    assert_contains(&server.get_text("/api/export"), "1d2+2");
    server.run_script("add Nest");
    assert!((4..=5).contains(&list_names(&server).len()));
    assert!((11..=12).contains(&get_gm_row(&server, "Rat 3")["hp"].as_i64().unwrap()));

    let item = json!({"name": "Riders", "members": "enemy Worg owner=Chief\nenemy Chief"});
    let response = server.post_json("/api/library", &item);
    response.assert_status(422);
    assert_contains(&response.body, "Chief has to come before");
}
