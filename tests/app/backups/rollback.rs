//! Restoring a backup over an intact database.

use std::fs;

use serde_json::json;

use super::{HOUSE_RULE, export_data, get_newest_backup_id, list_backups, restore_backup};
use crate::support::assertions::assert_contains;
use crate::support::data_directory::{create_checkpointed_directory, run_on_table};
use crate::support::process::run_ondeck_in;
use crate::support::server::TestServer;

#[test]
fn rollback_keeps_newer_work_and_the_current_links() {
    let server = TestServer::start_empty();
    let path = server.get_data_directory();
    let revoked_token = server.create_table("defilar", "add pc Josh hp=20");
    server.send_as_gm("POST", "/api/rulesets?source=ours", HOUSE_RULE);
    for csv in ["Name,HP\nOrc,7111", "Name,HP\nOrc,8\nElf,9"] {
        server.send_as_gm("POST", "/api/import?source=a.csv", csv);
    }
    let backup_id = get_newest_backup_id(path);
    server.run_script("damage Josh 5");
    server.send_as_gm("DELETE", "/api/rulesets/ours", "");
    server.post_json("/api/tables", &json!({"name": "Later"}));
    let links = server
        .post_json("/api/tables/1/links", &json!({}))
        .parse_json();

    let report = restore_backup(path, &[&backup_id]);
    assert_contains(&report, "Newer play is kept as Test (before restore)");
    assert_contains(&report, "1 library item went back");
    let tables = server.get_json("/api/tables");
    assert_eq!(tables[1]["name"], "Later");
    assert_eq!(server.get_gm_view()["order"][0]["hp"], 20);
    assert_eq!(
        server.get_json("/api/tables/3")["view"]["order"][0]["hp"],
        15
    );
    assert_eq!(server.get_json("/api/tables/1/links"), links);
    assert!(server.get_view(&revoked_token).is_null());
    assert_eq!(server.get_json("/api/library")["total"], 2);
    assert_contains(&server.get_text("/api/library"), "7111");
    assert_eq!(server.get_text("/api/rulesets/ours"), HOUSE_RULE);
    assert_contains(&json!(list_backups(path)).to_string(), "before_restore");
}

#[test]
fn lost_database_is_restored_beside_the_work_of_a_new_one() {
    let directory = create_checkpointed_directory();
    let path = directory.path();
    let backup_id = get_newest_backup_id(path);
    fs::remove_file(path.join("ondeck.db")).unwrap();
    run_on_table(path, "Sunday", "add pc Ana\n");

    restore_backup(path, &[&backup_id]);
    let tables = &export_data(path)["tables"];
    assert_eq!(tables[0]["name"], "Friday");
    assert_eq!(tables[1]["name"], "Sunday (before restore)");
}

#[test]
fn unknown_backup_or_missing_authorization_changes_nothing() {
    let server = TestServer::start_in(create_checkpointed_directory());
    let path = server.get_data_directory();
    run_ondeck_in(path, &["backups", "restore", ".."], "").assert_failure("there is no backup");
    let watch_token = server.get_json("/api/tables/1/links")["watch_token"].take();
    for (method, url) in [
        ("GET", "/api/backups"),
        ("GET", "/backups"),
        ("GET", "/backups/notices"),
        ("POST", "/api/backups/last/restore"),
    ] {
        let response = server.send_with_token(watch_token.as_str().unwrap(), method, url, "");
        response.assert_status(403);
    }
    assert_eq!(server.get_json("/api/backups")["last_restore"], json!(null));
}
