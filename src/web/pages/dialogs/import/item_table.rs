//! The rows of the import preview, in which each item can be corrected.

use maud::{Markup, html};
use rustc_hash::FxHashMap;

use crate::api::ImportQuery;
use crate::export::{ImportReport, ItemSelector};
use crate::import::{CreatureSummary, EncounterSummary};
use crate::library::{ConflictPolicy, NameConflict};
use crate::rules::Side;
use crate::web::pages::text::{format_signed, get_side_label};
use crate::{limits, strings};

/// The limit on each list in the preview. `ondeck import --dry-run` prints them in full.
pub const MAX_PREVIEW_ROWS: usize = 300;
const NUMBER_HEADINGS: [&str; 4] = ["Modifier", "DEX", "HP", "AC"];

pub fn render_omitted_count(omitted_count: usize) -> Markup {
    html! {
        @if omitted_count > 0 {
            p.help-text { "And " (omitted_count) " more." }
        }
    }
}

pub fn render_item_table(query: &ImportQuery, report: &ImportReport) -> Markup {
    let summary = &report.summary;
    let party_index = summary.creatures.len() + summary.encounters.len();
    let shown_indexes = select_shown_indexes(query, report, party_index);
    let conflicts: FxHashMap<usize, &NameConflict> = report
        .conflicts
        .iter()
        .map(|conflict| (conflict.item_index, conflict))
        .collect();
    let render_row = |index: usize, name: &str, cells: Markup| {
        html! {
            tbody id={ "import-item-" (index) } {
                tr { (cells) }
                @if let Some(conflict) = conflicts.get(&index) {
                    (render_conflict_row(name, conflict))
                }
            }
        }
    };
    html! {
        @if !summary.is_empty() {
            table.import-table {
                thead {
                    tr {
                        th scope="col" { "Name" }
                        th scope="col" { "Side" }
                        @for heading in NUMBER_HEADINGS {
                            th scope="col" { (heading) }
                        }
                    }
                }
                @if let Some(party) = &report.party {
                    (render_row(party_index, &party.name, render_party_cells(party)))
                }
                @for &index in &shown_indexes {
                    @if let Some(creature) = summary.creatures.get(index) {
                        (render_row(index, &creature.name, render_creature_cells(index, creature)))
                    } @else if let Some(group) = summary.encounters.get(index - summary.creatures.len()) {
                        (render_row(index, &group.name, render_encounter_cells(index, group)))
                    }
                }
            }
        }
        (render_omitted_count(party_index - shown_indexes.len()))
    }
}

/// Returns the indexes of the rows to show, in file order. Of too many, those that the GM has
/// edited are shown first, and then those whose name is taken.
fn select_shown_indexes(
    query: &ImportQuery,
    report: &ImportReport,
    item_count: usize,
) -> Vec<usize> {
    let edits = query.edits.iter().flat_map(|edits| &edits.0);
    let edited_indexes = edits.filter_map(|edit| match edit.item {
        ItemSelector::Index(index) => Some(index),
        ItemSelector::Name(_) => None,
    });
    let conflict_indexes = report.conflicts.iter().map(|conflict| conflict.item_index);
    let mut indexes = Vec::new();
    for index in edited_indexes.chain(conflict_indexes).chain(0..item_count) {
        if indexes.len() == MAX_PREVIEW_ROWS {
            break;
        }
        if index < item_count
            && let Err(position) = indexes.binary_search(&index)
        {
            indexes.insert(position, index);
        }
    }
    indexes
}

fn render_name_cell(index: usize, name: &str) -> Markup {
    html! {
        td {
            input
                name="name"
                value=(name)
                data-item=(index)
                aria-label={ "Name of item " (index + 1) }
                maxlength=(limits::MAX_NAME_CHARS)
                autocomplete="off";
        }
    }
}

fn render_creature_cells(index: usize, creature: &CreatureSummary) -> Markup {
    html! {
        (render_name_cell(index, &creature.name))
        td {
            @if creature.side == Side::Event {
                (get_side_label(Side::Event))
            } @else {
                select name="side" data-item=(index) aria-label={ "Side of " (creature.name) } {
                    @for side in [Side::Pc, Side::Ally, Side::Enemy] {
                        option value=(side) selected[side == creature.side] { (get_side_label(side)) }
                    }
                }
            }
        }
        td { (creature.modifier.map(format_signed).unwrap_or_default()) }
        @for value in [creature.dex, creature.hp, creature.ac] {
            td {
                @if let Some(value) = value { (value) }
            }
        }
    }
}

fn render_encounter_cells(index: usize, encounter: &EncounterSummary) -> Markup {
    html! {
        (render_name_cell(index, &encounter.name))
        td colspan=(1 + NUMBER_HEADINGS.len()) {
            "An encounter of " (strings::format_count(encounter.combatant_count, "combatant"))
        }
    }
}

fn render_party_cells(party: &EncounterSummary) -> Markup {
    html! {
        th scope="row" { (party.name) }
        td colspan=(1 + NUMBER_HEADINGS.len()) {
            "A party of " (strings::format_count(party.combatant_count, "PC"))
        }
    }
}

fn render_conflict_row(name: &str, conflict: &NameConflict) -> Markup {
    let is_replacing = conflict.resolution == ConflictPolicy::Replace;
    html! {
        tr.import-conflict {
            td colspan=(2 + NUMBER_HEADINGS.len()) {
                @if conflict.can_replace {
                    select
                        name="on_conflict"
                        data-item=(conflict.item_index)
                        aria-label={ "The name " (name) " is taken" }
                    {
                        option value=(ConflictPolicy::KeepBoth) selected[!is_replacing] { "Keep both" }
                        option value=(ConflictPolicy::Replace) selected[is_replacing] { "Replace" }
                    }
                }
                span {
                    @if is_replacing {
                        "This replaces the library's " (conflict.saved_name) "."
                    } @else {
                        "The name is taken, so this becomes " (conflict.saved_name) "."
                    }
                }
            }
        }
    }
}
