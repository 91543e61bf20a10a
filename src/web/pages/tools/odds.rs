//! The page that charts the odds of the turn order.

use axum::extract::{Query, State};
use maud::{Markup, html};

use crate::api::OddsQuery;
use crate::api::paths::{CalculatorPagePath, GmScreenPath, OddsPagePath, format_url};
use crate::odds::{CombatantOdds, Moment, Odds, format_percent};
use crate::rules::Side;
use crate::store::TableId;
use crate::table::GmSnapshot;
use crate::web::extractors::RequireGm;
use crate::web::pages::error::{GmAuthResult, PageResult};
use crate::web::pages::layout::render_tool_page;
use crate::web::pages::text::format_sentence;
use crate::web::pages::urls::{format_calculator_url, format_tool_url};
use crate::web::state::SharedState;

// A larger heat map is unreadable, and its HTML approaches a megabyte.
const MAX_COLUMNS: usize = 30;
const MAX_ROWS: usize = 100;
/// The stylesheet has the classes `heat-level-0` to `heat-level-6`.
const MAX_HEAT_LEVEL: f64 = 6.0;

pub async fn show_page(
    OddsPagePath { table_id }: OddsPagePath,
    State(state): State<SharedState>,
    authorization: GmAuthResult,
    Query(query): Query<OddsQuery>,
) -> PageResult {
    let RequireGm(tokens) = authorization?;
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    // Once the order is set, its current odds are all 0 or 1, so the default is a fresh roll.
    let is_order_set = snapshot.get_encounter().is_order_set();
    let moment = if query.fresh.unwrap_or(is_order_set) {
        Moment::Fresh
    } else {
        Moment::Now
    };
    let page = state
        .run_table_computation(table_id, move || Ok(render_page(&snapshot, moment)))
        .await?;
    Ok(page)
}

fn render_page(snapshot: &GmSnapshot, moment: Moment) -> Markup {
    let table_id = snapshot.get_table_id();
    let mut rows = snapshot.get_gm_view().order.iter();
    let calculator_url = match rows.find(|row| row.side == Side::Pc) {
        Some(row) => format_calculator_url(table_id, &row.id),
        None => format_tool_url(CalculatorPagePath, Some(table_id)),
    };
    let content = html! {
        h1 { "Odds" }
        p.page-intro {
            "Exact chances for "
            a href=(GmScreenPath { table_id }) { (snapshot.get_table_name()) }
            ", with every tie rule. Only you see this page."
        }
        nav.tab-list aria-label="Which order" {
            (render_tab("With the rolls made so far", table_id, Moment::Now, moment))
            (render_tab("If everyone rolled anew", table_id, Moment::Fresh, moment))
            a.button href=(calculator_url) { "What is a feat worth?" }
        }
        @match Odds::calculate(snapshot.get_encounter(), moment) {
            Ok(odds) if odds.combatants.is_empty() => {
                p.notice { "Add combatants to the table, and their odds appear here." }
            },
            Ok(odds) => (render_charts(&odds.combatants)),
            Err(error) => p.notice { (format_sentence(&error.to_string())) },
        }
    };
    render_tool_page("Odds", Some(table_id), content)
}

fn render_tab(label: &str, table_id: TableId, moment: Moment, current_moment: Moment) -> Markup {
    let query = OddsQuery {
        fresh: Some(moment == Moment::Fresh),
    };
    html! {
        a.button
            href=(format_url(&OddsPagePath { table_id }, &query))
            aria-current=[(moment == current_moment).then_some("page")]
        {
            (label)
        }
    }
}

/// A combatant's odds, with its index in [`Odds::combatants`] and so in every `before` list.
struct ChartRow<'a> {
    index: usize,
    odds: &'a CombatantOdds,
}

/// Lists the first [`MAX_ROWS`] combatants in the order of their expected positions.
fn list_chart_rows(combatants: &[CombatantOdds]) -> Vec<ChartRow<'_>> {
    let mut rows: Vec<ChartRow<'_>> = combatants
        .iter()
        .enumerate()
        .map(|(index, odds)| ChartRow { index, odds })
        .collect();
    rows.sort_by(|left, right| {
        calculate_expected_position(left.odds).total_cmp(&calculate_expected_position(right.odds))
    });
    rows.truncate(MAX_ROWS);
    rows
}

fn calculate_expected_position(odds: &CombatantOdds) -> f64 {
    odds.places
        .iter()
        .zip(0..)
        .map(|(probability, position)| probability * f64::from(position))
        .sum()
}

fn render_charts(combatants: &[CombatantOdds]) -> Markup {
    let rows = list_chart_rows(combatants);
    let column_count = combatants.len().min(MAX_COLUMNS);
    let leading_rows = &rows[..column_count];
    let position_headings: Vec<String> = (1..=column_count)
        .map(|position| position.to_string())
        .collect();
    let position_map = render_heat_map(
        "Chance of each place",
        &rows,
        &position_headings,
        |odds, column| odds.places[column],
    );
    let name_headings: Vec<String> = leading_rows
        .iter()
        .map(|row| row.odds.name.clone())
        .collect();
    let precedence_map = render_heat_map(
        "Chance that the row goes before the column",
        &rows,
        &name_headings,
        |odds, column| odds.before[leading_rows[column].index],
    );
    html! {
        @if combatants.len() > MAX_COLUMNS {
            p.notice {
                "This shows the first " (column_count) " places of the " (rows.len())
                " likeliest to be early. `ondeck odds --json` has them all."
            }
        }
        h2 { "Who goes first" }
        (render_first_turn_chart(leading_rows))
        h2 { "Each place in the order" }
        (position_map)
        h2 { "Who goes before whom" }
        (precedence_map)
    }
}

fn render_first_turn_chart(rows: &[ChartRow<'_>]) -> Markup {
    html! {
        div.bar-chart {
            @for row in rows {
                @let probability = row.odds.places.first().copied().unwrap_or(0.0);
                span { (row.odds.name) }
                progress aria-hidden="true" value=(format!("{probability:.4}")) {}
                b { (format_percent(probability)) }
            }
        }
    }
}

/// Renders a table whose cells are `get_probability(row's odds, column index)`.
fn render_heat_map(
    caption: &str,
    rows: &[ChartRow<'_>],
    column_headings: &[String],
    get_probability: impl Fn(&CombatantOdds, usize) -> f64,
) -> Markup {
    html! {
        div.scroll-region role="region" aria-label=(caption) tabindex="0" {
            table.heat-map {
                caption { (caption) }
                tr {
                    td {}
                    @for heading in column_headings {
                        th scope="col" { (heading) }
                    }
                }
                @for row in rows {
                    tr {
                        th scope="row" { (row.odds.name) }
                        @for column in 0..column_headings.len() {
                            (render_heat_cell(get_probability(row.odds, column)))
                        }
                    }
                }
            }
        }
    }
}

fn render_heat_cell(probability: f64) -> Markup {
    // Most probabilities are small, and the square root spreads them over more levels.
    let heat_level = (probability.sqrt() * MAX_HEAT_LEVEL).round();
    html! {
        td class={ "heat-level-" (heat_level) } {
            @if probability > 0.0 { (format_percent(probability)) } @else { "·" }
        }
    }
}
