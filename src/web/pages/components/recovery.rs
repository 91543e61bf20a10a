//! Controls that delete something or restore a backup, and warnings about saved data.

use std::fmt::Display;

use jiff::Timestamp;
use maud::{Markup, html};

use crate::api::paths::{BackupsPagePath, DeletedItemsPagePath, NoticesPath, RestoreBackupPath};
use crate::backup::{RestoreSource, format_local_time};
use crate::store::TableId;
use crate::web::backup_status::BackupStatus;
use crate::web::pages::text::format_sentence;
use crate::web::pages::urls::{FollowUp, format_tool_url};

/// A button that deletes at once, after which the script offers to undo that.
pub struct DeleteButton<'a> {
    pub path: &'a dyn Display,
    pub label: &'a str,
    /// The name of what is deleted.
    pub name: &'a str,
    /// `None` closes or reloads the dialog that has the button.
    pub follow_up: Option<FollowUp>,
    pub undo_follow_up: FollowUp,
}

impl maud::Render for DeleteButton<'_> {
    fn render(&self) -> Markup {
        html! {
            form
                data-delete=(self.path.to_string())
                data-then=[self.follow_up]
                data-deleted={ "Deleted: " (self.name) }
                data-undo-then=(self.undo_follow_up)
            {
                button.text-danger aria-label={ (self.label) ": " (self.name) } { (self.label) }
            }
        }
    }
}

/// Renders `time`, which the script converts to the viewer's time zone.
pub fn render_time(time: Timestamp) -> Markup {
    html! {
        time datetime=(time.strftime("%FT%TZ")) { (format_local_time(time)) }
    }
}

pub fn render_deleted_items_link(table_id: Option<TableId>) -> Markup {
    html! {
        a.button href=(format_tool_url(DeletedItemsPagePath, table_id)) { "Recently deleted" }
    }
}

/// Renders a form around `button` that restores `source`, and then shows the outcome.
pub fn render_restore_form(source: &RestoreSource, button: Markup) -> Markup {
    let path = RestoreBackupPath {
        source: source.to_string(),
    };
    html! {
        form data-restore=(path) data-then=(BackupsPagePath) { (button) }
    }
}

/// Renders the element that the script keeps up to date with short warnings from `status`.
pub fn render_notices(status: &BackupStatus) -> Markup {
    html! {
        div #notices data-notices=(NoticesPath) role="status" {
            @if !status.damage.is_empty() {
                p.panel.warning-panel {
                    "Some saved data is damaged. "
                    a href=(BackupsPagePath) { "See what, and repair it" }
                }
            } @else if status.has_unread_restore_outcome {
                p.panel.warning-panel {
                    "ondeck has restarted to restore a backup. "
                    a href=(BackupsPagePath) { "See what happened" }
                }
            } @else {
                (render_failure_notice(status))
            }
        }
    }
}

pub fn render_failure_notice(status: &BackupStatus) -> Markup {
    html! {
        @if let Some(failure) = &status.failure {
            p.panel.warning-panel {
                strong { "The last backup failed. " }
                (format_sentence(failure))
                " You can go on playing; ondeck tries again in a few minutes."
            }
        }
    }
}
