//! The numbers of an actor. An NPC stores its totals; those of a PC are derived at run time.

use super::items::{add_actions, add_strikes, format_inventory, list_items};
use super::slugs::{format_slug, format_slugs, get_system};
use super::spells::add_spells;
use crate::import::foundry_text::convert_description;
use crate::import::json_records::RecordFormat;
use crate::import::node::{Node, append_note, join_texts};
use crate::import::pathfinder2e::fields::{ATTRIBUTE_KEYS, CreatureBuilder, Field, Section};
use crate::import::raw_creature::RawCreature;
use crate::import::record_error::RecordError;
use crate::import::text::{capitalize_words, format_excerpt};
use crate::rules::{Ruleset, Side};

pub(in crate::import) const FOUNDRY_ACTORS: RecordFormat = RecordFormat {
    markers: &[
        "\"fortitude\"",
        "\"keyability\"",
        "\"master\"",
        "\"boosts\"",
    ],
    name_path: "name",
    is_record: is_actor,
    parse_record: parse_actor,
};

const SIZES: [(&str, &str); 4] = [
    ("sm", "small"),
    ("med", "medium"),
    ("lg", "large"),
    ("grg", "gargantuan"),
];
const SAVES: [&str; 3] = ["fortitude", "reflex", "will"];
/// The label of each list of defences, with its path today and before version 4.7 of the system.
const DEFENCE_LISTS: [(&str, [&str; 2]); 3] = [
    ("Immunities", ["attributes.immunities", "traits.di.value"]),
    ("Weaknesses", ["attributes.weaknesses", "traits.dv"]),
    ("Resistances", ["attributes.resistances", "traits.dr"]),
];
/// The section, the label and the key under `details` of each description.
const DESCRIPTIONS: [(Section, &str, &str); 7] = [
    (Section::General, "Description", "description"),
    (Section::General, "Disable", "disable"),
    (Section::Offense, "Routine", "routine"),
    (Section::Offense, "Reset", "reset"),
    (Section::Description, "", "blurb"),
    (Section::Description, "", "publicNotes"),
    (Section::Description, "GM notes", "privateNotes"),
];
const CURRENT_HIT_POINTS_WARNING: &str =
    "its hit points are the current ones, because Foundry does not save the maximum";

fn is_actor(actor: Node) -> bool {
    get_system(actor).has_any_child(&[
        "saves.fortitude",
        "details.keyability",
        "build.attributes",
        "master",
    ])
}

fn parse_actor(actor: Node, rules: &Ruleset) -> Result<RawCreature, RecordError> {
    let system = get_system(actor);
    let side = match actor.get_text("type").as_str() {
        "character" => Side::Pc,
        "familiar" => Side::Ally,
        _ if system.get_text("details.alliance") == "party" => Side::Ally,
        _ => Side::Enemy,
    };
    let mut builder = CreatureBuilder::new(&actor.get_text("name"), side, rules);
    builder.apply_field(Field::Level, &system.get_text("details.level.value"))?;
    builder.apply_field(Field::Traits, &format_traits(system))?;
    let source = system.get_first_child(&["details.publication.title", "details.source.value"]);
    builder.apply_field(Field::Source, &source.to_text())?;
    add_statistics(&mut builder, actor)?;
    builder.apply_field(Field::Items, &format_inventory(actor))?;
    add_actions(&mut builder, actor, Section::General);
    add_defences(&mut builder, actor)?;
    add_actions(&mut builder, actor, Section::Defense);
    builder.apply_field(
        Field::Speed,
        &format_speed(system.get_child("attributes.speed")),
    )?;
    add_strikes(&mut builder, actor)?;
    add_spells(&mut builder, actor);
    add_actions(&mut builder, actor, Section::Offense);
    for (section, label, key) in DESCRIPTIONS {
        builder.add_note(
            section,
            label,
            &convert_description(&system.get_child("details").get_text(key)),
        );
    }
    let adjustment = format_excerpt(&system.get_text("attributes.adjustment"));
    if !adjustment.is_empty() {
        let warning = format!(
            "its numbers lack the {adjustment} adjustment, which Foundry applies during play"
        );
        builder.creature.warnings.push(warning);
    }
    Ok(builder.creature)
}

fn format_traits(system: Node) -> String {
    let traits = system.get_child("traits");
    let rarity = traits.get_text("rarity").replace("value ", "");
    let size_slug = traits.get_text("size.value");
    let size = SIZES
        .iter()
        .find(|(slug, _)| *slug == size_slug)
        .map_or(size_slug.as_str(), |(_, size)| size);
    let names = format_slugs(traits.get_first_child(&["value", "traits.value"]));
    let rarity = if rarity == "common" { "" } else { &rarity };
    capitalize_words(&join_texts([rarity, size, &names], ", "))
}

fn add_statistics(builder: &mut CreatureBuilder, actor: Node) -> Result<(), RecordError> {
    let system = get_system(actor);
    let perception = system
        .get_first_child(&["perception.mod", "attributes.perception.value"])
        .to_signed_text();
    let stealth = system.get_child("attributes.stealth");
    let stealth_note = convert_description(&stealth.get_text("details"));
    if system.get_text("details.isComplex") == "true" && stealth.has_any_child(&["value"]) {
        builder.apply_field(
            Field::Stealth,
            &format!("{} {stealth_note}", stealth.get_text("value")),
        )?;
    } else if let Some(bonus) = stealth.find_number("value") {
        builder.add_note(
            Section::General,
            "Stealth",
            &format!("DC {} {stealth_note}", 10 + bonus),
        );
    } else if !perception.is_empty() {
        builder.apply_field(
            Field::Perception,
            &format!("{perception}; {}", format_senses(system)),
        )?;
    }
    let languages = system.get_first_child(&["details.languages", "traits.languages"]);
    let language_names = capitalize_words(&format_slugs(languages.get_child("value")));
    let language_note = languages.get_first_child(&["details", "custom"]).to_text();
    builder.apply_field(
        Field::Languages,
        &join_texts([language_names, language_note], "; "),
    )?;
    builder.apply_field(Field::Skills, &format_skills(actor))?;
    let format_attribute = |key| {
        format!(
            "{key} {}",
            system.get_child("abilities").get_child(key).get_text("mod")
        )
    };
    builder.apply_field(
        Field::Attributes,
        &join_texts(ATTRIBUTE_KEYS.map(format_attribute), ", "),
    )?;

    // The GM can have an actor roll a skill for initiative.
    let statistic = format_slug(&system.get_text("initiative.statistic"));
    let mut skills = builder.creature.details.skills.iter();
    if let Some(skill) = skills.find(|skill| skill.name.eq_ignore_ascii_case(&statistic)) {
        builder.creature.initiative_totals = vec![skill.bonus];
    }
    Ok(())
}

fn format_senses(system: Node) -> String {
    let format_sense = |sense: Node| {
        let name = append_note(
            &format_slug(&sense.get_text("type")),
            &sense.get_text("acuity"),
        );
        join_texts([name, format_distance(sense, "range")], " ")
    };
    let senses = system
        .get_child("perception.senses")
        .list_elements()
        .map(format_sense);
    let note = system
        .get_first_child(&["perception.details", "traits.senses.value"])
        .to_text();
    join_texts(senses.chain([note]), ", ")
}

fn format_distance(node: Node, path: &str) -> String {
    node.find_number(path)
        .map(|feet| format!("{feet} feet"))
        .unwrap_or_default()
}

fn format_skills(actor: Node) -> String {
    let mut texts = Vec::new();
    for skill in get_system(actor).get_child("skills").list_entries() {
        let format_special = |special: Node| {
            format!(
                "{} {}",
                special.get_child("base").to_signed_text(),
                special.get_text("label")
            )
        };
        let specials = skill
            .get_child("special")
            .list_elements()
            .map(format_special);
        let note = join_texts(specials.chain([skill.get_text("note")]), ", ");
        if let Some(bonus) = skill.find_number("base") {
            texts.push(append_note(&format!("{} {bonus:+}", skill.key), &note));
        }
    }
    // A PC's Lore has a rank, and a bonus of 0 in place of its total.
    let is_npc = actor.get_text("type") == "npc";
    for lore in list_items(actor, "lore").filter(|_| is_npc) {
        if let Some(bonus) = get_system(lore).find_number("mod.value") {
            texts.push(format!("{} {bonus:+}", lore.get_text("name")));
        }
    }
    texts.join(", ")
}

fn add_defences(builder: &mut CreatureBuilder, actor: Node) -> Result<(), RecordError> {
    let system = get_system(actor);
    let attributes = system.get_child("attributes");
    // A hazard that cannot be damaged has zeros.
    if let Some(armor_class) = attributes
        .parse_number("ac.value")?
        .filter(|value| *value > 0)
    {
        builder.apply_field(
            Field::ArmorClass,
            &format!("{armor_class}, {}", attributes.get_text("ac.details")),
        )?;
        let format_save = |name| {
            let save = system.get_child("saves").get_child(name);
            let bonus = save.find_number("value")?;
            Some(format!("{name} {bonus:+} {}", save.get_text("saveDetail")))
        };
        let saves = SAVES
            .into_iter()
            .filter_map(format_save)
            .chain([attributes.get_text("allSaves.value")]);
        builder.apply_field(Field::Saves, &join_texts(saves, "; "))?;
    }
    let maximum = attributes
        .parse_number("hp.max")?
        .filter(|value| *value > 0);
    if let Some(hit_points) = maximum.or(attributes
        .parse_number("hp.value")?
        .filter(|value| *value > 0))
    {
        builder.apply_field(
            Field::HitPoints,
            &format!(
                "{hit_points}, {}",
                convert_description(&attributes.get_text("hp.details"))
            ),
        )?;
        if maximum.is_none() {
            builder
                .creature
                .warnings
                .push(CURRENT_HIT_POINTS_WARNING.into());
        }
    }
    let hardness = attributes
        .find_number("hardness.value")
        .or(attributes.find_number("hardness"));
    if let Some(hardness) = hardness.filter(|value| *value > 0) {
        builder.apply_field(Field::Defences, &format!("Hardness {hardness}"))?;
    }
    for (label, paths) in DEFENCE_LISTS {
        let items = system
            .get_first_child(&paths)
            .list_elements()
            .map(format_defence);
        builder.apply_field(
            Field::Defences,
            &format!("{label} {}", join_texts(items, ", ")),
        )?;
    }
    Ok(())
}

fn format_defence(defence: Node) -> String {
    if !defence.is_mapping() {
        return format_slug(&defence.to_text());
    }
    let notes = [("except", "exceptions"), ("double vs.", "doubleVs")].map(|(prefix, key)| {
        let names = format_slugs(defence.get_child(key));
        if names.is_empty() {
            names
        } else {
            format!("{prefix} {}", names.trim_start_matches("except "))
        }
    });
    let text = join_texts(
        [
            format_slug(&defence.get_text("type")),
            defence.get_text("value"),
        ],
        " ",
    );
    append_note(&text, &join_texts(notes, "; "))
}

fn format_speed(speed: Node) -> String {
    let land_speed = if speed.find_number("value") == Some(0) {
        String::new()
    } else {
        format_distance(speed, "value")
    };
    let format_other = |other: Node| {
        format!(
            "{} {}",
            other.get_text("type"),
            format_distance(other, "value")
        )
    };
    let other_speeds = speed
        .get_child("otherSpeeds")
        .list_elements()
        .map(format_other);
    let speeds = join_texts([land_speed].into_iter().chain(other_speeds), ", ");
    join_texts([speeds, speed.get_text("details")], "; ")
}
