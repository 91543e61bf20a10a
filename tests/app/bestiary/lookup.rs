//! Using the creatures of an installed pack.

use serde_json::{Value, json};

use super::mirror::{Mirror, PACK_ID, TRAIT_TEXT};
use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::json::find_row;
use crate::support::process::{run_ondeck_in, run_repl};
use crate::support::server::TestServer;

/// Starts a server with a table of `ruleset_id`, and then installs the pack beside it.
fn start_server_with_pack(ruleset_id: &str) -> TestServer {
    let server = TestServer::start_empty();
    server.create_table(ruleset_id, "add pc Ana hp=20");
    assert_eq!(server.get_json("/api/library")["total"], 0);
    Mirror::create().install_in(server.get_data_directory());
    server
}

fn get_hit_points(server: &TestServer, name: &str) -> Value {
    find_row(&server.get_gm_view(), name).unwrap()["hp"].clone()
}

#[test]
fn own_creature_hides_that_of_a_pack_only_if_it_is_of_the_same_game() {
    let server = start_server_with_pack(PACK_ID);
    server.post_json("/api/library", &json!({"name": "Bog Imp", "keys": "hp=1"}));
    server.run_script("add 2 bog imps; add golem, peat; add hen");
    assert_eq!(get_hit_points(&server, "Bog Imp 2"), 9);
    assert_eq!(get_hit_points(&server, "Peat Golem"), 80);

    let item = json!({"name": "Bog Imp", "rules": "dnd5e-2024", "keys": "hp=2"});
    server.post_json("/api/library", &item);
    server.run_script("add bog imp");
    assert_eq!(get_hit_points(&server, "Bog Imp 3"), 2);
}

#[test]
fn pack_of_another_game_is_used_only_by_reference() {
    let server = start_server_with_pack("pathfinder");
    let response = server.send_gm_command(&json!({"line": "add mud hen"}));
    assert_contains(
        &response.body,
        "`@dnd5e-2014:1` is the mud hen of another game's pack",
    );
    let completions = || server.get_json("/api/tables/1/completions?line=add+mu")["words"].take();
    assert_eq!(completions(), json!([]));
    assert_eq!(
        server.get_json("/api/library?q=hen")["items"][0]["id"],
        "dnd5e-2014:1"
    );
    server.run_script("add @dnd5e-2014:1");
    server
        .send_gm_command(&json!({"line": "add @dnd5e-2014:3"}))
        .assert_status(422);

    server.send_as_gm(
        "POST",
        "/api/rulesets?source=ours",
        "extends = 'dnd5e-2024'",
    );
    server.run_script("rules ours; add bog imp");
    assert_contains(&completions().to_string(), "Mud Hen");
}

#[test]
fn export_has_one_stat_block_for_twenty_combatants_and_none_of_the_pack() {
    let server = start_server_with_pack(PACK_ID);
    assert_not_contains(&server.get_text("/api/export"), TRAIT_TEXT);
    server.run_script("add 10 bog imps; add 10 bog imps");
    server
        .send_as_gm("DELETE", "/api/bestiaries/dnd5e-2014", "")
        .assert_status(200);
    assert_eq!(
        server.get_text("/api/export").matches(TRAIT_TEXT).count(),
        1
    );
    assert_contains(
        &server.get_text("/api/tables/1/stat-blocks/Bog%20Imp%2020"),
        TRAIT_TEXT,
    );
}

#[test]
fn restoring_a_backup_keeps_the_packs() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path();
    run_repl(path, "add pc Ana").assert_success();
    Mirror::create().install_in(path);
    let backups = run_ondeck_in(path, &["backups", "list", "--json"], "").parse_json();
    let backup_id = backups[0]["id"].as_str().unwrap();
    run_ondeck_in(path, &["backups", "restore", backup_id], "").assert_success();
    run_ondeck_in(path, &["library", "show", "mud hen"], "").assert_success();
}

#[test]
fn library_show_prints_text_or_json_beside_a_server() {
    let server = start_server_with_pack(PACK_ID);
    let show = |arguments: &[&str]| {
        let arguments = [&["library", "show"], arguments].concat();
        run_ondeck_in(server.get_data_directory(), &arguments, "")
    };
    let text = show(&["bog", "imp"]).stdout;
    for expected in ["CR 1/4", "hp 9 (2d6+2)", "AC 13", TRAIT_TEXT, "+4 to hit"] {
        assert_contains(&text, expected);
    }
    let creature = show(&["Imp, Bog", "--rules", PACK_ID, "--json"]).parse_json();
    assert_eq!(creature["cr"], "1/4");
    assert_eq!(creature["attacks"][0]["damage"], "1d6+2");
    show(&["peat golme"]).assert_failure("did you mean `peat golem`");
    server.post_json(
        "/api/library",
        &json!({"name": "Flock", "members": "2 @dnd5e-2014:1"}),
    );
    show(&["flock"]).assert_failure("Flock is a group of 2 × Mud Hen");
}

#[test]
fn prompt_prints_current_stat_blocks_and_refuses_to_forget_a_pack_creature() {
    let directory = tempfile::tempdir().unwrap();
    Mirror::create().install_in(directory.path());
    run_repl(
        directory.path(),
        "rules dnd5e-2014\nadd bog imp\ndamage bog 2\neffect bog Poisoned",
    );
    let output = run_repl(directory.path(), "stats bog\nstats peat golem\nlibrary hen");
    output.assert_success();
    for expected in [
        "hp 7/9",
        "Now Peck +4",
        "hp 80",
        "@dnd5e-2014:1  Mud Hen  CR 1/8, fey",
    ] {
        assert_contains(&output.stdout, expected);
    }
    run_repl(directory.path(), "stats unicorn").assert_failure("unicorn");
    run_repl(directory.path(), "forget @dnd5e-2014:1").assert_failure("read-only");
}
