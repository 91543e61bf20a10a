//! Converts an actor's items to traits, actions, spell lists and gear.

use std::collections::BTreeMap;

use super::activity::{Activity, Grip};
use super::enrichers::convert_description;
use super::roll_data::{RollData, get_system};
use crate::import::fifth_edition::fields::{
    CreatureBuilder, Field, Section, has_attack_roll, is_spell_list,
};
use crate::import::json::monster_fields::{append_new_note, format_recharge};
use crate::import::node::{Node, join_texts};
use crate::import::record_error::RecordError;
use crate::import::text::format_ordinal;

const GEAR_TYPES: [&str; 6] = [
    "equipment",
    "consumable",
    "tool",
    "loot",
    "container",
    "backpack",
];
const SECRET_OPENER: &str = "<section class=\"secret\"";
const SECRET_CLOSER: &str = "</section>";

pub(super) fn add_items(builder: &mut CreatureBuilder, data: &RollData) -> Result<(), RecordError> {
    let items = data.actor.get_child("items").list_elements();
    let mut has_spell_list = false;
    let mut gear_names = Vec::new();
    let is_legendary_item = |item: Node| {
        Section::from_heading(item.get_child("name").as_str()) == Some(Section::LegendaryActions)
    };
    if let Some(uses @ 1..) = data.find_value("resources.legact.max")
        && !items.clone().any(is_legendary_item)
    {
        builder.add_legendary_uses(&uses.to_string());
    }
    // An introduction precedes the abilities of its section.
    let (introductions, other_items): (Vec<_>, Vec<_>) =
        items.partition(|item| Section::from_heading(item.get_child("name").as_str()).is_some());
    for item in introductions.into_iter().chain(other_items) {
        match item.get_child("type").as_str() {
            "weapon" | "feat" => {
                has_spell_list |= add_feature(builder, data, item).lines().any(is_spell_list)
            }
            item_type if GEAR_TYPES.contains(&item_type) => {
                gear_names.push(item.get_child("name").to_scalar_text())
            }
            _ => {}
        }
    }
    if !has_spell_list {
        add_spells(builder, data);
    }
    builder.apply_field(Field::Gear, &join_texts(gear_names, ", "))
}

/// Adds `item` as an ability, and returns its text.
fn add_feature(builder: &mut CreatureBuilder, data: &RollData, item: Node) -> String {
    let activities = Activity::list_all(data, item);
    let html = get_system(item).get_child("description.value").as_str();
    let mut text = convert_description(find_rules_text(html), &activities);
    if !has_attack_roll(&text)
        && let Some(line) = activities
            .iter()
            .find(|activity| activity.is_attack())
            .and_then(format_attack)
    {
        text = format!("{line}\n{text}");
    }
    let name = item.get_child("name").as_str();
    if let Some(section) = Section::from_heading(name) {
        builder.add_ability(section, "", &text);
    } else if let Some(activity) = activities.first() {
        let activation = activity.settings.get_child("activation");
        let section = find_section(activation.get_child("type").as_str(), item);
        let mut label = append_new_note(name, &format_uses(activity));
        let cost = activation
            .get_child("value")
            .or(activation.get_child("cost"))
            .to_integer();
        if let (Section::LegendaryActions, Some(cost @ 2..)) = (section, cost) {
            label = append_new_note(&label, &format!("Costs {cost} Actions"));
        }
        builder.add_ability(section, &label, &text);
    }
    text
}

/// Older monsters have their rules in a secret section, and then a paraphrase for the players.
fn find_rules_text(html: &str) -> &str {
    match html.split_once(SECRET_CLOSER) {
        Some((secret_html, _)) if html.starts_with(SECRET_OPENER) => secret_html,
        _ => html,
    }
}

fn format_attack(activity: &Activity) -> Option<String> {
    let mut line = format!("{}.", activity.format_attack_line()?);
    let damage = activity.format_damage(Grip::OneHanded)?;
    if damage.is_empty() {
        return Some(line);
    }
    line += &format!(" Hit: {damage} damage");
    if let Some(damage) = activity
        .format_damage(Grip::TwoHanded)
        .filter(|_| activity.is_versatile())
    {
        line += &format!(", or {damage} damage if used with two hands");
    }
    Some(line + ".")
}

fn find_section(activation_type: &str, item: Node) -> Section {
    match activation_type {
        _ if get_system(item)
            .get_child("properties")
            .has_element("trait") =>
        {
            Section::Traits
        }
        "action" => Section::Actions,
        "bonus" => Section::BonusActions,
        "legendary" => Section::LegendaryActions,
        "mythic" => Section::MythicActions,
        "lair" => Section::LairActions,
        _ if activation_type.starts_with("reaction") => Section::Reactions,
        _ if item.get_child("type").as_str() == "weapon" => Section::Actions,
        _ => Section::Traits,
    }
}

/// Formats the limit on the item of `activity`, such as "3/Day"; empty if it has none.
fn format_uses(activity: &Activity) -> String {
    let data = activity.data;
    if activity
        .item
        .get_child("name")
        .as_str()
        .starts_with("Legendary Resistance")
        && let Some(count @ 1..) = data.find_value("resources.legres.max")
    {
        return format!("{count}/Day");
    }
    let system = get_system(activity.item);
    if let Some(min_face) = system.get_child("recharge.value").to_integer() {
        return format_recharge(min_face);
    }
    let own_uses = activity.settings.get_child("uses");
    let is_cast = activity.settings.get_child("type").as_str() == "cast";
    let uses = if system.get_child("uses.max").to_scalar_text().is_empty() && !is_cast {
        own_uses
    } else {
        system.get_child("uses")
    };
    let recovery = uses.get_child("recovery").get_first_element();
    let count = data
        .evaluate_constant(uses.get_child("max"), 0)
        .filter(|&count| count > 0);
    match (
        recovery
            .get_child("period")
            .or(uses.get_child("per"))
            .as_str(),
        count,
    ) {
        ("recharge", _) => recovery
            .get_child("formula")
            .to_integer()
            .map(format_recharge)
            .unwrap_or_default(),
        ("day" | "dawn" | "dusk", Some(count)) => format!("{count}/Day"),
        ("lr", Some(count)) => format!("{count}/Long Rest"),
        ("sr", Some(count)) => format!("{count}/Short Rest"),
        _ => String::new(),
    }
}

/// Lists the spells by level. The file has the slots that remain, and the maximum only if it is set.
fn add_spells(builder: &mut CreatureBuilder, data: &RollData) {
    let mut names_by_level: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for item in data.actor.get_child("items").list_elements() {
        let is_cached = item.get_child("flags.dnd5e.cachedFor").is_present();
        if item.get_child("type").as_str() == "spell" && !is_cached {
            let level = get_system(item)
                .get_child("level")
                .to_scalar_text()
                .parse()
                .unwrap_or(0);
            names_by_level
                .entry(level)
                .or_default()
                .push(item.get_child("name").to_scalar_text());
        }
    }
    let lines = names_by_level.into_iter().map(|(level, names)| {
        let slots = data.system.get_child(&format!("spells.spell{level}"));
        let heading = match (
            level,
            slots
                .get_child("override")
                .or(slots.get_child("max"))
                .to_integer(),
        ) {
            (0, _) => "Cantrips".into(),
            (_, Some(count @ 1..)) => format!("{} level ({count} slots)", format_ordinal(level)),
            _ => format!("{} level", format_ordinal(level)),
        };
        format!("{heading}: {}", names.join(", "))
    });
    let text = join_texts(lines, "\n");
    if !text.is_empty() {
        builder.add_ability(Section::Traits, "Spells", &text);
    }
}
