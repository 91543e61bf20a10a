//! Splits the lists of a stat block, whose items can hold further lists in brackets.

use crate::import::text::split_list;

const SEPARATORS: [char; 2] = [',', ';'];
pub(super) const OPENING_BRACKETS: [char; 2] = ['(', '['];
pub(super) const CLOSING_BRACKETS: [char; 2] = [')', ']'];

/// A text, split around its first pair of brackets.
pub(super) struct BracketedText<'a> {
    pub before: &'a str,
    /// Empty if the text has no bracket. An unclosed bracket extends to the end of the text.
    pub inside: &'a str,
    pub after: &'a str,
}

impl<'a> BracketedText<'a> {
    pub fn new(text: &'a str) -> Self {
        let (before, rest) = text.split_once(OPENING_BRACKETS).unwrap_or((text, ""));
        let end = find_unnested(rest, |character| CLOSING_BRACKETS.contains(&character));
        Self {
            before: before.trim(),
            inside: rest[..end.unwrap_or(rest.len())].trim(),
            after: end.map_or("", |end| &rest[end + 1..]),
        }
    }
}

/// Returns the offset of the first character outside brackets that satisfies `predicate`.
pub(super) fn find_unnested(text: &str, predicate: impl Fn(char) -> bool) -> Option<usize> {
    let mut depth = 0;
    for (offset, character) in text.char_indices() {
        if depth == 0 && predicate(character) {
            return Some(offset);
        }
        depth = update_depth(depth, character);
    }
    None
}

/// Returns the number of open brackets after `character`, if `depth` were open before it.
pub(super) fn update_depth(depth: usize, character: char) -> usize {
    if OPENING_BRACKETS.contains(&character) {
        depth + 1
    } else if CLOSING_BRACKETS.contains(&character) {
        depth.saturating_sub(1)
    } else {
        depth
    }
}

/// Splits `text` at the commas and semicolons outside brackets, and omits blank items.
pub(super) fn split_items(text: &str) -> impl Iterator<Item = &str> {
    split_list(text, &SEPARATORS).into_iter()
}

/// Splits `text` at every comma and semicolon, and at each word of `conjunctions`.
pub(super) fn split_phrases(text: &str, conjunctions: &[&str]) -> Vec<String> {
    let mut phrases = Vec::new();
    for item in text.split(is_separator) {
        let words: Vec<&str> = item.split_whitespace().collect();
        let word_runs = words.split(|word| conjunctions.contains(word));
        phrases.extend(word_runs.map(|words| words.join(" ")));
    }
    phrases.retain(|phrase| !phrase.is_empty());
    phrases
}

pub(super) fn is_separator(character: char) -> bool {
    SEPARATORS.contains(&character)
}

/// Removes whitespace, commas and semicolons from both ends of `text`.
pub(super) fn trim_separators(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || is_separator(character))
}

/// Splits `text` into its runs of letters.
pub(super) fn split_words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let words = text.split(|character: char| !character.is_alphabetic());
    words.filter(|word| !word.is_empty())
}

/// Returns whether `text` has one of `words`, ignoring ASCII case.
pub(super) fn has_any_word(text: &str, words: &[&str]) -> bool {
    split_words(text).any(|word| is_any_of(word, words))
}

/// Returns whether `text` equals one of `candidates`, ignoring ASCII case.
pub(super) fn is_any_of(text: &str, candidates: &[&str]) -> bool {
    let mut candidates = candidates.iter();
    candidates.any(|candidate| candidate.eq_ignore_ascii_case(text))
}

/// Removes `prefix` from `text`, ignoring ASCII case. A line feed in `text` matches a space.
pub(super) fn strip_prefix_ignore_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    let is_match = start.bytes().zip(prefix.bytes()).all(|(actual, expected)| {
        actual.eq_ignore_ascii_case(&expected) || (actual == b'\n' && expected == b' ')
    });
    is_match.then_some(rest)
}

/// Returns the offset of the ASCII text `pattern` in `text`, ignoring ASCII case.
pub(super) fn find_ignore_case(text: &str, pattern: &str) -> Option<usize> {
    let mut windows = text.as_bytes().windows(pattern.len());
    windows.position(|window| window.eq_ignore_ascii_case(pattern.as_bytes()))
}
