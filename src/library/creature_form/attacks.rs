//! Reads the attacks and the counters of the form.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::fields::format_reset_choice;
use super::names;
use super::reader::{ANY_NUMBER, POSITIVE, RowReader, parse_number};
use crate::creature::{Attack, Counter, CounterReset, CriticalRange, DamagePart};
use crate::encounter::Ability;
use crate::language::parse_stat_block;
use crate::limits::{MAX_ATTACK_COUNT, MAX_ROLLS_PER_ATTACK};
use crate::rules::CombatantKey;
use crate::strings::fold_case;
use crate::syntax::{format_attack, format_key};

const THREAT_FACES: RangeInclusive<i32> = 2..=20;
const CRITICAL_MULTIPLIERS: RangeInclusive<i32> = 1..=MAX_ROLLS_PER_ATTACK as i32;
const ATTACK_COUNTS: RangeInclusive<i32> = 1..=MAX_ATTACK_COUNT as i32;
const RECHARGE_FACES: RangeInclusive<i32> = 1..=6;

pub(super) fn read_attacks(form: &RowReader<'_>) -> Vec<Attack> {
    read_abilities(form, names::ATTACKS, read_attack)
}

pub(super) fn read_counters(form: &RowReader<'_>) -> Vec<Counter> {
    read_abilities(form, names::COUNTERS, read_counter)
}

/// In a fight, the second of two abilities with one name would replace the first.
fn read_abilities<T: Ability>(
    form: &RowReader<'_>,
    list_segment: &str,
    read_row: fn(&RowReader<'_>) -> Option<T>,
) -> Vec<T> {
    let mut folded_names = FxHashSet::default();
    form.read_rows(list_segment, |row| {
        row.require_value(names::NAME);
        let ability = read_row(row)?;
        if let Err(refusal) = ability.validate() {
            row.add_error(names::NAME, refusal);
            return None;
        }
        if !folded_names.insert(fold_case(ability.get_name())) {
            row.add_error(names::NAME, "another one has this name");
            return None;
        }
        Some(ability)
    })
}

fn read_attack(row: &RowReader<'_>) -> Option<Attack> {
    row.require_value(names::TO_HIT);
    let name = row.read_name(names::NAME);
    let bonuses = row.read_with(names::TO_HIT, parse_bonuses);
    let usual_range = CriticalRange::default();
    let min_face = row.read_number(names::THREAT_FACE, THREAT_FACES);
    let multiplier = row.read_number(names::CRITICAL_MULTIPLIER, CRITICAL_MULTIPLIERS);
    let count = row.read_number(names::COUNT, ATTACK_COUNTS);
    let attack = Attack {
        count: count.map_or(1, i32::unsigned_abs),
        damage: row.read_amount(names::DAMAGE, 0),
        damage_types: row.read_damage_types(names::DAMAGE_TYPES),
        extra_damage: row.read_rows(names::EXTRA_DAMAGE, read_damage_part),
        rider: read_rider(row),
        is_ranged: row.is_filled(names::IS_RANGED),
        is_touch: row.is_filled(names::IS_TOUCH),
        critical: CriticalRange {
            min_face: min_face.unwrap_or(usual_range.min_face),
            multiplier: multiplier.unwrap_or(usual_range.multiplier),
        },
        // Last, so that every other field of an incomplete row is checked too.
        name: name?,
        bonuses: bonuses?,
    };
    if has_reserved_damage_type(&attack) {
        let message = "this takes types of damage only, such as slashing or fire";
        row.add_error(names::DAMAGE_TYPES, message);
        return None;
    }
    Some(attack)
}

fn parse_bonuses(text: &str) -> Result<Vec<i32>, String> {
    let bonuses = text.split('/').map(|part| parse_number(part, &ANY_NUMBER));
    match bonuses.collect::<Result<Vec<i32>, String>>() {
        Ok(bonuses) if bonuses.len() <= MAX_ROLLS_PER_ATTACK => Ok(bonuses),
        Ok(_) => Err(format!(
            "an attack has at most {MAX_ROLLS_PER_ATTACK} bonuses"
        )),
        Err(_) => Err(format!(
            "this takes a bonus such as +5, or several such as +11/+6, not `{text}`"
        )),
    }
}

fn read_rider(row: &RowReader<'_>) -> String {
    let rider = row.read_name(names::RIDER).unwrap_or_default();
    if rider.contains(':') {
        row.add_error(names::RIDER, "this cannot contain a colon");
        return String::new();
    }
    rider
}

fn read_damage_part(row: &RowReader<'_>) -> Option<DamagePart> {
    row.require_value(names::DAMAGE);
    Some(DamagePart {
        types: row.read_damage_types(names::DAMAGE_TYPES),
        amount: row.read_amount(names::DAMAGE, 0)?,
    })
}

/// An attack is saved as text, in which a type such as "ranged" would mean something else.
fn has_reserved_damage_type(attack: &Attack) -> bool {
    let probe = Attack {
        damage_types: attack.damage_types.clone(),
        ..Attack::new("probe", vec![0])
    };
    let key = format_key(CombatantKey::Attack, format_attack(&probe));
    parse_stat_block(&key).attacks != [probe]
}

fn read_counter(row: &RowReader<'_>) -> Option<Counter> {
    row.require_value(names::COUNT);
    let label = row.read_name(names::NAME);
    let max = row.read_number(names::COUNT, POSITIVE);
    let reset = read_reset(row);
    Some(Counter {
        label: label?,
        max: max?,
        reset: reset?,
    })
}

fn read_reset(row: &RowReader<'_>) -> Option<CounterReset> {
    let choice = row.get_raw_value(names::RESET);
    if choice == names::COOLDOWN {
        row.require_value(names::COOLDOWN);
        return row
            .read_amount(names::COOLDOWN, 1)
            .map(CounterReset::Cooldown);
    }
    let fixed_resets = [
        CounterReset::Turn,
        CounterReset::Round,
        CounterReset::Fight,
        CounterReset::ShortRest,
        CounterReset::LongRest,
        CounterReset::Never,
    ];
    let reset = fixed_resets
        .into_iter()
        .chain(RECHARGE_FACES.map(CounterReset::Recharge))
        .find(|reset| format_reset_choice(reset) == choice);
    if reset.is_none() {
        row.add_error(names::RESET, "choose when the uses return");
    }
    reset
}
