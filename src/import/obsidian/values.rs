//! Converts the values of a stat block, which are Markdown, to plain text.

use crate::import::foundry_text::expand_inline_tags;
use crate::import::markup::convert_markdown_to_text;
use crate::import::node::Node;
use crate::import::number_parser::is_blank;
use crate::import::text::{capitalize_words, normalize_keyword, normalize_paragraph};

/// The keys that configure the plugin or the note, in their normalized form.
const SETTING_KEYS: [&str; 24] = [
    "name",
    "layout",
    "statblock",
    "image",
    "token",
    "columns",
    "columnwidth",
    "columnheight",
    "forcecolumns",
    "dice",
    "render",
    "export",
    "bestiary",
    "monster",
    "creature",
    "extends",
    "tags",
    "aliases",
    "cssclass",
    "cssclasses",
    "obsidianuimode",
    "notetype",
    "created",
    "updated",
];

/// An element of a list such as `actions`.
pub(super) struct NamedText {
    /// May be empty.
    pub name: String,
    pub text: String,
}

/// Reads the keys of a stat block, and remembers which, so that no other key is dropped.
pub(super) struct KeyReader<'a> {
    block: Node<'a>,
    used_keys: Vec<&'static str>,
}

impl<'a> KeyReader<'a> {
    pub fn new(block: Node<'a>) -> Self {
        Self {
            block,
            used_keys: Vec::new(),
        }
    }

    /// Returns the value of the first of `keys` that has one.
    pub fn take_node(&mut self, keys: &[&'static str]) -> Node<'a> {
        self.used_keys.extend(keys);
        self.block.get_first_child(keys)
    }

    pub fn take_text(&mut self, keys: &[&'static str]) -> String {
        convert_to_plain_text(self.take_node(keys))
    }

    pub fn take_list(&mut self, keys: &[&'static str]) -> Vec<NamedText> {
        list_named_texts(self.take_node(keys))
    }

    /// Lists the texts of the keys that were not read, each named after its key unless it has a name.
    pub fn list_remaining(&self) -> Vec<NamedText> {
        let mut texts = Vec::new();
        for entry in self.block.list_entries() {
            let is_used = self
                .used_keys
                .iter()
                .any(|key| key.eq_ignore_ascii_case(entry.key));
            if is_used || SETTING_KEYS.contains(&normalize_keyword(entry.key).as_str()) {
                continue;
            }
            if entry
                .list_elements()
                .any(|element| element.has_any_child(&["name"]))
            {
                texts.extend(list_named_texts(entry));
            } else {
                let name = capitalize_words(&entry.key.replace('_', " "));
                texts.push(NamedText {
                    name,
                    text: convert_to_plain_text(entry),
                });
            }
        }
        texts.retain(|entry| !is_blank(&entry.text));
        texts
    }
}

pub(super) fn convert_to_plain_text(node: Node) -> String {
    convert_markdown(&node.to_text())
}

pub(super) fn convert_markdown(markdown: &str) -> String {
    strip_dice_repetitions(&normalize_paragraph(&convert_markdown_to_text(
        &expand_inline_tags(markdown),
    )))
}

/// Lists elements that are `{name, desc}`, `{label, value}`, `{NAME: TEXT}` or plain text.
pub(super) fn list_named_texts(list: Node) -> Vec<NamedText> {
    let mut texts = Vec::new();
    for element in list.list_elements() {
        let name = element.get_first_child(&["name", "label"]);
        let text = element.get_first_child(&["desc", "description", "value"]);
        if element.has_any_child(&["name", "label", "desc", "description"]) {
            texts.push(NamedText {
                name: convert_to_plain_text(name),
                text: convert_to_plain_text(text),
            });
        } else if element.is_mapping() {
            texts.extend(element.list_entries().map(|entry| NamedText {
                name: convert_markdown(entry.key),
                text: convert_to_plain_text(entry),
            }));
        } else {
            texts.push(NamedText {
                name: String::new(),
                text: convert_to_plain_text(element),
            });
        }
    }
    texts.retain(|entry| !entry.name.is_empty() || !entry.text.is_empty());
    texts
}

/// Removes the formulas that notes add for the Dice Roller plugin: `+7 (1d20+7)`, `2d6 (2d6)`.
fn strip_dice_repetitions(text: &str) -> String {
    let mut fragments = text.split(" (");
    let mut output = fragments.next().unwrap_or_default().to_owned();
    for fragment in fragments {
        let (formula, remainder) = fragment.split_once(')').unwrap_or_default();
        let is_dice =
            formula.starts_with(|digit: char| digit.is_ascii_digit()) && formula.contains('d');
        let repeated_text = formula
            .strip_prefix("1d20")
            .filter(|bonus| !bonus.is_empty())
            .unwrap_or(formula);
        if is_dice && output.ends_with(repeated_text) {
            output.push_str(remainder);
        } else {
            output.extend([" (", fragment]);
        }
    }
    output
}
