//! The line with a creature's alignment, size and type: `CE Huge dragon (fire)`.

use super::lists::{BracketedText, find_ignore_case, strip_prefix_ignore_case};
use crate::import::raw_creature::RawCreature;
use crate::rules::Ruleset;

pub(in crate::import) const SIZES: [&str; 9] = [
    "Fine",
    "Diminutive",
    "Tiny",
    "Small",
    "Medium",
    "Large",
    "Huge",
    "Gargantuan",
    "Colossal",
];
pub(in crate::import) const ALIGNMENTS: [&str; 10] =
    ["LG", "NG", "CG", "LN", "N", "NN", "CN", "LE", "NE", "CE"];
const CREATURE_TYPES: [&str; 13] = [
    "aberration",
    "animal",
    "construct",
    "dragon",
    "fey",
    "humanoid",
    "magical beast",
    "monstrous humanoid",
    "ooze",
    "outsider",
    "plant",
    "undead",
    "vermin",
];
/// The creature types that are traits of the same name.
const TRAIT_TYPES: [&str; 2] = ["construct", "undead"];
/// An alignment in words, such as "Any alignment (same as creator)", is at most this long.
const MAX_ALIGNMENT_BYTES: usize = 48;

/// Joins the parts of a subtitle. Each may be empty, and `subtypes` may be in brackets.
pub(in crate::import) fn format_subtitle(
    alignment: &str,
    size: &str,
    creature_type: &str,
    subtypes: &str,
) -> String {
    let mut subtitle = format!("{alignment} {size} {}", creature_type.to_lowercase());
    let subtypes = match BracketedText::new(subtypes) {
        parts if parts.before.is_empty() => parts.inside,
        _ => subtypes,
    };
    if !subtypes.is_empty() {
        subtitle += &format!(" ({subtypes})");
    }
    subtitle.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn apply_subtitle(creature: &mut RawCreature, text: &str, rules: &Ruleset) {
    creature.details.subtitle = text.into();
    // The earliest match is the type: a later one is a subtype, or the end of "monstrous humanoid".
    let matches = CREATURE_TYPES
        .into_iter()
        .filter_map(|name| Some((find_ignore_case(text, name)?, name)));
    if let Some((_, creature_type)) = matches.min() {
        creature.details.creature_type = Some(creature_type.into());
        if TRAIT_TYPES.contains(&creature_type) {
            creature.add_trait(creature_type, rules);
        }
    }
}

/// Returns the length of the subtitle that starts `text`, if it has an alignment.
pub(super) fn measure_subtitle(text: &str) -> Option<usize> {
    let mut rest = strip_alignment(text)?;
    if let Some(after_conjunction) = rest.strip_prefix("or ") {
        rest = strip_alignment(after_conjunction)?;
    }
    if rest.starts_with('(') {
        let window = &rest[..rest.floor_char_boundary(MAX_ALIGNMENT_BYTES)];
        rest = rest[window.find(')')? + 1..].trim_start();
    }
    Some(text.len() - strip_size_and_type(rest)?.len())
}

/// Like [`measure_subtitle`] for the start of a line, where the alignment can be words or absent.
pub(super) fn measure_subtitle_line(text: &str) -> Option<usize> {
    let size_offset = if text.starts_with("Any ") {
        let window = &text[..text.floor_char_boundary(MAX_ALIGNMENT_BYTES + "Gargantuan".len())];
        SIZES.iter().find_map(|size| window.find(size))?
    } else {
        0
    };
    let rest = strip_size_and_type(&text[size_offset..])?;
    let is_line_end = rest.is_empty() || rest.starts_with('\n');
    is_line_end.then_some(text.len() - rest.len())
}

fn strip_alignment(text: &str) -> Option<&str> {
    let mut alignments = ALIGNMENTS.iter();
    alignments.find_map(|alignment| strip_prefix_ignore_case(text, alignment)?.strip_prefix(' '))
}

/// Removes a size, a type and its subtypes from the start of `text`.
fn strip_size_and_type(text: &str) -> Option<&str> {
    let strip_any = |text, names: &[&str]| {
        let mut names = names.iter();
        names.find_map(|name| strip_prefix_ignore_case(text, name))
    };
    let after_size = strip_any(text, &SIZES)?.trim_start();
    let after_type = strip_any(after_size, &CREATURE_TYPES)?;
    let next_text = after_type.trim_start();
    let has_subtypes = next_text.starts_with('(');
    let after_subtypes = has_subtypes.then(|| BracketedText::new(next_text).after);
    // Nothing follows a bracket that is never closed, or that ends the text.
    match after_subtypes {
        Some("") if !next_text.ends_with(')') => Some(after_type),
        _ => Some(after_subtypes.unwrap_or(after_type)),
    }
}
