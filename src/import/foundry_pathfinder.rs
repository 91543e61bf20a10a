//! Actors of Foundry's pf1 system.
//!
//! The system derives an actor's totals during play. Only some exports save them, and the fields
//! that the others keep are stale, so without a total AC no total is read.

use super::foundry_text::convert_description;
use super::json_records::RecordFormat;
use super::node::{Node, append_note, join_texts};
use super::pathfinder::fields::{add_description, add_special_ability, apply_line};
use super::raw_creature::RawCreature;
use super::record_error::RecordError;
use super::text::capitalize_words;
use crate::rules::{Ruleset, Side};

pub(super) const FOUNDRY_PATHFINDER_ACTORS: RecordFormat = RecordFormat {
    markers: &["\"savingThrows\""],
    name_path: "name",
    is_record: |actor| get_system(actor).has_any_child(&["attributes.savingThrows"]),
    parse_record: parse_actor,
};

/// Each label with the path of its total under `attributes`.
const TOTALS: [(&str, &str); 7] = [
    ("Init", "init.total"),
    ("Fort", "savingThrows.fort.total"),
    ("Ref", "savingThrows.ref.total"),
    ("Will", "savingThrows.will.total"),
    ("Base Atk", "bab.total"),
    ("CMB", "cmb.total"),
    ("CMD", "cmd.total"),
];
/// Each label with its key under `traits`.
const DEFENCES: [(&str, &str); 5] = [
    ("DR", "dr"),
    ("Immune", "di"),
    ("Immune", "ci"),
    ("Resist", "eres"),
    ("Weaknesses", "dv"),
];
const SIZES: [(&str, &str); 6] = [
    ("dim", "Diminutive"),
    ("sm", "Small"),
    ("med", "Medium"),
    ("lg", "Large"),
    ("grg", "Gargantuan"),
    ("col", "Colossal"),
];
const ABILITY_LABELS: [&str; 6] = ["Str", "Dex", "Con", "Int", "Wis", "Cha"];
const GEAR_TYPES: [&str; 5] = ["weapon", "equipment", "consumable", "loot", "container"];
/// Rules text that is longer is a chapter of a book, such as a class feature with its tables.
const MAX_ABILITY_BYTES: usize = 4 << 10;
const DERIVED_TOTALS_WARNING: &str = "Foundry did not save its totals, so its modifier comes from its base Dex and feats, \
                                      its hit points are the current ones, and it has no saves";

/// A label and its printed text.
type Line = (&'static str, String);

fn get_system(document: Node) -> Node {
    document.get_first_child(&["system", "data"])
}

fn list_items<'a>(actor: Node<'a>, item_types: &[&str]) -> impl Iterator<Item = Node<'a>> {
    let items = actor.get_child("items").list_elements();
    items.filter(|item| item_types.contains(&item.get_text("type").as_str()))
}

fn format_names<'a>(items: impl Iterator<Item = Node<'a>>) -> String {
    join_texts(items.map(|item| item.get_text("name")), ", ")
}

fn is_feat(item: &Node) -> bool {
    get_system(*item)
        .get_first_child(&["subType", "featType"])
        .to_text()
        == "feat"
}

fn parse_actor(actor: Node, rules: &Ruleset) -> Result<RawCreature, RecordError> {
    let system = get_system(actor);
    let side = if actor.get_text("type") == "character" {
        Side::Pc
    } else {
        Side::Enemy
    };
    let mut creature = RawCreature::new(actor.get_text("name"), side);
    let has_totals = system
        .find_number("attributes.ac.normal.total")
        .is_some_and(|total| total > 0);
    let mut lines = list_heading_lines(actor);
    if has_totals {
        lines.extend(list_total_lines(system));
    } else {
        creature.warnings.push(DERIVED_TOTALS_WARNING.into());
    }
    lines.extend(list_defence_lines(system)?);
    lines.extend(list_offense_lines(actor));
    for label in ABILITY_LABELS {
        let ability = system.get_child("abilities").get_child(label);
        let total = ability
            .find_number("total")
            .filter(|total| has_totals && *total > 0);
        lines.extend(
            total
                .or(ability.parse_number("value")?)
                .map(|score| (label, score.to_string())),
        );
    }
    lines.push((
        "Feats",
        format_names(list_items(actor, &["feat"]).filter(is_feat)),
    ));
    lines.push((
        "Languages",
        capitalize_words(&format_trait(system.get_child("traits.languages"))),
    ));
    lines.push(("Gear", format_names(list_items(actor, &GEAR_TYPES))));
    for (label, text) in lines.iter().filter(|(_, text)| !text.is_empty()) {
        apply_line(&mut creature, label, text, rules)?;
    }
    for feature in list_items(actor, &["feat"]).filter(|item| !is_feat(item)) {
        let name = feature.get_text("name");
        let text = convert_description(&get_system(feature).get_text("description.value"));
        add_special_ability(
            &mut creature,
            &name,
            if text.len() > MAX_ABILITY_BYTES {
                ""
            } else {
                &text
            },
        );
    }
    for path in ["details.biography.value", "details.notes.value"] {
        add_description(&mut creature, &convert_description(&system.get_text(path)));
    }
    Ok(creature)
}

fn list_heading_lines(actor: Node) -> Vec<Line> {
    let system = get_system(actor);
    let classes = list_items(actor, &["class"]).map(|class| {
        join_texts(
            [class.get_text("name"), get_system(class).get_text("level")],
            " ",
        )
    });
    let alignment = system
        .get_text("details.alignment")
        .replace("tn", "n")
        .to_uppercase();
    let size_slug = system
        .get_first_child(&["traits.size.base", "traits.size"])
        .to_text();
    let size = SIZES
        .iter()
        .find(|(slug, _)| *slug == size_slug)
        .map_or(capitalize_words(&size_slug), |(_, size)| (*size).into());
    let race = list_items(actor, &["race"]).next();
    let type_slug = race.map(|race| {
        get_system(race)
            .get_first_child(&["creatureType", "creatureTypes"])
            .to_text()
    });
    let creature_type = type_slug
        .unwrap_or_default()
        .replace("Beast", " beast")
        .replace("Humanoid", " humanoid");
    vec![
        (
            "CR",
            system
                .get_first_child(&["details.cr.total", "details.cr.base"])
                .to_text(),
        ),
        ("Class", join_texts(classes, "/")),
        ("Type", join_texts([alignment, size, creature_type], " ")),
    ]
}

fn list_total_lines(system: Node) -> Vec<Line> {
    let attributes = system.get_child("attributes");
    let format_armor_class = |(label, path)| {
        attributes
            .find_number(path)
            .map(|total| format!("{label}{total}"))
    };
    let armor_classes = [
        ("", "ac.normal.total"),
        ("touch ", "ac.touch.total"),
        ("flat-footed ", "ac.flatFooted.total"),
    ];
    let mut lines = vec![(
        "AC",
        join_texts(
            armor_classes.into_iter().filter_map(format_armor_class),
            ", ",
        ),
    )];
    for (label, path) in TOTALS {
        let total = attributes.get_child(path);
        lines.push((
            label,
            if label == "CMD" {
                total.to_text()
            } else {
                total.to_signed_text()
            },
        ));
    }
    lines
}

fn list_defence_lines(system: Node) -> Result<Vec<Line>, RecordError> {
    let maximum = system
        .parse_number("attributes.hp.max")?
        .filter(|points| *points > 0);
    let current = system
        .parse_number("attributes.hp.value")?
        .filter(|points| *points > 0);
    let mut hit_point_texts = Vec::from_iter(maximum.or(current).map(|points| points.to_string()));
    for (label, key) in [
        ("fast healing", "traits.fastHealing"),
        ("regeneration", "traits.regen"),
    ] {
        let text = system.get_text(key);
        if !text.is_empty() && !hit_point_texts.is_empty() {
            hit_point_texts.push(format!("{label} {text}"));
        }
    }
    let mut lines = vec![("hp", hit_point_texts.join("; "))];
    lines.extend(DEFENCES.map(|(label, key)| {
        (
            label,
            format_trait(system.get_child("traits").get_child(key)),
        )
    }));
    let spell_resistance = system
        .find_number("attributes.sr.formula")
        .filter(|value| *value > 0);
    lines.extend(spell_resistance.map(|value| ("SR", value.to_string())));
    Ok(lines)
}

/// Formats a trait that is text, a list, or `{value, custom}`.
fn format_trait(node: Node) -> String {
    if !node.is_mapping() {
        return node.to_text();
    }
    let format_value = |value: Node| {
        if !value.is_mapping() {
            return value.to_text();
        }
        let conjunction = if value.get_text("operator") == "false" {
            " and "
        } else {
            " or "
        };
        let types = join_texts(
            value.get_child("types").list_elements().map(Node::to_text),
            conjunction,
        );
        match node.key {
            "dr" if types.is_empty() => format!("{}/—", value.get_text("amount")),
            "dr" => format!(
                "{}/{}",
                value.get_text("amount"),
                types.replace("coldiron", "cold iron")
            ),
            _ => format!("{types} {}", value.get_text("amount")),
        }
    };
    let values = node.get_child("value").list_elements().map(format_value);
    let text = join_texts(
        values.chain([node.get_text("custom").replace(';', ",")]),
        ", ",
    );
    // The game calls the type "electricity".
    let text = join_texts(
        text.split(' ').map(|word| {
            word.replace("electricity", "electric")
                .replace("electric", "electricity")
        }),
        " ",
    );
    if node.key == "dv" && !text.is_empty() {
        format!("vulnerable to {text}")
    } else {
        text
    }
}

fn list_offense_lines(actor: Node) -> Vec<Line> {
    let format_speed = |speed: Node| {
        let feet = speed.find_number("base").filter(|feet| *feet > 0)?;
        let mode = if speed.key == "land" { "" } else { speed.key };
        Some(append_note(
            &join_texts([mode, &format!("{feet} ft.")], " "),
            &speed.get_text("maneuverability"),
        ))
    };
    let speeds = get_system(actor)
        .get_child("attributes.speed")
        .list_entries()
        .filter_map(format_speed);
    let mut melee_texts = Vec::new();
    let mut ranged_texts = Vec::new();
    for attack in list_items(actor, &["attack"]) {
        let system = get_system(attack);
        let action = system
            .get_child("actions")
            .list_elements()
            .next()
            .unwrap_or(system);
        // A converted stat block keeps its printed attack as a note. Otherwise the bonus is derived.
        let mut notes = action
            .get_child("attackNotes")
            .list_elements()
            .map(Node::to_text);
        let text = notes
            .find(|note| note.ends_with(')'))
            .unwrap_or_else(|| attack.get_text("name"));
        let is_ranged = action.get_text("actionType").starts_with(['r', 't']);
        if is_ranged {
            ranged_texts.push(text)
        } else {
            melee_texts.push(text)
        }
    }
    vec![
        ("Speed", join_texts(speeds, ", ")),
        ("Melee", melee_texts.join(", ")),
        ("Ranged", ranged_texts.join(", ")),
        ("Spells", format_names(list_items(actor, &["spell"]))),
    ]
}
