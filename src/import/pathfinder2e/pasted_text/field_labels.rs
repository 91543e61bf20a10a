//! Recognizes the lines that start a field, in any letter case.

use crate::import::number_parser::is_dash;
use crate::import::pathfinder2e::fields::Field;
use crate::import::text::strip_label;

const SPEED_KINDS: [&str; 4] = ["fly", "swim", "climb", "burrow"];

/// What must follow a label, so that a wrapped line of prose is not taken for a field.
#[derive(Clone, Copy)]
enum ValueShape {
    Any,
    Bonus,
    Number,
    Speed,
    Strike,
}

/// In print order.
const LABELS: [(&str, Field, ValueShape); 18] = [
    ("Source", Field::Source, ValueShape::Any),
    ("Perception", Field::Perception, ValueShape::Bonus),
    ("Stealth", Field::Stealth, ValueShape::Bonus),
    ("Languages", Field::Languages, ValueShape::Any),
    ("Skills", Field::Skills, ValueShape::Any),
    ("Skill", Field::Skills, ValueShape::Strike),
    ("Str", Field::Attributes, ValueShape::Bonus),
    ("Items", Field::Items, ValueShape::Any),
    ("AC", Field::ArmorClass, ValueShape::Number),
    ("Fort", Field::Saves, ValueShape::Bonus),
    ("HP", Field::HitPoints, ValueShape::Number),
    ("Hardness", Field::Defences, ValueShape::Number),
    ("Immunities", Field::Defences, ValueShape::Any),
    ("Weaknesses", Field::Defences, ValueShape::Any),
    ("Resistances", Field::Defences, ValueShape::Any),
    ("Speed", Field::Speed, ValueShape::Speed),
    ("Melee", Field::Melee, ValueShape::Strike),
    ("Ranged", Field::Ranged, ValueShape::Strike),
];

/// The part of a line in which a Strike has its bonus.
const STRIKE_PREFIX_CHARS: usize = 70;

/// The start of a line that has the label of a field.
pub(super) struct FieldStart<'a> {
    pub field: Field,
    /// The text to apply to `field`.
    pub text: &'a str,
}

/// Returns the field that `line` starts.
pub(super) fn find_field(line: &str) -> Option<FieldStart<'_>> {
    LABELS.iter().find_map(|&(label, field, shape)| {
        let value = strip_label(line, label).filter(|value| has_shape(value, shape))?;
        let includes_label = matches!(field, Field::Attributes | Field::Saves | Field::Defences);
        let text = if includes_label { line } else { value };
        Some(FieldStart { field, text })
    })
}

fn has_shape(value: &str, shape: ValueShape) -> bool {
    let starts_with_digit = |text: &str| text.starts_with(|digit: char| digit.is_ascii_digit());
    match shape {
        ValueShape::Any => true,
        ValueShape::Bonus => value
            .strip_prefix(|sign| sign == '+' || is_dash(sign))
            .is_some_and(starts_with_digit),
        ValueShape::Number => starts_with_digit(value),
        ValueShape::Speed => {
            starts_with_digit(value)
                || SPEED_KINDS
                    .iter()
                    .any(|kind| strip_label(value, kind).is_some())
        }
        ValueShape::Strike => {
            let has_bonus = value
                .chars()
                .take(STRIKE_PREFIX_CHARS)
                .any(|character| character == '+');
            let is_prose = ["Strike", "Strikes", "attack", "attacks"]
                .iter()
                .any(|word| strip_label(value, word).is_some());
            value.starts_with('[') || (has_bonus && !is_prose)
        }
    }
}
