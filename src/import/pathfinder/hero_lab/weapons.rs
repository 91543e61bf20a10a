//! Formats a character's weapons as the Melee and Ranged lines of a stat block.

use super::elements::{get_value, join_texts, list_items};
use crate::import::xml::Element;

pub(super) fn format_melee_line(character: &Element) -> String {
    let weapons = list_items(character, "melee", "weapon");
    let attacks = weapons.map(|weapon| format_attack(weapon, weapon.get_attribute("attack")));
    join_texts(attacks, " or ")
}

/// Includes the melee weapons that can be thrown.
pub(super) fn format_ranged_line(character: &Element) -> String {
    let ranged_weapons = list_items(character, "ranged", "weapon");
    let ranged_attacks =
        ranged_weapons.map(|weapon| format_attack(weapon, weapon.get_attribute("attack")));
    let thrown_attacks = list_items(character, "melee", "weapon")
        .map(|weapon| format_attack(weapon, get_value(weapon, &["rangedattack"], "attack")));
    join_texts(ranged_attacks.chain(thrown_attacks), " or ")
}

/// Returns an empty text if `bonuses` is empty.
fn format_attack(weapon: &Element, bonuses: &str) -> String {
    if bonuses.is_empty() {
        return String::new();
    }
    let mut name = weapon.get_attribute("name");
    // A natural weapon has no quantity, and its name ends with that of the race: "Bite (Shark)".
    if weapon.get_attribute("quantity").is_empty() {
        name = name.split(" (").next().unwrap_or(name);
    }
    let damage = weapon.get_attribute("damage");
    if damage.is_empty() {
        return format!("{name} {bonuses}");
    }
    let critical_parts = weapon.get_attribute("crit").split('/');
    let printed_parts = critical_parts.filter(|part| !["20", "x2", "×2"].contains(part));
    let (main_damage, further_damage) =
        damage.split_at(damage.find(" plus ").unwrap_or(damage.len()));
    let main_damage = join_texts([main_damage].into_iter().chain(printed_parts), "/");
    format!("{name} {bonuses} ({main_damage}{further_damage})")
}
