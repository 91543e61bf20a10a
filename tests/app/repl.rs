//! `ondeck play`, with commands on stdin.

use std::io::{BufRead, BufReader, Write};

use crate::support::assertions::{assert_contains, assert_not_contains};
use crate::support::process::{build_command, run_ondeck, run_ondeck_in, run_repl};

#[test]
fn killed_repl_resumes_at_the_same_turn_with_its_undo_history() {
    let directory = tempfile::tempdir().unwrap();
    let mut child = build_command(directory.path(), &["play"]).spawn().unwrap();
    let script = "rules defilar\nadd pc Ana\nadd enemy Orc\nstart\nroll Ana 7\nnext\n";
    child
        .stdin
        .as_mut()
        .unwrap()
        .write_all(script.as_bytes())
        .unwrap();
    let mut output_lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(output_lines.any(|line| line.unwrap().contains("Orc is up")));
    child.kill().unwrap();
    child.wait().unwrap();

    let stdout = run_repl(directory.path(), "undo\n").stdout;
    let (before_undo, after_undo) = stdout.split_once("Undone: Ana's turn ended").unwrap();
    assert_contains(before_undo, "Round 1: Orc is up");
    assert_contains(after_undo, "Round 1: Ana is up");
}

#[test]
fn tables_are_independent_and_the_last_selected_one_is_resumed() {
    let directory = tempfile::tempdir().unwrap();
    let script = "add pc Ana\ntable Friday\nadd pc Bram\ntable monday\n";
    run_ondeck_in(directory.path(), &["play", "Monday"], script);
    let output = run_repl(directory.path(), "");
    assert_contains(&output.stdout, "Ana");
    assert_not_contains(&output.stdout, "Bram");
}

#[test]
fn refused_line_is_reported_by_number_and_later_lines_run() {
    let script = format!("# comment\n{}\nadd pc Ana\nhelp go\n", "x".repeat(20_000));
    let output = run_ondeck(&["play"], script);
    assert_eq!(output.exit_code, 1);
    assert_eq!(
        output.stderr.trim(),
        "line 2: a line has at most 4096 bytes"
    );
    assert_contains(&output.stdout, "Ana joined");
    assert_contains(&output.stdout, "go NAME [next]");
}
