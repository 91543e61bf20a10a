//! A small tree of XML elements, which the readers of all XML formats share.

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::error::Error;
use super::text::format_excerpt;

const MAX_DEPTH: usize = 64;
/// Elements and attributes together. A node takes many times the memory of its shortest XML.
const MAX_NODE_COUNT: usize = 2_000_000;

/// An element, with its names stripped of namespace prefixes.
#[derive(Debug, Default)]
pub(super) struct Element {
    pub name: String,
    /// The text directly inside the element, with references resolved.
    pub text: String,
    pub children: Vec<Element>,
    attributes: Vec<Attribute>,
}

#[derive(Debug)]
struct Attribute {
    name: String,
    value: String,
}

impl Element {
    /// Returns the trimmed value of the attribute `name`; empty if there is none.
    pub fn get_attribute(&self, name: &str) -> &str {
        let mut attributes = self.attributes.iter();
        let attribute = attributes.find(|attribute| attribute.name == name);
        attribute.map_or("", |attribute| attribute.value.trim())
    }

    pub fn find_child(&self, name: &str) -> Option<&Element> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn list_children<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// Returns the trimmed text of the first child called `name`; empty if there is none.
    pub fn get_child_text(&self, name: &str) -> &str {
        self.find_child(name).map_or("", |child| child.text.trim())
    }
}

/// Returns the name of the root element of `text`, or `None` if `text` is not XML.
///
/// Only the text up to the end of the first tag is read.
pub(super) fn find_root_name(text: &str) -> Option<&str> {
    if !text.trim_start().starts_with('<') {
        return None;
    }
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            // The tag does not lend its name for as long as `text` lives.
            Event::Start(tag) | Event::Empty(tag) => {
                return text.matches(tag.local_name().into_inner()).next();
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// Parses `text` into its root element. Entities that a DOCTYPE declares are never expanded.
pub(super) fn parse_document(text: &str) -> Result<Element, Error> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    // People edit these files by hand, and write "D&D".
    reader.config_mut().allow_dangling_amp = true;
    build_tree(&mut reader).map_err(|cause| {
        let preceding_bytes = text.bytes().take(reader.buffer_position() as usize);
        let line_number = 1 + preceding_bytes.filter(|byte| *byte == b'\n').count();
        Error::Xml(format!("line {line_number}: {cause}"))
    })
}

/// Why a document is rejected.
#[derive(Debug, thiserror::Error)]
enum XmlError {
    #[error("{}", format_excerpt(&.0.to_string()))]
    Syntax(#[from] quick_xml::Error),
    #[error("it ends before its last element is closed")]
    Truncated,
    #[error("there is a second document after the first")]
    SecondRoot,
    #[error("elements are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("there are more than {MAX_NODE_COUNT} elements and attributes")]
    TooManyNodes,
}

fn build_tree(reader: &mut Reader<&[u8]>) -> Result<Element, XmlError> {
    let mut open_elements: Vec<Element> = Vec::new();
    let mut root = None;
    let mut node_count = 0;
    loop {
        let content = match reader.read_event()? {
            Event::Start(_) if root.is_some() => return Err(XmlError::SecondRoot),
            Event::Start(_) if open_elements.len() == MAX_DEPTH => return Err(XmlError::TooDeep),
            Event::Start(tag) => {
                let element = parse_start_tag(&tag)?;
                node_count += 1 + element.attributes.len();
                if node_count > MAX_NODE_COUNT {
                    return Err(XmlError::TooManyNodes);
                }
                open_elements.push(element);
                continue;
            }
            Event::End(_) => {
                let element = open_elements.pop();
                match open_elements.last_mut() {
                    Some(parent) => parent.children.extend(element),
                    None => root = element,
                }
                continue;
            }
            Event::Text(content) => content.xml10_content(),
            Event::CData(content) => content.xml10_content(),
            Event::GeneralRef(reference) => resolve_reference(&reference).into(),
            Event::Eof => return root.ok_or(XmlError::Truncated),
            _ => continue,
        };
        if let Some(element) = open_elements.last_mut() {
            element.text.push_str(&content);
        }
    }
}

fn parse_start_tag(tag: &BytesStart<'_>) -> Result<Element, XmlError> {
    let mut element = Element {
        name: tag.local_name().into_inner().into(),
        ..Element::default()
    };
    // The check for duplicate attributes takes quadratic time.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(quick_xml::Error::from)?;
        if element.attributes.len() == MAX_NODE_COUNT {
            return Err(XmlError::TooManyNodes);
        }
        let value = attribute.normalized_value(XmlVersion::Explicit1_0);
        element.attributes.push(Attribute {
            name: attribute.key.local_name().into_inner().into(),
            value: value.unwrap_or_else(|_| attribute.value.clone()).into(),
        });
    }
    Ok(element)
}

/// Returns the text that `reference` stands for, or the reference as written if it is unknown.
fn resolve_reference(reference: &BytesRef<'_>) -> String {
    if let Ok(Some(character)) = reference.resolve_char_ref() {
        return character.into();
    }
    let name = reference.xml10_content();
    match resolve_xml_entity(&name) {
        Some(text) => text.into(),
        None => format!("&{name};"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_and_cdata_are_resolved() {
        let text =
            "<?xml version='1.0'?><a x='1 &amp; 2'><b>D&D &lt;&#215;<![CDATA[<i>]]>&e;</b></a>";
        assert_eq!(find_root_name(text), Some("a"));
        let root = parse_document(text).unwrap();
        assert_eq!(root.get_attribute("x"), "1 & 2");
        assert_eq!(root.get_child_text("b"), "D&D <×<i>&e;");
    }

    #[test]
    fn malformed_document_is_rejected_with_its_line() {
        for (text, expected) in [
            ("<a>\n<b></a>".to_owned(), "line 2"),
            ("<a><b/>".to_owned(), "ends before"),
            ("<a/><a/>".to_owned(), "second document"),
            ("<a>".repeat(MAX_DEPTH + 1), "nested"),
        ] {
            let message = parse_document(&text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
