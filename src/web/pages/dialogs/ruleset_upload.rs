//! The dialog that previews an uploaded ruleset, asks about a taken name, and then confirms that it
//! was saved.

use axum::extract::{Query, State};
use axum::http::StatusCode;
use maud::{Markup, html};
use serde::Deserialize;

use crate::api::paths::{RulesetUploadDialogPath, TableRulesPath, TablesPath};
use crate::api::{RulesetResponse, RulesetUploadQuery};
use crate::library::{ConflictPolicy, ReplacedRuleset};
use crate::store::TableId;
use crate::syntax::quote_token;
use crate::table::GmSnapshot;
use crate::web::error::Result;
use crate::web::extractors::{RawBody, RequireGm};
use crate::web::pages::components::rulesets::render_rules_summary;
use crate::web::pages::layout::render_dialog;
use crate::web::pages::urls::FollowUp;
use crate::web::state::SharedState;

#[derive(Deserialize)]
pub struct UploadContext {
    #[serde(rename = "table")]
    table_id: Option<TableId>,
    /// The ruleset that the page has opened for editing.
    #[serde(rename = "edit")]
    edited_ruleset_id: Option<String>,
}

pub async fn show_dialog(
    _: RulesetUploadDialogPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
    Query(context): Query<UploadContext>,
    Query(mut query): Query<RulesetUploadQuery>,
    RawBody(bytes): RawBody,
) -> Result<Markup> {
    let preview_query = RulesetUploadQuery {
        dry_run: true,
        source: query.source.clone(),
        on_conflict: Some(ConflictPolicy::Replace),
    };
    let preview = match state.save_ruleset(bytes.clone(), preview_query).await {
        Ok(preview) => preview,
        Err(error) if error.status == StatusCode::UNPROCESSABLE_ENTITY => {
            return Ok(render_diagnostics_dialog(&error.message));
        }
        Err(error) => return Err(error),
    };
    let is_edited_file = preview.replaces == Some(ReplacedRuleset::HouseRule)
        && context.edited_ruleset_id.as_ref() == Some(&preview.id);
    if is_edited_file {
        query.on_conflict = Some(ConflictPolicy::Replace);
    }
    if let Some(replaced) = preview.replaces
        && query.on_conflict.is_none()
    {
        let controls = render_conflict_controls(&preview.id, replaced);
        return Ok(render_ruleset_dialog(&preview, controls));
    }
    if query.dry_run {
        return Ok(render_ruleset_dialog(
            &preview,
            render_save_controls(&preview),
        ));
    }

    let snapshot = match context.table_id {
        Some(table_id) => Some(state.get_gm_snapshot(table_id, tokens).await?),
        None => None,
    };
    query.on_conflict.get_or_insert(ConflictPolicy::KeepBoth);
    let ruleset = state.save_ruleset(bytes, query).await?;
    let controls = match snapshot {
        Some(snapshot) => render_use_at_table_form(&snapshot, &ruleset),
        None => render_create_table_form(&ruleset),
    };
    Ok(render_ruleset_dialog(&ruleset, controls))
}

fn render_ruleset_dialog(ruleset: &RulesetResponse, controls: Markup) -> Markup {
    let content = html! {
        (render_rules_summary(&ruleset.summary))
        (controls)
    };
    render_dialog(&ruleset.name, content)
}

fn render_diagnostics_dialog(diagnostics: &str) -> Markup {
    let content = html! {
        pre tabindex="0" { (diagnostics) }
    };
    render_dialog("This file has faults", content)
}

fn render_save_controls(ruleset: &RulesetResponse) -> Markup {
    html! {
        div.field-row {
            p.help-text.field-row-text {
                "It will be known as " code { (ruleset.id) } "."
                @if ruleset.replaces.is_some() { " The earlier version goes to Recently deleted." }
            }
            button.button-primary data-saves autofocus { "Save" }
        }
    }
}

fn render_conflict_controls(ruleset_id: &str, replaced: ReplacedRuleset) -> Markup {
    html! {
        p.notice {
            @match replaced {
                ReplacedRuleset::BuiltIn => {
                    "A built-in game is called " code { (ruleset_id) } ". "
                    "Replacing it hides it until you delete these rules."
                },
                ReplacedRuleset::HouseRule => {
                    "You have other rules called " code { (ruleset_id) } ". "
                    "Replacing them moves them to Recently deleted."
                },
            }
        }
        div.field-row {
            button.align-end data-saves name="on_conflict" value=(ConflictPolicy::Replace) {
                "Replace"
            }
            button.button-primary
                data-saves
                name="on_conflict"
                value=(ConflictPolicy::KeepBoth)
                autofocus
            {
                "Keep both"
            }
        }
    }
}

fn render_saved_message(ruleset: &RulesetResponse) -> Markup {
    html! {
        p.field-row-text role="status" { "Saved as " code { (ruleset.id) } "." }
    }
}

fn render_use_at_table_form(snapshot: &GmSnapshot, ruleset: &RulesetResponse) -> Markup {
    let table_id = snapshot.get_table_id();
    let is_running = snapshot.get_encounter().get_phase().is_running();
    html! {
        @if is_running {
            p.notice {
                "The fight in progress keeps its rules. The GM's screen offers these once it ends."
            }
        }
        form.field-row
            data-post=(TableRulesPath { table_id })
            data-then=(FollowUp::OpenTable(table_id))
        {
            (render_saved_message(ruleset))
            button.button-primary name="rules" value=(ruleset.id) {
                @if is_running { "Use them after this fight" } @else { "Use them at this table" }
            }
        }
    }
}

fn render_create_table_form(ruleset: &RulesetResponse) -> Markup {
    html! {
        form.field-row data-post=(TablesPath) data-then=(FollowUp::OpenCreatedTable) {
            (render_saved_message(ruleset))
            input type="hidden" name="name" value=(ruleset.name);
            button.button-primary name="rules" value=(quote_token(&ruleset.id)) {
                "Make a table with them"
            }
        }
    }
}
