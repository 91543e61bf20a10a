//! Parses the table of ability scores, whichever way its cells fall into lines.

use std::collections::VecDeque;

use crate::import::fifth_edition::fields::{
    ABILITY_KEYS, CreatureBuilder, calculate_modifier, find_ability_index,
};
use crate::import::number_parser::is_dash;
use crate::strings;

const COLUMN_HEADINGS: [&str; 5] = ["mod", "modifier", "save", "score", "ability"];
/// The most cells in one line: six times a name, a score, a modifier and a save, with headings.
const MAX_CELLS_PER_LINE: usize = 48;

#[derive(Clone, Copy)]
pub(super) enum Cell {
    /// An index in [`ABILITY_KEYS`].
    Ability(usize),
    Unsigned(i32),
    Signed(i32),
}

/// Splits `text` into cells, without those in parentheses. Returns `None` if it has other words.
pub(super) fn parse_score_line(text: &str) -> Option<Vec<Cell>> {
    let is_sign = |character: char| character == '+' || is_dash(character);
    let mut cells = Vec::new();
    let mut is_enclosed = false;
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let after_first = &rest[first.len_utf8()..];
        let after_token = if first.is_alphabetic() {
            after_first.trim_start_matches(char::is_alphabetic)
        } else if is_sign(first) || first.is_ascii_digit() {
            after_first.trim_start_matches(char::is_numeric)
        } else {
            is_enclosed = first == '(' || (is_enclosed && first != ')');
            after_first
        };
        let token = &rest[..rest.len() - after_token.len()];
        if let Some(index) = find_ability_index(token) {
            cells.push(Cell::Ability(index));
        } else if first.is_alphabetic() && !COLUMN_HEADINGS.contains(&&*token.to_lowercase()) {
            return None;
        } else if let Some(number) = strings::parse_integer(token).filter(|_| !is_enclosed) {
            let build_cell = if is_sign(first) {
                Cell::Signed
            } else {
                Cell::Unsigned
            };
            cells.push(build_cell(number));
        }
        if cells.len() > MAX_CELLS_PER_LINE {
            return None;
        }
        rest = after_token;
    }
    Some(cells)
}

/// One ability's score, and the numbers between it and the next score.
struct ScoreEntry {
    key: &'static str,
    score: i32,
    trailing_numbers: Vec<i32>,
}

/// Sets the scores in `cells`, and the saves if there is a column for them.
pub(super) fn apply_scores(builder: &mut CreatureBuilder, cells: &[Cell]) {
    let mut pending_keys = VecDeque::new();
    let mut entries: Vec<ScoreEntry> = Vec::new();
    for &cell in cells {
        if let Cell::Unsigned(score) = cell
            && let Some(key) = pending_keys.pop_front()
        {
            entries.push(ScoreEntry {
                key,
                score,
                trailing_numbers: Vec::new(),
            });
            continue;
        }
        match (cell, entries.last_mut()) {
            (Cell::Ability(index), _) => pending_keys.push_back(ABILITY_KEYS[index]),
            (Cell::Unsigned(number) | Cell::Signed(number), Some(entry)) => {
                entry.trailing_numbers.push(number);
            }
            _ => {}
        }
    }
    // With a cell missing, the others could be assigned to the wrong abilities.
    if !pending_keys.is_empty() || entries.len() > ABILITY_KEYS.len() {
        return builder.add_warning("its ability scores cannot be matched with their names");
    }
    distribute_rows(&mut entries);
    for entry in entries {
        builder.set_score(entry.key, entry.score);
        match entry.trailing_numbers[..] {
            [modifier, save] if modifier == calculate_modifier(entry.score) => {
                builder.set_save(entry.key, save);
            }
            [_, _, ..] => {
                let ability = entry.key.to_uppercase();
                builder.add_warning(format!("its {ability} modifier does not fit the score"));
            }
            _ => {}
        }
    }
}

/// Assigns a row of modifiers and a row of saves below the scores to their abilities.
fn distribute_rows(entries: &mut [ScoreEntry]) {
    let entry_count = entries.len();
    let Some(last_entry) = entries.last_mut().filter(|_| entry_count > 1) else {
        return;
    };
    if ![entry_count, 2 * entry_count].contains(&last_entry.trailing_numbers.len()) {
        return;
    }
    let numbers = std::mem::take(&mut last_entry.trailing_numbers);
    for row in numbers.chunks(entry_count) {
        for (entry, number) in entries.iter_mut().zip(row) {
            entry.trailing_numbers.push(*number);
        }
    }
}
