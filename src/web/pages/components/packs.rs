//! The bestiary packs: offering, installing and removing them.

use maud::{Markup, html};

use super::library::find_game_pack;
use crate::api::paths::{PackDialogPath, PackPath};
use crate::library::{LibraryItemKind, PackState, PackStatus, SearchQuery};
use crate::web::error::Result;
use crate::web::pages::text::{format_sentence, format_thousands};
use crate::web::pages::urls::FollowUp;
use crate::web::state::SharedState;

const BYTES_PER_MEGABYTE: f64 = 1e6;

/// The packs, divided between an offer at the top of a page and a list further down.
pub struct PackPanels {
    offered_packs: Vec<PackStatus>,
    listed_packs: Vec<PackStatus>,
}

impl PackPanels {
    /// Offers the pack of the game `ruleset_id` until the library has a creature of that game.
    /// Without such a pack, offers them all until it has any creature.
    pub async fn load_statuses(state: &SharedState, ruleset_id: Option<&str>) -> Result<Self> {
        let packs = state.list_packs().await?;
        let game_pack_id = match ruleset_id {
            Some(ruleset_id) => find_game_pack(state, ruleset_id).await?,
            None => None,
        };
        let query = SearchQuery {
            kind: Some(LibraryItemKind::Creature),
            ruleset_id: game_pack_id.map(|pack_id| pack_id.get_ruleset_id().into()),
            limit: Some(1),
            ..SearchQuery::default()
        };
        let has_creatures = state.search_library(query).await?.total > 0;
        let (offered_packs, listed_packs) = packs.into_iter().partition(|pack| {
            !has_creatures && game_pack_id.is_none_or(|pack_id| pack_id == pack.id)
        });
        Ok(Self {
            offered_packs,
            listed_packs,
        })
    }

    /// The panel is hidden if it has no pack, so that a refresh can fill it.
    pub fn render_offer(&self) -> Markup {
        let packs = &self.offered_packs;
        html! {
            section #pack-offer .panel aria-label="Get monsters" hidden[packs.is_empty()] data-refreshed {
                h2 { "Get monsters" }
                p.help-text {
                    "A pack is free open game content. It is downloaded once, "
                    "and works offline from then on."
                }
                @for pack in packs { (render_pack(pack, Emphasis::Primary)) }
            }
        }
    }

    /// Like [`Self::render_offer`], for the other packs.
    pub fn render_list(&self) -> Markup {
        let packs = &self.listed_packs;
        html! {
            section #pack-list .panel aria-label="Bestiary packs" hidden[packs.is_empty()] data-refreshed {
                h2 { "Bestiary packs" }
                @for pack in packs { (render_pack(pack, Emphasis::Normal)) }
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Emphasis {
    Normal,
    Primary,
}

fn render_pack(pack: &PackStatus, emphasis: Emphasis) -> Markup {
    let pack_id = pack.id;
    html! {
        div.pack id={ "pack-" (pack_id) } {
            div.pack-description {
                strong { (pack.title) }
                small { (format_thousands(pack.creature_count as u64)) " creatures · " (pack.licence) }
                @if let PackState::Failed { message } | PackState::Damaged { message } = &pack.state {
                    p.text-danger role="alert" { (format_sentence(message)) }
                }
            }
            @match &pack.state {
                PackState::Available | PackState::Failed { .. } => (render_install_button(pack, emphasis)),
                PackState::Installing { received_bytes } => (render_progress(pack, *received_bytes)),
                PackState::Installed => {
                    button.pack-licence
                        data-open=(PackDialogPath { pack_id })
                        aria-label={ "Licence of " (pack.title) }
                    {
                        "Licence"
                    }
                    (render_remove_button(pack))
                }
                PackState::Damaged { .. } => {
                    (render_install_button(pack, emphasis))
                    (render_remove_button(pack))
                }
            }
        }
    }
}

fn render_install_button(pack: &PackStatus, emphasis: Emphasis) -> Markup {
    let pack_id = pack.id;
    html! {
        button.pack-install.button-primary[emphasis == Emphasis::Primary]
            data-install=(PackPath { pack_id })
            data-installed=(PackDialogPath { pack_id })
            aria-label={ "Install " (pack.title) }
        {
            "Install (" (format_megabytes(pack.download_bytes)) " MB)"
        }
    }
}

fn render_progress(pack: &PackStatus, received_bytes: u64) -> Markup {
    html! {
        label.pack-progress data-installing {
            small {
                @if received_bytes < pack.download_bytes {
                    "Downloading: " (format_megabytes(received_bytes))
                    " of " (format_megabytes(pack.download_bytes)) " MB"
                } @else {
                    "Reading the creatures…"
                }
            }
            progress value=(received_bytes) max=(pack.download_bytes) {}
        }
    }
}

fn render_remove_button(pack: &PackStatus) -> Markup {
    html! {
        form data-delete=(PackPath { pack_id: pack.id }) data-then=(FollowUp::Reload) {
            button.text-danger aria-label={ "Remove " (pack.title) } { "Remove" }
        }
    }
}

fn format_megabytes(byte_count: u64) -> String {
    format!("{:.1}", byte_count as f64 / BYTES_PER_MEGABYTE)
}
