//! Snapshot assertions, and text formats that keep JSON snapshots short and readable.

use serde_json::{Map, Value};

use super::files::resolve_path;
use super::process::{build_command, run_command};

/// Compares `actual` with `tests/released/snapshots/{name}.snap`.
pub fn assert_snapshot(name: &str, actual: &str) {
    // The file name must not depend on any Rust identifier.
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(resolve_path("tests/released/snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, actual));
}

/// Runs `ondeck` in the repository root with an empty data directory, and returns a transcript of
/// the command line, the output and the exit code.
pub fn record_invocation(arguments: &[&str], input: &str) -> String {
    let data_directory = tempfile::tempdir().unwrap();
    let mut command = build_command(data_directory.path(), arguments);
    command.current_dir(resolve_path(""));
    let output = run_command(command, input);

    let mut transcript = format!("$ ondeck {}\n", arguments.join(" "));
    transcript += &format_if_json(&output.stdout);
    if !output.stderr.is_empty() {
        transcript += &format!("[stderr]\n{}", output.stderr);
    }
    transcript += &format!("[exit code {}]\n\n", output.exit_code);
    transcript
        .replace(data_directory.path().to_str().unwrap(), "[data]")
        .replace("ondeck.exe", "ondeck")
}

/// Applies [`format_json`] if `text` is JSON, and otherwise returns `text` unchanged.
pub fn format_if_json(text: &str) -> String {
    match serde_json::from_str(text) {
        Ok(json) => format_json(&json),
        Err(_) => text.to_owned(),
    }
}

/// Formats `json` with one line for each field, and one for each object in an array.
pub fn format_json(json: &Value) -> String {
    JsonDiff::default().format_changes(json)
}

/// Formats a series of JSON values: the first in full, and only the changes of each later one.
#[derive(Default)]
pub struct JsonDiff {
    previous: Map<String, Value>,
}

impl JsonDiff {
    pub fn format_changes(&mut self, json: &Value) -> String {
        let mut current = Map::new();
        flatten_json("", &round_floats(json), &mut current);
        let mut text = String::new();
        for (path, value) in &current {
            match (self.previous.get(path), value) {
                (Some(old), new) if old == new => {}
                (Some(Value::Object(old)), Value::Object(new)) => {
                    text += &format!("  {path} ~ {}\n", diff_fields(old, new));
                }
                _ => text += &format!("  {path} = {value}\n"),
            }
        }
        for path in self.previous.keys() {
            // The line of an array already shows which of its elements are gone.
            if !current.contains_key(path) && !path.ends_with(']') {
                text += &format!("  {path} is absent\n");
            }
        }
        self.previous = current;
        text
    }
}

fn diff_fields(old: &Map<String, Value>, new: &Map<String, Value>) -> Value {
    let mut changed = new.clone();
    changed.retain(|key, value| old.get(key) != Some(value));
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        changed.insert(key.clone(), "[absent]".into());
    }
    changed.into()
}

fn flatten_json(path: &str, json: &Value, lines: &mut Map<String, Value>) {
    match json {
        Value::Object(fields) if !fields.is_empty() => {
            for (key, value) in fields {
                flatten_json(&format!("{path}.{key}"), value, lines);
            }
        }
        Value::Array(elements) if !elements.is_empty() && elements.iter().all(Value::is_object) => {
            let labels = label_elements(elements);
            lines.insert(path.into(), format!("[{}]", labels.join(", ")).into());
            for (label, element) in labels.iter().zip(elements) {
                lines.insert(format!("{path}[{label}]"), element.clone());
            }
        }
        _ => {
            lines.insert(path.into(), json.clone());
        }
    }
}

/// Returns a unique label for each element, which stays the same when the array is reordered.
fn label_elements(elements: &[Value]) -> Vec<String> {
    let mut labels = Vec::new();
    for (index, element) in elements.iter().enumerate() {
        let name = ["name", "who", "line"]
            .iter()
            .find_map(|key| element[key].as_str());
        let label = name.map_or(index.to_string(), String::from);
        labels.push(if labels.contains(&label) {
            format!("{label} #{index}")
        } else {
            label
        });
    }
    labels
}

/// Rounds to nine decimal places, because the last digits of a probability depend on the platform.
fn round_floats(json: &Value) -> Value {
    match json {
        Value::Number(number) if number.is_f64() => {
            ((number.as_f64().unwrap() * 1e9).round() / 1e9 + 0.0).into()
        }
        Value::Array(elements) => elements.iter().map(round_floats).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, value)| (key.clone(), round_floats(value)))
            .collect(),
        _ => json.clone(),
    }
}
