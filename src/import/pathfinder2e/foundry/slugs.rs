//! Converts Foundry's identifiers to the words that a book prints.

use crate::import::node::{Node, join_texts};

/// The traits whose number is a distance.
const DISTANCE_TRAITS: [&str; 4] = ["reach", "range", "thrown", "volley"];
const HYPHENATED_WORDS: [&str; 4] = ["low-light", "non-magical", "two-hand", "off-guard"];

/// Returns the game data of an actor or an item. Its key was `data` before Foundry 10.
pub(super) fn get_system(document: Node) -> Node {
    document.get_first_child(&["system", "data"])
}

/// Formats `reach-10` as "reach 10 feet".
pub(super) fn format_slug(slug: &str) -> String {
    let mut text = slug.replace('-', " ");
    for word in HYPHENATED_WORDS {
        text = text.replace(&word.replace('-', " "), word);
    }
    let has_number = slug.ends_with(|digit: char| digit.is_ascii_digit());
    if has_number && DISTANCE_TRAITS.iter().any(|name| slug.starts_with(name)) {
        text += " feet";
    }
    text
}

/// Formats a list of slugs, in which a custom element is an object with a `label`.
pub(super) fn format_slugs(list: Node) -> String {
    let format_element = |element: Node| {
        if element.is_mapping() {
            element.get_text("label")
        } else {
            format_slug(&element.to_text())
        }
    };
    join_texts(list.list_elements().map(format_element), ", ")
}
