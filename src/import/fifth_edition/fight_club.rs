//! The monsters of a Fight Club 5 or Game Master 5 compendium.

use super::fields::{
    ABILITY_KEYS, CreatureBuilder, Field, Section, expand_size, has_attack_roll, is_spell_list,
};
use crate::import::error::Error;
use crate::import::number_parser::{is_blank, parse_number};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::result::{ImportResult, RecordLabel};
use crate::import::text::format_ordinal;
use crate::import::xml::{self, Element};
use crate::rules::{Ruleset, Side};

const MONSTER_TAG: &str = "monster";
const FIELD_TAGS: [(&str, Field); 12] = [
    ("ac", Field::ArmorClass),
    ("init", Field::Initiative),
    ("hp", Field::HitPoints),
    ("speed", Field::Speed),
    ("save", Field::Saves),
    ("skill", Field::Skills),
    ("vulnerable", Field::Vulnerabilities),
    ("resist", Field::Resistances),
    ("immune", Field::Immunities),
    ("conditionImmune", Field::ConditionImmunities),
    ("languages", Field::Languages),
    ("cr", Field::Challenge),
];
const SECTION_TAGS: [(&str, Section); 4] = [
    ("trait", Section::Traits),
    ("action", Section::Actions),
    ("reaction", Section::Reactions),
    ("legendary", Section::LegendaryActions),
];
const BONUS_ACTION_MARKER: &str = "(Bonus Action)";
const MAX_SPELL_LEVEL: usize = 9;

pub(in crate::import) fn is_fight_club_xml(text: &str) -> bool {
    matches!(xml::find_root_name(text), Some("compendium" | MONSTER_TAG))
}

/// Parses the monsters in `text`. Its spells, items and classes are skipped.
pub(in crate::import) fn parse_fight_club_xml(
    text: &str,
    rules: &Ruleset,
) -> Result<ImportResult, Error> {
    let root = xml::parse_document(text)?;
    let elements = root.children.iter().chain([&root]);
    let mut result = ImportResult::default();
    for (number, monster) in (1..).zip(elements.filter(|element| element.name == MONSTER_TAG)) {
        let source_location = format_args!("monster {number}");
        let label = RecordLabel::new(&source_location, monster.get_child_text("name"));
        result.add_stat_block(label, parse_monster(monster), rules)?;
    }
    Ok(result)
}

fn parse_monster(monster: &Element) -> Result<RawCreature, RecordError> {
    let get_text = |tag| monster.get_child_text(tag);
    let mut builder = CreatureBuilder::new(get_text("name"), Side::Enemy);
    let size = expand_size(get_text("size"));
    builder.compose_subtitle(size, get_text("type"), "", get_text("alignment"));
    for key in ABILITY_KEYS {
        let text = get_text(key);
        if !is_blank(text) {
            let describe_error = |error| RecordError::from_invalid_number(key, text, error);
            builder.set_score(key, parse_number(text).map_err(describe_error)?);
        }
    }
    for (tag, field) in FIELD_TAGS {
        builder.apply_field(field, get_text(tag))?;
    }
    builder.apply_senses(get_text("senses"), get_text("passive"))?;
    for (tag, section) in SECTION_TAGS {
        add_abilities(&mut builder, monster, tag, section);
    }
    add_spells(&mut builder, monster);
    builder.add_ability(Section::Description, "", get_text("description"));
    builder.add_description("Environment", get_text("environment"));
    Ok(builder.finish())
}

fn add_abilities(
    builder: &mut CreatureBuilder,
    monster: &Element,
    tag: &str,
    mut section: Section,
) {
    for ability in monster.list_children(tag) {
        let mut name = ability.get_child_text("name");
        let mut text = join_texts(ability);
        // The format has no tag for lair actions, so an entry that is named as a heading starts them.
        if let Some(next_section) = Section::from_heading(name) {
            section = next_section;
            name = "";
        }
        if !has_attack_roll(&text) {
            text.extend(ability.list_children("attack").filter_map(format_attack));
        }
        let own_section = match ability.get_attribute("category") {
            "lair" => Section::LairActions,
            _ if name.contains(BONUS_ACTION_MARKER) => Section::BonusActions,
            _ if name == "Source" => Section::Description,
            _ => section,
        };
        builder.add_ability(own_section, name, &text);
    }
}

fn join_texts(ability: &Element) -> String {
    let texts = ability.list_children("text").map(|text| text.text.as_str());
    Vec::from_iter(texts).join("\n")
}

/// Converts the roll button `Bite|+4|1d6+2` to an attack line, if it has a bonus and damage.
fn format_attack(attack: &Element) -> Option<String> {
    let mut parts = attack.text.split('|').skip(1).map(str::trim);
    let bonus = parse_number(parts.next()?).ok()?;
    let damage = parts.next().filter(|damage| !damage.is_empty())?;
    Some(format!("\nAttack: {bonus:+} to hit. Hit: {damage} damage."))
}

/// Adds the app's own lists of spells and slots, unless a trait prints them.
fn add_spells(builder: &mut CreatureBuilder, monster: &Element) {
    let mut texts = monster.children.iter().map(join_texts);
    if texts.any(|text| text.lines().any(is_spell_list)) {
        return;
    }
    let mut text = monster.get_child_text("spells").to_owned();
    let slot_counts = monster.get_child_text("slots").split(',').map(parse_number);
    for (level, slot_count) in (1..=MAX_SPELL_LEVEL).zip(slot_counts) {
        if let Ok(slot_count @ 1..) = slot_count {
            text += &format!("\n{} level ({slot_count} slots):", format_ordinal(level));
        }
    }
    if !text.is_empty() {
        builder.add_ability(Section::Traits, "Spells", &text);
    }
}
