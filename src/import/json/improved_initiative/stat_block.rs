//! One stat block of Improved Initiative.

use crate::import::fifth_edition::fields::{CreatureBuilder, Field, Section, calculate_modifier};
use crate::import::json::monster_fields::{
    append_new_note, apply_scores, convert_markdown, format_bonus, join_names,
};
use crate::import::node::{Node, join_texts};
use crate::import::raw_creature::{DEX_KEY, RawCreature};
use crate::import::record_error::RecordError;
use crate::rules::Side;

const LIST_KEYS: [(&str, Field); 7] = [
    ("Speed", Field::Speed),
    ("DamageVulnerabilities", Field::Vulnerabilities),
    ("DamageResistances", Field::Resistances),
    ("DamageImmunities", Field::Immunities),
    ("ConditionImmunities", Field::ConditionImmunities),
    ("Senses", Field::Senses),
    ("Languages", Field::Languages),
];
const BONUS_KEYS: [(&str, Field); 2] = [("Saves", Field::Saves), ("Skills", Field::Skills)];
const SECTION_KEYS: [(&str, Section); 6] = [
    ("Traits", Section::Traits),
    ("Actions", Section::Actions),
    ("BonusActions", Section::BonusActions),
    ("Reactions", Section::Reactions),
    ("LegendaryActions", Section::LegendaryActions),
    ("MythicActions", Section::MythicActions),
];

pub(super) fn parse_stat_block(name: String, block: Node) -> Result<RawCreature, RecordError> {
    let stat_keys = ["HP", "AC", "Abilities", "InitiativeModifier"];
    if !stat_keys
        .iter()
        .any(|key| block.get_child(key).is_present())
    {
        return Err(RecordError::MissingStatBlock);
    }
    let side = match block.get_child("Player").as_str().trim() {
        "" => Side::Enemy,
        _ => Side::Pc,
    };
    let mut builder = CreatureBuilder::new(name, side);
    builder.set_subtitle(block.get_child("Type").as_str());
    apply_scores(&mut builder, block.get_child("Abilities"))?;
    apply_initiative(builder.get_creature_mut(), block)?;
    let parse_number = |key| block.get_child(key).unwrap_key("Value").parse_integer(key);
    let stat_block = &mut builder.get_creature_mut().stat_block;
    stat_block.hit_points.current = parse_number("HP")?;
    stat_block.armor_class.normal = parse_number("AC")?;
    builder.set_armor_class_note(block.get_child("AC.Notes").as_str());
    builder.apply_field(Field::HitDice, block.get_child("HP.Notes").as_str())?;
    apply_lines(&mut builder, block)?;

    // A PC's `Challenge` is its level.
    match (side, block.get_child("Challenge")) {
        (Side::Pc, level) => {
            if let Some(level @ 1..) = level.to_integer() {
                builder.get_creature_mut().set_stat_value("level", level);
            }
        }
        (_, rating) => builder.apply_field(Field::Challenge, &rating.to_scalar_text())?,
    }
    builder.add_description("", &convert_markdown(block.get_child("Description")));
    builder.add_description("Source", block.get_child("Source").as_str());
    Ok(builder.finish())
}

fn apply_initiative(creature: &mut RawCreature, block: Node) -> Result<(), RecordError> {
    let bonus = block
        .get_child("InitiativeModifier")
        .parse_integer("InitiativeModifier")?;
    // The bonus is added to the Dexterity modifier, which alone needs no total.
    let total = match (bonus, creature.stat_block.get_stat(DEX_KEY)) {
        (None, _) | (Some(0), Some(_)) => None,
        (Some(bonus), None) => Some(bonus),
        (Some(bonus), Some(score)) => Some(bonus + calculate_modifier(score)),
    };
    creature.initiative_totals = Vec::from_iter(total);
    match block.get_child("InitiativeSpecialRoll").as_str() {
        "advantage" => creature.add_entry("Advantage"),
        "disadvantage" => creature.add_entry("Disadvantage"),
        "take-ten" => {
            let warning = "it takes 10 on initiative there, but rolls here";
            creature.warnings.push(warning.into());
        }
        _ if block.get_child("InitiativeAdvantage").is_true() => creature.add_entry("Advantage"),
        _ => {}
    }
    Ok(())
}

fn apply_lines(builder: &mut CreatureBuilder, block: Node) -> Result<(), RecordError> {
    for (key, field) in LIST_KEYS {
        builder.apply_field(field, &join_names(block.get_child(key)))?;
    }
    for (key, field) in BONUS_KEYS {
        let format_item =
            |item: Node| format_bonus(item.get_child("Name").as_str(), item.get_child("Modifier"));
        let items = block.get_child(key).list_elements().map(format_item);
        builder.apply_field(field, &join_texts(items, ", "))?;
    }
    for (key, section) in SECTION_KEYS {
        for ability in block.get_child(key).list_elements() {
            let label = append_new_note(
                ability.get_child("Name").as_str(),
                ability.get_child("Usage").as_str(),
            );
            builder.add_ability(
                section,
                &label,
                &convert_markdown(ability.get_child("Content")),
            );
        }
    }
    Ok(())
}
