//! What punctuation and capitals show of the structure of English text.

const MAX_TITLE_WORDS: usize = 8;
/// The words that are in lower case in a title.
const MINOR_WORDS: [&str; 18] = [
    "a", "an", "and", "as", "at", "by", "for", "from", "in", "into", "of", "on", "or", "the", "to",
    "upon", "with", "against",
];

pub(super) fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches([')', '"', '”', '’'])
        .ends_with(['.', '!', '?', ':'])
}

/// Returns whether the words of `text` in front of any parenthesis are capitalized as a title's.
pub(super) fn is_title_case(text: &str) -> bool {
    let name = text.split('(').next().unwrap_or_default();
    let is_capitalized = |word: &str| !word.starts_with(char::is_lowercase);
    let mut words = name.split_whitespace();
    words.clone().count() <= MAX_TITLE_WORDS
        && words.next().is_some_and(is_capitalized)
        && words.all(|word| is_capitalized(word) || is_minor_word(word))
}

pub(super) fn is_minor_word(word: &str) -> bool {
    MINOR_WORDS.contains(&word)
}
