//! The page that lists the backups, and the fragment that warns about saved data.

use axum::extract::State;
use maud::{Markup, html};

use super::damage::render_damage_panel;
use crate::api::paths::{BackupsPagePath, ExportPath, HomePagePath, NoticesPath};
use crate::backup::{Backup, RestoreOutcome, RestoreSource, format_local_time};
use crate::web::backup_status::BackupStatus;
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::pages::components::recovery::{
    render_deleted_items_link, render_failure_notice, render_notices, render_restore_form,
    render_time,
};
use crate::web::pages::error::{GmAuthResult, PageResult};
use crate::web::pages::layout::render_tool_page;
use crate::web::pages::text::format_sentence;
use crate::web::state::SharedState;

pub async fn show_page(
    _: BackupsPagePath,
    State(state): State<SharedState>,
    authorization: GmAuthResult,
) -> PageResult {
    authorization?;
    let status = state.load_backup_status().await?;
    let content = html! {
        h1 { "Backups" }
        @if let Some(outcome) = state.backups.take_unread_restore_outcome() {
            (render_restore_outcome(&outcome))
        }
        (render_damage_panel(&status))
        (render_failure_notice(&status))
        p.page-intro {
            "ondeck backs up your tables, library and house rules by itself as you play. "
            @if status.damage.is_empty() {
                "Restoring one takes them back to that time. A table that you have played at "
                "since is kept too, as a copy, and today's state becomes a backup of its own."
            }
        }
        div.panel { (render_backup_list(&status)) }
        p.page-intro.page-footnote {
            "Backups are on this computer, in " code { (state.data_directory.display()) }
            ". To be safe from losing the computer, keep an export somewhere else."
        }
        nav.tab-list aria-label="Saved data" {
            a.button href=(ExportPath) download { "Export everything" }
            (render_deleted_items_link(None))
        }
    };
    Ok(render_tool_page("Backups", None, content))
}

pub async fn show_notices(
    _: NoticesPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Markup> {
    Ok(render_notices(&state.load_backup_status().await?))
}

fn render_restore_outcome(outcome: &RestoreOutcome) -> Markup {
    html! {
        div #restore-outcome .panel.stack-layout.warning-panel[!outcome.is_restored] role="status" {
            p { (format_sentence(&outcome.message)) }
            a.button.button-primary href=(HomePagePath) { "Your tables" }
        }
    }
}

fn render_backup_list(status: &BackupStatus) -> Markup {
    html! {
        ul #backup-list .result-list {
            @for backup in &status.backups {
                (render_backup(backup))
            }
            @if status.backups.is_empty() {
                li { "There is no backup yet. The first is taken within a few minutes of play." }
            }
        }
    }
}

fn render_backup(backup: &Backup) -> Markup {
    let button = html! {
        button aria-label={ "Restore: " (format_local_time(backup.created_at)) } { "Restore" }
    };
    html! {
        li.result-item {
            div {
                strong { (render_time(backup.created_at)) }
                small { (backup.reason) " · " (backup.format_size()) }
            }
            @if backup.is_good() {
                (render_restore_form(&RestoreSource::Backup(backup.id.clone()), button))
            } @else {
                span.tag.tag-state { "has damage" }
            }
        }
    }
}
