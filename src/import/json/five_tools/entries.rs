//! Converts nested `entries`, and the lists of a `spellcasting` entry, to plain text.

use super::tags::expand_tags;
use crate::import::node::{Node, join_texts};
use crate::import::text::format_ordinal;

/// The key of each list of limited spells, and the period that its uses are printed with.
const USAGE_PERIODS: [(&str, &str); 6] = [
    ("daily", "day"),
    ("rest", "rest"),
    ("restLong", "long rest"),
    ("weekly", "week"),
    ("monthly", "month"),
    ("yearly", "year"),
];

/// Converts `entries` to one line for each string, list item and table row.
pub(super) fn convert_entries(entries: Node) -> String {
    let mut text = String::new();
    append_entries(&mut text, entries);
    expand_tags(&text)
}

/// The depth of the recursion is limited by that of the JSON parser.
fn append_entries(text: &mut String, entries: Node) {
    for entry in entries.list_elements() {
        text.push_str(&entry.to_scalar_text());
        let title = entry
            .get_child("name")
            .or(entry.get_child("caption"))
            .as_str();
        if !title.is_empty() {
            text.extend([title.trim_end_matches(['.', ':']), ". "]);
        }
        for key in ["entry", "entries", "items"] {
            append_entries(text, entry.get_child(key));
        }
        let header = Some(entry.get_child("colLabels")).filter(|labels| labels.is_present());
        for row in header
            .into_iter()
            .chain(entry.get_child("rows").list_elements())
        {
            let cells = row.unwrap_key("row").list_elements().map(format_cell);
            text.extend(["\n", &join_texts(cells, " | ")]);
        }
        text.push('\n');
    }
}

fn format_cell(cell: Node) -> String {
    if !cell.is_mapping() {
        return cell.to_scalar_text();
    }
    let keys = ["entry", "roll.exact", "roll.min", "roll.max"];
    join_texts(keys.map(|key| cell.get_child(key).to_scalar_text()), "–")
}

/// Converts a `spellcasting` entry to its introduction and one line for each list of spells.
pub(super) fn convert_spellcasting(entry: Node) -> String {
    let is_shown = |key: &str| !entry.get_child("hidden").has_element(key);
    let mut lines = vec![convert_entries(entry.get_child("headerEntries"))];
    let mut add_list = |heading: String, spells: Node| {
        let shown_spells = spells
            .list_elements()
            .filter(|spell| !spell.get_child("hidden").is_true());
        let names = shown_spells.map(|spell| expand_tags(spell.unwrap_key("entry").as_str()));
        let names = join_texts(names, ", ");
        if !names.is_empty() {
            lines.push(format!("{heading}: {names}"));
        }
    };
    for (key, heading) in [
        ("constant", "Constant"),
        ("will", "At will"),
        ("ritual", "Rituals"),
    ] {
        if is_shown(key) {
            add_list(heading.into(), entry.get_child(key));
        }
    }
    for (key, period) in USAGE_PERIODS.into_iter().filter(|(key, _)| is_shown(key)) {
        for spells in entry.get_child(key).list_entries() {
            let uses = spells.key;
            match uses.strip_suffix('e') {
                Some(uses) => add_list(format!("{uses}/{period} each"), spells),
                None => add_list(format!("{uses}/{period}"), spells),
            }
        }
    }
    for list in entry
        .get_child("spells")
        .list_entries()
        .filter(|_| is_shown("spells"))
    {
        add_list(
            format_level_heading(list.key, list),
            list.get_child("spells"),
        );
    }
    lines.push(convert_entries(entry.get_child("footerEntries")));
    lines.join("\n")
}

fn format_level_heading(level_text: &str, list: Node) -> String {
    let level = match level_text.parse::<u8>() {
        Ok(0) => return "Cantrips (at will)".into(),
        Ok(level) => format_ordinal(level),
        Err(_) => return level_text.into(),
    };
    let lowest_level = list.get_child("lower").to_integer().map(format_ordinal);
    match (list.get_child("slots").to_integer(), lowest_level) {
        (Some(count), Some(lowest)) => {
            format!("{lowest}–{level} level ({count} {level}-level slots)")
        }
        (Some(1), _) => format!("{level} level (1 slot)"),
        (Some(count), _) => format!("{level} level ({count} slots)"),
        (None, _) => format!("{level} level"),
    }
}
