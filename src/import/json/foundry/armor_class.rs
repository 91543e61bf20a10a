//! Derives an actor's AC from its method of calculation and the armour that it wears.

use super::roll_data::{RollData, get_system};
use crate::import::node::{Node, join_texts};

const UNARMORED_BASE: i32 = 10;
/// The base of Mage Armor and of Draconic Resilience.
const MAGICAL_BASE: i32 = 13;
const ARMOR_KINDS: [&str; 4] = ["light", "medium", "heavy", "natural"];

/// Formats the AC as printed, such as "15 (leather armor, shield)". Returns `None` if the actor
/// uses a method that is unknown.
pub(super) fn format_armor_class(data: &RollData) -> Option<String> {
    let settings = data.system.get_child("attributes.ac");
    let flat_value = settings
        .get_child("flat")
        .or(settings.get_child("value"))
        .to_integer();
    let methods = settings.get_child("calc").or(settings.get_child("calcs"));
    if let Some(value @ 1..) = settings.get_child("override").to_integer() {
        return Some(value.to_string());
    }
    if !methods.is_present() || methods.has_element("flat") {
        return flat_value.map(|value| value.to_string());
    }
    let armor = find_equipment(data, &ARMOR_KINDS);
    let shield = find_equipment(data, &["shield"]);
    let calculate_base = |method: Node| {
        let dexterity = data.get_modifier("dex");
        Some(match method.as_str() {
            "natural" => flat_value?,
            "default" | "armored" if armor.is_present() => {
                calculate_armored_base(armor, dexterity)?
            }
            "default" | "armored" | "unarmored" => UNARMORED_BASE + dexterity,
            "mage" | "draconic" => MAGICAL_BASE + dexterity,
            "unarmoredMonk" => UNARMORED_BASE + dexterity + data.get_modifier("wis"),
            "unarmoredBarb" => UNARMORED_BASE + dexterity + data.get_modifier("con"),
            "unarmoredBard" => UNARMORED_BASE + dexterity + data.get_modifier("cha"),
            "custom" => data
                .evaluate_constant(settings.get_child("formula"), 0)
                .filter(|&value| value > 0)?,
            _ => return None,
        })
    };
    let bases: Option<Vec<i32>> = methods.list_elements().map(calculate_base).collect();
    let value = bases?.into_iter().max()? + get_armor_value(shield).unwrap_or(0);
    let names = [armor, shield].map(|item| item.get_child("name").as_str().to_lowercase());
    match join_texts(names, ", ").as_str() {
        "" => Some(value.to_string()),
        names => Some(format!("{value} ({names})")),
    }
}

/// Finds the first equipped item of one of `kinds`.
fn find_equipment<'a>(data: &RollData<'a>, kinds: &[&str]) -> Node<'a> {
    let mut items = data.actor.get_child("items").list_elements();
    let item = items.find(|item| {
        item.get_child("type").as_str() == "equipment"
            && get_system(*item).get_child("equipped").is_true()
            && kinds.contains(&get_armor_kind(*item))
    });
    item.unwrap_or_default()
}

fn get_armor_kind(item: Node<'_>) -> &str {
    let system = get_system(item);
    system
        .get_child("type.value")
        .or(system.get_child("armor.type"))
        .as_str()
}

fn get_armor_value(item: Node) -> Option<i32> {
    let armor = get_system(item).get_child("armor");
    Some(
        armor.get_child("value").to_integer()?
            + armor.get_child("magicalBonus").to_integer().unwrap_or(0),
    )
}

fn calculate_armored_base(armor: Node, dexterity: i32) -> Option<i32> {
    let max_dexterity = get_system(armor).get_child("armor.dex").to_integer();
    let dexterity = match get_armor_kind(armor) {
        "heavy" => 0,
        _ => dexterity.min(max_dexterity.unwrap_or(dexterity)),
    };
    Some(get_armor_value(armor)? + dexterity)
}
