//! Compares an expectation with what one viewer receives.

use serde_json::Value;

use crate::support::json::{find_row, list_field_values};

/// The fields that the JSON omits while they are empty. Any other missing field is a misspelling.
const OPTIONAL_FIELDS: &[&str] = &[
    "alias",
    "attacks",
    "cannot_act",
    "card",
    "concentrating",
    "death_failures",
    "death_successes",
    "defences",
    "dying",
    "expires",
    "explanations",
    "gm_only",
    "owner",
    "reminders",
    "triggers",
    "value",
];

/// The fields that identify an item of an array, in order of precedence.
const IDENTIFYING_FIELDS: [&str; 4] = ["who", "number", "name", "label"];

/// The error is the actual value, formatted as an expectation would give it.
pub type CheckResult = Result<(), String>;

/// What one viewer receives after a command.
pub struct ViewerOutput {
    pub view: Value,
    /// The text of each event of the last command.
    pub command_log: Vec<String>,
    pub whole_log: Vec<String>,
}

pub fn check_output(output: &ViewerOutput, expectation: &str) -> CheckResult {
    let view = &output.view;
    let format_column =
        |array: &str, field: &str| format_value(&list_field_values(&view[array], field).into());
    let (keyword, expected) = expectation.split_once(' ').ok_or("no expected value")?;
    match keyword {
        "lacks" => check_text(&format!("{view}{:?}", output.whole_log), expectation),
        "log" => check_log(&output.command_log, expected),
        "history" => check_log(&output.whole_log, expected),
        "owed" => check_equal_in_any_order(expected, &format_column("owed", "who")),
        "dice" => check_equal_in_any_order(expected, &format_column("owed", "dice")),
        "order" => check_equal(expected, &format_column("order", "name")),
        "counts" => check_equal(expected, &format_column("order", "count")),
        "checks" | "your_checks" => {
            check_equal_in_any_order(expected, &format_checks(&view[keyword]))
        }
        _ => check_field(view, expectation),
    }
}

/// Checks that one of `lines` contains `expected`, which may also be `lacks TEXT` or `-`.
pub fn check_log(lines: &[String], expected: &str) -> CheckResult {
    let has_text = |text| lines.iter().any(|line| contains_ignore_case(line, text));
    let is_satisfied = match expected.strip_prefix("lacks ") {
        Some(text) => !has_text(text),
        None if expected == "-" => lines.is_empty(),
        None => has_text(expected),
    };
    if is_satisfied {
        Ok(())
    } else {
        Err(lines.join(" | "))
    }
}

/// Checks an `expectation` of the form `PATH VALUE`. `PATH` starts with a field of `view`, or with
/// the name of a row.
fn check_field(view: &Value, expectation: &str) -> CheckResult {
    let root_length = expectation.find(['.', '[', ' ']).unwrap();
    let (mut value, mut remaining) = match view.get(&expectation[..root_length]) {
        Some(field) => (field, &expectation[root_length..]),
        None => {
            let name_length = expectation.find('.').ok_or("no such field")?;
            let row = find_row(view, &expectation[..name_length]).ok_or("no such row")?;
            (row, &expectation[name_length..])
        }
    };
    let mut is_saves = false;
    loop {
        if let Some(expected) = remaining.strip_prefix(' ') {
            // The expectation about a counter is about its remaining uses.
            let value = value.get("max").map_or(value, |_| &value["left"]);
            return check_text(&format_value(value), expected);
        }
        let key;
        (key, remaining) = split_path_segment(remaining).ok_or("no expected value")?;
        value = match value {
            Value::Array(items) => find_item(items, key),
            Value::Object(fields) if fields.contains_key(key) => &value[key],
            Value::Object(_) if is_saves || OPTIONAL_FIELDS.contains(&key) => &Value::Null,
            // An omitted array has no items.
            Value::Null if expectation.contains(&format!("[{key}] ")) => &Value::Null,
            _ => return Err(format!("no such field: {key}")),
        };
        is_saves = key == "saves";
    }
}

/// Splits `.KEY` or `[KEY]` from the start of `path`, and returns the key and the remainder.
fn split_path_segment(path: &str) -> Option<(&str, &str)> {
    if let Some(bracketed) = path.strip_prefix('[') {
        return bracketed.split_once(']');
    }
    let path = path.strip_prefix('.')?;
    Some(path.split_at(path.find(['.', '[', ' '])?))
}

fn find_item<'a>(items: &'a [Value], key: &str) -> &'a Value {
    let item = items.iter().find(|item| get_identifier(item) == key);
    item.unwrap_or(&Value::Null)
}

fn get_identifier(item: &Value) -> &Value {
    let identifier = IDENTIFYING_FIELDS.iter().find_map(|field| item.get(field));
    identifier.unwrap_or(&Value::Null)
}

/// Checks that `actual` equals `expected`, which may also be `contains TEXT` or `lacks TEXT`.
fn check_text(actual: &str, expected: &str) -> CheckResult {
    let is_satisfied = match expected.split_once(' ') {
        Some(("contains", text)) => contains_ignore_case(actual, text),
        Some(("lacks", text)) => !contains_ignore_case(actual, text),
        _ => actual == expected,
    };
    if is_satisfied {
        Ok(())
    } else {
        Err(actual.into())
    }
}

pub fn check_equal(expected: &str, actual: &str) -> CheckResult {
    if expected == actual {
        Ok(())
    } else {
        Err(actual.into())
    }
}

fn check_equal_in_any_order(expected: &str, actual: &str) -> CheckResult {
    check_equal(&sort_list(expected), &sort_list(actual))
}

fn sort_list(comma_separated_list: &str) -> String {
    let mut items: Vec<&str> = comma_separated_list.split(", ").collect();
    items.sort_unstable();
    items.join(", ")
}

fn contains_ignore_case(text: &str, substring: &str) -> bool {
    text.to_lowercase().contains(&substring.to_lowercase())
}

fn format_checks(checks: &Value) -> String {
    let format_check = |check: &Value| {
        let fields = ["who", "kind", "dc"].map(|field| format_value(&check[field]));
        fields.join(" ")
    };
    format_value(
        &checks
            .as_array()
            .unwrap()
            .iter()
            .map(format_check)
            .collect(),
    )
}

/// Formats `value` in the notation of expectations.
fn format_value(value: &Value) -> String {
    match value {
        Value::Array(items) if !items.is_empty() => items
            .iter()
            .map(format_value)
            .collect::<Vec<_>>()
            .join(", "),
        Value::Null | Value::Array(_) => "-".into(),
        Value::Object(fields) if get_identifier(value).is_null() && !fields.is_empty() => {
            value.to_string()
        }
        Value::Object(_) => format_value(get_identifier(value)),
        Value::String(text) => text.clone(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}
