//! What the GM sees when saved data is damaged: what it is, and the ways out.

use axum::extract::{Request, State};
use axum::http::header;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use maud::{Markup, Render, html};

use crate::api::paths::{
    BackupsPagePath, ExportPath, FightPath, HomePagePath, LibraryItemPath, RescuePagePath,
    TablePath,
};
use crate::backup::{Backup, DamagedPart, RestoreSource};
use crate::store::DamageScope;
use crate::web::auth::read_tokens;
use crate::web::backup_status::BackupStatus;
use crate::web::error::CorruptionMarker;
use crate::web::pages::components::recovery::{DeleteButton, render_restore_form, render_time};
use crate::web::pages::layout::{render_error_page, render_plain_page, render_tool_page};
use crate::web::pages::text::{capitalize_first_letter, format_sentence};
use crate::web::pages::urls::FollowUp;
use crate::web::state::SharedState;

const PLAYER_MESSAGE: &str = "this table's saved data is damaged. The GM can repair it";
const REBUILD_LABEL: &str = "Keep what can be read, and go on";

/// Notes a response that failed on corrupt data, and replaces its page, if it is one.
pub async fn explain_damage(
    State(state): State<SharedState>,
    request: Request,
    next: Next,
) -> Response {
    let headers = request.headers().clone();
    let response = next.run(request).await;
    if response.extensions().get::<CorruptionMarker>().is_none() {
        return response;
    }
    state.backups.invalidate_damage();
    let content_type = response.headers().get(header::CONTENT_TYPE);
    if !content_type.is_some_and(|value| value.as_bytes().starts_with(b"text/html")) {
        return response;
    }
    if !state.is_gm(&read_tokens(&headers)) {
        return (response.status(), render_error_page(PLAYER_MESSAGE)).into_response();
    }
    match state.load_backup_status().await {
        Ok(status) if !status.damage.is_empty() => {
            (response.status(), render_damage_page(&status)).into_response()
        }
        _ => response,
    }
}

fn render_damage_page(status: &BackupStatus) -> Markup {
    let content = html! {
        h1 { "That did not open" }
        (render_damage_panel(status))
        nav.tab-list aria-label="Other pages" {
            a.button href=(HomePagePath) { "Your tables" }
            a.button href=(BackupsPagePath) { "All backups" }
        }
    };
    render_tool_page("Damaged data", None, content)
}

/// Renders nothing if `status` has no damage.
pub fn render_damage_panel(status: &BackupStatus) -> Markup {
    if status.damage.is_empty() {
        return Markup::default();
    }
    let backup = status.find_last_good_backup();
    let source = match backup {
        Some(backup) => RestoreSource::Backup(backup.id.clone()),
        None => RestoreSource::NoBackup,
    };
    html! {
        section #damage .panel.warning-panel.stack-layout aria-labelledby="damage-title" {
            h2 #damage-title { "Some saved data is damaged" }
            (render_backup_offer(backup))
            div.field-row {
                (render_restore_form(&source, render_restore_button(backup)))
                a.button href=(ExportPath) download { "Download what can be read" }
            }
            ul.result-list aria-label="What is damaged" tabindex="0" {
                @for damage in &status.damage {
                    li.result-item {
                        div {
                            strong { (capitalize_first_letter(&damage.title)) }
                            small { (format_sentence(&damage.detail)) }
                        }
                        (render_delete_button(damage))
                    }
                }
            }
        }
    }
}

/// Renders the page of a database that cannot be opened. `failure` is that of an earlier attempt.
pub fn render_rescue_page(
    path: &RescuePagePath,
    backup: Option<&Backup>,
    failure: Option<&str>,
) -> Markup {
    let content = html! {
        h1 { "ondeck cannot open your saved data" }
        @if let Some(failure) = failure {
            p.panel.warning-panel role="alert" { (format_sentence(failure)) }
        }
        div.panel.stack-layout {
            p { "The file that holds your tables and library is damaged." }
            (render_backup_offer(backup))
            form method="post" action=(path) { (render_restore_button(backup)) }
        }
    };
    render_plain_page("Damaged data", content)
}

fn render_backup_offer(backup: Option<&Backup>) -> Markup {
    html! {
        p {
            @if let Some(backup) = backup {
                "The last good backup is from "
                strong { (render_time(backup.created_at)) }
                ". Restoring it replaces only what is damaged. Newer play that can still be read "
                "is kept, and so is the damaged file."
            } @else {
                "There is no good backup. ondeck can start a new file with everything that it "
                "can still read, and keep the damaged one."
            }
        }
    }
}

fn render_restore_button(backup: Option<&Backup>) -> Markup {
    html! {
        button.button-primary {
            @if backup.is_some() { "Restore this backup" } @else { (REBUILD_LABEL) }
        }
    }
}

fn render_delete_button(part: &DamagedPart) -> Markup {
    let path = match part.scope {
        DamageScope::Database => return Markup::default(),
        DamageScope::Table(table_id) => TablePath { table_id }.to_string(),
        DamageScope::Fight { table_id, fight_id } => FightPath { table_id, fight_id }.to_string(),
        DamageScope::LibraryItem(item_id) => LibraryItemPath { item_id }.to_string(),
    };
    let button = DeleteButton {
        path: &path,
        label: "Delete",
        name: &part.title,
        follow_up: Some(FollowUp::OpenHomePage),
        undo_follow_up: FollowUp::Reload,
    };
    button.render()
}
