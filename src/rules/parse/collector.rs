//! Collecting the diagnostics of one ruleset file.

use std::fmt::Display;
use std::ops::Range;

use toml::Spanned;
use toml::de::DeTable;

use crate::rules::diagnostic::{Diagnostic, Faults};
use crate::strings;

/// Bounds the time spent on a very wrong file: each schema error costs another deserialization.
const MAX_DIAGNOSTICS: usize = 30;

/// Accumulates diagnostics, and resolves key paths to source locations.
pub(super) struct DiagnosticCollector<'text> {
    text: &'text str,
    /// The parsed `text`, with the span of each value.
    document: Spanned<DeTable<'text>>,
    diagnostics: Vec<Diagnostic>,
    is_closed: bool,
}

impl<'text> DiagnosticCollector<'text> {
    pub fn new(text: &'text str) -> Self {
        Self {
            text,
            document: Spanned::new(0..0, DeTable::new()),
            diagnostics: Vec::new(),
            is_closed: false,
        }
    }

    /// Sets the document in which [`Self::report_at_path`] looks up keys.
    pub fn set_document(&mut self, document: Spanned<DeTable<'text>>) {
        self.document = document;
    }

    /// Lists the keys that the file itself has in the table `table_name`.
    pub fn list_declared_keys(&self, table_name: &str) -> Vec<String> {
        let value = self.document.get_ref().get(table_name);
        let table = value.and_then(|value| value.get_ref().as_table());
        table
            .into_iter()
            .flat_map(DeTable::keys)
            .map(|key| key.get_ref().to_string())
            .collect()
    }

    /// Discards all further diagnostics.
    pub fn close(&mut self) {
        self.is_closed = true;
    }

    /// Returns whether further diagnostics are discarded, so that callers can skip costly messages.
    pub fn is_full(&self) -> bool {
        self.is_closed || self.diagnostics.len() >= MAX_DIAGNOSTICS
    }

    pub fn has_diagnostic_at(&self, offset: usize) -> bool {
        self.diagnostics
            .iter()
            .any(|diagnostic| diagnostic.span.start == offset)
    }

    pub fn report_at_span(&mut self, span: Range<usize>, message: impl Display) {
        if self.is_full() {
            return;
        }
        let preceding_line_count = self
            .text
            .bytes()
            .take(span.start)
            .filter(|&byte| byte == b'\n')
            .count();
        self.diagnostics.push(Diagnostic {
            message: message.to_string().replace(strings::is_control, " "),
            span,
            line: preceding_line_count + 1,
        });
    }

    /// Reports `message` at the deepest key of `path` that the file has; the rest may be inherited.
    pub fn report_at_path(&mut self, path: &[&str], message: impl Display) {
        let mut table = Some(self.document.get_ref());
        let mut span = 0..0;
        for &key in path {
            let Some(value) = table.and_then(|table| table.get(key)) else {
                break;
            };
            table = value.get_ref().as_table();
            span = value.span();
        }
        self.report_at_span(span, message);
    }

    /// Returns the diagnostics in source order, or `Ok` if there are none.
    pub fn into_result(self) -> Result<(), Faults> {
        let mut diagnostics = self.diagnostics;
        if diagnostics.is_empty() {
            return Ok(());
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        diagnostics.dedup();
        Err(Faults(diagnostics))
    }
}
