//! The form that searches and filters the library.

use std::fmt::Display;
use std::hash::BuildHasher;

use maud::{Markup, Render, html};
use rustc_hash::FxBuildHasher;

use super::fields::render_table_field;
use super::library_listing::Listing;
use super::select::Select;
use crate::library::SortDirection;
use crate::rules::ChallengeRating;
use crate::web::pages::text::capitalize_first_letter;

/// Column headings and paging buttons submit this form from outside it.
pub const SEARCH_FORM_ID: &str = "library-search";

const RATINGS_BELOW_ONE: [&str; 7] = ["-1", "0", "1/8", "1/6", "1/4", "1/3", "1/2"];
const MAX_OFFERED_RATING: i32 = 30;

/// Renders the form of `listing`, which refreshes the page at `page_path`.
pub fn render_search_form(
    listing: &Listing,
    page_path: impl Display,
    extra_fields: Markup,
) -> Markup {
    let query = &listing.query;
    let label = listing.get_main_rating_label();
    html! {
        form id=(SEARCH_FORM_ID) action=(page_path) role="search" autocomplete="off" data-refresh {
            // Enter activates a form's first button, which would otherwise be a column heading.
            button hidden { "Search" }
            (render_table_field(query.table_id))
            @if let Some(column) = query.sort {
                input #sort-column type="hidden" name="sort" value=(column);
                @if query.direction == SortDirection::Descending {
                    input #sort-direction type="hidden" name="direction" value="desc";
                }
            }
            div.field-row {
                label.field.field-wide {
                    span { "Search" }
                    input name="q" type="search" value=(query.text);
                }
                (extra_fields)
            }
            div.field-row.filter-row {
                (render_game_select(listing))
                (render_type_select(listing))
                (render_rating_select(&format!("{label} from"), "min_cr", query.min_cr))
                (render_rating_select(&format!("{label} to"), "max_cr", query.max_cr))
            }
        }
    }
}

fn render_game_select(listing: &Listing) -> Markup {
    let select = Select::new("Game", "game").with_option("", "All games");
    let format_label = |id: &str| listing.get_ruleset_name(id).to_owned();
    let values = &listing.filter_values.ruleset_ids;
    render_value_select(
        select,
        values,
        listing.query.ruleset_id.as_ref(),
        format_label,
    )
}

fn render_type_select(listing: &Listing) -> Markup {
    let select = Select::new("Type", "type").with_option("", "All types");
    let values = &listing.filter_values.creature_types;
    let selected_value = listing.query.creature_type.as_ref();
    render_value_select(select, values, selected_value, capitalize_first_letter)
}

/// Offers `values`, and `selected_value` even if no item has it.
fn render_value_select(
    mut select: Select<'_>,
    values: &[String],
    selected_value: Option<&String>,
    format_label: impl Fn(&str) -> String,
) -> Markup {
    let missing_value = selected_value.filter(|value| !values.contains(value));
    for value in values.iter().chain(missing_value) {
        select.add_option(value, format_label(value));
    }
    if let Some(value) = selected_value {
        select = select.with_selected(value);
    }
    // A patch keeps the selected position, so other options must come as another element.
    let options_hash = FxBuildHasher.hash_one((select.get_name(), values, missing_value));
    html! {
        div.filter-select id={ "options-" (options_hash) } { (select) }
    }
}

fn render_rating_select(label: &str, name: &str, selected: Option<ChallengeRating>) -> Markup {
    let mut select = Select::new(label, name).with_option("", "Any");
    for rating in RATINGS_BELOW_ONE {
        select.add_option(rating, rating);
    }
    for rating in 1..=MAX_OFFERED_RATING {
        select.add_option(rating, rating);
    }
    if let Some(rating) = selected {
        select = select.with_selected(rating);
    }
    select.render()
}
