//! Recognizes a printed label at the start of a text.

use super::field::{Field, SPELL_LIST_LABELS};
use super::lists::{is_separator, strip_prefix_ignore_case};
use crate::import::number_parser::is_dash;

/// The number of bytes that are examined after a position. The bound keeps scanning linear.
pub(super) const WINDOW_BYTES: usize = 400;
/// The words in front of a spell list's label, as in "Arcane School Spell-Like Abilities".
const MAX_CASTER_WORDS: usize = 3;

/// What must follow a label, which decides how freely the label is recognized.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ValueKind {
    /// A number with an optional sign. The label counts in any letter case and any order.
    Number,
    /// Like `Number`, for an unsigned number or a dash.
    Score,
    /// A number or a dash, after a label that is also an ordinary word.
    Quantity,
    Text,
    /// Text after a label that is so common a word that it counts only where a line starts.
    Line,
}

#[rustfmt::skip]
const LABELS: [(&str, Field, ValueKind); 58] = {
    use {Field as F, ValueKind::*};
    [
        ("CR", F::ChallengeRating, Score), ("MR", F::MythicRank, Quantity),
        ("Source", F::Source, Text), ("XP", F::Experience, Number),
        ("Init", F::Initiative, Number), ("Initiative", F::Initiative, Number),
        ("Senses", F::Senses, Text), ("Aura", F::Aura, Text),
        ("AC", F::ArmorClass, Number), ("hp", F::HitPoints, Number),
        ("Fort", F::Fortitude, Number), ("Fortitude", F::Fortitude, Number),
        ("Ref", F::Reflex, Number), ("Reflex", F::Reflex, Number), ("Will", F::Will, Number),
        ("Defensive Abilities", F::DefensiveAbilities, Text),
        ("Defensive Ability", F::DefensiveAbilities, Text),
        ("DR", F::DamageReduction, Quantity), ("Immune", F::Immunities, Text),
        ("Resist", F::Resistances, Text), ("SR", F::SpellResistance, Quantity),
        ("Weaknesses", F::Weaknesses, Text), ("Weakness", F::Weaknesses, Text),
        ("Speed", F::Speed, Text), ("Spd", F::Speed, Text),
        ("Melee", F::Melee, Text), ("Ranged", F::Ranged, Text),
        ("Space", F::Space, Quantity), ("Reach", F::Reach, Quantity),
        ("Special Attacks", F::SpecialAttacks, Text), ("Special Attack", F::SpecialAttacks, Text),
        ("Before Combat", F::BeforeCombat, Text), ("During Combat", F::DuringCombat, Text),
        ("Morale", F::Morale, Text), ("Base Statistics", F::BaseStatistics, Text),
        ("Str", F::Strength, Score), ("Dex", F::Dexterity, Score), ("Con", F::Constitution, Score),
        ("Int", F::Intelligence, Score), ("Wis", F::Wisdom, Score), ("Cha", F::Charisma, Score),
        ("Base Atk", F::BaseAttack, Quantity), ("CMB", F::ManeuverBonus, Quantity),
        ("CMD", F::ManeuverDefense, Quantity),
        ("Feats", F::Feats, Text), ("Traits", F::Traits, Line), ("Skills", F::Skills, Text),
        ("Racial Modifiers", F::RacialModifiers, Text), ("Racial Modifier", F::RacialModifiers, Text),
        ("Languages", F::Languages, Text), ("SQ", F::SpecialQualities, Text),
        ("Combat Gear", F::CombatGear, Text), ("Other Gear", F::OtherGear, Text),
        ("Gear", F::Gear, Text), ("Boon", F::Boon, Line),
        ("Environment", F::Environment, Text), ("Organization", F::Organization, Text),
        ("Treasure", F::Treasure, Text),
    ]
};

/// A label that a value of the right kind follows.
pub(super) struct LabelMatch<'a> {
    pub field: Field,
    pub value_kind: ValueKind,
    /// The text after the label.
    pub rest: &'a str,
}

pub(super) fn list_label_matches(text: &str) -> impl Iterator<Item = LabelMatch<'_>> {
    let initial = text.bytes().next().unwrap_or_default();
    let has_initial = move |label: &str| {
        let mut bytes = label.bytes();
        bytes
            .next()
            .is_some_and(|byte| byte.eq_ignore_ascii_case(&initial))
    };
    let candidates = LABELS.iter().filter(move |(label, ..)| has_initial(label));
    candidates.filter_map(move |&(label, field, value_kind)| {
        let rest = strip_prefix_ignore_case(text, label)?;
        // A lost space leaves a boundary only after a lower-case letter: "LanguagesCommon".
        let is_word_end = !rest.starts_with(char::is_alphabetic)
            || (rest.starts_with(char::is_uppercase)
                && text[..label.len()].ends_with(char::is_lowercase));
        let is_match = is_word_end && is_value_of_kind(trim_value_start(rest), value_kind);
        is_match.then_some(LabelMatch {
            field,
            value_kind,
            rest,
        })
    })
}

fn is_value_of_kind(value: &str, kind: ValueKind) -> bool {
    let is_unsigned = value.starts_with(char::is_numeric);
    let after_sign = value.strip_prefix(|character| character == '+' || is_dash(character));
    let is_signed = after_sign.is_some_and(|rest| {
        let digits = rest.strip_prefix(' ').unwrap_or(rest);
        digits.starts_with(|character: char| character.is_ascii_digit())
    });
    let is_bare_dash = value.starts_with(is_dash) && !is_signed;
    match kind {
        ValueKind::Number => is_unsigned || is_signed,
        ValueKind::Score => is_unsigned || is_bare_dash,
        ValueKind::Quantity => is_unsigned || is_signed || is_bare_dash,
        ValueKind::Text | ValueKind::Line => true,
    }
}

/// Returns whether the label at the start of `text` is capitalized, or else followed by a colon.
pub(super) fn is_label_like(text: &str, rest: &str) -> bool {
    let is_in_list = rest.starts_with(is_separator) || rest.starts_with(['.', '’', '\'', '-']);
    (text.starts_with(char::is_uppercase) && !is_in_list) || rest.starts_with(':')
}

pub(super) fn strip_spell_list_label(mut text: &str) -> Option<&str> {
    for _ in 0..=MAX_CASTER_WORDS {
        if !text.starts_with(char::is_uppercase) {
            return None;
        }
        let mut labels = SPELL_LIST_LABELS.iter();
        if let Some(rest) = labels.find_map(|label| strip_prefix_ignore_case(text, label)) {
            return Some(rest);
        }
        let is_word_character = |character: char| character.is_alphabetic() || character == '-';
        let word_end = get_window(text).find(|character| !is_word_character(character))?;
        text = text[word_end..].strip_prefix(' ')?;
    }
    None
}

pub(super) fn trim_value_start(text: &str) -> &str {
    text.trim_start_matches([' ', '\n', ':', '*'])
}

pub(super) fn get_window(text: &str) -> &str {
    &text[..text.floor_char_boundary(WINDOW_BYTES)]
}
