//! The home page: the GM's tables, the sample fights and the form for a new table.

use std::time::Duration;

use axum::extract::State;
use maud::{Markup, html};
use tokio::time::timeout;

use super::damage::render_damage_panel;
use crate::api::paths::{BackupsPagePath, GmScreenPath, HomePagePath, TablesPath};
use crate::limits;
use crate::rules::{RulesetMetadata, Shelf};
use crate::syntax::quote_token;
use crate::table::{Error, SAMPLES, TableSummary};
use crate::web::backup_status::BackupStatus;
use crate::web::pages::components::recovery::{render_deleted_items_link, render_notices};
use crate::web::pages::components::rulesets::format_ruleset_label;
use crate::web::pages::error::{GmAuthResult, PageResult};
use crate::web::pages::layout::render_tool_page;
use crate::web::pages::urls::FollowUp;
use crate::web::state::SharedState;

/// The page does not wait longer for the check of a large database; the script fetches its result.
const STATUS_TIMEOUT: Duration = Duration::from_millis(500);

const NOT_GM_MESSAGE: &str =
    "players join by the GM's QR code, and the GM by the link that ondeck prints when it starts";

pub async fn show_page(
    _: HomePagePath,
    State(state): State<SharedState>,
    authorization: GmAuthResult,
) -> PageResult {
    if authorization.is_err() {
        return Err(Error::Forbidden(NOT_GM_MESSAGE).into());
    }
    let tables = state
        .worker
        .run_job(|transaction| transaction.list_tables())
        .await?;
    let rulesets = state
        .read_rulesets(|directory| directory.list_metadata())
        .await?;
    let status = match timeout(STATUS_TIMEOUT, state.load_backup_status()).await {
        Ok(status) => status?,
        Err(_) => BackupStatus::default(),
    };
    let content = html! {
        @if status.damage.is_empty() {
            (render_notices(&status))
        } @else {
            (render_damage_panel(&status))
        }
        @if tables.is_empty() {
            h1 { "Who goes next? ondeck knows the rules." }
            p.page-intro {
                "Try a sample fight, or make a table for your own group. "
                "Everything is saved on this computer as you play."
            }
        } @else {
            h1 { "Your tables" }
            (render_table_list(&tables))
        }
        nav.tab-list aria-label="Saved data" {
            (render_deleted_items_link(None))
            a.button href=(BackupsPagePath) { "Backups" }
        }
        h2 { "Sample fights" }
        (render_sample_form())
        h2 { "A new table" }
        (render_new_table_form(&rulesets))
    };
    Ok(render_tool_page("Tables", None, content))
}

fn render_table_list(tables: &[TableSummary]) -> Markup {
    html! {
        ul.choice-grid {
            @for table in tables.iter().rev() {
                li {
                    a.choice-card href=(GmScreenPath { table_id: table.id }) {
                        strong { (table.name) }
                        @if table.latest {
                            small { "last played" }
                        }
                    }
                }
            }
        }
    }
}

fn render_sample_form() -> Markup {
    html! {
        form.choice-grid data-post=(TablesPath) data-then=(FollowUp::OpenCreatedTable) {
            @for sample in SAMPLES {
                button.choice-card name="sample" value=(sample.id) {
                    strong { (sample.game) }
                    small { "Ready to start" }
                }
            }
        }
    }
}

fn render_new_table_form(rulesets: &[RulesetMetadata]) -> Markup {
    html! {
        form data-post=(TablesPath) data-then=(FollowUp::OpenCreatedTable) {
            div.field-row {
                label.field.field-wide {
                    span { "Name" }
                    input
                        name="name"
                        placeholder="Friday night"
                        maxlength=(limits::MAX_NAME_CHARS)
                        autocomplete="off";
                }
                button.button-primary { "Make the table" }
            }
            fieldset.choice-grid {
                legend { "Game" }
                @for (index, ruleset) in rulesets.iter().enumerate() {
                    label.choice-card {
                        span {
                            @let value = quote_token(&ruleset.id);
                            input type="radio" name="rules" value=(value) checked[index == 0];
                            strong { (format_ruleset_label(ruleset, rulesets)) }
                        }
                        small { (ruleset.description) }
                    }
                }
            }
        }
    }
}
