//! Monsters from 5e-bits and from version 1 of Open5e, whose schemas have a common ancestor.

use super::lazy_object::LazyJsonObject;
use super::monster_fields::{
    SRD_LEGENDARY_USES, append_new_note, apply_scores, convert_markdown, format_bonus,
    format_bonuses, format_recharge, format_senses, format_speed, join_damage_types, join_names,
};
use crate::import::fifth_edition::fields::{ABILITY_NAMES, CreatureBuilder, Field, Section};
use crate::import::node::{Node, join_texts};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::rules::Side;

const DAMAGE_KEYS: [(&str, Field); 3] = [
    ("damage_vulnerabilities", Field::Vulnerabilities),
    ("damage_resistances", Field::Resistances),
    ("damage_immunities", Field::Immunities),
];
const SECTION_KEYS: [(&str, Section); 6] = [
    ("special_abilities", Section::Traits),
    ("actions", Section::Actions),
    ("bonus_actions", Section::BonusActions),
    ("reactions", Section::Reactions),
    ("legendary_actions", Section::LegendaryActions),
    ("mythic_actions", Section::MythicActions),
];
const URL_PREFIX_2024: &str = "/api/2024/";

pub(super) fn is_monster(record: &LazyJsonObject) -> bool {
    record.has_any_key(&["hit_points", "armor_class", "dexterity"])
}

pub(super) fn parse_monster(monster: Node) -> Result<RawCreature, RecordError> {
    let get_str = |key| monster.get_child(key).as_str();
    let mut builder = CreatureBuilder::new(monster.get_child("name").to_scalar_text(), Side::Enemy);
    let [size, kind, subtype, alignment] = ["size", "type", "subtype", "alignment"].map(get_str);
    builder.compose_subtitle(size, kind, subtype, alignment);
    apply_scores(&mut builder, monster)?;
    apply_numbers(&mut builder, monster)?;
    apply_proficiencies(&mut builder, monster)?;
    apply_lines(&mut builder, monster)?;
    add_abilities(&mut builder, monster);
    let description = monster
        .get_child("desc")
        .list_elements()
        .map(convert_markdown);
    builder.add_description("", &join_texts(description, "\n"));
    builder.add_description(
        "Environment",
        &join_names(monster.get_child("environments")),
    );
    builder.add_description("Source", get_str("document__title"));
    Ok(builder.finish())
}

fn apply_numbers(builder: &mut CreatureBuilder, monster: Node) -> Result<(), RecordError> {
    let initiative = monster
        .get_child("initiative_bonus")
        .parse_integer("initiative_bonus")?;
    if initiative.is_none() && is_from_2024(monster) {
        builder
            .add_warning("it states no initiative, so DEX alone is used; the book's can be higher");
    }
    let armor_class = monster
        .get_child("armor_class")
        .get_first_element()
        .unwrap_key("value");
    let creature = builder.get_creature_mut();
    creature.initiative_totals = Vec::from_iter(initiative);
    creature.stat_block.hit_points.current = monster
        .get_child("hit_points")
        .parse_integer("hit_points")?;
    creature.stat_block.armor_class.normal = armor_class.parse_integer("armor_class")?;
    builder.set_armor_class_note(&describe_armor_classes(monster));
    let hit_dice = monster
        .get_child("hit_points_roll")
        .or(monster.get_child("hit_dice"));
    builder.apply_field(Field::HitDice, hit_dice.as_str())?;
    // The XP is omitted, because it follows from the CR and some records contradict that.
    builder.apply_field(
        Field::Challenge,
        &monster.get_child("challenge_rating").to_scalar_text(),
    )
}

fn is_from_2024(monster: Node) -> bool {
    let mut actions = monster.get_child("actions").list_elements();
    monster
        .get_child("url")
        .as_str()
        .starts_with(URL_PREFIX_2024)
        || actions.any(|action| action.get_child("desc").as_str().contains("Attack Roll:"))
}

/// Names the source of the first AC, and lists the others, as in "natural armor, 11 while prone".
fn describe_armor_classes(monster: Node) -> String {
    let mut notes = vec![monster.get_child("armor_desc").to_scalar_text()];
    for (index, entry) in monster.get_child("armor_class").list_elements().enumerate() {
        let (preposition, source) = match entry.get_child("type").as_str() {
            "natural" => ("with", "natural armor".into()),
            "condition" => ("while", join_names(entry.get_child("condition"))),
            _ => {
                let source = entry.get_child("armor").or(entry.get_child("spell"));
                ("with", join_names(source.or(entry.get_child("desc"))))
            }
        };
        let source = source.to_lowercase();
        let value = entry.get_child("value").to_scalar_text();
        notes.push(match index {
            0 => source,
            _ if source.is_empty() => format!("or {value}"),
            _ => format!("{value} {preposition} {source}"),
        });
    }
    join_texts(notes, ", ")
}

fn apply_proficiencies(builder: &mut CreatureBuilder, monster: Node) -> Result<(), RecordError> {
    for ability in ABILITY_NAMES {
        if let Some(bonus) = monster.get_child(&format!("{ability}_save")).to_integer() {
            builder.set_save(ability, bonus);
        }
    }
    builder.apply_field(Field::Skills, &format_bonuses(monster.get_child("skills")))?;
    for entry in monster.get_child("proficiencies").list_elements() {
        let title = entry
            .get_child("proficiency")
            .or(entry)
            .get_child("name")
            .as_str();
        let (field, name) = match title.split_once(": ") {
            Some(("Saving Throw", ability)) => (Field::Saves, ability),
            Some((_, skill)) => (Field::Skills, skill),
            None => (Field::Skills, title),
        };
        builder.apply_field(field, &format_bonus(name, entry.get_child("value")))?;
    }
    let bonus = format_bonus("", monster.get_child("proficiency_bonus"));
    builder.apply_field(Field::ProficiencyBonus, &bonus)
}

fn apply_lines(builder: &mut CreatureBuilder, monster: Node) -> Result<(), RecordError> {
    builder.apply_field(Field::Speed, &format_speed(monster.get_child("speed")))?;
    for (key, field) in DAMAGE_KEYS {
        let items = monster.get_child(key).list_elements();
        let names = items.map(|item| item.unwrap_key("name").to_scalar_text());
        builder.apply_field(field, &join_damage_types(names))?;
    }
    let conditions = join_names(monster.get_child("condition_immunities"));
    builder.apply_field(Field::ConditionImmunities, &conditions.to_lowercase())?;
    builder.apply_field(Field::Gear, &join_names(monster.get_child("gear")))?;
    let senses = monster.get_child("senses");
    let sense_text = senses.to_scalar_text() + &format_senses(|name| senses.get_child(name), "ft.");
    builder.apply_senses(
        &sense_text,
        &senses.get_child("passive_perception").to_scalar_text(),
    )?;
    builder.apply_field(
        Field::Languages,
        &join_names(monster.get_child("languages")),
    )
}

fn add_abilities(builder: &mut CreatureBuilder, monster: Node) {
    let introduction = convert_markdown(monster.get_child("legendary_desc"));
    // Only 5e-bits has an `index`, and it holds only the SRD.
    let is_from_srd = monster.get_child("index").is_present();
    let has_legendary_actions = monster
        .get_child("legendary_actions")
        .get_first_element()
        .is_mapping();
    if introduction.is_empty() && is_from_srd && has_legendary_actions {
        builder.add_legendary_uses(SRD_LEGENDARY_USES);
    }
    builder.add_ability(Section::LegendaryActions, "", &introduction);
    for (key, section) in SECTION_KEYS {
        for ability in monster.get_child(key).list_elements() {
            let usage = format_usage(ability.get_child("usage"));
            let label = append_new_note(&convert_markdown(ability.get_child("name")), &usage);
            builder.add_ability(
                section,
                &label,
                &convert_markdown(ability.get_child("desc")),
            );
        }
    }
}

fn format_usage(usage: Node) -> String {
    let times = usage.get_child("times").to_scalar_text();
    match usage.get_child("type").as_str() {
        "per day" => match usage.get_child("times_in_lair").to_integer() {
            Some(lair_times) => format!("{times}/Day, or {lair_times}/Day in Lair"),
            None => format!("{times}/Day"),
        },
        "recharge on roll" => {
            let min_face = usage.get_child("min_value").to_integer();
            min_face.map(format_recharge).unwrap_or_default()
        }
        "recharge after rest" if usage.get_child("rest_types").has_element("short") => {
            "Recharges after a Short or Long Rest".into()
        }
        "recharge after rest" => "Recharges after a Long Rest".into(),
        _ => String::new(),
    }
}
