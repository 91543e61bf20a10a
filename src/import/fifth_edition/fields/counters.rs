//! Finds the limited uses in the label and the text of an ability.

use winnow::ascii::{alpha1, digit1, space0};
use winnow::combinator::{alt, opt, preceded, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::take_till;

use super::tokens::{
    find_number_after, get_base_name, normalize_prose, parse_unsigned, split_words,
};
use crate::creature::{Counter, CounterReset};
use crate::import::text::{capitalize_words, split_list};
use crate::limits;

pub(super) const LEGENDARY_ACTIONS_LABEL: &str = "Legendary Actions";
const NUMBER_WORDS: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
/// The longest text in front of the colon of a spell list.
const MAX_LIST_HEADING_BYTES: usize = 50;
const BULLETS: [char; 4] = [' ', '-', '*', '•'];

/// What the heading of a spell list says of its uses.
#[derive(Clone)]
enum SpellUses {
    Unlimited,
    /// "3/day each".
    PerSpell(i32),
    /// "3/day", which all spells of the list share.
    Shared(i32),
    /// "2nd level (3 slots)". `level` is an ordinal such as "2nd".
    Slots {
        level: String,
        count: i32,
    },
}

/// Returns whether `line` starts like "At will:", "3/day each:" or "1st level (4 slots):".
pub(in crate::import) fn is_spell_list(line: &str) -> bool {
    let heading = line.split_once(':').map(|(heading, _)| heading);
    heading.and_then(parse_list_heading).is_some()
}

/// Parses the uses in a label such as "Fire Breath (Recharge 5–6)" or "Parry (3/Day)".
pub(super) fn parse_label_counter(label: &str) -> Option<Counter> {
    let (_, notes) = label.split_once('(')?;
    let notes = normalize_prose(notes);
    let build_counter = |max, reset| Counter {
        label: get_base_name(label).into(),
        max,
        reset,
    };
    for mut note in notes.split(['(', ')', ',', ';']).map(str::trim) {
        if note.starts_with("recharge") {
            let mut faces = split_words(note).filter_map(|word| word.parse().ok());
            let reset = find_rest(note).or_else(|| faces.next().map(CounterReset::Recharge));
            return Some(build_counter(1, reset?));
        }
        if let Ok(max) = terminated(parse_unsigned, parse_per).parse_next(&mut note) {
            return Some(build_counter(max, find_period(note)?));
        }
    }
    None
}

/// Parses the number of legendary actions from the `prose` that introduces them.
pub(super) fn parse_legendary_counter(prose: &str) -> Option<Counter> {
    let max = find_number_after(prose, "legendary action uses:").or_else(|| {
        let (_, rest) = prose.split_once("can take ")?;
        let (count_text, _) = rest.split_once(" legendary action")?;
        let mut numbered_words = (1..).zip(NUMBER_WORDS);
        let spelled_count = numbered_words.find(|(_, word)| *word == count_text);
        spelled_count.map_or_else(|| count_text.parse().ok(), |(count, _)| Some(count))
    })?;
    Some(Counter {
        label: LEGENDARY_ACTIONS_LABEL.into(),
        max,
        reset: CounterReset::Turn,
    })
}

/// Lists a counter for each daily spell and each level of spell slots in `text`.
pub(super) fn parse_spell_counters(text: &str) -> Vec<Counter> {
    // A warlock's slots return sooner than those of other casters.
    let slot_reset = if text.contains("finishes a short or long rest") {
        CounterReset::ShortRest
    } else {
        CounterReset::LongRest
    };
    let lists = text.split(['\n', '•']).filter_map(|line| {
        let (heading, spells) = line.split_once(':')?;
        let uses = parse_list_heading(heading)?;
        Some(build_list_counters(uses, spells, &slot_reset))
    });
    lists
        .flatten()
        .take(limits::MAX_ABILITIES_PER_COMBATANT)
        .collect()
}

fn build_list_counters(uses: SpellUses, spells: &str, slot_reset: &CounterReset) -> Vec<Counter> {
    let spell_names = split_list(spells, &[',', ';'])
        .into_iter()
        .take(limits::MAX_ABILITIES_PER_COMBATANT)
        .map(|spell| capitalize_words(get_base_name(spell)));
    let build_daily_counter = |label, max| Counter {
        label,
        max,
        reset: CounterReset::LongRest,
    };
    match uses {
        SpellUses::Unlimited => Vec::new(),
        SpellUses::PerSpell(max) => spell_names
            .map(|name| build_daily_counter(name, max))
            .collect(),
        SpellUses::Shared(max) => {
            vec![build_daily_counter(
                Vec::from_iter(spell_names).join(" or "),
                max,
            )]
        }
        SpellUses::Slots { level, count } => vec![Counter {
            label: format!("{level}-level slots"),
            max: count,
            reset: slot_reset.clone(),
        }],
    }
}

fn parse_list_heading(heading: &str) -> Option<SpellUses> {
    if heading.len() > MAX_LIST_HEADING_BYTES {
        return None;
    }
    let prose = normalize_prose(heading);
    let unlimited = alt(("at will", "at-will", "cantrip")).value(SpellUses::Unlimited);
    alt((unlimited, parse_daily_uses, parse_slots))
        .parse_next(&mut prose.trim_start_matches(BULLETS))
        .ok()
}

/// Parses "3/day", "3/day each", or its abbreviation "3e/day".
fn parse_daily_uses(input: &mut &str) -> Result<SpellUses, EmptyError> {
    let max = parse_unsigned(input)?;
    let abbreviation = terminated(opt('e'), (parse_per, "day")).parse_next(input)?;
    if abbreviation.is_some() || input.contains("each") {
        Ok(SpellUses::PerSpell(max))
    } else {
        Ok(SpellUses::Shared(max))
    }
}

/// Parses "2nd level (3 slots)", or a warlock's "1st-5th level (4 5th-level slots)".
fn parse_slots(input: &mut &str) -> Result<SpellUses, EmptyError> {
    let list_level = terminated(parse_ordinal, (take_till(0.., '('), '(')).parse_next(input)?;
    let count = parse_unsigned(input)?;
    let slot_level = opt(preceded(' ', parse_ordinal)).parse_next(input)?;
    if !input.contains("slot") {
        return Err(EmptyError);
    }
    let level = slot_level.unwrap_or(list_level).into();
    Ok(SpellUses::Slots { level, count })
}

fn parse_ordinal<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    (digit1, alpha1).take().parse_next(input)
}

fn parse_per(input: &mut &str) -> Result<(), EmptyError> {
    (space0, alt(("/", "per ")), space0)
        .void()
        .parse_next(input)
}

/// No reset fits "1/turn", which allows a use on every creature's turn.
fn find_period(period: &str) -> Option<CounterReset> {
    match split_words(period).next()? {
        "day" => Some(CounterReset::LongRest),
        "round" => Some(CounterReset::Round),
        "encounter" => Some(CounterReset::Fight),
        _ => find_rest(period),
    }
}

fn find_rest(note: &str) -> Option<CounterReset> {
    if !note.contains("rest") {
        None
    } else if note.contains("long") && !note.contains("short") {
        Some(CounterReset::LongRest)
    } else {
        Some(CounterReset::ShortRest)
    }
}
