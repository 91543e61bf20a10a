//! Resolves what a monster refers to in its own file: the original of a `_copy`, a lair and lore.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::modifications::{apply_modifications, charge_bytes};
use crate::import::json::lazy_object::LazyJsonObject;
use crate::import::node::{Node, parse_json_tree};
use crate::import::record_error::RecordError;
use crate::import::text::format_excerpt;

/// The longest chain of copies. It also ends a cycle.
const MAX_COPY_DEPTH: usize = 8;
const TEMPLATE_KEYS: [&str; 2] = ["_templates", "_trait"];

/// A name and a source, in lower case.
#[derive(PartialEq, Eq, Hash)]
struct RecordKey {
    name: String,
    source: String,
}

impl RecordKey {
    fn new(name: &str, source: &str) -> Self {
        Self {
            name: name.to_lowercase(),
            source: source.to_lowercase(),
        }
    }

    fn from_reference(reference: Node) -> Self {
        Self::new(
            reference.get_child("name").as_str(),
            reference.get_child("source").as_str(),
        )
    }
}

/// The JSON text of each record in one list of a file.
type RecordIndex<'a> = FxHashMap<RecordKey, &'a str>;

pub(in crate::import::json) struct ReferenceIndex<'a> {
    monsters: RecordIndex<'a>,
    lairs: RecordIndex<'a>,
    fluff: RecordIndex<'a>,
}

impl<'a> ReferenceIndex<'a> {
    /// The index is empty if `file` is not from 5etools.
    pub fn new(file: &LazyJsonObject<'a>) -> Self {
        let index_list = |list_key| {
            let records = file.find_array(list_key).into_iter().flatten();
            let entries = records.filter_map(|json| {
                let record = LazyJsonObject::parse(json)?;
                let key = RecordKey::new(&record.get_text("name"), &record.get_text("source"));
                Some((key, json))
            });
            entries.collect()
        };
        Self {
            monsters: index_list("monster"),
            lairs: index_list("legendaryGroup"),
            fluff: index_list("monsterFluff"),
        }
    }

    /// Parses the monster in `json`, with the fields that it copies from another.
    pub(super) fn resolve_monster(
        &self,
        json: &str,
        remaining_bytes: &mut usize,
    ) -> Result<Value, RecordError> {
        self.resolve_copy(parse_json_tree(json)?, MAX_COPY_DEPTH, remaining_bytes)
    }

    /// Returns the lair that `reference` names; `null` if the file has none.
    pub(super) fn find_lair(&self, reference: Node, remaining_bytes: &mut usize) -> Value {
        load_record(&self.lairs, reference, remaining_bytes).unwrap_or_default()
    }

    /// Returns the lore of `monster`; `null` if the file has none.
    pub(super) fn find_fluff(&self, monster: Node, remaining_bytes: &mut usize) -> Value {
        let reference = monster.get_child("fluff._monsterFluff").or(monster);
        load_record(&self.fluff, reference, remaining_bytes).unwrap_or_default()
    }

    fn resolve_copy(
        &self,
        mut monster: Value,
        remaining_depth: usize,
        remaining_bytes: &mut usize,
    ) -> Result<Value, RecordError> {
        let Some(fields) = monster.as_object_mut() else {
            return Err(RecordError::NotJsonObject);
        };
        let Some(copy) = fields.remove("_copy") else {
            return Ok(monster);
        };
        let original = load_record(&self.monsters, Node::new(&copy), remaining_bytes)?;
        if TEMPLATE_KEYS.iter().any(|key| copy.get(key).is_some()) {
            let change = "a template".into();
            return Err(RecordError::UnsupportedCopy { change });
        }
        let remaining_depth = remaining_depth
            .checked_sub(1)
            .ok_or(RecordError::CopyTooLarge)?;
        if let Value::Object(original_fields) =
            self.resolve_copy(original, remaining_depth, remaining_bytes)?
        {
            for (key, value) in original_fields {
                fields.entry(key).or_insert(value);
            }
        }
        apply_modifications(fields, &copy["_mod"], remaining_bytes)?;
        Ok(monster)
    }
}

fn load_record(
    index: &RecordIndex,
    reference: Node,
    remaining_bytes: &mut usize,
) -> Result<Value, RecordError> {
    let Some(json) = index.get(&RecordKey::from_reference(reference)) else {
        let [name, source] =
            ["name", "source"].map(|key| format_excerpt(reference.get_child(key).as_str()));
        let name = format!("{name} from {source}");
        return Err(RecordError::MissingOriginal { name });
    };
    charge_bytes(remaining_bytes, json.len())?;
    parse_json_tree(json)
}
