//! The `library`, `stats`, `save`, `forget` and `unforget` commands.

use super::session::Session;
use crate::api::paths::{
    LibraryItemPath, LibraryPath, NamedStatBlockPath, SavesPath, UndeletePath, format_url,
};
use crate::api::{EmptyResponse, SaveToLibraryRequest, SearchQuery, SearchResponse, SearchResult};
use crate::cli::error::{CliError, CliResult};
use crate::cli::output::styles::{BOLD, DIM, PLAIN};
use crate::cli::output::{Cell, Grid, render_stat_block};
use crate::library::{ItemReference, LibraryItemKind, UpsertSummary};
use crate::store::ItemId;
use crate::strings;
use crate::table::DeletedItemKind;
use crate::view::StatBlockView;

pub(super) fn search_items(session: &Session, text: &str) -> CliResult<String> {
    let query = SearchQuery {
        table_id: Some(session.get_table_id()),
        ..SearchQuery::from_text(text)
    };
    let response: SearchResponse = session.client.get_json(format_url(&LibraryPath, &query))?;
    let mut grid = Grid::default();
    for SearchResult {
        id, summary, item, ..
    } in &response.items
    {
        grid.add_row([
            Cell::align_right(format!("@{id}"), DIM),
            Cell::align_left(item.content.get_name(), BOLD),
            Cell::align_left(summary.format_values(), PLAIN),
            Cell::align_left(&item.ruleset_id, DIM),
        ]);
    }
    let footer = format_search_footer(text, &response);
    Ok(format!("{grid}{DIM}{footer}{DIM:#}"))
}

fn format_search_footer(text: &str, response: &SearchResponse) -> String {
    let omitted_count = response.total.saturating_sub(response.items.len());
    if !response.damaged.is_empty() {
        format!(
            "Left out: {}. `ondeck backups restore` repairs a damaged item.",
            response.damaged.join("; ")
        )
    } else if response.is_approximate {
        "Nothing is called that, but these are close.".into()
    } else if omitted_count > 0 {
        format!("And {omitted_count} more: give part of a name.")
    } else if response.total > 0 {
        "`add NAME` or `add 3 NAME` brings one in.".into()
    } else if text.is_empty() {
        "The library is empty; fill it with `save`, `ondeck import` or `ondeck bestiary`.".into()
    } else {
        "Nothing is called that.".into()
    }
}

/// Renders the stat block of the combatant, or else of the library creature, called `name`.
pub(super) fn fetch_stat_block(session: &Session, name: String) -> CliResult<String> {
    let table_id = session.get_table_id();
    let view: StatBlockView = session
        .client
        .get_json(NamedStatBlockPath { table_id, name })?;
    Ok(render_stat_block(&view))
}

/// Saves a combatant, the party or the encounter of the current fight, as `arguments` specify.
pub(super) fn save_item(session: &Session, arguments: &[String]) -> CliResult<String> {
    let table_id = session.get_table_id();
    let request = parse_save_arguments(arguments);
    let summary: UpsertSummary = session.client.post_json(SavesPath { table_id }, &request)?;
    let kind = request.kind;
    if let Some(name) = summary.renamed.first() {
        return Ok(format!(
            "The name was taken, so the {kind} is in the library as {name}."
        ));
    }
    Ok(match summary.updated.first() {
        Some(name) => format!("The {kind} is in the library, in place of the old {name}."),
        None => format!("The {kind} is in the library."),
    })
}

/// Parses `party NAME` or `encounter NAME`. Anything else is the name of a combatant.
fn parse_save_arguments(arguments: &[String]) -> SaveToLibraryRequest {
    if let [keyword, name_tokens @ ..] = arguments
        && !name_tokens.is_empty()
    {
        for kind in [LibraryItemKind::Party, LibraryItemKind::Encounter] {
            if strings::equals_ignore_case(&kind.to_string(), keyword) {
                let name = name_tokens.join(" ");
                return SaveToLibraryRequest {
                    kind,
                    name,
                    on_conflict: None,
                };
            }
        }
    }
    SaveToLibraryRequest {
        kind: LibraryItemKind::Creature,
        name: arguments.join(" "),
        on_conflict: None,
    }
}

pub(super) fn delete_item(session: &Session, item_reference: &str) -> CliResult<String> {
    let item_id = parse_item_id(item_reference)?;
    session
        .client
        .delete_resource(LibraryItemPath { item_id })?;
    Ok(format!(
        "@{item_id} is gone from the library. `unforget @{item_id}` puts it back."
    ))
}

pub(super) fn undelete_item(session: &Session, item_reference: &str) -> CliResult<String> {
    let item_id = parse_item_id(item_reference)?;
    let path = UndeletePath {
        kind: DeletedItemKind::LibraryItem,
        id: item_id.get_value(),
    };
    session.client.post_json::<EmptyResponse>(path, &())?;
    Ok(format!("@{item_id} is in the library again."))
}

/// Accepts an id such as `@12`, but not a name, which several items can share.
fn parse_item_id(item_reference: &str) -> CliResult<ItemId> {
    match item_reference.trim_start_matches('@').parse() {
        Ok(ItemReference::Saved(item_id)) => Ok(item_id),
        Ok(ItemReference::Pack { pack_id, .. }) => Err(CliError::ReadOnlyPack(pack_id)),
        Err(_) => Err(CliError::InvalidItemId),
    }
}
