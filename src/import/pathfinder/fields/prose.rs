//! Special abilities and descriptions, whose line breaks may be lost or added.

use std::iter;
use std::ops::Range;

use super::counters::{find_counter_label, find_use_limit, get_ability_name};
use super::field::Section;
use super::lists::{BracketedText, has_any_word, split_words};
use crate::creature::Paragraph;
use crate::import::raw_creature::RawCreature;
use crate::import::text::normalize_line;

/// The kinds of ability that are printed after a name, as in "Gaze (Su)".
const ABILITY_TAGS: [&str; 4] = ["Ex", "Su", "Sp", "Ps"];
const MAX_TAG_BYTES: usize = "Ex, Sp, or Su)".len();
const MAX_NAME_BYTES: usize = 100;
const SENTENCE_ENDS: [char; 6] = ['.', '!', '?', ':', '”', '"'];
/// Their full stops end no sentence.
const ABBREVIATIONS: [&str; 4] = ["vs", "ft", "lb", "lbs"];
/// The lengths of a line that a column of print has wrapped.
const WRAPPED_LINE_BYTES: Range<usize> = 40..110;
/// A limit in a sentence with one of these words is about a victim, an affliction or a formula.
const VICTIM_WORDS: [&str; 5] = ["affected", "frequency", "immune", "benefit", "minimum"];

/// Adds the special ability `label`, with a counter if the start of `text` limits its uses.
pub(in crate::import) fn add_special_ability(creature: &mut RawCreature, label: &str, text: &str) {
    let mut paragraph = Paragraph::new(label, text);
    let name = get_ability_name(BracketedText::new(label).before);
    if !name.is_empty() {
        let counter_label =
            find_counter_label(creature, name).or_else(|| add_stated_counter(creature, name, text));
        paragraph.counter_labels.extend(counter_label);
    }
    creature.add_paragraph(Section::SpecialAbilities.get_heading(), paragraph);
}

/// Adds lore, a paragraph for each line of `text`.
pub(in crate::import) fn add_description(creature: &mut RawCreature, text: &str) {
    for line in text.lines() {
        creature.add_paragraph(Section::Description.get_heading(), Paragraph::new("", line));
    }
}

fn add_stated_counter(creature: &mut RawCreature, name: &str, text: &str) -> Option<String> {
    // The limit of a breath weapon often ends its description.
    let statement = match find_sentence_ends(text).next() {
        Some(end) if !has_any_word(name, &["breath"]) => &text[..end],
        _ => text,
    };
    let found = find_use_limit(statement)?;
    let is_own_limit = has_any_word(statement, &["can", "may", "usable"])
        && !has_any_word(found.before, &VICTIM_WORDS)
        && !found.before.ends_with("more than ");
    let name = normalize_line(name);
    is_own_limit.then(|| creature.add_counter(found.limit.build_counter(&name)))?
}

/// Adds `text`, which has no label, under the heading of `section`.
pub(super) fn add_section_text(creature: &mut RawCreature, section: Section, text: &str) {
    let labels = match section {
        Section::SpecialAbilities => find_ability_labels(text),
        _ => Vec::new(),
    };
    let mut label = "";
    let mut text_start = 0;
    for range in labels.into_iter().chain(iter::once(text.len()..text.len())) {
        let body = text[text_start..range.start].trim_start_matches([':', ' ']);
        let mut paragraphs = unwrap_lines(body).into_iter();
        if !label.is_empty() {
            add_special_ability(creature, label, &paragraphs.next().unwrap_or_default());
        }
        for paragraph in paragraphs {
            creature.add_paragraph(section.get_heading(), Paragraph::new("", paragraph));
        }
        text_start = range.end;
        label = &text[range];
    }
}

/// Returns whether the line `line` starts with a label such as "Gaze (Su)".
pub(in crate::import) fn starts_with_ability_label(line: &str) -> bool {
    let labels = find_ability_labels(line);
    labels.first().is_some_and(|range| range.start == 0)
}

/// Finds labels such as "Gaze (Su)" at the starts of lines and sentences.
fn find_ability_labels(text: &str) -> Vec<Range<usize>> {
    let mut labels: Vec<Range<usize>> = Vec::new();
    for (offset, _) in text.match_indices('(') {
        let previous_end = labels.last().map_or(0, |range| range.end);
        if let Some(tag_length) = measure_tag(&text[offset..])
            && let Some(start) = find_name_start(&text[..offset])
            && start >= previous_end
        {
            labels.push(start..offset + tag_length);
        }
    }
    labels
}

/// Returns the length of the tag, such as "(Su)" or "(Ex or Su)", that starts `text`.
fn measure_tag(text: &str) -> Option<usize> {
    let window = &text[..text.floor_char_boundary(MAX_TAG_BYTES + 1)];
    let tag = &window[..=window.find(')')?];
    let mut words = split_words(tag);
    let is_tag = ABILITY_TAGS.contains(&words.next()?)
        && words.all(|word| ABILITY_TAGS.contains(&word) || word == "or" || word == "and");
    is_tag.then_some(tag.len())
}

/// Returns the offset of the capitalized name that ends `text`.
fn find_name_start(text: &str) -> Option<usize> {
    let window_start = text.ceil_char_boundary(text.len().saturating_sub(MAX_NAME_BYTES));
    let window = text[window_start..].trim_end();
    let line_start = window.rfind('\n').map(|offset| offset + 1);
    let start = line_start
        .max(find_sentence_ends(window).last())
        .or((window_start == 0).then_some(0))?;
    let name = window[start..].trim_start();
    let name_start = window_start + window.len() - name.len();
    name.starts_with(char::is_uppercase).then_some(name_start)
}

/// Finds the offset after each full stop that a further sentence follows.
fn find_sentence_ends(text: &str) -> impl Iterator<Item = usize> {
    let stop_offsets = text.match_indices('.').map(|(offset, _)| offset);
    let is_sentence_end = |offset: &usize| {
        let word = text[..*offset].rsplit([' ', '-', '.']).next();
        text[offset + 1..]
            .trim_start()
            .starts_with(char::is_uppercase)
            && !word.is_some_and(|word| ABBREVIATIONS.contains(&word))
    };
    stop_offsets
        .filter(is_sentence_end)
        .map(|offset| offset + 1)
}

/// Joins the lines of `text` that print has wrapped, and returns the paragraphs.
fn unwrap_lines(text: &str) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    let mut previous_line = "";
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let is_continuation = !previous_line.contains('|')
            && (line.starts_with(char::is_lowercase)
                || (WRAPPED_LINE_BYTES.contains(&previous_line.len())
                    && !previous_line.ends_with(SENTENCE_ENDS)));
        match paragraphs.last_mut() {
            Some(paragraph) if is_continuation => paragraph.extend([" ", line]),
            _ => paragraphs.push(line.into()),
        }
        previous_line = line;
    }
    paragraphs
}
