//! Formats the spells of an actor as a stat block lists them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::items::list_items;
use super::slugs::get_system;
use crate::import::node::{Node, append_note, join_texts};
use crate::import::pathfinder2e::fields::{CreatureBuilder, Section};
use crate::import::text::format_ordinal;

const MAX_RANK: i32 = 10;
const CANTRIP_RANK: i32 = 0;

/// Adds a paragraph for each spellcasting entry, and one for the rituals.
pub(super) fn add_spells(builder: &mut CreatureBuilder, actor: Node) {
    let mut spells_by_entry: FxHashMap<String, Vec<Node>> = FxHashMap::default();
    for spell in list_items(actor, "spell") {
        let entry_id = get_system(spell).get_text("location.value");
        spells_by_entry.entry(entry_id).or_default().push(spell);
    }
    let focus_points = get_system(actor).find_number("resources.focus.max");
    for entry in list_items(actor, "spellcastingEntry") {
        let spells = spells_by_entry
            .remove(&entry.get_text("_id"))
            .unwrap_or_default();
        let system = get_system(entry);
        let is_focus = system.get_text("prepared.value") == "focus";
        let find_positive = |path| system.find_number(path).filter(|value| *value > 0);
        let numbers = [
            focus_points
                .filter(|_| is_focus)
                .map(|points| format!("{points} Focus Points")),
            find_positive("spelldc.dc").map(|dc| format!("DC {dc}")),
            find_positive("spelldc.value").map(|bonus| format!("attack {bonus:+}")),
        ];
        let heading = join_texts(numbers.into_iter().flatten(), ", ");
        let text = join_texts([heading, format_ranks(system, &spells)], "; ");
        builder.add_ability(Section::Offense, &entry.get_text("name"), &text);
    }
    let mut ritual_names: Vec<String> = spells_by_entry
        .values()
        .flatten()
        .map(|spell| spell.get_text("name"))
        .collect();
    ritual_names.sort();
    builder.add_note(Section::Offense, "Rituals", &ritual_names.join(", "));
}

/// Formats "2nd blur (×2); 1st (3 slots) heal; Cantrips light".
fn format_ranks(entry_system: Node, spells: &[Node]) -> String {
    let casting_kind = entry_system.get_text("prepared.value");
    let get_slot = |rank: i32| entry_system.get_child(&format!("slots.slot{rank}"));
    let mut preparations: FxHashMap<String, BTreeMap<i32, i32>> = FxHashMap::default();
    for rank in (CANTRIP_RANK..=MAX_RANK).filter(|_| casting_kind == "prepared") {
        let prepared = get_slot(rank).get_child("prepared");
        for slot in prepared.list_elements().chain(prepared.list_entries()) {
            *preparations
                .entry(slot.get_text("id"))
                .or_default()
                .entry(rank)
                .or_default() += 1;
        }
    }
    let mut names_by_rank: BTreeMap<i32, Vec<String>> = BTreeMap::new();
    for &spell in spells {
        let use_counts = preparations
            .remove(&spell.get_text("_id"))
            .unwrap_or_else(|| {
                let use_count = get_system(spell).find_number("location.uses.max");
                BTreeMap::from([(get_rank(spell), use_count.unwrap_or(1))])
            });
        for (rank, use_count) in use_counts {
            let note = if use_count > 1 {
                format!("×{use_count}")
            } else {
                String::new()
            };
            names_by_rank
                .entry(rank)
                .or_default()
                .push(append_note(&spell.get_text("name"), &note));
        }
    }
    let format_rank = |(rank, names): (i32, Vec<String>)| {
        let slot_count = get_slot(rank)
            .find_number("max")
            .filter(|count| *count > 0 && casting_kind == "spontaneous");
        let label = match slot_count {
            _ if rank == CANTRIP_RANK => "Cantrips".into(),
            Some(slot_count) => format!("{} ({slot_count} slots)", format_ordinal(rank)),
            None => format_ordinal(rank),
        };
        format!("{label} {}", names.join(", "))
    };
    join_texts(names_by_rank.into_iter().rev().map(format_rank), "; ")
}

fn get_rank(spell: Node) -> i32 {
    let system = get_system(spell);
    if system
        .get_child("traits.value")
        .list_elements()
        .any(|name| name.to_text() == "cantrip")
    {
        return CANTRIP_RANK;
    }
    let rank = system
        .find_number("location.heightenedLevel")
        .or(system.find_number("level.value"));
    rank.unwrap_or(CANTRIP_RANK)
}
