//! The distinct words of all names, and how a search term matches each of them.

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use super::typos::{Extent, is_within_edits};
use crate::library::plurals::list_singular_forms;
use crate::strings;

/// A shorter singular form, such as the "a" of "as", would match too many names.
const MIN_SINGULAR_FORM_BYTES: usize = 3;
const MIN_CHARS_FOR_ONE_EDIT: usize = 3;
const MIN_CHARS_FOR_TWO_EDITS: usize = 7;
/// With a typo, a shorter term would resemble the start of too many words.
const MIN_CHARS_FOR_PREFIX_EDITS: usize = 5;

/// The part of a word that a term matches, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum WordPart {
    Whole,
    Prefix,
    Substring,
}

/// How a term matches a word. The lower value is the better match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct WordMatch {
    pub edit_count: u8,
    pub part: WordPart,
}

/// The match of one term with each word of a [`Vocabulary`], by the word's id.
pub(super) type TermMatches = Vec<Option<WordMatch>>;

/// A set of words in the form of [`normalize_text`]. A word's index is its id.
#[derive(Debug, Default)]
pub(super) struct Vocabulary {
    words: IndexSet<Box<str>>,
    /// The characters of each word, which exclude most words from a comparison.
    character_masks: Vec<u64>,
}

impl Vocabulary {
    /// Returns the id of `word`, which is added if it is new.
    pub fn intern_word(&mut self, word: &str) -> usize {
        self.words.get_index_of(word).unwrap_or_else(|| {
            self.character_masks.push(compute_character_mask(word));
            self.words.insert_full(word.into()).0
        })
    }

    /// Finds the words that contain `term` or its singular.
    pub fn match_term(&self, term: &str) -> TermMatches {
        let mut matches = vec![None; self.words.len()];
        for form in list_search_forms(term) {
            self.improve_matches(&mut matches, &form, 0, |word| match_exactly(&form, word));
        }
        matches
    }

    /// Adds to `matches` the words that `term` or its singular may be a misspelling of.
    pub fn add_typo_matches(&self, term: &str, matches: &mut TermMatches) {
        // "Guard 13" is no misspelling of "Guard 12".
        if term.chars().all(char::is_numeric) {
            return;
        }
        for form in list_search_forms(term) {
            let char_count = form.chars().count();
            let max_edit_count = match char_count {
                MIN_CHARS_FOR_TWO_EDITS.. => 2,
                MIN_CHARS_FOR_ONE_EDIT.. => 1,
                _ => continue,
            };
            let extent = match char_count {
                MIN_CHARS_FOR_PREFIX_EDITS.. => Extent::Prefix,
                _ => Extent::WholeWord,
            };
            self.improve_matches(matches, &form, max_edit_count, |word| {
                match_with_edits(&form, word, max_edit_count, extent)
            });
        }
    }

    /// Calls `match_word` for each word that lacks at most `max_edit_count` characters of `term`.
    fn improve_matches(
        &self,
        matches: &mut TermMatches,
        term: &str,
        max_edit_count: u8,
        match_word: impl Fn(&str) -> Option<WordMatch>,
    ) {
        let term_mask = compute_character_mask(term);
        for (word_id, word_mask) in self.character_masks.iter().enumerate() {
            if (term_mask & !word_mask).count_ones() <= max_edit_count.into()
                && let Some(word_match) = match_word(&self.words[word_id])
                && matches[word_id].is_none_or(|old_match| word_match < old_match)
            {
                matches[word_id] = Some(word_match);
            }
        }
    }
}

/// Returns the words of `text` without case, accents and apostrophes, with single spaces between.
pub(super) fn normalize_text(text: &str) -> String {
    let mut normalized_text = String::with_capacity(text.len());
    for character in strings::fold_case(text).nfd() {
        match character {
            '\'' | '\u{300}'..='\u{36f}' => {}
            ',' | '.' | ':' | ';' | '(' | ')' | '[' | ']' | '"' | '/' | '-' | '–' | '—' | '\t'
            | ' ' => {
                if !normalized_text.is_empty() && !normalized_text.ends_with(' ') {
                    normalized_text.push(' ');
                }
            }
            // Unicode does not decompose these letters.
            'æ' => normalized_text.push_str("ae"),
            'œ' => normalized_text.push_str("oe"),
            'þ' => normalized_text.push_str("th"),
            'ø' => normalized_text.push('o'),
            'ł' => normalized_text.push('l'),
            'đ' | 'ð' => normalized_text.push('d'),
            'ı' => normalized_text.push('i'),
            _ => normalized_text.push(character),
        }
    }
    normalized_text.truncate(normalized_text.trim_end().len());
    normalized_text
}

/// Returns `term` and its possible singular forms.
fn list_search_forms(term: &str) -> Vec<String> {
    let mut forms = vec![term.to_owned()];
    forms.extend(list_singular_forms(term).filter(|form| form.len() >= MIN_SINGULAR_FORM_BYTES));
    forms
}

/// Sets one bit for each character. The 26 letters and the 10 digits all have different bits.
fn compute_character_mask(word: &str) -> u64 {
    let get_bit_index =
        |character: char| character.to_digit(36).unwrap_or(36 + character as u32 % 28);
    word.chars()
        .fold(0, |mask, character| mask | 1 << get_bit_index(character))
}

fn match_exactly(term: &str, word: &str) -> Option<WordMatch> {
    let part = match word.strip_prefix(term) {
        Some("") => WordPart::Whole,
        Some(_) => WordPart::Prefix,
        None if word.contains(term) => WordPart::Substring,
        None => return None,
    };
    Some(WordMatch {
        edit_count: 0,
        part,
    })
}

fn match_with_edits(
    term: &str,
    word: &str,
    max_edit_count: u8,
    extent: Extent,
) -> Option<WordMatch> {
    if !is_within_edits(term, word, max_edit_count, extent) {
        return None;
    }
    let edit_count =
        (1..=max_edit_count).find(|count| is_within_edits(term, word, *count, extent))?;
    let part = if is_within_edits(term, word, edit_count, Extent::WholeWord) {
        WordPart::Whole
    } else {
        WordPart::Prefix
    };
    Some(WordMatch { edit_count, part })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalized_text_has_no_accents_or_punctuation() {
        for (text, expected) in [
            ("Élodie", "elodie"),
            ("E\u{301}lodie", "elodie"),
            ("Golem, Flesh (old)", "golem flesh old"),
            ("Mal’gor", "malgor"),
            ("Will-o'-Wisp", "will o wisp"),
            ("Ægir Bjørn Weiß", "aegir bjorn weiss"),
            (" 50% 竜の子 ", "50% 竜の子"),
        ] {
            assert_eq!(normalize_text(text), expected);
        }
    }
}
