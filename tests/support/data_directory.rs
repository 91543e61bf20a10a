//! Data directories that contain a fight in progress.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::process::{run_command, run_ondeck_in};
use super::server::TestServer;

pub const FIGHT_SCRIPT: &str =
    "rules defilar\nadd pc Josh hp=900\nadd enemy Captain score=6\nstart\nroll Josh 7\n";

/// The contents of the SQLite files. A missing file is read as empty.
#[derive(PartialEq)]
pub struct DatabaseFiles {
    pub database: Vec<u8>,
    pub wal: Vec<u8>,
}

impl DatabaseFiles {
    pub fn read_from(data_directory: &Path) -> Self {
        Self {
            database: fs::read(data_directory.join("ondeck.db")).unwrap_or_default(),
            wal: fs::read(data_directory.join("ondeck.db-wal")).unwrap_or_default(),
        }
    }
}

/// Runs `script` in the REPL, on the table `table_name`, and asserts that it succeeds.
#[track_caller]
pub fn run_on_table(data_directory: &Path, table_name: &str, script: &str) {
    run_ondeck_in(data_directory, &["play", table_name], script).assert_success();
}

/// Creates a data directory with the table `Friday`, all of which is in `ondeck.db`.
pub fn create_checkpointed_directory() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    run_on_table(directory.path(), "Friday", FIGHT_SCRIPT);
    directory
}

/// Returns a killed server whose last command is only in `ondeck.db-wal`.
pub fn create_killed_server() -> TestServer {
    let mut server = TestServer::start_in(create_checkpointed_directory());
    server.run_script("damage Josh 5");
    server.kill_process();
    server
}

/// Runs `export_command`, asserts that it succeeds and parses its output.
#[track_caller]
pub fn run_export(export_command: Command) -> Value {
    let output = run_command(export_command, "");
    output.assert_success();
    output.parse_json()
}
