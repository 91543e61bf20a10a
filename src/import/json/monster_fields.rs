//! Converts the structures that several JSON formats share to the lines of a stat block.

use crate::import::fifth_edition::fields::{ABILITY_KEYS, ABILITY_NAMES, CreatureBuilder};
use crate::import::markup::convert_markdown_to_text;
use crate::import::node::{Node, join_texts};
use crate::import::record_error::RecordError;

/// Every legendary creature of the System Reference Documents has this many legendary actions.
pub(super) const SRD_LEGENDARY_USES: &str = "3";
pub(super) const SENSE_NAMES: [&str; 4] = ["blindsight", "darkvision", "tremorsense", "truesight"];
pub(super) const MOVEMENT_MODES: [&str; 5] = ["walk", "burrow", "climb", "fly", "swim"];

/// Sets the scores that `scores` has under the abilities' keys or full names.
pub(super) fn apply_scores(builder: &mut CreatureBuilder, scores: Node) -> Result<(), RecordError> {
    for (key, name) in ABILITY_KEYS.into_iter().zip(ABILITY_NAMES) {
        let label = if scores.get_child(name).is_present() {
            name
        } else {
            key
        };
        if let Some(score) = scores
            .get_child(label)
            .unwrap_key("value")
            .parse_integer(label)?
        {
            builder.set_score(key, score);
        }
    }
    Ok(())
}

/// Joins a list of strings, or of objects with a `name`, with commas.
pub(super) fn join_names(list: Node) -> String {
    let names = list
        .list_elements()
        .map(|item| item.unwrap_key("name").to_scalar_text());
    join_texts(names, ", ")
}

/// Joins damage types with commas, and sets off each group that has a condition with semicolons.
pub(super) fn join_damage_types(items: impl IntoIterator<Item = String>) -> String {
    let (groups, names): (Vec<String>, Vec<String>) =
        items.into_iter().partition(|item| item.contains(' '));
    join_texts([join_texts(names, ", ")].into_iter().chain(groups), "; ")
}

/// Formats an object such as `{"stealth": 6}` as "stealth +6".
pub(super) fn format_bonuses(bonuses: Node) -> String {
    let items = bonuses.list_entries().map(|bonus| match bonus.as_str() {
        "" => format_bonus(bonus.key, bonus),
        text => format!("{} {text}", bonus.key),
    });
    join_texts(items, ", ")
}

/// Formats `name` and its `bonus`; empty if that is not a number.
pub(super) fn format_bonus(name: &str, bonus: Node) -> String {
    let text = bonus.to_integer().map(|bonus| format!("{name} {bonus:+}"));
    text.unwrap_or_default()
}

/// Formats a string, or an object such as `{"walk": 30, "fly": 60, "hover": true}`.
pub(super) fn format_speed(speed: Node) -> String {
    if !speed.is_mapping() {
        return format_distance(speed, "ft.");
    }
    let unit = get_unit(speed);
    let format_mode = |mode: &str| {
        let value = speed.get_child(mode);
        let distance = format_distance(value.unwrap_key("number"), unit);
        let condition = value.get_child("condition").as_str();
        let can_hover = mode == "fly" && speed.get_child("hover").is_true();
        match mode {
            "walk" => format!("{distance} {condition}"),
            _ if distance.is_empty() || distance.starts_with("0 ") => String::new(),
            _ if can_hover => format!("{mode} {distance} (hover)"),
            _ => format!("{mode} {distance} {condition}"),
        }
    };
    let modes = MOVEMENT_MODES.map(|mode| format_mode(mode).trim().to_owned());
    join_texts(
        modes
            .into_iter()
            .chain([speed.get_child("notes").to_scalar_text()]),
        ", ",
    )
}

/// Formats the senses whose range `get_range` returns, such as "darkvision 60 ft."
pub(super) fn format_senses<'a>(get_range: impl Fn(&str) -> Node<'a>, unit: &str) -> String {
    let senses = SENSE_NAMES.into_iter().filter_map(|name| {
        let range = format_distance(get_range(name), unit);
        (!range.is_empty() && !range.starts_with("0 ")).then(|| format!("{name} {range}"))
    });
    join_texts(senses, ", ")
}

/// Returns the abbreviation of the unit that `distances` names, which is feet unless given.
pub(super) fn get_unit(distances: Node<'_>) -> &str {
    match distances
        .get_child("units")
        .or(distances.get_child("unit"))
        .as_str()
    {
        "" | "ft" | "feet" => "ft.",
        unit => unit,
    }
}

/// Returns the plain text of a string that can hold Markdown.
pub(super) fn convert_markdown(text: Node) -> String {
    convert_markdown_to_text(text.as_str())
}

/// Appends `note` to `label` in parentheses, unless it is empty or the label has it.
pub(super) fn append_new_note(label: &str, note: &str) -> String {
    let label = label.trim_end_matches(['.', ' ']);
    let first_word = note.split(' ').next().unwrap_or_default().to_lowercase();
    let (_, existing_notes) = label.split_once('(').unwrap_or_default();
    if existing_notes.to_lowercase().contains(&first_word) {
        label.into()
    } else {
        format!("{label} ({note})")
    }
}

/// Formats the note of an ability that recharges on `min_face` or higher.
pub(super) fn format_recharge(min_face: i32) -> String {
    match min_face {
        6 => "Recharge 6".into(),
        _ => format!("Recharge {min_face}–6"),
    }
}

fn format_distance(distance: Node, unit: &str) -> String {
    let text = distance.to_scalar_text();
    if text.ends_with(|character: char| character.is_ascii_digit()) {
        format!("{text} {unit}")
    } else {
        text
    }
}
