//! After each ordinary way of stopping, a copy of `ondeck.db` alone holds everything.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;

use serde_json::Value;

use crate::support::assertions::assert_contains;
use crate::support::data_directory::{create_checkpointed_directory, run_on_table};
use crate::support::process::{
    BINARY_PATH, build_command, build_program_command, run_ondeck_in, run_repl,
};
use crate::support::server::SERVE_ARGUMENTS;

const SIGNALS: [&str; 3] = ["INT", "TERM", "HUP"];

/// Keeps a failed test from leaving its process running.
struct TestProcess(Child);

impl Drop for TestProcess {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl TestProcess {
    fn spawn_command(mut command: Command) -> Self {
        Self(command.spawn().unwrap())
    }

    fn wait_for_output(&mut self, expected_text: &str) {
        let mut lines = BufReader::new(self.0.stdout.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains(expected_text)));
    }

    fn send_signal(&self, signal: &str) {
        let script = format!("kill -{signal} {}", self.0.id());
        assert!(
            Command::new("sh")
                .args(["-c", &script])
                .status()
                .unwrap()
                .success()
        );
    }
}

fn export_database_file_alone(data_directory: &Path) -> Value {
    let copy = tempfile::tempdir().unwrap();
    fs::copy(
        data_directory.join("ondeck.db"),
        copy.path().join("ondeck.db"),
    )
    .unwrap();
    // Opening the copy for writing reverts an unfinished import.
    run_repl(copy.path(), "").assert_success();
    let output = run_ondeck_in(copy.path(), &["export"], "");
    output.assert_success();
    output.parse_json()
}

#[test]
fn server_stops_with_a_complete_database_file() {
    for signal in SIGNALS {
        let directory = tempfile::tempdir().unwrap();
        let mut server =
            TestProcess::spawn_command(build_command(directory.path(), SERVE_ARGUMENTS));
        server.wait_for_output("token");
        run_on_table(directory.path(), "Friday", "add pc Zed\n");
        server.send_signal(signal);
        assert!(server.0.wait().unwrap().success(), "{signal}");

        assert!(!directory.path().join("ondeck.db-wal").exists());
        assert_contains(
            &export_database_file_alone(directory.path()).to_string(),
            "Zed",
        );
    }
}

#[test]
fn waiting_prompt_stops_with_a_complete_database_file() {
    for signal in SIGNALS {
        let directory = tempfile::tempdir().unwrap();
        let mut repl = TestProcess::spawn_command(build_command(directory.path(), &["play"]));
        let mut stdin = repl.0.stdin.take().unwrap();
        writeln!(stdin, "add pc Zed").unwrap();
        repl.wait_for_output("Zed");
        repl.send_signal(signal);
        assert!(repl.0.wait().unwrap().signal().is_some(), "{signal}");
        assert_contains(
            &export_database_file_alone(directory.path()).to_string(),
            "Zed",
        );
    }
}

#[test]
fn server_under_nohup_survives_a_hangup() {
    let directory = tempfile::tempdir().unwrap();
    let arguments = [&[BINARY_PATH], SERVE_ARGUMENTS].concat();
    let command = build_program_command("nohup".as_ref(), directory.path(), &arguments);
    let mut server = TestProcess::spawn_command(command);
    server.wait_for_output("token");
    server.send_signal("HUP");
    run_on_table(directory.path(), "Friday", "add pc Zed\n");
    assert!(directory.path().join("server.txt").exists());
}

#[test]
fn interrupted_import_saves_all_or_nothing() {
    const CREATURE_COUNT: usize = 3000;
    let directory = create_checkpointed_directory();
    let path = directory.path();
    let mut file = File::create(path.join("many.csv")).unwrap();
    writeln!(file, "Name,HP").unwrap();
    for index in 0..CREATURE_COUNT {
        writeln!(file, "Orc{index},7").unwrap();
    }
    let mut command = build_command(path, &["import", "many.csv"]);
    command.current_dir(path).stdout(Stdio::null());
    let mut import = TestProcess::spawn_command(command);
    while !path.join("ondeck.db-wal").exists() && import.0.try_wait().unwrap().is_none() {
        thread::yield_now();
    }
    if import.0.try_wait().unwrap().is_none() {
        import.send_signal("TERM");
    }
    import.0.wait().unwrap();

    let export = export_database_file_alone(path);
    assert_eq!(export["tables"][0]["name"], "Friday");
    assert!([0, CREATURE_COUNT].contains(&export["library"].as_array().unwrap().len()));
}

#[test]
fn interrupted_export_leaves_no_partial_or_temporary_file() {
    let directory = create_checkpointed_directory();
    let output_directory = tempfile::tempdir().unwrap();
    let mut command = build_command(directory.path(), &["export", "all.json"]);
    command.current_dir(output_directory.path());
    let mut export = TestProcess::spawn_command(command);
    let list_files = || Vec::from_iter(output_directory.path().read_dir().unwrap().flatten());
    while list_files().is_empty() && export.0.try_wait().unwrap().is_none() {
        thread::yield_now();
    }
    if export.0.try_wait().unwrap().is_none() {
        export.send_signal("TERM");
    }
    export.0.wait().unwrap();

    let files = list_files();
    assert_eq!(files.len(), 1);
    assert_eq!(files[0].file_name(), "all.json");
    assert!(serde_json::from_slice::<Value>(&fs::read(files[0].path()).unwrap()).is_ok());
}
