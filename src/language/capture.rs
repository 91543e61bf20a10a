//! Converts the combatants of an encounter to creatures for the library.
//!
//! A captured creature is fresh: it has full hit points and counters, no effects, no time limit
//! and no rolled count.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::combatant_keys::find_stat_by_key;
use super::creature_format::{KeyStyle, format_with_style};
use super::sheet::capture_modifier_sources;
use super::stat_block_parser::parse_stat_block;
use crate::creature::{
    ArmorClass, Creature, CreatureGroup, GroupMember, HitPoints, StatBlock, StatValue,
};
use crate::encounter::{Combatant, CombatantId, Encounter, ExtraTurn, InitiativeCount};
use crate::rules::Bonus;
use crate::rules::{CombatantKey, ModifierSet, PrintedArmorClass, Ruleset, Side};

/// Captures the combatant `combatant_id`. A number at the end of its name is dropped only if it
/// distinguishes the combatant from an identical one.
pub fn capture_creature(encounter: &Encounter, combatant_id: CombatantId) -> Creature {
    let mut creature = capture_unnumbered(encounter, combatant_id);
    let has_duplicate = encounter.list_combatants().any(|(other_id, other)| {
        other_id != combatant_id
            && other.get_base_name() == creature.name
            && capture_unnumbered(encounter, other_id) == creature
    });
    if !has_duplicate {
        creature.name = encounter.get_name(combatant_id).into();
    }
    creature
}

/// Captures the PCs of `encounter` and their companions as a group called `name`.
pub fn capture_party(name: &str, encounter: &Encounter) -> CreatureGroup {
    capture_group(name, encounter, |id| encounter.is_party_member(id))
}

/// Captures the combatants of `encounter` that are not in the party as a group called `name`.
pub fn capture_npcs(name: &str, encounter: &Encounter) -> CreatureGroup {
    capture_group(name, encounter, |id| !encounter.is_party_member(id))
}

/// Identical combatants that were added consecutively become one member with several copies.
/// Companions follow their owner, and those that expire are left out.
fn capture_group(
    name: &str,
    encounter: &Encounter,
    is_member: impl Fn(CombatantId) -> bool,
) -> CreatureGroup {
    let get_owner_id = |id| encounter.get_combatant(id).owner_id;
    let is_summons = |id| get_owner_id(id).is_some() && encounter.find_removal_time(id).is_some();
    let mut combatants: Vec<(CombatantId, Creature)> = encounter
        .list_combatants()
        .filter(|&(id, _)| is_member(id) && !is_summons(id))
        .map(|(id, _)| (id, capture_unnumbered(encounter, id)))
        .collect();
    combatants
        .sort_unstable_by_key(|&(id, _)| (get_owner_id(id).unwrap_or(id), get_owner_id(id), id));
    // An owner keeps its full name, by which its companions refer to it.
    let owner_ids: FxHashSet<CombatantId> = combatants
        .iter()
        .filter_map(|&(id, _)| get_owner_id(id))
        .collect();
    let mut members = Vec::new();
    for duplicates in combatants.chunk_by(|(_, first), (second_id, second)| {
        first == second && !owner_ids.contains(second_id)
    }) {
        match duplicates {
            [] => {}
            [(id, creature)] => members.push(GroupMember {
                creature: Creature {
                    name: encounter.get_name(*id).into(),
                    ..creature.clone()
                },
                copies: None,
            }),
            [(_, creature), ..] => members.push(GroupMember {
                creature: creature.clone(),
                copies: i32::try_from(duplicates.len()).ok().map(Into::into),
            }),
        }
    }
    CreatureGroup {
        name: name.into(),
        members,
    }
}

fn capture_unnumbered(encounter: &Encounter, combatant_id: CombatantId) -> Creature {
    let combatant = encounter.get_combatant(combatant_id);
    let stats = encounter.get_rules().list_stats();
    let stat_keys: Vec<&str> = stats.map(|stat| stat.key.as_str()).collect();
    let style = KeyStyle {
        key_order: &stat_keys,
        ..KeyStyle::default()
    };
    // Parsing the saved text makes the creature equal to the one that is later loaded, even if a
    // stat has the name of a built-in key.
    let keys = format_with_style(&capture_stat_block(encounter, combatant_id), &style);
    let mut stat_block = parse_stat_block(&keys);
    stat_block.set_details(Some(Arc::clone(encounter.get_details(combatant_id))));
    Creature {
        name: combatant.get_base_name().into(),
        side: combatant.side,
        stat_block,
    }
}

fn capture_stat_block(encounter: &Encounter, combatant_id: CombatantId) -> StatBlock {
    let rules = encounter.get_rules();
    let combatant = encounter.get_combatant(combatant_id);
    let health = encounter.get_health(combatant_id);
    let event_count = if combatant.side == Side::Event {
        let count = encounter.get_count(combatant_id.into());
        count.and_then(InitiativeCount::to_number)
    } else {
        None
    };
    // If `rules` has a stat named like `key`, the value would be read back as that stat.
    let unless_shadowed =
        |key: CombatantKey, value: Option<i32>| match rules.find_stat(key.get_keyword()) {
            Some(_) => None,
            None => value,
        };
    let has_rolled_extra_turn = combatant.extra_turns.contains(&ExtraTurn::Own);
    // A printed number includes every entry of its stat block, and no effect.
    let modifiers = ModifierSet::new(rules, combatant.side, &combatant.sheet, &[]);
    let armor_class = capture_armor_class(
        &modifiers,
        combatant,
        &encounter.get_details(combatant_id).armor_class_parts,
    );
    let mut block = StatBlock {
        stats: capture_stats(rules, &modifiers, combatant),
        defences: combatant.defences.clone(),
        counters: combatant.counters.clone(),
        attacks: combatant.attacks.clone(),
        owner: combatant.owner_id.map(|id| encounter.get_name(id).into()),
        alias: combatant.alias.clone(),
        hit_points: HitPoints {
            current: unless_shadowed(CombatantKey::Hp, health.hp.and(Some(health.get_base_max()))),
            ..HitPoints::default()
        },
        armor_class: ArmorClass {
            normal: unless_shadowed(CombatantKey::Ac, armor_class.normal),
            flat_footed: unless_shadowed(CombatantKey::FlatAc, armor_class.flat_footed),
        },
        count: unless_shadowed(CombatantKey::Count, event_count),
        turn_count: has_rolled_extra_turn.then_some(combatant.extra_turns.len() + 1),
        group: combatant.group.clone(),
        note: Some(combatant.note.clone()).filter(|note| !note.is_empty()),
        is_hidden: combatant.hidden.then_some(true),
        is_surprised: combatant.surprised.then_some(true),
        ..capture_modifier_sources(rules, &combatant.sheet)
    };
    remove_shadowed_abilities(&mut block, rules);
    block
}

/// Removes the values that would be read back as a stat of `rules`. A combatant has such a value
/// only if it was given under another ruleset.
fn remove_shadowed_abilities(block: &mut StatBlock, rules: &Ruleset) {
    let is_shadowed = |key: CombatantKey| find_stat_by_key(rules, key.get_keyword()).is_some();
    if is_shadowed(CombatantKey::FastHealing) {
        block.defences.fast_healing = 0;
    }
    if is_shadowed(CombatantKey::Regeneration) {
        block.defences.regeneration = None;
    }
}

fn capture_armor_class(
    modifiers: &ModifierSet<'_>,
    combatant: &Combatant,
    parts: &[Bonus],
) -> ArmorClass {
    let compute_value = |printed| Some(modifiers.compute_armor_class(printed)?.value);
    ArmorClass {
        normal: compute_value(PrintedArmorClass {
            normal: combatant.ac,
            flat_footed: None,
            parts,
            is_flat_footed: false,
        }),
        flat_footed: compute_value(PrintedArmorClass {
            normal: None,
            flat_footed: combatant.flat_ac,
            parts,
            is_flat_footed: true,
        }),
    }
}

fn capture_stats(
    rules: &Ruleset,
    modifiers: &ModifierSet<'_>,
    combatant: &Combatant,
) -> BTreeMap<String, StatValue> {
    let mut stats = BTreeMap::new();
    for stat in rules.list_stats() {
        if !stat.applies_to(combatant.side) {
            continue;
        }
        let Some(explicit_value) = combatant.sheet.get_explicit_stat(&stat.key) else {
            continue;
        };
        // A printed total includes every entry and bonus of its stat block, so it has to be the
        // current total and not the one that was originally given.
        let value = match combatant.profile.modifier {
            Some(total) if rules.get_printed_stat_key() == Some(&stat.key) => StatValue {
                value: total,
                extra_turn_values: list_extra_turn_totals(combatant, total),
            },
            _ => explicit_value.into(),
        };
        stats.insert(stat.key.clone(), value);
    }
    for (kind, save) in &rules.get_combat_rules().saves {
        if let Some(stat) = stats.get_mut(&save.stat) {
            stat.value = modifiers.compute_save(kind).value;
        }
    }
    stats
}

fn list_extra_turn_totals(combatant: &Combatant, first_total: i32) -> Vec<i32> {
    let to_total = |turn: &ExtraTurn| match turn {
        ExtraTurn::Offset(offset) => Some(first_total + offset),
        ExtraTurn::Own => None,
    };
    combatant.extra_turns.iter().filter_map(to_total).collect()
}
