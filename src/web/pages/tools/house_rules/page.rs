//! The handler and the layout of the house rules page.

use std::sync::Arc;

use axum::extract::{Query, State};
use maud::{Markup, html};
use serde::Deserialize;

use super::form::{FormContext, render_house_rule_form, render_house_rule_preview};
use super::ruleset_list::{load_ruleset_listings, render_ruleset_list};
use crate::api::paths::{RulesPagePath, RulesetUploadDialogPath};
use crate::rules::{BuiltIn, HouseRuleForm, Ruleset, RulesetLoadError, Shelf};
use crate::store::{RulesetDirectory, TableId};
use crate::web::extractors::RequireGm;
use crate::web::pages::components::fields::render_submit_row;
use crate::web::pages::components::recovery::render_deleted_items_link;
use crate::web::pages::error::{GmAuthResult, PageResult};
use crate::web::pages::layout::render_tool_page;
use crate::web::pages::urls::format_tool_url;
use crate::web::state::SharedState;

#[derive(Deserialize)]
pub struct RulesPageQuery {
    #[serde(rename = "table")]
    table_id: Option<TableId>,
    /// The built-in ruleset that the form changes. Only the form itself sends it.
    #[serde(rename = "extends")]
    base_ruleset_id: Option<String>,
    #[serde(rename = "edit")]
    edited_ruleset_id: Option<String>,
}

/// A saved or built-in ruleset that is open for editing.
struct EditedRuleset {
    id: String,
    text: String,
    /// `None` if the file says more than the form can.
    form_state: Option<FormState>,
}

struct FormState {
    base: Arc<Ruleset>,
    form: HouseRuleForm,
}

pub async fn show_page(
    _: RulesPagePath,
    State(state): State<SharedState>,
    authorization: GmAuthResult,
    Query(query): Query<RulesPageQuery>,
    Query(form): Query<HouseRuleForm>,
) -> PageResult {
    let RequireGm(tokens) = authorization?;
    let table_id = query.table_id;
    let mut candidate_ids = Vec::from_iter(query.base_ruleset_id.clone());
    if let Some(table_id) = table_id {
        let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
        candidate_ids.push(snapshot.get_rules().get_id().to_owned());
    }
    let submitted_state = FormState {
        base: find_base_ruleset(&candidate_ids)?,
        form,
    };
    let edited_ruleset = match query.edited_ruleset_id {
        Some(id) => {
            let load = move |directory: &RulesetDirectory| load_edited_ruleset(directory, id);
            state.read_rulesets(load).await??
        }
        None => None,
    };
    let form_state = match &edited_ruleset {
        Some(ruleset) if query.base_ruleset_id.is_none() => ruleset.form_state.as_ref(),
        _ => Some(&submitted_state),
    };
    let context = FormContext {
        table_id,
        edited_ruleset_id: edited_ruleset.as_ref().map(|ruleset| ruleset.id.as_str()),
    };
    let listings = state.read_rulesets(load_ruleset_listings).await?;
    let content = html! {
        h1 { "House rules" }
        p.page-intro {
            "Change a game, or write your own. A fight keeps the rules that it began with."
        }
        (render_editing_notice(context))
        @if let Some(FormState { base, form }) = form_state {
            div.column-layout {
                (render_house_rule_form(context, base, form))
                (render_house_rule_preview(context, base, form))
            }
        }
        div.column-layout {
            (render_upload_form(context, edited_ruleset.as_ref()))
            (render_ruleset_list(table_id, &listings))
        }
        (render_deleted_items_link(table_id))
    };
    Ok(render_tool_page("House rules", table_id, content))
}

/// Returns the first of `candidate_ids` that is built in, or else the default ruleset.
fn find_base_ruleset(candidate_ids: &[String]) -> Result<Arc<Ruleset>, RulesetLoadError> {
    match candidate_ids.iter().find_map(|id| BuiltIn.find(id).ok()) {
        Some(ruleset) => Ok(ruleset),
        None => BuiltIn.find(BuiltIn::DEFAULT_RULESET_ID),
    }
}

/// Returns `None` for an unknown `id`, because deleting a ruleset reloads the page that edits it.
fn load_edited_ruleset(
    directory: &RulesetDirectory,
    id: String,
) -> Result<Option<EditedRuleset>, RulesetLoadError> {
    let text = match directory.read_ruleset_text(&id) {
        Err(RulesetLoadError::UnknownId { .. }) => return Ok(None),
        result => result?,
    };
    let form_state = BuiltIn.list_rulesets().into_iter().find_map(|base| {
        let form = HouseRuleForm::parse_ruleset_file(&text, &base)?;
        Some(FormState { base, form })
    });
    Ok(Some(EditedRuleset {
        id,
        text,
        form_state,
    }))
}

fn render_editing_notice(context: FormContext<'_>) -> Markup {
    html! {
        @if let Some(ruleset_id) = context.edited_ruleset_id {
            p #edited-ruleset .page-intro {
                "You are editing " code { (ruleset_id) } ". "
                a href=(format_tool_url(RulesPagePath, context.table_id)) { "Start a new house rule" }
            }
        }
    }
}

fn render_upload_form(context: FormContext<'_>, edited_ruleset: Option<&EditedRuleset>) -> Markup {
    let is_only_editor = edited_ruleset.is_some_and(|ruleset| ruleset.form_state.is_none());
    html! {
        form #ruleset-upload .panel.stack-layout data-upload=(RulesetUploadDialogPath) {
            h2 { @if is_only_editor { "Its file" } @else { "Or a file" } }
            (context.render_upload_fields())
            label.field.field-wide {
                span { "Pick a .toml file, or drop one anywhere here" }
                input type="file" accept=".toml,.txt" multiple;
            }
            label.field.field-wide {
                span { "Or type it" }
                textarea name="text" rows="10" required spellcheck="false" autofocus[is_only_editor] {
                    @if let Some(ruleset) = edited_ruleset { (ruleset.text) }
                }
            }
            (render_submit_row("Check it"))
        }
    }
}
