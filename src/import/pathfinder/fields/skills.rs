//! Parses a Skills line: `Knowledge (arcana, nature) +8, Stealth +5 (+9 in forests)`.

use std::mem;

use super::lists::{BracketedText, find_ignore_case, split_items, trim_separators};
use super::tokens::{Token, TokenKind, get_spanned_text, tokenize_text};
use crate::creature::Skill;
use crate::import::number_parser::is_dash;
use crate::import::raw_creature::RawCreature;
use crate::limits;
use crate::strings::equals_ignore_case;

const KNOWLEDGE: &str = "Knowledge";
const PERCEPTION: &str = "Perception";
const OTHER_BONUS_NOTE: &str = "also printed as";
/// Books abbreviate these names to fit a page.
const ABBREVIATIONS: [(&str, &str); 7] = [
    ("Dip.", "Diplomacy"),
    ("Know.", KNOWLEDGE),
    ("Knowl.", KNOWLEDGE),
    ("Ling.", "Linguistics"),
    ("Per.", PERCEPTION),
    ("Percep.", PERCEPTION),
    ("S. Motive", "Sense Motive"),
];

/// Adds the skills of `text` to `creature`, and returns the items that are not skills.
pub(super) fn add_skills(creature: &mut RawCreature, text: &str) -> String {
    let mut other_items = Vec::new();
    for item in split_items(text) {
        let tokens = tokenize_text(item);
        let mut rest = tokens.as_slice();
        // A copy from a PDF can lose commas, so an item can hold several skills.
        while let Some(token_count) = add_first_skill(creature, item, rest) {
            rest = &rest[token_count..];
        }
        let remainder = get_spanned_text(item, rest);
        if remainder.contains(char::is_alphanumeric) {
            other_items.push(remainder);
        }
    }
    other_items.join(", ")
}

/// Adds the Perception bonus that ends a Senses line, and returns the rest of `text`.
pub(super) fn extract_perception(creature: &mut RawCreature, text: &str) -> String {
    let Some(offset) = find_bonus_label(text) else {
        return text.into();
    };
    let (senses, skill_text) = text.split_at(offset);
    let remainder = add_skills(creature, skill_text);
    trim_separators(&format!("{}; {remainder}", trim_separators(senses))).into()
}

/// Returns the offset of the "Perception" that a bonus follows, unlike that of "spell perception".
fn find_bonus_label(text: &str) -> Option<usize> {
    let mut offset = 0;
    loop {
        let start = offset + find_ignore_case(&text[offset..], PERCEPTION)?;
        offset = start + PERCEPTION.len();
        let value = text[offset..].trim_start_matches([' ', ':']);
        if value.starts_with(|sign| sign == '+' || is_dash(sign)) {
            return Some(start);
        }
    }
}

/// Adds the skill that `tokens` start with, and returns the number of its tokens.
fn add_first_skill(creature: &mut RawCreature, text: &str, tokens: &[Token<'_>]) -> Option<usize> {
    let is_bonus = |token: &Token<'_>| matches!(token.kind, TokenKind::Bonuses(_));
    let bonus_index = tokens.iter().position(is_bonus)?;
    let name = get_spanned_text(text, &tokens[..bonus_index]).trim_end_matches(':');
    let TokenKind::Bonuses(bonuses) = &tokens[bonus_index].kind else {
        return None;
    };
    let &[bonus] = bonuses.as_slice() else {
        return None;
    };
    let skills = &mut creature.details.skills;
    let names = expand_name(name);
    if !name.starts_with(char::is_alphabetic)
        || names.iter().any(|name| name.len() > limits::MAX_NAME_CHARS)
        || skills.len() + names.len() > limits::MAX_ITEMS_PER_COMBATANT
    {
        return None;
    }
    let note = match tokens.get(bonus_index + 1).map(|token| &token.kind) {
        Some(TokenKind::Group(note)) => Some(*note),
        _ => None,
    };
    for name in names {
        let note = note.unwrap_or_default().into();
        insert_skill(skills, Skill { name, bonus, note });
    }
    Some(bonus_index + 1 + usize::from(note.is_some()))
}

/// Spells out an abbreviation, and gives each field of Knowledge its own name.
fn expand_name(name: &str) -> Vec<String> {
    let parts = BracketedText::new(name);
    let abbreviation = ABBREVIATIONS
        .iter()
        .find(|(short, _)| *short == parts.before);
    let base_name = abbreviation.map_or(parts.before, |(_, full_name)| full_name);
    if base_name == KNOWLEDGE && !parts.inside.is_empty() && !parts.inside.starts_with("any") {
        let topics = split_items(parts.inside).map(|topic| topic.trim_start_matches("and "));
        return topics
            .map(|topic| format!("{KNOWLEDGE} ({topic})"))
            .collect();
    }
    vec![name.replacen(parts.before, base_name, 1)]
}

/// Perception is printed twice. If the bonuses differ, the later is used and the earlier is noted.
fn insert_skill(skills: &mut Vec<Skill>, mut skill: Skill) {
    let mut others = skills.iter_mut();
    let Some(other) = others.find(|other| equals_ignore_case(&other.name, &skill.name)) else {
        skills.push(skill);
        return;
    };
    if skill.note.is_empty() {
        skill.note = mem::take(&mut other.note);
    }
    if other.bonus != skill.bonus
        && skill.name == PERCEPTION
        && !skill.note.contains(OTHER_BONUS_NOTE)
    {
        let note = format!("{}; {OTHER_BONUS_NOTE} {:+}", skill.note, other.bonus);
        skill.note = trim_separators(&note).into();
    }
    *other = skill;
}
