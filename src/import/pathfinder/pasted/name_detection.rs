//! Finds a creature's name in the text before the first label of its stat block.

use super::labels::{SEARCH_WINDOW_BYTES, find_labels, get_prefix, get_suffix};
use super::plain_text::HEADING_MARKER;
use crate::import::number_parser::is_dash;
use crate::import::pathfinder::fields::{ALIGNMENTS, Field, SIZES};
use crate::limits;

const LOWERCASE_NAME_WORDS: [&str; 2] = ["of", "the"];
/// The labels of the lists that can end a stat block.
const TRAILING_LIST_LABELS: [&str; 2] = ["Languages", "Feats"];

/// The most lines of classes and description between a name and the rest of its stat block.
const MAX_INTRODUCTION_LINES: usize = 8;
const MAX_INTRODUCTION_BYTES: usize = 2_000;
/// A shorter line that ends with a full stop can be a name: "Unit No. 9, Jr."
const MIN_SENTENCE_WORDS: usize = 5;
/// Of a name's words, at most this many in a row are not capitalized: "Eye of the Deep".
const MAX_LOWERCASE_NAME_WORDS: usize = 2;

pub(super) struct DetectedName<'a> {
    pub text: &'a str,
    /// Whether the name shares its line with other text, so that its start is uncertain.
    pub is_guessed: bool,
}

/// What precedes the text in which a name is searched for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PrecedingContent {
    /// The text starts at the start of a line.
    Nothing,
    /// The text starts inside the previous stat block.
    StatBlock,
}

/// Detects the name that `text` ends with.
pub(super) fn detect_name(text: &str, preceding_content: PrecedingContent) -> DetectedName<'_> {
    let text = text.trim_end_matches(is_decoration);
    let whole_line = match text.rsplit_once('\n') {
        Some((_, last_line)) => Some(last_line),
        None if preceding_content == PrecedingContent::Nothing => Some(text),
        None => None,
    };
    if let Some(line) = whole_line {
        let name = line.trim_start_matches(is_decoration);
        if name.chars().count() <= limits::MAX_NAME_CHARS && !name.contains(';') {
            return DetectedName {
                text: name,
                is_guessed: false,
            };
        }
    }
    DetectedName {
        text: guess_name(get_suffix(text, SEARCH_WINDOW_BYTES)),
        is_guessed: true,
    }
}

/// Returns whether `character` is whitespace, punctuation or Markdown that can surround a name.
fn is_decoration(character: char) -> bool {
    character.is_whitespace() || "*#>,;:|".contains(character) || is_dash(character)
}

/// Returns the capitalized words at the end of `text`, except the last item of a preceding list.
fn guess_name(text: &str) -> &str {
    // The offsets of the accepted words, from the last word backwards.
    let mut word_offsets = Vec::new();
    let mut remainder = text;
    while let Some(word) = remainder.split_whitespace().next_back() {
        let has_several_words = word_offsets.len() > 1;
        // A single word after a comma cannot be both a list item and a name: "Hydra, Mythic".
        let is_in_list =
            (word.ends_with(',') && has_several_words) || TRAILING_LIST_LABELS.contains(&word);
        if is_in_list {
            if has_several_words {
                word_offsets.pop();
            }
            break;
        }
        if !is_name_word(word) && !word_offsets.is_empty() {
            break;
        }
        remainder = remainder.trim_end().strip_suffix(word).unwrap_or_default();
        word_offsets.push(remainder.len());
    }
    // The longest candidate that starts with a capital, or else the last word alone.
    let mut name = "";
    for offset in word_offsets {
        let candidate = text.get(offset..).unwrap_or_default();
        if name.is_empty() || candidate.starts_with(char::is_uppercase) {
            name = candidate;
        }
    }
    name
}

fn is_name_word(word: &str) -> bool {
    (word.starts_with(char::is_uppercase) || LOWERCASE_NAME_WORDS.contains(&word))
        && !word.ends_with(['.', ';', ')'])
}

/// Removes from the end of `text` what is printed between a name and its `Init`: the challenge
/// rating, description, source, XP, class and creature type.
pub(super) fn strip_preamble(text: &str) -> &str {
    let window = get_suffix(text, SEARCH_WINDOW_BYTES);
    let find_text_before_last = |label| Some(find_labels(window, label).last()?.before);
    let candidates = [
        find_text_before_last("source"),
        find_text_before_last("xp"),
        find_text_before_last("cr").map(|before| before.trim_end_matches(['(', '['])),
        find_text_before_creature_type(window),
    ];
    let preamble_offset = candidates.into_iter().flatten().map(str::len).min();
    let preamble_length = window.len() - preamble_offset.unwrap_or(window.len());
    strip_introduction(get_prefix(text, text.len() - preamble_length))
}

/// Returns the part of `text` before its last alignment and size, such as "NE Small".
fn find_text_before_creature_type(text: &str) -> Option<&str> {
    SIZES
        .iter()
        .flat_map(|size| find_labels(text, size))
        .filter_map(|size_match| strip_alignment(size_match.before.trim_end()))
        .max_by_key(|before| before.len())
}

/// Removes the last word of `text` if it is an alignment, and returns `None` otherwise.
fn strip_alignment(text: &str) -> Option<&str> {
    let before_last_word = text.trim_end_matches(char::is_alphabetic);
    let last_word = text.get(before_last_word.len()..)?;
    ALIGNMENTS.contains(&last_word).then_some(before_last_word)
}

/// Removes the lines of classes and description from the end of `text`, provided that a line
/// remains to be the name.
pub(super) fn strip_introduction(text: &str) -> &str {
    let window = get_suffix(text, MAX_INTRODUCTION_BYTES);
    let mut remainder = window.trim_end();
    let mut is_in_description = false;
    for _ in 0..=MAX_INTRODUCTION_LINES {
        let (earlier_lines, line) = remainder.rsplit_once('\n').unwrap_or(("", remainder));
        if line.is_empty() || starts_with_label(line) {
            break;
        }
        is_in_description = is_sentence_end(line) || (is_in_description && !is_title(line));
        let is_heading = line.starts_with(HEADING_MARKER);
        let is_under_heading = !is_title(line) && ends_with_heading(earlier_lines);
        if is_heading || !(is_in_description || is_under_heading || is_class_line(line)) {
            return get_prefix(text, text.len() - window.len() + remainder.len());
        }
        remainder = earlier_lines;
    }
    text
}

fn ends_with_heading(text: &str) -> bool {
    let last_line = text.rsplit('\n').next().unwrap_or_default();
    last_line.starts_with(HEADING_MARKER)
}

/// Returns whether `line` belongs to the previous stat block.
fn starts_with_label(line: &str) -> bool {
    let first_word = line.split(' ').next().unwrap_or_default();
    Field::from_label(first_word).is_some_and(|field| field >= Field::Strength)
        && (line.contains(',') || TRAILING_LIST_LABELS.contains(&first_word))
}

fn is_sentence_end(line: &str) -> bool {
    let is_long = line.split(' ').count() >= MIN_SENTENCE_WORDS;
    let has_full_stop = line
        .trim_end_matches(['”', '"', '’', '*'])
        .ends_with(['.', '!', '?']);
    (has_full_stop && (is_long || line.starts_with(char::is_lowercase)))
        || line.chars().count() > limits::MAX_NAME_CHARS
}

/// Returns whether `line` is capitalized as a name is.
fn is_title(line: &str) -> bool {
    let words: Vec<&str> = line.split(' ').collect();
    let mut lowercase_runs = words.split(|word| !word.starts_with(char::is_lowercase));
    let is_lowercase =
        |word: Option<&&str>| word.is_some_and(|word| word.starts_with(char::is_lowercase));
    lowercase_runs.all(|run| run.len() <= MAX_LOWERCASE_NAME_WORDS)
        && !is_lowercase(words.first())
        && !is_lowercase(words.last())
}

/// Returns whether `line` is like "Human warrior 3 (Core Rulebook 12)" or "Male Dwarf Ranger 1".
fn is_class_line(line: &str) -> bool {
    let line = match line.rsplit_once(" (") {
        Some((before, _)) if line.ends_with(')') => before,
        _ => line,
    };
    let mut words = line.split_whitespace();
    let level = words.next_back().unwrap_or_default();
    let has_level = level.parse::<u8>().is_ok();
    let has_sex = line.starts_with("Male ") || line.starts_with("Female ");
    has_sex || (has_level && words.any(|word| word.starts_with(char::is_lowercase)))
}
