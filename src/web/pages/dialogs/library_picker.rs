//! The dialog that adds library items to a table's fight.

use axum::extract::{Query, State};
use maud::{Markup, html};

use crate::api::paths::{LibraryPagePath, LibraryPickerPath};
use crate::language::{LibraryQuery, tokenize_line};
use crate::library::{LibraryItemKind, SearchQuery, SearchResults, SearchRow};
use crate::store::TableId;
use crate::strings::equals_ignore_case;
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::pages::commands::build_add_item_command;
use crate::web::pages::components::library::{
    list_suitable_games, render_search_notices, render_start_button,
};
use crate::web::pages::components::library_listing::Listing;
use crate::web::pages::layout::render_dialog;
use crate::web::pages::urls::{BuilderQuery, format_tool_url};
use crate::web::state::SharedState;

pub async fn show_dialog(
    LibraryPickerPath { table_id }: LibraryPickerPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
    Query(query): Query<SearchQuery>,
) -> Result<Markup> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    let ruleset_id = snapshot.get_rules().get_id();
    let request = parse_request(&query.text);
    let query = SearchQuery {
        text: request.name.clone(),
        table_id: Some(table_id),
        ..SearchQuery::default()
    };
    let mut listing = Listing::run_search(&state, query, Some(ruleset_id)).await?;
    for game_id in list_suitable_games(&state, ruleset_id, &listing.filter_values).await? {
        let game_query = SearchQuery {
            ruleset_id: Some(game_id),
            ..listing.query.clone()
        };
        prepend_results(
            &mut listing.results,
            state.search_library(game_query).await?,
        );
    }
    // The sort is stable, so the table's game stays ahead among equal names.
    let rows = &mut listing.results.rows;
    rows.sort_by_key(|row| !equals_ignore_case(&row.summary.name, &request.name));
    let content = html! {
        (render_search_form(table_id))
        (render_results(table_id, &listing, &request))
    };
    Ok(render_dialog("Add from the library", content))
}

/// Parses `text` like the arguments of `add`, so that it can hold a count: "3 goblins".
fn parse_request(text: &str) -> LibraryQuery {
    // A name can have a word that starts with `#`, which would start a comment. Text that is
    // still being typed can have an unclosed quote.
    let quoted_tokens = text.contains('"').then(|| tokenize_line(text).ok());
    let split_words = || text.split_whitespace().map(String::from).collect();
    LibraryQuery::from_tokens(&quoted_tokens.flatten().unwrap_or_else(split_words))
}

/// Puts `preferred` in front of the other `results`, unless it matches less well.
fn prepend_results(results: &mut SearchResults, preferred: SearchResults) {
    if preferred.is_approximate && !results.is_approximate {
        return;
    }
    let mut rows = preferred.rows;
    results
        .rows
        .retain(|row| rows.iter().all(|other| other.reference != row.reference));
    rows.append(&mut results.rows);
    results.rows = rows;
}

fn render_search_form(table_id: TableId) -> Markup {
    html! {
        form #library-picker .field-row data-picks {
            label.field.field-wide {
                span { "Search, or say how many" }
                input
                    name="q"
                    data-searches
                    placeholder="3 goblins"
                    required
                    autofocus
                    autocomplete="off";
            }
            a.button href=(format_tool_url(LibraryPagePath, Some(table_id))) { "Open the library" }
            a.button href=(BuilderQuery::for_table(Some(table_id)).format_url()) {
                "Build an encounter"
            }
        }
    }
}

fn render_results(table_id: TableId, listing: &Listing, request: &LibraryQuery) -> Markup {
    let results = &listing.results;
    let omitted_count = results.total.saturating_sub(results.rows.len());
    html! {
        div #search-results .result-list {
            (render_search_notices(results))
            @for (index, row) in results.rows.iter().enumerate() {
                div.result-item id={ "item-" (row.reference) } {
                    (render_description(listing, row))
                    @if row.kind == LibraryItemKind::Encounter {
                        (render_start_button(table_id, row.reference, &row.summary.name))
                    }
                    (render_add_button(row, request, index))
                }
            }
            @if listing.filter_values.ruleset_ids.is_empty() {
                p.help-text {
                    "The library is empty. Open it to install a pack of monsters, or to import yours."
                }
            } @else if results.total == 0 {
                p.help-text { "Nothing is called that." }
            } @else if omitted_count > 0 {
                p.help-text { "And " (omitted_count) " more: type part of a name." }
            }
        }
    }
}

fn render_description(listing: &Listing, row: &SearchRow) -> Markup {
    let summary = &row.summary;
    let label = listing.get_rating_label(&row.ruleset_id);
    let phrases = [
        summary.members.clone(),
        summary.cr.map(|rating| format!("{label} {rating}")),
        summary.creature_type.clone(),
        summary.hp.map(|hit_points| format!("{hit_points} hp")),
        summary.ac.map(|armor_class| format!("AC {armor_class}")),
    ];
    let phrases: Vec<String> = phrases.into_iter().flatten().collect();
    html! {
        div {
            strong { (summary.name) }
            span { (phrases.join(" · ")) }
            small {
                (listing.get_ruleset_name(&row.ruleset_id))
                @if !row.source.is_empty() { " · " (row.source) }
            }
        }
    }
}

/// Enter presses the button of the row with `index` 0. A party or an encounter is added once.
fn render_add_button(row: &SearchRow, request: &LibraryQuery, index: usize) -> Markup {
    let copies = request.copies.as_ref();
    let copies = copies.filter(|_| row.kind == LibraryItemKind::Creature);
    let label = copies.map_or("Add".to_owned(), |copies| format!("Add {copies}"));
    let is_default = index == 0 && !request.name.is_empty();
    html! {
        button.button-primary[is_default]
            data-line=(build_add_item_command(row.reference, copies).with_arguments(&request.keys))
            data-default[is_default]
            aria-label={ (label) " " (row.summary.name) }
        {
            (label)
        }
    }
}
