//! Resolving the `extends` and `without` keys of a ruleset file.

use toml::{Table, Value};

use super::collector::DiagnosticCollector;
use super::syntax;
use crate::rules::embedded;
use crate::strings;

/// The keys that a file does not inherit from the ruleset that it extends.
const UNINHERITED_KEYS: [&str; 2] = ["name", "about"];

/// Parses `text`, and merges its keys over those of the built-in ruleset that it extends.
pub(super) fn parse_and_merge(text: &str) -> (Table, DiagnosticCollector<'_>) {
    let (table, mut diagnostics) = syntax::parse_table(text);
    let merged_table = resolve_extends(table, &mut diagnostics);
    (merged_table, diagnostics)
}

fn resolve_extends(mut table: Table, diagnostics: &mut DiagnosticCollector<'_>) -> Table {
    let removed_paths: Vec<String> = table
        .remove("without")
        .and_then(|paths| paths.try_into().ok())
        .unwrap_or_default();
    let Some(Value::String(base_id)) = table.remove("extends") else {
        return table;
    };
    let Some(base_source) = embedded::find_source(&base_id) else {
        report_unknown_base(&base_id, diagnostics);
        return table;
    };

    // A test checks that the built-in files have no diagnostics.
    let (mut base, _) = parse_and_merge(base_source);
    for key in UNINHERITED_KEYS {
        base.remove(key);
    }
    for path in removed_paths {
        if remove_path(&mut base, &path).is_none() {
            let message = format!("`{base_id}` has no `{path}` to leave out");
            diagnostics.report_at_path(&["without"], message);
        }
    }
    merge_tables(&mut base, table);
    base
}

fn report_unknown_base(base_id: &str, diagnostics: &mut DiagnosticCollector<'_>) {
    let suggestions = strings::format_suggestions(base_id, embedded::list_ids());
    let message = format!(
        "`{base_id}` is not a built-in ruleset, and only those can be extended{suggestions}"
    );
    diagnostics.report_at_path(&["extends"], message);
    // Every inherited key is missing, so further diagnostics would be misleading.
    diagnostics.close();
}

/// Removes and returns the value at `path`, which is `KEY` or `TABLE.KEY`.
fn remove_path(table: &mut Table, path: &str) -> Option<Value> {
    match path.split_once('.') {
        Some((table_name, key)) => table.get_mut(table_name)?.as_table_mut()?.remove(key),
        None => table.remove(path),
    }
}

/// Merges `overrides` into `base`: tables merge recursively, and any other value replaces.
fn merge_tables(base: &mut Table, overrides: Table) {
    for (key, value) in overrides {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base_table)), Value::Table(table)) => {
                merge_tables(base_table, table);
            }
            (_, value) => {
                base.insert(key, value);
            }
        }
    }
}
