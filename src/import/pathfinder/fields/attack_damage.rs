//! Parses what is printed in brackets after an attack: `1d6+5/19–20 plus 1d6 fire and grab`.

use std::mem;

use winnow::ascii::{digit1, space0};
use winnow::combinator::{alt, eof, opt, peek, preceded, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::one_of;

use super::damage_types::{TYPE_SUFFIXES, find_damage_type};
use super::lists::{is_any_of, split_phrases, split_words};
use super::tokens::{parse_terms, starts_with_dice};
use crate::creature::{Attack, CriticalRange, DamagePart, DamageType};
use crate::dice::Amount;
use crate::import::number_parser::is_dash;
use crate::limits;
use crate::rules::Ruleset;

/// After an amount, these words show that it is not lost hit points.
#[rustfmt::skip]
const OTHER_UNITS: [&str; 20] = [
    "str", "dex", "con", "int", "wis", "cha",
    "strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma",
    "ability", "bleed", "level", "levels", "round", "rounds", "minute", "minutes",
];
/// A word that can precede the type or the unit of an amount, as in "2 points of Str".
const FILLER_WORDS: [&str; 3] = ["point", "points", "of"];
const MAX_PRINTED_MULTIPLIER: i32 = 6;

/// One part of a critical range.
#[derive(Clone, Copy)]
enum CriticalPart {
    MinFace(i32),
    Multiplier(i32),
}

/// An amount with its types, and the text after them.
struct DamagePhrase<'a> {
    /// Has at least one term.
    terms: Vec<String>,
    types: Vec<DamageType>,
    remainder: &'a str,
}

/// Sets the damage, the critical range and the rider of `attack` from `text`.
pub(super) fn apply_damage_text(attack: &mut Attack, text: &str, rules: &Ruleset) {
    let text = extract_critical_range(text, &mut attack.critical);
    let mut riders = Vec::new();
    for (index, phrase) in split_phrases(&text, &["plus", "and"]).iter().enumerate() {
        if let Ok(CriticalPart::MinFace(face @ ..20)) = parse_critical_part.parse(phrase) {
            attack.critical.min_face = face;
            continue;
        }
        let rider = match parse_damage_phrase(phrase, rules) {
            Some(damage) if index == 0 => set_main_damage(attack, damage),
            // With further words, such as "vs. undead", the damage depends on a circumstance.
            Some(damage) if damage.remainder.is_empty() => add_extra_damage(attack, damage),
            _ => None,
        };
        let rider = rider.unwrap_or(phrase).trim_start_matches("+ ");
        riders.push(rider.replace(':', ""));
    }
    riders.retain(|rider| rider.contains(char::is_alphabetic));
    attack.rider = riders.join(", ");
    if attack.rider.chars().count() > limits::MAX_NAME_CHARS {
        attack.rider = "see text".into();
    }
}

/// Returns `text` without its critical range, which is stored in `range`.
///
/// The second damage of a double weapon, which also follows a slash, is removed too.
fn extract_critical_range(text: &str, range: &mut CriticalRange) -> String {
    let mut segments = text.split('/');
    let mut output = segments.next().unwrap_or_default().to_owned();
    for (index, segment) in segments.enumerate() {
        let mut rest = segment.trim_start();
        match parse_critical_part.parse_peek(rest) {
            Ok((after_part, part)) => {
                match part {
                    CriticalPart::MinFace(face) => range.min_face = face,
                    CriticalPart::Multiplier(multiplier) => range.multiplier = multiplier,
                }
                output.extend([" ", after_part]);
            }
            Err(_) if starts_with_dice(rest) && parse_terms(&mut rest).is_ok() => {
                output.push_str(rest);
            }
            Err(_) if index == 0 && starts_with_dice(&output) && !output.contains(' ') => {
                output.extend([", ", rest]);
            }
            Err(_) => output.extend(["/", segment]),
        }
    }
    output
}

fn parse_critical_part(input: &mut &str) -> Result<CriticalPart, EmptyError> {
    let parse_integer = |input: &mut &str| digit1.parse_to::<i32>().parse_next(input);
    let is_multiplier = |number: &i32| (2..=MAX_PRINTED_MULTIPLIER).contains(number);
    let times_sign = (one_of(['x', 'X', '×']), space0);
    let last_face = (space0, one_of(is_dash), space0, "20");
    let face_range = terminated(parse_integer, last_face).verify(|face| (2..=20).contains(face));
    // A copy from a PDF can lose the multiplication sign.
    let bare_multiplier = terminated(parse_integer, peek(alt((eof, " ")))).verify(is_multiplier);
    let part = alt((
        // "x19-20" is a common slip.
        preceded(opt('x'), face_range).map(CriticalPart::MinFace),
        preceded(times_sign, parse_integer).map(CriticalPart::Multiplier),
        "20".value(CriticalPart::MinFace(20)),
        bare_multiplier.map(CriticalPart::Multiplier),
    ));
    terminated(part, opt('*')).parse_next(input)
}

/// Returns `None` unless `phrase` starts with an amount of hit point damage.
fn parse_damage_phrase<'a>(phrase: &'a str, rules: &Ruleset) -> Option<DamagePhrase<'a>> {
    let mut remainder = phrase;
    let terms = parse_terms(&mut remainder).ok()?;
    let mut units = split_words(remainder).filter(|word| !is_any_of(word, &FILLER_WORDS));
    let is_other_unit = match units.next() {
        Some(word) if word.eq_ignore_ascii_case("negative") => {
            units.next().is_some_and(|word| word.starts_with("level"))
        }
        word => word.is_some_and(|word| is_any_of(word, &OTHER_UNITS)),
    };
    if is_other_unit {
        return None;
    }
    let mut types = Vec::new();
    remainder = remainder.trim_start();
    let after_amount = remainder;
    while !remainder.is_empty() {
        let (word, rest) = remainder.split_once(' ').unwrap_or((remainder, ""));
        match find_damage_type(word, rules) {
            Some(damage_type) => types.push(damage_type),
            None if is_any_of(word, &TYPE_SUFFIXES) || is_any_of(word, &FILLER_WORDS) => {}
            None => break,
        }
        remainder = rest;
    }
    // In "acid or fire" the attacker chooses, and "cold iron" is a material.
    if remainder.starts_with("or ") || remainder.starts_with("iron") {
        types.clear();
        remainder = after_amount;
    }
    let is_other_count =
        !starts_with_dice(phrase) && types.is_empty() && remainder.contains(char::is_alphabetic);
    (!is_other_count).then_some(DamagePhrase {
        terms,
        types,
        remainder,
    })
}

/// Returns the text that remains of `damage`, or `None` if its amount is invalid.
fn set_main_damage<'a>(attack: &mut Attack, mut damage: DamagePhrase<'a>) -> Option<&'a str> {
    // In "1d6+4+1d6 cold", only the last dice have the type.
    if let [_, .., constant, last_term] = damage.terms.as_slice()
        && !constant.contains('d')
        && let Some(extra_dice) = last_term.strip_prefix('+')
        && starts_with_dice(extra_dice)
    {
        attack.extra_damage.push(DamagePart {
            amount: extra_dice.parse().ok()?,
            types: mem::take(&mut damage.types),
        });
        damage.terms.pop();
    }
    attack.damage = Some(parse_damage_amount(&damage.terms)?);
    attack.damage_types = damage.types;
    Some(damage.remainder)
}

/// Returns the text that remains of `damage`, or `None` if its amount is invalid.
fn add_extra_damage<'a>(attack: &mut Attack, damage: DamagePhrase<'a>) -> Option<&'a str> {
    attack.extra_damage.push(DamagePart {
        amount: parse_damage_amount(&damage.terms)?,
        types: damage.types,
    });
    Some(damage.remainder)
}

/// A constant such as "1-3" is 0, which the ruleset raises to its minimum.
fn parse_damage_amount(terms: &[String]) -> Option<Amount> {
    let amount: Amount = terms.concat().parse().ok()?;
    Some(
        amount
            .get_constant()
            .map_or(amount, |points| points.max(0).into()),
    )
}
