//! Recognizes and parses YAML, within bounds on its nesting and on what its aliases expand to.

use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, UserMessageFormatter};

use super::record_error::RecordError;
use super::text::normalize_line;
use crate::limits;

pub(super) const DOCUMENT_SEPARATOR: &str = "---";
/// The lines that [`is_yaml`] examines.
const MAX_DETECTION_LINES: usize = 200;
/// What a line starts with if it is indented or an element of a list.
const ITEM_PREFIXES: [char; 3] = [' ', '\u{a0}', '-'];
const MAX_KEY_BYTES: usize = 40;
const MAX_CAUSE_CHARS: usize = 120;

/// A Markdown note, split after its front matter.
pub(super) struct FrontMatter<'a> {
    pub yaml: &'a str,
    pub body: &'a str,
}

/// Returns whether `text` has several keys, and no unindented line that YAML would reject.
pub(super) fn is_yaml(text: &str) -> bool {
    let mut key_count = 0;
    for line in text.lines().take(MAX_DETECTION_LINES) {
        if find_key(line.trim_start_matches(ITEM_PREFIXES)).is_some() {
            key_count += 1;
        } else if !line.is_empty() && !line.starts_with(ITEM_PREFIXES) && !line.starts_with('#') {
            return false;
        }
    }
    key_count > 1
}

/// Splits `text` if it starts with keys between two lines of `---`.
pub(super) fn split_front_matter(text: &str) -> Option<FrontMatter<'_>> {
    let after_separator = text.trim_start().strip_prefix(DOCUMENT_SEPARATOR)?;
    let (yaml, body) = after_separator.split_once("\n---")?;
    find_key(yaml.trim_start().lines().next()?)?;
    Some(FrontMatter { yaml, body })
}

/// Lists the keys of the outermost mapping without parsing `text`. It may be a list of mappings.
pub(super) fn list_keys(text: &str) -> impl Iterator<Item = &str> {
    let first_line = text.lines().find(|line| {
        !line.trim().is_empty() && !line.starts_with('#') && line.trim_end() != DOCUMENT_SEPARATOR
    });
    let is_indented = first_line.is_some_and(|line| line.starts_with(ITEM_PREFIXES));
    text.lines().filter_map(move |line| {
        find_key(if is_indented {
            line.trim_start_matches(ITEM_PREFIXES)
        } else {
            line
        })
    })
}

/// Parses one document. Its aliases can add only as much as its own length allows.
pub(super) fn parse_document(text: &str) -> Result<Value, RecordError> {
    if text.len() > limits::MAX_RECORD_BYTES {
        return Err(RecordError::RecordTooLarge);
    }
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: limits::MAX_YAML_DEPTH,
            max_nodes: limits::MAX_YAML_NODES,
            max_events: 2 * limits::MAX_YAML_NODES,
            max_total_scalar_bytes: limits::MAX_YAML_EXPANSION * text.len(),
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: text.len() },
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        // The alignment `N` is not `false`.
        strict_booleans: true,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let cause: String = error
            .render_with_formatter(&UserMessageFormatter)
            .chars()
            .take(MAX_CAUSE_CHARS)
            .collect();
        RecordError::InvalidYaml(normalize_line(&cause))
    })
}

/// Quotes the value of `line` if it is unquoted text that YAML would take for a mapping or a list.
pub(super) fn quote_ambiguous_value(line: &str) -> String {
    let has_key = find_key(line.trim_start_matches(ITEM_PREFIXES)).is_some();
    let Some((key, value)) = line.split_once(": ").filter(|_| has_key) else {
        return line.into();
    };
    let value = value.trim();
    let is_plain = !value.starts_with(['"', '\'', '[', '{', '|', '>']);
    if is_plain && (value.contains(": ") || value.ends_with(':') || value == "-") {
        return format!("{key}: {}", Value::from(value));
    }
    line.into()
}

/// Returns the key of the mapping entry that `line` starts.
fn find_key(line: &str) -> Option<&str> {
    let (key, value) = line.split_once(':')?;
    let is_key_character =
        |character: char| character.is_alphanumeric() || "_- ".contains(character);
    let is_key = key.len() <= MAX_KEY_BYTES
        && key.starts_with(char::is_alphabetic)
        && key.chars().all(is_key_character);
    (is_key && (value.is_empty() || value.starts_with([' ', '\u{a0}']))).then_some(key)
}
