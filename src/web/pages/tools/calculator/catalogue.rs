//! The searchable list of the ruleset's catalogue, and the form that defines a custom entry.

use maud::{Markup, html};

use super::query::{CalculatorQuery, KIND_PARAMETER, SEARCH_PARAMETER};
use super::state::CalculatorState;
use crate::api::paths::CommandsPath;
use crate::rules::{CatalogueEntry, CombatantKey};
use crate::store::TableId;
use crate::strings;
use crate::syntax::CommandKind;
use crate::web::pages::commands::build_field_template;
use crate::web::pages::components::breakdown::{
    ActionTarget, ButtonStyle, SheetAction, render_sheet_button,
};
use crate::web::pages::components::fields::{render_name_field, render_segment};

const MAX_DISPLAYED_ENTRIES: usize = 100;

pub fn render_catalogue(calculator: &CalculatorState, query: &CalculatorQuery) -> Markup {
    let rules = &calculator.rules;
    let search_text = query.get_or_empty(SEARCH_PARAMETER);
    let selected_kind = query.get_or_empty(KIND_PARAMETER);
    let entries = rules.search_entries(search_text, selected_kind);
    let entry_count = rules.list_entries().count();
    html! {
        div.panel {
            label.field.field-wide {
                span { "Search " (strings::format_count(entry_count as i64, "name")) }
                input name=(SEARCH_PARAMETER) type="search" value=(search_text) autocomplete="off";
            }
            fieldset.segmented-control {
                legend.visually-hidden { "Kind" }
                (render_segment("all", KIND_PARAMETER, "", selected_kind))
                @for kind in rules.list_entry_kinds() {
                    (render_segment(kind, KIND_PARAMETER, kind, selected_kind))
                }
            }
            ul #search-results .result-list {
                @for entry in entries.iter().take(MAX_DISPLAYED_ENTRIES) {
                    li { (render_entry_button(calculator, entry)) }
                }
                @if entries.is_empty() {
                    li.help-text { "Nothing is called that, or nearly that." }
                } @else if entries.len() > MAX_DISPLAYED_ENTRIES {
                    @let omitted_count = entries.len() - MAX_DISPLAYED_ENTRIES;
                    li.help-text { "And " (omitted_count) " more: search, or pick a kind." }
                }
            }
        }
    }
}

fn render_entry_button(calculator: &CalculatorState, entry: &CatalogueEntry) -> Markup {
    let action = SheetAction::new(CommandKind::Set, CombatantKey::With, &entry.name);
    let is_on_sheet = calculator.sheet.list_entries().contains(&entry.name);
    let content = html! {
        strong {
            (entry.name)
            @if is_on_sheet { " ✓" }
        }
        span { (calculator.rules.describe_entry(entry)) }
        small {
            (entry.kind)
            @if let Some(book) = &entry.book { " · " (book) }
        }
    };
    render_sheet_button(
        ActionTarget::Form,
        &action,
        ButtonStyle::CatalogueEntry,
        content,
    )
}

/// This page has no WebSocket, so `data-to` gives the URL that the command is posted to.
pub fn render_custom_entry_form(table_id: TableId) -> Markup {
    let template = build_field_template(CommandKind::Define, "name");
    html! {
        details #custom-entry .panel {
            summary { "Add an entry of your own to this table's catalogue" }
            form.field-row data-line=(template) data-to=(CommandsPath { table_id }) {
                (render_name_field("Name", "name", None))
                (render_optional_field("Bonus", "bonus", "2, or level/2"))
                (render_optional_field("Type", "type", "luck"))
                (render_optional_field("Kind", "kind", "feat"))
                (render_optional_field("Only when", "when", "underground"))
                button.button-primary { "Add the entry" }
            }
        }
    }
}

fn render_optional_field(label: &str, name: &str, placeholder: &str) -> Markup {
    html! {
        label.field.field-wide {
            span { (label) }
            input name=(name) placeholder=(placeholder) autocomplete="off";
        }
    }
}
