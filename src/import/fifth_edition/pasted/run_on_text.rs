//! Restores the line breaks of stat blocks that were copied as one line.

use super::prose::is_minor_word;
use crate::import::fifth_edition::fields::{is_spell_list, is_subtitle};
use crate::import::text::normalize_line;

/// The words that start a line of the header or a section, with those that contain others first.
const LINE_STARTS: [&str; 32] = [
    "Armor Class",
    "AC",
    "Hit Points",
    "HP",
    "Speed",
    "MOD",
    "Mod",
    "STR",
    "Str",
    "Saving Throws",
    "Skills",
    "Damage Vulnerabilities",
    "Damage Resistances",
    "Damage Immunities",
    "Condition Immunities",
    "Vulnerabilities",
    "Resistances",
    "Immunities",
    "Gear",
    "Senses",
    "Languages",
    "Challenge",
    "CR",
    "Traits",
    "Bonus Actions",
    "Legendary Actions",
    "Actions",
    "Reactions",
    "BONUS ACTIONS",
    "LEGENDARY ACTIONS",
    "ACTIONS",
    "REACTIONS",
];
const ARMOR_CLASS_LABELS: [&str; 2] = ["Armor Class ", "AC "];
const HIT_POINT_LABELS: [&str; 2] = ["Hit Points ", "HP "];
/// The most bytes between a block's AC and its hit points. The same limit applies to its subtitle.
const MAX_GAP_BYTES: usize = 100;

/// Breaks `line` into the lines of its stat blocks. Returns it unchanged if it holds none.
pub(super) fn insert_line_breaks(line: String) -> String {
    if !line.contains(" Speed ") {
        return line;
    }
    let mut word_starts = line.match_indices(' ').map(|(index, _)| index + 1);
    if !word_starts.any(|index| starts_header(&line[index..])) {
        return line;
    }
    let line = normalize_line(&line);
    let mut breaker = LineBreaker::default();
    let mut offset = 0;
    while offset < line.len() {
        offset += breaker.copy_next_words(&line[offset..]);
    }
    breaker.output
}

#[derive(Default)]
struct LineBreaker {
    output: String,
    /// Header labels are ordinary words elsewhere, as "Speed" and "Hit Points" are in 2024.
    is_in_header: bool,
    /// Whether the current line is the CR, which ends the header.
    is_in_rating: bool,
    is_in_spell_list: bool,
}

impl LineBreaker {
    /// Copies the label or the word that `rest` starts with, and returns its length.
    fn copy_next_words(&mut self, rest: &str) -> usize {
        if starts_header(rest) {
            self.break_before_subtitle();
            self.is_in_header = true;
        }
        let label = LINE_STARTS.into_iter().find(|label| {
            let after_label = rest.strip_prefix(label);
            // "Str" starts the scores, but not the saves.
            after_label.is_some_and(|text| text.starts_with(' ') && !text.starts_with(" +"))
        });
        let is_heading =
            |label: &str| label.to_lowercase().ends_with("ctions") || label == "Traits";
        match label {
            Some(heading) if is_heading(heading) && !self.output.ends_with("take ") => {
                self.output.extend(["\n", heading, "\n"]);
                self.is_in_header = false;
                heading.len()
            }
            Some(label) if self.is_in_header => {
                self.output.extend(["\n", label]);
                self.is_in_rating = matches!(label, "Challenge" | "CR");
                label.len()
            }
            _ => self.copy_word(rest),
        }
    }

    fn copy_word(&mut self, rest: &str) -> usize {
        let word = rest.split_inclusive(' ').next().unwrap_or(rest);
        let next_words = &rest[word.len()..];
        let follows_bonus_label = self.output.ends_with("Proficiency Bonus ");
        self.break_around_spell_list(rest);
        self.output.push_str(word);
        let ends_rating = self.is_in_rating && (word.ends_with(") ") || follows_bonus_label);
        if ends_rating && !next_words.starts_with("Proficiency Bonus") {
            (self.is_in_header, self.is_in_rating) = (false, false);
            self.output.push('\n');
        } else if !self.is_in_header && word.ends_with(". ") {
            // A title is then at the start of its line, and the text after it on the next.
            self.output.push('\n');
            self.is_in_spell_list = false;
        }
        word.len()
    }

    /// A spell list has no full stop, so its end shows only by the capital of the next title.
    fn break_around_spell_list(&mut self, rest: &str) {
        let heading = rest[..rest.floor_char_boundary(MAX_GAP_BYTES)]
            .split_inclusive(':')
            .next();
        let previous_word = self
            .output
            .trim_end()
            .rsplit([' ', '\n'])
            .next()
            .unwrap_or_default();
        let follows_spell = self.is_in_spell_list
            && previous_word
                .ends_with(|character: char| character.is_lowercase() || character == ')')
            && !previous_word.starts_with(char::is_uppercase)
            && !is_minor_word(previous_word);
        if heading.is_some_and(is_spell_list) && !rest.starts_with(char::is_lowercase) {
            self.is_in_spell_list = true;
            self.output.push('\n');
        } else if follows_spell && rest.starts_with(char::is_uppercase) {
            self.is_in_spell_list = false;
            self.output.push('\n');
        }
    }

    fn break_before_subtitle(&mut self) {
        let window_start = self.output.len().saturating_sub(MAX_GAP_BYTES);
        let window_start = self.output.floor_char_boundary(window_start);
        let window = &self.output[window_start..];
        let mut word_starts = window.rmatch_indices(' ').map(|(index, _)| index + 1);
        // Of "Medium or Small Humanoid", the second size does not start the subtitle.
        let subtitle_start = word_starts.find(|&index| {
            let leading_text = &window[..index];
            let is_continued = leading_text.ends_with(" or ") || leading_text.ends_with(" of ");
            is_subtitle(&window[index..]) && !is_continued
        });
        if let Some(index) = subtitle_start {
            self.output.insert(window_start + index, '\n');
        }
    }
}

/// Returns whether `text` starts with an AC that hit points follow.
fn starts_header(text: &str) -> bool {
    let starts_with_value = |text: &str, labels: [&str; 2]| {
        let value = labels.iter().find_map(|label| text.strip_prefix(label));
        value.is_some_and(|value| value.starts_with(|character: char| character.is_ascii_digit()))
    };
    let window = &text[..text.floor_char_boundary(MAX_GAP_BYTES)];
    let mut word_starts = window.match_indices(' ').map(|(index, _)| index + 1);
    starts_with_value(text, ARMOR_CLASS_LABELS)
        && word_starts.any(|index| starts_with_value(&text[index..], HIT_POINT_LABELS))
}
