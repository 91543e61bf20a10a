//! The keys of the Basic 5e Layout.

use super::values::{KeyReader, NamedText, list_named_texts};
use crate::import::fifth_edition::fields::{ABILITY_KEYS, CreatureBuilder, Field, Section};
use crate::import::node::{Node, append_note, join_texts};
use crate::import::number_parser::{is_blank, parse_number};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::text::capitalize_words;
use crate::rules::Side;

const TEXT_FIELDS: [(Field, &[&str]); 12] = [
    (Field::HitPoints, &["hp", "hit_points"]),
    (Field::HitDice, &["hit_dice"]),
    (Field::Initiative, &["modifier", "initiative", "init"]),
    (Field::Speed, &["speed"]),
    (Field::Vulnerabilities, &["damage_vulnerabilities"]),
    (Field::Resistances, &["damage_resistances"]),
    (Field::Immunities, &["damage_immunities"]),
    (Field::ConditionImmunities, &["condition_immunities"]),
    (Field::Gear, &["gear"]),
    (Field::Senses, &["senses"]),
    (Field::Languages, &["languages"]),
    (Field::Challenge, &["cr"]),
];
/// Each section with the keys of its introduction and of its abilities.
const SECTIONS: [(Section, &[&str], &str); 8] = [
    (Section::Traits, &[], "traits"),
    (Section::Actions, &[], "actions"),
    (Section::BonusActions, &[], "bonus_actions"),
    (Section::Reactions, &[], "reactions"),
    (
        Section::LegendaryActions,
        &["legendary_description"],
        "legendary_actions",
    ),
    (
        Section::MythicActions,
        &["mythic_description"],
        "mythic_actions",
    ),
    (Section::LairActions, &[], "lair_actions"),
    (Section::RegionalEffects, &[], "regional_effects"),
];

pub(super) fn parse_creature(name: &str, mut keys: KeyReader) -> Result<RawCreature, RecordError> {
    let mut builder = CreatureBuilder::new(name, Side::Enemy);
    let [size, kind, subtype, alignment] =
        ["size", "type", "subtype", "alignment"].map(|key| keys.take_text(&[key]));
    builder.compose_subtitle(&size, &kind, &subtype, &alignment);
    let armor_class = keys.take_text(&["ac", "armor_class"]);
    let armor_note = keys.take_text(&["ac_class"]);
    // `ac_class` can be the whole line, or only what the AC is from.
    let has_whole_line = parse_number(&armor_note).is_ok();
    builder.apply_field(
        Field::ArmorClass,
        &if has_whole_line {
            armor_note
        } else {
            append_note(&armor_class, &armor_note)
        },
    )?;
    for (key, score) in ABILITY_KEYS
        .into_iter()
        .zip(keys.take_node(&["stats"]).list_elements())
    {
        let text = score.to_text();
        if !is_blank(&text) {
            let score = parse_number(&text)
                .map_err(|error| RecordError::from_invalid_number(key, &text, error))?;
            builder.set_score(key, score);
        }
    }
    for (field, field_keys) in TEXT_FIELDS {
        builder.apply_field(field, &keys.take_text(field_keys))?;
    }
    builder.apply_field(Field::Saves, &format_bonuses(keys.take_node(&["saves"])))?;
    builder.apply_field(
        Field::Skills,
        &format_bonuses(keys.take_node(&["skillsaves", "skills"])),
    )?;
    for (section, introduction_keys, list_key) in SECTIONS {
        builder.add_ability(section, "", &keys.take_text(introduction_keys));
        for ability in keys.take_list(&[list_key]) {
            builder.add_ability(section, &ability.name, &ability.text);
        }
    }
    let format_line = |line: NamedText| join_texts([line.name, line.text], ": ");
    let spell_list = join_texts(
        keys.take_list(&["spells"]).into_iter().map(format_line),
        "\n",
    );
    if !spell_list.is_empty() {
        builder.add_ability(Section::Traits, "Spellcasting", &spell_list);
    }
    for entry in keys.list_remaining() {
        builder.add_description(&entry.name, &entry.text);
    }
    Ok(builder.finish())
}

/// Formats `[{stealth: 4}]` as "Stealth +4".
fn format_bonuses(list: Node) -> String {
    let format_bonus = |bonus: NamedText| {
        let sign = if bonus.text.starts_with(|digit: char| digit.is_ascii_digit()) {
            "+"
        } else {
            ""
        };
        format!(
            "{} {sign}{}",
            capitalize_words(&bonus.name.replace('_', " ")),
            bonus.text
        )
    };
    let bonuses = list_named_texts(list)
        .into_iter()
        .filter(|bonus| !bonus.text.is_empty());
    join_texts(bonuses.map(format_bonus), ", ")
}
