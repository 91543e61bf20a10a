//! The form that takes files or pasted text to the import preview.

use maud::{Markup, html};

use super::fields::{render_submit_row, render_table_field};
use crate::api::paths::ImportDialogPath;
use crate::store::TableId;

/// A file that does not tell its game is read for that of `table_id`.
pub fn render_import_form(table_id: Option<TableId>) -> Markup {
    html! {
        form #import-form .panel.stack-layout data-upload=(ImportDialogPath) {
            h2 { "Import" }
            p.help-text {
                "Stat blocks for Pathfinder or 5e, a spreadsheet, a file from another tool, or an "
                "ondeck export. You see what was read, and can correct it, before it is saved."
            }
            (render_table_field(table_id))
            label.field.field-wide {
                span { "Pick files, or drop them anywhere here" }
                input type="file" multiple;
            }
            label.field.field-wide {
                span { "Or paste" }
                textarea name="text" rows="4" required spellcheck="false" data-empties {}
            }
            (render_submit_row("Read it"))
        }
    }
}
