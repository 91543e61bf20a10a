//! Finds labels such as `AC` in text whose line breaks and spaces may have been lost.

/// The number of bytes examined on either side of a label. The bound keeps scanning linear.
pub(super) const SEARCH_WINDOW_BYTES: usize = 400;

/// One occurrence of a label.
pub(super) struct LabelMatch<'a> {
    /// All text before the label.
    pub before: &'a str,
    /// All text from the label's value on.
    pub value: &'a str,
}

/// Finds each occurrence of `label` in `text`, ignoring ASCII case.
///
/// `label` has one or two words, and any whitespace may separate the two in `text`.
pub(super) fn find_labels<'a>(
    text: &'a str,
    label: &'a str,
) -> impl Iterator<Item = LabelMatch<'a>> {
    let (first_word, second_word) = label.split_once(' ').unwrap_or((label, ""));
    text.as_bytes()
        .windows(first_word.len())
        .enumerate()
        .filter(move |(_, window)| window.eq_ignore_ascii_case(first_word.as_bytes()))
        .filter_map(move |(offset, _)| match_label_at(text, offset, first_word, second_word))
}

/// Completes a match of `first_word` at `offset`. `second_word` is empty for a one-word label.
fn match_label_at<'a>(
    text: &'a str,
    offset: usize,
    first_word: &str,
    second_word: &str,
) -> Option<LabelMatch<'a>> {
    let (before, from_label) = text.split_at_checked(offset)?;
    let mut after = from_label.get(first_word.len()..)?;
    if !second_word.is_empty() {
        after = after.trim_start();
        if !starts_with_ignore_case(after, second_word) {
            return None;
        }
        after = after.get(second_word.len()..)?;
    }
    if !is_word_start(before, from_label) || after.starts_with(char::is_lowercase) {
        return None;
    }
    let is_separator = |character: char| character.is_whitespace() || ":*".contains(character);
    Some(LabelMatch {
        before,
        value: after.trim_start_matches(is_separator),
    })
}

/// Returns whether a word starts between `before` and `after`.
///
/// A lost line break joins two words: "oozeInit", "TACTICSBase", "DEFENSEAC".
fn is_word_start(before: &str, after: &str) -> bool {
    if !before.ends_with(char::is_alphabetic) {
        return true;
    }
    let is_case_boundary = after.starts_with(char::is_uppercase)
        && (before.ends_with(char::is_lowercase)
            || after.chars().nth(1).is_some_and(char::is_lowercase));
    is_case_boundary || ends_with_ignore_case(before, "defense")
}

pub(super) fn starts_with_ignore_case(text: &str, prefix: &str) -> bool {
    get_prefix(text, prefix.len()).eq_ignore_ascii_case(prefix)
}

/// Also ignores trailing whitespace in `text`.
pub(super) fn ends_with_ignore_case(text: &str, suffix: &str) -> bool {
    get_suffix(text.trim_end(), suffix.len()).eq_ignore_ascii_case(suffix)
}

/// Returns the longest prefix of `text` that has at most `max_bytes` bytes.
pub(super) fn get_prefix(text: &str, max_bytes: usize) -> &str {
    let end = text.floor_char_boundary(max_bytes);
    text.get(..end).unwrap_or_default()
}

/// Returns the longest suffix of `text` that has at most `max_bytes` bytes.
pub(super) fn get_suffix(text: &str, max_bytes: usize) -> &str {
    let start = text.ceil_char_boundary(text.len().saturating_sub(max_bytes));
    text.get(start..).unwrap_or_default()
}
