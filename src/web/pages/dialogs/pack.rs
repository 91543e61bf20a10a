//! The dialog with a bestiary pack's licence and credit.

use axum::extract::State;
use maud::{Markup, html};

use crate::api::paths::{PackDialogPath, PackLicencePath};
use crate::library::PackState;
use crate::table;
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::pages::layout::render_dialog;
use crate::web::pages::text::format_thousands;
use crate::web::state::SharedState;

pub async fn show_dialog(
    PackDialogPath { pack_id }: PackDialogPath,
    State(state): State<SharedState>,
    _: RequireGm,
) -> Result<Markup> {
    let mut packs = state.list_packs().await?.into_iter();
    let pack = packs
        .find(|pack| pack.id == pack_id)
        .ok_or(table::Error::NotFound)?;
    let content = html! {
        div.stack-layout {
            @if pack.state == PackState::Installed {
                p {
                    "Its " (format_thousands(pack.creature_count as u64))
                    " creatures are in your library, and need no network."
                }
            }
            p #pack-licence { strong { "Licence: " } (pack.licence) }
            p #pack-credit .notice { (pack.credit) }
            div.field-row {
                a.button href=(PackLicencePath { pack_id }) target="_blank" { "Read the licence" }
                a.button href=(pack.source_url) target="_blank" rel="noreferrer" { "Source" }
                form.align-end method="dialog" {
                    button.button-primary autofocus { "Done" }
                }
            }
        }
    };
    Ok(render_dialog(&pack.title, content))
}
