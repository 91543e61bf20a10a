//! A full disk, simulated with a limit on file size.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::support::assertions::assert_contains;
use crate::support::data_directory::{
    DatabaseFiles, FIGHT_SCRIPT, create_checkpointed_directory, create_killed_server, run_export,
    run_on_table,
};
use crate::support::http::HttpResponse;
use crate::support::process::{BINARY_PATH, build_command, build_program_command, run_command};
use crate::support::saved_data::open_database;
use crate::support::server::{SERVE_ARGUMENTS, TestServer};

/// Builds an `ondeck` command whose files cannot grow beyond `max_blocks`. Pipes are not limited.
fn build_limited_command(max_blocks: u32, data_directory: &Path, arguments: &[&str]) -> Command {
    let script = format!(r#"trap "" XFSZ; ulimit -f {max_blocks}; exec "$@""#);
    let shell_arguments = ["-c", &script, "sh", BINARY_PATH];
    let mut command = build_program_command("sh".as_ref(), data_directory, &shell_arguments);
    command.args(arguments);
    command
}

fn send_one_damage(server: &TestServer, idempotency_key: u32) -> HttpResponse {
    server.send_gm_command(&json!({"line": "damage Josh 1", "key": idempotency_key.to_string()}))
}

#[test]
fn commands_fail_until_space_is_available() {
    let mut server = TestServer::start_in(create_checkpointed_directory());
    let limited_command = build_limited_command(200, server.get_data_directory(), SERVE_ARGUMENTS);
    server.restart_with_command(limited_command);
    let (applied_count, failure) = (0..500)
        .map(|index| (index, send_one_damage(&server, index)))
        .find(|(_, response)| response.status != 200)
        .unwrap();
    failure.assert_status(507);
    assert_contains(&failure.body, "full");

    let mut socket = server.open_view_socket(server.get_gm_token());
    send_one_damage(&server, applied_count).assert_status(507);
    assert_eq!(
        socket.read_json()["view"]["order"][0]["hp"],
        900 - applied_count
    );

    // Truncating the WAL file makes it smaller than the limit.
    open_database(server.get_data_directory())
        .execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
        .unwrap();
    send_one_damage(&server, applied_count).assert_status(200);
    assert_eq!(
        socket.read_json()["view"]["order"][0]["hp"],
        899 - applied_count
    );
    server.restart_process();
    assert_eq!(server.get_gm_view()["order"][0]["hp"], 899 - applied_count);
}

#[test]
fn only_export_works_without_any_free_space() {
    let checkpointed = create_checkpointed_directory();
    let killed_server = create_killed_server();
    for data_directory in [checkpointed.path(), killed_server.get_data_directory()] {
        let original_files = DatabaseFiles::read_from(data_directory);
        let export = run_export(build_limited_command(0, data_directory, &["export"]));
        for arguments in [&["play"], SERVE_ARGUMENTS] {
            let command = build_limited_command(0, data_directory, arguments);
            run_command(command, "").assert_failure("full");
        }
        assert!(DatabaseFiles::read_from(data_directory) == original_files);
        assert_eq!(
            export,
            run_export(build_command(data_directory, &["export"]))
        );
    }
}

#[test]
fn failed_database_creation_does_not_affect_the_next_start() {
    for max_blocks in [0, 1, 8, 64] {
        let directory = tempfile::tempdir().unwrap();
        let command = build_limited_command(max_blocks, directory.path(), &["play"]);
        run_command(command, FIGHT_SCRIPT).assert_failure("full");
        run_on_table(directory.path(), "Friday", FIGHT_SCRIPT);
    }
}

#[test]
fn failed_export_leaves_no_partial_file() {
    let directory = create_checkpointed_directory();
    let export_path = directory.path().join("backup.json");
    let arguments = ["export", export_path.to_str().unwrap()];
    let command = build_limited_command(1, directory.path(), &arguments);
    run_command(command, "").assert_failure("cannot write");
    assert!(!export_path.exists());
}
