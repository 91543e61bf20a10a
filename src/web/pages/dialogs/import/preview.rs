//! The handler of the import dialog, and the choices that apply to the whole file.

use axum::extract::State;
use axum::http::StatusCode;
use maud::{Markup, Render, html};

use super::item_table::{MAX_PREVIEW_ROWS, render_item_table, render_omitted_count};
use crate::api::ImportQuery;
use crate::api::paths::ImportDialogPath;
use crate::export::{ExportSummary, ImportReport};
use crate::import::TextEncoding;
use crate::library::ConflictPolicy;
use crate::rules::{RulesetMetadata, Shelf, Side};
use crate::web::error::Result;
use crate::web::extractors::{CheckedQuery, ImportBody, RequireGm};
use crate::web::pages::components::rulesets::render_ruleset_select;
use crate::web::pages::components::select::Select;
use crate::web::pages::layout::render_dialog;
use crate::web::pages::text::format_sentence;
use crate::web::state::SharedState;
use crate::{limits, strings};

const PREVIEW_TITLE: &str = "This is what was read";

pub async fn show_dialog(
    _: ImportDialogPath,
    State(state): State<SharedState>,
    _: RequireGm,
    CheckedQuery(query): CheckedQuery<ImportQuery>,
    ImportBody(bytes): ImportBody,
) -> Result<Markup> {
    // A faulty correction must not replace the preview in which it can be fixed.
    let is_plain_preview = query.dry_run && query.edits.is_none() && query.party.is_none();
    let report = match state.import_file(bytes, query.clone()).await {
        Err(error) if is_plain_preview && error.status == StatusCode::UNPROCESSABLE_ENTITY => {
            return Ok(render_dialog(
                "This could not be read",
                render_failure(&query, &error.message),
            ));
        }
        result => result?,
    };
    if let Some(message) = &report.saved {
        return Ok(render_dialog("Imported", render_confirmation(message)));
    }
    if let Some(export) = &report.export {
        return Ok(render_dialog(PREVIEW_TITLE, render_export_preview(export)));
    }
    let rulesets = state
        .read_rulesets(|directory| directory.list_metadata())
        .await?;
    // Dropping the report of a large file is slow too.
    let render = move || {
        Ok(render_dialog(
            PREVIEW_TITLE,
            render_preview(&query, &report, &rulesets),
        ))
    };
    state.run_blocking_task(render).await
}

fn render_confirmation(message: &str) -> Markup {
    html! {
        p role="status" { (format_sentence(message)) }
        form.field-row method="dialog" {
            button.button-primary.align-end autofocus { "Done" }
        }
    }
}

fn render_failure(query: &ImportQuery, message: &str) -> Markup {
    let encoding = query.encoding.map(|encoding| encoding.to_string());
    html! {
        div #import-reading .field-row data-choices data-resets {
            @if !query.source.is_empty() {
                (render_encoding_select(encoding.as_deref().unwrap_or_default()))
            }
        }
        p.notice.text-danger role="alert" { (format_sentence(message)) }
    }
}

fn render_export_preview(export: &ExportSummary) -> Markup {
    html! {
        p { "An ondeck export with " (export) ". Nothing that is here will be replaced." }
        p.help-text { (strings::format_list(&export.table_names, "and")) }
        div.field-row { (render_save_button()) }
    }
}

fn render_save_button() -> Markup {
    html! {
        button #save-upload .button-primary.align-end data-saves autofocus { "Save" }
    }
}

fn render_preview(
    query: &ImportQuery,
    report: &ImportReport,
    rulesets: &[RulesetMetadata],
) -> Markup {
    let summary = &report.summary;
    html! {
        div #import-reading .field-row data-choices data-resets {
            (render_ruleset_select("For the game", "rules", &report.ruleset_id, rulesets))
            // Pasted text has no encoding to choose.
            @if let Some(encoding) = summary.encoding.as_ref().filter(|_| !query.source.is_empty()) {
                (render_encoding_select(encoding))
            }
            p.help-text.field-row-text { "Format: " (summary.format) }
        }
        @if !summary.is_empty() {
            (render_common_choices(query, report))
        }
        div #import-items .result-list tabindex="0" role="region" aria-label="What was read" {
            @if summary.is_encoding_guessed {
                p.notice { "The encoding is a guess. If accents look wrong, choose another." }
            }
            @for warning in summary.warnings.iter().take(MAX_PREVIEW_ROWS) {
                p.notice.text-danger { (format_sentence(warning)) }
            }
            (render_omitted_count(summary.warnings.len().saturating_sub(MAX_PREVIEW_ROWS)))
            (render_item_table(query, report))
        }
        @if !summary.is_empty() {
            div #import-actions .field-row {
                p.field-row-text { (summary.format_counts()) (format_forecast(report)) }
                (render_save_button())
            }
        }
    }
}

/// `selected_name` is empty if no encoding has been chosen or detected.
fn render_encoding_select(selected_name: &str) -> Markup {
    let mut select = Select::new("Encoding", "encoding").with_selected(selected_name);
    if selected_name.is_empty() {
        select.add_option("", "detect it");
    }
    for choice in TextEncoding::list_common() {
        select.add_option(
            choice.encoding,
            format!("{} ({})", choice.encoding, choice.label),
        );
    }
    select.with_selected_option().render()
}

fn render_common_choices(query: &ImportQuery, report: &ImportReport) -> Markup {
    let side_select = Select::new("Side of all", "side")
        .with_option("", "as in the file")
        .with_option(Side::Pc, "PCs")
        .with_option(Side::Ally, "Allies")
        .with_option(Side::Enemy, "Enemies")
        .with_selected(query.side.map_or("", Side::get_keyword));
    let selected_policy = query.on_conflict.map(|policy| policy.to_string());
    let policy_select = Select::new("Where a name is taken", "on_conflict")
        .with_option("", "as shown")
        .with_option(ConflictPolicy::KeepBoth, "keep both")
        .with_option(ConflictPolicy::Replace, "replace")
        .with_selected(selected_policy.unwrap_or_default());
    html! {
        div #import-choices .field-row data-choices {
            @if !report.summary.creatures.is_empty() {
                (side_select)
                label #import-party .field.field-wide {
                    span { "Also make a party, called" }
                    input
                        name="party"
                        value=[&query.party]
                        placeholder="no party"
                        maxlength=(limits::MAX_NAME_CHARS)
                        autocomplete="off";
                }
            }
            @if !report.conflicts.is_empty() {
                div #import-policy { (policy_select) }
            }
        }
    }
}

/// Formats what saving would do besides adding, as in "; 2 to replace".
fn format_forecast(report: &ImportReport) -> String {
    let Some(outcome) = &report.outcome else {
        return String::new();
    };
    let counts = [
        (outcome.updated.len(), "to replace"),
        (outcome.renamed.len(), "to keep under a numbered name"),
        (outcome.unchanged, "there already"),
    ];
    let mut forecast = String::new();
    for (count, phrase) in counts {
        if count > 0 {
            forecast += &format!("; {count} {phrase}");
        }
    }
    forecast
}
