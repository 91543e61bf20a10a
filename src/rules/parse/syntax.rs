//! Parsing a ruleset file's TOML, and checking its keys and value types against the schema.

use std::ops::Range;

use serde::Deserialize;
use toml::de::{DeTable, DeValue, Deserializer};
use toml::{Spanned, Table};

use super::collector::DiagnosticCollector;
use crate::limits::MAX_RULESET_BYTES;
use crate::rules::embedded;
use crate::rules::schema::RulesetFile;
use crate::strings;

/// Returns the keys of `text` that fit the schema, and diagnostics for everything else.
pub(super) fn parse_table(text: &str) -> (Table, DiagnosticCollector<'_>) {
    let mut diagnostics = DiagnosticCollector::new(text);
    if text.len() > MAX_RULESET_BYTES {
        let message = format!("a ruleset file has at most {MAX_RULESET_BYTES} bytes");
        diagnostics.report_at_span(0..0, message);
        return (Table::new(), diagnostics);
    }
    let (mut document, errors) = DeTable::parse_recoverable(text);
    for error in errors {
        diagnostics.report_at_span(error.span().unwrap_or_default(), error.message());
    }
    // This pass only locates errors, and a test checks that the built-in files have none.
    if !embedded::is_embedded_source(text) {
        remove_invalid_keys(&mut document, &mut diagnostics);
    }
    let table = Table::deserialize(Deserializer::from(document.clone())).unwrap_or_default();
    diagnostics.set_document(document);
    (table, diagnostics)
}

/// Reports and removes each key that does not fit the schema.
///
/// serde stops at the first error, so this deserializes again after each removal.
fn remove_invalid_keys(
    document: &mut Spanned<DeTable<'_>>,
    diagnostics: &mut DiagnosticCollector<'_>,
) {
    while let Err(error) = RulesetFile::deserialize(Deserializer::from(document.clone())) {
        let span = error.span().unwrap_or_default();
        let was_removed = !diagnostics.is_full() && remove_key_at(document.get_mut(), &span);
        if !was_removed {
            // An empty document is valid, which ends the loop.
            *document.get_mut() = DeTable::new();
        }
        // A value that is not valid TOML already has a syntax error.
        if !diagnostics.has_diagnostic_at(span.start) {
            diagnostics.report_at_span(span, reword_serde_message(error.message()));
        }
    }
}

/// Removes the innermost key whose name or value contains `span`. Returns whether there was one.
fn remove_key_at(table: &mut DeTable<'_>, span: &Range<usize>) -> bool {
    let contains_span = |outer: Range<usize>| outer.start <= span.start && span.end <= outer.end;
    let mut enclosing_key = None;
    for (key, value) in table.iter_mut() {
        if let DeValue::Table(inner_table) = value.get_mut()
            && remove_key_at(inner_table, span)
        {
            return true;
        }
        if contains_span(key.span()) || contains_span(value.span()) {
            enclosing_key = Some(key.clone());
        }
    }
    match enclosing_key {
        Some(key) => table.remove(&key).is_some(),
        None => false,
    }
}

/// Rewords serde's "unknown field `x`, expected one of `a`, `b`" for a GM, with suggestions.
fn reword_serde_message(message: &str) -> String {
    let noun = if message.starts_with("unknown field") {
        "key"
    } else if message.starts_with("unknown ") {
        "choice"
    } else {
        return message.into();
    };
    let quoted_names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let Some((unknown_name, expected_names)) = quoted_names.split_first() else {
        return message.into();
    };
    let mut advice = strings::format_suggestions(unknown_name, expected_names.iter().copied());
    if advice.is_empty() {
        advice = format!(", only: {}", expected_names.join(", "));
    }
    format!("there is no {noun} `{unknown_name}` here{advice}")
}
