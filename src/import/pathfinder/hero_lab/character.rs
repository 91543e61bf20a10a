//! Parses one `character` element, by formatting its values as a stat block prints them.

use rustc_hash::FxHashSet;

use super::elements::{get_value, join_names, join_texts, list_items, resolve_references};
use super::spell_lists::list_spell_lists;
use super::weapons::{format_melee_line, format_ranged_line};
use crate::import::pathfinder::fields::{
    Field, add_description, add_special_ability, apply_field, apply_line, format_subtitle,
};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::xml::Element;
use crate::limits;
use crate::rules::{Ruleset, Side};

/// The attributes of `armorclass` that hold its parts, with the bonus type of each.
const ARMOR_CLASS_PARTS: [(&str, &str); 10] = [
    ("fromarmor", "armor"),
    ("fromdeflect", "deflection"),
    ("fromdexterity", "Dex"),
    ("fromdodge", "dodge"),
    ("fromnatural", "natural"),
    ("fromshield", "shield"),
    ("fromsize", "size"),
    ("fromwisdom", "Wis"),
    ("fromcharisma", "Cha"),
    ("frommisc", "other"),
];
/// The elements that hold `special` elements.
#[rustfmt::skip]
const SPECIAL_LISTS: [&str; 12] = [
    "senses", "auras", "health", "defensive", "immunities", "resistances", "weaknesses", "movement",
    "attack", "spelllike", "skillabilities", "otherspecials",
];
const ABILITY_TAGS: [&str; 3] = [" (Ex)", " (Su)", " (Sp)"];
/// Hero Lab quotes the whole rule of each ability, which can exceed the limit on a stat block.
const MAX_RULE_TEXT_BYTES: usize = limits::MAX_DETAILS_BYTES / 2;

/// A field and its printed value.
struct Line(Field, String);

pub(super) fn parse_character(
    character: &Element,
    side: Side,
    rules: &Ruleset,
) -> Result<RawCreature, RecordError> {
    // Hero Lab exports other games with the same signature.
    if get_value(character, &["armorclass"], "flatfooted").is_empty() {
        return Err(RecordError::NotPathfinderCharacter);
    }
    let mut creature = RawCreature::new(character.get_attribute("name"), side);
    apply_lines(&mut creature, list_introduction_lines(character), rules)?;
    apply_defense(&mut creature, character, rules)?;
    apply_offense(&mut creature, character, rules)?;
    for attribute in list_items(character, "attributes", "attribute") {
        let score = get_value(attribute, &["attrvalue"], "text");
        apply_line(&mut creature, attribute.get_attribute("name"), score, rules)?;
    }
    apply_lines(&mut creature, list_statistics_lines(character), rules)?;
    for info in list_items(character, "npc", "ecology").flat_map(|ecology| &ecology.children) {
        let label = info.get_attribute("name").trim_start_matches("Ecology - ");
        apply_line(&mut creature, label, info.text.trim(), rules)?;
    }
    add_special_abilities(&mut creature, character);
    for parent in ["npc", "personal"].map(|name| character.find_child(name)) {
        let text = parent.map_or("", |parent| parent.get_child_text("description"));
        add_description(&mut creature, &resolve_references(text));
    }
    Ok(creature)
}

fn apply_lines(
    creature: &mut RawCreature,
    lines: impl IntoIterator<Item = Line>,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    for Line(field, text) in lines {
        apply_field(creature, field, &resolve_references(&text), rules)?;
    }
    Ok(())
}

fn list_introduction_lines(character: &Element) -> [Line; 7] {
    let rating = get_value(character, &["challengerating"], "text").trim_start_matches("CR");
    let class_parts = [
        get_value(character, &["personal"], "gender"),
        get_value(character, &["race"], "name"),
        get_value(character, &["classes"], "summary"),
    ];
    let initiative = format_with_circumstances(character, "initiative", "total");
    [
        Line(Field::ChallengeRating, rating.into()),
        Line(
            Field::Experience,
            get_value(character, &["xpaward"], "value").into(),
        ),
        Line(Field::Class, class_parts.join(" ")),
        Line(Field::Subtitle, format_character_subtitle(character)),
        Line(Field::Initiative, initiative),
        Line(Field::Senses, join_specials(character, "senses")),
        Line(Field::Aura, join_specials(character, "auras")),
    ]
}

fn format_character_subtitle(character: &Element) -> String {
    let alignment = match get_value(character, &["alignment"], "name") {
        "True Neutral" => "N".into(),
        "No Alignment" => String::new(),
        name => name.replace(|character: char| !character.is_uppercase(), ""),
    };
    // The type that a template has replaced is listed too, and is not active.
    let types: Vec<&Element> = list_items(character, "types", "type").collect();
    let mut active_types = types
        .iter()
        .filter(|item| item.get_attribute("active") == "yes");
    let creature_type = active_types.next().or(types.first());
    format_subtitle(
        &alignment,
        get_value(character, &["size"], "name"),
        creature_type.map_or("", |item| item.get_attribute("name")),
        &join_names(character, "subtypes", "subtype").to_lowercase(),
    )
}

fn apply_defense(
    creature: &mut RawCreature,
    character: &Element,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    let mut lines = vec![Line(Field::ArmorClass, format_armor_class(character))];
    let hit_points = get_value(character, &["health"], "hitpoints");
    lines.push(Line(Field::HitPoints, hit_points.into()));
    let hit_dice = get_value(character, &["health"], "hitdice");
    let healing = join_specials(character, "health");
    lines.push(Line(Field::HitDice, join_texts([hit_dice, &healing], "; ")));
    for save in list_items(character, "saves", "save") {
        let Some(field) = Field::from_label(save.get_attribute("abbr")) else {
            continue;
        };
        let circumstances = get_value(save, &["situationalmodifiers"], "text");
        lines.push(Line(
            field,
            append_note(save.get_attribute("save"), circumstances),
        ));
    }
    let path = ["saves", "allsaves", "situationalmodifiers"];
    lines.push(Line(
        Field::SaveNotes,
        get_value(character, &path, "text").into(),
    ));
    for (field, list_name) in [
        (Field::DefensiveAbilities, "defensive"),
        (Field::DamageReduction, "damagereduction"),
        (Field::Immunities, "immunities"),
        (Field::Resistances, "resistances"),
        (Field::Weaknesses, "weaknesses"),
    ] {
        lines.push(Line(field, join_specials(character, list_name)));
    }
    apply_lines(creature, lines, rules)
}

fn format_armor_class(character: &Element) -> String {
    let get_number = |attribute| get_value(character, &["armorclass"], attribute);
    let parts = ARMOR_CLASS_PARTS.map(|(attribute, bonus_type)| match get_number(attribute) {
        "" | "0" | "+0" => String::new(),
        value => format!("{value} {bonus_type}"),
    });
    let circumstances = get_value(character, &["armorclass", "situationalmodifiers"], "text");
    format!(
        "{}, touch {}, flat-footed {} ({}); {circumstances}",
        get_number("ac"),
        get_number("touch"),
        get_number("flatfooted"),
        join_texts(parts, ", ")
    )
}

fn apply_offense(
    creature: &mut RawCreature,
    character: &Element,
    rules: &Ruleset,
) -> Result<(), RecordError> {
    let format_distance = |path: &[&str]| match get_value(character, path, "value") {
        "" => String::new(),
        feet => format!("{feet} ft."),
    };
    let speeds = [
        format_distance(&["movement", "speed"]),
        join_specials(character, "movement"),
    ];
    let lines = [
        Line(Field::Speed, join_texts(speeds, ", ")),
        Line(Field::Melee, format_melee_line(character)),
        Line(Field::Ranged, format_ranged_line(character)),
        Line(Field::Space, format_distance(&["size", "space"])),
        Line(Field::Reach, format_distance(&["size", "reach"])),
        Line(Field::SpecialAttacks, join_specials(character, "attack")),
        Line(Field::SpellList, join_specials(character, "spelllike")),
    ];
    apply_lines(creature, lines, rules)?;
    for list in list_spell_lists(character) {
        apply_line(creature, &list.label, &list.text, rules)?;
    }
    for info in list_items(character, "npc", "tactics").flat_map(|tactics| &tactics.children) {
        let label = info.get_attribute("name").trim_start_matches("Tactics - ");
        apply_line(creature, label, info.text.trim(), rules)?;
    }
    Ok(())
}

fn list_statistics_lines(character: &Element) -> [Line; 10] {
    let get_text = |name, attribute| get_value(character, &[name], attribute).into();
    let gear = ["magicitems", "gear"].map(|list_name| join_names(character, list_name, "item"));
    [
        Line(Field::BaseAttack, get_text("attack", "baseattack")),
        Line(Field::ManeuverBonus, get_text("maneuvers", "cmb")),
        Line(
            Field::ManeuverDefense,
            format_with_circumstances(character, "maneuvers", "cmd"),
        ),
        Line(Field::Feats, format_feats(character)),
        Line(Field::Traits, join_names(character, "traits", "trait")),
        Line(Field::Skills, format_skills(character)),
        Line(
            Field::RacialModifiers,
            join_specials(character, "skillabilities"),
        ),
        Line(
            Field::Languages,
            join_names(character, "languages", "language"),
        ),
        Line(
            Field::SpecialQualities,
            join_specials(character, "otherspecials"),
        ),
        Line(Field::Gear, join_texts(gear, ", ")),
    ]
}

/// Omits the proficiencies, as a stat block does.
fn format_feats(character: &Element) -> String {
    let feats = list_items(character, "feats", "feat");
    let listed_feats = feats.filter(|feat| feat.get_attribute("profgroup") != "yes");
    join_texts(listed_feats.map(|feat| feat.get_attribute("name")), ", ")
}

/// Formats Perception and the skills that have ranks, as a stat block lists them.
fn format_skills(character: &Element) -> String {
    let format_skill = |skill: &Element| {
        let name = skill.get_attribute("name");
        let bonus: i32 = skill.get_attribute("value").parse().ok()?;
        let is_listed = skill.get_attribute("ranks") != "0" || name == "Perception";
        let circumstances = get_value(skill, &["situationalmodifiers"], "text");
        is_listed.then(|| append_note(&format!("{name} {bonus:+}"), circumstances))
    };
    let skills = list_items(character, "skills", "skill");
    join_texts(skills.filter_map(format_skill), ", ")
}

fn format_with_circumstances(character: &Element, name: &str, attribute: &str) -> String {
    let circumstances = get_value(character, &[name, "situationalmodifiers"], "text");
    append_note(get_value(character, &[name], attribute), circumstances)
}

fn append_note(value: &str, note: &str) -> String {
    match note {
        "" => value.into(),
        _ => format!("{value} ({note})"),
    }
}

fn join_specials(character: &Element, list_name: &str) -> String {
    let specials = list_items(character, list_name, "special");
    join_texts(specials.map(get_printed_name), ", ")
}

/// Returns the short name of `special`, unless only its full name has its uses.
fn get_printed_name(special: &Element) -> &str {
    let name = special.get_attribute("name");
    let short_name = special.get_attribute("shortname");
    if !short_name.is_empty() && (short_name.contains("/day") || !name.contains("/day")) {
        return short_name;
    }
    if let Some(reduction) = name.strip_prefix("Damage Reduction (") {
        return reduction.trim_end_matches(')');
    }
    let without_tag = ABILITY_TAGS.iter().find_map(|tag| name.strip_suffix(tag));
    without_tag.unwrap_or(name)
}

fn add_special_abilities(creature: &mut RawCreature, character: &Element) {
    let mut names = FxHashSet::default();
    let mut text_bytes = 0;
    let lists = SPECIAL_LISTS.iter();
    for special in lists.flat_map(|list_name| list_items(character, list_name, "special")) {
        let name = special.get_attribute("name");
        let text = special.get_child_text("description");
        if text.is_empty() || !names.insert(name) {
            continue;
        }
        text_bytes += text.len();
        if text_bytes > MAX_RULE_TEXT_BYTES {
            let warning = "the rules of its abilities are too long, so the last are left out";
            creature.warnings.push(warning.into());
            return;
        }
        add_special_ability(creature, name, &resolve_references(text));
    }
}
