//! The page that shows one fight's final order and its log.

use axum::extract::State;
use maud::{Markup, html};

use crate::api::paths::{FightLogPath, FightPagePath};
use crate::store::TableId;
use crate::table::{FightListing, FightReport};
use crate::view::GmRow;
use crate::web::fragments::RowFragment;
use crate::web::pages::components::order_row::{
    Visibility, build_row_fragment, render_count, render_hit_points, render_side_label,
};
use crate::web::pages::error::{GmAuthResult, PageResult};
use crate::web::pages::layout::render_tool_page;
use crate::web::state::SharedState;

pub async fn show_page(
    FightPagePath { table_id, fight_id }: FightPagePath,
    State(state): State<SharedState>,
    authorization: GmAuthResult,
) -> PageResult {
    authorization?;
    let read = state.read_store(move |store| {
        let report = FightReport::load(store, table_id, fight_id)?;
        Ok(render_page(table_id, &report))
    });
    Ok(read.await?)
}

fn render_page(table_id: TableId, report: &FightReport) -> Markup {
    let fight_id = report.listing.id;
    let summary = &report.listing.summary;
    let content = html! {
        h1 { (summary.get_title()) }
        p.page-intro {
            (report.table_name) ", " (render_date(&report.listing)) ". "
            (report.game_name) ", " (summary.format_progress()) "."
        }
        nav.tab-list aria-label="Files" {
            a.button href=(FightLogPath { table_id, fight_id }) download { "Download as Markdown" }
        }
        div.column-layout {
            ol #order aria-label="The last order" {
                @for row in &report.view.order {
                    (render_row(row).html)
                }
            }
            (render_log(report))
        }
    };
    render_tool_page(summary.get_title(), Some(table_id), content)
}

/// The script converts the date to the viewer's time zone.
fn render_date(listing: &FightListing) -> Markup {
    html! {
        time datetime=(listing.began) { (listing.format_local_date()) }
    }
}

fn render_row(row: &GmRow) -> RowFragment {
    let content = html! {
        span.row-count { (render_count(row)) }
        div.row-body {
            p.tag-line {
                strong.row-name { (row.name) }
                (render_side_label(row))
            }
            p.row-explanation { (row.why) }
        }
        (render_hit_points(row))
    };
    build_row_fragment(row, Visibility::from_row(row), content)
}

fn render_log(report: &FightReport) -> Markup {
    html! {
        section.panel.fight-log aria-label="Log" {
            @for section in report.list_sections() {
                h2 {
                    @match section.heading {
                        Some(heading) => (heading),
                        None => "Getting ready",
                    }
                }
                @if !section.events.is_empty() {
                    ol {
                        @for event in section.events {
                            li { (event) }
                        }
                    }
                }
            }
        }
    }
}
