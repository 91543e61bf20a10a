//! Removes indentation and comments from scripts and stylesheets, so that documenting them does
//! not increase the page weight.

/// Trims each line of `source`, and drops blank lines and comments that start a line.
///
/// This does not tokenize `source`, so it would also alter a string literal that spans lines.
/// Line breaks remain, which preserves JavaScript's automatic semicolon insertion.
pub fn minify_source(source: &str) -> String {
    let mut output = String::new();
    let mut remaining = skip_leading_comments(source);
    while !remaining.is_empty() {
        let (line, following_lines) = remaining.split_once('\n').unwrap_or((remaining, ""));
        output.push_str(line.trim_end());
        output.push('\n');
        remaining = skip_leading_comments(following_lines);
    }
    output
}

/// Returns `source` from its first character that is neither whitespace nor in a comment.
fn skip_leading_comments(source: &str) -> &str {
    let mut remaining = source.trim_start();
    loop {
        let terminator = if remaining.starts_with("//") {
            "\n"
        } else if remaining.starts_with("/*") {
            "*/"
        } else {
            return remaining;
        };
        remaining = match remaining.split_once(terminator) {
            Some((_, after_comment)) => after_comment.trim_start(),
            None => "",
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indentation_and_blank_lines_are_removed() {
        let source = "a {\r\n  color: red;  \r\n\r\n}";
        assert_eq!(minify_source(source), "a {\ncolor: red;\n}\n");
    }

    #[test]
    fn comments_that_start_a_line_are_removed() {
        let source = "// Line.\n/**\n * Block.\n */\nrun();\n  // Last line.";
        assert_eq!(minify_source(source), "run();\n");
    }

    #[test]
    fn code_after_a_leading_comment_is_kept() {
        let source = "  /** @type {Form} */ (form).reset();\n";
        assert_eq!(minify_source(source), "(form).reset();\n");
    }

    #[test]
    fn comment_markers_inside_a_line_are_kept() {
        let source = "open(\"http://host/*\");\n";
        assert_eq!(minify_source(source), source);
    }
}
