//! The dialog that asks several targets for a save.

use axum::extract::State;
use maud::{Markup, html};

use crate::api::paths::SaveDialogPath;
use crate::syntax::{CommandKind, keywords};
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::pages::commands::Placeholder;
use crate::web::pages::components::fields::render_segment;
use crate::web::pages::components::targets::{TargetPicker, build_targets_template};
use crate::web::pages::components::text_field::TextField;
use crate::web::pages::layout::render_dialog;
use crate::web::state::SharedState;

pub async fn show_dialog(
    SaveDialogPath { table_id }: SaveDialogPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
) -> Result<Markup> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    let saves = &snapshot.get_rules().get_combat_rules().saves;
    let first_key = saves.keys().next().map_or("", String::as_str);
    let template =
        build_targets_template(CommandKind::Ask).with_argument(Placeholder::Quoted("kind"));
    let content = html! {
        form #save-form .stack-layout data-line=(template) data-continues="selection-form" {
            fieldset.segmented-control {
                legend.visually-hidden { "Save" }
                @for (key, save) in saves {
                    (render_segment(&save.label, "kind", key, first_key))
                }
            }
            (TargetPicker::new(snapshot.get_gm_view()))
            div.field-row.dialog-actions {
                (TextField::for_number("DC", keywords::ASK_DC))
                p.help-text.field-row-text { "Players do not see the DC." }
                button.button-primary { "Ask for it" }
            }
        }
    };
    Ok(render_dialog("Ask for a save", content))
}
