//! Finds the attacks in the text of an action.

use std::borrow::Cow;

use winnow::ascii::space0;
use winnow::combinator::{alt, not, opt, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::hit_damage::{HitDamage, parse_hit_damage};
use super::tokens::{
    find_number_after, get_base_name, normalize_prose, parse_signed, parse_unsigned, split_words,
};
use super::vocabulary::{ABILITY_KEYS, find_ability_index};
use crate::creature::{Attack, DamagePart};
use crate::limits;

const ATTACK_WORD: &str = "attack";
/// The words that can precede "attack", as in "melee or ranged weapon attack".
const KIND_WORDS: [&str; 7] = [
    "melee", "ranged", "or", "weapon", "spell", "magic", "magical",
];
const MAX_KIND_WORDS: usize = 5;
const DEFAULT_ATTACK_NAME: &str = "Attack";

/// The start of an attack line: "Melee Weapon Attack: +4 to hit" or "Melee Attack Roll: +4".
struct AttackRoll {
    /// The byte offset of the word "attack".
    start: usize,
    /// The byte offset after the bonus.
    end: usize,
    bonus: i32,
    is_melee: bool,
    is_ranged: bool,
}

/// Returns whether `text` has an attack roll with a fixed bonus.
pub(in crate::import) fn has_attack_roll(text: &str) -> bool {
    !find_attack_rolls(&normalize_prose(text)).is_empty()
}

/// Lists the attacks of the action `label`, with one for each range and each variant of its damage.
///
/// `prose` is the normalized text of the action.
pub(super) fn parse_attacks(label: &str, prose: &str) -> Vec<Attack> {
    let name = match get_base_name(label) {
        "" => DEFAULT_ATTACK_NAME.into(),
        name if name.chars().count() > limits::MAX_NAME_CHARS => return Vec::new(),
        name => name.replace(':', ""),
    };
    // Some sources start with the bonus.
    let prose = &*if prose.starts_with('+') {
        Cow::Owned(format!("{ATTACK_WORD} {prose}"))
    } else {
        Cow::Borrowed(prose)
    };
    let rolls = find_attack_rolls(prose);
    let mut attacks = Vec::new();
    for (index, roll) in rolls.iter().enumerate() {
        let end = rolls.get(index + 1).map_or(prose.len(), |next| next.start);
        let outcome = &prose[roll.end..end];
        if let Some(damage) = find_damage(outcome) {
            let template = Attack {
                rider: describe_rider(outcome),
                is_ranged: !roll.is_melee && (roll.is_ranged || outcome.contains(", range ")),
                ..Attack::new(&name, vec![roll.bonus])
            };
            attacks.extend(list_variants(&template, roll, &damage));
        }
    }
    attacks
}

fn list_variants(template: &Attack, roll: &AttackRoll, damage: &HitDamage) -> Vec<Attack> {
    let mut attacks = vec![build_attack(template, &damage.parts)];
    for variant in &damage.variants {
        attacks.push(Attack {
            name: format!("{} ({})", template.name, variant.name),
            ..build_attack(template, &variant.parts)
        });
    }
    if roll.is_melee && roll.is_ranged {
        let parts = damage.ranged_parts.as_ref().unwrap_or(&damage.parts);
        attacks.push(Attack {
            is_ranged: true,
            ..build_attack(template, parts)
        });
    }
    attacks
}

fn build_attack(template: &Attack, parts: &[DamagePart]) -> Attack {
    let mut attack = template.clone();
    if let Some((main_part, extra_parts)) = parts.split_first() {
        attack.damage = Some(main_part.amount.clone());
        attack.damage_types.clone_from(&main_part.types);
        attack.extra_damage = extra_parts.to_vec();
    }
    attack
}

fn find_attack_rolls(prose: &str) -> Vec<AttackRoll> {
    let parse_roll = |(start, _)| {
        let mut rest = &prose[start + ATTACK_WORD.len()..];
        let bonus = parse_bonus(&mut rest).ok()?;
        let kind_words: Vec<&str> = split_words(&prose[..start])
            .rev()
            .take(MAX_KIND_WORDS)
            .take_while(|word| KIND_WORDS.contains(word))
            .collect();
        let is_attack_line = !kind_words.is_empty() || rest.starts_with(" to hit");
        is_attack_line.then(|| AttackRoll {
            start,
            end: prose.len() - rest.len(),
            bonus,
            is_melee: kind_words.contains(&"melee"),
            is_ranged: kind_words.contains(&"ranged"),
        })
    };
    prose
        .match_indices(ATTACK_WORD)
        .filter_map(parse_roll)
        .take(limits::MAX_ABILITIES_PER_COMBATANT)
        .collect()
}

/// Parses what follows the word "attack". A sum such as "+3 plus PB" is not a fixed bonus.
fn parse_bonus(input: &mut &str) -> Result<i32, EmptyError> {
    let punctuation: &str = (
        opt(alt((" roll", " weapon"))),
        take_while(0..=4, [' ', ':', '.', ',']),
    )
        .take()
        .parse_next(input)?;
    let addend = (space0, alt((one_of(['+', 'd']).void(), "plus".void())));
    let bonus = terminated(alt((parse_signed, parse_unsigned)), not(addend)).parse_next(input)?;
    if punctuation.contains(':') || input.starts_with(" to hit") {
        Ok(bonus)
    } else {
        Err(EmptyError)
    }
}

/// Finds the damage in `outcome`, the text after the bonus.
///
/// Returns `None` if there is damage that cannot be typed, such as "1d8 + the spell's level".
fn find_damage(outcome: &str) -> Option<HitDamage> {
    let marked_hit = outcome
        .match_indices("hit:")
        .find(|(index, _)| !outcome[..*index].ends_with(" to "));
    let hit_text = match marked_hit {
        Some((index, marker)) => &outcome[index + marker.len()..],
        None => skip_reach_and_target(outcome),
    };
    let starts_with_amount = hit_text
        .trim_start_matches([' ', '('])
        .starts_with(|character: char| character.is_ascii_digit());
    parse_hit_damage(hit_text).or_else(|| (!starts_with_amount).then(HitDamage::default))
}

/// Skips the first sentence of `outcome`, for sources that omit the word "Hit".
fn skip_reach_and_target(outcome: &str) -> &str {
    for (index, _) in outcome.match_indices('.') {
        let rest = &outcome[index + 1..];
        if !outcome[..index].ends_with("ft") || parse_hit_damage(rest).is_some() {
            return rest;
        }
    }
    ""
}

/// Summarizes the save and the grapple that a hit can cause, as a reminder beside the roll.
fn describe_rider(outcome: &str) -> String {
    let escape_dc = find_number_after(outcome, "escape dc");
    let grapple = escape_dc.map(|dc| format!("grapple (escape DC {dc})"));
    let riders: Vec<String> = grapple.into_iter().chain(describe_save(outcome)).collect();
    riders.join(" and ")
}

fn describe_save(outcome: &str) -> Option<String> {
    let (leading_text, trailing_text) = outcome.split_once(" saving throw")?;
    let mut leading_words = split_words(leading_text).rev();
    let ability_index = find_ability_index(leading_words.next()?)?;
    let mut dc_text = match trailing_text.strip_prefix(": dc ") {
        Some(dc_text) => dc_text,
        None => leading_words.next()?,
    };
    let dc = parse_unsigned(&mut dc_text).ok()?;
    let ability = ABILITY_KEYS[ability_index].to_uppercase();
    Some(format!("DC {dc} {ability} save"))
}
