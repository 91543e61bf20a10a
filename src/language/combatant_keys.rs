//! Parses the `KEY=VALUE` arguments of `add`, `set` and `unset`.

use strum::IntoEnumIterator;

use super::ability_keys::{build_ability_reset, parse_ability_assignment, parse_ability_removal};
use super::values::{
    KeywordEnum, parse_amount, parse_bonus, parse_boolean, parse_number, split_switch_target,
};
use crate::dice::Amount;
use crate::encounter::{AbilityEdit, CombatantEdit, ExtraTurn, Refusal, return_error};
use crate::rules::schema::FixedPosition;
use crate::rules::{CombatantKey, Ruleset, SheetEdit, Side, Stat};
use crate::syntax::keywords;
use crate::{limits, strings};

/// Lists every key that `rules` accepts: its own stats, then the built-in keys.
pub(super) fn list_keys(rules: &Ruleset) -> impl Iterator<Item = &str> {
    let stat_keys = rules.list_stats().map(|stat| stat.key.as_str());
    stat_keys.chain(list_built_in_keys(rules))
}

/// Lists the built-in keys that `rules` has a use for and does not shadow with a stat.
pub(super) fn list_built_in_keys(rules: &Ruleset) -> impl Iterator<Item = &str> {
    CombatantKey::iter()
        .filter(|key| key.is_available(rules))
        .map(|key| -> &str { key.get_keyword() })
}

/// Converts `key` to the form in which keys are compared: case-folded, with `_` for `-`.
pub(crate) fn normalize_key(key: &str) -> String {
    strings::fold_case(key).replace('-', "_")
}

/// Finds the stat of `rules` that `key` spells.
pub(crate) fn find_stat_by_key<'a>(rules: &'a Ruleset, key: &str) -> Option<&'a Stat> {
    let normalized_key = normalize_key(key);
    rules
        .list_stats()
        .find(|stat| normalize_key(&stat.key) == normalized_key)
}

/// Finds the built-in key that [`normalize_key`] maps to `normalized_key`.
pub(super) fn find_built_in_key(normalized_key: &str) -> Option<CombatantKey> {
    normalized_key.replace('_', "-").parse().ok()
}

/// Parses the keys of `add` and `set`. An empty value unsets its key.
///
/// # Errors
///
/// Fails if a token is not `KEY=VALUE`, if `rules` has no such key, or if the value is invalid.
pub fn parse_edits(rules: &Ruleset, tokens: &[String]) -> Result<Vec<CombatantEdit>, Refusal> {
    let mut edits = Vec::new();
    for token in tokens {
        edits.extend(parse_token(rules, token)?);
    }
    Ok(edits)
}

/// Parses one argument of `add` or `set`.
pub(super) fn parse_token(rules: &Ruleset, token: &str) -> Result<Vec<CombatantEdit>, Refusal> {
    if let Some((key, value)) = token.split_once('=') {
        let value = Some(value.trim()).filter(|value| !value.is_empty());
        return parse_assignment(rules, key, value);
    }
    if strings::equals_ignore_case(token, keywords::SEPARATOR) {
        return Ok(vec![CombatantEdit::Sheet(SheetEdit::Separator)]);
    }
    if list_keys(rules).any(|key| strings::equals_ignore_case(key, token)) {
        return_error!(
            Syntax,
            "`{token}` needs a value, with no spaces around the sign: {token}=VALUE"
        );
    }
    return_error!(
        Syntax,
        "`{token}` is not KEY=VALUE; a name or a value with spaces needs \"quotes\""
    )
}

/// Parses the keys of `unset`.
pub(super) fn parse_removals(
    rules: &Ruleset,
    tokens: &[String],
) -> Result<Vec<CombatantEdit>, Refusal> {
    let mut edits = Vec::new();
    for token in tokens {
        edits.extend(parse_removal(rules, token)?);
    }
    Ok(edits)
}

/// The value selects one item for a repeatable key, such as `with`. Other keys ignore it.
fn parse_removal(rules: &Ruleset, token: &str) -> Result<Vec<CombatantEdit>, Refusal> {
    let Some((key, value)) = token.split_once('=') else {
        return parse_assignment(rules, token, None);
    };
    let key = strings::fold_case(key);
    let is_stat = rules.find_stat(&key).is_some();
    let edits = match key.parse() {
        Ok(CombatantKey::With) if !is_stat => {
            vec![CombatantEdit::Sheet(SheetEdit::Without(Some(value.into())))]
        }
        Ok(CombatantKey::Bonus) if !is_stat => {
            let bonus = parse_bonus(value)?;
            vec![CombatantEdit::Sheet(SheetEdit::RemoveBonus(Some(bonus)))]
        }
        Ok(built_in_key) if built_in_key.is_available(rules) && !value.trim().is_empty() => {
            to_combatant_edits(parse_ability_removal(built_in_key, value.trim())?)
        }
        _ => Vec::new(),
    };
    if edits.is_empty() {
        return parse_assignment(rules, &key, None);
    }
    Ok(edits)
}

fn to_combatant_edits(edits: Vec<AbilityEdit>) -> Vec<CombatantEdit> {
    edits.into_iter().map(CombatantEdit::Ability).collect()
}

/// Parses the assignment of `value` to `key`, or the removal of `key` if `value` is `None`.
pub(super) fn parse_assignment(
    rules: &Ruleset,
    key: &str,
    value: Option<&str>,
) -> Result<Vec<CombatantEdit>, Refusal> {
    // Stats take precedence, because a saved ruleset can have a stat with the name of a built-in
    // key that was added later.
    if let Some(stat) = find_stat_by_key(rules, key) {
        return parse_stat_assignment(rules, &stat.key, value);
    }
    match find_built_in_key(&normalize_key(key)) {
        Some(built_in_key) if built_in_key.is_available(rules) => {
            parse_built_in_assignment(built_in_key, value)
        }
        _ => return_error!(
            UnknownWord,
            "{} has no key `{key}`{}",
            rules.get_name(),
            strings::format_suggestions(key, list_keys(rules))
        ),
    }
}

fn parse_built_in_assignment(
    key: CombatantKey,
    value: Option<&str>,
) -> Result<Vec<CombatantEdit>, Refusal> {
    let subject = format!("`{key}`");
    let to_number = || value.map(|text| parse_number(&subject, text)).transpose();
    let to_amount = || value.map(|text| parse_amount(&subject, text)).transpose();
    let to_boolean = || value.map(|text| parse_boolean(&subject, text)).transpose();
    let require_value = || match value {
        Some(text) => Ok(text),
        None => return_error!(BadValue, "{subject} needs a value"),
    };
    let edit = match key {
        CombatantKey::Hp
            if value.is_some_and(|text| text.eq_ignore_ascii_case(keywords::HP_ROLL)) =>
        {
            CombatantEdit::RolledHp
        }
        CombatantKey::Hp => CombatantEdit::Hp(value.map(parse_hit_points).transpose()?),
        CombatantKey::MaxHp => CombatantEdit::MaxHp(to_amount()?),
        CombatantKey::Temp => CombatantEdit::Temp(to_amount()?.unwrap_or(0.into())),
        CombatantKey::Ac => CombatantEdit::Ac(to_number()?),
        CombatantKey::FlatAc => CombatantEdit::FlatAc(to_number()?),
        CombatantKey::Count => CombatantEdit::Count(to_number()?),
        CombatantKey::Out => CombatantEdit::Out(to_boolean()?),
        CombatantKey::Hidden => CombatantEdit::Hidden(to_boolean()?.unwrap_or(false)),
        CombatantKey::Surprised => CombatantEdit::Surprised(to_boolean()?.unwrap_or(false)),
        CombatantKey::Group => CombatantEdit::Group(value.map(Into::into)),
        CombatantKey::Note => CombatantEdit::Note(value.unwrap_or_default().into()),
        CombatantKey::Name => CombatantEdit::Name(require_value()?.into()),
        CombatantKey::Side => CombatantEdit::Side(Side::parse_variant(&subject, require_value()?)?),
        CombatantKey::Turns => build_extra_turns(to_number()?.unwrap_or(1))?,
        CombatantKey::Acts => {
            let position = value.map(|text| FixedPosition::parse_variant(&subject, text));
            CombatantEdit::Sheet(SheetEdit::Acts(position.transpose()?))
        }
        CombatantKey::With => CombatantEdit::Sheet(match value {
            Some(entry_name) => SheetEdit::With(entry_name.into()),
            None => SheetEdit::Without(None),
        }),
        CombatantKey::Bonus => CombatantEdit::Sheet(match value {
            Some(text) => SheetEdit::Bonus(parse_bonus(text)?),
            None => SheetEdit::RemoveBonus(None),
        }),
        CombatantKey::On | CombatantKey::Off => {
            let (entry_name, switch_number) = split_switch_target(require_value()?);
            let is_enabled = key == CombatantKey::On;
            let edit = SheetEdit::Switch {
                entry_name: entry_name.into(),
                switch_number,
                is_enabled,
            };
            CombatantEdit::Sheet(edit)
        }
        CombatantKey::Owner => match value {
            Some(name) => CombatantEdit::OwnerNamed(name.into()),
            None => CombatantEdit::Owner(None),
        },
        CombatantKey::Expires => CombatantEdit::Expires(to_amount()?),
        CombatantKey::Alias => CombatantEdit::Alias(value.map(Into::into)),
        CombatantKey::Dr
        | CombatantKey::Resist
        | CombatantKey::Vulnerable
        | CombatantKey::Immune
        | CombatantKey::FastHealing
        | CombatantKey::Regeneration
        | CombatantKey::Counter
        | CombatantKey::Attack => {
            let edits = match value {
                Some(text) => parse_ability_assignment(key, text)?,
                None => Vec::from_iter(build_ability_reset(key)),
            };
            return Ok(to_combatant_edits(edits));
        }
    };
    Ok(vec![edit])
}

/// Rejects `12/20`, which means "12 of 20" to its author but is 0 as a formula.
pub(super) fn parse_hit_points(text: &str) -> Result<Amount, Refusal> {
    if let Some((left_text, right_text)) = text.split_once('/')
        && let Some(current) = strings::parse_integer(left_text)
        && let Some(maximum) = strings::parse_integer(right_text)
        && current <= maximum
    {
        return_error!(
            BadValue,
            "`hp={text}` would divide; write `max-hp={maximum} hp={current}`"
        );
    }
    parse_amount("`hp`", text)
}

fn build_extra_turns(turn_count: i32) -> Result<CombatantEdit, Refusal> {
    let Ok(turn_count @ 1..=limits::MAX_TURNS_PER_ROUND) = usize::try_from(turn_count) else {
        return_error!(BadValue, "`turns` is 1 to {}", limits::MAX_TURNS_PER_ROUND)
    };
    let extra_turns = vec![ExtraTurn::Own; turn_count - 1];
    Ok(CombatantEdit::ExtraTurns(extra_turns))
}

/// A printed total can list one value for each of several turns, such as `+12/-8`.
fn parse_stat_assignment(
    rules: &Ruleset,
    key: &str,
    value: Option<&str>,
) -> Result<Vec<CombatantEdit>, Refusal> {
    let build_stat_edit = |number| CombatantEdit::Sheet(SheetEdit::Stat(key.into(), number));
    let Some(value) = value else {
        return Ok(vec![build_stat_edit(None)]);
    };
    let subject = format!("`{key}`");
    if rules.get_printed_stat_key() == Some(key)
        && let Some((first_text, extra_texts)) = value.split_once('/')
    {
        let first_total = parse_number(&subject, first_text)?;
        let mut extra_turns = Vec::new();
        for text in extra_texts.split('/') {
            let total = parse_number(&subject, text)?;
            extra_turns.push(ExtraTurn::Offset(total - first_total));
        }
        return Ok(vec![
            build_stat_edit(Some(first_total)),
            CombatantEdit::ExtraTurns(extra_turns),
        ]);
    }
    Ok(vec![build_stat_edit(Some(parse_number(&subject, value)?))])
}
