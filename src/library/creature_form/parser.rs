//! Builds a creature from the fields of the form, and validates it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use strum::VariantArray;

use super::attacks::{read_attacks, read_counters};
use super::details::read_details;
use super::fields::{FormFields, format_stat_name, join_path};
use super::names;
use super::reader::{
    ANY_NUMBER, FieldErrors, NON_NEGATIVE, POSITIVE, RowReader, SUBJECT, parse_amount, parse_number,
};
use super::writer::write_creature;
use crate::creature::{
    ArmorClass, Creature, Defences, HitPoints, Regeneration, StatBlock, StatValue,
};
use crate::language::{
    CreatureRecord, find_stat_by_key, format_stat_block, parse_adjustments, parse_reductions,
    preview_creature,
};
use crate::limits::MAX_TURNS_PER_ROUND;
use crate::rules::schema::FixedPosition;
use crate::rules::{Ruleset, Side};
use crate::strings::{equals_ignore_case, format_suggestions};
use crate::view::StatBlockView;

const TURN_COUNTS: RangeInclusive<i32> = 1..=MAX_TURNS_PER_ROUND as i32;
/// Lets a creature be previewed before it has a name.
const PLACEHOLDER_NAME: &str = "Unnamed";

/// What a form says.
#[derive(Debug)]
pub struct ParsedCreature {
    /// Built from the valid fields only. It may be saved if there are no `errors`.
    pub creature: Creature,
    pub errors: FieldErrors,
    /// `None` if a fight would refuse `creature`.
    pub preview: Option<StatBlockView>,
}

/// Parses `fields`, which were first filled in from `original`, as a creature for `rules`.
///
/// What `original` has and no field shows is kept. An unchanged form is `original` itself, even
/// if that has a value which the form would refuse.
pub fn parse_creature(
    fields: &FormFields,
    original: &Creature,
    rules: &Arc<Ruleset>,
) -> ParsedCreature {
    if !original.name.is_empty() && fields.has_same_values(&write_creature(original)) {
        return ParsedCreature {
            creature: original.clone(),
            errors: FieldErrors::new(),
            preview: preview_creature(original, rules).ok(),
        };
    }
    let errors = RefCell::default();
    let form = RowReader::new(fields, &errors);
    let creature = read_creature(&form, &original.stat_block, rules);
    let preview = preview_creature(&creature, rules);
    if !form.has_errors() {
        match &preview {
            Err(refusal) => form.add_error("", refusal),
            Ok(_) if !is_saved_intact(&creature) => {
                form.add_error(
                    "",
                    "it has too much to save; shorten its attacks or its note",
                );
            }
            Ok(_) => {}
        }
    }
    ParsedCreature {
        creature,
        errors: errors.take(),
        preview: preview.ok(),
    }
}

/// Formats what `block` has and no field shows, as the keys that it was once given as.
pub fn format_kept_keys(block: &StatBlock) -> String {
    format_stat_block(&copy_kept_parts(block))
}

fn copy_kept_parts(block: &StatBlock) -> StatBlock {
    StatBlock {
        is_out: block.is_out,
        unparsed_keys: block.unparsed_keys.clone(),
        overrides: block.overrides.clone(),
        ..StatBlock::default()
    }
}

/// The library stores keys as text, whose length is bounded.
fn is_saved_intact(creature: &Creature) -> bool {
    let saved_creature = Creature::from(CreatureRecord::from(creature));
    saved_creature.stat_block.unparsed_keys.len() <= creature.stat_block.unparsed_keys.len()
}

fn read_creature(form: &RowReader<'_>, original: &StatBlock, rules: &Ruleset) -> Creature {
    form.require_value(names::NAME);
    let name = form.read_name(names::NAME);
    let side = find_choice(form, names::SIDE, Side::VARIANTS).unwrap_or(Side::Enemy);
    let kept_parts = if form.is_filled(names::DROPS_KEPT_KEYS) {
        StatBlock::default()
    } else {
        copy_kept_parts(original)
    };
    let mut block = StatBlock {
        stats: read_stats(form, rules, side),
        defences: read_defences(form),
        attacks: read_attacks(form),
        counters: read_counters(form),
        entries: read_entries(form, original, rules),
        bonuses: form.read_rows(names::BONUSES, RowReader::read_bonus),
        switches: original.switches.clone(),
        ..kept_parts
    };
    block.switches.retain(|switch| {
        let is_entry = |name: &String| equals_ignore_case(name, &switch.entry_name);
        block.entries.iter().any(is_entry) || !original.entries.iter().any(is_entry)
    });
    read_vitals(form, &mut block);
    read_turn_options(form, &mut block, original);
    // The original has the spelling of its keys.
    block.details.clone_from(&original.details);
    if block == *original {
        block = original.clone();
    }
    block.set_details(Some(Arc::new(read_details(form))));
    Creature {
        name: name.unwrap_or_else(|| PLACEHOLDER_NAME.into()),
        side,
        stat_block: block,
    }
}

fn find_choice<T: Copy + ToString>(
    form: &RowReader<'_>,
    segment: &str,
    choices: &[T],
) -> Option<T> {
    let value = form.get_raw_value(segment);
    let mut choices = choices.iter().copied();
    choices.find(|choice| choice.to_string() == value)
}

/// A stat that `rules` lacks belongs to another game, and is kept for it.
fn read_stats(form: &RowReader<'_>, rules: &Ruleset, side: Side) -> BTreeMap<String, StatValue> {
    for stat in rules.list_stats() {
        if stat.required && stat.applies_to(side) {
            form.require_value(&format_stat_name(&stat.key));
        }
    }
    let mut stats = BTreeMap::new();
    for key in form.fields.list_segments(names::STATS) {
        let stat = find_stat_by_key(rules, key).filter(|stat| stat.applies_to(side));
        let range = stat.map_or(ANY_NUMBER, |stat| stat.range.clone());
        let can_have_extra_turns =
            stat.is_none_or(|stat| rules.get_printed_stat_key() == Some(&stat.key));
        let value = form.read_with(&join_path(names::STATS, key), |text| {
            if can_have_extra_turns {
                parse_turn_totals(text, &range)
            } else {
                parse_number(text, &range).map(StatValue::from)
            }
        });
        if let Some(value) = value {
            stats.insert(key.into(), value);
        }
    }
    stats
}

/// Parses a total, or one for each of several turns, such as "+12/-8".
fn parse_turn_totals(text: &str, range: &RangeInclusive<i32>) -> Result<StatValue, String> {
    let mut totals = text.split('/').map(|part| parse_number(part, range));
    Ok(StatValue {
        value: totals.next().transpose()?.unwrap_or_default(),
        extra_turn_values: totals.collect::<Result<_, _>>()?,
    })
}

/// An entry that `rules` lacks is a misspelling, unless `original` has it from another game.
fn read_entries(form: &RowReader<'_>, original: &StatBlock, rules: &Ruleset) -> Vec<String> {
    form.read_rows(names::ENTRIES, |row| {
        row.read_with(names::NAME, |name| {
            if original.entries.iter().any(|other| other == name) {
                return Ok(name.to_owned());
            }
            match rules.find_source_name(name) {
                Some(full_name) => Ok(full_name.into()),
                None => Err(format!(
                    "{} has no feat or trait `{name}`{}",
                    rules.get_name(),
                    format_suggestions(name, rules.list_source_names())
                )),
            }
        })
    })
}

fn read_vitals(form: &RowReader<'_>, block: &mut StatBlock) {
    let hit_points = form.read_with(names::HIT_POINTS, |text| {
        // As a formula, "12/20" would be a division.
        if text.contains('/') && !text.contains(['d', 'D']) {
            return Err("this takes one number; the maximum has its own box".into());
        }
        parse_amount(text, 0)
    });
    let current = hit_points.as_ref().and_then(|amount| amount.get_constant());
    block.rolled_hit_points = hit_points.filter(|_| current.is_none());
    block.hit_points = HitPoints {
        current,
        maximum: form.read_number(names::MAX_HIT_POINTS, NON_NEGATIVE),
        temporary: form.read_number(names::TEMPORARY_HIT_POINTS, NON_NEGATIVE),
    };
    block.armor_class = ArmorClass {
        normal: form.read_number(names::ARMOR_CLASS, ANY_NUMBER),
        flat_footed: form.read_number(names::FLAT_FOOTED_ARMOR_CLASS, ANY_NUMBER),
    };
}

fn read_defences(form: &RowReader<'_>) -> Defences {
    let read_adjustments =
        |segment| form.read_list(segment, |text| parse_adjustments(SUBJECT, text));
    let reductions = form.read_with(names::REDUCTIONS, |text| {
        parse_reductions(text)
            .map_err(|_| format!("write DR as 5/-, or as 10/magic and silver, not `{text}`"))
    });
    let suspended_by = form.read_damage_types(names::REGENERATION_TYPES);
    if !suspended_by.is_empty() {
        form.require_value(names::REGENERATION);
    }
    let regeneration_points = form.read_number(names::REGENERATION, POSITIVE);
    let fast_healing = form.read_number(names::FAST_HEALING, NON_NEGATIVE);
    Defences {
        immunities: form.read_damage_types(names::IMMUNITIES),
        resistances: read_adjustments(names::RESISTANCES),
        vulnerabilities: read_adjustments(names::VULNERABILITIES),
        reductions: reductions.unwrap_or_default(),
        fast_healing: fast_healing.unwrap_or(0),
        regeneration: regeneration_points.map(|points| Regeneration {
            points,
            suspended_by,
            is_mortal: form.is_filled(names::IS_MORTAL),
        }),
    }
}

fn read_turn_options(form: &RowReader<'_>, block: &mut StatBlock, original: &StatBlock) {
    // A checkbox cannot tell an explicit "no" from an unspecified value.
    let read_flag = |segment, original_flag: Option<bool>| match form.is_filled(segment) {
        true => Some(true),
        false => original_flag.filter(|is_set| !is_set),
    };
    let turn_count = form.read_number(names::TURN_COUNT, TURN_COUNTS);
    block.fixed_position = find_choice(form, names::FIXED_POSITION, FixedPosition::VARIANTS);
    block.count = form.read_number(names::COUNT, ANY_NUMBER);
    block.turn_count = turn_count.and_then(|count| count.try_into().ok());
    block.group = form.read_name(names::GROUP);
    block.owner = form.read_name(names::OWNER);
    block.expires = form.read_amount(names::EXPIRES, 1);
    block.alias = form.read_name(names::ALIAS);
    block.note = Some(form.read_text(names::NOTE)).filter(|note| !note.is_empty());
    block.is_hidden = read_flag(names::IS_HIDDEN, original.is_hidden);
    block.is_surprised = read_flag(names::IS_SURPRISED, original.is_surprised);
}
