//! The errors in a ruleset file, with their source locations.

use std::fmt;
use std::ops::Range;

/// One error in a ruleset file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    /// The byte range of the file that the error refers to.
    pub span: Range<usize>,
    /// The 1-based line number of the start of `span`.
    pub line: usize,
}

/// The errors in a ruleset file, in source order.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct Faults(pub Vec<Diagnostic>);

impl fmt::Display for Faults {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self
            .0
            .iter()
            .map(|diagnostic| format!("line {}: {}", diagnostic.line, diagnostic.message))
            .collect();
        formatter.write_str(&lines.join("\n"))
    }
}

#[cfg(feature = "app")]
impl Faults {
    /// Renders each diagnostic with the line of `source` that it refers to, as a compiler does.
    pub fn render_diagnostics(&self, file_name: &str, source: &str) -> String {
        let snippets: Vec<String> = self
            .0
            .iter()
            .map(|diagnostic| diagnostic.render_snippet(file_name, source))
            .collect();
        snippets.join("\n\n")
    }
}

#[cfg(feature = "app")]
impl Diagnostic {
    fn render_snippet(&self, file_name: &str, source: &str) -> String {
        use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

        // The span of a table can cover many lines; only the first is shown.
        let start = source.floor_char_boundary(self.span.start);
        let line_end = source[start..]
            .find('\n')
            .map_or(source.len(), |offset| start + offset);
        let end = source
            .floor_char_boundary(self.span.end)
            .clamp(start, line_end);
        let snippet = Snippet::source(source)
            .path(file_name)
            .annotation(AnnotationKind::Primary.span(start..end));
        Renderer::plain().render(&[Level::ERROR.primary_title(&self.message).element(snippet)])
    }
}
