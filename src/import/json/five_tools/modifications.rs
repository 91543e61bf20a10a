//! Applies the `_mod` of a `_copy`: edits of its lists, and replacements of literal text.

use serde_json::{Map, Value};

use crate::import::node::Node;
use crate::import::record_error::RecordError;
use crate::import::text::format_excerpt;

/// The fields that `*` stands for.
const TEXT_FIELDS: [&str; 9] = [
    "trait",
    "action",
    "bonus",
    "reaction",
    "legendary",
    "mythic",
    "variant",
    "spellcasting",
    "legendaryHeader",
];
/// The keys under which text is replaced. Names are not among them.
const ENTRY_KEYS: [&str; 5] = [
    "entries",
    "entry",
    "items",
    "headerEntries",
    "footerEntries",
];
const REGEX_CHARACTERS: &str = r"\^$.|?*+()[]{}";

/// Subtracts `byte_count` from `remaining_bytes`, so that a small file cannot expand without limit.
pub(super) fn charge_bytes(
    remaining_bytes: &mut usize,
    byte_count: usize,
) -> Result<(), RecordError> {
    *remaining_bytes = remaining_bytes
        .checked_sub(byte_count)
        .ok_or(RecordError::CopyTooLarge)?;
    Ok(())
}

/// Applies `modifications`, which maps a field of the monster to one operation or a list.
pub(super) fn apply_modifications(
    monster: &mut Map<String, Value>,
    modifications: &Value,
    remaining_bytes: &mut usize,
) -> Result<(), RecordError> {
    for (target, operations) in modifications.as_object().into_iter().flatten() {
        let keys = match target.as_str() {
            "*" => &TEXT_FIELDS[..],
            key => &[key],
        };
        for operation in as_slice(operations) {
            for &key in keys {
                let field = monster.entry(key).or_insert(Value::Null);
                apply_operation(field, operation, remaining_bytes)?;
            }
        }
    }
    Ok(())
}

fn apply_operation(
    field: &mut Value,
    operation: &Value,
    remaining_bytes: &mut usize,
) -> Result<(), RecordError> {
    let node = Node::new(operation);
    match node.unwrap_key("mode").as_str() {
        "remove" => *field = Value::Null,
        "replaceTxt" => TextReplacement::parse(node)?.apply(field, remaining_bytes)?,
        mode => {
            let mut items = match field.take() {
                Value::Array(items) => items,
                item => as_slice(&item).to_vec(),
            };
            let comparison_count = items.len().saturating_mul(operation.to_string().len());
            charge_bytes(remaining_bytes, comparison_count / size_of::<usize>())?;
            edit_list(&mut items, mode, operation).ok_or_else(|| describe_unsupported(mode))?;
            *field = items.into();
        }
    }
    Ok(())
}

/// Returns `None` if `mode` is unknown, or if the item that it replaces is missing.
fn edit_list(items: &mut Vec<Value>, mode: &str, operation: &Value) -> Option<()> {
    let new_items = as_slice(&operation["items"]);
    let has_name = |item: &Value, name: &Value| item == name || item["name"] == *name;
    let get_index = |value: &Value| usize::try_from(value["index"].as_u64()?).ok();
    let replaced_range = match mode {
        "prependArr" => 0..0,
        "appendArr" => items.len()..items.len(),
        "appendIfNotExistsArr" => {
            items.retain(|item| !new_items.contains(item));
            items.len()..items.len()
        }
        "insertArr" => {
            let index = get_index(operation).unwrap_or(usize::MAX).min(items.len());
            index..index
        }
        "removeArr" => {
            let names = [as_slice(&operation["names"]), new_items].concat();
            items.retain(|item| !names.iter().any(|name| has_name(item, name)));
            return Some(());
        }
        "replaceArr" | "replaceOrAppendArr" => {
            let target = &operation["replace"];
            let named_index = items.iter().position(|item| has_name(item, target));
            match named_index
                .or(get_index(target))
                .filter(|&index| index < items.len())
            {
                Some(index) => index..index + 1,
                None if mode == "replaceOrAppendArr" => items.len()..items.len(),
                None => return None,
            }
        }
        _ => return None,
    };
    items.splice(replaced_range, new_items.iter().cloned());
    Some(())
}

struct TextReplacement<'a> {
    /// In lower case if `ignores_case`.
    pattern: String,
    replacement: &'a str,
    ignores_case: bool,
}

impl<'a> TextReplacement<'a> {
    fn parse(operation: Node<'a>) -> Result<Self, RecordError> {
        let mut pattern = operation.get_child("replace").to_scalar_text();
        if pattern.is_empty() || pattern.contains(|character| REGEX_CHARACTERS.contains(character))
        {
            return Err(describe_unsupported("a regular expression"));
        }
        let ignores_case = operation.get_child("flags").as_str().contains('i');
        if ignores_case {
            pattern.make_ascii_lowercase();
        }
        Ok(Self {
            pattern,
            replacement: operation.get_child("with").as_str(),
            ignores_case,
        })
    }

    fn apply(&self, value: &mut Value, remaining_bytes: &mut usize) -> Result<(), RecordError> {
        charge_bytes(remaining_bytes, 1)?;
        match value {
            Value::String(text) => *text = self.replace_matches(text, remaining_bytes)?,
            Value::Array(items) => {
                for item in items {
                    self.apply(item, remaining_bytes)?;
                }
            }
            Value::Object(fields) => {
                for key in ENTRY_KEYS {
                    if let Some(entries) = fields.get_mut(key) {
                        self.apply(entries, remaining_bytes)?;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn replace_matches(
        &self,
        text: &str,
        remaining_bytes: &mut usize,
    ) -> Result<String, RecordError> {
        charge_bytes(remaining_bytes, text.len())?;
        let mut searched_text = text.to_owned();
        if self.ignores_case {
            searched_text.make_ascii_lowercase();
        }
        let mut output = String::new();
        let mut copied_length = 0;
        for (index, matched_text) in searched_text.match_indices(&self.pattern) {
            charge_bytes(remaining_bytes, self.replacement.len())?;
            output.extend([&text[copied_length..index], self.replacement]);
            copied_length = index + matched_text.len();
        }
        Ok(output + &text[copied_length..])
    }
}

fn as_slice(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        item => std::slice::from_ref(item),
    }
}

fn describe_unsupported(change: &str) -> RecordError {
    let change = format_excerpt(change);
    RecordError::UnsupportedCopy { change }
}
