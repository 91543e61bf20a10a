//! The builder's page, and the requests of its script.

use std::sync::Arc;

use axum::extract::{Query, State};
use maud::{Markup, html};

use super::context::BuilderContext;
use super::form::render_draft;
use super::request::{DraftAction, DraftRequest};
use crate::api::paths::{CreatureCataloguePath, EncounterBuilderPath};
use crate::creature::LibraryContent;
use crate::library::{
    DraftOrigin, GroupDraft, LibraryItemKind, SearchQuery, SearchRow, SortColumn, ValidatedDraft,
};
use crate::rules::BuiltIn;
use crate::web::error::{HttpError, Result};
use crate::web::extractors::{JsonBody, RequireGm};
use crate::web::pages::components::library::{list_suitable_games, load_item_ruleset};
use crate::web::pages::components::library_filters::render_search_form;
use crate::web::pages::components::library_listing::{Listing, SortRequest};
use crate::web::pages::components::library_table::LibraryTable;
use crate::web::pages::components::packs::PackPanels;
use crate::web::pages::error::{GmAuthResult, PageResult};
use crate::web::pages::layout::render_wide_tool_page;
use crate::web::pages::urls::{BuilderQuery, PreviewQuery};
use crate::web::state::SharedState;

const COLUMNS: [SortColumn; 4] = [
    SortColumn::Cr,
    SortColumn::Type,
    SortColumn::Hp,
    SortColumn::Ac,
];

pub async fn show_page(
    _: EncounterBuilderPath,
    State(state): State<SharedState>,
    authorization: GmAuthResult,
    Query(query): Query<BuilderQuery>,
) -> PageResult {
    let RequireGm(tokens) = authorization?;
    let saved_draft = load_draft(&state, query).await?;
    let ruleset_id = saved_draft.as_ref().map(|draft| draft.ruleset_id.as_str());
    let ruleset_id = ruleset_id.unwrap_or(BuiltIn::DEFAULT_RULESET_ID);
    let context = BuilderContext::load_for_query(&state, tokens, query, ruleset_id).await?;
    let ruleset_id = context.rules.get_id();
    let draft = saved_draft.unwrap_or_else(|| GroupDraft {
        ruleset_id: ruleset_id.into(),
        ..GroupDraft::default()
    });
    let mut search_query = SearchQuery {
        table_id: query.table_id,
        ..SearchQuery::default()
    };
    let filter_values = state.list_library_filters(search_query.clone()).await?;
    if let [game_id] = list_suitable_games(&state, ruleset_id, &filter_values)
        .await?
        .as_slice()
    {
        search_query.ruleset_id = Some(game_id.clone());
    }
    let catalogue = render_catalogue(&state, search_query, Some(ruleset_id)).await?;
    let fragments = state
        .run_blocking_task(move || Ok(render_draft(&draft, &context)))
        .await?;
    let content = html! {
        div.page-header {
            h1 { "Encounter builder" }
        }
        (fragments.summary)
        div.builder-layout {
            (fragments.form)
            (catalogue)
        }
    };
    Ok(render_wide_tool_page(
        "Encounter builder",
        query.table_id,
        content,
    ))
}

/// Responds to the search form with the catalogue alone, so that searching never touches the draft.
pub async fn show_catalogue(
    _: CreatureCataloguePath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
    Query(mut query): Query<SearchQuery>,
    Query(sort_request): Query<SortRequest>,
) -> Result<Markup> {
    let snapshot = match query.table_id {
        Some(table_id) => Some(state.get_gm_snapshot(table_id, tokens).await?),
        None => None,
    };
    let ruleset_id = snapshot
        .as_ref()
        .map(|snapshot| snapshot.get_rules().get_id());
    sort_request.apply_to(&mut query);
    render_catalogue(&state, query, ruleset_id).await
}

pub async fn update_draft(
    _: EncounterBuilderPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
    Query(query): Query<BuilderQuery>,
    JsonBody(request): JsonBody<DraftRequest>,
) -> Result<Markup> {
    let mut draft = request.draft;
    draft.check_size()?;
    let mut context =
        BuilderContext::load_for_query(&state, tokens, query, &draft.ruleset_id).await?;
    context.party_fields = request.party;
    match request.action {
        DraftAction::Refresh => {}
        DraftAction::Add(reference) => {
            let item = state.get_library_item(reference).await?;
            for member in item.content.list_members() {
                draft.add_member(&member)?;
            }
        }
        DraftAction::AddEvent => draft.add_event()?,
        DraftAction::Save => draft.origin = Some(save_draft(&state, &draft, &context).await?),
        DraftAction::SaveCopy => {
            draft.origin = None;
            draft.origin = Some(save_draft(&state, &draft, &context).await?);
        }
    }
    let fragments = state
        .run_blocking_task(move || Ok(render_draft(&draft, &context)))
        .await?;
    Ok(html! { (fragments.summary) (fragments.form) })
}

/// Loads the item that `query` edits or copies, if it names one.
async fn load_draft(state: &SharedState, query: BuilderQuery) -> Result<Option<GroupDraft>> {
    let Some(item_id) = query.item_id.or(query.copied_item_id) else {
        return Ok(None);
    };
    let item = state.get_library_item(item_id.into()).await?;
    let LibraryContent::Group(group) = &item.content else {
        let name = item.content.get_name();
        let message = format!("{name} is a creature, not a party or an encounter");
        return Err(HttpError::from_bad_value(message));
    };
    let mut draft = GroupDraft::from_group(group, item.ruleset_id);
    if query.item_id.is_some() {
        draft.origin = Some(DraftOrigin::new(item_id, group));
    } else {
        draft.name.push_str(" (copy)");
    }
    Ok(Some(draft))
}

async fn save_draft(
    state: &SharedState,
    draft: &GroupDraft,
    context: &BuilderContext,
) -> Result<DraftOrigin> {
    let rules = if draft.ruleset_id == context.rules.get_id() {
        Arc::clone(&context.rules)
    } else {
        load_item_ruleset(state, &draft.ruleset_id).await?
    };
    let draft = draft.clone();
    let table_id = context.query.table_id;
    let validated_draft = state
        .run_blocking_task(move || Ok(ValidatedDraft::new(&draft, rules, table_id)?))
        .await?;
    let origin = state
        .worker
        .run_job(move |transaction| Ok(transaction.get_library().save_draft(&validated_draft)?))
        .await?;
    Ok(origin)
}

async fn render_catalogue(
    state: &SharedState,
    mut query: SearchQuery,
    ruleset_id: Option<&str>,
) -> Result<Markup> {
    query.kind = Some(LibraryItemKind::Creature);
    let listing = Listing::run_search(state, query, ruleset_id).await?;
    let packs = PackPanels::load_statuses(state, ruleset_id).await?;
    let table = LibraryTable {
        listing: &listing,
        columns: &COLUMNS,
        preview_query: PreviewQuery {
            table_id: None,
            is_read_only: true,
        },
        render_buttons: &render_add_button,
    };
    Ok(html! {
        div.stack-layout.catalogue {
            (packs.render_offer())
            section.panel aria-label="Creatures" {
                (render_search_form(&listing, CreatureCataloguePath, Markup::default()))
                (table)
            }
        }
    })
}

fn render_add_button(row: &SearchRow) -> Markup {
    html! {
        button
            data-action=(DraftAction::Add(row.reference).format_json())
            aria-label={ "Add " (row.summary.name) }
            data-repeats
        {
            "Add"
        }
    }
}
