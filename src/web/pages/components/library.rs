//! What every list of library items shares: its notices, its buttons and the choice of a game.

use std::sync::Arc;

use maud::{Markup, html};

use crate::api::paths::{BackupsPagePath, FightsPath};
use crate::library::{FilterValues, ItemReference, PackId, SearchResults};
use crate::rules::{BuiltIn, Ruleset, Shelf};
use crate::store::TableId;
use crate::web::error::Result;
use crate::web::pages::commands::format_item_reference;
use crate::web::pages::urls::FollowUp;
use crate::web::state::SharedState;

/// Renders what the GM must know about `results` besides its rows.
pub fn render_search_notices(results: &SearchResults) -> Markup {
    html! {
        @if !results.damaged.is_empty() {
            p.notice {
                "Some matches are damaged. "
                a href=(BackupsPagePath) { "See what, and repair it" }
            }
        }
        @if results.is_approximate && results.total > 0 {
            p.help-text { "Nothing is called exactly that. These names are close:" }
        }
    }
}

/// Renders the button that starts the encounter `reference`, called `name`, as a new fight.
pub fn render_start_button(table_id: TableId, reference: ItemReference, name: &str) -> Markup {
    html! {
        form data-post=(FightsPath { table_id }) data-then=(FollowUp::OpenTable(table_id)) {
            button name="prepared" value=(format_item_reference(reference)) aria-label={ "Start " (name) } {
                "Start"
            }
        }
    }
}

/// Returns the pack whose creatures are for the game `ruleset_id`.
pub async fn find_game_pack(state: &SharedState, ruleset_id: &str) -> Result<Option<PackId>> {
    let ruleset_id = ruleset_id.to_owned();
    state
        .read_rulesets(move |directory| PackId::find_for_ruleset(directory, &ruleset_id))
        .await
}

/// Lists those of the library's games that suit a table of `ruleset_id`: its pack's, then its own.
pub async fn list_suitable_games(
    state: &SharedState,
    ruleset_id: &str,
    filter_values: &FilterValues,
) -> Result<Vec<String>> {
    let pack_id = find_game_pack(state, ruleset_id).await?;
    let mut game_ids = Vec::from_iter(pack_id.map(|pack_id| pack_id.get_ruleset_id().to_owned()));
    game_ids.push(ruleset_id.to_owned());
    game_ids.dedup();
    game_ids.retain(|id| filter_values.ruleset_ids.contains(id));
    Ok(game_ids)
}

/// Loads the ruleset `ruleset_id` that an item is kept for, or the default one if it is gone.
pub async fn load_item_ruleset(state: &SharedState, ruleset_id: &str) -> Result<Arc<Ruleset>> {
    let ruleset_id = ruleset_id.to_owned();
    let find_default = |_| BuiltIn.find(BuiltIn::DEFAULT_RULESET_ID);
    let ruleset = state
        .read_rulesets(move |directory| directory.find(&ruleset_id).or_else(find_default))
        .await??;
    Ok(ruleset)
}
