//! Accessors for Hero Lab's XML, in which a list is an element and each value an attribute.

use crate::import::markup::convert_html_to_text;
use crate::import::xml::Element;

/// Returns the attribute `attribute` of the element at `path`; empty if there is none.
pub(super) fn get_value<'a>(parent: &'a Element, path: &[&str], attribute: &str) -> &'a str {
    let element = path
        .iter()
        .try_fold(parent, |element, name| element.find_child(name));
    element.map_or("", |element| element.get_attribute(attribute))
}

/// Lists the elements called `item_name` in the child `list_name`.
pub(super) fn list_items<'a>(
    parent: &'a Element,
    list_name: &'a str,
    item_name: &'a str,
) -> impl Iterator<Item = &'a Element> {
    let lists = parent.list_children(list_name);
    lists.flat_map(move |list| list.list_children(item_name))
}

/// Joins the names of the items that [`list_items`] lists, each with its quantity.
pub(super) fn join_names(parent: &Element, list_name: &str, item_name: &str) -> String {
    let format_item = |item: &Element| match item.get_attribute("quantity") {
        "" | "1" => item.get_attribute("name").to_owned(),
        quantity => format!("{} ({quantity})", item.get_attribute("name")),
    };
    let items = list_items(parent, list_name, item_name);
    join_texts(items.map(format_item), ", ")
}

/// Joins those of `texts` that are not empty.
pub(super) fn join_texts(
    texts: impl IntoIterator<Item = impl AsRef<str>>,
    separator: &str,
) -> String {
    let mut output = String::new();
    for text in texts.into_iter().filter(|text| !text.as_ref().is_empty()) {
        if !output.is_empty() {
            output.push_str(separator);
        }
        output.push_str(text.as_ref());
    }
    output
}

/// Resolves the character references that Hero Lab escapes twice. 151 is Windows-1252's dash.
pub(super) fn resolve_references(text: &str) -> String {
    let text = text.replace("&#151;", "—").replace('\u{97}', "—");
    if text.contains("&#") {
        convert_html_to_text(&text.replace('\n', "<br>"))
    } else {
        text
    }
}
