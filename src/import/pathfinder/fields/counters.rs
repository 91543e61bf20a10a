//! Finds limited uses: `3/day`, `14 rounds/day`, `once per week`, `every 1d4 rounds`.

use winnow::ascii::{Caseless, alpha1, digit1, space0};
use winnow::combinator::{alt, delimited, opt, preceded, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;

use super::lists::{BracketedText, has_any_word, is_any_of, split_items};
use super::tokens::parse_terms;
use crate::creature::{Counter, CounterReset};
use crate::import::raw_creature::RawCreature;
use crate::limits;
use crate::strings::{self, equals_ignore_case};

const NUMBER_WORDS: [&str; 10] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
];
/// The units in which an ability's duration or distance is limited.
const UNITS: [&str; 5] = ["rounds", "minutes", "hours", "feet", "ft"];
/// These words count plain uses.
const USE_WORDS: [&str; 3] = ["times", "time", "uses"];
/// The words that can precede a limit without being the name of what is limited.
const LEADING_WORDS: [&str; 6] = ["usable", "useable", "once", "up", "to", "for"];
/// The abilities whose points return each day, as in "ki pool (12 points)".
const POOL_WORDS: [&str; 4] = ["pool", "grit", "panache", "reservoir"];
const ROUNDS_PER_MINUTE: i32 = 10;
const BREATH_WEAPON: &str = "breath weapon";
/// By the rules of dragons, whose stat blocks therefore omit it.
const DRAGON_BREATH_LIMIT: &str = "every 1d4 rounds";

/// How often an ability can be used.
#[derive(Clone)]
pub(super) struct UseLimit<'a> {
    max: i32,
    reset: CounterReset,
    /// Such as "rounds". `None` if uses are counted.
    unit: Option<&'a str>,
}

impl UseLimit<'_> {
    /// Builds the counter of the ability `name`.
    pub fn build_counter(&self, name: &str) -> Counter {
        let name = name.trim_matches(|character: char| " *†:".contains(character));
        let label = match self.unit {
            Some(unit) => format!("{name} ({})", unit.to_lowercase()),
            None => name.into(),
        };
        Counter {
            label,
            max: self.max,
            reset: self.reset.clone(),
        }
    }
}

/// A limit, and the text in front of it.
pub(super) struct LimitMatch<'a> {
    pub before: &'a str,
    pub limit: UseLimit<'a>,
}

/// Finds the first limit in `text`.
pub(super) fn find_use_limit(text: &str) -> Option<LimitMatch<'_>> {
    let mut previous = ' ';
    text.char_indices().find_map(|(offset, character)| {
        let is_word_start = " \n([".contains(previous);
        previous = character;
        let (before, mut rest) = is_word_start.then(|| text.split_at(offset))?;
        let limit = alt((parse_rate, parse_cooldown)).parse_next(&mut rest);
        limit.ok().map(|limit| LimitMatch { before, limit })
    })
}

/// Adds a counter for each limited ability in the list `text`, and returns their labels.
pub(super) fn add_listed_counters(creature: &mut RawCreature, text: &str) -> Vec<String> {
    let is_dragon = creature.details.creature_type.as_deref() == Some("dragon");
    let mut counters = Vec::new();
    for item in split_items(text) {
        let item_counters = list_counters(item);
        let ability = BracketedText::new(item);
        let is_breath = ability.before.eq_ignore_ascii_case(BREATH_WEAPON)
            && has_any_word(ability.inside, &["cone", "line"]);
        if is_dragon && is_breath && item_counters.is_empty() {
            let limit_match = find_use_limit(DRAGON_BREATH_LIMIT);
            counters.extend(limit_match.map(|found| found.limit.build_counter(ability.before)));
        }
        counters.extend(item_counters);
    }
    let mut labels = Vec::new();
    for counter in counters {
        // Some files list an ability under two headings.
        let label = find_counter_label(creature, &counter.label);
        labels.extend(label.or_else(|| creature.add_counter(counter)));
    }
    labels
}

/// Returns the label of the counter that `creature` has for the ability `name`.
pub(super) fn find_counter_label(creature: &RawCreature, name: &str) -> Option<String> {
    let name = get_ability_name(BracketedText::new(name).before);
    let mut counters = creature.stat_block.counters.iter();
    let counter = counters
        .find(|counter| equals_ignore_case(BracketedText::new(&counter.label).before, name))?;
    Some(counter.label.clone())
}

/// Lists the counters of one item, such as "rage powers (no escape, surge 1/day)".
fn list_counters(item: &str) -> Vec<Counter> {
    let mut segment = BracketedText::new(item);
    if let Some(found) = find_use_limit(segment.before) {
        return vec![found.limit.build_counter(get_ability_name(found.before))];
    }
    let name = get_ability_name(segment.before);
    let mut counters = Vec::new();
    while !segment.inside.is_empty() && name.len() <= limits::MAX_NAME_CHARS {
        for detail in split_items(segment.inside) {
            counters.extend(parse_detail(name, detail));
        }
        segment = BracketedText::new(segment.after);
    }
    counters
}

/// Parses `detail`, an item in the brackets after the ability `name`.
fn parse_detail(name: &str, mut detail: &str) -> Option<Counter> {
    let Some(LimitMatch { before, limit }) = find_use_limit(detail) else {
        let max = terminated(parse_count, " point")
            .parse_next(&mut detail)
            .ok()?;
        let reset = CounterReset::LongRest;
        let label = name.into();
        return has_any_word(name, &POOL_WORDS).then_some(Counter { label, max, reset });
    };
    let inner_name = get_ability_name(BracketedText::new(before).before);
    let mut inner_words = inner_name.split(' ');
    // A plural such as "hexes" lists abilities, and any other name is followed by its own details.
    let is_inner_ability = name.ends_with('s')
        && inner_name.starts_with(char::is_alphabetic)
        && !inner_words.all(|word| is_any_of(word, &LEADING_WORDS));
    Some(limit.build_counter(if is_inner_ability { inner_name } else { name }))
}

/// Returns `text` up to its first number, as "smite evil" of "smite evil +2".
pub(super) fn get_ability_name(text: &str) -> &str {
    let end = text.find(|character: char| character.is_ascii_digit() || character == '+');
    text[..end.unwrap_or(text.len())].trim()
}

fn parse_rate<'a>(input: &mut &'a str) -> Result<UseLimit<'a>, EmptyError> {
    let max = parse_count(input)?;
    let unit_word = delimited(' ', alpha1, opt('.'))
        .verify(|word: &str| is_any_of(word, &UNITS) || is_any_of(word, &USE_WORDS));
    let unit = opt(unit_word).parse_next(input)?;
    alt(((space0, '/', space0).take(), " per ", " a ", " each ")).parse_next(input)?;
    let reset = match alpha1(input)?.to_ascii_lowercase().as_str() {
        "day" | "night" => CounterReset::LongRest,
        "hour" => CounterReset::ShortRest,
        "minute" => CounterReset::Cooldown(ROUNDS_PER_MINUTE.into()),
        "week" | "month" | "year" => CounterReset::Never,
        _ => return Err(EmptyError),
    };
    let unit = unit.filter(|word| is_any_of(word, &UNITS));
    Ok(UseLimit { max, reset, unit })
}

fn parse_count(input: &mut &str) -> Result<i32, EmptyError> {
    let number_word = alpha1.verify_map(|word: &str| {
        let index = NUMBER_WORDS
            .iter()
            .position(|number_word| number_word.eq_ignore_ascii_case(word))?;
        i32::try_from(index + 1).ok()
    });
    alt((
        digit1.verify_map(strings::parse_integer),
        Caseless("once").value(1),
        Caseless("twice").value(2),
        number_word,
    ))
    .parse_next(input)
}

fn parse_cooldown<'a>(input: &mut &'a str) -> Result<UseLimit<'a>, EmptyError> {
    let rounds = preceded(Caseless("every "), terminated(parse_terms, " round"))
        .verify_map(|terms| terms.concat().parse().ok())
        .parse_next(input)?;
    Ok(UseLimit {
        max: 1,
        reset: CounterReset::Cooldown(rounds),
        unit: None,
    })
}
