//! Lists that are wrapped between their items, and text that is wrapped between its words.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::styles::BOLD;

const MAX_LINE_WIDTH: usize = 100;

/// Renders `items`, separated by `separator` and a space, as lines that start with `indent` spaces.
/// An item is never split, so a line with one long item can exceed [`MAX_LINE_WIDTH`].
pub(super) fn render_wrapped_list(
    items: &[String],
    separator: char,
    indent: usize,
    style: Style,
) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        let Some(line) = lines.last_mut() else {
            lines.push(item.clone());
            continue;
        };
        line.push(separator);
        if indent + line.width() + item.width() + 2 > MAX_LINE_WIDTH {
            lines.push(item.clone());
        } else {
            line.extend([" ", item]);
        }
    }
    lines
        .iter()
        .map(|line| format!("{:indent$}{style}{line}{style:#}\n", ""))
        .collect()
}

/// Renders `label` in bold and then `text`. Every line but the first starts with `indent` spaces.
pub(super) fn render_wrapped_paragraph(label: &str, text: &str, indent: usize) -> String {
    let mut output = format!("{BOLD}{label}{BOLD:#}");
    let mut line_width = label.width();
    for (line_index, line) in text.lines().enumerate() {
        for (word_index, word) in line.split_whitespace().enumerate() {
            let is_after_line_feed = line_index > 0 && word_index == 0;
            if is_after_line_feed || line_width + 1 + word.width() > MAX_LINE_WIDTH {
                output += &format!("\n{:indent$}", "");
                line_width = indent;
            } else if line_width > 0 {
                output.push(' ');
                line_width += 1;
            }
            output += word;
            line_width += word.width();
        }
    }
    output + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_items() {
        let item = "x".repeat(45);
        let text = render_wrapped_list(&vec![item.clone(); 3], ',', 2, Style::new());
        assert_eq!(text, format!("  {item}, {item},\n  {item}\n"));
        assert_eq!(render_wrapped_list(&[], ',', 2, Style::new()), "");
    }
}
