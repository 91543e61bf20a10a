//! Tells the name of an ability from its text, once pasting has lost the bold type.

const MAX_NAME_WORDS: usize = 7;
/// The lower-case words inside a name. A line that ends with one is continued by the next.
const LINKING_WORDS: [&str; 15] = [
    "a", "an", "and", "by", "for", "from", "in", "into", "its", "of", "or", "plus", "the", "to",
    "with",
];
/// The capitalized words that start the text of an ability, and never its name.
const TEXT_OPENERS: [&str; 27] = [
    "A",
    "After",
    "An",
    "Any",
    "As",
    "At",
    "DC",
    "Each",
    "Effect",
    "Frequency",
    "If",
    "It",
    "Its",
    "On",
    "Once",
    "Requirement",
    "Requirements",
    "Saving",
    "The",
    "These",
    "They",
    "This",
    "Trigger",
    "When",
    "Whenever",
    "While",
    "You",
];
/// The labels of the parts of one ability.
const PART_LABELS: [&str; 12] = [
    "Critical Success",
    "Critical Failure",
    "Success",
    "Failure",
    "Stage",
    "Onset",
    "Maximum Duration",
    "Damage",
    "Cantrips",
    "Constant (",
    "Effect",
    "Heightened",
];

/// Returns whether `line` goes on with the ability above it, as "Success …" does.
pub(super) fn is_ability_part(line: &str) -> bool {
    PART_LABELS.iter().any(|label| line.starts_with(label))
}

/// Returns whether `text`, which follows capitalized words, starts as the text of an ability does.
pub(super) fn is_ability_start(text: &str) -> bool {
    let first_word = text.split(' ').next().unwrap_or_default();
    text.starts_with(['[', '(']) || TEXT_OPENERS.contains(&first_word)
}

/// Returns whether `line` stops in the middle of a list, a phrase or parentheses.
pub(super) fn is_unfinished(line: &str) -> bool {
    let last_word = line.rsplit(' ').next().unwrap_or_default();
    line.ends_with([',', ';'])
        || LINKING_WORDS.contains(&last_word)
        || line.rfind('(') > line.rfind(')')
}

/// Splits `line` into the name of an ability and its text; `None` if it starts with a sentence.
pub(super) fn split_ability(line: &str) -> Option<(&str, &str)> {
    let mut name_length = 0;
    // The name without its last capitalized word, which may be the subject of the first sentence.
    let mut shorter_length = 0;
    let mut offset = 0;
    for (word_index, word) in line.split(' ').enumerate() {
        let is_capitalized = word.starts_with(char::is_uppercase);
        let starts_text = TEXT_OPENERS.contains(&word) || !word.starts_with(char::is_alphabetic);
        if starts_text {
            break;
        }
        let is_link = word_index > 0 && LINKING_WORDS.contains(&word);
        if word_index > MAX_NAME_WORDS
            || word.ends_with(['.', ',', ';'])
            || !(is_capitalized || is_link)
        {
            name_length = if is_capitalized {
                name_length
            } else {
                shorter_length
            };
            break;
        }
        if is_capitalized {
            shorter_length = name_length;
            name_length = offset + word.len();
        }
        offset += word.len() + 1;
    }
    let (name, text) = line.split_at_checked(name_length)?;
    (!name.is_empty()).then(|| (name.trim_end_matches(':'), text.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn name_ends_where_the_text_starts() {
        let cases = [
            ("Deep Breath The heron can dive.", Some("Deep Breath")),
            (
                "Call of the Reeds [two-actions] It sings.",
                Some("Call of the Reeds"),
            ),
            ("Mud Spit (acid) DC 17", Some("Mud Spit")),
            ("Sneak Attack Orla deals more damage.", Some("Sneak Attack")),
            (
                "Primal Innate Spells DC 17; 1st heal",
                Some("Primal Innate Spells"),
            ),
            ("Wader", Some("Wader")),
            ("Strike against a creature.", None),
            ("The heron wades.", None),
            ("Reflex. It then falls.", None),
        ];
        for (line, expected) in cases {
            assert_eq!(
                split_ability(line).map(|(name, _)| name),
                expected,
                "{line}"
            );
        }
    }
}
