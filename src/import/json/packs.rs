//! The files of the two fifth edition bestiary packs.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::document_parser::parse_documents;
use super::monster_fields::MOVEMENT_MODES;
use super::open5e;
use super::pack_errata::add_missing_defences;
use crate::import::error::Error;
use crate::import::node::Node;
use crate::import::result::{ImportResult, RecordLabel};
use crate::rules::Ruleset;

/// The prefix of a group of columns, and the key under which the API nests that group.
const COLUMN_GROUPS: [(&str, &str); 3] = [
    ("ability_score_", "ability_scores"),
    ("saving_throw_", "saving_throws"),
    ("skill_bonus_", "skill_bonuses"),
];

/// One row of a Django fixture.
#[derive(Deserialize)]
struct Fixture {
    model: String,
    #[serde(rename = "pk")]
    primary_key: String,
    fields: Map<String, Value>,
}

/// The rows that name one creature as their `parent`.
#[derive(Default)]
struct ChildRows {
    traits: Vec<Value>,
    actions: Vec<Value>,
}

/// Reads lists of monsters from 5e-bits.
pub(in crate::import) fn read_monster_list_pack(
    files: &[&[u8]],
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    let text = String::from_utf8(files.concat()).map_err(|_| Error::NotText)?;
    parse_documents(&text, rules)
}

/// Reads Open5e's fixtures of creatures, traits and actions, which can be in any order.
pub(in crate::import) fn read_fixture_pack(
    files: &[&[u8]],
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    let mut creatures = Vec::new();
    let mut rows_by_parent: FxHashMap<String, ChildRows> = FxHashMap::default();
    for bytes in files {
        for fixture in serde_json::from_slice::<Vec<Fixture>>(bytes)? {
            let parent = fixture.fields.get("parent").and_then(Value::as_str);
            let rows = rows_by_parent
                .entry(parent.unwrap_or_default().into())
                .or_default();
            match fixture.model.as_str() {
                "api_v2.creature" => creatures.push(fixture),
                "api_v2.creaturetrait" => rows.traits.push(fixture.fields.into()),
                "api_v2.creatureaction" => rows.actions.push(convert_action(fixture.fields)),
                _ => {}
            }
        }
    }
    if creatures.is_empty() {
        return Err(Error::Empty);
    }
    let mut result = ImportResult::default();
    for (number, fixture) in (1..).zip(creatures) {
        let rows = rows_by_parent.remove(&fixture.primary_key);
        let monster = convert_creature(fixture.fields, rows.unwrap_or_default());
        let monster = Node::new(&monster);
        let source_location = format_args!("record {number}");
        let label = RecordLabel::new(&source_location, monster.get_child("name").as_str());
        result.add_stat_block(label, open5e::parse_monster(monster), rules)?;
    }
    Ok(result)
}

/// Converts the columns of an action to the structure that the API returns.
fn convert_action(mut fields: Map<String, Value>) -> Value {
    let usage = json!({ "type": fields.get("uses_type"), "param": fields.get("uses_param") });
    fields.insert("usage_limits".into(), usage);
    fields.into()
}

/// Converts the columns of a creature to the structure that the API returns.
fn convert_creature(mut fields: Map<String, Value>, rows: ChildRows) -> Value {
    add_missing_defences(&mut fields);
    for (prefix, group_key) in COLUMN_GROUPS {
        let group = fields
            .iter()
            .filter_map(|(key, value)| Some((key.strip_prefix(prefix)?.to_owned(), value.clone())));
        let group = Value::Object(group.collect());
        fields.insert(group_key.into(), group);
    }
    let speed_keys = MOVEMENT_MODES.into_iter().chain(["hover"]);
    let speed = speed_keys
        .filter_map(|key| fields.remove_entry(key))
        .collect();
    fields.insert("speed".into(), Value::Object(speed));
    let languages = json!({ "as_string": fields.get("languages_desc") });
    fields.insert("languages".into(), languages);
    fields.insert("traits".into(), rows.traits.into());
    fields.insert("actions".into(), rows.actions.into());
    // The column says "natural armor" even of knights, and the 2024 rules print no such note.
    fields.remove("armor_detail");
    fields.into()
}
