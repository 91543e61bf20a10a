//! Splits pasted text into stat blocks.
//!
//! Pasting loses and adds line breaks, so a block is located by an anchor: the `CR` of its heading
//! or, if it has no heading, its `Init`.

use super::labels::{
    LabelMatch, SEARCH_WINDOW_BYTES, ends_with_ignore_case, find_labels, get_prefix, get_suffix,
    starts_with_ignore_case,
};
use super::name_detection::{
    DetectedName, PrecedingContent, detect_name, strip_introduction, strip_preamble,
};
use crate::import::number_parser::{is_dash, parse_number};
use crate::import::pathfinder::fields::starts_with_ability_label;

/// The labels that can follow the challenge rating of a heading on the same line.
const LABELS_AFTER_RATING: [&str; 4] = ["mr", "xp", "source", "init"];

/// The text of one stat block.
pub(super) struct StatBlockText<'a> {
    pub name: DetectedName<'a>,
    /// The text from the end of the name to the name of the next block.
    pub body: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum AnchorKind {
    Heading,
    Initiative,
}

/// A label that may start a stat block.
struct Anchor<'a> {
    kind: AnchorKind,
    label: LabelMatch<'a>,
}

/// Finds the stat blocks in `text`, in order.
pub(super) fn find_stat_blocks(text: &str) -> Vec<StatBlockText<'_>> {
    let mut blocks: Vec<StatBlockText> = Vec::new();
    let mut body_offset = 0;
    let mut previous_offset = 0;
    let mut previous_kind = None;
    for Anchor { kind, label } in find_anchors(text) {
        let since_previous = label.before.get(previous_offset..).unwrap_or_default();
        let text_through_name = match kind {
            AnchorKind::Heading if since_previous.ends_with('\n') => {
                Some(strip_introduction(since_previous))
            }
            AnchorKind::Heading => Some(since_previous),
            // The first `Init` after a heading belongs to that heading's block.
            AnchorKind::Initiative if previous_kind == Some(AnchorKind::Heading) => None,
            AnchorKind::Initiative if is_block_initiative(since_previous, label.value) => {
                Some(strip_preamble(since_previous))
            }
            AnchorKind::Initiative => None,
        };
        if let Some(text_through_name) = text_through_name {
            let preceding_content = if blocks.is_empty() {
                PrecedingContent::Nothing
            } else {
                PrecedingContent::StatBlock
            };
            let name = detect_name(text_through_name, preceding_content);
            if let Some(previous_block) = blocks.last_mut() {
                let name_offset = text_through_name.rfind(name.text);
                let body_end = previous_offset + name_offset.unwrap_or(text_through_name.len());
                previous_block.body = text.get(body_offset..body_end).unwrap_or_default();
            }
            body_offset = previous_offset + text_through_name.len();
            let body = text.get(body_offset..).unwrap_or_default();
            blocks.push(StatBlockText { name, body });
        }
        previous_offset = label.before.len();
        previous_kind = Some(kind);
    }
    blocks
}

fn find_anchors(text: &str) -> Vec<Anchor<'_>> {
    let mut anchors = Vec::new();
    for label in find_labels(text, "cr") {
        if is_heading_rating(&label) {
            let kind = AnchorKind::Heading;
            anchors.push(Anchor { kind, label });
        }
    }
    for label in find_labels(text, "init") {
        if parse_number(label.value).is_ok() {
            let kind = AnchorKind::Initiative;
            anchors.push(Anchor { kind, label });
        }
    }
    anchors.sort_by_key(|anchor| anchor.label.before.len());
    anchors
}

/// Returns whether the `CR` at `label` ends a heading, unlike those in "summon (any one CR 9 or
/// lower)" and "Dire (CR 5)".
fn is_heading_rating(label: &LabelMatch) -> bool {
    let after_rating = label.value.trim_start_matches(is_rating_character);
    let rating = get_prefix(label.value, label.value.len() - after_rating.len());
    !rating.is_empty()
        && !rating.ends_with('.')
        && !continues_as_prose(after_rating)
        && !ends_inside_parentheses(label.before)
        && !is_subtraction(rating, after_rating)
        && !is_other_rating(label.before, after_rating)
}

/// Returns whether a rating starts a subtraction, as in "its CR – 2". A dash alone is no rating.
fn is_subtraction(rating: &str, after_rating: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    rating.starts_with(is_dash)
        && (rating.contains(is_digit) || after_rating.trim_start_matches(' ').starts_with(is_digit))
}

/// Returns whether a rating is that of a trap, "CR 2; Type mechanical", or of a whole kind of
/// dragon, "Base Statistics CR 3; Size Tiny".
fn is_other_rating(before: &str, after_rating: &str) -> bool {
    ends_with_ignore_case(before, "base statistics")
        || after_rating.starts_with("; Size")
        || after_rating.starts_with("; Type m")
}

fn is_rating_character(character: char) -> bool {
    character.is_ascii_digit() || is_dash(character) || "/⁄½⅓¼⅙⅛.".contains(character)
}

/// Returns whether the first line of `after_rating` continues a sentence.
fn continues_as_prose(after_rating: &str) -> bool {
    let next_text = after_rating.trim_start_matches(|character: char| {
        character != '\n' && (character.is_whitespace() || "*,;".contains(character))
    });
    next_text.starts_with(char::is_lowercase)
        && !LABELS_AFTER_RATING
            .iter()
            .any(|label| starts_with_ignore_case(next_text, label))
}

/// Returns whether the last line of `text` has an unclosed parenthesis.
fn ends_inside_parentheses(text: &str) -> bool {
    let window = get_suffix(text, SEARCH_WINDOW_BYTES);
    let last_line = window.rsplit('\n').next().unwrap_or_default();
    last_line.rfind('(') > last_line.rfind(')')
}

/// Returns whether the `Init` between `before` and `value` starts a block that has no heading,
/// rather than being mentioned in tactics or prose.
fn is_block_initiative(before: &str, value: &str) -> bool {
    let window_before = get_suffix(before, SEARCH_WINDOW_BYTES);
    if ends_inside_base_statistics(window_before) || ends_inside_ability(window_before) {
        return false;
    }
    let window_after = get_prefix(value, SEARCH_WINDOW_BYTES);
    let is_followed_by = |label| find_labels(window_after, label).next().is_some();
    let is_at_line_start = window_before
        .trim_end_matches([' ', '\t', '*'])
        .ends_with('\n');
    is_at_line_start || is_followed_by("ac") || is_followed_by("hp")
}

/// Returns whether the last line of `text` is an ability, which can list another form's numbers.
fn ends_inside_ability(text: &str) -> bool {
    let last_line = text.rsplit_once('\n').map(|(_, last_line)| last_line);
    last_line.is_some_and(starts_with_ability_label)
}

/// Returns whether `text` has a "Base Statistics" paragraph and no STATISTICS section after it.
fn ends_inside_base_statistics(text: &str) -> bool {
    let Some(base_statistics) = find_labels(text, "base statistics").last() else {
        return false;
    };
    !find_labels(base_statistics.value, "statistics")
        .any(|section| starts_with_ignore_case(section.value, "str"))
}
