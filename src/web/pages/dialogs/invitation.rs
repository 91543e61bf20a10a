//! The dialog with the players' links, their QR code and the claimed characters.

use std::net::IpAddr;

use axum::extract::State;
use fast_qr::QRBuilder;
use fast_qr::convert::svg::SvgBuilder;
use maud::{Markup, PreEscaped, html};

use crate::api::paths::{
    ClaimPath, GmTokenPath, InvitationDialogPath, InvitationPath, JoinLinkPath, LinksPath,
    TvLinkPath,
};
use crate::store::TableId;
use crate::table::GmSnapshot;
use crate::web::error::Result;
use crate::web::extractors::RequireGm;
use crate::web::network::list_interfaces;
use crate::web::pages::components::select::Select;
use crate::web::pages::layout::render_dialog;
use crate::web::state::SharedState;

pub async fn show_dialog(
    InvitationDialogPath { table_id }: InvitationDialogPath,
    State(state): State<SharedState>,
    RequireGm(tokens): RequireGm,
) -> Result<Markup> {
    let snapshot = state.get_gm_snapshot(table_id, tokens).await?;
    let origin = state.listeners.get_invitation_origin();
    let invited_address = state.listeners.get_invited_address();
    let content = html! {
        div data-stay {
            (render_links(&snapshot, origin.as_deref()))
            (render_claims(&snapshot))
            (render_address_section(invited_address))
            (render_revocation_section(table_id, invited_address))
        }
    };
    Ok(render_dialog("Invite players", content))
}

/// Without an `origin` that other devices can reach, the links are relative and have no QR code.
fn render_links(snapshot: &GmSnapshot, origin: Option<&str>) -> Markup {
    let table_id = snapshot.get_table_id();
    let token = snapshot.get_watch_token().expose_secret();
    let join_path = JoinLinkPath {
        table_id,
        token: token.to_owned(),
    };
    let tv_path = TvLinkPath {
        table_id,
        token: token.to_owned(),
    };
    let join_url = format!("{}{join_path}", origin.unwrap_or_default());
    let tv_url = format!("{}{tv_path}", origin.unwrap_or_default());
    let instructions = if origin.is_some() {
        "Players on this Wi-Fi scan the code and tap their character. No app, no account."
    } else {
        "Only this computer can open these links. Pick an address below to let others in."
    };
    html! {
        div.invitation {
            @if origin.is_some() {
                (render_qr_code(&join_url))
            }
            div {
                p { (instructions) }
                (render_link("Players", "join-link", &join_url))
                (render_link("TV", "tv-link", &tv_url))
            }
        }
    }
}

fn render_link(label: &str, element_id: &str, url: &str) -> Markup {
    html! {
        p {
            strong { (label) }
            br;
            a id=(element_id) href=(url) target="_blank" { (url) }
        }
    }
}

fn render_qr_code(url: &str) -> Markup {
    // The SVG holds only shapes and none of the text of `url`, so it needs no escaping.
    let svg = QRBuilder::new(url)
        .build()
        .map(|code| SvgBuilder::default().to_str(&code))
        .unwrap_or_default();
    html! {
        div.invitation-qr-code role="img" aria-label="QR code of the players' link" {
            (PreEscaped(svg))
        }
    }
}

fn render_claims(snapshot: &GmSnapshot) -> Markup {
    let table_id = snapshot.get_table_id();
    let claimed_characters: Vec<_> = snapshot
        .get_encounter()
        .list_combatants()
        .filter(|(combatant_id, _)| snapshot.is_claimed(*combatant_id))
        .collect();
    html! {
        @if !claimed_characters.is_empty() {
            h3 { "Claimed" }
            div.field-row {
                @for (_, character) in claimed_characters {
                    form data-delete=(ClaimPath { table_id, name: character.format_handle() }) {
                        button { "Release " (character.name) }
                    }
                }
            }
        }
    }
}

fn render_address_section(invited_address: Option<IpAddr>) -> Markup {
    let mut address_select = Select::new("This computer's address", "address");
    for interface in list_interfaces() {
        let label = format!("{} ({})", interface.address, interface.name);
        address_select.add_option(interface.address, label);
    }
    if let Some(address) = invited_address {
        address_select = address_select.with_selected(address);
    }
    html! {
        h3 { "If phones cannot connect" }
        div.field-row {
            @if !address_select.is_empty() {
                form.field-row data-post=(InvitationPath) {
                    (address_select)
                    button { "Use it" }
                }
            }
            p.help-text {
                "A firewall may ask whether ondeck can accept connections; "
                "allow it on private networks."
            }
        }
    }
}

fn render_revocation_section(table_id: TableId, invited_address: Option<IpAddr>) -> Markup {
    html! {
        h3 { "If a link got out" }
        div.field-row {
            form data-post=(LinksPath { table_id }) {
                button { "Replace the players' links" }
            }
            form data-post=(GmTokenPath) {
                button { "Replace my own link" }
            }
            @if invited_address.is_some() {
                form data-delete=(InvitationPath) {
                    button { "Close to other devices" }
                }
            }
        }
    }
}
