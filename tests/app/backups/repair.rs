//! Restoring a backup over a damaged database.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use super::{export_data, get_newest_backup_id, list_backups, restore_backup};
use crate::support::assertions::assert_contains;
use crate::support::data_directory::{DatabaseFiles, create_checkpointed_directory, run_on_table};
use crate::support::process::{run_ondeck_in, run_repl};
use crate::support::saved_data::open_database;
use crate::support::server::TestServer;

const DAMAGE_FIRST_ENTRY_SQL: &str =
    "UPDATE entries SET entry = 'redo' WHERE table_id = 1 AND position = 0";

/// Creates a directory whose only backup is older than a command, a table and a library item.
fn create_directory_with_newer_work() -> TempDir {
    let directory = create_checkpointed_directory();
    let path = directory.path();
    run_on_table(path, "Friday", "save Captain\n");
    let kept_id = get_newest_backup_id(path);
    run_on_table(path, "Friday", "damage Josh 5\ndamage Josh 6\nsave Josh\n");
    run_on_table(path, "Sunday", "add pc Ana\n");
    for backup in list_backups(path) {
        let id = backup["id"].as_str().unwrap();
        if id != kept_id {
            fs::remove_dir_all(path.join("backups").join(id)).unwrap();
        }
    }
    directory
}

#[track_caller]
fn damage_rows(data_directory: &Path, sql: &str) {
    assert!(open_database(data_directory).execute(sql, []).unwrap() > 0);
}

fn read_kept_database(data_directory: &Path) -> Vec<u8> {
    let mut entries = data_directory.read_dir().unwrap().flatten();
    let entry = entries.find(|entry| entry.file_name().to_string_lossy().starts_with("damaged-"));
    DatabaseFiles::read_from(&entry.unwrap().path()).database
}

#[test]
fn damage_that_the_backup_covers_is_repaired_without_losing_newer_work() {
    let original = create_directory_with_newer_work();
    let expected_export = export_data(original.path());
    let backup_path = Path::new("backups").join(get_newest_backup_id(original.path()));
    for sql in [
        DAMAGE_FIRST_ENTRY_SQL,
        "DELETE FROM entries WHERE table_id = 1 AND position = 2",
        "UPDATE base_steps SET step = '' WHERE table_id = 1",
        "UPDATE tables SET name = 'Fridax' WHERE id = 1",
        "UPDATE fights SET began = '' WHERE table_id = 1",
        "DELETE FROM library WHERE id = 1",
    ] {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path();
        fs::create_dir_all(path.join(&backup_path)).unwrap();
        for file in [Path::new("ondeck.db"), &backup_path.join("ondeck.db")] {
            fs::copy(original.path().join(file), path.join(file)).unwrap();
        }
        damage_rows(path, sql);
        let damaged_bytes = DatabaseFiles::read_from(path).database;

        let report = restore_backup(path, &[]);
        assert_eq!(export_data(path), expected_export, "{sql}: {report}");
        assert!(read_kept_database(path) == damaged_bytes, "{sql}");
    }
}

#[test]
fn rows_from_the_backup_do_not_hide_a_fight_that_began_since() {
    for sql in [
        "UPDATE tables SET fight = 1",
        "UPDATE fights SET began = '' WHERE id = 1",
    ] {
        let server = TestServer::start_in(create_checkpointed_directory());
        let path = server.get_data_directory();
        server.run_script("end; add enemy Orc");
        let expected_fights = server.get_json("/api/tables/1/fights");
        damage_rows(path, sql);
        restore_backup(path, &[]);
        assert_eq!(
            server.get_json("/api/tables/1/fights"),
            expected_fights,
            "{sql}"
        );
    }
}

#[test]
fn damage_newer_than_the_backup_is_reported_and_the_fight_continues_before_it() {
    let directory = create_directory_with_newer_work();
    let sql = "UPDATE entries SET entry = '' WHERE table_id = 1
               AND position = (SELECT max(position) FROM entries)";
    damage_rows(directory.path(), sql);
    let report = restore_backup(directory.path(), &[]);
    assert_contains(&report, "The backup did not have all of the table Friday");

    let server = TestServer::start_in(directory);
    assert_eq!(server.get_gm_view()["order"][0]["hp"], 895);
    assert_eq!(server.get_json("/api/backups")["damage"], json!([]));
}

#[test]
fn table_whose_only_fight_is_lost_opens_again() {
    let directory = create_directory_with_newer_work();
    damage_rows(
        directory.path(),
        "DELETE FROM base_steps WHERE table_id = 2",
    );
    assert_contains(
        &restore_backup(directory.path(), &[]),
        "all of the table Sunday",
    );
    run_on_table(directory.path(), "Sunday", "add pc Bram\n");
}

#[test]
fn unreadable_database_is_replaced_by_the_last_backup_that_still_verifies() {
    let directory = create_checkpointed_directory();
    let path = directory.path();
    let expected_export = export_data(path);
    run_on_table(path, "Friday", "next\n");
    let newest_backup_path = path.join("backups").join(get_newest_backup_id(path));
    for damaged_directory in [path, &newest_backup_path] {
        fs::write(damaged_directory.join("ondeck.db"), [b'x'; 5000]).unwrap();
    }
    run_repl(path, "").assert_failure("ondeck backups restore");

    assert_contains(&restore_backup(path, &[]), "Nothing could be read");
    assert_eq!(export_data(path), expected_export);
    assert_eq!(read_kept_database(path), [b'x'; 5000]);
}

#[test]
fn prompt_does_not_mistake_a_damaged_table_for_a_first_start() {
    let directory = create_checkpointed_directory();
    damage_rows(directory.path(), "UPDATE tables SET name = 'Fridax'");
    run_repl(directory.path(), "").assert_failure("ondeck backups restore");
}

#[test]
fn without_a_backup_the_intact_records_start_a_new_database() {
    let directory = create_directory_with_newer_work();
    let path = directory.path();
    fs::remove_dir_all(path.join("backups")).unwrap();
    damage_rows(path, "DELETE FROM library WHERE id = 1");
    run_ondeck_in(path, &["backups", "restore"], "").assert_failure("restore none");

    assert_contains(
        &restore_backup(path, &["none"]),
        "1 library item could not be read",
    );
    let export = export_data(path);
    assert_eq!(export["tables"].as_array().unwrap().len(), 2);
    assert_eq!(export["library"].as_array().unwrap().len(), 1);
}

#[test]
fn running_server_explains_damage_and_restarts_for_the_restore() {
    let directory = create_directory_with_newer_work();
    damage_rows(directory.path(), DAMAGE_FIRST_ENTRY_SQL);
    let server = TestServer::start_in(directory);
    for path in ["/t/1", "/backups"] {
        let page = server.send_as_gm("GET", path, "").body;
        assert_contains(&page, "The table Friday");
        assert_contains(&page, "Restore this backup");
    }
    let anonymous_page = server.send_request("GET", "/t/1/phone", &[], "").body;
    assert!(!anonymous_page.contains("Friday") && !anonymous_page.contains("Restore"));
    let rescue_export = server.get_json("/api/export");
    assert_contains(&rescue_export["missing"].to_string(), "Friday");
    assert_contains(&rescue_export["tables"].to_string(), "Sunday");

    let report = restore_backup(server.get_data_directory(), &[]);
    assert_contains(&report, "Everything that was damaged is repaired");
    assert_eq!(server.get_gm_view()["order"][0]["hp"], 889);
}
