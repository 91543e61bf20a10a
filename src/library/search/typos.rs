//! A bounded edit distance. It allocates nothing, because it runs on every word of the library.

/// How much of a word a search term must resemble.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    WholeWord,
    Prefix,
}

/// Returns whether at most `edit_count` insertions, deletions, substitutions and swaps of adjacent
/// characters turn `term` into the `extent` of `word`.
pub(super) fn is_within_edits(term: &str, word: &str, edit_count: u8, extent: Extent) -> bool {
    let (term, word) = strip_common_prefix(term, word);
    if term.is_empty() && (word.is_empty() || extent == Extent::Prefix) {
        return true;
    }
    let Some(remaining_count) = edit_count.checked_sub(1) else {
        return false;
    };
    let is_similar = |term, word| is_within_edits(term, word, remaining_count, extent);
    let (term_character, term_rest) = split_first_character(term);
    let (word_character, word_rest) = split_first_character(word);
    if is_similar(term_rest, word_rest)
        || is_similar(term_rest, word)
        || is_similar(term, word_rest)
    {
        return true;
    }
    let (next_term_character, term_rest) = split_first_character(term_rest);
    let (next_word_character, word_rest) = split_first_character(word_rest);
    term_character == next_word_character
        && word_character == next_term_character
        && is_similar(term_rest, word_rest)
}

fn strip_common_prefix<'a>(term: &'a str, word: &'a str) -> (&'a str, &'a str) {
    let pairs = term.chars().zip(word.chars());
    let equal_pairs = pairs.take_while(|(left, right)| left == right);
    let prefix_length: usize = equal_pairs.map(|(character, _)| character.len_utf8()).sum();
    (&term[prefix_length..], &word[prefix_length..])
}

fn split_first_character(text: &str) -> (Option<char>, &str) {
    let mut characters = text.chars();
    (characters.next(), characters.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn result_equals_the_reference_distance_for_all_short_words() {
        let mut words = vec![String::new()];
        for index in 0..40 {
            words.extend(['a', 'é', '竜'].map(|character| format!("{}{character}", words[index])));
        }
        for term in &words {
            for word in &words {
                let distance = strsim::osa_distance(term, word);
                for edit_count in 0..=2 {
                    let actual = is_within_edits(term, word, edit_count, Extent::WholeWord);
                    assert_eq!(actual, distance <= edit_count.into(), "{term} {word}");
                }
            }
        }
    }

    #[test]
    fn prefix_ignores_the_rest_of_the_word() {
        assert!(is_within_edits("skelt", "skeleton", 1, Extent::Prefix));
        assert!(!is_within_edits("skelt", "skeleton", 2, Extent::WholeWord));
    }
}
