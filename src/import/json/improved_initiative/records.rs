//! Splits Improved Initiative's backups and saved encounters into their characters.

use std::fmt::Display;
use std::mem;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::stat_block::parse_stat_block;
use crate::creature::{Creature, CreatureGroup, GroupMember};
use crate::import::error::Error;
use crate::import::json::lazy_object::{LazyJsonObject, decode_string};
use crate::import::node::{Node, parse_json_tree};
use crate::import::raw_creature::{RawCreature, parse_name};
use crate::import::record_error::RecordError;
use crate::import::result::{ImportResult, RecordLabel, describe_missing_values};
use crate::import::text::format_excerpt;
use crate::limits;
use crate::rules::{Ruleset, Side};

/// The prefix of backup keys that older versions wrote.
const LEGACY_KEY_PREFIX: &str = "ImprovedInitiative.";
const PLAYERS_COLLECTION: &str = "PlayerCharacters";
const COLLECTION_NAMES: [&str; 4] = [
    "Creatures",
    "PersistentCharacters",
    PLAYERS_COLLECTION,
    "SavedEncounters",
];
/// The encounter in progress is exported without a name.
const DEFAULT_ENCOUNTER_NAME: &str = "Imported encounter";

/// The key of a creature or an encounter in a backup: `Creatures.ID`.
#[derive(PartialEq, Eq, Hash)]
struct BackupKey<'a> {
    collection: &'a str,
    id: &'a str,
}

impl<'a> BackupKey<'a> {
    /// Returns `None` for settings, spells and the indexes of ids, which can be stale.
    fn parse(key: &'a str) -> Option<Self> {
        let key = key.strip_prefix(LEGACY_KEY_PREFIX).unwrap_or(key);
        let (collection, id) = key.split_once('.')?;
        COLLECTION_NAMES
            .contains(&collection)
            .then_some(Self { collection, id })
    }
}

/// Returns whether `record` is a stat block, a character or an encounter.
pub(in crate::import::json) fn is_record(record: &LazyJsonObject) -> bool {
    record.has_any_key(&["StatBlock", "Combatants", "InitiativeModifier"])
        || ["HP", "AC", "Abilities"]
            .iter()
            .any(|key| record.find_object(key).is_some())
}

pub(in crate::import::json) fn is_backup(record: &LazyJsonObject) -> bool {
    record
        .list_fields()
        .any(|(key, _)| key.starts_with(LEGACY_KEY_PREFIX) || BackupKey::parse(key).is_some())
}

/// Adds every creature and encounter in `backup` to `result`.
pub(in crate::import::json) fn import_backup(
    backup: &LazyJsonObject,
    rules: &Ruleset,
    result: &mut ImportResult,
) -> Result<(), Error> {
    for (key, json) in collect_backup_items(backup) {
        let source_location = format!("{}.{}", key.collection, format_excerpt(key.id));
        // Older versions wrote each item as a string that holds JSON.
        let item_json = decode_string(json);
        let Some(record) = LazyJsonObject::parse(&item_json) else {
            let label = RecordLabel::from_location(&source_location);
            result.skip_record(label, &RecordError::NotJsonObject)?;
            continue;
        };
        if key.collection == PLAYERS_COLLECTION {
            let name = get_creature_name(&record);
            let label = RecordLabel::new(&source_location, &name);
            result.add_stat_block(label, parse_player_character(&record), rules)?;
        } else {
            import_record(&source_location, &record, rules, result)?;
        }
    }
    Ok(())
}

/// Maps the key of each item in `backup` to its JSON text.
fn collect_backup_items<'a>(backup: &'a LazyJsonObject) -> IndexMap<BackupKey<'a>, &'a str> {
    let mut items = IndexMap::new();
    for (key_text, json) in backup.list_fields() {
        let Some(key) = BackupKey::parse(key_text) else {
            continue;
        };
        // An item under both kinds of key was migrated, and later edits went to the current key.
        let is_superseded = key_text.starts_with(LEGACY_KEY_PREFIX) && items.contains_key(&key);
        if !is_superseded {
            items.insert(key, json);
        }
    }
    items
}

/// Adds the creature or encounter in `record` to `result`.
pub(in crate::import::json) fn import_record(
    source_location: &dyn Display,
    record: &LazyJsonObject,
    rules: &Ruleset,
    result: &mut ImportResult,
) -> Result<(), Error> {
    if record.has_any_key(&["Combatants"]) {
        return import_encounter(source_location, record, rules, result);
    }
    let name = get_creature_name(record);
    let label = RecordLabel::new(source_location, &name);
    result.add_stat_block(label, parse_character(record), rules)
}

fn import_encounter(
    source_location: &dyn Display,
    record: &LazyJsonObject,
    rules: &Ruleset,
    result: &mut ImportResult,
) -> Result<(), Error> {
    let encounter_name = record.get_text("Name");
    let encounter_label = RecordLabel::new(source_location, &encounter_name);
    let combatants = record.find_array("Combatants").unwrap_or_default();
    if combatants.len() > limits::MAX_COMBATANTS {
        return result.skip_record(encounter_label, &RecordError::TooManyCombatants);
    }
    let mut creatures = Vec::new();
    let mut group_names = FxHashMap::default();
    for (combatant_number, json) in (1..).zip(combatants) {
        let combatant = LazyJsonObject::parse(json).unwrap_or_default();
        let combatant_location = format!("{encounter_label}, combatant {combatant_number}");
        let name = get_creature_name(&combatant);
        let label = RecordLabel::new(&combatant_location, &name);
        let mut warnings = Vec::new();
        let parse_result = parse_combatant(&combatant).and_then(|mut creature| {
            creature.stat_block.group = find_group_name(&combatant, &name, &mut group_names);
            warnings = mem::take(&mut creature.warnings);
            creature.into_validated(rules)
        });
        match parse_result {
            Ok(creature) => {
                warnings.extend(describe_missing_values(&creature, rules));
                for warning in warnings {
                    result.add_warning(format_args!("{label}: {warning}"))?;
                }
                creatures.push(creature);
            }
            Err(error) => result.skip_record(label, &error)?,
        }
    }
    match build_encounter(&encounter_name, creatures) {
        Ok(encounter) => result.add_encounter(encounter)?,
        Err(error) => result.skip_record(encounter_label, &error)?,
    }
    Ok(())
}

/// Builds an encounter in which identical `creatures` are copies of one member.
fn build_encounter(name: &str, creatures: Vec<Creature>) -> Result<CreatureGroup, RecordError> {
    let name = if name.trim().is_empty() {
        DEFAULT_ENCOUNTER_NAME.into()
    } else {
        parse_name(name)?
    };
    if creatures.is_empty() {
        return Err(RecordError::EmptyEncounter);
    }
    let mut copy_counts = IndexMap::new();
    for creature in creatures {
        *copy_counts.entry(creature).or_insert(0) += 1;
    }
    let members = copy_counts
        .into_iter()
        .map(|(creature, copy_count)| GroupMember {
            creature,
            copies: (copy_count > 1).then(|| i32::into(copy_count)),
        })
        .collect();
    Ok(CreatureGroup { name, members })
}

/// Returns the name of the initiative group of `combatant`, if it is in one.
///
/// The file has random ids, so `group_names` maps each to a name made from its first member's.
fn find_group_name(
    combatant: &LazyJsonObject,
    combatant_name: &str,
    group_names: &mut FxHashMap<String, String>,
) -> Option<String> {
    let group_id = combatant.get_text("InitiativeGroup");
    if group_id.is_empty() {
        return None;
    }
    if !group_names.contains_key(&group_id) {
        let mut name = format!("{} group", format_excerpt(combatant_name));
        if group_names.values().any(|other| *other == name) {
            name += &format!(" {}", group_names.len() + 1);
        }
        group_names.insert(group_id.clone(), name);
    }
    group_names.get(&group_id).cloned()
}

/// Parses a character together with its state in an encounter.
fn parse_combatant(record: &LazyJsonObject) -> Result<RawCreature, RecordError> {
    let mut creature = parse_character(record)?;
    let hit_points = &mut creature.stat_block.hit_points;
    if let Some(current_hp) = record.parse_number("CurrentHP")? {
        let printed_hp = hit_points.current.replace(current_hp);
        hit_points.maximum = printed_hp.filter(|&maximum| maximum > current_hp.max(0));
    }
    hit_points.temporary = record
        .parse_number("TemporaryHP")?
        .filter(|&points| points > 0);
    if record.get_text("Hidden") == "true" {
        creature.stat_block.is_hidden = Some(true);
    }
    Ok(creature)
}

fn parse_player_character(record: &LazyJsonObject) -> Result<RawCreature, RecordError> {
    let mut creature = parse_character(record)?;
    creature.side = Side::Pc;
    Ok(creature)
}

/// Parses `record`, which is a stat block or holds one under `StatBlock`.
fn parse_character(record: &LazyJsonObject) -> Result<RawCreature, RecordError> {
    let block = parse_json_tree(record.find_json("StatBlock").unwrap_or(record.get_json()))?;
    parse_stat_block(get_creature_name(record), Node::new(&block))
}

/// Returns the most specific name in `record`; empty if it has none.
fn get_creature_name(record: &LazyJsonObject) -> String {
    let stat_block = record.find_object("StatBlock").unwrap_or_default();
    let candidates = [
        record.get_text("Alias"),
        record.get_text("Name"),
        stat_block.get_text("Name"),
    ];
    candidates
        .into_iter()
        .find(|name| !name.trim().is_empty())
        .unwrap_or_default()
}
