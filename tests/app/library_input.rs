//! Creating and replacing library items through the API.

use serde_json::{Value, json};

use crate::support::assertions::assert_contains;
use crate::support::server::TestServer;

fn replace_item(server: &TestServer, item_id: i64, body: &Value) {
    let path = format!("/api/library/{item_id}");
    let response = server.send_as_gm("PATCH", &path, &body.to_string());
    response.assert_status(200);
}

/// Returns the stat block that the library item `item_id` has in a fight.
fn get_stat_block(server: &TestServer, item_id: i64) -> Value {
    server.run_script(&format!("add @{item_id}"));
    let stat_block = server.get_json("/api/tables/1/stat-blocks/Eel");
    server.run_script("undo");
    stat_block
}

#[test]
fn replacing_keys_keeps_the_details_unless_they_are_given() {
    let server = TestServer::start_empty();
    server.create_table("pathfinder", "add pc Ana");
    let creature = json!({"name": "Eel", "keys": "hp=5", "details": {"cr": "3"}});
    server
        .post_json("/api/library", &creature)
        .assert_status(201);
    let group = json!({"name": "Pond", "members": "Eel"});
    server.post_json("/api/library", &group).assert_status(201);

    replace_item(&server, 1, &json!({"name": "Eel", "keys": "hp=6"}));
    replace_item(
        &server,
        2,
        &json!({"name": "Pond", "members": "enemy Eel hp=7"}),
    );
    for (item_id, expected_hp) in [(1, 6), (2, 7)] {
        let stat_block = get_stat_block(&server, item_id);
        assert_eq!(stat_block["hp"], expected_hp);
        assert_eq!(stat_block["cr"], "3");
    }
    replace_item(&server, 1, &json!({"name": "Eel", "details": {}}));
    assert_eq!(get_stat_block(&server, 1)["cr"], Value::Null);
}

#[test]
fn misspelt_feat_and_negative_hit_points_are_refused() {
    let server = TestServer::start_empty();
    for (keys, expected) in [
        ("with=\"Improved Initative\"", "Improved Initiative"),
        ("hp=-5", "0 or more"),
    ] {
        let response = server.post_json("/api/library", &json!({"name": "Eel", "keys": keys}));
        response.assert_status(422);
        assert_contains(&response.body, expected);
    }
    let other_games_feat =
        json!({"name": "Eel", "rules": "dnd5e-2014", "keys": "with=Reactionary"});
    server
        .post_json("/api/library", &other_games_feat)
        .assert_status(201);
}

#[test]
fn every_enemy_of_the_samples_has_a_whole_stat_block() {
    for sample_id in ["pathfinder", "dnd5e"] {
        let server = TestServer::start_empty();
        let response = server.post_json("/api/tables", &json!({ "sample": sample_id }));
        response.assert_status(201);
        let view = server.get_gm_view();
        let rows = view["order"].as_array().unwrap().iter();
        let enemies: Vec<&Value> = rows.filter(|row| row["side"] == "enemy").collect();
        assert!(enemies.len() >= 3);
        for row in enemies {
            let handle = row["id"].as_str().unwrap();
            let stat_block = server.get_json(&format!("/api/tables/1/stat-blocks/{handle}"));
            assert!(stat_block["cr"].is_string(), "{row}");
            assert_eq!(
                stat_block["abilities"].as_array().unwrap().len(),
                6,
                "{row}"
            );
            // These list what no paragraph describes.
            assert_eq!(stat_block["attacks"], json!([]), "{row}");
            assert_eq!(stat_block["counters"], json!([]), "{row}");
        }
    }
}
