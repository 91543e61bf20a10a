//! Splits a paste into lines of plain text, keeping what its Markdown says of each.

use std::mem;

use super::run_on_text::insert_line_breaks;
use crate::import::fifth_edition::fields::Field;
use crate::import::markup::convert_markdown_to_text;
use crate::import::text::normalize_line;

const BULLETS: [&str; 3] = ["- ", "* ", "• "];
/// "Damage Vulnerabilities" is the longest label.
const MAX_LABEL_BYTES: usize = 24;

/// A line that has at least one letter or digit.
pub(super) struct Line {
    /// The 1-based number of the line in the paste.
    pub number: usize,
    /// Without markup or a bullet.
    pub text: String,
    pub style: LineStyle,
    /// Whether a blank line or an explicit break precedes the line.
    pub starts_paragraph: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineStyle {
    Plain,
    ListItem,
    /// The first `length` bytes of the text are bold.
    BoldStart {
        length: usize,
    },
    Heading {
        level: usize,
    },
}

/// A header field and the text after its label.
pub(super) struct LabelledText<'a> {
    pub field: Field,
    pub value: &'a str,
}

impl Line {
    pub fn is_heading(&self) -> bool {
        matches!(self.style, LineStyle::Heading { .. })
    }
}

pub(super) fn split_lines(text: &str) -> impl Iterator<Item = Line> {
    let mut has_pending_break = true;
    text.lines().zip(1..).flat_map(move |(source, number)| {
        let source = source
            .trim_start_matches(|character: char| character == '>' || character.is_whitespace());
        let mut style = detect_style(source);
        let mut lines = Vec::new();
        for text in convert_to_text(source).split('\n') {
            let text = normalize_line(strip_bullet(text));
            if text.contains(char::is_alphanumeric) {
                lines.push(Line {
                    number,
                    text,
                    style: mem::replace(&mut style, LineStyle::Plain),
                    starts_paragraph: mem::take(&mut has_pending_break),
                });
            }
        }
        has_pending_break |= lines.is_empty() || source.trim_end().ends_with("<br>");
        lines
    })
}

/// Splits `text` into the longest label that it starts with, and the rest.
pub(super) fn split_label(text: &str) -> Option<LabelledText<'_>> {
    let is_label_character = |character: char| character.is_ascii_alphabetic() || character == ' ';
    let prefix = &text[..text.floor_char_boundary(MAX_LABEL_BYTES)];
    let words = prefix
        .split(|character| !is_label_character(character))
        .next()?;
    let word_ends = words.match_indices(' ').map(|(index, _)| index);
    word_ends.chain([words.len()]).rev().find_map(|end| {
        let field = Field::from_label(&text[..end])?;
        let value = text[end..].trim_start_matches([' ', ':', '|']);
        let value = value.trim_end_matches([' ', '|']);
        Some(LabelledText { field, value })
    })
}

fn convert_to_text(source: &str) -> String {
    // Homebrewery wraps a block in `{{monster,frame` and `}}`, and breaks pages with `\page`.
    let is_directive = source.starts_with("{{") || ["\\page", "\\column"].contains(&source.trim());
    if is_directive || source.starts_with("```") {
        return String::new();
    }
    insert_line_breaks(convert_markdown_to_text(source))
}

fn strip_bullet(text: &str) -> &str {
    let item_text = BULLETS.iter().find_map(|bullet| text.strip_prefix(bullet));
    // A line break can fall inside "2d6 - 1".
    let is_item = |text: &&str| !text.trim_start_matches(char::is_numeric).starts_with(')');
    item_text.filter(is_item).unwrap_or(text)
}

fn detect_style(source: &str) -> LineStyle {
    let after_hashes = source.trim_start_matches('#');
    if after_hashes.len() < source.len() && after_hashes.starts_with(' ') {
        let level = source.len() - after_hashes.len();
        return LineStyle::Heading { level };
    }
    let content = strip_bullet(source);
    match measure_bold_start(content) {
        Some(length) => LineStyle::BoldStart { length },
        None if content.len() < source.len() => LineStyle::ListItem,
        None => LineStyle::Plain,
    }
}

/// Returns the length, as plain text, of the bold words that `markdown` starts with.
fn measure_bold_start(markdown: &str) -> Option<usize> {
    let content = markdown.trim_start_matches(['*', '_']);
    let markers = &markdown[..markdown.len() - content.len()];
    let delimiter = ["**", "__"]
        .into_iter()
        .find(|pair| markers.contains(pair))?;
    let (bold_text, _) = content.split_once(delimiter)?;
    let plain_text = convert_markdown_to_text(bold_text.trim_end_matches(['*', '_']));
    Some(normalize_line(&plain_text).len())
}
