//! Parses damage types, and the values of `dr=`, `resist=`, `vulnerable=` and `regeneration=`.
//!
//! The parsers also accept the spelling of a printed stat block, such as `5 (acid or fire)`.

use super::values::parse_number;
use crate::creature::{DamageAdjustment, DamageReduction, DamageType, Regeneration};
use crate::encounter::{Refusal, return_error};
use crate::{limits, strings};

const LIST_SEPARATORS: [char; 2] = [',', ';'];
const CONJUNCTIONS: [&str; 3] = ["and", "&", "or"];
/// The spellings of a damage reduction that nothing bypasses.
const NO_BYPASS: [&str; 7] = ["", "-", "--", "–", "—", "−", "none"];

/// Parses one type, such as `cold iron` or `+1`.
pub(super) fn parse_damage_type(subject: &str, text: &str) -> Result<DamageType, Refusal> {
    if text.chars().count() > limits::MAX_NAME_CHARS {
        return_error!(
            Limit,
            "a type of damage has at most {} characters",
            limits::MAX_NAME_CHARS
        );
    }
    let damage_type = DamageType::new(text);
    let name = damage_type.as_str();
    let is_enhancement_bonus = name.starts_with('+') && strings::parse_integer(name).is_some();
    // A separator or a conjunction would split the name when it is saved and parsed again.
    let is_valid = name.starts_with(char::is_alphabetic)
        && name
            .chars()
            .all(|character| !character.is_ascii_punctuation() || character == '\'')
        && name
            .split(' ')
            .all(|word| !CONJUNCTIONS.contains(&word) && strings::parse_integer(word).is_none());
    if !is_valid && !is_enhancement_bonus {
        return_error!(
            BadValue,
            "{subject} takes a type of damage such as fire, not `{}`",
            text.trim()
        );
    }
    Ok(damage_type)
}

/// Parses one or more types, such as `acid, cold and fire`.
pub(crate) fn parse_damage_types(subject: &str, text: &str) -> Result<Vec<DamageType>, Refusal> {
    split_list(text)
        .iter()
        .map(|item| parse_damage_type(subject, item))
        .collect()
}

/// Splits `text` at commas, semicolons and conjunctions. The result has at least one item.
fn split_list(text: &str) -> Vec<String> {
    let mut items = Vec::new();
    for part in strings::fold_case(text).split(LIST_SEPARATORS) {
        let words: Vec<&str> = part.split_whitespace().collect();
        for item_words in words.split(|word| CONJUNCTIONS.contains(word)) {
            if !item_words.is_empty() {
                items.push(item_words.join(" "));
            }
        }
    }
    if items.is_empty() {
        items.push(text.into());
    }
    items
}

/// Parses one or more of `TYPE`, `TYPE:N` and `TYPE N`.
pub(crate) fn parse_adjustments(
    subject: &str,
    text: &str,
) -> Result<Vec<DamageAdjustment>, Refusal> {
    split_list(text)
        .iter()
        .map(|item| parse_adjustment(subject, item))
        .collect()
}

fn parse_adjustment(subject: &str, text: &str) -> Result<DamageAdjustment, Refusal> {
    let parts = text.split_once(':').or_else(|| {
        let (name, last_word) = text.rsplit_once(' ')?;
        strings::parse_integer(last_word).map(|_| (name, last_word))
    });
    let (name, points) = match parts {
        Some((name, points)) => (name, Some(parse_number(subject, points)?)),
        None => (text, None),
    };
    Ok(DamageAdjustment {
        damage_type: parse_damage_type(subject, name)?,
        points,
    })
}

/// Parses one or more reductions, such as `10/magic and silver; 5/-`.
pub(crate) fn parse_reductions(text: &str) -> Result<Vec<DamageReduction>, Refusal> {
    let mut reduction_texts: Vec<String> = Vec::new();
    for part in text.split(LIST_SEPARATORS).map(str::trim) {
        let starts_reduction = part.starts_with(|character: char| character.is_ascii_digit());
        match reduction_texts.last_mut() {
            _ if part.is_empty() => {}
            Some(previous_text) if !starts_reduction => previous_text.extend([",", part]),
            _ => reduction_texts.push(part.into()),
        }
    }
    reduction_texts
        .iter()
        .map(|text| parse_reduction(text))
        .collect()
}

fn parse_reduction(text: &str) -> Result<DamageReduction, Refusal> {
    let (points, bypass_text) = text.split_once('/').unwrap_or((text, ""));
    let Some(points) = strings::parse_integer(points) else {
        return_error!(
            BadValue,
            "`dr` takes N/BYPASS, such as \"10/magic and silver\" or 5/-, not `{text}`"
        )
    };
    let bypasses = parse_bypasses(&strings::fold_case(bypass_text.trim()))?;
    Ok(DamageReduction { points, bypasses })
}

/// `and` binds more tightly than `or`. A comma stands for the conjunction that ends its list.
fn parse_bypasses(text: &str) -> Result<Vec<Vec<DamageType>>, Refusal> {
    if NO_BYPASS.contains(&text) {
        return Ok(Vec::new());
    }
    let spaced_text = text.replace(',', " , ");
    let words: Vec<&str> = spaced_text.split_whitespace().collect();
    let has_and = words.iter().any(|word| matches!(*word, "and" | "&"));
    if words.contains(&",") && words.contains(&"or") == has_and {
        return_error!(
            BadValue,
            "`dr` needs `and` or `or` between the types of `{text}`"
        );
    }
    let mut bypasses = Vec::new();
    for alternative in words.split(|word| *word == "or" || (*word == "," && !has_and)) {
        if !alternative.is_empty() {
            bypasses.push(parse_damage_types("`dr`", &alternative.join(" "))?);
        }
    }
    Ok(bypasses)
}

/// Parses `N`, `N:TYPE,TYPE` or `N (TYPE or TYPE)`.
pub(super) fn parse_regeneration(text: &str) -> Result<Regeneration, Refusal> {
    const SUBJECT: &str = "`regeneration`";
    let folded_text = crate::strings::fold_case(text);
    let mortal_text = folded_text.strip_suffix(Regeneration::MORTAL_SUFFIX);
    let text = mortal_text.unwrap_or(text);
    let (points, type_text) = text.split_once([':', '/', '(', ' ']).unwrap_or((text, ""));
    let type_text = type_text.trim_matches([':', '/', '(', ')', ' ']);
    let mut regeneration = Regeneration {
        points: parse_number(SUBJECT, points)?,
        suspended_by: Vec::new(),
        is_mortal: mortal_text.is_some(),
    };
    if !type_text.is_empty() {
        regeneration.suspended_by = parse_damage_types(SUBJECT, type_text)?;
    }
    Ok(regeneration)
}
