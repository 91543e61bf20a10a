//! Runs the built `ondeck` binary as a child process.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;

use serde_json::Value;

use super::assertions::assert_contains;

pub const BINARY_PATH: &str = env!("CARGO_BIN_EXE_ondeck");

pub struct ProcessOutput {
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl ProcessOutput {
    #[track_caller]
    pub fn parse_json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| {
            panic!(
                "stdout is not JSON ({error}): {}\n{}",
                self.stdout, self.stderr
            )
        })
    }

    pub fn parse_json_lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Returns `stdout` followed by `stderr`.
    pub fn join_streams(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn assert_success(&self) {
        assert_eq!(self.exit_code, 0, "{}", self.stderr);
    }

    /// Asserts that the exit code is 1 and that `stderr` contains `expected_message`.
    #[track_caller]
    pub fn assert_failure(&self, expected_message: &str) {
        assert_eq!(self.exit_code, 1, "{}", self.join_streams());
        assert_contains(&self.stderr, expected_message);
    }
}

/// Builds an `ondeck` command. `data_directory` is required so that no test uses the default one.
pub fn build_command(data_directory: &Path, arguments: &[&str]) -> Command {
    build_program_command(BINARY_PATH.as_ref(), data_directory, arguments)
}

/// Builds a command for `program`, which is the binary, a copy of it or a wrapper that starts it.
pub fn build_program_command(program: &Path, data_directory: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .env("ONDECK_DATA", data_directory)
        // No test may download a pack from its real host.
        .env("ONDECK_BESTIARY_MIRROR", data_directory.join("no-mirror"))
        .env("TZ", "UTC0")
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// Spawns `command`, writes `input` to its stdin and waits until it exits.
pub fn run_command(mut command: Command, input: impl AsRef<[u8]>) -> ProcessOutput {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let input = input.as_ref().to_vec();
    // A process that exits early closes its stdin, so a write error is not a test failure.
    let writer = thread::spawn(move || drop(stdin.write_all(&input)));
    let output = child.wait_with_output().unwrap();
    writer.join().unwrap();
    ProcessOutput {
        exit_code: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Runs `ondeck` with an empty temporary data directory.
pub fn run_ondeck(arguments: &[&str], input: impl AsRef<[u8]>) -> ProcessOutput {
    run_ondeck_in(tempfile::tempdir().unwrap().path(), arguments, input)
}

pub fn run_ondeck_in(
    data_directory: &Path,
    arguments: &[&str],
    input: impl AsRef<[u8]>,
) -> ProcessOutput {
    run_command(build_command(data_directory, arguments), input)
}

/// Pipes `script` to `ondeck play`.
pub fn run_repl(data_directory: &Path, script: &str) -> ProcessOutput {
    run_ondeck_in(data_directory, &["play"], script)
}
