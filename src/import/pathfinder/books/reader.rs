//! Reads the creatures of each book.

use rustc_hash::{FxHashMap, FxHashSet};

use super::database::{Book, Cells, Subtree, get_cell};
use super::names::format_spoken_name;
use super::sections::{
    add_family_abilities, add_lore, add_special_abilities, apply_tactics, convert_cell_to_text,
};
use crate::creature::Paragraph;
use crate::import::error::Error;
use crate::import::pathfinder::fields::{
    Field, Section, apply_field, apply_labelled_text, apply_line_with_labels, format_subtitle,
};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::result::{ImportResult, LISTED_NAME_LABEL, RecordLabel};
use crate::rules::{Ruleset, Side};
use crate::strings::fold_case;

/// The columns that are printed between the subtitle and the spells.
const COMBAT_COLUMNS: [(&str, Field); 20] = [
    ("init", Field::Initiative),
    ("senses", Field::Senses),
    ("aura", Field::Aura),
    ("ac", Field::ArmorClass),
    ("hp", Field::HitPoints),
    ("fortitude", Field::Fortitude),
    ("reflex", Field::Reflex),
    ("will", Field::Will),
    ("defensive_abilities", Field::DefensiveAbilities),
    ("dr", Field::DamageReduction),
    ("immune", Field::Immunities),
    ("resist", Field::Resistances),
    ("sr", Field::SpellResistance),
    ("weaknesses", Field::Weaknesses),
    ("speed", Field::Speed),
    ("melee", Field::Melee),
    ("ranged", Field::Ranged),
    ("space", Field::Space),
    ("reach", Field::Reach),
    ("special_attacks", Field::SpecialAttacks),
];

/// The columns that are printed after the tactics.
const STATISTICS_COLUMNS: [(&str, Field); 21] = [
    ("strength", Field::Strength),
    ("dexterity", Field::Dexterity),
    ("constitution", Field::Constitution),
    ("intelligence", Field::Intelligence),
    ("wisdom", Field::Wisdom),
    ("charisma", Field::Charisma),
    ("base_attack", Field::BaseAttack),
    ("cmb", Field::ManeuverBonus),
    ("cmd", Field::ManeuverDefense),
    ("feats", Field::Feats),
    ("skills", Field::Skills),
    ("racial_modifiers", Field::RacialModifiers),
    ("languages", Field::Languages),
    ("special_qualities", Field::SpecialQualities),
    ("combat_gear", Field::CombatGear),
    ("other_gear", Field::OtherGear),
    ("gear", Field::Gear),
    ("boon", Field::Boon),
    ("environment", Field::Environment),
    ("organization", Field::Organization),
    ("treasure", Field::Treasure),
];

/// A creature's section and its row of statistics.
#[derive(Clone, Copy)]
struct CreatureEntry<'a> {
    subtree: Subtree<'a>,
    cells: &'a Cells,
}

impl CreatureEntry<'_> {
    fn get_text(&self, column: &str) -> String {
        convert_cell_to_text(get_cell(self.cells, column))
    }

    /// Returns whether the entry only holds what a family has in common, such as all red dragons.
    fn is_family(&self) -> bool {
        get_cell(self.cells, "hp").is_empty()
    }
}

/// Reads the creatures of `databases`. Of several with one name, all but the first get their book.
pub(in crate::import) fn read_books<'a>(
    databases: impl Iterator<Item = &'a [u8]>,
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    let mut result = ImportResult::default();
    let mut folded_names = FxHashSet::default();
    for bytes in databases {
        let book = Book::from_bytes(bytes)?;
        let entries = list_entries(&book);
        let families = entries.iter().filter(|entry| entry.is_family());
        let families_by_parent: FxHashMap<_, _> = families
            .map(|family| (family.subtree.root.parent_id, family.subtree))
            .collect();
        for entry in entries.iter().filter(|entry| !entry.is_family()) {
            let section = entry.subtree.root;
            let mut name = format_spoken_name(&convert_cell_to_text(&section.name));
            if !folded_names.insert(fold_case(&name)) {
                name = format!("{name} ({})", section.source);
            }
            let family = families_by_parent.get(&section.parent_id).copied();
            let parse_result = parse_creature(name, entry, family, &book, rules);
            let label = RecordLabel::new(&section.source, &section.name);
            result.add_stat_block(label, parse_result, rules)?;
        }
    }
    if result.is_empty() {
        return Err(Error::Empty);
    }
    Ok(result)
}

fn list_entries(book: &Book) -> Vec<CreatureEntry<'_>> {
    let find_entry = |index: usize| {
        let sections = &book.sections[index..];
        let section = sections.first().filter(|first| first.kind == "creature")?;
        Some(CreatureEntry {
            cells: book.creatures.get(&section.id)?.first()?,
            subtree: Subtree::from_first(sections)?,
        })
    };
    (0..book.sections.len()).filter_map(find_entry).collect()
}

fn parse_creature(
    name: String,
    entry: &CreatureEntry<'_>,
    family: Option<Subtree<'_>>,
    book: &Book,
    rules: &Ruleset,
) -> Result<RawCreature, RecordError> {
    let mut creature = RawCreature::new(name, Side::Enemy);
    apply_introduction(&mut creature, entry, rules)?;
    apply_columns(&mut creature, entry, &COMBAT_COLUMNS, rules)?;
    let spell_lists = book.spell_lists.get(&entry.subtree.root.id);
    for cells in spell_lists.into_iter().flatten() {
        let label = capitalize_words(get_cell(cells, "name"));
        let text = convert_cell_to_text(get_cell(cells, "body"));
        apply_line_with_labels(&mut creature, Field::SpellList, &label, &text, rules)?;
    }
    apply_tactics(&mut creature, entry.subtree, rules)?;
    apply_columns(&mut creature, entry, &STATISTICS_COLUMNS, rules)?;
    add_special_abilities(&mut creature, entry.subtree, book);
    if let Some(family) = family {
        add_family_abilities(&mut creature, family, book);
    }
    add_lore(&mut creature, entry.subtree, book);
    Ok(creature)
}

/// Applies what is printed in front of Init.
fn apply_introduction(
    creature: &mut RawCreature,
    entry: &CreatureEntry<'_>,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    let section = entry.subtree.root;
    let heading = Section::Introduction.get_heading();
    let description = convert_cell_to_text(&section.description);
    creature.add_paragraph(heading, Paragraph::new("", description));
    apply_field(creature, Field::Source, &section.source, rules)?;
    if section.name.contains(',') {
        let listed_name = convert_cell_to_text(&section.name);
        creature.add_paragraph(heading, Paragraph::new(LISTED_NAME_LABEL, listed_name));
    }
    apply_field(
        creature,
        Field::ChallengeRating,
        &entry.get_text("cr"),
        rules,
    )?;
    apply_field(creature, Field::MythicRank, &entry.get_text("mr"), rules)?;
    apply_field(creature, Field::Experience, &entry.get_text("xp"), rules)?;

    let class_parts = ["sex", "super_race", "level"].map(|column| entry.get_text(column));
    let class_line = capitalize_first_letter(class_parts.join(" ").trim());
    let subtitle_columns = ["alignment", "size", "creature_type", "creature_subtype"];
    let subtitle_parts = subtitle_columns.map(|column| entry.get_text(column));
    let [alignment, size, creature_type, subtypes] = &subtitle_parts;
    if size.is_empty() {
        // The database has the subtitle of such a row in the wrong columns.
        let text = format!("{class_line}\n{}", subtitle_parts.join(" "));
        apply_labelled_text(creature, &text, rules)?;
    } else {
        apply_field(creature, Field::Class, &class_line, rules)?;
        let subtitle = format_subtitle(alignment, size, creature_type, subtypes);
        apply_field(creature, Field::Subtitle, &subtitle, rules)?;
    }
    apply_labelled_text(creature, &convert_cell_to_text(&section.body), rules)
}

/// Some cells hold the columns after them too, as the Dex "16, Con 12" does.
fn apply_columns(
    creature: &mut RawCreature,
    entry: &CreatureEntry<'_>,
    columns: &[(&str, Field)],
    rules: &Ruleset,
) -> Result<(), RecordError> {
    for &(column, field) in columns {
        let text = entry.get_text(column);
        if !text.is_empty() {
            apply_line_with_labels(creature, field, field.get_label(), &text, rules)?;
        }
    }
    Ok(())
}

fn capitalize_words(text: &str) -> String {
    let words = text.split_inclusive([' ', '-']);
    words.map(capitalize_first_letter).collect()
}

fn capitalize_first_letter(text: &str) -> String {
    let mut characters = text.chars();
    let initial = characters.next().into_iter().flat_map(char::to_uppercase);
    initial.chain(characters).collect()
}
