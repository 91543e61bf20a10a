//! The output of `ondeck run` for the GM, the table and one player.

use crate::support::files::read_repository_file;
use crate::support::process::run_ondeck;
use crate::support::snapshot::{JsonDiff, assert_snapshot, record_invocation};

const SCRIPT_NAMES: [&str; 6] = ["order", "refusals", "ties", "lower", "cards", "sides"];

fn assert_output_for_viewer(viewer: &str, snapshot_suffix: &str) {
    let arguments = ["run", "-", "--keep-going", "--seed", "1", "--as", viewer];
    let mut json_transcript = String::new();
    let mut plain_transcript = String::new();
    for name in SCRIPT_NAMES {
        let script = read_repository_file(&format!("tests/released/scripts/{name}.fight"));
        let commands: Vec<&str> = script.lines().collect();
        let output = run_ondeck(&[&arguments[..], &["--json"]].concat(), &script);
        json_transcript += &format!("\n## {name} (exit code {})\n", output.exit_code);
        let mut diff = JsonDiff::default();
        for result in output.parse_json_lines() {
            let command = commands[result["line"].as_u64().unwrap() as usize - 1];
            json_transcript += &format!("> {command}\n{}", diff.format_changes(&result));
        }
        plain_transcript += &format!("## {name}\n{}", record_invocation(&arguments, &script));
    }
    assert_snapshot(&format!("run-json-{snapshot_suffix}"), &json_transcript);
    assert_snapshot(&format!("run-plain-{snapshot_suffix}"), &plain_transcript);
}

#[test]
fn output_for_the_gm_is_unchanged() {
    assert_output_for_viewer("gm", "gm");
}

#[test]
fn output_for_the_table_is_unchanged() {
    assert_output_for_viewer("table", "table");
}

#[test]
fn output_for_a_player_is_unchanged() {
    assert_output_for_viewer("Ana", "player");
}
