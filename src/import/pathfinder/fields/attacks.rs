//! Parses a Melee or Ranged line: `+1 glaive +14/+9 (2d8+8/×3) or 2 claws +13 (1d6+5 plus grab)`.

use super::attack_damage::apply_damage_text;
use super::damage_types::{NONLETHAL, PHYSICAL_TYPES, is_other_game, list_weapon_types};
use super::field::Field;
use super::lists::{find_ignore_case, has_any_word};
use super::tokens::{Token, TokenKind, get_spanned_text, starts_with_dice, tokenize_text};
use crate::creature::{Attack, DamageType};
use crate::import::raw_creature::RawCreature;
use crate::limits;
use crate::rules::Ruleset;

/// The words that can stand between the bonuses and the damage.
const QUALIFIERS: [&str; 5] = ["melee", "ranged", "touch", "incorporeal", "attack"];
const CONJUNCTIONS: [&str; 2] = ["or", "and"];
/// After an attack, these words start a remark and not the name of the next attack.
const REMARK_WORDS: [&str; 6] = ["plus", "vs.", "vs", "against", "with", "when"];
/// The rules make an attack with one of these words in its name a touch attack.
#[rustfmt::skip]
const TOUCH_WORDS: [&str; 8] = ["touch", "touches", "ray", "rays", "bomb", "bombs", "net", "splash"];

/// The tokens of one attack.
struct AttackTokens<'a> {
    name: &'a [Token<'a>],
    bonuses: &'a [i32],
    qualifiers: &'a [Token<'a>],
    damage_text: Option<&'a str>,
}

/// Adds the attacks of `text`, the value of `field`, to `creature`, and returns their names.
///
/// What has no attack bonus, such as the damage of a swarm, adds nothing.
pub(super) fn add_attacks(
    creature: &mut RawCreature,
    field: Field,
    text: &str,
    rules: &Ruleset,
) -> Vec<String> {
    let tokens = tokenize_text(text);
    let mut names = Vec::new();
    let mut added_attacks = Vec::new();
    let attacks = split_attacks(&tokens).into_iter();
    for attack_tokens in attacks.take(limits::MAX_ABILITIES_PER_COMBATANT) {
        let mut attack = build_attack(text, &attack_tokens);
        if !attack.name.contains(char::is_alphabetic) {
            attack.name = field.get_label().to_lowercase();
        }
        attack.is_ranged |= field == Field::Ranged;
        apply_damage_text(&mut attack, attack_tokens.damage_text.unwrap_or(""), rules);
        if is_weapon_attack(&attack) && !is_other_game(rules) {
            let types = list_weapon_types(&attack.name, &attack.damage_types, creature);
            attack.damage_types.extend(types);
        }
        // Hero Lab lists each of several equal daggers.
        if !added_attacks.contains(&attack) {
            added_attacks.push(attack.clone());
            names.extend(creature.add_attack(attack));
        }
    }
    names
}

fn split_attacks<'a>(tokens: &'a [Token<'a>]) -> Vec<AttackTokens<'a>> {
    let mut attacks = Vec::new();
    let mut name_start = 0;
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let name = &tokens[name_start..index];
        index += 1;
        let following_tokens = &tokens[index..];
        if let Some(attack) = match_attack(name, token, following_tokens) {
            index += attack.qualifiers.len() + usize::from(attack.damage_text.is_some());
            index += count_remark_tokens(&tokens[index..]);
            attacks.push(attack);
            name_start = index;
        } else if is_name_boundary(name, token, following_tokens) {
            name_start = index;
        }
    }
    attacks
}

/// Returns the attack whose bonuses are `token`. The "+1" of "+1 glaive" is part of a name.
fn match_attack<'a>(
    name: &'a [Token<'a>],
    token: &'a Token<'a>,
    following_tokens: &'a [Token<'a>],
) -> Option<AttackTokens<'a>> {
    let TokenKind::Bonuses(bonuses) = &token.kind else {
        return None;
    };
    let is_qualifier =
        |token: &&Token| token.is_any_word(&QUALIFIERS) || parse_count_suffix(token).is_some();
    let qualifier_count = following_tokens.iter().take_while(is_qualifier).count();
    let (qualifiers, rest) = following_tokens.split_at(qualifier_count);
    let damage_text = match rest.first() {
        None => None,
        Some(next) => match next.kind {
            TokenKind::Group(text) => Some(text),
            TokenKind::Word(word) if starts_with_dice(word) => Some(word),
            _ if is_attack_end(next) => None,
            _ => return None,
        },
    };
    Some(AttackTokens {
        name,
        bonuses,
        qualifiers,
        damage_text,
    })
}

fn is_attack_end(token: &Token<'_>) -> bool {
    token.kind == TokenKind::Separator || token.is_any_word(&CONJUNCTIONS)
}

fn count_remark_tokens(tokens: &[Token<'_>]) -> usize {
    let starts_remark = tokens.first().is_some_and(|first| {
        first.is_any_word(&REMARK_WORDS) || matches!(first.kind, TokenKind::Group(_))
    });
    if !starts_remark {
        return 0;
    }
    let remark = tokens.iter().take_while(|token| !is_attack_end(token));
    remark.count()
}

/// Returns whether the next name starts after `token`, which follows the tokens `name`.
///
/// Names such as "ball and chain" and Hero Lab's "Crossbow, Light" continue.
fn is_name_boundary(name: &[Token<'_>], token: &Token<'_>, following_tokens: &[Token<'_>]) -> bool {
    if !is_attack_end(token) {
        return false;
    }
    let get_word = |token: Option<&Token<'_>>| match token.map(|token| &token.kind) {
        Some(TokenKind::Word(word)) => word.chars().next().filter(|first| first.is_alphabetic()),
        _ => None,
    };
    let Some((_, next_initial)) = get_word(name.last()).zip(get_word(following_tokens.first()))
    else {
        return true;
    };
    match token.kind {
        TokenKind::Separator => !next_initial.is_uppercase(),
        _ => token.is_any_word(&["or"]),
    }
}

/// Parses Hero Lab's "x2", which stands for a count.
fn parse_count_suffix(token: &Token<'_>) -> Option<u32> {
    match token.kind {
        TokenKind::Word(word) => word.strip_prefix(['x', '×'])?.parse().ok(),
        _ => None,
    }
}

/// Builds an attack without damage. Its name can be empty.
fn build_attack(text: &str, tokens: &AttackTokens<'_>) -> Attack {
    let mut count = tokens.qualifiers.iter().find_map(parse_count_suffix);
    let mut name_parts = tokens
        .name
        .split(|token| parse_count_suffix(token).is_some());
    let mut name_tokens = name_parts.next().unwrap_or_default();
    if let Some((first, rest)) = name_tokens.split_first()
        && let TokenKind::Word(word) = first.kind
        && let Ok(leading_count) = word.parse()
    {
        count = Some(leading_count);
        name_tokens = rest;
    }
    if name_tokens.is_empty() {
        name_tokens = tokens.qualifiers;
    }
    let name = get_spanned_text(text, name_tokens).replace([':', '*'], "");
    let has_qualifier = |word| {
        let mut qualifiers = tokens.qualifiers.iter();
        qualifiers.any(|token| token.is_any_word(&[word]))
    };
    let mut attack = Attack::new(name.trim(), tokens.bonuses.to_vec());
    attack.is_ranged = has_qualifier("ranged");
    attack.is_touch = has_qualifier("touch")
        || (has_any_word(&name, &TOUCH_WORDS) && find_ignore_case(&name, "ghost touch").is_none());
    // "2 short swords +6/+6" lists the roll of each weapon.
    let lists_each_roll = |count: &u32| {
        tokens.bonuses.len() == *count as usize
            && tokens.bonuses.windows(2).all(|pair| pair[0] == pair[1])
    };
    attack.count = count.filter(|count| !lists_each_roll(count)).unwrap_or(1);
    attack
}

/// Returns whether `attack` deals damage that DR can reduce.
fn is_weapon_attack(attack: &Attack) -> bool {
    let is_weapon_type = |damage_type: &DamageType| {
        let name = damage_type.as_str();
        name == NONLETHAL || PHYSICAL_TYPES.contains(&name)
    };
    attack.damage.is_some() && !attack.is_touch && attack.damage_types.iter().all(is_weapon_type)
}
