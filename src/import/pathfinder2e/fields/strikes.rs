//! Parses a Strike: "jaws +10 (agile), Damage 1d10+4 piercing plus Grab".

use super::action_symbols::strip_action_symbols;
use super::damage_types::{parse_kind, parse_property};
use super::statistics::{split_at_bonus, trim_separators};
use crate::creature::{Attack, DamagePart};
use crate::dice::Amount;
use crate::import::number_parser::{is_dash, parse_leading_number};
use crate::import::text::{normalize_line, split_list, strip_label};
use crate::limits;

/// The multiple attack penalty of a turn's first three Strikes.
const PENALTIES: [i32; 3] = [0, 5, 10];
const AGILE_PENALTIES: [i32; 3] = [0, 4, 8];
const RESULT_LABELS: [&str; 2] = ["Damage", "Effect"];
/// Stands for effects that are too long for [`Attack::rider`].
const LONG_RIDER: &str = "more, as described";

/// Returns the Strike as a melee attack, with a bonus for each of a turn's first three Strikes.
pub(super) fn parse_strike(text: &str) -> Option<Attack> {
    let text = normalize_line(&strip_action_symbols(text));
    let (name, bonus_text) = split_at_bonus(&text)?;
    let bonus = parse_leading_number(bonus_text).ok()?;
    let (trait_text, result_text) = split_at_result(bonus.remainder);
    let traits = Vec::from_iter(trait_text.split(['(', ')', ',']).map(str::trim));
    let is_agile = traits.iter().any(|name| name.eq_ignore_ascii_case("agile"));
    let penalties = if is_agile { AGILE_PENALTIES } else { PENALTIES };
    let bonuses = penalties.map(|penalty| bonus.value - penalty);

    let mut attack = Attack::new(name.replace(':', ""), bonuses.into());
    add_results(&mut attack, result_text);
    if attack.damage.is_some() {
        for property in traits.into_iter().filter_map(parse_property) {
            if !attack.damage_types.contains(&property) {
                attack.damage_types.push(property);
            }
        }
    }
    Some(attack)
}

/// Splits the text after the bonus into the traits, and what follows "Damage" or "Effect".
fn split_at_result(text: &str) -> (&str, &str) {
    let mut depth = 0_usize;
    for (index, character) in text.char_indices() {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            ' ' | ',' | ';' => {}
            _ if depth == 0 => {
                let (trait_text, rest) = text.split_at(index);
                let result_text = RESULT_LABELS
                    .iter()
                    .find_map(|label| strip_label(rest, label));
                return (trait_text, result_text.unwrap_or(rest));
            }
            _ => {}
        }
    }
    (text, "")
}

/// Sets the damage of `attack`. Persistent, splash and conditional damage become its rider.
fn add_results(attack: &mut Attack, text: &str) {
    let list_text = text.replace(" plus ", ",").replace(" and ", ",");
    let mut effects = Vec::new();
    for (index, item) in split_list(list_text.trim_end_matches('.'), &[',', ';'])
        .into_iter()
        .enumerate()
    {
        let item = strip_label(item, "Effect").unwrap_or(item);
        let Some((amount, description)) = split_amount(item) else {
            effects.push(item);
            continue;
        };
        let (first_word, remainder) = description.split_once(' ').unwrap_or((description, ""));
        let is_separate = ["persistent", "splash"]
            .iter()
            .any(|word| description.contains(word));
        match parse_kind(description) {
            Some(kind) if attack.damage.is_none() => {
                attack.damage = Some(amount);
                attack.damage_types.push(kind);
            }
            Some(kind) if attack.extra_damage.len() < limits::MAX_ROLLS_PER_ATTACK => {
                let types = vec![kind];
                attack.extra_damage.push(DamagePart { amount, types });
            }
            None if index == 0 && !is_separate => {
                let kind = parse_kind(first_word);
                effects.push(if kind.is_some() {
                    remainder
                } else {
                    description
                });
                attack.damage = Some(amount);
                attack.damage_types.extend(kind);
            }
            _ => effects.push(item),
        }
    }
    effects.retain(|effect| !effect.is_empty());
    let rider = effects.join(", ").replace(':', "");
    let is_too_long = rider.chars().count() > limits::MAX_NAME_CHARS;
    attack.rider = if is_too_long {
        LONG_RIDER.into()
    } else {
        rider
    };
}

/// Splits "2d8 + 5 fire" into its amount and the words after it.
fn split_amount(item: &str) -> Option<(Amount, &str)> {
    let is_formula_character = |character: char| {
        character.is_ascii_digit() || is_dash(character) || "dD+ ".contains(character)
    };
    let length = item.len() - item.trim_start_matches(is_formula_character).len();
    let formula = item
        .get(..length)?
        .trim_end_matches(|character: char| !character.is_ascii_digit());
    let amount = formula.replace(is_dash, "-").to_lowercase().parse().ok()?;
    Some((amount, trim_separators(item.get(formula.len()..)?)))
}
