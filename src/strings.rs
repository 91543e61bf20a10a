//! Comparing, suggesting, parsing and formatting the text that users type.

use std::fmt::Display;

use unicase::UniCase;

use crate::limits::{MAX_NAME_CHARS, MAX_NUMBER_MAGNITUDE};

const MAX_SUGGESTIONS: usize = 3;
/// A suggestion may differ by one edit for each this many characters.
const CHARS_PER_EDIT: usize = 3;
/// A shorter substring matches too many candidates to be a useful suggestion.
const MIN_OVERLAP_CHARS: usize = 3;
const MAX_LISTED_ITEMS: usize = 8;

/// Returns the form in which text is compared. It ignores case, and the kind of apostrophe or space.
pub fn fold_case(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let is_special_space = |character: char| character.is_whitespace() && !character.is_ascii();
    UniCase::new(text)
        .to_folded_case()
        .replace('’', "'")
        .replace(is_special_space, " ")
}

/// Whether two strings are equal after [`fold_case`].
pub fn equals_ignore_case(left: &str, right: &str) -> bool {
    if left.is_ascii() && right.is_ascii() {
        left.eq_ignore_ascii_case(right)
    } else {
        fold_case(left) == fold_case(right)
    }
}

/// Whether `character` can control a terminal, break a line or change the direction of text.
pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Finds the `candidates` that `input` may be a misspelling of, most similar first.
pub fn find_similar<'a>(
    input: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Vec<&'a str> {
    let input: String = fold_case(input).chars().take(MAX_NAME_CHARS).collect();
    let mut matches = Vec::new();
    for candidate in candidates {
        if let Some(distance) = measure_distance(&input, &fold_case(candidate)) {
            matches.push((distance, candidate));
        }
    }
    matches.sort_by_key(|(distance, _)| *distance);
    matches.dedup();
    matches
        .into_iter()
        .take(MAX_SUGGESTIONS)
        .map(|(_, candidate)| candidate)
        .collect()
}

/// Returns the distance between two case-folded strings, or `None` if they are not similar.
fn measure_distance(input: &str, candidate: &str) -> Option<usize> {
    let input_length = input.chars().count();
    let max_distance = (input_length / CHARS_PER_EDIT).max(1);
    let measure_edits = |text: &str| {
        // The difference in length is a lower bound, and much faster to compute.
        let length_difference = text.chars().count().abs_diff(input_length);
        if length_difference > max_distance {
            length_difference
        } else {
            strsim::osa_distance(input, text)
        }
    };
    let mut edit_distance = measure_edits(candidate);
    // Users omit a qualifier such as the one in "Reactionary (trait)".
    if let Some((unqualified, _)) = candidate.split_once(" (") {
        edit_distance = edit_distance.min(measure_edits(unqualified));
    }
    if edit_distance <= max_distance && edit_distance < input_length {
        return Some(edit_distance);
    }
    let overlaps = candidate.contains(input)
        || (candidate.len() >= MIN_OVERLAP_CHARS && input.starts_with(candidate));
    // An overlap ranks after every misspelling.
    (overlaps && input_length >= MIN_OVERLAP_CHARS).then_some(max_distance + 1)
}

/// Formats "; did you mean …?" for the end of a message. It is empty if no candidate is similar.
pub fn format_suggestions<'a>(
    input: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> String {
    let suggestions = find_similar(input, candidates);
    if suggestions.is_empty() {
        return String::new();
    }
    let quoted = suggestions
        .iter()
        .map(|suggestion| format!("`{suggestion}`"));
    format!("; did you mean {}?", format_list(quoted, "or"))
}

/// Formats "A, B and C". A long list ends in "and 5 more".
pub fn format_list<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let mut items = items.into_iter();
    let mut texts: Vec<String> = items
        .by_ref()
        .take(MAX_LISTED_ITEMS)
        .map(|item| item.to_string())
        .collect();
    let omitted_count = items.count();
    if omitted_count > 0 {
        texts.push(format!("{omitted_count} more"));
    }
    match texts.split_last() {
        None => String::new(),
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// Formats "1 round" or "2 rounds". `noun` must have a regular plural.
pub fn format_count(count: impl Into<i64>, noun: &str) -> String {
    match count.into() {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// Parses an integer within [`MAX_NUMBER_MAGNITUDE`]. Any kind of dash is a minus sign.
pub fn parse_integer(text: &str) -> Option<i32> {
    let number: i32 = text
        .trim()
        .replace(['−', '–', '—', '‑'], "-")
        .parse()
        .ok()?;
    (-MAX_NUMBER_MAGNITUDE..=MAX_NUMBER_MAGNITUDE)
        .contains(&number)
        .then_some(number)
}

/// A predicate for `skip_serializing_if`, so that default values are not saved.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comparison_ignores_case_and_apostrophe_style() {
        assert!(equals_ignore_case("ZOË", "zoë"));
        assert!(equals_ignore_case("Mal’gor", "MAL'GOR"));
        assert!(equals_ignore_case("Old\u{a0}Tom", "old tom"));
        assert!(!equals_ignore_case("Ana", "Anna"));
    }

    #[test]
    fn only_similar_candidates_are_suggested() {
        assert_eq!(find_similar("nxet", ["next", "end", "start"]), ["next"]);
        assert_eq!(find_similar("dexterity", ["dex", "init"]), ["dex"]);
        assert!(find_similar("banana", ["next", "end"]).is_empty());
    }

    #[test]
    fn long_lists_are_truncated() {
        assert_eq!(format_list(1..=1, "and"), "1");
        assert_eq!(format_list(1..=3, "or"), "1, 2 or 3");
        assert_eq!(format_list(1..=8, "and"), "1, 2, 3, 4, 5, 6, 7 and 8");
        assert_eq!(
            format_list(1..=10, "and"),
            "1, 2, 3, 4, 5, 6, 7, 8 and 2 more"
        );
    }

    #[test]
    fn integers_accept_any_dash_and_are_bounded() {
        assert_eq!(parse_integer("+2"), Some(2));
        assert_eq!(parse_integer("–1"), Some(-1));
        assert_eq!(parse_integer("1000001"), None);
    }
}
