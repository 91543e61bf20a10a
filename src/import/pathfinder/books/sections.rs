//! Adds the sections that are nested in a creature: tactics, special abilities and lore.

use std::mem;

use super::database::{Book, BookSection, Cells, Subtree, get_cell};
use crate::creature::Paragraph;
use crate::import::markup::convert_html_to_text;
use crate::import::pathfinder::fields::{Section, add_special_ability, apply_labelled_text};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::rules::Ruleset;

const SPECIAL_ABILITIES_SUBTYPE: &str = "special_abilities";
/// The kinds of section that are about something else than fighting this creature.
const UNRELATED_KINDS: [&str; 4] = ["creature", "race", "animal_companion", "link"];
const ABILITY_TAGS: [(&str, &str); 3] = [
    ("Extraordinary", "Ex"),
    ("Supernatural", "Su"),
    ("Spell-Like", "Sp"),
];
/// The columns of an affliction, in print order, with their labels.
const AFFLICTION_COLUMNS: [(&str, &str); 8] = [
    ("contracted", ""),
    ("save", "save "),
    ("onset", "onset "),
    ("frequency", "frequency "),
    ("effect", "effect "),
    ("initial_effect", "initial effect "),
    ("secondary_effect", "secondary effect "),
    ("cure", "cure "),
];

/// Converts a cell to text. A footnote mark is put in brackets, to keep it apart from its word.
pub(super) fn convert_cell_to_text(html: &str) -> String {
    if !html.contains(['<', '&']) {
        return html.trim().into();
    }
    // Some cells are an entity that has lost its semicolon.
    let html = match html.strip_suffix("&mdash") {
        Some(before) => format!("{before}—"),
        None => html.into(),
    };
    convert_html_to_text(&html.replace("<sup>", "[").replace("</sup>", "]"))
}

pub(super) fn apply_tactics(
    creature: &mut RawCreature,
    entry: Subtree<'_>,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    for child in entry.list_children().into_iter().filter(is_tactics) {
        let text = convert_cell_to_text(&child.root.body);
        apply_labelled_text(creature, &format!("Tactics\n{text}"), rules)?;
    }
    Ok(())
}

pub(super) fn add_special_abilities(creature: &mut RawCreature, entry: Subtree<'_>, book: &Book) {
    for ability in list_special_abilities(entry, book) {
        add_special_ability(creature, &ability.label, &ability.text);
    }
}

/// Adds the abilities of the creature's `family`. They get no counters, because most of a
/// dragon's are only for some ages.
pub(super) fn add_family_abilities(creature: &mut RawCreature, family: Subtree<'_>, book: &Book) {
    for ability in list_special_abilities(family, book) {
        creature.add_paragraph(Section::SpecialAbilities.get_heading(), ability);
    }
}

/// Adds the lore. Rules with sections of their own, such as a template, get their own heading.
pub(super) fn add_lore(creature: &mut RawCreature, entry: Subtree<'_>, book: &Book) {
    for child in entry.list_children() {
        if is_tactics(&child) || child.root.subtype == SPECIAL_ABILITIES_SUBTYPE {
            continue;
        }
        let mut paragraphs = list_paragraphs(child, book);
        let mut heading = Section::Description.get_heading().to_owned();
        if let [first, _, ..] = paragraphs.as_mut_slice()
            && !first.label.is_empty()
        {
            heading = mem::take(&mut first.label);
        }
        for paragraph in paragraphs {
            creature.add_paragraph(&heading, paragraph);
        }
    }
}

fn is_tactics(subtree: &Subtree<'_>) -> bool {
    let heading = Section::Tactics.get_heading();
    subtree.root.name.eq_ignore_ascii_case(heading)
}

fn list_special_abilities(entry: Subtree<'_>, book: &Book) -> Vec<Paragraph> {
    let mut children = entry.list_children();
    children.retain(|child| child.root.subtype == SPECIAL_ABILITIES_SUBTYPE);
    let abilities = children.into_iter().flat_map(Subtree::list_children);
    abilities
        .flat_map(|ability| list_paragraphs(ability, book))
        .collect()
}

/// Lists a paragraph for each section of `subtree`. An affliction continues the one before it.
fn list_paragraphs(subtree: Subtree<'_>, book: &Book) -> Vec<Paragraph> {
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    let mut pending_subtrees = vec![subtree];
    while let Some(subtree) = pending_subtrees.pop() {
        let section = subtree.root;
        if UNRELATED_KINDS.contains(&section.kind.as_str()) {
            continue;
        }
        pending_subtrees.extend(subtree.list_children().into_iter().rev());
        let label = format_label(section, book);
        let affliction = book
            .afflictions
            .get(&section.id)
            .and_then(|rows| rows.first());
        match (affliction, paragraphs.last_mut()) {
            (Some(cells), Some(previous)) => {
                previous.text += &format!(" {label}—{}", format_affliction(cells));
            }
            (Some(cells), None) => paragraphs.push(Paragraph::new(label, format_affliction(cells))),
            (None, _) => {
                let html = format!("{}<p>{}", section.description, section.body);
                paragraphs.push(Paragraph::new(label, convert_cell_to_text(&html)));
            }
        }
    }
    paragraphs
}

/// Formats a label such as "Gaze (Su)".
fn format_label(section: &BookSection, book: &Book) -> String {
    let name = convert_cell_to_text(&section.name);
    let mut tags = Vec::new();
    for cells in book.ability_types.get(&section.id).into_iter().flatten() {
        let ability_type = get_cell(cells, "ability_type");
        let tag = ABILITY_TAGS.iter().find(|(name, _)| *name == ability_type);
        tags.extend(tag.map(|(_, tag)| *tag));
    }
    if tags.is_empty() {
        return name;
    }
    format!("{name} ({})", tags.join(" or "))
}

fn format_affliction(cells: &Cells) -> String {
    let mut parts = Vec::new();
    for (column, label) in AFFLICTION_COLUMNS {
        let text = convert_cell_to_text(get_cell(cells, column));
        if !text.is_empty() {
            parts.push(format!("{label}{}", text.trim_end_matches([',', ';', '.'])));
        }
    }
    parts.join("; ") + "."
}
