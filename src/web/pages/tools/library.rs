//! The library page: its items and their preview, the packs, import and export.

use axum::extract::{Query, State};
use maud::{Markup, html};

use crate::api::paths::{CommandsPath, ExportPath, LibraryPagePath};
use crate::library::{LibraryItemKind, SearchQuery, SearchRow, SortColumn};
use crate::store::TableId;
use crate::web::extractors::RequireGm;
use crate::web::pages::commands::build_add_item_command;
use crate::web::pages::components::fields::render_segment;
use crate::web::pages::components::import_form::render_import_form;
use crate::web::pages::components::library::render_start_button;
use crate::web::pages::components::library_filters::render_search_form;
use crate::web::pages::components::library_listing::{Listing, SortRequest};
use crate::web::pages::components::library_table::LibraryTable;
use crate::web::pages::components::packs::PackPanels;
use crate::web::pages::components::recovery::render_deleted_items_link;
use crate::web::pages::error::{GmAuthResult, PageResult};
use crate::web::pages::layout::render_wide_tool_page;
use crate::web::pages::urls::{
    BuilderQuery, CreatureSource, FollowUp, PreviewQuery, format_creature_editor_url,
};
use crate::web::state::SharedState;

const COLUMNS: [SortColumn; 7] = [
    SortColumn::Cr,
    SortColumn::Type,
    SortColumn::Hp,
    SortColumn::Ac,
    SortColumn::Initiative,
    SortColumn::Game,
    SortColumn::Source,
];

pub async fn show_page(
    _: LibraryPagePath,
    State(state): State<SharedState>,
    authorization: GmAuthResult,
    Query(mut query): Query<SearchQuery>,
    Query(sort_request): Query<SortRequest>,
) -> PageResult {
    let RequireGm(tokens) = authorization?;
    let table_id = query.table_id;
    let snapshot = match table_id {
        Some(table_id) => Some(state.get_gm_snapshot(table_id, tokens).await?),
        None => None,
    };
    let ruleset_id = snapshot
        .as_ref()
        .map(|snapshot| snapshot.get_rules().get_id());
    sort_request.apply_to(&mut query);
    let listing = Listing::run_search(&state, query, ruleset_id).await?;
    let packs = PackPanels::load_statuses(&state, ruleset_id).await?;
    let preview_query = PreviewQuery {
        table_id,
        is_read_only: false,
    };
    let table = LibraryTable {
        listing: &listing,
        columns: &COLUMNS,
        preview_query,
        render_buttons: &|row| render_row_button(table_id, row),
    };
    let content = html! {
        (render_header(table_id))
        (packs.render_offer())
        div.library-layout {
            section.panel aria-label="Creatures, parties and encounters" {
                (render_search_form(&listing, LibraryPagePath, render_kind_segments(listing.query.kind)))
                (table)
            }
            section #preview-pane .panel aria-label="Preview" tabindex="0" {
                p.help-text { "Pick a name to see its stat block, and to edit, copy or delete it." }
            }
        }
        div.column-layout {
            (render_import_form(table_id))
            div.stack-layout {
                (packs.render_list())
                (render_export_panel())
            }
        }
        (render_deleted_items_link(table_id))
    };
    Ok(render_wide_tool_page("Library", table_id, content))
}

fn render_header(table_id: Option<TableId>) -> Markup {
    html! {
        div.page-header {
            h1 { "Library" }
            a.button href=(BuilderQuery::for_table(table_id).format_url()) { "New encounter" }
            a.button href=(format_creature_editor_url(table_id, CreatureSource::New)) {
                "New creature"
            }
            a.button href="#import-form" { "Import" }
        }
    }
}

fn render_kind_segments(selected_kind: Option<LibraryItemKind>) -> Markup {
    let format_kind = |kind: Option<LibraryItemKind>| kind.map_or("", <&str>::from);
    let render_kind_segment =
        |label, kind| render_segment(label, "kind", format_kind(kind), format_kind(selected_kind));
    html! {
        fieldset.segmented-control {
            legend.visually-hidden { "Kind" }
            (render_kind_segment("All", None))
            (render_kind_segment("Creatures", Some(LibraryItemKind::Creature)))
            (render_kind_segment("Parties", Some(LibraryItemKind::Party)))
            (render_kind_segment("Encounters", Some(LibraryItemKind::Encounter)))
        }
    }
}

fn render_row_button(table_id: Option<TableId>, row: &SearchRow) -> Markup {
    let Some(table_id) = table_id else {
        return Markup::default();
    };
    let name = &row.summary.name;
    if row.kind == LibraryItemKind::Encounter {
        return render_start_button(table_id, row.reference, name);
    }
    html! {
        form data-post=(CommandsPath { table_id }) data-then=(FollowUp::OpenTable(table_id)) {
            @let command = build_add_item_command(row.reference, None);
            button name="line" value=(command) aria-label={ "Add " (name) } { "Add" }
        }
    }
}

fn render_export_panel() -> Markup {
    html! {
        div.panel.field-row {
            p.help-text.field-row-text {
                "All tables, fights, rules and this library without its packs, "
                "as one file that imports on another computer."
            }
            a.button href=(ExportPath) download { "Export everything" }
        }
    }
}
