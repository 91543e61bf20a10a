//! Finds the limited uses in the text of an ability or a list of spells.

use crate::creature::{Counter, CounterReset};
use crate::import::text::{capitalize_words, split_list, strip_label};
use crate::limits;

const USE_COUNT_WORDS: [&str; 6] = [
    "once",
    "twice",
    "three times",
    "four times",
    "five times",
    "six times",
];
const ROUNDS_PER_MINUTE: i32 = 10;

/// Lists the counters of the ability or the spells called `name`.
pub(super) fn list_counters(name: &str, text: &str) -> Vec<Counter> {
    let text = text.to_lowercase().replace('’', "'");
    let mut counters =
        Vec::from_iter(parse_frequency(name, &text).or_else(|| parse_recharge(name, &text)));
    let lowercase_name = name.to_lowercase();
    if lowercase_name.contains("spells") {
        counters.extend(parse_focus_points(&text));
        for group in split_list(&text, &[';', '\n']) {
            let Some((rank, spell_list)) = split_at_rank(group) else {
                continue;
            };
            if lowercase_name.contains("innate") {
                counters.extend(
                    split_list(spell_list, &[','])
                        .into_iter()
                        .filter_map(parse_innate_spell),
                );
            } else {
                counters.extend(parse_slots(name, rank, spell_list));
            }
        }
    }
    counters.truncate(limits::MAX_ABILITIES_PER_COMBATANT);
    counters
}

fn build_counter(label: impl Into<String>, max: i32, reset: CounterReset) -> Counter {
    let label = label.into().replace(':', "");
    Counter { label, max, reset }
}

/// Parses "frequency twice per day".
fn parse_frequency(name: &str, text: &str) -> Option<Counter> {
    let (_, frequency) = text.split_once("frequency")?;
    let (count_text, period) = frequency.split_once(" per ")?;
    let count_text = count_text.trim_matches([' ', ':']);
    let word_count = (1..)
        .zip(USE_COUNT_WORDS)
        .find(|(_, words)| *words == count_text);
    let max = match word_count {
        Some((count, _)) => count,
        None => count_text.strip_suffix(" times")?.parse().ok()?,
    };
    let reset = match period
        .split(|character: char| !character.is_alphanumeric())
        .next()?
    {
        "round" | "turn" => CounterReset::Turn,
        "minute" if max == 1 => CounterReset::Cooldown(ROUNDS_PER_MINUTE.into()),
        // No fight lasts ten minutes.
        "minute" | "10" | "hour" => CounterReset::Fight,
        "day" => CounterReset::LongRest,
        _ => CounterReset::Never,
    };
    Some(build_counter(name, max, reset))
}

/// Parses "it can't use Fire Breath again for 1d4 rounds".
fn parse_recharge(name: &str, text: &str) -> Option<Counter> {
    let (before, duration) = text.split_once(" again for ")?;
    let sentence = before.rsplit('.').next()?;
    let (amount_text, _) = duration.split_once(" round")?;
    let is_about_use = ["can't use", "cannot use", "can't be used", "cannot be used"]
        .iter()
        .any(|phrase| sentence.contains(phrase));
    let reset = CounterReset::Cooldown(amount_text.parse().ok()?);
    is_about_use.then(|| build_counter(name, 1, reset))
}

/// Parses "2 focus points". Refocusing takes ten minutes.
fn parse_focus_points(text: &str) -> Option<Counter> {
    let (before, _) = text.split_once(" focus point")?;
    let max = before.rsplit([' ', '(']).next()?.parse().ok()?;
    Some(build_counter("Focus Points", max, CounterReset::ShortRest))
}

/// Splits "4th heal, fly" after its rank. Cantrips and constant spells have theirs in parentheses.
fn split_at_rank(group: &str) -> Option<(&str, &str)> {
    let mut offset = 0;
    for word in group.split(' ') {
        offset += word.len() + 1;
        let suffix = word.trim_start_matches(|digit: char| digit.is_ascii_digit());
        if suffix.len() < word.len() && matches!(suffix, "st" | "nd" | "rd" | "th") {
            return Some((word, group.get(offset..)?));
        }
        if word.starts_with("cantrip") || word == "constant" || word.starts_with('(') {
            break;
        }
    }
    None
}

/// Parses "(3 slots)", for the spells called `name`.
fn parse_slots(name: &str, rank: &str, spell_list: &str) -> Option<Counter> {
    let (before, _) = spell_list.split_once(" slot")?;
    let max = before.rsplit('(').next()?.parse().ok()?;
    let tradition = name.split(' ').next()?;
    Some(build_counter(
        format!("{tradition} {rank} slots"),
        max,
        CounterReset::LongRest,
    ))
}

/// Parses "heal (×3)". An innate spell has one use a day unless it says otherwise.
fn parse_innate_spell(item: &str) -> Option<Counter> {
    // Some books put a comma between two ranks.
    let item = split_at_rank(item).map_or(item, |(_, spell)| spell);
    let (name, notes) = item.split_once('(').unwrap_or((item, ""));
    if notes.contains("at will")
        || notes.contains("at-will")
        || strip_label(notes, "constant").is_some()
    {
        return None;
    }
    let mut words = notes.split([' ', '(', ')', ',', ';']);
    let use_count = words.find_map(|word| word.strip_prefix(['×', 'x'])?.parse().ok());
    let label = capitalize_words(name.trim_end_matches([' ', '.']).trim());
    Some(build_counter(
        label,
        use_count.unwrap_or(1),
        CounterReset::LongRest,
    ))
}
