//! Parses a list of spells or spell-like abilities into a paragraph for each of its rows.

use winnow::ascii::{Caseless, alpha1, digit1, space0};
use winnow::combinator::{alt, opt, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_till};

use super::counters::{add_listed_counters, find_use_limit};
use super::field::Section;
use super::lists::{BracketedText, find_ignore_case, split_items, trim_separators, update_depth};
use crate::creature::Paragraph;
use crate::import::number_parser::{is_dash, parse_number};
use crate::import::raw_creature::RawCreature;
use crate::import::text::{format_ordinal, normalize_line};

const CONCENTRATION_KEY: &str = "concentration";
const MAX_REMARK_CHARS: usize = 40;

/// A frequency or a spell level, and its spells.
struct Row<'a> {
    /// Such as "3/day" or "2nd (7/day)". Empty for the text in front of the first row.
    label: &'a str,
    text: &'a str,
}

/// Applies `text`, the spell list called `label`, whose line breaks may be lost or added.
pub(super) fn apply_spell_list(creature: &mut RawCreature, label: &str, text: &str) {
    for row in split_rows(text) {
        let row_text = normalize_line(trim_separators(row.text));
        let mut paragraph = Paragraph::new(row.label, row_text.as_str());
        if row.label.is_empty() {
            paragraph.label = label.into();
            apply_concentration(creature, &row_text);
            // Hero Lab prints "darkness (1/day)" in place of rows.
            let list = match BracketedText::new(&row_text) {
                caster_level if caster_level.before.is_empty() => caster_level.after,
                _ => &row_text,
            };
            paragraph.counter_labels = add_listed_counters(creature, list);
        } else {
            paragraph.counter_labels = add_row_counters(creature, row.label, &row_text);
        }
        creature.add_paragraph(Section::Offense.get_heading(), paragraph);
    }
}

fn split_rows(text: &str) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    let mut label = "";
    let mut row_start = 0;
    let mut depth = 0;
    let mut previous = '\n';
    for (offset, character) in text.char_indices() {
        // A lost line break joins words, so a label can start after any character but a digit.
        let can_start_row = offset >= row_start
            && (depth == 0 || previous == '\n')
            && !previous.is_ascii_digit()
            && (character.is_ascii_digit() || "AaCc".contains(character));
        let mut rest = &text[offset..];
        let label_result = match previous {
            _ if !can_start_row => Err(EmptyError),
            '\n' => alt((parse_row_start, parse_undashed_row_start)).parse_next(&mut rest),
            _ => parse_row_start(&mut rest),
        };
        if let Ok(next_label) = label_result {
            let text_before = &text[row_start..offset];
            rows.push(Row {
                label,
                text: text_before,
            });
            label = next_label;
            row_start = text.len() - rest.len();
            depth = 0;
        }
        depth = update_depth(depth, character);
        previous = character;
    }
    let text = &text[row_start..];
    rows.push(Row { label, text });
    rows
}

/// Parses a label and the dash after it, and returns the label.
fn parse_row_start<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    let rate = (digit1, opt((' ', alpha1)), '/', space0, alpha1).take();
    let frequency = alt((Caseless("at will"), Caseless("constant"), rate, parse_level));
    let dash = (
        space0,
        one_of(|character| is_dash(character) || character == ':'),
    );
    let label = terminated((frequency, opt(parse_remark)).take(), dash).parse_next(input)?;
    // "4th-level spells" and "1-2 imps" are inside a row.
    if input.starts_with("level ") || input.starts_with(|next: char| next.is_ascii_digit()) {
        return Err(EmptyError);
    }
    Ok(label)
}

/// Parses the "1 (3/day)" of Hero Lab's older text.
fn parse_undashed_row_start<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    let remark =
        parse_remark.verify(|remark: &str| remark.contains("/day") || remark.contains("will"));
    (parse_level, remark).take().parse_next(input)
}

fn parse_level<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    let suffix = alt(("st", "nd", "rd", "th"));
    (one_of('0'..='9'), opt(suffix)).take().parse_next(input)
}

fn parse_remark<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    let content = take_till(1..=MAX_REMARK_CHARS, ')');
    (space0, '(', content, ')').take().parse_next(input)
}

/// Adds the counters of the row `label`: one for each spell-like ability, or one for a spell level.
fn add_row_counters(creature: &mut RawCreature, label: &str, text: &str) -> Vec<String> {
    let Some(found) = find_use_limit(label) else {
        return Vec::new();
    };
    let level = BracketedText::new(found.before).before;
    if !level.is_empty() {
        let level = level.parse::<u8>().map_or(level.into(), format_ordinal);
        let counter = found.limit.build_counter(&format!("{level}-level spells"));
        return creature.add_counter(counter).into_iter().collect();
    }
    let names = split_items(text).map(|item| BracketedText::new(item).before);
    names
        .filter_map(|name| creature.add_counter(found.limit.build_counter(name)))
        .collect()
}

/// Sets the concentration bonus from "(CL 7th; concentration +9)". Of several, the highest is kept.
fn apply_concentration(creature: &mut RawCreature, text: &str) {
    if let Some(offset) = find_ignore_case(text, CONCENTRATION_KEY)
        && let Ok(bonus) = parse_number(&text[offset + CONCENTRATION_KEY.len()..])
        && creature.stat_block.get_stat(CONCENTRATION_KEY) < Some(bonus)
    {
        creature.set_stat_value(CONCENTRATION_KEY, bonus);
    }
}
