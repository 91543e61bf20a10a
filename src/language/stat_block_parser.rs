//! Parses the keys of `add` into a [`StatBlock`], without reference to any ruleset.

use super::abilities::{parse_attack, parse_counter};
use super::combatant_keys::{find_built_in_key, normalize_key, parse_hit_points};
use super::defences::{
    parse_adjustments, parse_damage_types, parse_reductions, parse_regeneration,
};
use super::values::{KeywordEnum, find_boolean, parse_bonus, split_switch_target};
use crate::creature::{EntrySwitch, StatBlock, StatValue};
use crate::rules::CombatantKey;
use crate::rules::schema::FixedPosition;
use crate::strings::{self, parse_integer};
use crate::syntax::{keywords, quote_token, tokenize_keys};

/// Parses `text`, such as `dex=15 init=+6 hp=6`. A key that is not built in is taken as a stat.
///
/// Nothing is lost: text that no field can represent is kept in [`StatBlock::unparsed_keys`], and
/// [`format_stat_block`](super::format_stat_block) returns `text` unchanged.
pub fn parse_stat_block(text: &str) -> StatBlock {
    let mut block = match tokenize_keys(text) {
        Ok(tokens) => parse_tokens(&tokens),
        // The syntax error is reported when the creature is added to a fight.
        Err(_) => StatBlock {
            unparsed_keys: vec![text.into()],
            ..StatBlock::default()
        },
    };
    block.set_source_text(text.into());
    block
}

fn parse_tokens(tokens: &[String]) -> StatBlock {
    let mut blocks = tokens
        .split(|token| strings::equals_ignore_case(token, keywords::SEPARATOR))
        .map(parse_section);
    let mut block = blocks.next().unwrap_or_default();
    block.overrides.extend(blocks);
    block
}

/// Parses the tokens between two separators.
fn parse_section(tokens: &[String]) -> StatBlock {
    let mut block = StatBlock::default();
    for token in tokens {
        // Keys take effect in order, and unparsed keys are applied last. Every key after an
        // unparsed one must therefore stay unparsed, as in `hp= hp=5`.
        if !block.unparsed_keys.is_empty() || store_token(&mut block, token).is_none() {
            block.unparsed_keys.push(quote_token(token).into_owned());
        }
    }
    block
}

/// Stores `token` in a field of `block`. Returns `None`, leaving `block` unchanged, if the value is
/// empty or invalid, or if its effect depends on its position among the other keys.
fn store_token(block: &mut StatBlock, token: &str) -> Option<()> {
    let (key, value) = token.split_once('=')?;
    let value = value.trim();
    if value.is_empty() {
        return None;
    }
    let key = normalize_key(key);
    match find_built_in_key(&key) {
        Some(built_in_key) if !is_possible_stat(built_in_key, value) => {
            store_built_in_key(block, built_in_key, value)
        }
        _ => store_stat(block, key, value),
    }
}

/// A ruleset can have a stat with the name of one of these keys, whose fields would not format a
/// bare number as it was. As a stat, the number reaches whichever of the two the ruleset has.
fn is_possible_stat(key: CombatantKey, value: &str) -> bool {
    use CombatantKey::{Attack, Counter, Dr, Immune, Resist, Vulnerable};

    matches!(key, Dr | Resist | Vulnerable | Immune | Counter | Attack)
        && parse_integer(value).is_some()
}

fn store_built_in_key(block: &mut StatBlock, key: CombatantKey, value: &str) -> Option<()> {
    let keyword = key.get_keyword();
    let hit_points = &mut block.hit_points;
    let defences = &mut block.defences;
    match key {
        CombatantKey::Hp if block.rolled_hit_points.is_some() => return None,
        CombatantKey::Hp => {
            let Some(current) = parse_integer(value) else {
                if hit_points.current.is_some() || hit_points.maximum.is_some() {
                    return None;
                }
                return set_once(&mut block.rolled_hit_points, parse_hit_points(value).ok()?);
            };
            // `max-hp=5 hp=9` raises the maximum, but the fields are applied as `hp=9 max-hp=5`.
            if hit_points.maximum.is_some_and(|maximum| maximum < current) {
                return None;
            }
            set_once(&mut hit_points.current, current)?;
        }
        CombatantKey::MaxHp => set_once(&mut hit_points.maximum, parse_integer(value)?)?,
        CombatantKey::Temp => set_once(&mut hit_points.temporary, parse_integer(value)?)?,
        CombatantKey::Ac => set_once(&mut block.armor_class.normal, parse_integer(value)?)?,
        CombatantKey::FlatAc => {
            set_once(&mut block.armor_class.flat_footed, parse_integer(value)?)?;
        }
        CombatantKey::Count => set_once(&mut block.count, parse_integer(value)?)?,
        CombatantKey::Turns => {
            let turn_count = parse_integer(value)?.try_into().ok()?;
            set_once(&mut block.turn_count, turn_count)?;
        }
        CombatantKey::Acts => {
            let position = FixedPosition::find_variant(value)?;
            set_once(&mut block.fixed_position, position)?;
        }
        CombatantKey::Group => set_once(&mut block.group, value.into())?,
        CombatantKey::Note => set_once(&mut block.note, value.into())?,
        CombatantKey::Hidden => set_once(&mut block.is_hidden, find_boolean(value)?)?,
        CombatantKey::Surprised => set_once(&mut block.is_surprised, find_boolean(value)?)?,
        CombatantKey::Out => set_once(&mut block.is_out, find_boolean(value)?)?,
        CombatantKey::With => block.entries.push(value.into()),
        CombatantKey::Bonus => block.bonuses.push(parse_bonus(value).ok()?),
        CombatantKey::On | CombatantKey::Off => {
            let (entry_name, switch_number) = split_switch_target(value);
            block.switches.push(EntrySwitch {
                entry_name: entry_name.into(),
                switch_number,
                is_enabled: key == CombatantKey::On,
            });
        }
        CombatantKey::Dr => {
            if !defences.reductions.is_empty() {
                return None;
            }
            defences.reductions = parse_reductions(value).ok()?;
        }
        CombatantKey::Resist => defences
            .resistances
            .extend(parse_adjustments(keyword, value).ok()?),
        CombatantKey::Vulnerable => defences
            .vulnerabilities
            .extend(parse_adjustments(keyword, value).ok()?),
        CombatantKey::Immune => defences
            .immunities
            .extend(parse_damage_types(keyword, value).ok()?),
        CombatantKey::FastHealing => {
            let points = parse_integer(value).filter(|&points| points != 0)?;
            if defences.fast_healing != 0 {
                return None;
            }
            defences.fast_healing = points;
        }
        CombatantKey::Regeneration => {
            set_once(&mut defences.regeneration, parse_regeneration(value).ok()?)?
        }
        CombatantKey::Counter => block.counters.push(parse_counter(value).ok()?),
        CombatantKey::Attack => block.attacks.push(parse_attack(value).ok()?),
        CombatantKey::Owner => set_once(&mut block.owner, value.into())?,
        CombatantKey::Expires => set_once(&mut block.expires, value.parse().ok()?)?,
        CombatantKey::Alias => set_once(&mut block.alias, value.into())?,
        // These belong to the creature, not to its stat block.
        CombatantKey::Name | CombatantKey::Side => return None,
    }
    Some(())
}

fn store_stat(block: &mut StatBlock, key: String, text: &str) -> Option<()> {
    let mut numbers = text.split('/').map(parse_integer);
    let value = numbers.next().flatten()?;
    let extra_turn_values: Vec<i32> = numbers.collect::<Option<_>>()?;
    // `turns=2 init=12/-8` replaces the extra turns, but `turn_count` is applied after the stats.
    let replaces_turns = block.turn_count.is_some() && !extra_turn_values.is_empty();
    if replaces_turns || block.stats.contains_key(&key) {
        return None;
    }
    let stat = StatValue {
        value,
        extra_turn_values,
    };
    block.stats.insert(key, stat);
    Some(())
}

/// Sets `field` to `value`. Returns `None` if `field` already has a value.
fn set_once<T>(field: &mut Option<T>, value: T) -> Option<()> {
    if field.is_some() {
        return None;
    }
    *field = Some(value);
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_of_any_game_are_parsed_into_fields() {
        let block = parse_stat_block(r#"DEX=15 init=+12/-8 pace=6 Max_Hp=9 with="Iron Will""#);
        assert_eq!(block.get_stat("dex"), Some(15));
        assert_eq!(block.get_stat("pace"), Some(6));
        assert_eq!(block.stats["init"].extra_turn_values, [-8]);
        assert_eq!(block.hit_points.maximum, Some(9));
        assert_eq!(block.entries, ["Iron Will"]);
        assert!(block.unparsed_keys.is_empty());
    }

    #[test]
    fn number_for_a_key_that_a_ruleset_can_shadow_is_a_stat() {
        let block = parse_stat_block("dr=5 attack=3 resist=fire,cold:10");
        assert_eq!(block.get_stat("dr"), Some(5));
        assert_eq!(block.get_stat("attack"), Some(3));
        assert_eq!(block.defences.resistances.len(), 2);
    }

    #[test]
    fn separator_starts_an_override() {
        let block = parse_stat_block("hidden=yes then hidden=no");
        assert_eq!(block.is_hidden, Some(true));
        assert_eq!(block.overrides, [parse_stat_block("hidden=no")]);
    }

    #[test]
    fn order_dependent_keys_stay_unparsed() {
        assert_eq!(parse_stat_block("hp=9 hp=5").unparsed_keys, ["hp=5"]);
        assert_eq!(parse_stat_block("max-hp=5 hp=9").unparsed_keys, ["hp=9"]);
        assert_eq!(parse_stat_block("ac= ac=5").unparsed_keys, ["ac=", "ac=5"]);
    }
}
