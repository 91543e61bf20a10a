//! Parses an AC line: `20, touch 11, flat-footed 18 (+2 Dex, +9 natural; +4 dodge vs. giants)`.

use super::lists::{BracketedText, find_ignore_case, has_any_word, split_items, split_words};
use super::tokens::parse_signed_number;
use crate::import::number_parser::{NumberParseError, find_flat_footed_ac, parse_number};
use crate::import::raw_creature::RawCreature;
use crate::limits;
use crate::rules::Bonus;

const TOUCH_LABEL: &str = "touch";
/// The words of the totals, which are typed.
const TOTAL_WORDS: [&str; 5] = [TOUCH_LABEL, "flat", "footed", "flatfooted", "ff"];
/// A bonus with one of these words depends on a circumstance, so the printed AC excludes it.
const CONDITION_WORDS: [&str; 7] = ["vs", "against", "when", "while", "with", "without", "if"];
/// The bonus type that each of these printed parts has.
const TYPE_ALIASES: [(&str, &str); 3] = [
    ("mage armor", "armor"),
    ("natural armor", "natural"),
    ("deflect", "deflection"),
];

pub(super) fn apply_armor_class(
    creature: &mut RawCreature,
    text: &str,
) -> Result<(), NumberParseError> {
    let armor_class = &mut creature.stat_block.armor_class;
    armor_class.normal = Some(parse_number(text)?);
    armor_class.flat_footed = find_flat_footed_ac(text).or(armor_class.flat_footed);
    if let Some(offset) = find_ignore_case(text, TOUCH_LABEL) {
        let value_text = text[offset + TOUCH_LABEL.len()..].trim_start_matches(':');
        creature.details.touch_armor_class = parse_number(value_text).ok();
    }
    let parts = &mut creature.details.armor_class_parts;
    let mut notes = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let segment = BracketedText::new(rest);
        notes.extend(split_items(segment.before).filter(|item| !is_total(item)));
        for item in split_items(segment.inside).filter(|item| !is_total(item)) {
            match parse_part(item) {
                Some(part) if parts.len() < limits::MAX_ITEMS_PER_COMBATANT => parts.push(part),
                _ => notes.push(item),
            }
        }
        rest = segment.after;
    }
    creature.details.armor_class_note = notes.join(", ");
    Ok(())
}

fn is_total(item: &str) -> bool {
    split_words(item).all(|word| has_any_word(word, &TOTAL_WORDS))
}

fn parse_part(mut item: &str) -> Option<Bonus> {
    let value = parse_signed_number(&mut item).ok()?;
    let name = item.trim().to_lowercase();
    let is_name_character =
        |character: char| character.is_alphabetic() || " '’".contains(character);
    if !name.chars().all(is_name_character) || has_any_word(&name, &CONDITION_WORDS) {
        return None;
    }
    let alias = TYPE_ALIASES.iter().find(|(alias, _)| *alias == name);
    let bonus_type = Some(alias.map_or(name, |(_, bonus_type)| (*bonus_type).into()));
    Some(Bonus { value, bonus_type })
}
