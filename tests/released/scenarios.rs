//! The events, refusals and `why` texts of each script in `tests/fights`, by directory.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, thread};

use serde_json::Value;

use crate::support::files::{list_directory, resolve_path};
use crate::support::process::run_ondeck;
use crate::support::snapshot::assert_snapshot;

fn get_string<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap()
}

/// Lists each command with its events or its refusal, and the `why` texts that it changed.
fn record_scenario(path: &Path) -> String {
    let script = fs::read_to_string(path).unwrap();
    let lines: Vec<&str> = script.lines().collect();
    let output = run_ondeck(
        &["run", "-", "--json", "--keep-going", "--seed", "1"],
        &script,
    );

    let mut transcript = format!("\n## {}\n", path.file_stem().unwrap().display());
    let mut explanations = HashMap::new();
    for result in output.parse_json_lines() {
        let line_number = result["line"].as_u64().unwrap() as usize;
        transcript += &format!("> {}\n", lines[line_number - 1]);
        for event in result["events"].as_array().into_iter().flatten() {
            let kind = get_string(event, "kind");
            transcript += &format!("  {kind}: {}\n", get_string(event, "text"));
        }
        if let Some(code) = result["error"]["code"].as_str() {
            let message = get_string(&result["error"], "message");
            transcript += &format!("  refused, {code}: {message}\n");
        }
        for row in result["view"]["order"].as_array().unwrap() {
            let name = get_string(row, "name");
            let explanation = get_string(row, "why");
            let turn_key = (name.to_owned(), row["turn"].as_u64());
            let previous = explanations.insert(turn_key, explanation.to_owned());
            if previous.unwrap_or_default() != explanation {
                transcript += &format!("  why {name}: {explanation:?}\n");
            }
        }
    }
    transcript
}

fn record_directory(directory: &Path) -> String {
    list_directory(directory)
        .iter()
        .map(|path| record_scenario(path))
        .collect()
}

/// The scripts in these directories assert their own texts, and have directives that `run` ignores.
fn has_own_text_assertions(directory: &Path) -> bool {
    let name = directory.file_name().unwrap().to_string_lossy();
    name.starts_with("combat") || name.starts_with("conditions")
}

#[test]
fn texts_of_every_scenario_are_unchanged() {
    let mut directories = list_directory(&resolve_path("tests/fights"));
    directories.retain(|directory| !has_own_text_assertions(directory));
    thread::scope(|scope| {
        let recorders: Vec<_> = directories
            .iter()
            .map(|directory| scope.spawn(|| record_directory(directory)))
            .collect();
        for (directory, recorder) in directories.iter().zip(recorders) {
            let snapshot_name = format!("scenarios-{}", directory.file_name().unwrap().display());
            assert_snapshot(&snapshot_name, &recorder.join().unwrap());
        }
    });
}
