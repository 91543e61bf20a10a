//! The list of all rulesets, with links to edit, download and remove them.

use std::sync::Arc;

use maud::{Markup, html};

use crate::api::paths::RulesetPath;
use crate::rules::{Ruleset, RulesetLoadError, Shelf};
use crate::store::{RulesetDirectory, TableId};
use crate::web::pages::components::recovery::DeleteButton;
use crate::web::pages::components::rulesets::render_rules_summary;
use crate::web::pages::urls::{FollowUp, format_ruleset_editor_url};

pub struct RulesetListing {
    id: String,
    /// Whether the ruleset is a file in the data directory, as opposed to built in.
    is_custom: bool,
    /// An invalid file is listed with its error, so that the GM can edit or remove it.
    ruleset: Result<Arc<Ruleset>, RulesetLoadError>,
}

/// Loads every ruleset, the custom ones first.
pub fn load_ruleset_listings(directory: &RulesetDirectory) -> Vec<RulesetListing> {
    let files = directory.list_files();
    let mut listings = Vec::new();
    for id in directory.list_ids() {
        listings.push(RulesetListing {
            is_custom: files.iter().any(|file| file.id == id),
            ruleset: directory.find(&id),
            id,
        });
    }
    listings.sort_by_key(|listing| !listing.is_custom);
    listings
}

pub fn render_ruleset_list(table_id: Option<TableId>, listings: &[RulesetListing]) -> Markup {
    html! {
        section #ruleset-list .panel data-refreshed aria-label="Games" {
            @for listing in listings {
                (render_listing(table_id, listing))
            }
        }
    }
}

fn render_listing(table_id: Option<TableId>, listing: &RulesetListing) -> Markup {
    let name = match &listing.ruleset {
        Ok(ruleset) => ruleset.get_name(),
        Err(_) => &listing.id,
    };
    // A ruleset's id is a file name, and an element id cannot contain whitespace.
    let encoded_id: String = form_urlencoded::byte_serialize(listing.id.as_bytes()).collect();
    let api_path = RulesetPath {
        ruleset_id: listing.id.clone(),
    };
    let delete_button = DeleteButton {
        path: &api_path,
        label: "Delete",
        name,
        follow_up: Some(FollowUp::Reload),
        undo_follow_up: FollowUp::Reload,
    };
    html! {
        details id={ "game-" (encoded_id) } {
            summary {
                strong { (name) }
                " "
                code { (listing.id) }
                @if listing.is_custom {
                    " "
                    span.tag.tag-state { "yours" }
                }
            }
            @match &listing.ruleset {
                Ok(ruleset) => (render_rules_summary(&ruleset.summary())),
                Err(error) => pre.text-danger { (error) },
            }
            div.field-row {
                a.button href=(format_ruleset_editor_url(table_id, &listing.id)) { "Edit" }
                a.button href=(api_path) download { "Download" }
                @if listing.is_custom {
                    (delete_button)
                }
            }
        }
    }
}
