//! Files and directories without write permission.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::support::data_directory::{
    create_checkpointed_directory, create_killed_server, run_export, run_on_table,
};
use crate::support::files::list_directory;
use crate::support::process::{BINARY_PATH, build_command, build_program_command, run_command};
use crate::support::server::SERVE_ARGUMENTS;

const ROOT_UID: u32 = 0;
const NOBODY_UID: u32 = 65534;
const NOBODY_GID: u32 = 65534;

const MODE_READ_ONLY: u32 = 0o444;
const MODE_READ_WRITE: u32 = 0o666;
const MODE_EXECUTABLE: u32 = 0o755;
const MODE_SEARCH_BITS: u32 = 0o111;

/// The current user, or `nobody` if the tests run as root, to whom permissions do not apply.
struct UnprivilegedUser {
    /// Contains a copy of the binary, because `nobody` may have no access to the target directory.
    binary_directory: TempDir,
}

impl UnprivilegedUser {
    fn new() -> Self {
        let binary_directory = tempfile::tempdir().unwrap();
        set_mode(binary_directory.path(), MODE_EXECUTABLE);
        // With `fs::copy`, a fork in another test could inherit the open file and cause `ETXTBSY`.
        let status = Command::new("cp")
            .arg(BINARY_PATH)
            .arg(binary_directory.path())
            .status();
        assert!(status.unwrap().success());
        set_mode(&binary_directory.path().join("ondeck"), MODE_EXECUTABLE);
        Self { binary_directory }
    }

    fn build_command(&self, data_directory: &Path, arguments: &[&str]) -> Command {
        let binary_path = self.binary_directory.path().join("ondeck");
        let mut command = build_program_command(&binary_path, data_directory, arguments);
        if self.binary_directory.path().metadata().unwrap().uid() == ROOT_UID {
            command.uid(NOBODY_UID).gid(NOBODY_GID);
        }
        command
    }
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
}

/// Sets the mode of `directory` and of its entries. The directory stays searchable.
fn set_directory_mode(directory: &Path, mode: u32) {
    for path in list_directory(directory) {
        set_mode(&path, mode);
    }
    set_mode(directory, mode | MODE_SEARCH_BITS);
}

#[test]
fn only_export_works_in_a_read_only_directory() {
    let user = UnprivilegedUser::new();
    let checkpointed = create_checkpointed_directory();
    let killed_server = create_killed_server();
    // Backups often omit the shared-memory file.
    let server_without_shm = create_killed_server();
    fs::remove_file(
        server_without_shm
            .get_data_directory()
            .join("ondeck.db-shm"),
    )
    .unwrap();

    for data_directory in [
        checkpointed.path(),
        killed_server.get_data_directory(),
        server_without_shm.get_data_directory(),
    ] {
        set_directory_mode(data_directory, MODE_READ_ONLY);
        for arguments in [&["play"], SERVE_ARGUMENTS] {
            let command = user.build_command(data_directory, arguments);
            run_command(command, "").assert_failure("read-only");
        }
        let export = run_export(user.build_command(data_directory, &["export"]));

        set_directory_mode(data_directory, MODE_READ_WRITE);
        assert_eq!(
            export,
            run_export(build_command(data_directory, &["export"]))
        );
        run_on_table(data_directory, "Friday", "next");
    }
}

#[test]
fn read_only_database_is_rejected_at_startup_until_it_is_writable() {
    let user = UnprivilegedUser::new();
    let directory = create_checkpointed_directory();
    let database_path = directory.path().join("ondeck.db");
    set_directory_mode(directory.path(), MODE_READ_WRITE);
    set_mode(&database_path, MODE_READ_ONLY);
    run_command(user.build_command(directory.path(), &["play"]), "").assert_failure("read-only");

    set_mode(&database_path, MODE_READ_WRITE);
    run_command(user.build_command(directory.path(), &["play"]), "next").assert_success();
}
