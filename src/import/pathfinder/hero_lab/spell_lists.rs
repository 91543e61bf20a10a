//! Formats a character's spells as the spell lists of a stat block.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::elements::{join_texts, list_items};
use crate::import::text::format_ordinal;
use crate::import::xml::Element;

/// The elements that hold spells, with the endings of their lists' labels.
const SPELL_ELEMENTS: [(&str, &str); 2] = [
    ("spellsknown", "Spells Known"),
    ("spellsmemorized", "Spells Prepared"),
];
/// No character has more classes. The bound keeps the search for each class's details linear.
const MAX_CLASS_COUNT: usize = 20;
const MAX_SPELL_LEVEL: u8 = 9;

/// The spells of one class.
pub(super) struct SpellList {
    pub label: String,
    pub text: String,
}

pub(super) fn list_spell_lists(character: &Element) -> Vec<SpellList> {
    let mut lists = Vec::new();
    for (list_name, label_ending) in SPELL_ELEMENTS {
        let mut spells_by_class: IndexMap<&str, BTreeMap<u8, Vec<&Element>>> = IndexMap::new();
        for spell in list_items(character, list_name, "spell") {
            let level = spell.get_attribute("level").parse().unwrap_or_default();
            let level = MAX_SPELL_LEVEL.min(level);
            let spells_by_level = spells_by_class.entry(spell.get_attribute("class"));
            spells_by_level
                .or_default()
                .entry(level)
                .or_default()
                .push(spell);
        }
        for (class_name, spells_by_level) in spells_by_class.into_iter().take(MAX_CLASS_COUNT) {
            let mut lines = vec![format_caster_level(character, class_name)];
            for (level, spells) in spells_by_level.into_iter().rev() {
                let row_label = format_row_label(character, class_name, level);
                let spell_names = join_texts(spells.into_iter().map(format_spell), ", ");
                lines.push(format!("{row_label}—{spell_names}"));
            }
            lists.push(SpellList {
                label: format!("{class_name} {label_ending}"),
                text: lines.join("\n"),
            });
        }
    }
    lists
}

/// The name of a class can end with an archetype: "Cleric (Crusader)".
fn is_class(element: &Element, class_name: &str) -> bool {
    !class_name.is_empty() && element.get_attribute("name").starts_with(class_name)
}

fn format_caster_level(character: &Element, class_name: &str) -> String {
    let mut classes = list_items(character, "classes", "class");
    let Some(class) = classes.find(|class| is_class(class, class_name)) else {
        return String::new();
    };
    match class.get_attribute("concentrationcheck") {
        "" => format!("(CL {})", class.get_attribute("casterlevel")),
        bonus => format!(
            "(CL {}; concentration {bonus})",
            class.get_attribute("casterlevel")
        ),
    }
}

/// Formats a label such as "2nd (4/day)". Only a spontaneous caster has uses for a whole level.
fn format_row_label(character: &Element, class_name: &str, level: u8) -> String {
    if level == 0 {
        return level.to_string();
    }
    let ordinal = format_ordinal(level);
    let mut classes = list_items(character, "spellclasses", "spellclass");
    let class = classes
        .find(|class| is_class(class, class_name))
        .filter(|class| class.get_attribute("spells") == "Spontaneous");
    let mut levels = class.into_iter().flat_map(|class| &class.children);
    match levels.find(|other| other.get_attribute("level").parse() == Ok(level)) {
        Some(element) => format!("{ordinal} ({}/day)", element.get_attribute("maxcasts")),
        None => ordinal,
    }
}

fn format_spell(spell: &Element) -> String {
    let name = spell.get_attribute("name");
    let save = spell.get_attribute("save").to_lowercase();
    let has_save = ["fort", "ref", "will"]
        .iter()
        .any(|kind| save.contains(kind));
    match spell.get_attribute("dc") {
        dc if has_save && !dc.is_empty() && !save.contains("harmless") => {
            format!("{name} (DC {dc})")
        }
        _ => name.into(),
    }
}
