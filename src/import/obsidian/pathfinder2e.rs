//! The keys of the Basic Pathfinder 2e Layout, which holds printed lines, and of the Pathfinder 2e
//! Creature Layout, which holds their parts.

use super::values::{
    KeyReader, NamedText, convert_markdown, convert_to_plain_text, list_named_texts,
};
use crate::import::node::{Node, append_note, join_texts};
use crate::import::pathfinder2e::fields::{ATTRIBUTE_KEYS, CreatureBuilder, Field, Section};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::text::{capitalize_words, strip_label};
use crate::rules::{Ruleset, Side};

const TRAIT_KEYS: [&str; 15] = [
    "rarity",
    "rare_01",
    "rare_02",
    "rare_03",
    "rare_04",
    "alignment",
    "size",
    "traits",
    "trait_01",
    "trait_02",
    "trait_03",
    "trait_04",
    "trait_05",
    "trait_06",
    "trait_07",
];
const DEFENCE_KEYS: [&str; 4] = ["hardness", "immunities", "weaknesses", "resistances"];
const STRIKE_FIELDS: [Field; 2] = [Field::Melee, Field::Ranged];

pub(super) fn parse_creature(
    name: &str,
    mut keys: KeyReader,
    rules: &Ruleset,
) -> Result<RawCreature, RecordError> {
    let mut builder = CreatureBuilder::new(name, Side::Enemy, rules);
    builder.apply_field(Field::Level, &keys.take_text(&["level"]))?;
    let traits = TRAIT_KEYS
        .map(|key| keys.take_text(&[key]))
        .into_iter()
        .filter(|name| name != "Common");
    builder.apply_field(Field::Traits, &capitalize_words(&join_texts(traits, ", ")))?;
    builder.apply_field(Field::Source, &keys.take_text(&["sourcebook", "source"]))?;
    add_statistics(&mut builder, &mut keys)?;
    add_abilities(
        &mut builder,
        Section::General,
        keys.take_list(&["abilities_top"]),
    );
    add_defences(&mut builder, &mut keys)?;
    add_abilities(
        &mut builder,
        Section::Defense,
        keys.take_list(&["abilities_mid"]),
    );
    builder.apply_field(Field::Speed, &keys.take_text(&["speed"]))?;
    for attack in keys.take_node(&["attacks"]).list_elements() {
        add_attack(&mut builder, attack)?;
    }
    for spells in keys.take_node(&["spellcasting"]).list_elements() {
        add_spells(&mut builder, spells);
    }
    add_abilities(
        &mut builder,
        Section::Offense,
        keys.take_list(&["abilities_bot"]),
    );
    for entry in keys.list_remaining() {
        builder.add_note(Section::Description, &entry.name, &entry.text);
    }
    Ok(builder.creature)
}

fn add_abilities(builder: &mut CreatureBuilder, section: Section, abilities: Vec<NamedText>) {
    for ability in abilities {
        builder.add_ability(section, &ability.name, &ability.text);
    }
}

/// Applies each printed line of `lines` to `field`, or else `fallback_line`.
fn apply_lines(
    builder: &mut CreatureBuilder,
    field: Field,
    lines: &[NamedText],
    fallback_line: &str,
) -> Result<(), RecordError> {
    if lines.is_empty() {
        return builder.apply_field(field, fallback_line);
    }
    lines
        .iter()
        .try_for_each(|line| builder.apply_field(field, &line.text))
}

/// Joins `value` and `note`; empty if there is no `value`.
fn format_line(value: &str, note: &str) -> String {
    if value.is_empty() {
        String::new()
    } else {
        format!("{value}; {note}")
    }
}

fn add_statistics(builder: &mut CreatureBuilder, keys: &mut KeyReader) -> Result<(), RecordError> {
    let modifier = keys.take_node(&["modifier"]).to_signed_text();
    let perception_line = format_line(&modifier, &keys.take_text(&["senses"]));
    apply_lines(
        builder,
        Field::Perception,
        &keys.take_list(&["perception"]),
        &perception_line,
    )?;
    // The Initiative Tracker plugin rolls `modifier`, which can be a skill in place of Perception.
    if let Ok(total) = modifier.parse() {
        builder.creature.initiative_totals = vec![total];
    }
    builder.apply_field(Field::Languages, &keys.take_text(&["languages"]))?;
    builder.apply_field(Field::Skills, &format_bonuses(keys.take_node(&["skills"])))?;
    let modifiers = ATTRIBUTE_KEYS
        .iter()
        .zip(keys.take_node(&["abilityMods"]).list_elements());
    let modifiers = modifiers.map(|(key, modifier)| format!("{key} {}", modifier.to_text()));
    builder.apply_field(Field::Attributes, &join_texts(modifiers, ", "))?;
    builder.apply_field(Field::Attributes, &keys.take_text(&["attributes"]))?;
    builder.apply_field(Field::Items, &keys.take_text(&["items"]))
}

fn add_defences(builder: &mut CreatureBuilder, keys: &mut KeyReader) -> Result<(), RecordError> {
    let armor_line = format_line(&keys.take_text(&["ac"]), &keys.take_text(&["acNote"]));
    apply_lines(
        builder,
        Field::ArmorClass,
        &keys.take_list(&["armorclass"]),
        &armor_line,
    )?;
    builder.apply_field(Field::Saves, &format_bonuses(keys.take_node(&["saves"])))?;
    let health_line = format_line(&keys.take_text(&["hp"]), &keys.take_text(&["hpNote"]));
    apply_lines(
        builder,
        Field::HitPoints,
        &keys.take_list(&["health"]),
        &health_line,
    )?;
    for key in DEFENCE_KEYS {
        builder.apply_field(
            Field::Defences,
            &format!("{key} {}", keys.take_text(&[key])),
        )?;
    }
    Ok(())
}

/// Formats `[{Stealth: 7, in water: 9}, {note: …}]` as "Stealth +7 (+9 in water), …".
fn format_bonuses(list: Node) -> String {
    let format_element = |element: Node| {
        if !element.is_mapping() || element.has_any_child(&["desc"]) {
            return join_texts(
                list_named_texts(element).into_iter().map(|line| line.text),
                ", ",
            );
        }
        let mut entries = element.list_entries();
        let Some(first_entry) = entries.next().filter(|entry| entry.key != "note") else {
            return convert_to_plain_text(element.get_child("note"));
        };
        let format_note = |entry: Node| match entry.key {
            "note" => entry.to_text(),
            circumstance => format!("{} {circumstance}", entry.to_signed_text()),
        };
        let bonus = format!("{} {}", first_entry.key, first_entry.to_signed_text());
        convert_markdown(&append_note(
            &bonus,
            &join_texts(entries.map(format_note), ", "),
        ))
    };
    join_texts(list.list_elements().map(format_element), ", ")
}

/// Adds a Strike, or an ability: some notes list those under `attacks` too.
fn add_attack(builder: &mut CreatureBuilder, attack: Node) -> Result<(), RecordError> {
    let [name, text, damage] =
        ["name", "desc", "damage"].map(|key| convert_to_plain_text(attack.get_child(key)));
    let strike = STRIKE_FIELDS
        .iter()
        .find_map(|field| Some((*field, strip_label(&name, &field.to_string())?)));
    let Some((field, weapon_name)) = strike else {
        builder.add_ability(Section::Offense, &name, &join_texts([text, damage], " "));
        return Ok(());
    };
    let weapon_name = if weapon_name.eq_ignore_ascii_case("strike") {
        ""
    } else {
        weapon_name
    };
    let heading = join_texts(
        [
            weapon_name,
            &attack.get_child("bonus").to_signed_text(),
            &text,
        ],
        " ",
    );
    builder.apply_field(field, &join_texts([heading, damage], ", Damage "))
}

fn add_spells(builder: &mut CreatureBuilder, spells: Node) {
    let numbers = [
        spells
            .find_number("fp")
            .map(|points| format!("{points} Focus Points")),
        spells.find_number("dc").map(|dc| format!("DC {dc}")),
        spells
            .find_number("bonus")
            .map(|bonus| format!("attack {bonus:+}")),
    ];
    let heading = join_texts(numbers.into_iter().flatten(), ", ");
    let text = join_texts(
        [heading, convert_to_plain_text(spells.get_child("desc"))],
        "; ",
    );
    builder.add_ability(
        Section::Offense,
        &convert_to_plain_text(spells.get_child("name")),
        &text,
    );
}
