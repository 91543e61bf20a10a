//! Converts the header of a 5etools monster to the printed lines.

use super::tags::expand_tags;
use crate::import::fifth_edition::fields::{
    CreatureBuilder, Field, calculate_modifier, calculate_proficiency_bonus, expand_size,
};
use crate::import::json::monster_fields::{format_bonuses, format_speed, join_damage_types};
use crate::import::node::{Node, join_texts};
use crate::import::raw_creature::{DEX_KEY, RawCreature};
use crate::import::record_error::RecordError;

const DEFENCE_KEYS: [(&str, Field); 4] = [
    ("vulnerable", Field::Vulnerabilities),
    ("resist", Field::Resistances),
    ("immune", Field::Immunities),
    ("conditionImmune", Field::ConditionImmunities),
];
const ALIGNMENT_CODES: [(&str, &str); 7] = [
    ("L", "lawful"),
    ("N", "neutral"),
    ("C", "chaotic"),
    ("G", "good"),
    ("E", "evil"),
    ("U", "unaligned"),
    ("A", "any alignment"),
];
/// A list of more codes than this is a range of alignments.
const MAX_ALIGNMENT_CODES: usize = 2;

pub(super) fn apply_header(
    builder: &mut CreatureBuilder,
    monster: Node,
) -> Result<(), RecordError> {
    apply_subtitle(builder, monster);
    let lines = [
        (
            Field::ArmorClass,
            format_armor_class(monster.get_child("ac")),
        ),
        (Field::HitPoints, format_hit_points(monster.get_child("hp"))),
        (Field::Speed, format_speed(monster.get_child("speed"))),
        (Field::Saves, format_bonuses(monster.get_child("save"))),
        (Field::Skills, format_bonuses(monster.get_child("skill"))),
        (Field::Gear, format_gear(monster.get_child("gear"))),
        (
            Field::Languages,
            join_items(monster.get_child("languages"), ", "),
        ),
        (Field::Challenge, format_challenge(monster.get_child("cr"))),
        (
            Field::ProficiencyBonus,
            monster.get_child("pbNote").to_scalar_text(),
        ),
    ];
    for (field, text) in lines {
        builder.apply_field(field, &expand_tags(&text))?;
    }
    for (key, field) in DEFENCE_KEYS {
        builder.apply_field(
            field,
            &expand_tags(&format_defences(monster.get_child(key), key)),
        )?;
    }
    let senses = expand_tags(&join_items(monster.get_child("senses"), ", "));
    builder.apply_senses(&senses, &monster.get_child("passive").to_scalar_text())?;
    apply_initiative(builder.get_creature_mut(), monster.get_child("initiative"));
    Ok(())
}

fn join_items(list: Node, separator: &str) -> String {
    join_texts(list.list_elements().map(Node::to_scalar_text), separator)
}

fn apply_subtitle(builder: &mut CreatureBuilder, monster: Node) {
    let sizes = monster.get_child("size").list_elements();
    let size = join_texts(sizes.map(|size| expand_size(size.as_str())), " or ");
    let kind = monster.get_child("type");
    let mut type_name = join_items(kind.unwrap_key("type").unwrap_key("choose"), " or ");
    if kind.get_child("swarmSize").is_present() {
        let member_size = expand_size(kind.get_child("swarmSize").as_str());
        type_name = format!("swarm of {member_size} {type_name}s");
    }
    let tags = kind.get_child("tags").list_elements().map(|tag| {
        join_texts(
            [
                tag.get_child("prefix").to_scalar_text(),
                tag.unwrap_key("tag").to_scalar_text(),
            ],
            " ",
        )
    });
    let prefix = monster.get_child("alignmentPrefix").to_scalar_text();
    let alignment = prefix + &format_alignment(monster.get_child("alignment"));
    builder.compose_subtitle(&size, &type_name, &join_texts(tags, ", "), &alignment);
}

fn format_alignment(codes: Node) -> String {
    if codes.get_first_element().is_mapping() {
        let choices = codes.list_elements().map(|choice| {
            choice.get_child("special").to_scalar_text()
                + &format_alignment(choice.get_child("alignment"))
        });
        return join_texts(choices, " or ");
    }
    if codes.list_elements().count() > MAX_ALIGNMENT_CODES {
        return format_alignment_range(codes);
    }
    let words = codes.list_elements().map(|code| {
        let known_code = ALIGNMENT_CODES
            .iter()
            .find(|(key, _)| *key == code.as_str());
        known_code
            .map_or(code.as_str(), |(_, word)| word)
            .to_owned()
    });
    join_texts(words, " ")
}

/// Describes a range by the pole that it excludes, or by the one pole that it keeps of an axis.
fn format_alignment_range(codes: Node) -> String {
    let axes = [
        ("L", "NX", "C"),
        ("C", "NX", "L"),
        ("G", "NY", "E"),
        ("E", "NY", "G"),
    ];
    for (pole, middle, opposite_pole) in axes {
        let find_word = |code| ALIGNMENT_CODES.into_iter().find(|(key, _)| *key == code);
        if codes.has_element(pole) && !codes.has_element(opposite_pole) {
            let (prefix, code) = if codes.has_element(middle) {
                ("non-", opposite_pole)
            } else {
                ("", pole)
            };
            let (_, word) = find_word(code).unwrap_or_default();
            return format!("any {prefix}{word} alignment");
        }
    }
    "any alignment".into()
}

/// Formats a list of ACs as "12 (natural armor, 15 with mage armor)".
fn format_armor_class(list: Node) -> String {
    let describe = |entry: Node| {
        let parts = [
            join_items(entry.get_child("from"), ", "),
            entry.get_child("condition").to_scalar_text(),
        ];
        join_texts(parts, " ")
    };
    let get_value = |entry: Node| {
        entry
            .unwrap_key("ac")
            .or(entry.get_child("special"))
            .to_scalar_text()
    };
    let first_entry = list.get_first_element();
    let other_entries = list.list_elements().skip(1);
    let other_notes =
        other_entries.map(|entry| join_texts([get_value(entry), describe(entry)], " "));
    match join_texts([describe(first_entry)].into_iter().chain(other_notes), ", ").as_str() {
        "" => get_value(first_entry),
        notes => format!("{} ({notes})", get_value(first_entry)),
    }
}

fn format_hit_points(hit_points: Node) -> String {
    let total = hit_points
        .unwrap_key("average")
        .or(hit_points.get_child("special"));
    match hit_points.get_child("formula").as_str() {
        "" => total.to_scalar_text(),
        formula => format!("{} ({formula})", total.to_scalar_text()),
    }
}

fn format_gear(gear: Node) -> String {
    let items = gear.list_elements().map(|item| {
        let name = item
            .unwrap_key("item")
            .as_str()
            .split('|')
            .next()
            .unwrap_or_default();
        match item.get_child("quantity").to_integer() {
            Some(quantity) => format!("{name} ({quantity})"),
            None => name.into(),
        }
    });
    join_texts(items, ", ")
}

fn format_challenge(rating: Node) -> String {
    let notes = [
        ("lair", "in its lair"),
        ("coven", "in a coven"),
        ("xpLair", "XP in its lair"),
    ];
    let notes = notes
        .into_iter()
        .filter(|(key, _)| rating.get_child(key).is_present());
    let notes =
        notes.map(|(key, words)| format!("{} {words}", rating.get_child(key).to_scalar_text()));
    format!(
        "{} {}",
        rating.unwrap_key("cr").to_scalar_text(),
        join_texts(notes, "; ")
    )
}

/// Formats a list in which an object holds a further list under `key`, with its condition.
fn format_defences(list: Node, key: &str) -> String {
    let items = list.list_elements().map(|item| {
        if !item.is_mapping() {
            return item.to_scalar_text();
        }
        // A semicolon would separate the types from their condition.
        let types = format_defences(item.get_child(key), key).replace(';', ",");
        let parts = [
            item.get_child("preNote").to_scalar_text(),
            types,
            item.get_child("note").to_scalar_text(),
        ];
        item.get_child("special").to_scalar_text() + &join_texts(parts, " ")
    });
    join_damage_types(items)
}

/// Without an `initiative`, the format means the Dexterity modifier.
fn apply_initiative(creature: &mut RawCreature, initiative: Node) {
    let calculate_total = || {
        let multiplier = initiative.get_child("proficiency").to_integer()?;
        let proficiency_bonus = calculate_proficiency_bonus(creature.details.challenge_rating?);
        let modifier = calculate_modifier(creature.stat_block.get_stat(DEX_KEY)?);
        Some(modifier + multiplier * proficiency_bonus)
    };
    let total = initiative
        .unwrap_key("initiative")
        .to_integer()
        .or_else(calculate_total);
    creature.initiative_totals = Vec::from_iter(total);
    match initiative.get_child("advantageMode").as_str() {
        "adv" => creature.add_entry("Advantage"),
        "dis" => creature.add_entry("Disadvantage"),
        _ => {}
    }
}
