//! Parses JSON one level at a time, so that a large file is never one tree in memory.

use indexmap::IndexMap;
use serde_json::value::RawValue;

use crate::import::node::{Node, parse_json_tree};
use crate::import::record_error::RecordError;

/// A JSON object whose values are still JSON text.
///
/// Lookups ignore the ASCII case of `key`, and treat `null` as absent.
pub(super) struct LazyJsonObject<'a> {
    json: &'a str,
    fields: IndexMap<String, &'a RawValue>,
}

impl<'a> LazyJsonObject<'a> {
    /// Returns `None` if `json` is not an object.
    pub fn parse(json: &'a str) -> Option<Self> {
        let fields = serde_json::from_str(json).ok()?;
        Some(Self { json, fields })
    }

    /// Returns the text of the whole object.
    pub fn get_json(&self) -> &'a str {
        self.json
    }

    /// Lists each key with the JSON text of its value.
    pub fn list_fields(&self) -> impl Iterator<Item = (&str, &'a str)> {
        self.fields
            .iter()
            .map(|(key, value)| (key.as_str(), value.get()))
    }

    pub fn has_any_key(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.find_json(key).is_some())
    }

    pub fn find_object(&self, key: &str) -> Option<Self> {
        Self::parse(self.find_json(key)?)
    }

    /// Returns the JSON text of each element of the array under `key`.
    pub fn find_array(&self, key: &str) -> Option<Vec<&'a str>> {
        parse_array(self.find_json(key)?)
    }

    /// Returns the value under `key` as [`decode_string`] does; empty if there is none.
    pub fn get_text(&self, key: &str) -> String {
        self.find_json(key).map(decode_string).unwrap_or_default()
    }

    /// Parses the number under `key`, which may be quoted.
    pub fn parse_number(&self, key: &str) -> Result<Option<i32>, RecordError> {
        let value = parse_json_tree(self.find_json(key).unwrap_or("null"))?;
        Node::new(&value).parse_integer(key)
    }

    /// Returns the JSON text of the value under `key`.
    pub fn find_json(&self, key: &str) -> Option<&'a str> {
        self.list_fields()
            .find(|(field_key, json)| field_key.eq_ignore_ascii_case(key) && *json != "null")
            .map(|(_, json)| json)
    }
}

impl Default for LazyJsonObject<'_> {
    fn default() -> Self {
        Self {
            json: "{}",
            fields: IndexMap::new(),
        }
    }
}

/// Returns the JSON text of each element, or `None` if `json` is not an array.
pub(super) fn parse_array(json: &str) -> Option<Vec<&str>> {
    let elements: Vec<&RawValue> = serde_json::from_str(json).ok()?;
    Some(elements.into_iter().map(RawValue::get).collect())
}

/// Returns the content of a JSON string, or any other `json` unchanged.
pub(super) fn decode_string(json: &str) -> String {
    serde_json::from_str(json).unwrap_or_else(|_| json.into())
}
