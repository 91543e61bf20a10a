//! The items of an actor that are its Strikes, abilities and equipment.

use rustc_hash::FxHashMap;

use super::slugs::{format_slug, format_slugs, get_system};
use crate::import::foundry_text::convert_description;
use crate::import::node::{Node, append_note, join_texts};
use crate::import::pathfinder2e::fields::{ACTION_SYMBOLS, CreatureBuilder, Field, Section};
use crate::import::record_error::RecordError;
use crate::import::text::normalize_keyword;
use crate::limits;

const INVENTORY_TYPES: [&str; 8] = [
    "weapon",
    "armor",
    "shield",
    "equipment",
    "consumable",
    "ammo",
    "treasure",
    "backpack",
];
/// The types of item that a stat block only names, each with its label.
const NAMED_TYPES: [(&str, &str); 7] = [
    ("ancestry", "Ancestry"),
    ("heritage", "Heritage"),
    ("background", "Background"),
    ("class", "Class"),
    ("feat", "Feats"),
    ("effect", "Effects"),
    ("condition", "Conditions"),
];

pub(super) fn list_items<'a>(actor: Node<'a>, item_type: &str) -> impl Iterator<Item = Node<'a>> {
    let items = actor.get_child("items").list_elements();
    items.filter(move |item| item.get_text("type") == item_type)
}

pub(super) fn format_inventory(actor: Node) -> String {
    let format_item = |item: Node| match get_system(item).find_number("quantity") {
        Some(quantity) if quantity > 1 => format!("{} ({quantity})", item.get_text("name")),
        _ => item.get_text("name"),
    };
    let items = INVENTORY_TYPES
        .iter()
        .flat_map(|item_type| list_items(actor, item_type));
    join_texts(items.map(format_item), ", ")
}

/// Adds the abilities that belong in `section`.
pub(super) fn add_actions(builder: &mut CreatureBuilder, actor: Node, section: Section) {
    if section == Section::General {
        for (item_type, label) in NAMED_TYPES {
            let names: Vec<String> = list_items(actor, item_type)
                .map(|item| item.get_text("name"))
                .collect();
            for name in &names {
                builder.detect_trait(name);
            }
            builder.add_note(section, label, &names.join(", "));
        }
    }
    for action in list_items(actor, "action") {
        let system = get_system(action);
        let action_section = match system
            .get_first_child(&["category", "actionCategory.value"])
            .to_text()
            .as_str()
        {
            "interaction" => Section::General,
            "defensive" => Section::Defense,
            _ => Section::Offense,
        };
        if action_section == section {
            let heading = append_note(
                get_action_symbol(system),
                &format_slugs(system.get_child("traits.value")),
            );
            let text = format!(
                "{heading} {}",
                convert_description(&system.get_text("description.value"))
            );
            builder.add_ability(section, &action.get_text("name"), &text);
        }
    }
}

fn get_action_symbol(system: Node) -> &'static str {
    match system.get_text("actionType.value").as_str() {
        "reaction" => "[reaction]",
        "free" => "[free-action]",
        "action" => {
            let action_count = system.find_number("actions.value");
            let symbol = (1..)
                .zip(ACTION_SYMBOLS)
                .find(|(count, _)| action_count == Some(*count));
            symbol.map_or("", |(_, symbol)| symbol)
        }
        _ => "",
    }
}

pub(super) fn add_strikes(builder: &mut CreatureBuilder, actor: Node) -> Result<(), RecordError> {
    // A Strike names its effects by the slugs of the actor's abilities.
    let mut ability_names = FxHashMap::default();
    for action in list_items(actor, "action") {
        ability_names.insert(
            normalize_keyword(&get_system(action).get_text("slug")),
            action.get_text("name"),
        );
    }
    for strike in list_items(actor, "melee") {
        let system = get_system(strike);
        let format_effect = |effect: Node| {
            let slug = effect.to_text();
            let name = ability_names
                .get(&normalize_keyword(&slug))
                .filter(|name| name.len() <= limits::MAX_NAME_CHARS);
            name.cloned().unwrap_or_else(|| format_slug(&slug))
        };
        let rolls = system.get_child("damageRolls");
        let rolls: Vec<Node> = if rolls.is_mapping() {
            rolls.list_entries().collect()
        } else {
            rolls.list_elements().collect()
        };
        let result_label = if rolls.is_empty() { "Effect" } else { "Damage" };
        let effects = system
            .get_child("attackEffects.value")
            .list_elements()
            .map(format_effect);
        let results = join_texts(
            rolls.into_iter().map(format_damage_roll).chain(effects),
            " plus ",
        );
        let traits = format_slugs(system.get_child("traits.value"));
        let bonus = system.get_child("bonus.value").to_signed_text();
        let heading = append_note(
            &format!("[one-action] {} {bonus}", strike.get_text("name")),
            &traits,
        );
        let note = convert_description(&system.get_text("description.value"));
        let text = if results.is_empty() {
            heading
        } else {
            format!("{heading}, {result_label} {results}")
        };
        let is_ranged = system.get_text("weaponType.value") == "ranged"
            || system.has_any_child(&["range.increment", "range.max"])
            || traits
                .split(", ")
                .any(|name| name.starts_with("range ") || name.starts_with("thrown "));
        builder.apply_field(
            if is_ranged {
                Field::Ranged
            } else {
                Field::Melee
            },
            &text,
        )?;
        builder.add_note(Section::Offense, "", &note);
    }
    Ok(())
}

/// Formats a roll as "1d6 persistent fire".
fn format_damage_roll(roll: Node) -> String {
    let damage_type = roll.get_text("damageType").replace("untyped", "");
    join_texts(
        [
            roll.get_text("damage"),
            roll.get_text("category"),
            damage_type,
        ],
        " ",
    )
}
