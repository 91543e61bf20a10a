//! The handler and the layout of the calculator page.

use std::sync::Arc;

use axum::extract::{Query, State};
use maud::{Markup, html};

use super::catalogue::{render_catalogue, render_custom_entry_form};
use super::comparison::render_comparison;
use super::query::{
    ADD_BONUS_PARAMETER, BONUS_PARAMETER, COMBATANT_PARAMETER, CalculatorQuery,
    MODIFIER_SOURCES_PARAMETER, RULESET_PARAMETER, STAT_PARAMETER_PREFIX,
};
use super::state::CalculatorState;
use crate::api::paths::{CalculatorPagePath, GmScreenPath};
use crate::encounter::{CombatantId, Encounter};
use crate::language::format_modifier_sources;
use crate::rules::{BuiltIn, Ruleset, Shelf, Side};
use crate::table::GmSnapshot;
use crate::web::extractors::RequireGm;
use crate::web::pages::components::breakdown::{ActionTarget, render_breakdown};
use crate::web::pages::components::fields::render_stat_fields;
use crate::web::pages::error::{GmAuthResult, PageResult};
use crate::web::pages::layout::render_tool_page;
use crate::web::pages::text::format_sentence;
use crate::web::pages::urls::{TABLE_PARAMETER, format_calculator_url, format_tool_url};
use crate::web::state::SharedState;

/// The parameters that have no control, and that hidden fields pass on to the next request.
const PRESERVED_PARAMETERS: &[&str] = &[TABLE_PARAMETER, COMBATANT_PARAMETER, RULESET_PARAMETER];

pub async fn show_page(
    _: CalculatorPagePath,
    State(state): State<SharedState>,
    authorization: GmAuthResult,
    Query(query): Query<CalculatorQuery>,
) -> PageResult {
    let RequireGm(tokens) = authorization?;
    let snapshot = match query.parse_table_id() {
        Some(table_id) => Some(state.get_gm_snapshot(table_id, tokens).await?),
        None => None,
    };
    let rules = match &snapshot {
        Some(snapshot) => Arc::clone(snapshot.get_rules()),
        None => load_requested_ruleset(&state, &query).await?,
    };
    let page = state
        .run_blocking_task(move || Ok(render_page(&query, rules, snapshot.as_ref())))
        .await?;
    Ok(page)
}

async fn load_requested_ruleset(
    state: &SharedState,
    query: &CalculatorQuery,
) -> PageResult<Arc<Ruleset>> {
    let ruleset_id = query
        .get(RULESET_PARAMETER)
        .unwrap_or(BuiltIn::DEFAULT_RULESET_ID)
        .to_owned();
    let load_result = state
        .read_rulesets(move |directory| directory.find(&ruleset_id))
        .await?;
    Ok(load_result?)
}

fn render_page(
    query: &CalculatorQuery,
    rules: Arc<Ruleset>,
    snapshot: Option<&GmSnapshot>,
) -> Markup {
    let table_id = snapshot.map(|snapshot| snapshot.get_table_id());
    let encounter = snapshot.map(GmSnapshot::get_encounter);
    let calculator = CalculatorState::from_query(query, rules, encounter);
    let content = html! {
        h1 { "Initiative calculator" }
        p.page-intro {
            (calculator.rules.get_name())
            @if let Some(snapshot) = snapshot {
                ", against "
                a href=(GmScreenPath { table_id: snapshot.get_table_id() }) {
                    (snapshot.get_table_name())
                }
            }
            "."
        }
        @if let Some(snapshot) = snapshot {
            (render_character_tabs(snapshot, calculator.combatant_id))
        }
        form #calculator .column-layout action=(CalculatorPagePath) data-refresh {
            (render_sheet_panel(&calculator, query, encounter))
            (render_catalogue(&calculator, query))
        }
        @if let Some(table_id) = table_id {
            (render_custom_entry_form(table_id))
        }
    };
    render_tool_page("Calculator", table_id, content)
}

/// Renders a link for each sheet to start from, so that a PC is not entered as its own rival.
fn render_character_tabs(snapshot: &GmSnapshot, selected_id: Option<CombatantId>) -> Markup {
    let table_id = snapshot.get_table_id();
    let characters = snapshot
        .get_encounter()
        .list_combatants()
        .filter(|(id, combatant)| combatant.side == Side::Pc || Some(*id) == selected_id);
    html! {
        nav.tab-list aria-label="Whose sheet" {
            @for (id, combatant) in characters {
                a.button
                    href=(format_calculator_url(table_id, &combatant.format_handle()))
                    aria-current=[(Some(id) == selected_id).then_some("page")]
                { (combatant.name) }
            }
            a.button
                href=(format_tool_url(CalculatorPagePath, Some(table_id)))
                aria-current=[selected_id.is_none().then_some("page")]
            { "A newcomer" }
        }
    }
}

fn render_sheet_panel(
    calculator: &CalculatorState,
    query: &CalculatorQuery,
    encounter: Option<&Encounter>,
) -> Markup {
    let rules = &calculator.rules;
    let sheet = &calculator.sheet;
    html! {
        div.panel {
            (render_hidden_fields(calculator, query))
            div #stats .field-row {
                (render_stat_fields(rules, calculator.side, sheet, STAT_PARAMETER_PREFIX))
            }
            @if rules.has_modifier(calculator.side) {
                (render_custom_bonus_row())
            }
            div #calculator-errors role="alert" {
                @for error in &calculator.errors {
                    p.notice.text-danger { (format_sentence(&error.message)) }
                }
            }
            (render_breakdown(rules, calculator.side, sheet, ActionTarget::Form))
            div #odds-comparison {
                @match encounter {
                    Some(encounter) => (render_comparison(calculator, encounter)),
                    None => p.help-text {
                        "Open the calculator from a table to see your odds against its fight."
                    },
                }
            }
        }
    }
}

fn render_hidden_fields(calculator: &CalculatorState, query: &CalculatorQuery) -> Markup {
    html! {
        @for name in PRESERVED_PARAMETERS {
            @if let Some(value) = query.get(name) {
                input type="hidden" name=(name) value=(value);
            }
        }
        input #modifier-sources
            type="hidden"
            name=(MODIFIER_SOURCES_PARAMETER)
            value=(format_modifier_sources(&calculator.rules, &calculator.sheet));
    }
}

fn render_custom_bonus_row() -> Markup {
    html! {
        div #custom-bonus .field-row {
            label.field.field-wide {
                span { "Any other bonus" }
                input
                    name=(BONUS_PARAMETER)
                    data-clears
                    placeholder="+2 or +2:luck"
                    autocomplete="off";
            }
            button name=(ADD_BONUS_PARAMETER) { "Add" }
        }
    }
}
