//! Automatic backups, and restoring one.

mod creation;
mod repair;
mod rollback;

use std::path::Path;

use serde_json::Value;

use crate::support::process::run_ondeck_in;

const HOUSE_RULE: &str = "extends = 'defilar'\nname = 'Ours'\n";

/// Returns the backups, newest first.
fn list_backups(data_directory: &Path) -> Vec<Value> {
    let output = run_ondeck_in(data_directory, &["backups", "list", "--json"], "");
    serde_json::from_value(output.parse_json()).unwrap()
}

fn get_newest_backup_id(data_directory: &Path) -> String {
    list_backups(data_directory)[0]["id"]
        .as_str()
        .unwrap()
        .into()
}

/// Runs `ondeck backups restore` with `arguments`, asserts success and returns its report.
#[track_caller]
fn restore_backup(data_directory: &Path, arguments: &[&str]) -> String {
    let output = run_ondeck_in(
        data_directory,
        &[&["backups", "restore"], arguments].concat(),
        "",
    );
    output.assert_success();
    output.stdout
}

#[track_caller]
fn export_data(data_directory: &Path) -> Value {
    let output = run_ondeck_in(data_directory, &["export"], "");
    output.assert_success();
    output.parse_json()
}
