//! Splits the text of a stat block at its labels and headings.
//!
//! Line breaks may be lost or added, and label words also occur in values ("Iron Will", "+2 Dex").
//! So a label counts once, outside brackets, before a value of its kind, and either where a line
//! starts or where print order expects it.

use super::field::{Field, SPELL_NOTE_LABELS, Section};
use super::labels::{
    LabelMatch, ValueKind, WINDOW_BYTES, get_window, is_label_like, list_label_matches,
    strip_spell_list_label, trim_value_start,
};
use super::lists::{strip_prefix_ignore_case, trim_separators, update_depth};
use super::prose::starts_with_ability_label;
use super::subtitle::{measure_subtitle, measure_subtitle_line};

const MIN_SENTENCE_WORDS: usize = 4;

const HEADINGS: [(&str, Section); 9] = [
    ("Defense", Section::Defense),
    ("Defence", Section::Defense),
    ("Offense", Section::Offense),
    ("Offence", Section::Offense),
    ("Tactics", Section::Tactics),
    ("Statistics", Section::Statistics),
    ("Ecology", Section::Ecology),
    ("Special Abilities", Section::SpecialAbilities),
    ("Description", Section::Description),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SegmentKind {
    Field(Field),
    /// Text without a label.
    Text(Section),
}

impl SegmentKind {
    fn get_section(self) -> Section {
        match self {
            Self::Field(field) => field.get_section(),
            Self::Text(section) => section,
        }
    }
}

/// A label or a heading, and the text up to the next one.
#[derive(Debug, Clone, Copy)]
pub(super) struct Segment<'a> {
    pub kind: SegmentKind,
    pub label: &'a str,
    pub text: &'a str,
}

/// What precedes a word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    LineStart,
    AfterSemicolon,
    /// Includes the start of a line that continues a list.
    InsideLine,
}

/// Splits the text of `first` into the part that belongs to its label, and further segments.
///
/// The text must be normalized: single spaces, and no blank lines.
pub(super) fn split_segments(first: Segment<'_>) -> Vec<Segment<'_>> {
    let mut splitter = Splitter {
        current: first,
        segments: Vec::new(),
        seen_kinds: vec![first.kind],
        depth: 0,
    };
    let text = first.text;
    let mut offset = 0;
    while let Some(character) = text[offset..].chars().next() {
        let (before, rest) = text.split_at(offset);
        let is_value_start = rest.len() == splitter.current.text.len();
        // A value that its caller has labelled does not start with another label.
        let is_labelled = offset == 0 && matches!(first.kind, SegmentKind::Field(_));
        if character.is_alphabetic()
            && !is_labelled
            && (is_value_start || is_word_start(before, rest))
            && let Some(next) = splitter.match_segment(get_position(before), rest)
        {
            splitter.start_segment(next, rest);
            offset = text.len() - next.text.len();
            if next.text.len() < rest.len() {
                continue;
            }
        }
        splitter.depth = update_depth(splitter.depth, character);
        offset += character.len_utf8();
    }
    splitter.start_segment(first, "");
    splitter.segments
}

struct Splitter<'a> {
    /// The segment that is being read. Its text extends to the end of the input.
    current: Segment<'a>,
    segments: Vec<Segment<'a>>,
    seen_kinds: Vec<SegmentKind>,
    /// The number of brackets that are open in `current`.
    depth: usize,
}

impl<'a> Splitter<'a> {
    /// Ends the current segment in front of `rest`, and continues with `next`.
    fn start_segment(&mut self, next: Segment<'a>, rest: &str) {
        let text = self.current.text;
        let text = trim_separators(&text[..text.len() - rest.len()]);
        self.segments.push(Segment {
            text,
            ..self.current
        });
        // Unlabelled prose does not use up the heading of its section.
        let is_implicit = matches!(next.kind, SegmentKind::Text(_)) && next.label.is_empty();
        if !is_implicit && !self.seen_kinds.contains(&next.kind) {
            self.seen_kinds.push(next.kind);
        }
        self.current = next;
        self.depth = 0;
    }

    fn get_section(&self) -> Section {
        self.current.kind.get_section()
    }

    /// Returns the segment that starts `text`, if one does.
    fn match_segment(&self, position: Position, text: &'a str) -> Option<Segment<'a>> {
        if let Some(heading) = self.match_heading(position, text) {
            return Some(heading);
        }
        // A whole block can be in brackets, and a bracket can be left unclosed.
        let is_nested = self.depth > 0
            && position != Position::LineStart
            && self.current.kind != SegmentKind::Text(Section::Introduction);
        if is_nested || self.get_section() >= Section::SpecialAbilities {
            return None;
        }
        self.match_field(position, text)
            .or_else(|| self.match_spell_list(position, text))
            .or_else(|| self.match_spell_note(position, text))
            .or_else(|| self.match_subtitle(position, text))
            .or_else(|| self.match_prose(position, text))
    }

    fn match_heading(&self, position: Position, text: &'a str) -> Option<Segment<'a>> {
        let (section, rest) = HEADINGS.iter().find_map(|(heading, section)| {
            Some((*section, strip_prefix_ignore_case(text, heading)?))
        })?;
        let segment = build_segment(SegmentKind::Text(section), text, rest);
        if self.seen_kinds.contains(&segment.kind) || rest.starts_with(char::is_lowercase) {
            return None;
        }
        let after_colon = rest.trim_start_matches(':');
        let is_whole_line = position == Position::LineStart
            && (after_colon.is_empty() || after_colon.starts_with('\n'));
        let precedes_own_label = || {
            let mut labels = list_label_matches(segment.text);
            labels.any(|label| label.field.get_section() == section)
        };
        let is_expected = section > self.get_section()
            || self.get_section() == Section::SpecialAbilities && section == Section::Ecology;
        let is_run_on_heading = is_expected
            && text.starts_with(char::is_uppercase)
            && (!segment.label.contains(char::is_lowercase)
                || section == Section::SpecialAbilities
                || precedes_own_label());
        (is_whole_line || is_run_on_heading).then_some(segment)
    }

    fn match_field(&self, position: Position, text: &'a str) -> Option<Segment<'a>> {
        let label = list_label_matches(text).next()?;
        let kind = SegmentKind::Field(label.field);
        let segment = build_segment(kind, text, label.rest);
        let is_accepted = !self.seen_kinds.contains(&kind)
            && match (self.get_section(), label.field.get_section()) {
                (Section::Tactics, Section::Tactics) => is_label_like(text, label.rest),
                // "Base Statistics" repeats labels with the numbers that apply without spells.
                (Section::Tactics, _) => {
                    position == Position::LineStart && is_score_line(label.field, text)
                }
                _ => self.is_expected(&label, position, text),
            };
        is_accepted.then_some(segment)
    }

    fn is_expected(&self, label: &LabelMatch<'_>, position: Position, text: &str) -> bool {
        let is_in_order = match self.current.kind {
            SegmentKind::Field(current_field) => label.field > current_field,
            SegmentKind::Text(section) => label.field.get_section() >= section,
        };
        let is_in_section = label.field.get_section() == self.get_section();
        // "Morale" and "Treasure" are also words in the names of abilities.
        let is_near =
            label.field.get_section() != Section::Tactics || self.get_section() == Section::Offense;
        match (label.value_kind, position) {
            (ValueKind::Number | ValueKind::Score, _) => true,
            _ if !is_label_like(text, label.rest) => false,
            (_, Position::LineStart) => true,
            (ValueKind::Line, _) => false,
            (_, Position::AfterSemicolon) => is_in_order || is_in_section,
            (_, Position::InsideLine) => is_in_order && is_near,
        }
    }

    fn match_spell_list(&self, position: Position, text: &'a str) -> Option<Segment<'a>> {
        let rest = strip_spell_list_label(text)?;
        let segment = build_segment(SegmentKind::Field(Field::SpellList), text, rest);
        // The feat Quicken Spell-Like Ability is followed by brackets too, but by no caster level.
        let is_accepted = match self.get_section() {
            Section::Tactics => false,
            section if section <= Section::Offense && position == Position::LineStart => true,
            _ => segment.text.starts_with("(CL"),
        };
        is_accepted.then_some(segment)
    }

    fn match_spell_note(&self, position: Position, text: &'a str) -> Option<Segment<'a>> {
        let follows_spells = matches!(
            self.current.kind,
            SegmentKind::Field(Field::SpellList | Field::SpellNote)
        );
        if !follows_spells || position == Position::InsideLine {
            return None;
        }
        let mut labels = SPELL_NOTE_LABELS.iter();
        let rest = labels.find_map(|label| {
            let rest = text.strip_prefix(label)?;
            rest.starts_with([' ', ':']).then_some(rest)
        })?;
        Some(build_segment(
            SegmentKind::Field(Field::SpellNote),
            text,
            rest,
        ))
    }

    fn match_subtitle(&self, position: Position, text: &'a str) -> Option<Segment<'a>> {
        let kind = SegmentKind::Field(Field::Subtitle);
        if self.get_section() != Section::Introduction || self.seen_kinds.contains(&kind) {
            return None;
        }
        let window = get_window(text);
        let is_subtitle = measure_subtitle(window).is_some()
            || (position == Position::LineStart && measure_subtitle_line(window).is_some());
        is_subtitle.then(|| build_segment(kind, text, text))
    }

    /// Matches the abilities or the lore that follow the last list without a heading.
    fn match_prose(&self, position: Position, text: &'a str) -> Option<Segment<'a>> {
        let is_value_start = matches!(self.current.kind, SegmentKind::Field(_))
            && text.len() == self.current.text.len();
        if position != Position::LineStart
            || self.get_section() < Section::Statistics
            || self.current.kind == SegmentKind::Field(Field::Boon)
            || is_value_start
        {
            return None;
        }
        let window = get_window(text);
        let section = if starts_with_ability_label(window.lines().next()?) {
            Section::SpecialAbilities
        } else if is_prose(window) {
            Section::Description
        } else {
            return None;
        };
        Some(build_segment(SegmentKind::Text(section), text, text))
    }
}

/// Returns whether `text`, which starts with the label of `field`, is the line of all six scores.
fn is_score_line(field: Field, text: &str) -> bool {
    let line = get_window(text).lines().next().unwrap_or_default();
    field == Field::Strength && line.contains("Wis")
}

/// Returns whether `window` starts a sentence, rather than continuing a list.
fn is_prose(window: &str) -> bool {
    let first_line = window.lines().next().unwrap_or_default();
    let is_plain_word = |word: &&str| word.chars().all(char::is_lowercase);
    let plain_word_count = first_line.split(' ').filter(is_plain_word).count();
    let is_last_word = |word: &str| {
        let stem = word.strip_suffix(['.', '!', '?']).unwrap_or_default();
        stem.len() > "lbs".len() && stem.ends_with(char::is_alphabetic)
    };
    let is_unlabelled = |line: &&str| {
        let mut labels = list_label_matches(line);
        !labels.any(|label| is_label_like(line, label.rest))
    };
    let lines = window.lines().take_while(is_unlabelled);
    let has_sentence_end = first_line.len() == WINDOW_BYTES
        || lines.flat_map(|line| line.split(' ')).any(is_last_word);
    window.starts_with(char::is_uppercase)
        && plain_word_count + 1 >= MIN_SENTENCE_WORDS
        && has_sentence_end
}

/// Builds the segment whose label is the part of `text` in front of `rest`.
fn build_segment<'a>(kind: SegmentKind, text: &'a str, rest: &'a str) -> Segment<'a> {
    Segment {
        kind,
        label: &text[..text.len() - rest.len()],
        text: trim_value_start(rest),
    }
}

fn get_position(before: &str) -> Position {
    match before.strip_suffix('\n') {
        Some(previous_lines) if previous_lines.ends_with(',') => Position::InsideLine,
        Some(_) => Position::LineStart,
        None if before.is_empty() => Position::LineStart,
        None if before.trim_end().ends_with(';') => Position::AfterSemicolon,
        None => Position::InsideLine,
    }
}

/// A lost line break joins two words: "oozeInit", "TACTICSBase".
fn is_word_start(before: &str, text: &str) -> bool {
    !before.ends_with(char::is_alphabetic)
        || (text.starts_with(char::is_uppercase)
            && (before.ends_with(char::is_lowercase)
                || text.chars().nth(1).is_some_and(char::is_lowercase)))
}
