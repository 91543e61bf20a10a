//! Finds where each stat block of a paste starts and ends.
//!
//! A block is recognized by its AC with hit points below it. Its name is found by searching
//! upwards from there, and never from the CR, which 2024 prints last.

use std::ops::Range;

use super::lines::{Line, LineStyle, split_label};
use super::prose::{ends_sentence, is_title_case};
use crate::import::fifth_edition::fields::{Field, Section, is_subtitle};
use crate::limits;

/// The most lines from the AC to the hit points, and from the subtitle to the AC.
const MAX_GAP_LINES: usize = 4;
/// The most lines of description between a Markdown heading and its stat block.
const MAX_INTRODUCTION_LINES: usize = 12;
/// The most lines below an AC in which the ability scores can start.
const MAX_HEADER_LINES: usize = 10;
/// Words in the AC line of Pathfinder's editions.
const FOREIGN_WORDS: [&str; 3] = ["touch ", "flat-footed", "Fort "];
/// The most headings of a book, such as a family's and a creature's, above one block's name.
const MAX_BOOK_HEADINGS: usize = 2;

pub(super) struct Block<'a> {
    pub line_number: usize,
    /// The line with the name; empty if there is none.
    pub title: &'a str,
    /// The description between the title and the subtitle.
    pub introduction: &'a [Line],
    pub subtitle: String,
    /// The header lines and the abilities.
    pub body: &'a [Line],
}

/// The indexes of the lines with which a block starts.
struct BlockStart {
    title_index: Option<usize>,
    subtitle_range: Range<usize>,
    armor_class_index: usize,
}

impl BlockStart {
    fn get_first_index(&self) -> usize {
        self.title_index.unwrap_or(self.subtitle_range.start)
    }
}

pub(super) fn find_blocks(lines: &[Line]) -> Vec<Block<'_>> {
    let mut starts: Vec<BlockStart> = Vec::new();
    for index in 0..lines.len() {
        let min_index = starts.last().map_or(0, |start| start.armor_class_index + 1);
        starts.extend(parse_block_start(lines, min_index, index));
    }
    let mut blocks = Vec::new();
    for (index, start) in starts.iter().enumerate() {
        let title_line = start.title_index.map(|index| &lines[index]);
        let body = match starts.get(index + 1).map(BlockStart::get_first_index) {
            Some(end) => trim_book_headings(&lines[start.subtitle_range.end..end], &lines[end]),
            None => &lines[start.subtitle_range.end..],
        };
        let subtitle_lines = lines[start.subtitle_range.clone()].iter();
        let introduction_start = start
            .title_index
            .map_or(start.subtitle_range.start, |index| index + 1);
        blocks.push(Block {
            line_number: lines[start.get_first_index()].number,
            title: title_line.map_or("", |line| &line.text),
            introduction: &lines[introduction_start..start.subtitle_range.start],
            subtitle: Vec::from_iter(subtitle_lines.map(|line| line.text.as_str())).join(" "),
            body: title_line.map_or(body, |line| trim_next_chapter(body, line)),
        });
    }
    blocks
}

/// Parses the block whose AC is `lines[index]`. Lines before `min_index` belong to earlier blocks.
fn parse_block_start(lines: &[Line], min_index: usize, index: usize) -> Option<BlockStart> {
    if !starts_header(&lines[index..]) {
        return None;
    }
    let search_start = min_index.max(index.saturating_sub(MAX_GAP_LINES));
    // An initiative or a CR can precede the AC.
    let field_lines = lines[search_start..index].iter().rev();
    let body_start = index
        - field_lines
            .take_while(|line| is_numeric_field(line))
            .count();
    let subtitle_start = (search_start..body_start)
        .rev()
        .take_while(|&index| !lines[index].is_heading() || index + 1 == body_start)
        .find(|&index| is_subtitle(&lines[index].text) && !has_name_role(lines, index));
    let subtitle_start =
        subtitle_start.or_else(|| find_unusual_subtitle(lines, search_start, body_start));
    let has_long_label = lines[index].text.to_lowercase().starts_with("armo");
    if subtitle_start.is_none() && !has_long_label && !has_score_labels(&lines[index..]) {
        return None;
    }
    let subtitle_range = subtitle_start.unwrap_or(body_start)..body_start;
    Some(BlockStart {
        title_index: find_title(lines, min_index..subtitle_range.start),
        subtitle_range,
        armor_class_index: index,
    })
}

/// Returns whether `lines[index]` is a name such as "Huge Giant Crab", with nothing above it.
fn has_name_role(lines: &[Line], index: usize) -> bool {
    (index == 0 || lines[index].is_heading()) && !lines[index].text.contains(',')
}

/// Finds a subtitle without a size, such as "Human fighter, lawful good", by its alignment.
fn find_unusual_subtitle(lines: &[Line], search_start: usize, body_start: usize) -> Option<usize> {
    const ALIGNMENT_ENDINGS: [&str; 5] = ["good", "neutral", "evil", "unaligned", "alignment"];
    let index = (search_start..body_start).next_back()?;
    let text = lines[index].text.to_lowercase();
    let is_aligned = ALIGNMENT_ENDINGS.iter().any(|word| text.ends_with(word));
    (is_aligned && text.contains(',') && index > search_start).then_some(index)
}

fn starts_header(lines: &[Line]) -> bool {
    let Some(first_line) = lines.first() else {
        return false;
    };
    let has_value = |index: usize, field: Field| {
        let labelled_text = split_label(&lines[index].text);
        let Some(text) = labelled_text.filter(|text| text.field == field) else {
            return false;
        };
        // A copy from a web page can have each value below its label.
        match (text.value, lines.get(index + 1)) {
            ("", Some(next_line)) => next_line.text.starts_with(char::is_numeric),
            (value, _) => value.starts_with(char::is_numeric) || field == Field::HitPoints,
        }
    };
    let mut following_indexes = 1..lines.len().min(MAX_GAP_LINES + 2);
    first_line.text.starts_with('A')
        && has_value(0, Field::ArmorClass)
        && !FOREIGN_WORDS
            .iter()
            .any(|word| first_line.text.contains(word))
        && (following_indexes
            .any(|index| lines[index].text.starts_with('H') && has_value(index, Field::HitPoints))
            || [" HP ", " Hit Points "]
                .iter()
                .any(|label| first_line.text.contains(label)))
}

fn is_numeric_field(line: &Line) -> bool {
    split_label(&line.text).is_some_and(|text| {
        let is_numeric = text.value.contains(char::is_numeric);
        is_numeric && matches!(text.field, Field::Initiative | Field::Challenge)
    })
}

fn has_score_labels(lines: &[Line]) -> bool {
    let mut header_lines = lines.iter().take(MAX_HEADER_LINES);
    header_lines.any(|line| line.text.contains("STR") || line.text.contains("Initiative +"))
}

/// Finds the name in `range`: its last line, or the Markdown heading above a description.
fn find_title(lines: &[Line], range: Range<usize>) -> Option<usize> {
    let is_name = |index: &usize| {
        let text = &lines[*index].text;
        Section::from_heading(text).is_none()
            && !split_label(text).is_some_and(|text| text.value.contains(char::is_numeric))
    };
    let last_index = range.clone().next_back()?;
    let last_text = &lines[last_index].text;
    let is_prose = last_text.chars().count() > limits::MAX_NAME_CHARS
        || (last_text.ends_with('.') && !is_title_case(last_text));
    if !is_prose {
        return Some(last_index).filter(is_name);
    }
    let mut earlier_indexes = range.rev().take(MAX_INTRODUCTION_LINES);
    let heading_index = earlier_indexes.find(|&index| lines[index].is_heading());
    heading_index.filter(is_name)
}

/// Removes the unmarked headings that a book prints above `next_title`.
fn trim_book_headings<'a>(mut body: &'a [Line], next_title: &Line) -> &'a [Line] {
    for _ in 0..MAX_BOOK_HEADINGS {
        let [.., previous_line, last_line] = body else {
            break;
        };
        let is_heading = is_title_case(&last_line.text)
            && !ends_sentence(&last_line.text)
            && !last_line.text.contains(char::is_numeric)
            && split_label(&last_line.text).is_none()
            && ends_sentence(&previous_line.text);
        if !is_heading && last_line.text != next_title.text {
            break;
        }
        body = &body[..body.len() - 1];
    }
    body
}

/// Cuts `body` at the first heading that is no section and is not below that of `title_line`.
fn trim_next_chapter<'a>(body: &'a [Line], title_line: &Line) -> &'a [Line] {
    let LineStyle::Heading { level: title_level } = title_line.style else {
        return body;
    };
    let starts_chapter = |line: &Line| {
        matches!(line.style, LineStyle::Heading { level } if level <= title_level)
            && Section::from_heading(&line.text).is_none()
    };
    &body[..body.iter().position(starts_chapter).unwrap_or(body.len())]
}
