//! When a backup is taken, and what it holds.

use std::fs;

use super::{HOUSE_RULE, export_data, get_newest_backup_id, list_backups};
use crate::support::assertions::assert_contains;
use crate::support::data_directory::{create_checkpointed_directory, run_on_table};
use crate::support::process::run_ondeck_in;
use crate::support::saved_data::open_database;
use crate::support::server::TestServer;

#[test]
fn backup_holds_the_tables_and_house_rules_and_is_not_repeated_without_a_change() {
    let directory = create_checkpointed_directory();
    let path = directory.path();
    fs::create_dir(path.join("rulesets")).unwrap();
    fs::write(path.join("rulesets/ours.toml"), HOUSE_RULE).unwrap();
    run_on_table(path, "Friday", "");
    let backups = list_backups(path);
    let backup_path = path.join("backups").join(get_newest_backup_id(path));
    assert_eq!(export_data(&backup_path), export_data(path));

    run_on_table(path, "Friday", "show\n");
    assert_eq!(list_backups(path), backups);
}

#[test]
fn replaced_library_item_and_house_rule_are_backed_up_first() {
    let server = TestServer::start_empty();
    let path = server.get_data_directory();
    let cases = [
        (
            "/api/import?source=a.csv",
            "Name,HP\nOrc,7111",
            "Name,HP\nOrc,8",
            "7111",
            "before_import",
        ),
        (
            "/api/rulesets?source=ours",
            HOUSE_RULE,
            "extends = 'defilar'\nname = 'New'",
            "Ours",
            "before_house_rule",
        ),
    ];
    for (url, old_body, new_body, expected_text, expected_reason) in cases {
        for body in [old_body, new_body] {
            assert!(server.send_as_gm("POST", url, body).status < 300);
        }
        assert_eq!(list_backups(path)[0]["reason"], expected_reason);
        let backup_path = path.join("backups").join(get_newest_backup_id(path));
        assert_contains(&export_data(&backup_path).to_string(), expected_text);
    }
}

#[test]
fn failed_backup_is_reported_and_play_continues() {
    let server = TestServer::start_empty();
    server.create_table("defilar", "add pc Josh");
    let backup_path = server.get_data_directory().join("backups");
    // The first backup may or may not have seen the table.
    let _ = fs::rename(&backup_path, server.get_data_directory().join("moved"));
    fs::write(&backup_path, "not a directory").unwrap();
    let response = server.send_as_gm("POST", "/api/import", "Name,HP\nOrc,7");
    response.assert_status(200);

    server.run_script("add Orc");
    assert_contains(
        server.get_json("/api/backups")["failure"].as_str().unwrap(),
        "backups",
    );
    assert_contains(
        &server.get_text("/backups/notices"),
        "The last backup failed",
    );
    let output = run_ondeck_in(server.get_data_directory(), &["backups", "restore"], "");
    output.assert_failure("there is no good backup");
}

#[test]
fn copy_of_a_damaged_database_does_not_count_as_good() {
    let directory = create_checkpointed_directory();
    let path = directory.path();
    run_on_table(path, "Sunday", "add pc Ana\n");
    let sql = "UPDATE entries SET entry = 'redo' WHERE table_id = 1";
    open_database(path).execute(sql, []).unwrap();
    run_on_table(path, "Sunday", "add pc Bram\n");

    let backups = list_backups(path);
    assert_contains(&backups[0]["damage"].to_string(), "the table Friday");
    assert_eq!(backups.last().unwrap()["damage"].to_string(), "[]");
    let arguments = ["backups", "restore", &get_newest_backup_id(path)];
    run_ondeck_in(path, &arguments, "").assert_failure("that backup has damage");
}
