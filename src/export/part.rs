//! Naming the part of an export in which an error is.

use serde_json::value::RawValue;
use serde_path_to_error::{Path, Segment};

use super::canonical_json::RawObject;
use crate::limits::MAX_NAME_CHARS;

/// A top-level array of an export. The names in snake case are its keys.
#[derive(Debug, Clone, Copy, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum PartList {
    HouseRules,
    Library,
    Rulesets,
    Tables,
}

/// The position of a part in an export. Indexes start at 0.
#[derive(Debug, Clone, Copy)]
pub(super) enum Part {
    /// Everything outside the arrays of parts.
    Header,
    Element {
        list: PartList,
        index: usize,
    },
    Fight {
        table_index: usize,
        index: usize,
    },
}

impl Part {
    /// Returns the part that contains the value at `path`.
    pub fn from_path(path: &Path) -> Self {
        let segments: Vec<&Segment> = path.iter().collect();
        let [Segment::Map { key }, Segment::Seq { index }, rest @ ..] = segments.as_slice() else {
            return Self::Header;
        };
        match (key.parse(), rest) {
            (Ok(PartList::Tables), [_, Segment::Seq { index: fight_index }, ..]) => Self::Fight {
                table_index: *index,
                index: *fight_index,
            },
            (Ok(list), _) => Self::Element {
                list,
                index: *index,
            },
            (Err(_), _) => Self::Header,
        }
    }

    /// Describes the part, as in "fight 2 of table 1 (Friday)". The name comes from the export in
    /// `json`, if that can be read.
    pub fn describe_in(self, json: &str) -> String {
        let (list, index) = match self {
            Self::Header => return "its header or its list of checksums".to_owned(),
            Self::Element { list, index } => (list, index),
            Self::Fight { table_index, index } => {
                let table = Self::Element {
                    list: PartList::Tables,
                    index: table_index,
                };
                return format!("fight {} of {}", index + 1, table.describe_in(json));
            }
        };
        let noun = match list {
            PartList::HouseRules => "house rule",
            PartList::Library => "library item",
            PartList::Rulesets => "ruleset",
            PartList::Tables => "table",
        };
        match find_name(json, list, index) {
            Some(name) => format!("{noun} {} ({name})", index + 1),
            None => format!("{noun} {}", index + 1),
        }
    }
}

fn find_name(json: &str, list: PartList, index: usize) -> Option<String> {
    let list_json = find_member(json, &[list.into()])?;
    let elements: Vec<&RawValue> = serde_json::from_str(list_json).ok()?;
    let element = elements.get(index)?.get();
    let content = find_member(element, &["creature", "prepared"]).unwrap_or(element);
    let name: String = serde_json::from_str(find_member(content, &["name", "id"])?).ok()?;
    Some(name.chars().take(MAX_NAME_CHARS).collect())
}

/// Returns the value of the first of `keys` that the object in `json` has.
fn find_member<'a>(json: &'a str, keys: &[&str]) -> Option<&'a str> {
    let object: RawObject<'a> = serde_json::from_str(json).ok()?;
    keys.iter().find_map(|key| Some(object.get(*key)?.get()))
}
