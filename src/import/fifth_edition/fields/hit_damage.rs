//! Parses what follows "Hit:", such as "7 (1d8 + 3) slashing damage plus 3 (1d6) fire damage".
//!
//! All input is normalized prose.

use winnow::ascii::{alpha1, digit0, digit1, space0};
use winnow::combinator::{alt, delimited, not, opt, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

use super::tokens::{convert_dice, parse_unsigned};
use super::vocabulary::is_damage_type;
use crate::creature::{DamagePart, DamageType};
use crate::dice::Amount;
use crate::limits::MAX_FORMULA_CHARS;

/// The most words between an amount and "damage", as in "acid, cold, fire, or poison damage".
const MAX_TYPE_WORDS: usize = 8;
/// The most parts in one sum. The same limit applies to the clauses of one hit.
const MAX_DAMAGE_PARTS: usize = 8;
const MAX_CONDITION_CHARS: usize = 200;

/// The words that make the damage in front of them conditional.
const CONDITION_WORDS: [&str; 11] = [
    "if", "when", "while", "with", "in", "at", "on", "to", "against", "unless", "for",
];
/// A phrase of a condition, and the name of the attack's variant under that condition.
const VARIANT_NAMES: [(&str, &str); 9] = [
    ("two hands", TWO_HANDED),
    ("two-handed", TWO_HANDED),
    ("both hands", TWO_HANDED),
    ("bloodied", "bloodied"),
    ("half of its hit points", "bloodied"),
    ("had advantage", "with advantage"),
    ("enlarged", "enlarged"),
    ("straight toward", "charge"),
    ("is grappled", "grappled target"),
];
const TWO_HANDED: &str = "two-handed";
const RANGED_PHRASES: [&str; 2] = ["at range", "ranged attack"];

/// The damage of one hit. The first part of each list is the main damage.
#[derive(Debug, Default)]
pub(super) struct HitDamage {
    /// Empty if the hit deals no damage.
    pub parts: Vec<DamagePart>,
    /// The damage at range, where it differs from `parts`.
    pub ranged_parts: Option<Vec<DamagePart>>,
    pub variants: Vec<DamageVariant>,
}

/// The damage under a condition, such as holding the weapon in two hands.
#[derive(Debug)]
pub(super) struct DamageVariant {
    pub name: &'static str,
    pub parts: Vec<DamagePart>,
}

impl HitDamage {
    fn add_unconditional_part(&mut self, part: &DamagePart) {
        let variant_lists = self.variants.iter_mut().map(|variant| &mut variant.parts);
        for parts in variant_lists.chain(&mut self.ranged_parts) {
            parts.push(part.clone());
        }
        self.parts.push(part.clone());
    }

    /// An unknown `condition` can change the attack bonus too, so its damage remains text.
    fn add_variant(&mut self, condition: &str, parts: Vec<DamagePart>) {
        let mut variant_names = VARIANT_NAMES.into_iter();
        if let Some((_, name)) = variant_names.find(|(phrase, _)| condition.contains(phrase)) {
            self.variants.push(DamageVariant { name, parts });
        } else if RANGED_PHRASES
            .iter()
            .any(|phrase| condition.contains(phrase))
        {
            self.ranged_parts = Some(parts);
        }
    }

    /// Applies "or 8 (1d10 + 3) slashing damage if used with two hands".
    fn parse_alternative(&mut self, input: &mut &str) -> Result<(), EmptyError> {
        let mut parts = vec![preceded((skip_separators, "or "), parse_part).parse_next(input)?];
        let extra_parts: Vec<DamagePart> =
            repeat(0..MAX_DAMAGE_PARTS, parse_added_part).parse_next(input)?;
        if extra_parts.is_empty() {
            parts.extend(self.parts.iter().skip(1).cloned());
        }
        parts.extend(extra_parts);
        if let Some(condition) = opt(parse_condition).parse_next(input)? {
            self.add_variant(condition, parts);
        }
        Ok(())
    }

    /// Applies "plus 3 (1d6) fire damage", which can have a condition.
    fn parse_addition(&mut self, input: &mut &str) -> Result<(), EmptyError> {
        let part = parse_added_part(input)?;
        match opt(parse_condition).parse_next(input)? {
            Some(condition) => {
                let parts = self.parts.iter().cloned().chain([part]).collect();
                self.add_variant(condition, parts);
            }
            None => self.add_unconditional_part(&part),
        }
        Ok(())
    }
}

/// Parses the damage that `text` starts with. Returns `None` if it starts with none.
pub(super) fn parse_hit_damage(mut text: &str) -> Option<HitDamage> {
    let introduction = (skip_separators, opt("hit "), opt("the target takes "));
    let first_part = preceded(introduction, parse_part).parse_next(&mut text);
    let mut damage = HitDamage {
        parts: vec![first_part.ok()?],
        ..HitDamage::default()
    };
    text = text.strip_prefix(" in melee").unwrap_or(text);
    for _ in 0..MAX_DAMAGE_PARTS {
        let clause_start = text;
        if damage.parse_addition(&mut text).is_ok() {
            continue;
        }
        text = clause_start;
        if damage.parse_alternative(&mut text).is_err() {
            break;
        }
    }
    Some(damage)
}

fn skip_separators(input: &mut &str) -> Result<(), EmptyError> {
    take_while(0.., [' ', ',']).void().parse_next(input)
}

fn parse_added_part(input: &mut &str) -> Result<DamagePart, EmptyError> {
    let conjunction = alt(("plus ", "and ", "+ "));
    let filler = opt(alt(("an extra ", "an additional ")));
    preceded((skip_separators, conjunction, filler), parse_part).parse_next(input)
}

fn parse_condition<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    let first_word = alpha1.verify(|word: &str| CONDITION_WORDS.contains(&word));
    let other_words = take_till(0..MAX_CONDITION_CHARS, [',', '.', ';']);
    preceded(' ', (first_word, other_words).take()).parse_next(input)
}

fn parse_part(input: &mut &str) -> Result<DamagePart, EmptyError> {
    let amount = parse_amount(input)?;
    let types = opt(alt((parse_types_before_damage, parse_bare_type))).parse_next(input)?;
    let is_complete =
        input.is_empty() || input.starts_with(['.', ',']) || input.starts_with(" plus ");
    // Without a type or the word "damage", only dice are surely damage.
    if types.is_none() && !(is_complete && amount.get_constant().is_none()) {
        return Err(EmptyError);
    }
    let types = types.unwrap_or_default();
    Ok(DamagePart { amount, types })
}

/// Parses `7 (1d8 + 3)`, `1d8 + 3` or `1`.
fn parse_amount(input: &mut &str) -> Result<Amount, EmptyError> {
    let enclosed_text = delimited('(', take_till(1..MAX_FORMULA_CHARS, ')'), ')');
    let enclosed_dice =
        enclosed_text.verify_map(|text: &str| convert_dice(&text.replace("plus", "+")));
    alt((
        preceded((digit0, space0), enclosed_dice),
        parse_dice,
        terminated(parse_unsigned, not((space0, one_of(['(', '+'])))).map(Amount::from),
    ))
    .parse_next(input)
}

fn parse_dice(input: &mut &str) -> Result<Amount, EmptyError> {
    let sign = (space0, take_while(1..=2, ['+', '-']), space0);
    let term = (sign, digit1, opt(('d', digit1)));
    let terms = repeat::<_, _, (), _, _>(0..MAX_DAMAGE_PARTS, term);
    (digit1, space0, 'd', digit1, terms)
        .take()
        .verify_map(convert_dice)
        .parse_next(input)
}

/// Parses the words up to "damage". A choice of several types gives none.
fn parse_types_before_damage(input: &mut &str) -> Result<Vec<DamageType>, EmptyError> {
    let mut types = Vec::new();
    for _ in 0..=MAX_TYPE_WORDS {
        match preceded(skip_separators, alpha1).parse_next(input)? {
            "damage" if types.len() > 1 => return Ok(Vec::new()),
            "damage" => return Ok(types),
            word if is_damage_type(word) => types.push(DamageType::new(word)),
            "or" | "and" | "magical" | "nonmagical" | "points" | "of" => {}
            _ => break,
        }
    }
    Err(EmptyError)
}

/// Parses a type after which the word "damage" is left out.
fn parse_bare_type(input: &mut &str) -> Result<Vec<DamageType>, EmptyError> {
    let name = preceded(space0, alpha1.verify(is_damage_type)).parse_next(input)?;
    Ok(vec![DamageType::new(name)])
}
