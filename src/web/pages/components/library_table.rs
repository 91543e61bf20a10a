//! Library items as a table that sorts and pages through the search form.

use maud::{Markup, html};

use super::library::render_search_notices;
use super::library_filters::SEARCH_FORM_ID;
use super::library_listing::{Listing, PAGE_SIZE};
use crate::library::{LibraryItemKind, SearchRow, SortColumn, SortDirection};
use crate::web::pages::text::{capitalize_first_letter, format_signed, format_thousands};
use crate::web::pages::urls::PreviewQuery;

/// What a page shows of a [`Listing`].
pub struct LibraryTable<'a> {
    pub listing: &'a Listing,
    /// The columns after the name.
    pub columns: &'a [SortColumn],
    /// The query of the preview that a row's name opens.
    pub preview_query: PreviewQuery,
    pub render_buttons: &'a dyn Fn(&SearchRow) -> Markup,
}

impl maud::Render for LibraryTable<'_> {
    fn render(&self) -> Markup {
        let results = &self.listing.results;
        html! {
            div #search-results data-refreshed {
                (render_search_notices(results))
                @if !results.rows.is_empty() {
                    table.library-table {
                        thead {
                            tr {
                                (render_heading(self.listing, SortColumn::Name))
                                @for &column in self.columns {
                                    (render_heading(self.listing, column))
                                }
                                th.column-actions { span.visually-hidden { "Actions" } }
                            }
                        }
                        tbody {
                            @for row in &results.rows { (self.render_row(row)) }
                        }
                    }
                }
                (render_paging(self.listing))
            }
        }
    }
}

impl LibraryTable<'_> {
    fn render_row(&self, row: &SearchRow) -> Markup {
        let game_name = self.listing.get_ruleset_name(&row.ruleset_id);
        html! {
            tr id={ "item-" (row.reference) } {
                th.column-name scope="row" {
                    button.item-name data-preview=(self.preview_query.format_url(row.reference)) data-repeats {
                        strong { (row.summary.name) }
                        @match &row.summary.members {
                            Some(members) => small { (members) },
                            None => small.item-game { (game_name) },
                        }
                    }
                }
                @for &column in self.columns {
                    @let text = format_cell(self.listing, row, column).unwrap_or_default();
                    td class={ "column-" (column) } title=[is_clipped(column).then_some(&text)] {
                        (text)
                    }
                }
                td.column-actions {
                    div { ((self.render_buttons)(row)) }
                }
            }
        }
    }
}

fn render_heading(listing: &Listing, column: SortColumn) -> Markup {
    let query = &listing.query;
    let sort_order = (query.sort == Some(column)).then_some(match query.direction {
        SortDirection::Ascending => "ascending",
        SortDirection::Descending => "descending",
    });
    let label = match column {
        SortColumn::Name => "Name",
        SortColumn::Game => "Game",
        SortColumn::Cr => listing.get_main_rating_label(),
        SortColumn::Type => "Type",
        SortColumn::Hp => "HP",
        SortColumn::Ac => "AC",
        SortColumn::Initiative => "Init",
        SortColumn::Source => "Source",
    };
    html! {
        th class={ "column-" (column) } scope="col" aria-sort=[sort_order] {
            button
                form=(SEARCH_FORM_ID)
                name="sort_by"
                value=(column)
                aria-label={ "Sort by " (label) }
                data-repeats
            {
                (label)
            }
        }
    }
}

fn format_cell(listing: &Listing, row: &SearchRow, column: SortColumn) -> Option<String> {
    let summary = &row.summary;
    Some(match column {
        SortColumn::Name => summary.name.clone(),
        SortColumn::Game => listing.get_ruleset_name(&row.ruleset_id).into(),
        SortColumn::Cr => summary.cr?.to_string(),
        SortColumn::Type if row.kind == LibraryItemKind::Creature => {
            capitalize_first_letter(summary.creature_type.as_deref()?)
        }
        SortColumn::Type => capitalize_first_letter(row.kind.into()),
        SortColumn::Hp => summary.hp?.to_string(),
        SortColumn::Ac => summary.ac?.to_string(),
        SortColumn::Initiative => format_signed(summary.initiative?),
        SortColumn::Source => row.source.clone(),
    })
}

/// Returns whether the stylesheet cuts off a long text in `column`.
fn is_clipped(column: SortColumn) -> bool {
    matches!(
        column,
        SortColumn::Game | SortColumn::Type | SortColumn::Source
    )
}

fn render_paging(listing: &Listing) -> Markup {
    let total = listing.results.total;
    let offset = listing.query.offset.min(total);
    let next_offset = offset + PAGE_SIZE;
    let format_index = |index: usize| format_thousands(index as u64);
    html! {
        div.paging {
            p.help-text role="status" {
                @if total == 0 && listing.filter_values.ruleset_ids.is_empty() {
                    "Nothing is here yet."
                } @else if total == 0 {
                    "Nothing matches."
                } @else if total <= PAGE_SIZE {
                    (total) " found"
                } @else {
                    (format_index(offset + 1)) " to " (format_index(next_offset.min(total)))
                    " of " (format_index(total))
                }
            }
            @if total > PAGE_SIZE {
                (render_page_button("Previous", (offset > 0).then(|| offset.saturating_sub(PAGE_SIZE))))
                (render_page_button("Next", (next_offset < total).then_some(next_offset)))
            }
        }
    }
}

/// The button is disabled without an `offset`.
fn render_page_button(label: &str, offset: Option<usize>) -> Markup {
    html! {
        button form=(SEARCH_FORM_ID) name="offset" value=[offset] disabled[offset.is_none()] {
            (label)
        }
    }
}
