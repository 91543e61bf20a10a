//! Recognizes the title with which a trait or an action starts, such as "Keen Smell."

use super::lines::{Line, LineStyle};
use super::prose::is_title_case;
use crate::import::fifth_edition::fields::{has_attack_roll, is_spell_list};

const MAX_TITLE_BYTES: usize = 160;
/// The most words in a title that has only one capital, such as "Keen smell".
const MAX_SENTENCE_CASE_WORDS: usize = 3;
/// The most bytes after a title in which the attack roll of an action ends.
const MAX_ATTACK_ROLL_BYTES: usize = 50;
/// The words that start a short sentence, but no title in sentence case.
const SENTENCE_OPENERS: [&str; 12] = [
    "A", "An", "Each", "Half", "He", "If", "It", "Its", "She", "The", "They", "This",
];
/// The labels inside an action, which some sources print in bold.
const CLAUSE_ENDINGS: [&str; 9] = [
    "Hit",
    "Miss",
    "Failure",
    "Success",
    "Trigger",
    "Response",
    "Roll",
    "Weapon Attack",
    "Saving Throw",
];

/// A line that starts an ability.
pub(super) struct TitledText<'a> {
    pub title: &'a str,
    pub text: &'a str,
}

impl TitledText<'_> {
    pub fn starts_with_attack_roll(&self) -> bool {
        let end = self.text.floor_char_boundary(MAX_ATTACK_ROLL_BYTES);
        has_attack_roll(&self.text[..end])
    }
}

/// Splits `line` into a title and its text, if it starts with one.
pub(super) fn split_title(line: &Line) -> Option<TitledText<'_>> {
    if is_spell_list(&line.text) {
        return None;
    }
    let titled_text = match line.style {
        LineStyle::BoldStart { length } => split_bold_title(&line.text, length)?,
        _ => split_plain_title(line)?,
    };
    let title = titled_text.title;
    let is_clause = line.text[title.len()..].starts_with(':')
        && CLAUSE_ENDINGS.iter().any(|ending| title.ends_with(ending));
    (!is_clause).then_some(titled_text)
}

fn split_bold_title(text: &str, mut length: usize) -> Option<TitledText<'_>> {
    // The uses can follow the bold words, as in "**Parry** (3/Day)."
    if text.get(length..)?.starts_with(" (") {
        length = find_title_end(text).map_or(length, |end| end.max(length));
    }
    let (title, rest) = text.split_at_checked(length)?;
    (length <= MAX_TITLE_BYTES).then(|| TitledText {
        title: title.trim_end_matches(['.', ':']),
        text: rest.trim_start_matches(['.', ':', ' ']),
    })
}

fn split_plain_title(line: &Line) -> Option<TitledText<'_>> {
    let (title, rest) = line.text.split_at(find_title_end(&line.text)?);
    let titled_text = TitledText {
        title,
        text: rest.trim_start_matches(['.', ':', ' ']),
    };
    let name = title.split('(').next().unwrap_or_default();
    if !name.contains(char::is_alphabetic) || name.contains(',') {
        return None;
    }
    let is_title = if rest.starts_with(':') {
        let is_item = line.style == LineStyle::ListItem;
        is_title_case(title) && (is_item || titled_text.starts_with_attack_roll())
    } else {
        is_title_case(title) || (is_sentence_case(name) && !titled_text.text.is_empty())
    };
    is_title.then_some(titled_text)
}

fn is_sentence_case(name: &str) -> bool {
    let first_word = name.split(' ').next().unwrap_or_default();
    first_word.starts_with(char::is_uppercase)
        && !SENTENCE_OPENERS.contains(&first_word)
        && !name.contains(char::is_numeric)
        && name.split_whitespace().count() <= MAX_SENTENCE_CASE_WORDS
}

/// Returns the offset of the first full stop or colon outside parentheses, or the one after a "!".
fn find_title_end(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (index, byte) in text.bytes().enumerate().take(MAX_TITLE_BYTES) {
        match byte {
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b'.' | b':' if depth == 0 => return Some(index),
            b'!' | b'?' if depth == 0 => return Some(index + 1),
            _ => {}
        }
    }
    None
}
