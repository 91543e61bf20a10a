//! Navigation in one parsed record of JSON or YAML, in which any key may be absent.

use serde_json::Value;

use super::number_parser;
use super::record_error::RecordError;
use crate::limits;

static NULL: Value = Value::Null;
/// Later keys of a mapping must match in case too, so that a lookup stays fast.
const MAX_CASE_INSENSITIVE_KEYS: usize = 200;
/// A longer text is no number. The limit keeps a repeated lookup of a large value fast.
const MAX_NUMBER_BYTES: usize = 100;

/// A value and the key that it is under. An absent value is `null`.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    /// The elements of a list have the key of the list.
    pub key: &'a str,
    value: &'a Value,
}

impl<'a> Node<'a> {
    pub fn new(value: &'a Value) -> Self {
        Self { key: "", value }
    }

    /// Returns the descendant at `path`, such as `saves.will`, ignoring ASCII case.
    pub fn get_child(self, path: &str) -> Self {
        path.split('.').fold(self, |node, key| {
            let exact_entry = node
                .value
                .as_object()
                .and_then(|object| object.get_key_value(key));
            let child = exact_entry
                .map(|(key, value)| Self { key, value })
                .or_else(|| {
                    let mut entries = node.list_entries().take(MAX_CASE_INSENSITIVE_KEYS);
                    entries.find(|child| child.key.eq_ignore_ascii_case(key))
                });
            child.unwrap_or_default()
        })
    }

    /// Returns the first descendant at one of `paths` that is not `null`.
    pub fn get_first_child(self, paths: &[&str]) -> Self {
        let mut children = paths.iter().map(|path| self.get_child(path));
        let child = children.find(|child| !child.value.is_null());
        child.unwrap_or(Self::new(&NULL))
    }

    pub fn has_any_child(self, paths: &[&str]) -> bool {
        !self.get_first_child(paths).value.is_null()
    }

    pub fn is_mapping(self) -> bool {
        self.value.is_object()
    }

    /// Lists the values of a mapping, each with its key.
    pub fn list_entries(self) -> impl Iterator<Item = Self> {
        let entries = self.value.as_object().into_iter().flatten();
        entries.map(|(key, value)| Self { key, value })
    }

    /// Lists the elements of a list. Any other value but `null` is its own only element.
    pub fn list_elements(self) -> impl Iterator<Item = Self> + Clone {
        let values = match self.value {
            Value::Null => &[],
            Value::Array(values) => values.as_slice(),
            value => std::slice::from_ref(value),
        };
        values.iter().map(move |value| Self { value, ..self })
    }

    /// Returns [`Self::to_text`] of the descendant at `path`.
    pub fn get_text(self, path: &str) -> String {
        self.get_child(path).to_text()
    }

    /// Formats the value. The parts of a list or a mapping are separated by commas.
    pub fn to_text(self) -> String {
        match self.value {
            Value::Null => String::new(),
            Value::String(text) => text.trim().into(),
            Value::Bool(_) | Value::Number(_) => self.value.to_string(),
            Value::Array(_) => join_texts(self.list_elements().map(Self::to_text), ", "),
            Value::Object(_) => {
                let format_entry = |entry: Self| format!("{} {}", entry.key, entry.to_text());
                join_texts(self.list_entries().map(format_entry), ", ")
            }
        }
    }

    /// Like [`Self::to_text`], but restores the plus sign that YAML and JSON drop from a number.
    pub fn to_signed_text(self) -> String {
        let text = self.to_text();
        if text.starts_with(|character: char| character.is_ascii_digit()) {
            return format!("+{text}");
        }
        text
    }

    /// Parses the number at `path`, which may be quoted; `None` if it is absent or blank.
    pub fn parse_number(self, path: &str) -> Result<Option<i32>, RecordError> {
        self.get_child(path).parse_integer(path)
    }

    /// Like [`Self::parse_number`] for this node, which `label` names in an error.
    pub fn parse_integer(self, label: &str) -> Result<Option<i32>, RecordError> {
        let text = self.to_text();
        if number_parser::is_blank(&text) {
            return Ok(None);
        }
        let result = number_parser::parse_number(&text);
        result
            .map(Some)
            .map_err(|error| RecordError::from_invalid_number(label, &text, error))
    }

    /// Like [`Self::parse_number`], for a value that the record is usable without.
    pub fn find_number(self, path: &str) -> Option<i32> {
        self.parse_number(path).ok().flatten()
    }

    /// Returns this node, or `fallback` if this one is absent.
    pub fn or(self, fallback: Self) -> Self {
        if self.is_present() { self } else { fallback }
    }

    /// Returns the child `key` if this node is a mapping, and otherwise the node itself.
    pub fn unwrap_key(self, key: &str) -> Self {
        if self.is_mapping() {
            self.get_child(key)
        } else {
            self
        }
    }

    /// Returns the first of [`Self::list_elements`].
    pub fn get_first_element(self) -> Self {
        self.list_elements().next().unwrap_or_default()
    }

    /// Returns whether one of [`Self::list_elements`] is the string `text`.
    pub fn has_element(self, text: &str) -> bool {
        self.list_elements().any(|element| element.as_str() == text)
    }

    pub fn is_present(self) -> bool {
        !self.value.is_null()
    }

    pub fn is_true(self) -> bool {
        self.value.as_bool().unwrap_or(self.as_str() == "true")
    }

    /// Returns the content of a string; empty for any other value.
    pub fn as_str(self) -> &'a str {
        self.value.as_str().unwrap_or_default()
    }

    /// Returns the content of a string, or the digits of a number; empty for any other value.
    pub fn to_scalar_text(self) -> String {
        self.to_short_text(usize::MAX)
    }

    /// Like [`Self::to_scalar_text`], but returns at most `max_bytes` of a string.
    pub fn to_short_text(self, max_bytes: usize) -> String {
        let text = self.as_str();
        match self.value {
            Value::Number(number) => number.to_string(),
            _ => text[..text.floor_char_boundary(max_bytes)].into(),
        }
    }

    /// Returns the number, which may be quoted; `None` for any other value.
    pub fn to_integer(self) -> Option<i32> {
        number_parser::parse_number(&self.to_short_text(MAX_NUMBER_BYTES)).ok()
    }
}

impl Default for Node<'_> {
    fn default() -> Self {
        Self::new(&NULL)
    }
}

/// Parses one record. Its tree takes many times the memory of `json`, which is therefore limited.
pub(super) fn parse_json_tree(json: &str) -> Result<Value, RecordError> {
    if json.len() > limits::MAX_RECORD_BYTES {
        return Err(RecordError::RecordTooLarge);
    }
    serde_json::from_str(json).map_err(RecordError::InvalidJson)
}

/// Joins those of `texts` that are not empty.
pub(super) fn join_texts(
    texts: impl IntoIterator<Item = impl AsRef<str>>,
    separator: &str,
) -> String {
    let mut output = String::new();
    for text in texts {
        let text = text.as_ref();
        if !output.is_empty() && !text.is_empty() {
            output.push_str(separator);
        }
        output.push_str(text);
    }
    output
}

/// Formats `text (note)`, or `text` alone if `note` is empty.
pub(super) fn append_note(text: &str, note: &str) -> String {
    if note.is_empty() {
        return text.into();
    }
    format!("{text} ({note})")
}
