//! Parses the values of `counter=` and `attack=`.

use super::defences::parse_damage_types;
use super::values::{KeywordEnum, parse_amount, parse_number};
use crate::creature::{Attack, Counter, CounterReset, CriticalRange, DamagePart};
use crate::encounter::{Refusal, return_error};
use crate::strings;
use crate::syntax::keywords::{self, ResetKeyword};

const RANGE_DASHES: [char; 3] = ['-', '–', '—'];
const RECHARGE_DIE_SIDES: i32 = 6;
/// The word for an attack that is not ranged, which is the default.
const ATTACK_MELEE: &str = "melee";

/// Parses `LABEL:MAX:RESET`. The label can contain colons.
pub(super) fn parse_counter(text: &str) -> Result<Counter, Refusal> {
    let parts: Vec<&str> = text.rsplitn(3, ':').map(str::trim).collect();
    let [reset, max, label] = parts[..] else {
        return_error!(
            BadValue,
            "`counter` takes LABEL:MAX:RESET, such as Legendary:3:turn, not `{text}`"
        )
    };
    Ok(Counter {
        label: label.into(),
        max: parse_number("a counter's MAX", max)?,
        reset: parse_reset(reset)?,
    })
}

fn parse_reset(text: &str) -> Result<CounterReset, Refusal> {
    if let Some(reset) = find_reset(&strings::fold_case(text)) {
        return Ok(reset);
    }
    return_error!(
        BadValue,
        "a counter's RESET is turn, round, fight, short, long, recharge1 to \
         recharge{RECHARGE_DIE_SIDES}, never or a number of rounds, not `{text}`{}",
        strings::format_suggestions(text, ResetKeyword::list_keywords())
    )
}

fn find_reset(text: &str) -> Option<CounterReset> {
    if let Some(faces) = text.strip_prefix::<&str>(ResetKeyword::Recharge.into()) {
        return find_min_face(faces, RECHARGE_DIE_SIDES).map(CounterReset::Recharge);
    }
    let keyword = match text {
        "encounter" => Some(ResetKeyword::Fight),
        "short rest" | "short-rest" => Some(ResetKeyword::Short),
        "long rest" | "long-rest" | "day" | "daily" => Some(ResetKeyword::Long),
        _ => ResetKeyword::find_variant(text),
    };
    match keyword {
        Some(ResetKeyword::Turn) => Some(CounterReset::Turn),
        Some(ResetKeyword::Round) => Some(CounterReset::Round),
        Some(ResetKeyword::Fight) => Some(CounterReset::Fight),
        Some(ResetKeyword::Short) => Some(CounterReset::ShortRest),
        Some(ResetKeyword::Long) => Some(CounterReset::LongRest),
        Some(ResetKeyword::Never) => Some(CounterReset::Never),
        Some(ResetKeyword::Recharge) | None => {
            let round_count = text.trim_end_matches("rounds").trim_end_matches("round");
            round_count.parse().ok().map(CounterReset::Cooldown)
        }
    }
}

/// Parses the faces of a die from `N` up, written as `N` or as `N-SIDES`.
fn find_min_face(text: &str, sides: i32) -> Option<i32> {
    let min_text = match text.split_once(RANGE_DASHES) {
        Some((min_text, max_text)) if strings::parse_integer(max_text)? == sides => min_text,
        Some(_) => return None,
        None => text,
    };
    strings::parse_integer(min_text).filter(|face| (1..=sides).contains(face))
}

/// Parses `NAME:BONUS[/BONUS]...:DAMAGE[:WORD]...`.
pub(super) fn parse_attack(text: &str) -> Result<Attack, Refusal> {
    let parts: Vec<&str> = text.split(':').map(str::trim).collect();
    let [name, bonuses, damage, words @ ..] = parts.as_slice() else {
        return_error!(
            BadValue,
            "`attack` takes NAME:BONUS:DAMAGE, such as Longsword:+11/+6:1d8+5, not `{text}`"
        )
    };
    let bonuses = bonuses
        .split('/')
        .map(|bonus| parse_number("an attack's BONUS", bonus));
    let mut attack = Attack::new(*name, bonuses.collect::<Result<_, _>>()?);
    if let Some((count_text, name)) = name.split_once(' ')
        && count_text.starts_with(|character: char| character.is_ascii_digit())
        && let Ok(count) = count_text.parse()
    {
        attack.count = count;
        attack.name = name.trim_start().into();
    }
    if !damage.trim_matches(RANGE_DASHES).is_empty() {
        attack.damage = Some(parse_amount("an attack's DAMAGE", damage)?);
    }
    for word in words {
        let (keyword, text) = word.split_once(' ').unwrap_or_default();
        match strings::fold_case(keyword).as_str() {
            keywords::ATTACK_RIDER => attack.rider = text.trim_start().into(),
            keywords::ATTACK_EXTRA_DAMAGE => attack
                .extra_damage
                .push(parse_damage_part(text.trim_start(), ' ')?),
            _ => apply_attack_word(&mut attack, &strings::fold_case(word))?,
        }
    }
    Ok(attack)
}

/// Parses an amount, which `separator` and its types can follow.
pub(super) fn parse_damage_part(text: &str, separator: char) -> Result<DamagePart, Refusal> {
    let (amount, types) = match text.split_once(separator) {
        Some((amount, types)) => (amount, parse_damage_types("`plus`", types)?),
        None => (text, Vec::new()),
    };
    let amount = parse_amount("`plus`", amount)?;
    Ok(DamagePart { amount, types })
}

fn apply_attack_word(attack: &mut Attack, word: &str) -> Result<(), Refusal> {
    let is_critical_range = word
        .trim_start_matches(['x', '×'])
        .starts_with(|character: char| character.is_ascii_digit());
    if is_critical_range {
        let Some(range) = extend_critical_range(attack.critical, word) else {
            return_error!(
                BadValue,
                "a critical range is written as 19-20, x3 or 19-20/x3, not `{word}`"
            )
        };
        attack.critical = range;
        return Ok(());
    }
    for damage_type in parse_damage_types("`attack`", word)? {
        match damage_type.as_str() {
            keywords::ATTACK_RANGED => attack.is_ranged = true,
            keywords::ATTACK_TOUCH => attack.is_touch = true,
            ATTACK_MELEE => attack.is_ranged = false,
            _ => attack.damage_types.push(damage_type),
        }
    }
    Ok(())
}

/// Returns `range` with the faces, the multiplier or both replaced by those in `text`.
fn extend_critical_range(mut range: CriticalRange, text: &str) -> Option<CriticalRange> {
    for part in text.split('/').map(str::trim) {
        match part.strip_prefix(['x', '×']) {
            Some(multiplier) => range.multiplier = strings::parse_integer(multiplier)?,
            None => range.min_face = find_min_face(part, CriticalRange::default().min_face)?,
        }
    }
    Some(range)
}
