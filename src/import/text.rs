//! Normalization of the untrusted text in an imported file.

use std::fmt::Display;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::strings;

const MAX_EXCERPT_CHARS: usize = 60;

/// Returns whether `character` has no width, and so prevents a match with what the user types.
pub(super) fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}'
    )
}

/// Returns `text` as one line in NFC, with single spaces and no control or invisible characters.
pub(super) fn normalize_line(text: &str) -> String {
    // Most text needs no change, and composing is the slowest step of reading a pack.
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !text.contains("  ") {
        return text.trim().into();
    }
    let visible_text = text.replace(is_invisible, "");
    let words: Vec<&str> = visible_text
        .split(|character: char| character.is_whitespace() || strings::is_control(character))
        .filter(|word| !word.is_empty())
        .collect();
    let line = words.join(" ");
    if is_nfc(&line) {
        line
    } else {
        line.nfc().collect()
    }
}

/// Applies [`normalize_line`] to each line of `text`, and removes blank lines.
pub(super) fn normalize_paragraph(text: &str) -> String {
    let mut paragraph = String::with_capacity(text.len());
    for line in text
        .lines()
        .map(normalize_line)
        .filter(|line| !line.is_empty())
    {
        paragraph.extend([line.as_str(), "\n"]);
    }
    paragraph.pop();
    paragraph
}

/// Returns the comparison form of a heading or keyword: `Hit_Points` and `HIT-POINTS:` both give
/// `hitpoints`.
pub(super) fn normalize_keyword(text: &str) -> String {
    let mut keyword = strings::fold_case(text);
    keyword.retain(char::is_alphanumeric);
    keyword
}

/// Returns the start of `text` in a form that is safe to quote in a message.
pub(super) fn format_excerpt(text: &str) -> String {
    let mut characters = text.trim().chars();
    let prefix: String = characters.by_ref().take(MAX_EXCERPT_CHARS).collect();
    let mut excerpt = normalize_line(&prefix);
    if characters.next().is_some() {
        excerpt.push('…');
    }
    excerpt
}

/// Splits `text` at each of `separators` outside brackets, and returns the trimmed items that are
/// not empty.
pub(super) fn split_list<'a>(text: &'a str, separators: &[char]) -> Vec<&'a str> {
    let mut depth = 0_usize;
    let is_separator = |character: char| {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && separators.contains(&character)
    };
    let items = text.split(is_separator).map(str::trim);
    items.filter(|item| !item.is_empty()).collect()
}

/// Returns the text after `label` and any colon, if `text` starts with that whole word in any case.
pub(super) fn strip_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let (start, remainder) = text.split_at_checked(label.len())?;
    let is_label = start.eq_ignore_ascii_case(label) && !remainder.starts_with(char::is_alphabetic);
    is_label.then(|| remainder.trim_start_matches([':', ' ']))
}

/// Converts `text` to title case, treating an underscore as a space.
pub(super) fn capitalize_words(text: &str) -> String {
    const MINOR_WORDS: [&str; 7] = ["of", "and", "or", "the", "with", "from", "to"];
    let mut words: Vec<String> = Vec::new();
    for word in text.split([' ', '_']).filter(|word| !word.is_empty()) {
        let mut characters = word.chars();
        if !words.is_empty() && MINOR_WORDS.contains(&word) {
            words.push(word.into());
        } else if let Some(initial) = characters.next() {
            words.push(initial.to_uppercase().chain(characters).collect());
        }
    }
    words.join(" ")
}

/// Formats a spell level, such as "2nd".
pub(super) fn format_ordinal(level: impl Display) -> String {
    let digits = level.to_string();
    let suffix = match digits.as_str() {
        "1" => "st",
        "2" => "nd",
        "3" => "rd",
        _ => "th",
    };
    digits + suffix
}
