//! Parses the lines between a block's subtitle and its first ability.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::lines::{LabelledText, Line, split_label};
use super::scores::{Cell, apply_scores, parse_score_line};
use super::titles::split_title;
use crate::import::fifth_edition::fields::{CreatureBuilder, Field, Section, is_subtitle};
use crate::import::record_error::RecordError;

/// The labels that can follow another field on its line.
const INLINE_LABELS: [&str; 5] = [
    " Initiative",
    " HP",
    " Hit Points",
    " Speed",
    " Proficiency Bonus",
];
/// A header is never longer, even with each cell of the scores on a line of its own.
const MAX_HEADER_LINES: usize = 120;

#[derive(Default)]
struct Header<'a> {
    values: BTreeMap<Field, String>,
    repeated_fields: Vec<Field>,
    /// The field that the next line can continue.
    open_field: Option<Field>,
    score_cells: Vec<Cell>,
    unlabelled_lines: Vec<&'a str>,
}

/// Applies the header that `body` starts with, and returns the lines after it.
pub(super) fn apply_header<'a>(
    builder: &mut CreatureBuilder,
    body: &'a [Line],
) -> Result<&'a [Line], RecordError> {
    let (header_lines, ability_lines) = body.split_at(measure_header(body));
    let mut header = Header::default();
    for line in header_lines {
        header.add_line(line);
    }
    apply_scores(builder, &header.score_cells);
    for (field, value) in &header.values {
        builder.apply_field(*field, value.trim_end_matches([',', ';']))?;
    }
    for text in header.unlabelled_lines {
        builder.add_ability(Section::Description, "", text);
    }
    for field in header.repeated_fields {
        let label = field.get_label();
        builder.add_warning(format!("it states its {label} twice; the first is used"));
    }
    Ok(ability_lines)
}

/// Counts the lines up to the last field or score in front of the abilities, and what wraps from it.
fn measure_header(body: &[Line]) -> usize {
    let mut line_count = 0;
    for (index, line) in body.iter().enumerate().take(MAX_HEADER_LINES) {
        let previous_line = index.checked_sub(1).map(|index| &body[index]);
        let is_wrapped = index == line_count
            && previous_line.is_some_and(|previous| is_continuation(previous, line));
        if Section::from_heading(&line.text).is_some() {
            break;
        } else if parse_field(line).is_some() || parse_score_line(&line.text).is_some() {
            line_count = index + 1;
        } else if split_title(line).is_some_and(|ability| !is_wrapped || !ability.text.is_empty()) {
            break;
        } else if is_wrapped {
            line_count = index + 1;
        }
    }
    line_count
}

fn is_continuation(previous_line: &Line, line: &Line) -> bool {
    let lacks_value = split_label(&previous_line.text).is_some_and(|text| text.value.is_empty());
    let is_open =
        previous_line.text.ends_with([',', ';']) || !line.text.starts_with(char::is_uppercase);
    lacks_value || (is_open && !line.starts_paragraph)
}

/// An ability such as "Speed Burst. The hare dashes" starts with a label too.
fn parse_field(line: &Line) -> Option<LabelledText<'_>> {
    let labelled_text = split_label(&line.text)?;
    let is_ability = split_title(line).is_some_and(|ability| {
        let is_label = Field::from_label(ability.title).is_some();
        !is_label && !ability.text.is_empty() && !ability.title.contains(char::is_numeric)
    });
    let is_wrapped_word = line.text.starts_with(char::is_lowercase);
    (!is_ability && !is_wrapped_word).then_some(labelled_text)
}

impl<'a> Header<'a> {
    fn add_line(&mut self, line: &'a Line) {
        if let Some(labelled_text) = parse_field(line) {
            return self.add_fields(labelled_text);
        }
        let open_value = self
            .open_field
            .and_then(|field| self.values.get_mut(&field));
        let is_incomplete = open_value
            .as_ref()
            .is_some_and(|value| is_incomplete(value, &line.text));
        match (parse_score_line(&line.text), open_value) {
            (Some(cells), _) if !is_incomplete => {
                self.score_cells.extend(cells);
                self.open_field = None;
            }
            (_, Some(value)) if line.text.ends_with(" XP") => value.extend(["; ", &line.text]),
            (_, Some(value)) if !is_subtitle(&line.text) => value.extend([" ", &line.text]),
            _ => self.unlabelled_lines.push(&line.text),
        }
    }

    /// Adds `labelled_text`, and the fields that follow it on its line.
    fn add_fields(&mut self, labelled_text: LabelledText<'_>) {
        let LabelledText {
            mut field,
            mut value,
        } = labelled_text;
        for _ in INLINE_LABELS {
            let inline_starts = INLINE_LABELS.iter().filter_map(|label| value.find(label));
            let Some(start) = inline_starts.min() else {
                break;
            };
            // The number is on the next line if the value is empty.
            let is_numeric = |text: &LabelledText| {
                text.value.is_empty() || text.value.contains(char::is_numeric)
            };
            let Some(next_text) = split_label(&value[start + 1..]).filter(is_numeric) else {
                break;
            };
            self.add_field(field, &value[..start]);
            LabelledText { field, value } = next_text;
        }
        self.add_field(field, value);
    }

    fn add_field(&mut self, field: Field, value: &str) {
        if let Entry::Vacant(entry) = self.values.entry(field) {
            entry.insert(value.into());
            self.open_field = Some(field);
        } else {
            self.repeated_fields.push(field);
            self.open_field = None;
        }
    }
}

/// Returns whether `next_line`, which has only numbers and abilities, completes `value`.
fn is_incomplete(value: &str, next_line: &str) -> bool {
    let is_number = !next_line.contains(char::is_alphabetic);
    let has_saves = value.ends_with(',') && next_line.contains('+');
    is_number || has_saves
}
