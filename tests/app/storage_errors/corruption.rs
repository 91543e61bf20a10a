//! Corrupt database files and rows.

use std::fs;
use std::path::Path;

use ondeck::table::TableService;
use serde_json::json;

use crate::support::assertions::assert_contains;
use crate::support::data_directory::{
    DatabaseFiles, FIGHT_SCRIPT, create_checkpointed_directory, create_killed_server, run_on_table,
};
use crate::support::process::run_ondeck_in;
use crate::support::saved_data::{describe_damage, open_database};
use crate::support::server::{SERVE_ARGUMENTS, TestServer};

const SQLITE_PAGE_BYTES: usize = 4096;
const SQLITE_HEADER_BYTES: usize = 100;
const WAL_FRAME_HEADER_BYTES: usize = 24;

/// Asserts that each of `invocations` reports corruption and leaves the files unchanged.
#[track_caller]
fn assert_corruption_reported(data_directory: &Path, invocations: &[&[&str]]) {
    let original_files = DatabaseFiles::read_from(data_directory);
    for arguments in invocations {
        run_ondeck_in(data_directory, arguments, "").assert_failure("is damaged");
        assert!(
            DatabaseFiles::read_from(data_directory) == original_files,
            "{arguments:?} modified the database files"
        );
    }
}

fn modify_database_file(data_directory: &Path, modify: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = DatabaseFiles::read_from(data_directory).database;
    modify(&mut bytes);
    fs::write(data_directory.join("ondeck.db"), bytes).unwrap();
}

#[test]
fn overwritten_or_truncated_database_is_reported_and_not_modified() {
    let corruptions: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.fill(b'x'),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.truncate(50),
        |bytes| bytes.truncate(1),
    ];
    for corruption in corruptions {
        let directory = create_checkpointed_directory();
        modify_database_file(directory.path(), corruption);
        assert_corruption_reported(directory.path(), &[&["play"], &["export"], SERVE_ARGUMENTS]);
    }
}

#[test]
fn wal_file_is_kept_when_its_database_is_empty_or_missing() {
    let server = create_killed_server();
    let data_directory = server.get_data_directory();
    modify_database_file(data_directory, Vec::clear);
    assert_corruption_reported(data_directory, &[&["play"], &["export"], SERVE_ARGUMENTS]);
    fs::remove_file(data_directory.join("ondeck.db")).unwrap();
    assert_corruption_reported(data_directory, &[&["play"], SERVE_ARGUMENTS]);
}

#[test]
fn each_overwritten_page_is_either_rebuilt_or_reported() {
    let source = create_checkpointed_directory();
    let original_bytes = DatabaseFiles::read_from(source.path()).database;
    let expected_export = run_ondeck_in(source.path(), &["export"], "").stdout;
    let mut reported_page_count = 0;
    for page_index in 0..original_bytes.len() / SQLITE_PAGE_BYTES {
        let mut bytes = original_bytes.clone();
        bytes[page_index * SQLITE_PAGE_BYTES..][..SQLITE_PAGE_BYTES].fill(0xa5);
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("ondeck.db"), &bytes).unwrap();

        let is_opened = TableService::open(directory.path()).is_ok();
        let export = run_ondeck_in(directory.path(), &["export"], "");
        if export.stdout != expected_export {
            export.assert_failure("is damaged");
            let original_name = if is_opened {
                "ondeck.damaged-1.db"
            } else {
                "ondeck.db"
            };
            let kept_bytes = fs::read(directory.path().join(original_name)).unwrap();
            // A copy has its own change counter in the header.
            assert!(
                kept_bytes[SQLITE_HEADER_BYTES..] == bytes[SQLITE_HEADER_BYTES..],
                "page {page_index}"
            );
            reported_page_count += 1;
        }
    }
    assert!(reported_page_count > 1);
}

#[test]
fn damaged_schema_is_rebuilt_without_loss() {
    let replacements = [
        ("CREATE TABLE entries", "CREATE TABLF entries"),
        ("watch_token TEXT", "watch_tokem TEXT"),
        ("WHERE key IS NOT NULL", "WHERE key IS     NULL"),
    ];
    for (original, replacement) in replacements {
        let directory = create_checkpointed_directory();
        let expected_export = run_ondeck_in(directory.path(), &["export"], "").stdout;
        let sql = format!(
            "PRAGMA writable_schema = ON;
             UPDATE sqlite_schema SET sql = replace(sql, '{original}', '{replacement}')"
        );
        open_database(directory.path()).execute_batch(&sql).unwrap();
        assert_contains(&describe_damage(directory.path()), "its schema");
        assert!(run_ondeck_in(directory.path(), &["export"], "").stdout == expected_export);

        run_on_table(directory.path(), "Friday", "next");
        assert_eq!(describe_damage(directory.path()), "");
    }
}

#[test]
fn wal_whose_damage_would_roll_back_commits_is_reported_and_not_modified() {
    const FIRST_FRAME_OFFSET: usize = 32;
    let corruptions: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes[FIRST_FRAME_OFFSET / 2] ^= 1,
        |bytes| bytes[FIRST_FRAME_OFFSET + 100] ^= 1,
        |bytes| *bytes.last_mut().unwrap() ^= 1,
        |bytes| bytes.truncate(bytes.len() - 1),
    ];
    for corruption in corruptions {
        let server = create_killed_server();
        let data_directory = server.get_data_directory();
        let mut bytes = DatabaseFiles::read_from(data_directory).wal;
        corruption(&mut bytes);
        fs::write(data_directory.join("ondeck.db-wal"), bytes).unwrap();
        assert_corruption_reported(data_directory, &[&["export"], &["play"]]);
        assert_contains(&describe_damage(data_directory), "ondeck.db-wal");
    }
}

#[test]
fn torn_commit_that_was_never_acknowledged_is_not_damage() {
    let mut server = create_killed_server();
    let data_directory = server.get_data_directory().to_owned();
    let wal_path = data_directory.join("ondeck.db-wal");
    let mut bytes = fs::read(&wal_path).unwrap();
    // A commit frame of the current generation, with an invalid checksum.
    bytes.extend_from_within(bytes.len() - SQLITE_PAGE_BYTES - WAL_FRAME_HEADER_BYTES..);
    fs::write(&wal_path, bytes).unwrap();
    server.restart_process();
    assert_eq!(server.get_gm_view()["order"][0]["hp"], 895);
}

#[test]
fn corrupt_row_affects_only_its_own_fight() {
    for corrupt_entry in ["{\"changes\": {", "redo"] {
        let directory = create_checkpointed_directory();
        run_on_table(directory.path(), "Friday", "end\nadd enemy Orc\n");
        run_on_table(directory.path(), "Sunday", FIGHT_SCRIPT);
        let sql = "UPDATE entries SET entry = ? WHERE fight = 2";
        assert_eq!(
            open_database(directory.path()).execute(sql, [corrupt_entry]),
            Ok(1)
        );

        let server = TestServer::start_in(directory);
        let response = server.send_gm_command(&json!({"line": "start"}));
        response.assert_status(507);
        assert_contains(&response.body, "is damaged");
        run_on_table(server.get_data_directory(), "Sunday", "next");

        let partial_export = run_ondeck_in(server.get_data_directory(), &["export"], "");
        partial_export.assert_failure("fight 2 of Friday after its command 0");
        let destination = TestServer::start_empty();
        let import_output = run_ondeck_in(
            destination.get_data_directory(),
            &["import", "-"],
            &partial_export.stdout,
        );
        assert_contains(&import_output.stdout, "2 tables, 3 fights");
        assert_eq!(destination.get_gm_view()["phase"], "ended");
    }
}
